"""Rooms and the corridors between them, as both generators lay them out."""

import itertools
import random
from collections import deque

from .level import MAX_SIDE

Cell = tuple[int, int]
"""Column and row, from the top left."""


def beside(cell: Cell) -> list[Cell]:
    x, y = cell
    return [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]


def place_rooms(rng: random.Random, side: int, count: int) -> list[list[Cell]]:
    """Rooms start and end on odd cells, so a wall always parts them."""
    rooms: list[list[Cell]] = []
    taken: set[Cell] = set()
    for _ in range(count * 12):
        width, height = rng.choice((3, 5, 5, 7)), rng.choice((3, 3, 5))
        if rng.random() < 0.5:
            width, height = height, width
        left, top = rng.randrange(1, side - width, 2), rng.randrange(1, side - height, 2)
        room = list(itertools.product(range(left, left + width), range(top, top + height)))
        if len(rooms) < count and taken.isdisjoint(room):
            rooms.append(room)
            taken.update(room)
    return rooms


def gaps(rng: random.Random, side: int) -> list[tuple[Cell, Cell, Cell]]:
    """Every cell between two odd cells, with those two, in random order."""
    found = []
    for a, b in itertools.product(range(1, side - 3, 2), range(1, side - 1, 2)):
        found += [((a + 1, b), (a, b), (a + 2, b)), ((b, a + 1), (b, a), (b, a + 2))]
    rng.shuffle(found)
    return found


def join(rng: random.Random, side: int, rooms: list[list[Cell]]) -> set[Cell]:
    """Kruskal's spanning tree over the rooms and all other odd cells."""
    parent: dict[Cell, Cell] = {(x, y): (x, y) for x, y in itertools.product(range(1, side - 1, 2), repeat=2)}
    parent |= {cell: room[0] for room in rooms for cell in room}

    def root(cell: Cell) -> Cell:
        while parent[cell] != cell:
            parent[cell] = parent[parent[cell]]
            cell = parent[cell]
        return cell

    floor = set(parent)
    for gap, a, b in gaps(rng, side):
        if root(a) != root(b):
            parent[root(a)] = root(b)
            floor.add(gap)
    return floor


def steps_from(start: Cell, floor: set[Cell], limit: int = MAX_SIDE**2) -> dict[Cell, int]:
    steps, queue = {start: 0}, deque([start])
    while queue and steps[queue[0]] < limit:
        cell = queue.popleft()
        for neighbour in beside(cell):
            if neighbour in floor and neighbour not in steps:
                steps[neighbour] = steps[cell] + 1
                queue.append(neighbour)
    return steps


def leaves_way_round(cell: Cell, cells: dict[Cell, str]) -> bool:
    """Whether the open cells around this one would stay in one piece, were it a crate."""
    x, y = cell
    ring = {(x + dx, y + dy) for dx, dy in itertools.product((-1, 0, 1), repeat=2)} - {cell}
    clear = {n for n in ring if cells.get(n, "C") != "C"}
    return bool(clear) and len(steps_from(min(clear), clear)) == len(clear)
