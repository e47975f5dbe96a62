"""Writes one frame into the grid: walls from the scan, floor and low obstacles from depth."""

import math

import numpy as np

from ..contract.kernels import helper, kernel
from . import scan as s
from .camera import Camera, Placement
from .grid import (
    CELL,
    NORMAL_X,
    NORMAL_Y,
    PATCH_COLUMNS,
    SURE,
    WEIGHT,
    Grid,
    Layers,
    X,
    Y,
    add_patches,
    locate,
    nearest_patch,
    set_evidence,
)
from .sight import Sight
from .surfaces import FLAT

RANGE = 20.0
COLUMNS = 128
MAX_SAMPLES = 1500
HIT, MISS = 4, 2
UNDERFOOT = 0.4
MAX_SKEW = 0.04
"""A wall whose direction is less sure than this blocks the way, but is no landmark."""


def map_frame(
    grid: Grid, sight: Sight, passable: np.ndarray, scan: np.ndarray, pose: Placement, step_height: float,
    flashing: bool, number: int,
) -> None:  # fmt: skip
    """`passable[owner]` marks the pixels of objects, which are no part of the map."""
    reach = 1.5 * RANGE
    grid.cover(pose[0] - reach, pose[1] - reach, pose[0] + reach, pose[1] + reach)
    grid.reserve(MAX_SAMPLES)
    add_patches(grid.layers, _mark_walls(grid.layers, scan, pose, flashing, number))
    _, depth, camera, grain, surfaces, found = sight
    _sweep(grid.layers, depth, surfaces.kinds, found.owner, passable, scan, camera, pose, step_height, grain, number)


@helper
def _hit(layers: Layers, x: float, y: float, number: int) -> None:
    row, column = locate(layers, x, y)
    if row >= 0 and layers.seen[row, column] != number:
        layers.seen[row, column] = number
        value = min(max(layers.evidence[row, column], -HIT - 1) + HIT, SURE)
        set_evidence(layers.evidence, layers.crowding, row, column, value if value else 1)


@kernel
def _mark_walls(layers: Layers, scan: np.ndarray, pose: Placement, flashing: bool, number: int) -> np.ndarray:
    """Mark the cells along each wall, and return evenly spaced samples of it as patches."""
    cos, sin = math.cos(pose[2]), math.sin(pose[2])
    samples, count, travelled = np.empty((MAX_SAMPLES, PATCH_COLUMNS)), 0, CELL
    for k in range(len(scan) - 1):
        if scan[k, s.SEGMENT] == 0 or scan[k, s.SEGMENT] != scan[k + 1, s.SEGMENT]:
            travelled = CELL
            continue
        d_ahead, d_left = scan[k + 1, s.AHEAD] - scan[k, s.AHEAD], scan[k + 1, s.LEFT] - scan[k, s.LEFT]
        length = math.sqrt(d_ahead * d_ahead + d_left * d_left)
        steps = int(length / 0.1) + 1
        for step in range(steps):
            ahead, left = scan[k, s.AHEAD] + d_ahead * step / steps, scan[k, s.LEFT] + d_left * step / steps
            x, y = pose[0] + ahead * cos - left * sin, pose[1] + ahead * sin + left * cos
            if ahead < 1.4 * RANGE:
                _hit(layers, x, y, number)
                travelled += length / steps
                if travelled >= 0.85 * CELL and count < MAX_SAMPLES and scan[k, s.SKEW] < MAX_SKEW:
                    normal_x, normal_y = scan[k, s.NORMAL_X], scan[k, s.NORMAL_Y]
                    red, green, blue = _colour_around(scan, k, int(min(CELL / length, 24)))
                    weight = 1 / (1 + ahead / 4) ** 2 / (1 + (scan[k, s.ERROR] / 0.015) ** 2)
                    samples[count] = (
                        x, y, normal_x * cos - normal_y * sin, normal_x * sin + normal_y * cos,
                        red, green, blue, weight, 0.0 if flashing else weight,
                    )  # fmt: skip
                    count, travelled = count + 1, 0.0
    return samples[:count]


@helper
def _colour_around(scan: np.ndarray, ray: int, reach: int) -> tuple[float, float, float]:
    """A mean along the wall, so that a joint between bricks does not colour a whole patch."""
    red = green = blue = rays = 0.0
    for k in range(max(ray - reach, 0), min(ray + reach + 2, len(scan))):
        if scan[k, s.SEGMENT] == scan[ray, s.SEGMENT]:
            red, green, blue, rays = red + scan[k, s.RED], green + scan[k, s.GREEN], blue + scan[k, s.BLUE], rays + 1
    return red / rays, green / rays, blue / rays


