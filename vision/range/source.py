"""What every source of range gives, and the one that reads a depth buffer."""

import math
from typing import NamedTuple

import numpy as np

from ...contract.kernels import kernel
from ..camera import Camera
from .mending import fill_holes, straighten

HOLED, WARPED = 0.004, 0.7
"""Shares of the pixels sampled: that are missing between known ones; that lie on nothing level or plumb."""


class Range(NamedTuple):
    depth: np.ndarray
    """Metres along the view axis, and NaN where unknown."""
    grain: float
    """The step in which it is quantised; 0 for fine depth."""
    error: np.ndarray
    """For each column, its standard error as a share of the depth."""
    guessed: bool = False
    """Whether it comes from colour. Then a whole wall may be at a wrong scale, and the same way in every frame."""


class DepthBuffer:
    """Nothing says how good a game's depth is, so each frame is sounded, and mended if it needs to be."""

    def __init__(self, level: bool) -> None:
        """Only in a `level` view are walls and floors known by their depths alone. In another, a hole is the void."""
        self._level, self._grain, self._exact = level, 0.0, np.zeros(0)

    def measure(self, color: np.ndarray, depth: np.ndarray, camera: Camera) -> Range:
        """Both pictures are of the view, without the status bar."""
        holed, warped, grain = _sound(depth, camera.horizon)
        if self._level and warped > WARPED and grain < 0.01:
            depth, error = straighten(color, depth, camera)
            return Range(depth, 0.0, error)
        if not math.isnan(grain):
            self._grain = grain if grain > 0.05 and self._level else 0.0
        if len(self._exact) != depth.shape[1]:
            self._exact = np.zeros(depth.shape[1])
        return Range(
            fill_holes(color, depth, camera) if self._level and holed > HOLED else depth, self._grain, self._exact
        )


@kernel
def _sound(depth: np.ndarray, horizon: float) -> tuple[float, float, float]:
    """The shares of holes and of warped pixels; and the least step in depth, which is NaN if there is none."""
    (height, width), grain, holes, warped, pairs = depth.shape, np.inf, 0, 0, 1
    for v in range(height // 16, height - 2, height // 8):
        for u in range(0, width - 1, 1 + width // 400):
            z, below = depth[v, u], depth[v + 1, u]
            for change in (abs(depth[v, u + 1] - z), abs(below - z)):
                grain = change if 0 < change < grain else grain
            if z > 0 and below > 0:
                off = min(abs(below - z), abs(below * (v + 1 - horizon) / (v - horizon) - z))
                warped, pairs = warped + (off > z * (1e-5 + 3e-6 * z)), pairs + 1
            elif z > 0 and not below > 0:
                holes += depth[min(v + 6, height - 1), u] > 0 or depth[min(v + height // 8, height - 1), u] > 0
    return holes / pairs, warped / pairs, grain if grain < 0.5 else np.nan
