"""Which way is up, in a view that pitches and rolls. It needs fine depth."""

import math

import numpy as np

from ...contract.kernels import kernel
from ..camera import Tilt, levelled
from ..detect.models import is_linear
from ..observation import Scenery

COLUMNS, SIDELONG = 32, 0.2
"""A plane that faces more to one side than the second can only be a wall."""
TRUE, FEW, WAYS = 0.004, 8, 18
"""Radians within which a plane is level or plumb; the points that make one; and the ways that a wall may run."""


@kernel
def _normals(scenery: Scenery) -> np.ndarray:
    """Of the planes in view, towards the eye, in the camera's axes."""
    depth, camera, stride = scenery.depth, scenery.camera, max(scenery.depth.shape[1] // COLUMNS, 1)
    normals, count = np.empty((depth.size // stride**2 + sum(depth.shape), 3)), 0
    for v in range(2, depth.shape[0] - 2, stride):
        for u in range(2, depth.shape[1] - 2, stride):
            at, west, east = 1 / depth[v, u], 1 / depth[v, u - 2], 1 / depth[v, u + 2]
            north, south = 1 / depth[v - 2, u], 1 / depth[v + 2, u]
            if (
                0 < at < np.inf
                and not scenery.owner[v, u]
                and is_linear(west, at, east)
                and is_linear(north, at, south)
            ):
                b, c = (west - east) / 4 * camera.focal, (north - south) / 4 * camera.focal_down
                a = at - b * (camera.middle - u) / camera.focal - c * (camera.horizon - v) / camera.focal_down
                size = -math.sqrt(a * a + b * b + c * c)
                normals[count, 0], normals[count, 1], normals[count, 2], count = a / size, b / size, c / size, count + 1
    return normals[:count]


@kernel
def _checks(normals: np.ndarray, tilt: Tilt) -> int:
    """Two for a level plane, one for each way that plumb ones run, and one for no roll. Some tilt passes any two.

    A wall that runs along the view is plumb at any pitch, and does not count.
    """
    level, plumb = 0, np.zeros(WAYS, np.int64)
    for k in range(len(normals)):
        x, y, z = levelled(tilt, normals[k, 0], normals[k, 1], normals[k, 2])
        level += math.hypot(x, y) < TRUE
        plumb[round(math.atan2(y, x) / math.pi * WAYS) % WAYS] += abs(z) < TRUE and abs(x) > SIDELONG
    checks = 2 * (level >= FEW) + (abs(tilt[3]) < TRUE)
    for way in range(WAYS):
        checks += plumb[way] >= FEW > plumb[way - 1]
    return checks


@kernel
def find_tilt(scenery: Scenery, expected: float, doubt: float, rolls: bool) -> tuple[float, float, int]:
    """The pitch and roll, in radians, under which most planes are level or plumb; and the checks that they pass."""
    normals = _normals(scenery)
    votes, offs = np.ones(180), np.radians(np.arange(180) - 90.0)
    for x, y, z in normals:
        at = round(math.degrees(-math.atan2(z, x) - expected))
        for off in range(-2, 3):
            votes[(at + off + 90) % 180] += (x * x + z * z) * (3 - abs(off))
            votes[(at + off) % 180] += (3 - abs(off)) * (abs(y) < SIDELONG)
    votes *= np.exp(-np.abs(offs) / doubt) * (np.abs(expected + offs) < math.pi / 2)
    pitch, roll = expected + offs[votes.argmax()], 0.0
    for width in (0.1, 0.05, 0.02, 0.01):
        tilt = (math.cos(pitch), math.sin(pitch), math.cos(roll), math.sin(roll))
        pp, pr, rr, along_p, along_r = 1.0, 0.0, 1.0 if rolls else 1e12, 0.0, 0.0
        for k in range(len(normals)):
            x, y, z = levelled(tilt, normals[k, 0], normals[k, 1], normals[k, 2])
            if abs(z) < 0.7:
                weight = 1 / (1 + (z / width) ** 2) ** 2
                pp, pr, rr = pp + weight * x * x, pr + weight * x * y, rr + weight * y * y
                along_p, along_r = along_p - weight * x * z, along_r - weight * y * z
            else:
                weight = 1 / (1 + (x * x + y * y) / width**2) ** 2
                pp, rr = pp + weight, rr + weight
                along_p, along_r = along_p + weight * x * z, along_r + weight * y * z
        determinant = pp * rr - pr * pr
        pitch += (rr * along_p - pr * along_r) / determinant
        roll += (pp * along_r - pr * along_p) / determinant
    return pitch, roll, _checks(normals, (math.cos(pitch), math.sin(pitch), math.cos(roll), math.sin(roll)))
