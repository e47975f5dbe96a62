"""How far a move that is known shifts each wall tells its range, and corrects the guess at that."""

import math

import numpy as np

from ...contract.kernels import kernel
from ...world.squares import Step
from ..observation import Scenery
from .flow import AHEAD, COLUMN
from .odometry import NOISE, SMEAR, off_by

STRIPS, SAME_WALL = 12, 0.25
"""A match counts across one in so many parts of the view, for walls within this logarithm of its own range."""
TOGETHER, MOST, ALIKE = 2.0, 0.7, 4.0
"""By how much a column's error is overstated, since columns err together; the most change, as a logarithm; and by
how much a match's variance is understated."""


@kernel
def rescale(scenery: Scenery, matches: np.ndarray, move: Step) -> None:
    """The wall at the eye's level in each column; and all of a column whose wall is too near to show its foot."""
    depth, (height, width) = scenery.depth, scenery.depth.shape
    pulls, weights, reach, row = np.zeros(width), np.zeros(width), width // STRIPS, int(scenery.camera.horizon)
    cos, sin, logs, low = math.cos(move[2]), math.sin(move[2]), np.log(depth[row]), height * 3 // 4
    for k in range(len(matches)):
        along, across, parallax, _, _, near, _, _ = off_by(matches, k, move, cos, sin)
        column, noise, own = int(matches[k, COLUMN]), NOISE + SMEAR * parallax, math.log(matches[k, AHEAD])
        if column >= 0 and abs(across) < 2 * noise and abs(along) < 0.6 * parallax:
            change = -math.log(1 - along / parallax) / (near * matches[k, AHEAD])
            for u in range(max(column - reach, 0), min(column + reach + 1, width)):
                if abs(logs[u] - own) < SAME_WALL:
                    weight = (1 - abs(u - column) / (reach + 1)) * (parallax / noise) ** 2 / ALIKE
                    pulls[u], weights[u] = pulls[u] + weight * change, weights[u] + weight
    for u in range(width):
        if not weights[u]:
            continue
        footless = not (depth[height - 2, u] > depth[height - 1, u] or depth[low, u] > depth[low + 1, u])
        change, z = pulls[u] / (weights[u] + (TOGETHER * scenery.error[u]) ** -2), depth[row, u]
        factor = math.exp(max(min(change, MOST), -MOST))
        for v in range(height):
            if (footless or depth[v, u] == z) and not scenery.is_thing[scenery.owner[v, u]]:
                depth[v, u] *= factor
