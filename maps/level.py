"""A level, and its text form."""

import re
import zlib
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

Cell = tuple[int, int]
"""x and y, from the south-west corner."""
CELL, RISE = 2.0, 0.3
"""Metres across a cell, and for each unit of height. One unit is a step; more is a ledge."""
MAX_SIDE, MAX_CIRCUITS = 512, 8
WALLS = "#123456789"
DOORS, SWITCH, LIFT, TELEPORT, HARMFUL, KEY = "+X=", "!", "^", "T", "~", "K"
WORKS = DOORS + SWITCH + LIFT + TELEPORT + HARMFUL + KEY
CELLS = WALLS + ".SGEHAWMUDBCP" + WORKS
COLOURS = {".": "blue", "B": "blue", "Y": "yellow", "R": "red"}
_MARKS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_ALLOWED = {"": CELLS, "heights": ".#" + _MARKS, "pairs": ".#" + _MARKS}


class MapError(ValueError):
    """A map that cannot be used."""


@dataclass(frozen=True)
class Level:
    """Rows of equal length, north first. In metres, the origin is the south-west corner."""

    name: str
    rows: tuple[str, ...]
    heights: tuple[str, ...] = ()
    pairs: tuple[str, ...] = ()
    """These two are shaped as the rows, or empty."""

    @property
    def text(self) -> str:
        sections = [[f"[{name}]", *rows] for name in ("heights", "pairs") if (rows := getattr(self, name))]
        return "\n".join([*self.rows, *(line for section in sections for line in section)]) + "\n"

    @property
    def checksum(self) -> int:
        """Of the walls alone, so that moving a spawn or a monster leaves the level's look as it was."""
        return zlib.crc32(re.sub(f"[^{WALLS}\n]", ".", "\n".join(self.rows) + "\n").encode())

    @cached_property
    def cells(self) -> np.ndarray:
        """Characters indexed [y, x], south first."""
        return np.array([list(row) for row in reversed(self.rows)])

    @cached_property
    def floors(self) -> np.ndarray:
        """Metres, indexed as the cells."""
        units = [[max(_MARKS.find(mark), 0) for mark in row] for row in reversed(self.heights)]
        return RISE * np.array(units) if units else np.zeros(self.cells.shape)

    @property
    def flat(self) -> bool:
        """Whether it has one height, and nothing that moves."""
        return not (self.floors.any() or self.mask(DOORS + SWITCH + LIFT).any())

    def mask(self, characters: str) -> np.ndarray:
        return np.isin(self.cells, list(characters))

    def count(self, character: str) -> int:
        return sum(row.count(character) for row in self.rows)

    def find(self, character: str) -> list[tuple[float, float]]:
        """The centre of every such cell, in metres."""
        return [centre(cell) for cell in self.labelled(character)]

    def labelled(self, character: str) -> dict[Cell, str]:
        """Every such cell, with its mark under `[pairs]`, or a dot."""
        cells = np.argwhere(self.cells == character).tolist()
        return {(x, y): self.pairs[-1 - y][x].replace("#", ".") if self.pairs else "." for y, x in cells}

    @cached_property
    def teleports(self) -> dict[Cell, Cell]:
        """Where each leads: to the next with its mark, in a ring."""
        rings = defaultdict(list)
        for cell, mark in self.labelled(TELEPORT).items():
            rings[mark].append(cell)
        return {cell: ring[(n + 1) % len(ring)] for ring in rings.values() for n, cell in enumerate(ring)}

    def gates(self, mark: str) -> list[Cell]:
        """Those that a switch with this mark opens."""
        return [cell for cell, own in self.labelled("=").items() if mark in (own, ".")]

    def where(self, cell: Cell) -> str:
        return f"row {len(self.rows) - cell[1]}, column {cell[0] + 1}"


def centre(cell: Cell) -> tuple[float, float]:
    return (cell[0] + 0.5) * CELL, (cell[1] + 0.5) * CELL


def parse(text: str, name: str = "map") -> Level:
    """Read a map. Blank lines, trailing spaces and letter case make no difference."""
    sections: dict[str, list[str]] = {(section := ""): []}
    for number, line in enumerate(text.splitlines(), start=1):
        row, rows = line.rstrip(), sections[section]
        if not row or row.lstrip().startswith(";"):
            continue
        if heading := re.fullmatch(r"\s*\[\s*(\w+)\s*\]", row):
            if (section := heading[1].lower()) not in _ALLOWED or section in sections:
                raise MapError(f"{name}:{number}: after its cells, a map may have one [heights] and one [pairs]")
            sections[section] = []
            continue
        if len(row) > MAX_SIDE or len(rows) == MAX_SIDE:
            raise MapError(f"{name}:{number}: a map has at most {MAX_SIDE} x {MAX_SIDE} cells")
        allowed = _ALLOWED[section]
        for column, character in enumerate(row, start=1):
            if character not in allowed + allowed.lower() + " ":
                raise MapError(f"{name}:{number}: unknown cell {character!r} in column {column}; cells are {allowed}")
        rows.append(row.upper().replace(" ", "#"))
    if not sections[""]:
        raise MapError(f"{name}: the map is empty")
    height, width = len(sections[""]), max(map(len, sections[""]))
    for section, rows in sections.items():
        if len(rows) != height or max(map(len, rows)) > width:
            raise MapError(f"{name}: [{section}] needs the map's {height} rows, of up to {width} cells")
    return _checked(Level(name, *(tuple(row.ljust(width, "#") for row in sections.get(s, ())) for s in _ALLOWED)))


def _checked(level: Level) -> Level:
    if alone := [cell for cell, other in level.teleports.items() if cell == other]:
        raise MapError(f"{level.name}: the teleport in {level.where(alone[0])} has no other to lead to")
    if odd := [cell for kind in (KEY, "X") for cell, mark in level.labelled(kind).items() if mark not in COLOURS]:
        raise MapError(f"{level.name}: under [pairs], the key or door in {level.where(odd[0])} must be b, y or r")
    if len(set(level.labelled(SWITCH).values())) > MAX_CIRCUITS:
        raise MapError(f"{level.name}: switches have at most {MAX_CIRCUITS} different marks")
    return level