@kernel
def _sweep(
    layers: Layers, depth: np.ndarray, kinds: np.ndarray, owner: np.ndarray, passable: np.ndarray, scan: np.ndarray,
    camera: Camera, pose: Placement, step_height: float, grain: float, number: int,
) -> None:  # fmt: skip
    """Walk up each column from the bottom, parting it into stretches of floor and the obstacles between."""
    height, width = depth.shape
    cos, sin = math.cos(pose[2]), math.sin(pose[2])
    stretches = []
    for k in range(COLUMNS):
        ray = int((k + 0.5) * len(scan) / COLUMNS)
        if scan[ray, s.AHEAD] == s.SCREENED:
            continue
        u = int((ray + 0.5) * width / len(scan))
        slope = (camera.middle - u) / camera.focal
        dx, dy = cos - slope * sin, sin + slope * cos
        wall = scan[ray, s.AHEAD] if scan[ray, s.SEGMENT] else np.inf
        start, end, blind, on_floor, floor = 0.0, 0.0, -1.0, True, 0.0
        for v in range(height - 1, int(camera.horizon) - 1, -max(height // 120, 1)):
            z, down = depth[v, u], (v - camera.horizon) / camera.focal_down
            if not 0 < z < np.inf:
                continue
            rise, first = camera.eye - z * down, blind < 0
            if first:  # a low obstacle nearer than this would be under the frame's edge
                blind = (camera.eye - step_height) / max(down, 1e-3)
            if z >= RANGE or z >= wall - 0.02 - grain:
                end = min(z, wall, RANGE) if on_floor else end
                break
            if passable[owner[v, u]]:
                end = max(end, z) if on_floor else end
                continue
            if camera.stepped and first and rise > step_height / 2:  # stairs or a ledge: their foot is out of sight
                start, floor = z + CELL, rise
            elif camera.stepped and kinds[v, u] == FLAT:
                floor = rise
            if rise - floor < step_height:
                start, end, on_floor = start if on_floor else z + CELL, z, True
            else:
                if on_floor:  # with no floor in sight before it, the obstacle may reach back to the feet
                    stretches.append((dx, dy, start, z if end else min(z, UNDERFOOT), blind))
                on_floor = False
                _hit(layers, pose[0] + dx * z, pose[1] + dy * z, number)
        if on_floor:
            stretches.append((dx, dy, start, end, blind))

    evidence, seen = layers.evidence, layers.seen
    for dx, dy, start, end, blind in stretches:  # after all hits, which outrank them
        stride, z = 0.8 * CELL / math.sqrt(dx * dx + dy * dy), start
        while z < end - 0.1 - grain / 2:
            x, y = pose[0] + dx * z, pose[1] + dy * z
            row, column = locate(layers, x, y)
            if row >= 0 and seen[row, column] != number:
                if evidence[row, column] <= 0:
                    evidence[row, column], seen[row, column] = max(evidence[row, column] - MISS, -SURE), number
                elif z > blind and _passes_through(layers, x, y, dx, dy, end - z, grain):
                    value = evidence[row, column] - MISS
                    set_evidence(evidence, layers.crowding, row, column, value if value else -1)
                    seen[row, column] = number
            z += stride


@kernel
def _passes_through(layers: Layers, x: float, y: float, dx: float, dy: float, beyond: float, grain: float) -> bool:
    """Whether a ray refutes the obstacle here; grazing a wall does not. A refuted patch fades."""
    k = nearest_patch(layers, x, y, 0.0, 0.0)
    if k < 0:
        return beyond > 0.3 + grain
    patch = layers.patches[k]
    approach = dx * patch[NORMAL_X] + dy * patch[NORMAL_Y]
    if abs(approach) * beyond < 0.6 + grain or abs(approach) < 0.3:
        return False
    to_wall = ((patch[X] - x) * patch[NORMAL_X] + (patch[Y] - y) * patch[NORMAL_Y]) / approach
    if math.hypot(x + dx * to_wall - patch[X], y + dy * to_wall - patch[Y]) > 0.6 * CELL:
        return False
    patch[WEIGHT] = max(0.7 * patch[WEIGHT] - 0.05, 0.0)
    return True
