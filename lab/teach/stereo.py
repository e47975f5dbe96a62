"""Two frames of a sidestep are a stereo pair. The floor's height gives their baseline, and so the body's speed."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import cv2
import numpy as np
from scipy.optimize import least_squares

from ...contract import Frame, InputError
from ..bench.captures import Sample

WIDTH, SHIFTS, SWAY = 320, 80, 13
"""Pixels: across a view as it is matched; the most by which a point may shift; and over which a weapon sways."""
FLOORED, ASTRAY = 0.2, 0.5
"""The share of a view's lowest rows that must be one floor; and pixels by which points may stray up or down."""
SPAN, SPEEDS, LEAST_SPEEDS = 0.05, 150, 12
"""Seconds between the frames of a pair that tells the speed; and how many such pairs are enough, and needed."""


class Sidestep(NamedTuple):
    frames: list[Frame]
    left: bool
    from_rest: bool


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

    def partner(self, first: int, seconds: float) -> int | None:
        """The frame so much later, if the eye went straight sideways: with no slanting wall, stair or bob."""
        if (second := int(np.searchsorted(self._times, self._times[first] + seconds))) == len(self._times):
            return None
        one, other = self._greys[first], self._greys[second]
        if (corners := cv2.goodFeaturesToTrack(one, 120, 0.0005, 18, mask=self._free.astype("u1"))) is None:
            return None
        there, *_ = cv2.calcOpticalFlowPyrLK(one, other, corners, corners.copy(), winSize=(13, 13))
        back, *_ = cv2.calcOpticalFlowPyrLK(other, one, there, there.copy(), winSize=(13, 13))
        flow = (there - corners)[:, 0]
        across, down = flow[(np.abs(back - corners)[:, 0].max(axis=1) < 0.5) & (np.abs(flow[:, 0]) > 1)].T
        straight = len(down) >= 8 and np.median(across) * self._way < 0 and np.quantile(np.abs(down), 0.6) < ASTRAY
        return second if straight else None

    def shifts(self, first: int, second: int) -> np.ndarray:
        """Pixels by which each point of the first frame has moved in the second, or NaN."""
        pair = (np.pad(self._greys[k][:, :: self._way], ((0, 0), (SHIFTS, 0))) for k in (first, second))
        matcher = cv2.StereoSGBM.create(0, SHIFTS, 5, 150, 900, 1, 31, 8, 60, 2, cv2.STEREO_SGBM_MODE_SGBM_3WAY)
        shifts = matcher.compute(*pair)[:, SHIFTS:] / np.float32(16)
        shown = np.arange(WIDTH) > np.quantile(shifts[:, SHIFTS // 4 : SHIFTS], 0.8, axis=1, keepdims=True)
        return np.where(((shifts >= 0) & shown)[:, :: self._way] & self._free, shifts[:, :: self._way], np.nan)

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


def measure_gait(steps: Iterable[Sidestep], fixed: np.ndarray, late: float) -> tuple[float, float]:
    """The top speed in eye heights a second, and the lag. A key shows `late` seconds after the first frame."""
    found: list[tuple[float, float]] = []
    for step in (step for step in steps if step.from_rest):
        stereo, times = Stereo(step, fixed), [frame.time - step.frames[0].time for frame in step.frames]
        for first in range(0, len(times), 2):
            if (second := stereo.partner(first, SPAN)) and (slope := stereo.floor_slope(stereo.shifts(first, second))):
                found.append(((times[first] + times[second]) / 2, slope / (times[second] - times[first])))
        if len(found) > SPEEDS:
            break
    if len(found) < LEAST_SPEEDS:
        raise InputError(
            "the floor seldom moved straight sideways under the keys for left and right. Check those keys, turn off"
            " the game's view bob and roll, and choose a level with open, textured floor"
        )
    since, speeds = np.transpose(found)

    def misses(guess: Sequence[float]) -> np.ndarray:
        return guess[0] * (1 - np.exp(-np.maximum(since - late, 0) / guess[1])) - speeds

    usual = np.median(speeds)
    fit = least_squares(misses, (usual, 0.15), bounds=((0, 0.02), (np.inf, 0.5)), loss="cauchy", f_scale=0.1 * usual)
    return float(fit.x[0]), float(fit.x[1])
