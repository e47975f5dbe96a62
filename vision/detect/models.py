"""Candidates among polygons. A level is built of large planes, and a model of small ones.

Across a plane, inverse depth is linear in the pixels. So a pixel that lies in no long linear run, along its row or its
column, is loose; and loose pixels that lie together in space make a candidate.
"""

import math

import numpy as np

from ...contract.kernels import helper, kernel
from ..camera import Camera
from .candidates import MAX_CANDIDATES, MIN_HEIGHT, Candidates

WIDE, TALL = 0.5, 0.7
"""Metres from which a run belongs to the level."""
LEAST_RUN, SURE_RUN = 5, 0.25
"""In pixels, and as a share of the frame's width."""
RANGE, MIN_AREA = 45.0, 6
_NEIGHBOURS = ((0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1), (0, 2), (2, 0), (0, -2), (-2, 0))


@helper
def is_linear(before: float, at: float, after: float) -> bool:
    """Of three inverse depths in a row, allowing for a 24-bit buffer and for the seams between triangles."""
    return abs(before - 2 * at + after) < 4e-6 + 1e-4 * at + 0.01 * abs(after - before)


@helper
def _mark_runs(nearness: np.ndarray, loose: np.ndarray, middle: float, focal: float, least: float, sure: float) -> None:
    first = 0
    for last in range(1, len(nearness)):
        if last + 1 < len(nearness) and is_linear(nearness[last - 1], nearness[last], nearness[last + 1]):
            continue
        if last + 1 - first >= LEAST_RUN:
            start, end = 1 / nearness[first], 1 / nearness[last]
            along = ((last - middle) * end - (first - middle) * start) / focal
            if last - first >= sure or along * along + (end - start) ** 2 >= least * least:
                for k in range(first, last + 1):
                    loose[k] = False
        first = last


@kernel
def _off_planes(depth: np.ndarray, camera: Camera) -> np.ndarray:
    height, width = depth.shape
    nearness, loose = np.empty_like(depth), np.empty(depth.shape, np.bool_)
    for v in range(height):
        for u in range(width):
            nearness[v, u], loose[v, u] = 1 / depth[v, u], 0 < depth[v, u] < RANGE
        _mark_runs(nearness[v], loose[v], camera.middle, camera.focal, WIDE, SURE_RUN * width)
    for u in range(width):
        _mark_runs(nearness[:, u], loose[:, u], camera.horizon, camera.focal_down, TALL, SURE_RUN * width)
    return loose


@kernel
def find_models(depth: np.ndarray, camera: Camera) -> Candidates:
    height, width = depth.shape
    waiting, owner = _off_planes(depth, camera), np.zeros(depth.shape, np.uint16)
    boxes, depths, count = np.empty((MAX_CANDIDATES, 5), np.int64), np.empty(MAX_CANDIDATES, np.float32), 0
    pixels = np.empty((height * width, 2), np.int16)
    for first_v in range(height):
        for first_u in range(width):
            if not waiting[first_v, first_u] or count == MAX_CANDIDATES:
                continue
            area = _flood(depth, waiting, pixels, first_v, first_u, camera.focal)
            left, right, bottom, total = width, 0, 0, 0.0
            for k in range(area):
                v, u = pixels[k, 0], pixels[k, 1]
                left, right, bottom, total = min(left, u), max(right, u + 1), max(bottom, v + 1), total + depth[v, u]
            if area >= MIN_AREA and bottom - first_v >= MIN_HEIGHT:
                boxes[count], depths[count] = (left, first_v, right, bottom, area), total / area
                count += 1
                for k in range(area):
                    owner[pixels[k, 0], pixels[k, 1]] = count
    return Candidates(boxes[:count], depths[:count], owner)


@helper
def _flood(depth: np.ndarray, waiting: np.ndarray, pixels: np.ndarray, v: int, u: int, focal: float) -> int:
    """Lists the waiting pixels that hang together with one, and returns their number."""
    pixels[0, 0], pixels[0, 1], waiting[v, u] = v, u, False
    done, area = 0, 1
    while done < area:
        v, u = pixels[done, 0], pixels[done, 1]
        gap, done = 0.25 + 2 * depth[v, u] / focal, done + 1
        for down, across in _NEIGHBOURS:
            row, column = v + down, u + across
            inside = 0 <= row < depth.shape[0] and 0 <= column < depth.shape[1]
            if inside and waiting[row, column] and math.fabs(depth[row, column] - depth[v, u]) < gap:
                pixels[area, 0], pixels[area, 1], waiting[row, column] = row, column, False
                area += 1
    return area
