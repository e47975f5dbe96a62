"""The walls at eye height, as a laser scanner would give them, with their colour."""

import math

import numpy as np

from ...contract.kernels import helper, kernel, routine
from ..camera import Tilt, project, unproject
from ..observation import Scenery

AHEAD, LEFT, NORMAL_X, NORMAL_Y, RED, GREEN, BLUE, SEGMENT, SIBLINGS, ERROR, SKEW = range(11)
"""Columns of a scan, in the body's frame. SEGMENT numbers the straight walls from 1; 0 is no wall.
SIBLINGS counts the wall's rays. ERROR (metres off the wall) and SKEW (radians of its normal) are standard errors."""
RAYS = 320
RANGE = 40.0
MIN_RAYS = 4
OWN, TWIST = 0.4, 0.27
"""The share of a guess's error that neighbouring rays do not have in common; and of that, what turns a wall."""
UPRIGHT = 0.2
"""Metres above or below the eye for which a wall must be plumb."""


@kernel
def take_scan(scenery: Scenery, tilt: Tilt) -> np.ndarray:
    """A row for each of up to `RAYS` evenly spaced columns. It looks as near the eye's level as it can."""
    color, depth, grain, error, guessed, owner, is_thing, camera = scenery
    height, width = depth.shape
    rays, row = min(width, RAYS), min(max(int(project(camera, tilt, 1.0, 0.0, 0.0)[1] + 0.5), 2), height - 3)
    scan, slopes, depths, slack = np.zeros((rays, SKEW + 1)), np.zeros(rays), np.zeros(rays), np.zeros(rays)
    for k in range(rays):
        u = int((k + 0.5) * width / rays)
        z = float(depth[row, u])
        if not 0 < z < RANGE or is_thing[owner[row, u]]:
            continue
        ahead, left, _ = unproject(camera, tilt, u, row, z)
        samples, plumb, slack[k] = 0, False, error[u] * ahead * (OWN if guessed else 1.0)
        for above in (0.3, 0.21, 0.1, 0.02, -0.08, -0.19, -0.27):  # heights that no brick course repeats
            v = min(max(int(row + 0.5 - above * camera.focal_down / z), 0), height - 1)
            if abs(unproject(camera, tilt, u, v, depth[v, u])[0] - ahead) <= 0.04 + grain / 2 + abs(tilt[1]) * 0.2:
                samples, plumb = samples + 1, plumb or (abs(above) > UPRIGHT and v != row)
                for channel in range(3):
                    scan[k, RED + channel] += color[v, u, channel]
        if plumb and ahead > 0:
            depths[k], slopes[k] = ahead, left / ahead
            for channel in range(3):
                scan[k, RED + channel] *= (1 + camera.fade * z) / samples

    segments, start = 0, 0
    for stop in range(rays + 1):
        if stop == rays or depths[stop] == 0:
            pending = [(start, stop - 1)]
            while pending:
                first, last = pending.pop()
                if last - first + 1 < MIN_RAYS:
                    continue
                bend, miss = _bend(slopes, depths, first, last)
                straight = miss <= 1.05 * grain + 3 * slack[bend]
                if straight and _fit(scan, (slopes, depths, slack), first, last, segments + 1, grain):
                    segments += 1
                else:
                    pending += [(first, bend - 1), (bend + 1, last)]
            start = stop + 1
    for k in range(len(scan) if guessed else 0):
        scan[k, SKEW] *= TWIST
    return scan


@routine
def _bend(slopes: np.ndarray, depths: np.ndarray, first: int, last: int) -> tuple[int, float]:
    """The ray farthest off the straight wall between two rays, and by how much more than rounding explains."""
    start, rate = 1 / depths[first], (1 / depths[last] - 1 / depths[first]) / (slopes[last] - slopes[first])
    worst, bend = -np.inf, first
    for k in range(first + 1, last):
        miss = abs(depths[k] - 1 / (start + rate * (slopes[k] - slopes[first])))
        if miss > worst:
            worst, bend = miss, k
    return bend, worst - 0.01 - 0.002 * depths[bend]


@helper
def _weigh(sums: np.ndarray, slope: float, z: float, error: float) -> None:
    weight = (z * z / error) ** 2
    for column, term in enumerate((1.0, slope, 1 / z, slope * slope, slope / z)):
        sums[column] += weight * term


@kernel
def _fit(
    scan: np.ndarray, rays: tuple[np.ndarray, np.ndarray, np.ndarray], first: int, last: int, number: int, grain: float
) -> bool:
    """Fit one straight wall, along which inverse depth is linear, unless the rays refute it.

    Coarse depth is exact where it steps from one level to the next; a whole level is one rough measure.
    """
    (slopes, depths, slack), sums, start, before = rays, np.zeros(5), first, 0
    for k in range(first, last + 1):
        if k == last or depths[k + 1] != depths[k]:
            run = k + 1 - start
            for ray in range(start, k + 1):
                error = 0.001 + 0.0005 * depths[ray] + 0.4 * grain + slack[ray]
                _weigh(sums, slopes[ray], depths[ray], error * math.sqrt(run))
            if grain and before and abs(depths[start] - depths[start - 1]) < 1.5 * grain:
                z = (depths[start] + depths[start - 1]) / 2
                _weigh(sums, (slopes[start] + slopes[start - 1]) / 2, z, 0.004 + 0.4 * grain / max(run, before))
            start, before = k + 1, run
    total, sum_s, sum_i, sum_ss, sum_si = sums
    spread = total * sum_ss - sum_s * sum_s
    rate = (total * sum_si - sum_s * sum_i) / spread
    base = (sum_i - rate * sum_s) / total
    for k in range(first, last + 1):
        if (
            not abs(1 / (base + rate * slopes[k]) - depths[k])
            <= 0.015 + 0.003 * depths[k] + 0.55 * grain + 3 * slack[k]
        ):
            return False
    norm = math.hypot(base, rate)
    length = math.hypot(depths[last] - depths[first], depths[last] * slopes[last] - depths[first] * slopes[first])
    for k in range(first, last + 1):
        s, z = slopes[k], 1 / (base + rate * slopes[k])
        scan[k, AHEAD], scan[k, LEFT], scan[k, SEGMENT], scan[k, SIBLINGS] = z, z * s, number, last + 1 - first
        scan[k, NORMAL_X], scan[k, NORMAL_Y] = -base / norm, -rate / norm
        scan[k, ERROR] = z / norm * math.sqrt(max(sum_ss - 2 * s * sum_s + s * s * total, 0.0) / spread)
        scan[k, ERROR] += slack[k] / (z * norm) / 2
        scan[k, SKEW] = (
            math.sqrt(max(base**2 * total + 2 * base * rate * sum_s + rate**2 * sum_ss, 0.0) / spread) / norm**2
        )
        scan[k, SKEW] += (slack[first] + slack[last]) / max(length, 0.5)
    return True
