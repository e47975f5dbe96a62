"""Walls that were only guessed from afar or at a slant. Most are true, but the blur of an opening looks the same."""

import math

import numpy as np

from ..contract.kernels import kernel, routine
from ..world import floors as f
from ..world.floors import CELL, Columns
from .panels import STRETCH, Stretch

FAINT, FIRM = 0.8, 1.2
"""Weights: under which a block is in doubt; and from which it vouches for those beside it."""
REACH, HIDDEN, LEAST = 3, 5, 3
"""Cells round a block that are sounded; how many of those must be unknown; and the blocks that could shut a way."""


def faint_stretches(columns: Columns) -> list[Stretch]:
    """Each faces the known floor, and has no patches."""
    rows = _faint_blocks(columns)
    _, groups, counts = np.unique(rows[:, :2] // STRETCH @ (1e6, 1), return_inverse=True, return_counts=True)
    means = np.column_stack([np.bincount(groups, column) for column in rows.T]) / counts[:, None]
    return [Stretch(x, y, math.atan2(dy, dx), np.zeros(0, int)) for x, y, dx, dy in means[counts >= LEAST].tolist()]


@kernel
def _faint_blocks(columns: Columns) -> np.ndarray:
    """Rows of x and y, and of the way to the floor."""
    rows, count = np.empty((4096, 4)), 0
    for cell in range(f.AREA, columns.counts[0] * f.AREA):
        block = columns.blocks[cell, int(columns.blocks[cell, 1, f.WEIGHT] > columns.blocks[cell, 0, f.WEIGHT])]
        if f.STANDING <= block[f.WEIGHT] < FAINT and block[f.KIND] == f.WALL and count < len(rows):
            (dx, dy), (x, y) = _way_to_floor(columns, cell, float(block[f.LOW])), f.indices(columns, cell)
            rows[count, 0], rows[count, 1], rows[count, 2], rows[count, 3] = x * CELL, y * CELL, dx, dy
            count += dx != 0 or dy != 0
    return rows[:count]


@routine
def _way_to_floor(columns: Columns, cell: int, z: float) -> tuple[int, int]:
    """Nought if a firm block is near, or nothing unknown."""
    x = y = hidden = 0
    for dy in range(-REACH, REACH + 1):
        for dx in range(-REACH, REACH + 1):
            near = f.beside(columns, cell, dx, dy)
            if max(columns.blocks[near, 0, f.WEIGHT], columns.blocks[near, 1, f.WEIGHT]) >= FIRM:
                return 0, 0
            met = f.probe(columns, near, z)
            x, y, hidden = x + dx * (met >= 0), y + dy * (met >= 0), hidden + (met == f.UNKNOWN)
    return (x, y) if hidden >= HIDDEN else (0, 0)
