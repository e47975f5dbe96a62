"""Searches of the grid (A*, and Dijkstra for frontiers and distances) that can stop and go on."""

import math

import numpy as np

from ..contract.kernels import helper, kernel
from .grid import CELL, TOO_CLOSE, Grid, Layers, locate

TO_PLACE, TO_OPENING, TO_FRONTIER, TO_STALE, EVERYWHERE = range(5)
WORK = 2500
"""Cells settled in one call of `advance`."""
UNKNOWN_COST, CRAMPED_COST, NEAR_COST = 3.0, 8.0, 1.12
_SEARCHING, _NO_WAY = -1, -2
_STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1))
_SETTLED = 128

Point = tuple[float, float]


class Search:
    """One search, on the grid as it is from call to call.

    TO_PLACE may cross unknown cells, at a price; the others keep to floor. TO_STALE looks for floor
    last seen before frame `before`. It and the frontiers pass over cells near any of `avoid`,
    and those less than about `beyond` metres off.
    """

    def __init__(
        self, grid: Grid, start: Point, kind: int, place: Point = (0.0, 0.0), before: int = 0,
        avoid: list[Point] | None = None, beyond: float = 0.0,
    ) -> None:  # fmt: skip
        self._layers = layers = grid.layers
        self._task = (kind, float(place[0]), float(place[1]), before, beyond / CELL)
        self._avoid = np.array(avoid or [], np.float64).reshape(-1, 2)
        self._cost, self._came = np.zeros(layers.evidence.shape, np.float32), np.zeros(layers.evidence.shape, np.uint8)
        self._keys, self._cells, self._size = np.zeros(1, np.float32), np.zeros(1, np.int32), 0
        self._end = _NO_WAY
        if (cell := grid.cell(*start)) is not None:
            self._cells[0], self._size, self._end = cell[0] * layers.evidence.shape[1] + cell[1], 1, _SEARCHING
            self._cost[cell] = 1e-6

    def advance(self, work: int = WORK) -> bool:
        """Settle some more cells. Returns whether the search is over."""
        if self._end == _SEARCHING:
            if (room := self._size + 8 * work) > len(self._keys):
                self._keys = np.concatenate([self._keys, np.empty(room, np.float32)])
                self._cells = np.concatenate([self._cells, np.empty(room, np.int32)])
            self._size, self._end = _advance(
                self._layers, self._task, self._avoid, self._cost, self._came, self._keys, self._cells, self._size, work
            )
        return self._end != _SEARCHING

    def route(self) -> np.ndarray | None:
        """Points from the start to what was sought, or None if there is no way."""
        return _trace(self._layers, self._came, self._end) if self._end >= 0 else None

    def length_to(self, place: Point) -> float | None:
        """Metres of route to a place that the search has reached."""
        length = _length(self._layers, self._came, *place)
        return length if length >= 0 else None


@helper
def _is_frontier(layers: Layers, row: int, column: int, kind: int) -> bool:
    """Roomy floor at the edge of an unknown area that is more than a chink; for an opening, more than a corner."""
    evidence = layers.evidence
    if evidence[row, column] >= 0 or layers.crowding[row, column] >= TOO_CLOSE:
        return False
    if (
        evidence[row - 1, column]
        and evidence[row + 1, column]
        and evidence[row, column - 1]
        and evidence[row, column + 1]
    ):
        return False
    unknown, cramped, least = (0, layers.cramped, 15) if kind == TO_OPENING else (0, TOO_CLOSE, 8)
    for r in range(row - 3, row + 4):
        for c in range(column - 3, column + 4):
            unknown += evidence[r, c] == 0 and layers.crowding[r, c] < cramped
    return unknown >= least


@kernel
def is_frontier(layers: Layers, x: float, y: float, kind: int) -> bool:
    row, column = locate(layers, x, y)
    return row >= 0 and _is_frontier(layers, row, column, kind)


