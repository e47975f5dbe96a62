"""Drops and jumps that the map allows, though no one view has shown both of their ends."""

import math

import numpy as np

from ..contract.kernels import kernel, routine
from ..world import floors as f
from ..world.floors import CELL, UNKNOWN, Columns
from .ground import NODES
from .routes import is_railed, overshoots

MOST, SPACING = 60, 5
"""Leaps at one time; and one in so many cells of an edge is tried."""
SHORTEST, LONGEST, UNSEEN = 1.25, 4.0, 2.0
"""Metres over the ground; and of those, how many may have no floor known below."""


@routine
def _landing(columns: Columns, reached: np.ndarray, leap: np.ndarray, way: tuple[int, int], drop: float) -> bool:
    """Complete a `leap` with the first floor along a way that has room and is not reached, if nothing forbids."""
    (x, y, z), unseen, stride = (leap[0], leap[1], leap[2]), 0.0, CELL * math.hypot(way[0], way[1])
    for step in range(1, int(LONGEST / stride) + 1):
        leap[3], leap[4] = x + step * CELL * way[0], y + step * CELL * way[1]
        cell = f.cell_at(columns, leap[3], leap[4])
        slot = f.floor_under(columns, cell, z + columns.build.step, drop)
        unseen += stride * (slot < 0)
        if f.probe(columns, cell, z) == f.BLOCKED or unseen > UNSEEN:
            return False
        if slot < 0:
            continue
        floor, node = columns.floors[cell, slot], cell * NODES + slot
        leap[5] = floor[f.HEIGHT]
        if max(floor[f.HARM], floor[f.WET]) > 0 or (node < len(reached) and reached[node]):
            return False
        sound = floor[f.WEIGHT] > 1 and f.probe(columns, cell, leap[5]) == slot
        if sound and step * stride >= SHORTEST and f.room_at(columns, cell, slot) >= 0.7:
            return not (is_railed(columns, leap) or overshoots(columns, leap))
    return False


@kernel
def find_leaps(columns: Columns, reached: np.ndarray, drop: float) -> np.ndarray:
    """Rows of two spots: at the end of the floor that a flood has `reached`, and on other, up to `drop` metres down."""
    leaps, count = np.empty((MOST, 6)), 0
    for node in np.flatnonzero(reached):
        cell, slot = int(node) // NODES, int(node) % NODES
        x, y = f.indices(columns, cell)
        if slot >= f.FLOORS or (x + 2 * y) % SPACING or columns.floors[cell, slot, f.HARM] > 0:
            continue
        z = np.float64(columns.floors[cell, slot, f.HEIGHT])
        for way in f.STEPS:
            met = f.probe(columns, f.beside(columns, cell, way[0], way[1]), z)
            if count < MOST and met in (UNKNOWN, f.EDGE):
                leaps[count, 0], leaps[count, 1], leaps[count, 2] = x * CELL, y * CELL, z
                if _landing(columns, reached, leaps[count], way, drop):
                    count += 1
                    break
    return leaps[:count]
