"""Two frames of a sidestep are a stereo pair. The floor's height gives their baseline."""

import math
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import cv2
import numpy as np

from ...contract import Frame
from ..bench.captures import Sample

WIDTH, SHIFTS, SWAY = 320, 80, 13
"""Pixels: across a view as it is matched; the most by which a point may shift; and over which a weapon sways."""
FLOORED, ASTRAY = 0.2, 0.5
"""The share of a view's lowest rows that must be one floor; and pixels by which points may stray up or down."""
LEVEL, STEEP = 0.015, 0.6
"""Slants: too slight to undo, and too steep."""


class Sidestep(NamedTuple):
    frames: list[Frame]
    left: bool
    from_rest: bool


class Pair(NamedTuple):
    first: int
    second: int
    slant: float
    """How far the picture moved down, for each pixel across. That is how a bob shows."""


def sidesteps(samples: Iterable[Sample]) -> Iterator[Sidestep]:
    last = 0.0
    for way, own in groupby(samples, lambda sample: sample.controls.strafe if sample.controls else 0.0):
        if way:
            yield Sidestep([sample.frame for sample in own], way > 0, not last)
        last = way


class Stereo:
    def __init__(self, step: Sidestep, fixed: np.ndarray) -> None:
        """`fixed` marks those pixels of the view that stay as the eye moves."""
        self._times, self._way = np.array([frame.time for frame in step.frames]), -1 if step.left else 1
        size, lift = (WIDTH, round(len(fixed) * WIDTH / fixed.shape[1])), (255 * np.linspace(0, 1, 256) ** 0.6)
        greys = (cv2.cvtColor(frame.color[: len(fixed)], cv2.COLOR_RGB2GRAY) for frame in step.frames)
        self._greys = [cv2.LUT(cv2.resize(g, size, interpolation=cv2.INTER_AREA), lift.astype("u1")) for g in greys]
        near = cv2.dilate(cv2.resize(fixed.astype("u1"), size, interpolation=cv2.INTER_NEAREST), np.ones((3, SWAY)))
        self._free, self.horizon = near == 0, (size[1] - 1) / 2

    def partner(self, first: int, seconds: float) -> Pair | None:
        """With the frame so much later, if the eye went straight sideways: and not along a slanting wall."""
        if (second := int(np.searchsorted(self._times, self._times[first] + seconds))) == len(self._times):
            return None
        one, other = self._greys[first], self._greys[second]
        if (corners := cv2.goodFeaturesToTrack(one, 120, 0.0005, 18, mask=self._free.astype("u1"))) is None:
            return None
        there, *_ = cv2.calcOpticalFlowPyrLK(one, other, corners, corners.copy(), winSize=(13, 13))
        back, *_ = cv2.calcOpticalFlowPyrLK(other, one, there, there.copy(), winSize=(13, 13))
        flow = (there - corners)[:, 0]
        across, down = flow[(np.abs(back - corners)[:, 0].max(axis=1) < 0.5) & (np.abs(flow[:, 0]) > 1)].T
        if len(down) < 8 or np.median(across) * self._way > 0:
            return None
        slant = float(np.median(down / across))
        straight = abs(slant) < STEEP and np.quantile(np.abs(down - slant * across), 0.6) < ASTRAY
        return Pair(first, second, slant) if straight else None

    def shifts(self, pair: Pair) -> np.ndarray:
        """Pixels by which each point of the first frame has moved across in the second, or NaN."""
        size, slant = self._free.shape[::-1], pair.slant * (abs(pair.slant) > LEVEL)
        shear = np.array([[1, 0, 0], [-slant, 1, (slant + abs(slant)) * WIDTH / 2]])
        tall = (WIDTH, size[1] + round(abs(slant) * WIDTH))
        sheared = (cv2.warpAffine(self._greys[k], shear, tall, borderMode=cv2.BORDER_REPLICATE) for k in pair[:2])
        matcher = cv2.StereoSGBM.create(0, SHIFTS, 5, 150, 900, 1, 31, 8, 60, 2, cv2.STEREO_SGBM_MODE_SGBM_3WAY)
        shifts = matcher.compute(*(np.pad(grey[:, :: self._way], ((0, 0), (SHIFTS, 0))) for grey in sheared))
        shifts = shifts[:, SHIFTS:] / np.float32(16)
        shown = np.arange(WIDTH) > np.quantile(shifts[:, SHIFTS // 4 : SHIFTS], 0.8, axis=1, keepdims=True)
        shifts = np.where(shown, shifts, -1)[:, :: self._way].copy()
        shifts = cv2.warpAffine(shifts, shear, size, flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP)
        return np.where((shifts >= 0) & self._free, shifts, np.nan)

    def floor_slope(self, shifts: np.ndarray) -> float:
        """Shift for each row below the horizon, on the floor underfoot: the baseline in eye heights. 0 without one."""
        first = round(1.45 * self.horizon)
        slopes = shifts[first:] / (np.arange(first, len(shifts)) - self.horizon)[:, None]
        logs, free = np.sort(np.log(slopes[slopes > 0.02])), self._free[first:].sum(axis=1)
        if len(logs) <= FLOORED * free.sum():
            return 0.0
        counts = np.searchsorted(logs, logs + 0.08) - np.arange(len(logs))
        slope = math.exp(logs[counts.argmax() + counts.max() // 2])
        rows = ((np.abs(slopes / slope - 1) < 0.05).sum(axis=1) / np.maximum(free, 1))[free > WIDTH / 4]
        # A wall has that slope too, but in few rows.
        return slope if len(rows) and rows.mean() > FLOORED and np.quantile(rows, 0.3) > FLOORED / 2 else 0.0
