"""Tells floors, ceilings and walls from what may be a sprite, by depth alone."""

import numpy as np

from ...contract.kernels import helper, kernel
from ..camera import Camera

UNKNOWN, FLAT, RISER, WALL, LOOSE = range(5)
"""A riser is a wall too short to be a landmark. What is loose stands upright and joins nothing at its top."""
RISER_HEIGHT, NEAR, STRAIGHT, SURE_JOIN = 0.9, 1.7, 1.6, 0.6


@kernel
def find_farthest(depth: np.ndarray) -> np.ndarray:
    """The greatest depth in each column: its wall, unless something wider than the view hides it."""
    far = np.zeros(depth.shape[1], np.float32)
    for v in range(depth.shape[0]):
        row = depth[v]
        for u in range(len(far)):
            far[u] = row[u] if row[u] > far[u] else far[u]
    return far


@kernel
def find_loose(depth: np.ndarray, camera: Camera, slack: float) -> np.ndarray:
    """On fine depth: what lies on no level surface and no slanting wall, and hides something. `slack` is relative."""
    f32, (height, width), far = np.float32, depth.shape, find_farthest(depth)
    _see_past(far, depth[height // 2])
    _see_past(far[::-1], depth[height // 2, ::-1])
    loose, backdrop = np.zeros((height, width), np.bool_), far * f32(1 - slack) - f32(0.03)
    for v in range(height):
        over, under = v - 1 if v else 1, v + 1 if v + 1 < height else v - 1
        row, above, below, out, found = depth[v], depth[over], depth[under], loose[v], False
        down = abs(v - camera.horizon) + 1e-9
        to_above, to_below = f32(abs(over - camera.horizon) / down), f32(abs(under - camera.horizon) / down)
        to_above, to_below = (f32(0) if to_above == 1 else to_above), (f32(0) if to_below == 1 else to_below)
        tolerance = f32(min(1e-3, 0.3 / down))
        for u in range(width):
            z = row[u]
            level = (abs(above[u] * to_above - z) < tolerance * z) | (abs(below[u] * to_below - z) < tolerance * z)
            out[u] = (z > 0) & (z < backdrop[u]) & ~level
            found |= out[u]
        for u in range(1, width - 1 if found else 0):
            before, after = row[u] - row[u - 1], row[u + 1] - row[u]
            steady = (abs(before - after) < f32(0.3) * abs(before + after)) & (abs(before) < f32(0.2) * row[u])
            out[u] &= ~(steady & (abs(before) > f32(0.0003) + f32(slack / 3) * row[u]))
    return loose


@kernel
def find_loose_in_steps(depth: np.ndarray, camera: Camera, grain: float) -> np.ndarray:
    """On coarse depth, where a wall is a staircase of flat strips: what stands upright and joins nothing at its top."""
    far, kinds = find_farthest(depth), np.zeros(depth.shape, np.uint8)
    for u in range(len(far)):
        _classify(depth, u, far[u], camera, grain, kinds)
    for v in range(1, len(depth)):
        for u in range(len(far)):
            if _is_top(depth, kinds, v, u) and _follow(depth, kinds, v, u, -1, grain) < 0:
                _settle_edge(depth, kinds, v, u, camera, grain)
    return kinds == LOOSE


@helper
def _see_past(far: np.ndarray, eye_row: np.ndarray) -> None:
    """A column at the very depth of an object beside it is filled by that object, and takes its backdrop."""
    for u in range(1, len(far)):
        if far[u] < far[u - 1] - 0.1 and abs(far[u] - eye_row[u - 1]) < 0.0005:
            far[u] = far[u - 1]


@helper
def _classify(depth: np.ndarray, u: int, far: float, camera: Camera, grain: float, kinds: np.ndarray) -> None:
    """Go down a column, run by run of one depth."""
    height, top, above, kind = len(depth), 0, np.float32(np.nan), UNKNOWN
    while top < height:
        z, bottom = depth[top, u], top + 1
        if not z > 0:
            top, above, kind = bottom, np.float32(np.nan), UNKNOWN
            continue
        while bottom < height and depth[bottom, u] == z:
            bottom += 1
        below = depth[bottom, u] if bottom < height else np.float32(np.nan)
        rows, joined = bottom - top, _level(above, z, top - 0.5 - camera.horizon, grain)
        # However high a level surface lies, one step of depth spans at most this many rows of it.
        most = 1.5 + 1.4 * grain * max(abs(top - camera.horizon), abs(bottom - camera.horizon)) / z
        if rows <= most and (joined or _level(z, below, bottom - 0.5 - camera.horizon, grain)):
            kind = FLAT
        else:
            metres = rows * z / camera.focal_down
            # Near the horizon one row of ceiling spans so much depth that anything would seem to join it.
            joined = joined and kind == FLAT and z < SURE_JOIN * abs(top - 0.5 - camera.horizon)
            built = joined or z >= far or metres > camera.headroom or (top == 0 and z > NEAR)
            kind = LOOSE if not built else RISER if metres < RISER_HEIGHT and top > 0 and kind == FLAT else WALL
        for v in range(top, bottom):
            kinds[v, u] = kind
        top, above = bottom, z


@helper
def _level(upper: float | np.float32, lower: float | np.float32, below_horizon: float, grain: float) -> bool | np.bool_:
    """Whether one floor or ceiling could give these depths to two rows that touch."""
    change = upper - lower if below_horizon > 0 else lower - upper
    return 0 < change <= 1.01 * grain + 1.3 * min(upper, lower) / max(abs(below_horizon) - 0.5, 0.5)


@helper
def _is_top(depth: np.ndarray, kinds: np.ndarray, v: int, u: int) -> bool:
    return kinds[v, u] == LOOSE and depth[v - 1, u] != depth[v, u]


@helper
def _follow(depth: np.ndarray, kinds: np.ndarray, v: int, u: int, side: int, grain: float) -> int:
    """The row at which the top of something loose goes on in the next column, or -1."""
    if 0 <= u + side < depth.shape[1]:
        for row in (v, v - 1, v + 1):
            near = 0 < row < len(depth) and abs(depth[row, u + side] - depth[v, u]) <= 1.01 * grain + 0.02 * depth[v, u]
            if near and _is_top(depth, kinds, row, u + side):
                return row
    return -1


@helper
def _settle_edge(depth: np.ndarray, kinds: np.ndarray, v: int, first: int, camera: Camera, grain: float) -> None:
    """A sprite has one depth and a ragged top. A top that recedes, or runs straight for long, is a wall's."""
    last, row, steps, bends = first, v, 0, 0
    while True:
        following = _follow(depth, kinds, row, last, 1, grain)
        if following < 0:
            break
        steps += depth[following, last + 1] != depth[row, last]
        bends += following != row
        last, row = last + 1, following
    metres = (last + 1 - first) * depth[v, first] / camera.focal
    if steps >= 2 or (metres > STRAIGHT and bends <= steps + 1 and last - first >= 12):
        for u in range(first, last + 1):
            following, z, row = _follow(depth, kinds, v, u, 1, grain), depth[v, u], v
            while row < len(depth) and depth[row, u] == z:
                kinds[row, u], row = WALL, row + 1
            v = following
