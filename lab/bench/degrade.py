"""Frames made as poor as another game's, for training and for benchmarks."""

from dataclasses import replace

import cv2
import numpy as np

from ...contract import Frame

_SWELLS = (6, 8)
"""How many independent errors lie down and across a frame."""
_DOOM_STEP, _DOOM_OFFSET, _DOOM_LEVELS = 7.34 / 32, 6 / 32, 255


def coarse_depth(frame: Frame) -> Frame:
    """Depth in Doom's 8-bit steps of 23 cm."""
    if frame.depth is None:
        return frame
    levels = np.clip(np.rint((frame.depth - _DOOM_OFFSET) / _DOOM_STEP), 0, _DOOM_LEVELS)
    return replace(frame, depth=(levels * _DOOM_STEP + _DOOM_OFFSET).astype(np.float32))


def rough_depth(frame: Frame, error: float = 0.05, missing: float = 0.1) -> Frame:
    """Depth with a smooth relative `error` (its standard deviation) and a share of its pixels `missing`.

    Both are new in every frame, and follow from its time.
    """
    if frame.depth is None:
        return frame
    rng, (height, width) = np.random.default_rng(round(abs(frame.time) * 1000)), frame.depth.shape
    swell = cv2.resize(rng.standard_normal(_SWELLS, np.float32), (width, height), interpolation=cv2.INTER_CUBIC)
    depth = frame.depth * (1 + np.float32(error) * swell)
    depth[rng.random((height, width), np.float32) < missing] = np.nan
    return replace(frame, depth=depth)
