"""Mends depth that has holes, or an error that varies smoothly, by what is known of levels.

Down a column, a plumb surface keeps its depth and a level one loses it at a rate that the row alone sets. What
departs smoothly from both is the error, and is taken out. That leaves each column's scale, which the floor underfoot
and the level surfaces that neighbours share then fix.
"""

import math

import cv2
import numpy as np

from ...contract.kernels import helper, kernel
from ..camera import Camera

PLUMB, LEVEL, EDGE = range(3)
STEADY, STEEPEST = 0.0008, 0.03
"""Of the error's logarithm, for each row of 240: by how much its slope may change, and how steep it may be."""
SHORT_HOLE = 6
"""Rows of 240 that are filled even across an edge."""
UNDERFOOT = 0.11
"""A floor within this share of the eye's height below it is the one stood on."""
ANCHORED, TIED, LOOSE, RAW = 0.002, 0.001, 0.003, 0.04
"""Standard errors of a column's scale: on such a floor; from one column to the next with and without a level surface
in common; and with nothing to go by."""


def straighten(color: np.ndarray, depth: np.ndarray, camera: Camera) -> tuple[np.ndarray, np.ndarray]:
    """The depth without its error and holes, and each column's standard error."""
    with np.errstate(invalid="ignore", divide="ignore"):
        logs = np.log(cv2.transpose(depth))
    shapes, kinds, errors = _integrate(logs, camera.horizon)
    scales, error = _scales(shapes, kinds, errors, camera)
    return fill_holes(color, cv2.transpose(np.exp(shapes + scales[:, None].astype(np.float32))), camera), error


@helper
def _next_known(column: np.ndarray, v: int, way: int) -> int:
    v += way
    while 0 <= v < len(column) and not abs(column[v]) < np.inf:
        v += way
    return v if 0 <= v < len(column) else -1


@helper
def _explain(column: np.ndarray, level: np.ndarray, v: int, w: int, slope: float) -> tuple[int, float]:
    """Whichever of plumb and level leaves an error from row v to row w that is nearer to `slope`, and that error."""
    plumb = (column[w] - column[v]) / abs(w - v)
    flat = plumb - (level[w] - level[v]) / abs(w - v)
    if abs(flat - slope) + 0.3 * abs(flat) < abs(plumb - slope) + 0.3 * abs(plumb):
        return LEVEL, flat
    return PLUMB, plumb


