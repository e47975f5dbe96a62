"""Seeded levels whose goal lies behind doors, gates, lifts, drops and teleports."""

import itertools
import random

from .layout import Cell, beside, join, leaves_way_round, place_rooms, steps_from
from .level import Level, parse

SIDE, ROOMS = 23, 8
HURDLES = ("lock", "gate", "lift", "drop", "teleport", "stairs")
LEAST_HURDLES, MOST_HURDLES, APART = 4, 5, 4
"""On the way to the goal; and the cells between two of them."""
FURNITURE = {"E": 5, "H": 5, "A": 2, "M": 5, "W": 1, "P": 4}


def generate_quest(seed: int) -> Level:
    """No way out of it is one-way but towards the goal, so that it can be finished from anywhere."""
    rng = random.Random(f"quest {seed}")
    while not (text := _Quest(rng).build()):
        pass
    return parse(text, f"quest:{seed}")


class _Quest:
    def __init__(self, rng: random.Random) -> None:
        self._rng, self._rooms = rng, place_rooms(rng, SIDE, ROOMS)
        self._floor, self._indoors = join(rng, SIDE, self._rooms), set(itertools.chain(*self._rooms))
        for _ in range(14):  # shorten dead ends
            self._floor -= {cell for cell in self._floor if sum(n in self._floor for n in beside(cell)) == 1}
        self._cells = dict.fromkeys(sorted(self._floor), ".")
        self._heights, self._pairs = dict.fromkeys(self._cells, 0), dict[Cell, str]()
        self._spawn = rng.choice(sorted(self._indoors))
        self._steps = steps_from(self._spawn, self._floor)

    def build(self) -> str | None:
        rng, steps = self._rng, self._steps
        path = [goal := max(sorted(self._indoors), key=steps.__getitem__)]
        while path[0] != self._spawn:
            path.insert(0, min((n for n in beside(path[0]) if n in steps), key=steps.__getitem__))
        self._cells |= {self._spawn: "S", goal: "G"}
        cuts = self._spaced([cell for cell in path[3:-2] if self._is_passage(cell)])
        if len(cuts) < LEAST_HURDLES:
            return None
        cuts, open_now = sorted(rng.sample(cuts, min(len(cuts), MOST_HURDLES)), key=steps.__getitem__), set(self._floor)
        for cut, hurdle in zip(cuts, rng.sample(HURDLES, len(cuts)), strict=True):
            beyond = self._beyond(cut)
            if not self._place(hurdle, cut, open_now - beyond - {cut}, beyond, cuts):
                return None
            open_now = beyond if hurdle == "drop" else open_now
        self._add_doors(path, cuts)
        for room in self._rooms:
            self._furnish(room)
        for character, count in FURNITURE.items():
            spots = [cell for cell in self._free(self._floor) if character != "E" or steps[cell] > 8]
            self._cells |= dict.fromkeys(rng.sample(spots, min(count, len(spots))), character)
        return self._text()

    def _is_passage(self, cell: Cell) -> bool:
        east, north, west, south = (n in self._floor for n in beside(cell))
        return cell not in self._indoors and east == west != north == south

    def _spaced(self, cells: list[Cell]) -> list[Cell]:
        kept: list[Cell] = []
        for cell in cells:
            kept += [cell] * (not kept or self._steps[cell] >= self._steps[kept[-1]] + APART)
        return kept

    def _beyond(self, cut: Cell) -> set[Cell]:
        return self._floor - {cut} - set(steps_from(self._spawn, self._floor - {cut}))

    def _free(self, region: set[Cell]) -> list[Cell]:
        """Cells of rooms, clear of their doorways."""
        clear = (cell for cell in region & self._indoors if (set(beside(cell)) & self._floor) <= self._indoors)
        return sorted(cell for cell in clear if self._cells[cell] == ".")

    def _place(self, hurdle: str, cut: Cell, before: set[Cell], beyond: set[Cell], cuts: list[Cell]) -> bool:
        rng, near = self._rng, self._free(before)
        if hurdle in ("lift", "drop", "stairs"):
            rise = {"lift": rng.randint(4, 7), "drop": -rng.randint(3, 6), "stairs": rng.choice((2, -2))}[hurdle]
            self._heights |= {cell: self._heights[cell] + rise for cell in beyond}
            self._heights[cut] += rise // 2 if hurdle == "stairs" else rise
            self._cells[cut] = "^" if hurdle == "lift" else "."
        elif hurdle == "lock" and near:
            key, colour = rng.choice(near), rng.choice("byr")
            self._cells |= {cut: "X", key: "K"}
            self._pairs |= {cut: colour, key: colour}
        elif hurdle == "gate" and (walls := [(cell, n) for cell in near for n in beside(cell) if self._is_niche(n)]):
            stand, wall = rng.choice(walls)
            self._cells |= {cut: "=", wall: "!", stand: "M"}
        elif hurdle == "teleport":
            later = [cell for cell in cuts if cell in beyond]
            landing = beyond - self._beyond(later[0]) if later else beyond
            ends = [[cell for cell in self._free(side) if self._is_corner(cell)] for side in (before, landing)]
            if not all(ends):
                return False
            self._cells |= {cut: "#"} | {rng.choice(corners): "T" for corners in ends}
        else:
            return False
        return True

    def _is_niche(self, wall: Cell) -> bool:
        return wall not in self._floor and sum(n in self._floor for n in beside(wall)) == 1

    def _is_corner(self, cell: Cell) -> bool:
        return [self._cells.get(n) for n in beside(cell) if n in self._floor] == [".", "."]

    def _add_doors(self, path: list[Cell], cuts: list[Cell]) -> None:
        mouths = [c for c in self._cells if c in self._floor and self._is_passage(c) and set(beside(c)) & self._indoors]
        for cell in self._rng.sample(mouths, min(len(mouths), 4)):
            if all(self._cells.get(n, ".") == "." and n not in cuts for n in (cell, *beside(cell))):
                self._cells[cell] = "+"

    def _furnish(self, room: list[Cell]) -> None:
        """A texture; and a pool, a dais or crates, which leave a way round."""
        rng, texture = self._rng, self._rng.choice("123456789")
        self._cells |= {n: texture for cell in room for n in beside(cell) if n not in self._cells}
        feature, free = rng.choice("~~dCb"), self._free(set(room))
        ways = {cell: "C" if own in "~T" else own for cell, own in self._cells.items() if cell in room}
        for cell in rng.sample(free, min(len(free), rng.randint(1, 3))):
            if leaves_way_round(cell, ways) and all(self._cells.get(n) not in ("T", "!") for n in beside(cell)):
                ways[cell] = "C"
                self._heights[cell] += {"d": 1, "b": 4}.get(feature, 0)
                self._cells[cell] = feature if feature in "~C" else ","

    def _text(self) -> str:
        lowest = min(self._heights.values())
        heights = {cell: f"{height - lowest:x}" for cell, height in self._heights.items()}
        grids = [
            "\n".join("".join(marks.get((x, y), blank) for x in range(SIDE)) for y in range(SIDE))
            for marks, blank in ((self._cells, "#"), (heights, "#"), (self._pairs, "."))
        ]
        return "{}\n[heights]\n{}\n[pairs]\n{}".format(*grids).replace(",", ".")
