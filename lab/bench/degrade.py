"""Frames made as poor as another game's, for training and for benchmarks."""

from dataclasses import replace

import numpy as np

from ...contract import Frame

_DOOM_STEP, _DOOM_OFFSET, _DOOM_LEVELS = 7.34 / 32, 6 / 32, 255


def coarse_depth(frame: Frame) -> Frame:
    """Depth in Doom's 8-bit steps of 23 cm."""
    levels = np.clip(np.rint((frame.depth - _DOOM_OFFSET) / _DOOM_STEP), 0, _DOOM_LEVELS)
    return replace(frame, depth=(levels * _DOOM_STEP + _DOOM_OFFSET).astype(np.float32))
