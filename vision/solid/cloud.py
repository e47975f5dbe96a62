"""A frame's depth as points with normals, and which way is up among them. Axes run ahead, left and up."""

import math
from typing import NamedTuple

import numpy as np

from ...contract.kernels import kernel
from ..camera import Camera
from ..surfaces import WALL
from .models import is_linear

COLUMNS = 160


class Cloud(NamedTuple):
    points: np.ndarray
    """Indexed [row, column, axis]. NaN where there is no depth, or an object stands."""
    normals: np.ndarray
    """Towards the eye. 0 off the level's planes."""
    stride: int
    """Pixels from one point to the next."""


@kernel
def take_cloud(depth: np.ndarray, kinds: np.ndarray, owner: np.ndarray, passable: np.ndarray, camera: Camera) -> Cloud:
    """In the camera's axes. `passable[owner]` marks the pixels of objects."""
    stride = max(depth.shape[1] // COLUMNS, 1)
    rows, columns = (depth.shape[0] - 2) // stride, (depth.shape[1] - 2) // stride
    points, normals = np.full((rows, columns, 3), np.nan, np.float32), np.zeros((rows, columns, 3), np.float32)
    for row in range(rows):
        for column in range(columns):
            v, u = 1 + row * stride, 1 + column * stride
            z, left, up = depth[v, u], (camera.middle - u) / camera.focal, (camera.horizon - v) / camera.focal_down
            if passable[owner[v, u]] or not 0 < z < np.inf:
                continue
            points[row, column, 0], points[row, column, 1], points[row, column, 2] = z, z * left, z * up
            west, east, north, south = (
                1 / depth[v, u - 1],
                1 / depth[v, u + 1],
                1 / depth[v - 1, u],
                1 / depth[v + 1, u],
            )
            if kinds[v, u] == WALL and is_linear(west, 1 / z, east) and is_linear(north, 1 / z, south):
                b, c = (west - east) / 2 * camera.focal, (north - south) / 2 * camera.focal_down
                a = 1 / z - b * left - c * up
                size = -math.sqrt(a * a + b * b + c * c)
                normals[row, column, 0], normals[row, column, 1], normals[row, column, 2] = a / size, b / size, c / size
    return Cloud(points, normals, stride)


@kernel
def tilt_of(pitch: float, roll: float) -> np.ndarray:
    """The rotation from the camera's axes to level ones. Radians; a positive pitch looks up."""
    cp, sp, cr, sr = math.cos(pitch), math.sin(pitch), math.cos(roll), math.sin(roll)
    return np.array([[cp, -sp * sr, -sp * cr], [0.0, cr, -sr], [sp, cp * sr, cp * cr]])


@kernel
def find_tilt(cloud: Cloud, expected: float, doubt: float) -> tuple[float, float]:
    """The pitch and roll under which most planes are level or plumb."""
    normals = cloud.normals[::5, ::5].copy().reshape(-1, 3)
    normals = normals[(normals[:, 0] != 0) | (normals[:, 2] != 0)]
    votes = np.zeros(90)
    for x, _, z in normals:
        at = round(math.degrees(-math.atan2(z, x) - expected))
        for off in range(-2, 3):
            votes[(at + off + 45) % 90] += (x * x + z * z) * (3 - abs(off))
    votes = (votes + 1) * np.exp(-np.abs(np.radians(np.arange(90) - 45.0)) / doubt)
    pitch, roll = expected + math.radians(votes.argmax() - 45), 0.0
    for width in (0.1, 0.05, 0.02, 0.01):
        tilt, pp, pr, rr, along_p, along_r = tilt_of(pitch, roll), 1.0, 0.0, 1.0, 0.0, 0.0
        for k in range(len(normals)):
            a, b, c = normals[k, 0], normals[k, 1], normals[k, 2]
            x, y = tilt[0, 0] * a + tilt[0, 1] * b + tilt[0, 2] * c, tilt[1, 1] * b + tilt[1, 2] * c
            z = tilt[2, 0] * a + tilt[2, 1] * b + tilt[2, 2] * c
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
    return pitch, roll


@kernel
def level(cloud: Cloud, tilt: np.ndarray) -> None:
    for vectors in (cloud.points, cloud.normals):
        flat = vectors.reshape(-1, 3)
        for k in range(len(flat)):
            a, b, c = flat[k, 0], flat[k, 1], flat[k, 2]
            for axis in range(3):
                flat[k, axis] = tilt[axis, 0] * a + tilt[axis, 1] * b + tilt[axis, 2] * c
