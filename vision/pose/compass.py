"""Keeps the heading true by the directions in which walls have run so far.

Builders reuse a few directions, and their perpendiculars. None is assumed: each is learned from the level, and a
wall that fits none founds its own.
"""

import math

import numpy as np

from ...contract.arrays import put
from ...contract.kernels import kernel
from . import scan as s

DIRECTIONS = 24
QUARTER = math.pi / 2
MAX_SKEW, LEAST_SKEW = 0.02, 0.002
MAX_CORRECTION = 0.2


@kernel
def consult(directions: np.ndarray, scan: np.ndarray, yaw: float, variance: float) -> tuple[float, float]:
    """A Kalman step on yaw for each sure wall in view. `directions` has rows of an angle and its weight."""
    for k in range(len(scan)):
        begins = scan[k, s.SEGMENT] and (k == 0 or scan[k, s.SEGMENT] != scan[k - 1, s.SEGMENT])
        if not begins or scan[k, s.SKEW] > MAX_SKEW or scan[k, s.SIBLINGS] < 16:
            continue
        angle = yaw + math.atan2(scan[k, s.NORMAL_Y], scan[k, s.NORMAL_X])
        noise = (2 * scan[k, s.SKEW] + LEAST_SKEW) ** 2
        gate = min(3 * math.sqrt(variance + noise), MAX_CORRECTION)
        best, best_score, best_miss = -1, 0.0, 0.0
        for row in range(len(directions)):
            miss = (directions[row, 0] - angle + QUARTER / 2) % QUARTER - QUARTER / 2
            score = directions[row, 1] * math.exp(-0.5 * miss * miss / (variance + noise))
            if abs(miss) < gate and score > best_score:
                best, best_score, best_miss = row, score, miss
        weight = 1 / (variance + noise)
        if best < 0:
            put(directions[directions[:, 1].argmin()], (angle, weight))
            continue
        gain = variance / (variance + noise + 1 / directions[best, 1])
        yaw, variance = yaw + gain * best_miss, variance * (1 - gain)
        directions[best, 1] += weight
        directions[best, 0] -= (1 - gain) * best_miss * weight / directions[best, 1]
    return yaw, variance
