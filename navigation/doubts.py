"""What to do when the map has the body walled in, though it walked there."""

import math

import numpy as np

from ..contract.kernels import kernel
from ..world import floors as f
from ..world.atlas import World
from ..world.floors import Columns

STRIDE, WIDTH = 3.0, 0.3
"""Metres between two spots of the trail that were walked; and to either side of it that must have been free."""


def clear_trail(world: World) -> bool:
    """Take away whatever blocks the way that the body came. Returns whether anything did."""
    trail = np.array(world.trail, float).reshape(-1, 3)
    return _clear(world.floors.columns, trail, world.frame) > 0


@kernel
def _clear(columns: Columns, trail: np.ndarray, frame: int) -> int:
    count = 0
    for k in range(1, len(trail)):
        x, y, z = trail[k, 0], trail[k, 1], trail[k, 2]
        dx, dy = trail[k - 1, 0] - x, trail[k - 1, 1] - y
        length = math.hypot(dx, dy)
        for step in range(int(length / 0.15) + 1 if 0 < length < STRIDE and abs(trail[k - 1, 2] - z) < 1.0 else 0):
            for aside in (-WIDTH, 0.0, WIDTH):
                on = 0.15 * step
                cell = f.cell_at(columns, x + (dx * on - dy * aside) / length, y + (dy * on + dx * aside) / length)
                if cell >= f.AREA and f.probe(columns, cell, z) == f.BLOCKED:
                    for slot in range(f.BLOCKS):
                        if columns.blocks[cell, slot, f.LOW] < z + 1 < columns.blocks[cell, slot, f.HIGH]:
                            count += f.wear_block(columns, cell, slot, f.SURE_BLOCK)
                    f.lay_floor(columns, cell, z, f.GUESS, frame)
    return count
