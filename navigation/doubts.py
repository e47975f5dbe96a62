"""What to do when the map has the body walled in, though it walked there."""

import math

import numpy as np

from ..contract.kernels import kernel, routine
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
                level = z + (trail[k - 1, 2] - z) * on / length
                walked = aside == 0 and length > WIDTH and z > trail[k - 1, 2] - 0.1  # and not fallen
                if walked and cell >= f.AREA and f.nearest_floor(columns, cell, level, columns.build.step) < 0:
                    _tread(columns, cell, level, frame)
                    count += 1
    return count


@routine
def _tread(columns: Columns, cell: int, z: float, frame: int) -> None:
    """The body's own height outweighs all that was seen of the floor."""
    for slot in range(f.FLOORS):
        columns.floors[cell, slot, f.WEIGHT] *= abs(columns.floors[cell, slot, f.HEIGHT] - z) >= columns.build.storey
    f.lay_floor(columns, cell, z, 1.0, frame)
    f.unsettle(columns, cell)
