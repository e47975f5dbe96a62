"""The walls at eye height, as a laser scanner would give them, with their colour."""

import math

import numpy as np
from numba import njit

from .camera import Camera

AHEAD, LEFT, NORMAL_X, NORMAL_Y, RED, GREEN, BLUE, SEGMENT = range(8)
"""Columns of a scan, in the body's frame. SEGMENT numbers the straight walls from 1; 0 is no wall."""
RAYS = 320
RANGE = 40.0
MIN_RAYS = 4


@njit(cache=True, error_model="numpy")
def take_scan(color: np.ndarray, depth: np.ndarray, far: np.ndarray, owner: np.ndarray, camera: Camera, grain: float) -> np.ndarray:
    """A row for each of up to `RAYS` evenly spaced columns."""
    height, width = depth.shape
    rays, eye_row = min(width, RAYS), int(camera.horizon + 0.5)
    scan, slopes, depths = np.zeros((rays, 8)), np.empty(rays), np.zeros(rays)
    for k in range(rays):
        u = int((k + 0.5) * width / rays)
        z = depth[eye_row, u]
        slopes[k] = (camera.middle - u) / camera.focal
        if 0 < z < RANGE and z >= far[u] - 0.05 - grain and not owner[eye_row, u]:
            depths[k], samples = z, 0
            for above in (0.3, 0.21, 0.1, 0.02, -0.08, -0.19, -0.27):  # heights that no brick course repeats
                v = min(max(int(camera.horizon + 0.5 - above * camera.focal_down / z), 0), height - 1)
                if abs(depth[v, u] - z) <= 0.05 + grain:
                    samples += 1
                    for channel in range(3):
                        scan[k, RED + channel] += color[v, u, channel]
            for channel in range(3):
                scan[k, RED + channel] *= (1 + camera.fade * z) / max(samples, 1)

    segments, start = 0, 0
    for stop in range(rays + 1):
        if stop == rays or depths[stop] == 0:
            pending = [(start, stop - 1)]
            while pending:
                first, last = pending.pop()
                if last - first + 1 < MIN_RAYS:
                    continue
                bend = _bend(slopes, depths, first, last, grain)
                if bend < 0:
                    segments += 1
                    _fit(scan, slopes, depths, first, last, segments, grain)
                else:
                    pending += [(first, bend - 1), (bend + 1, last)]
            start = stop + 1
    return scan


@njit(cache=True, error_model="numpy")
def _bend(slopes: np.ndarray, depths: np.ndarray, first: int, last: int, grain: float) -> int:
    """The ray farthest off the straight wall between two rays, or -1 if all lie on it."""
    start, rate = 1 / depths[first], (1 / depths[last] - 1 / depths[first]) / (slopes[last] - slopes[first])
    worst, bend = 0.0, -1
    for k in range(first + 1, last):
        miss = abs(depths[k] - 1 / (start + rate * (slopes[k] - slopes[first])))
        if miss > 0.01 + 0.002 * depths[k] + 1.05 * grain and miss > worst:
            worst, bend = miss, k
    return bend


@njit(cache=True, error_model="numpy")
def _fit(scan: np.ndarray, slopes: np.ndarray, depths: np.ndarray, first: int, last: int, number: int, grain: float) -> None:
    """Inverse depth is linear along a straight wall; fitting it also smooths away coarse depth's steps."""
    total = sum_s = sum_i = sum_ss = sum_si = 0.0
    for k in range(first, last + 1):
        weight, s, inverse = depths[k] ** 2, slopes[k], 1 / depths[k]
        total, sum_s, sum_i = total + weight, sum_s + weight * s, sum_i + weight * inverse
        sum_ss, sum_si = sum_ss + weight * s * s, sum_si + weight * s * inverse
    rate = (total * sum_si - sum_s * sum_i) / (total * sum_ss - sum_s * sum_s)
    base = (sum_i - rate * sum_s) / total
    length = math.hypot(depths[last] - depths[first], depths[last] * slopes[last] - depths[first] * slopes[first])
    if length < 3 * grain:  # too short to tell which way it faces
        return
    norm = math.hypot(base, rate)
    for k in range(first, last + 1):
        z = 1 / (base + rate * slopes[k])
        if 0 < z < RANGE:
            scan[k, AHEAD], scan[k, LEFT], scan[k, SEGMENT] = z, z * slopes[k], number
            scan[k, NORMAL_X], scan[k, NORMAL_Y] = -base / norm, -rate / norm
