"""The way out of water, for a body that floats over the floors and does not walk on them."""

import math

import numpy as np

from ..contract.kernels import helper, kernel
from ..world import floors as f
from ..world.floors import CELL, Columns
from ..world.geometry import Point, Spot

REACH = 96
"""Cells each way that are searched."""
WADING, CLIMB, DEEPEST = 0.7, 1.45, 15.0
"""Metres: under a swimmer's feet, and over them, that a shore may lie; and down to a floor."""
UNSEEN, FAILED, AHEAD = 100, 2.0, 6
"""Cells added to the way to the unknown; metres round a place that failed; and cells along the way to head for."""


@helper
def _is_open(columns: Columns, cell: int, z: float) -> bool:
    free = True
    for block in columns.blocks[cell]:
        walled = block[f.WEIGHT] >= f.STANDING and block[f.KIND] != f.BRINK
        free &= not (walled and block[f.HIGH] > z + CLIMB and block[f.LOW] < z + CLIMB)
    return free


@kernel
def way_ashore(columns: Columns, spot: Spot, failed: np.ndarray) -> tuple[Point, Point]:
    """Where to head for now, and the shore or the unknown that this leads to; NaN if there is neither.

    `failed` has rows of x and y. All floor that it finds itself able to float over is marked as wet.
    """
    side, (x, y), z = 2 * REACH + 1, (f.index_of(spot[0]) - REACH, f.index_of(spot[1]) - REACH), spot[2]
    came, steps, queue = np.full(side * side, -1), np.zeros(side * side, np.int64), np.empty(side * side, np.int64)
    queue[0] = came[REACH * (side + 1)] = REACH * (side + 1)
    done, count, best, least = 0, 1, -1, np.inf
    while done < count:
        at, done = queue[done], done + 1
        column, row = x + at % side, y + at // side
        cell = f.find(columns, column, row)
        slot, price = f.floor_under(columns, cell, z + CLIMB, DEEPEST), np.inf
        if slot < 0:
            price = UNSEEN if steps[at] > 2 * AHEAD else price
        elif columns.floors[cell, slot, f.HEIGHT] < z - WADING:
            columns.floors[cell, slot, f.WET] += 2.0 * (columns.floors[cell, slot, f.HEIGHT] < z - CLIMB)
        elif columns.floors[cell, slot, f.WET] <= 0 and columns.floors[cell, slot, f.WEIGHT] > f.GUESS:
            dry = columns.floors[cell, slot, f.HARM] <= 0 and f.room_at(columns, cell, slot) > 0.45
            price = 0.0 if dry and steps[at] > 1 else price
        for k in range(len(failed) if price < least else 0):
            price += 3 * UNSEEN * (math.hypot(failed[k, 0] - column * CELL, failed[k, 1] - row * CELL) < FAILED)
        if price + steps[at] < least:
            best, least = at, price + steps[at]
        for step in range(8 if price == np.inf or (slot >= 0 and price > 0) else 0):
            dx, dy = f.STEPS[step]
            near = at + dy * side + dx
            if 0 <= at % side + dx < side and 0 <= near < len(came) and came[near] < 0:
                free = _is_open(columns, f.find(columns, column + dx, row), z)
                free &= _is_open(columns, f.find(columns, column, row + dy), z)
                if steps[at] < 1 or (free and _is_open(columns, f.find(columns, column + dx, row + dy), z)):
                    came[near], steps[near], queue[count], count = at, steps[at] + 1, near, count + 1
    if best < 0:
        return (np.nan, np.nan), (np.nan, np.nan)
    aim = best
    while steps[aim] > AHEAD:
        aim = came[aim]
    return ((x + aim % side) * CELL, (y + aim // side) * CELL), ((x + best % side) * CELL, (y + best // side) * CELL)