@kernel
def _advance(
    layers: Layers, task: tuple[int, float, float, int, float], avoid: np.ndarray, cost: np.ndarray, came: np.ndarray,
    keys: np.ndarray, cells: np.ndarray, size: int, work: int,
) -> tuple[int, int]:  # fmt: skip
    """The heap is two arrays, since it must outlive the call."""
    kind, goal_x, goal_y, before, beyond = task
    evidence, crowding = layers.evidence, layers.crowding
    rows, columns = evidence.shape
    near_cost = NEAR_COST if layers.cramped == TOO_CLOSE else CRAMPED_COST / 3
    goal_row, goal_column = (goal_y - layers.south) / CELL - 0.5, (goal_x - layers.west) / CELL - 0.5
    while size and work:
        cell = cells[0]
        size -= 1
        key, last, at = keys[size], cells[size], 0
        while 2 * at + 1 < size:
            child = 2 * at + 1
            child += child + 1 < size and keys[child + 1] < keys[child]
            if keys[child] >= key:
                break
            keys[at], cells[at], at = keys[child], cells[child], child
        keys[at], cells[at] = key, last

        row, column = cell // columns, cell % columns
        if came[row, column] & _SETTLED or not (3 <= row < rows - 3 and 3 <= column < columns - 3):
            continue
        came[row, column] |= _SETTLED
        work -= 1
        if kind == TO_PLACE:
            if (row - goal_row) ** 2 + (column - goal_column) ** 2 <= 2.3:
                return size, cell
        elif kind != EVERYWHERE and cost[row, column] >= beyond:
            stale = kind == TO_STALE and layers.seen[row, column] < before and crowding[row, column] == 0
            if stale or (kind != TO_STALE and _is_frontier(layers, row, column, kind)):
                x, y, wanted = layers.west + (column + 0.5) * CELL, layers.south + (row + 0.5) * CELL, True
                for k in range(len(avoid)):
                    wanted &= (avoid[k, 0] - x) ** 2 + (avoid[k, 1] - y) ** 2 > 1.0
                if wanted:
                    return size, cell

        for step in range(8):
            dy, dx = _STEPS[step]
            r, c = row + dy, column + dx
            if came[r, c] & _SETTLED or evidence[r, c] > 0 or (evidence[r, c] == 0 and kind != TO_PLACE):
                continue
            if step >= 4 and (evidence[row, c] > 0 or evidence[r, column] > 0):
                continue
            price = CRAMPED_COST if crowding[r, c] >= TOO_CLOSE else near_cost if crowding[r, c] else 1.0
            total = cost[row, column] + price * (1.0 if step < 4 else 1.4142) * (
                1.0 if evidence[r, c] else UNKNOWN_COST
            )
            if cost[r, c] == 0 or total < cost[r, c]:
                cost[r, c], came[r, c] = total, step + 1
                if kind == TO_PLACE:
                    down, across = abs(r - goal_row), abs(c - goal_column)
                    total += max(down, across) + 0.4142 * min(down, across)
                at = size
                size += 1
                while at and keys[(at - 1) // 2] > total:
                    keys[at], cells[at], at = keys[(at - 1) // 2], cells[(at - 1) // 2], (at - 1) // 2
                keys[at], cells[at] = total, r * columns + c
    return size, _SEARCHING if size else _NO_WAY


@kernel
def _trace(layers: Layers, came: np.ndarray, cell: int) -> np.ndarray:
    row, column = cell // came.shape[1], cell % came.shape[1]
    cells = [(row, column)]
    while came[row, column] & 15:
        step = came[row, column] & 15
        row, column = row - _STEPS[step - 1][0], column - _STEPS[step - 1][1]
        cells.append((row, column))
    route = np.empty((len(cells), 2))
    for k, (row, column) in enumerate(cells[::-1]):
        route[k] = (layers.west + (column + 0.5) * CELL, layers.south + (row + 0.5) * CELL)
    return route


@kernel
def _length(layers: Layers, came: np.ndarray, x: float, y: float) -> float:
    row, column = locate(layers, x, y)
    if row < 0 or not came[row, column] & _SETTLED:
        return -1.0
    length = 0.0
    while came[row, column] & 15:
        step = came[row, column] & 15
        row, column = row - _STEPS[step - 1][0], column - _STEPS[step - 1][1]
        length += CELL if step <= 4 else CELL * 1.4142
    return length


@kernel
def room_along(layers: Layers, x: float, y: float, to_x: float, to_y: float) -> float:
    """Metres that a body can go along a line. Starting close to an obstacle is no hindrance."""
    length = math.hypot(to_x - x, to_y - y)
    steps = int(length / 0.1) + 1
    for step in range(1, steps + 1):
        row, column = locate(layers, x + (to_x - x) * step / steps, y + (to_y - y) * step / steps)
        cramped = layers.crowding[row, column] >= layers.cramped and length * step / steps > 0.35
        if row < 0 or cramped or layers.evidence[row, column] > 0:
            return length * (step - 1) / steps
    return length


@kernel
def floor_along(layers: Layers, x: float, y: float, to_x: float, to_y: float) -> float:
    """Metres along a line for which the floor is known."""
    length = math.hypot(to_x - x, to_y - y)
    steps = int(length / 0.1) + 1
    for step in range(1, steps + 1):
        row, column = locate(layers, x + (to_x - x) * step / steps, y + (to_y - y) * step / steps)
        if row < 0 or layers.evidence[row, column] >= 0:
            return length * (step - 1) / steps
    return length


@kernel
def look_ahead(layers: Layers, route: np.ndarray, done: int, x: float, y: float, wary: bool) -> tuple[int, int, bool]:
    """How far along a route a body is, the farthest point that it can head straight for, and if the way is cut.

    A `wary` body cuts no corner over unknown cells.
    """
    nearest = np.inf
    for k in range(done, min(done + 24, len(route))):
        span = (route[k, 0] - x) ** 2 + (route[k, 1] - y) ** 2
        if span < nearest:
            nearest, done = span, k
    aim, cut = min(done + 2, len(route) - 1), False
    for k in range(done + 1, min(done + 48, len(route))):
        row, column = locate(layers, route[k, 0], route[k, 1])
        cut |= layers.evidence[row, column] > 0
    for k in range(min(done + 28, len(route) - 1), aim, -2):
        line, length = (x, y, route[k, 0], route[k, 1]), math.hypot(route[k, 0] - x, route[k, 1] - y) - 1e-6
        if room_along(layers, *line) >= length and (not wary or floor_along(layers, *line) >= length):
            return done, k, cut
    return done, aim, cut
