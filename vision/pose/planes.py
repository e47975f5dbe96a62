"""The planes' own motion: points of this frame must lie on the surfaces of the last. It needs fine depth."""

import math

import numpy as np

from ...contract.kernels import kernel, routine
from ...world.squares import Step, accumulate
from ..camera import Tilt, levelled, unproject
from ..detect.models import is_linear
from ..observation import Scenery
from .picture import AHEAD, LEFT, UP, Before, relative, seen_then

NOISE, NOISE_A_METRE, RANGE, ACROSS = 0.008, 0.0012, 90.0, 30
"""Metres; and the points that are tried in each row."""


@kernel
def plane_points(scenery: Scenery, tilt: Tilt) -> np.ndarray:
    """Rows of ahead, left and up. Floor tells little, so most of it is passed over."""
    depth, stride = scenery.depth, max(scenery.depth.shape[1] // ACROSS, 2)
    points, count, floors = np.empty((2 * (len(depth) // stride + 1) * (depth.shape[1] // stride + 1), 3)), 0, 0
    for v in range(1, len(depth) - 1, stride * 2 // 3):
        for u in range(1 + v * 3 % stride, depth.shape[1] - 1, stride):
            if 0 < depth[v, u] < RANGE and not scenery.is_thing[scenery.owner[v, u]]:
                ahead, left, up = unproject(scenery.camera, tilt, u, v, depth[v, u])
                level = abs(unproject(scenery.camera, tilt, u, v + 1, depth[v + 1, u])[2] - up) < 0.001 * depth[v, u]
                floors += level
                if not level or floors % 5 == 0:
                    points[count, AHEAD], points[count, LEFT], points[count, UP], count = ahead, left, up, count + 1
    return points[:count]


@routine
def add_planes(system: np.ndarray, points: np.ndarray, before: Before, pose: Step, lenience: float) -> float:
    """A point that is more than about `lenience` metres off counts little. Returns the share that count."""
    depth, camera, move = before.scenery.depth, before.scenery.camera, relative(before.eye, pose)
    cos, sin = math.cos(before.eye.yaw), math.sin(before.eye.yaw)
    tried = fitting = 3.0
    for k in range(len(points)):
        ahead, left = points[k, AHEAD], points[k, LEFT]
        at_u, at_v, z, seen = seen_then(before, move, ahead, left, points[k, UP])
        if not (seen > 0 and 1 <= at_u < depth.shape[1] - 2 and 1 <= at_v < len(depth) - 2):
            continue
        u, v = int(at_u + 0.5), int(at_v + 0.5)
        west, east, north, south = 1 / depth[v, u - 1], 1 / depth[v, u + 1], 1 / depth[v - 1, u], 1 / depth[v + 1, u]
        if not (is_linear(west, 1 / seen, east) and is_linear(north, 1 / seen, south)):
            continue
        b, c = (west - east) / 2 * camera.focal, (north - south) / 2 * camera.focal_down
        a = 1 / seen - b * (camera.middle - u) / camera.focal - c * (camera.horizon - v) / camera.focal_down
        size = math.sqrt(a * a + b * b + c * c)
        off = (z * (1 / seen + (at_u - u) * (east - west) / 2 + (at_v - v) * (south - north) / 2) - 1) / size
        x, y, up = levelled(before.eye.tilt, a / size, b / size, c / size)
        by_yaw = y * (ahead * move[3] - left * move[4]) - x * (ahead * move[4] + left * move[3])
        noise = NOISE + NOISE_A_METRE * z
        trust = 1 / (1 + (off / (lenience + noise)) ** 2)
        accumulate(system, (x * cos - y * sin, x * sin + y * cos, by_yaw, up), off, (trust / noise) ** 2)
        tried, fitting = tried + 1, fitting + trust
    return fitting / tried


@kernel
def share_on_planes(points: np.ndarray, before: Before, pose: Step) -> float:
    return add_planes(np.zeros((4, 5)), points, before, pose, 0.03)