@kernel
def _integrate(logs: np.ndarray, horizon: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`logs` is indexed [column, row]. Gives each column's shape, its pixels' kinds, and its mean error."""
    width, height = logs.shape
    shapes, kinds, errors = (
        np.full(logs.shape, np.nan, np.float32),
        np.full(logs.shape, EDGE, np.uint8),
        np.zeros(width),
    )
    level, row = -np.log(np.abs(np.arange(height) - horizon) + 1e-3), 240 / height
    for u in range(width):
        column, count = logs[u], 0
        start = _next_known(column, int(horizon) - 1, 1)
        start = start if start >= 0 else _next_known(column, int(horizon), -1)
        for way in (1, -1):  # from the horizon, where nothing level is in doubt
            v, slope = start, 0.0
            shape = float(column[v]) if start >= 0 else 0.0
            while v >= 0:
                shapes[u, v], errors[u], count = shape, errors[u] + column[v] - shape, count + 1
                w = _next_known(column, v, way)
                if w < 0:
                    break
                kind, own = _explain(column, level, v, w, slope)
                steady = STEADY * row * row * (0.5 + abs(w - v) / 2)
                if not abs(own - slope) < steady:  # an edge, unless the next pair goes on in the same way
                    after = _next_known(column, w, way)
                    same, onward = _explain(column, level, w, after, own) if after >= 0 else (EDGE, 0.0)
                    agreed = same == kind and abs(onward - own) < steady and abs(own) < STEEPEST * row
                    kind = kind if agreed else EDGE
                if kind == EDGE or (kind == LEVEL and (v - horizon) * (w - horizon) <= 0):
                    shape += column[w] - column[v] - slope * abs(w - v)
                else:
                    shape, slope, kinds[u, w] = shape + (level[w] - level[v]) * (kind == LEVEL), own, kind
                v = w
        errors[u] /= max(count, 1)
    return shapes, kinds, errors


@kernel
def _scales(shapes: np.ndarray, kinds: np.ndarray, errors: np.ndarray, camera: Camera) -> tuple[np.ndarray, np.ndarray]:
    """What to add to each column's shape, and the standard error of that."""
    width, height = shapes.shape
    ties, firmness = errors[1:] - errors[:-1], np.full(width - 1, LOOSE**-2)
    floors, gaps = np.full(width, np.nan), np.empty(height)
    for u in range(width):
        count = 0
        for v in range(height - 1, -1, -3):
            if kinds[u, v] == LEVEL:
                if floors[u] != floors[u] and v > camera.horizon + 4:
                    floors[u] = math.log(camera.eye * camera.focal_down / (v - camera.horizon)) - shapes[u, v]
                if u + 1 < width and kinds[u + 1, v] == LEVEL and abs(shapes[u, v] - shapes[u + 1, v] - ties[u]) < 0.03:
                    gaps[count], count = shapes[u, v] - shapes[u + 1, v], count + 1
        if count:
            ties[u], firmness[u] = gaps[0], TIED**-2
    pulls = np.full(width, RAW**-2 / 60)
    rough = chain(ties, firmness, errors, pulls)[0]
    anchored = np.abs(floors - rough) < UNDERFOOT
    scales = chain(ties, firmness, np.where(anchored, floors, errors), np.where(anchored, ANCHORED**-2, pulls))[0]
    error = np.where(anchored, ANCHORED, RAW * 0.75)
    for u in range(1, width):
        error[u] = min(error[u], error[u - 1] + LOOSE / 8)
    for u in range(width - 2, -1, -1):
        error[u] = min(error[u], error[u + 1] + LOOSE / 8)
    return scales, error


@kernel
def chain(ties: np.ndarray, firmness: np.ndarray, wanted: np.ndarray, pulls: np.ndarray) -> tuple[np.ndarray, ...]:
    """Least squares for values that are each pulled to one `wanted`, and `ties` apart; and one over their variances."""
    values, weights = wanted.copy(), pulls.copy()
    for u in range(1, len(values)):
        carried = 1 / (1 / weights[u - 1] + 1 / firmness[u - 1])
        weights[u] += carried
        values[u] += (values[u - 1] + ties[u - 1] - values[u]) * carried / weights[u]
    for u in range(len(values) - 2, -1, -1):
        gain = firmness[u] / (firmness[u] + weights[u])
        values[u] += (values[u + 1] - ties[u] - values[u]) * gain
        weights[u] = 1 / (1 / (firmness[u] + weights[u]) + gain * gain / weights[u + 1])
    return values, weights


@kernel
def fill_holes(color: np.ndarray, depth: np.ndarray, camera: Camera) -> np.ndarray:
    """Down each column: a hole in one plane lies on it, and a short one at an edge on the side that it looks like."""
    (height, width), filled = depth.shape, depth.copy()
    last, short = np.full(width, -1), max(SHORT_HOLE * height // 240, 2)
    for w in range(height):
        for u in range(width):
            if not depth[w, u] > 0:
                continue
            v, last[u] = last[u], w
            if w - v == 1:
                continue
            top, bottom = depth[max(v, 0), u] if v >= 0 else depth[w, u], depth[w, u]
            onward = 1 / top + (1 / top - 1 / filled[max(v - 1, 0), u]) * (w - v)
            level = abs(top * (v - camera.horizon) / (w - camera.horizon) - bottom) < 0.003 * bottom
            plane = v >= 0 and (level or abs(top - bottom) < 0.002 * bottom or abs(onward * bottom - 1) < 0.002)
            for row in range(v + 1, w if plane or w - v <= short else 0):
                if plane:
                    filled[row, u] = (
                        top if top == bottom else 1 / (1 / top + (1 / bottom - 1 / top) * (row - v) / (w - v))
                    )
                    continue
                unlike = 0
                for channel in range(3):
                    shade = np.int64(color[row, u, channel])
                    unlike += abs(shade - color[max(v, 0), u, channel]) - abs(shade - color[w, u, channel])
                side, other = (v, v - 1) if unlike < 0 and v >= 0 else (w, w + 1)
                sloping = (
                    0 <= other < height
                    and abs(depth[other, u] * (other - camera.horizon) / (side - camera.horizon) - depth[side, u])
                    < 0.001 * depth[side, u]
                )
                along = (side - camera.horizon) / (row - camera.horizon)
                filled[row, u] = depth[side, u] * (along if sloping and 0 < along < 9 else 1.0)
    return filled
