"""Patches of wall, with their direction and colour. They hold the pose, and tell one place from another."""

import numpy as np

from ..contract.kernels import helper, kernel, routine
from .floors import AREA, CELL, ROOMY, Columns, cell_at, find, index_of, make, nearest_floor, probe, room_at

X, Y, NORMAL_X, NORMAL_Y, RED, GREEN, BLUE, WEIGHT, COLOUR_WEIGHT, Z = range(10)
"""Columns of a table of patches. A patch stands for one `CELL` of wall, at eye level to feet at height Z. A weight of
0 marks a dead one, and a colour weight of 0 one that was only ever seen through a flash."""
STOREY = 2.0
"""Metres of height within which a wall is taken to be the same."""


@helper
def in_open_floor(columns: Columns, x: float, y: float, z: float) -> bool:
    cell = cell_at(columns, x, y)
    slot = probe(columns, cell, z) if z == z else nearest_floor(columns, cell, z, 0.0)
    return slot >= 0 and room_at(columns, cell, slot) >= 0.7 * ROOMY


@routine
def nearest_patch(columns: Columns, x: float, y: float, z: float, normal_x: float, normal_y: float) -> int:
    """The row of the nearest patch in the cells around that faces the same way, or -1.

    A zero normal takes any, and so does a height of NaN.
    """
    best, nearest, patches, across, up = -1, np.inf, columns.patches, index_of(x), index_of(y)
    least = 0.85 * (normal_x * normal_x + normal_y * normal_y)
    centre, inside = find(columns, across, up), 0 < (across & 15) < 15 and 0 < (up & 15) < 15
    for dy in range(-1, 2):
        for dx in range(-1, 2):
            k = columns.first_patch[centre + 16 * dy + dx if inside else find(columns, across + dx, up + dy)] - 1
            while k >= 0:
                span = (patches[k, X] - x) ** 2 + (patches[k, Y] - y) ** 2
                agreement = patches[k, NORMAL_X] * normal_x + patches[k, NORMAL_Y] * normal_y
                if (
                    span < nearest
                    and agreement >= least
                    and patches[k, WEIGHT] > 0
                    and not abs(patches[k, Z] - z) > STOREY
                ):
                    best, nearest = k, span
                k = columns.next_patch[k] - 1
    return best


@helper
def kill_patches(columns: Columns, cell: int, z: float) -> None:
    k = columns.first_patch[cell] - 1
    while k >= 0:
        if abs(columns.patches[k, Z] - z) <= STOREY / 2:
            columns.patches[k, WEIGHT] = 0
        k = columns.next_patch[k] - 1


@kernel
def add_patches(columns: Columns, samples: np.ndarray) -> None:
    """Blend each sample into the patch that stands for its piece of wall, or start one. Reserve room first."""
    patches = columns.patches
    for n in range(len(samples)):
        x, y, weight = samples[n, X], samples[n, Y], samples[n, WEIGHT]
        k = nearest_patch(columns, x, y, samples[n, Z], samples[n, NORMAL_X], samples[n, NORMAL_Y])
        dx, dy = x - patches[k, X], y - patches[k, Y]
        if k >= 0 and abs(dx * patches[k, NORMAL_Y] - dy * patches[k, NORMAL_X]) <= 0.8 * CELL:
            patches[k, WEIGHT] += weight
            patches[k, COLOUR_WEIGHT] += samples[n, COLOUR_WEIGHT]
            share, tinge = weight / patches[k, WEIGHT], samples[n, COLOUR_WEIGHT] / max(patches[k, COLOUR_WEIGHT], 1e-9)
            off = dx * patches[k, NORMAL_X] + dy * patches[k, NORMAL_Y]
            patches[k, X] += share * off * patches[k, NORMAL_X]
            patches[k, Y] += share * off * patches[k, NORMAL_Y]
            for column in range(NORMAL_X, WEIGHT):
                patches[k, column] += (share if column < RED else tinge) * (samples[n, column] - patches[k, column])
            continue
        cell, k = make(columns, index_of(x), index_of(y)), columns.counts[1]
        if cell >= AREA and weight > 0 and k < len(patches):
            for column in range(samples.shape[1]):
                patches[k, column] = samples[n, column]
            columns.next_patch[k] = columns.first_patch[cell]
            columns.first_patch[cell] = columns.counts[1] = k + 1
