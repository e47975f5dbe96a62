"""Where a hunter would see most: a wide view that it has not had lately, or the edge of much that is unknown."""

import math

import numpy as np

from ..contract.kernels import kernel, routine
from ..world import floors as f
from ..world.floors import AREA, CELL, UNKNOWN, Columns
from .ground import NODES, floor_along, new_scratch, unseen_beside

X, Y, Z, NODE, COST, UNSEEN, VIEW, STALE = range(8)
"""Columns of a table of prospects. Only a frontier has cells UNSEEN. VIEW and its STALE part are in square metres."""
STOREY, STOREYS = 2.5, 8
"""A chunk has a prospect or two for each so many metres of height, of so many."""
RAYS, RANGE, EYE, BELOW = 12, 26.0, 1.4, 10.0
"""For measuring a view; the last three are metres."""
FAN, NOOK_DEPTH, MOUTH = 24, 4.5, 6
"""A place lies in a nook if all but the last number of so many rays meet a wall within so many metres."""


@routine
def _view(columns: Columns, x: float, y: float, z: float, frame: int, frames: float) -> tuple[float, float]:
    """The known floor that no wall hides from a place, and how much of it is stale."""
    whole = stale = 0.0
    for ray in range(RAYS):
        cos, sin, unknown = math.cos(math.tau * (ray + 0.3) / RAYS), math.sin(math.tau * (ray + 0.3) / RAYS), 0
        for step in range(1, int(RANGE / CELL)):
            cell, hidden = f.cell_at(columns, x + step * CELL * cos, y + step * CELL * sin), False
            for block in columns.blocks[cell]:
                hidden |= block[f.WEIGHT] >= f.STANDING and block[f.LOW] < z + EYE < block[f.HIGH]
            slot = f.floor_under(columns, cell, z + EYE, BELOW)
            unknown += slot < 0
            if hidden or unknown > 5:
                break
            if slot >= 0:
                area, seen = math.tau * step * CELL * CELL / RAYS, columns.floors[cell, slot, f.SEEN]
                whole, stale = whole + area, stale + area * (min((frame - seen) / frames, 1.0) if seen else 1.0)
    return whole, stale


@kernel
def prospects(columns: Columns, reached: np.ndarray, costs: np.ndarray, frame: int, frames: float) -> np.ndarray:
    """For each chunk and storey that a flood has `reached`: its best frontier, and its roomiest floor.

    Floor is wholly stale after so many `frames`.
    """
    count, scratch = len(reached) // (AREA * NODES) * STOREYS, new_scratch()
    table, merits = np.zeros((count, 2, STALE + 1)), np.zeros((count, 2))
    for node in np.flatnonzero(reached):
        cell, slot = int(node) // NODES, int(node) % NODES
        if slot >= f.FLOORS or max(columns.floors[cell, slot, f.HARM], columns.floors[cell, slot, f.WET]) > 0:
            continue
        (x, y), z = f.indices(columns, cell), np.float64(columns.floors[cell, slot, f.HEIGHT])
        part, room = cell // AREA * STOREYS + math.floor(z / STOREY + 0.3) % STOREYS, f.room_at(columns, cell, slot)
        central, unseen = 1 - math.hypot((x & 15) - 7.5, (y & 15) - 7.5) / 40, 0
        for dx, dy in f.SIDES:
            if room >= 0.45 and (x + y) % 3 == 0 and f.probe(columns, f.beside(columns, cell, dx, dy), z) == UNKNOWN:
                unseen = unseen_beside(columns, cell, z, 0.0, scratch)
                break
        for kind, merit in enumerate((central * room * (room >= 0.7), unseen * (1.0 + room))):
            if merit > merits[part, kind]:
                merits[part, kind], table[part, kind, UNSEEN] = merit, unseen * kind
                for column, value in enumerate((x * CELL, y * CELL, z, 1.0 * node, np.float64(costs[node]))):
                    table[part, kind, column] = value
    found = table.reshape(-1, STALE + 1)[merits.ravel() > 0]
    for row in found:
        row[VIEW], row[STALE] = _view(columns, row[X], row[Y], row[Z], frame, frames)
    return found


@routine
def _mouth(columns: Columns, x: float, y: float, z: float) -> float:
    """The direction in which a nook opens, in radians; or NaN for any other place."""
    count, east, north = 0, 0.0, 0.0
    for turn in range(FAN):
        angle = math.tau * (7 * turn % FAN) / FAN  # out of order, so that most places are ruled out soon
        cos, sin = math.cos(angle), math.sin(angle)
        if floor_along(columns, (x, y, z), x + NOOK_DEPTH * cos, y + NOOK_DEPTH * sin)[1] != f.BLOCKED:
            count, east, north = count + 1, east + cos, north + sin
            if count > MOUTH or math.hypot(east, north) < 0.7 * count:
                return np.nan
    return math.atan2(north, east) if count else np.nan


@kernel
def nooks(columns: Columns, reached: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """The far ends of niches and blind passages, one to a chunk and storey: X, Y, Z, NODE, COST and the way out."""
    table = np.full((len(reached) // (AREA * NODES) * STOREYS, COST + 2), np.nan)
    for node in np.flatnonzero(reached):
        cell, slot = int(node) // NODES, int(node) % NODES
        if slot >= f.FLOORS or not 0.7 <= f.room_at(columns, cell, slot) < f.ROOMY:
            continue
        (x, y), z = f.indices(columns, cell), np.float64(columns.floors[cell, slot, f.HEIGHT])
        row = table[cell // AREA * STOREYS + math.floor(z / STOREY + 0.3) % STOREYS]
        harmless = max(columns.floors[cell, slot, f.HARM], columns.floors[cell, slot, f.WET]) <= 0
        way = _mouth(columns, x * CELL, y * CELL, z) if harmless and not row[COST] >= costs[node] else np.nan
        if not math.isnan(way):
            for column, value in enumerate((x * CELL, y * CELL, z, 1.0 * node, np.float64(costs[node]), way)):
                row[column] = value
    return table[np.isfinite(table[:, X])]
