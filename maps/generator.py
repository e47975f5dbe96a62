"""Seeded levels of rooms, corridors and loops."""

import itertools
import math
import random
from functools import lru_cache

from .layout import Cell, beside, gaps, join, leaves_way_round, place_rooms, steps_from
from .level import CELL, MAX_SIDE, Level, MapError
from .shortest import shortest_walk

USUAL_SIDE = 21
MIN_ROUTE = 42.0
"""Metres between the centres of spawn and goal."""
LOOPS = 3
FURNITURE = {"C": 5, "P": 5, "E": 6, "H": 4, "A": 2, "M": 4, "W": 1}
HORDE = {"E": 36, "H": 2, "A": 1}
"""Counts, like `LOOPS`, are for the usual side and grow with the area."""


@lru_cache(maxsize=2)
def generate(seed: int, side: int = USUAL_SIDE, horde: bool = False) -> Level:
    """A square level with one spawn, one goal and three points. An even side is rounded down."""
    if not USUAL_SIDE <= side <= MAX_SIDE:
        raise MapError(f"gen:{seed}@{side}: a generated map's side is {USUAL_SIDE} to {MAX_SIDE} cells")
    name = f"{'horde' if horde else 'gen'}:{seed}" + f"@{side}" * (side != USUAL_SIDE)
    rng, furniture = random.Random(seed), FURNITURE | HORDE if horde else FURNITURE
    while not (level := _attempt(name, rng, side - 1 + side % 2, furniture)):
        pass
    return level


def _attempt(name: str, rng: random.Random, side: int, furniture: dict[str, int]) -> Level | None:
    scale = round((side / USUAL_SIDE) ** 2)
    rooms = place_rooms(rng, side, 7 * scale)
    in_rooms = sorted(itertools.chain(*rooms))
    floor = join(rng, side, rooms)
    if not _add_loops(rng, side, floor, LOOPS * scale):
        return None
    suspects = floor - set(in_rooms)
    for _ in range(6):  # shorten dead ends
        floor -= (ends := {cell for cell in suspects if len(floor.intersection(beside(cell))) == 1})
        suspects = floor.intersection(n for cell in ends for n in beside(cell))

    spawn = rng.choice(in_rooms)
    steps = steps_from(spawn, floor)
    farthest = max(steps[cell] for cell in in_rooms)
    far = [cell for cell in in_rooms if steps[cell] >= 0.75 * farthest]
    goal = rng.choice(far)
    cells = dict.fromkeys(sorted(floor), ".") | {spawn: "S", goal: "G"}
    for character, count in furniture.items():
        spots = [cell for cell in in_rooms if cells[cell] == "." and (character != "E" or steps[cell] > 8)]
        rng.shuffle(spots)
        fitting = (cell for cell in spots if character != "C" or leaves_way_round(cell, cells))
        placed = 0
        for cell in itertools.islice(fitting, count * scale):
            cells[cell] = character
            placed += 1
        if character == "E" and placed < count * scale:
            return None
    for room in rooms:
        texture = rng.choice("123456789")
        cells |= {n: texture for cell in room for n in beside(cell) if n not in floor}

    _furnish_for_matches(cells, rooms)

    level = Level(name, tuple("".join(cells.get((x, y), "#") for x in range(side)) for y in range(side)))
    route = shortest_walk(level, level.find("S")[0], level.find("G")) if steps[goal] * CELL >= MIN_ROUTE else None
    return level if route and route >= MIN_ROUTE and level.text.count("D") == 3 else None


def _furnish_for_matches(cells: dict[Cell, str], rooms: list[list[Cell]]) -> None:
    """Three points and a power-up, each near the middle of a room: the largest, then whichever lies farthest off."""
    free = [[cell for cell in room if cells[cell] == "."] for room in sorted(rooms, key=len, reverse=True)]
    spots = [min(room, key=lambda cell: sum(math.dist(cell, other) for other in room)) for room in free if room]
    chosen: list[Cell] = []
    for character in "DDDU"[: len(spots)]:
        chosen.append(max(spots, key=lambda spot: min((math.dist(spot, other) for other in chosen), default=0)))
        cells[chosen[-1]] = character


def _add_loops(rng: random.Random, side: int, floor: set[Cell], count: int) -> bool:
    """Open walls whose two sides are a long walk apart."""
    for gap, a, b in gaps(rng, side):
        if count and gap not in floor and b not in steps_from(a, floor, limit=14):
            floor.add(gap)
            count -= 1
    return count == 0
