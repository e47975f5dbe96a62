"""Lines of sight over the map."""

import math

from ..contract.kernels import kernel
from ..world import floors as f
from ..world.floors import Columns

SPARED = 0.3
"""Metres at each end in which nothing hides, since a thing may stand against a wall."""


@kernel
def sight_along(columns: Columns, x: float, y: float, to_x: float, to_y: float, height: float) -> bool:
    """Whether no wall that is known reaches into a level line."""
    length = math.hypot(to_x - x, to_y - y)
    for step in range(int((length - 2 * SPARED) / 0.1) + 1):
        share = (SPARED + 0.1 * step) / length
        cell = f.cell_at(columns, x + (to_x - x) * share, y + (to_y - y) * share)
        for block in columns.blocks[cell]:
            if block[f.WEIGHT] >= f.STANDING and block[f.KIND] == f.WALL and block[f.LOW] < height < block[f.HIGH]:
                return False
    return True
