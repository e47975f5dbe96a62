"""Lays one level cloud on the one before: first the turn by the walls' directions, then point-to-plane ICP."""

import math

import numpy as np

from ...contract.kernels import kernel
from ..camera import Camera
from .cloud import Cloud

SPACING = 5
WIDTHS = (0.5, 0.2, 0.06, 0.02)
"""Metres off a plane at which a point begins to count less, in each round."""
UNEXPECTED = 0.25
"""What the walls' agreement is worth at a turn that no control explains."""


@kernel
def _directions(cloud: Cloud) -> np.ndarray:
    counts = np.zeros(360)
    for row in range(0, cloud.normals.shape[0], SPACING):
        for column in range(0, cloud.normals.shape[1], SPACING):
            x, y = cloud.normals[row, column, 0], cloud.normals[row, column, 1]
            if x * x + y * y > 0.25:
                for off in (-1, 0, 1):
                    counts[(round(math.degrees(math.atan2(y, x))) + off) % 360] += 2 - abs(off)
    return np.sqrt(counts)


@kernel
def find_turn(cloud: Cloud, before: Cloud, expected: np.ndarray) -> float:
    """Degrees. The likeliest of the `expected` turns comes first."""
    now, then = _directions(cloud), _directions(before)
    best, most = expected[0], 1.0
    for k, turn in enumerate(np.concatenate((expected, expected[0] + np.arange(-44.0, 45.0)))):
        agreement, shift = 0.0, round(turn)
        for angle in range(360):
            agreement += now[angle] * then[(angle + shift) % 360]
        agreement *= 1 - 0.1 * k if k < len(expected) else UNEXPECTED
        if agreement > most:
            best, most = turn, agreement
    return best


@kernel
def register(
    cloud: Cloud, before: Cloud, tilt: np.ndarray, camera: Camera, guess: np.ndarray
) -> tuple[np.ndarray, float]:
    """The move (x, y, z, radians) in the axes of `before`, which was seen at `tilt`; and the share of points that fit.

    A direction that no plane pins down stays at its `guess`.
    """
    move, tried, fitting = guess.copy(), 0, 0
    for width in WIDTHS:
        system, slope, tried, fitting = np.zeros((4, 5)), np.empty(5), 0, 0
        cos, sin = math.cos(move[3]), math.sin(move[3])
        for row in range(0, cloud.points.shape[0], SPACING):
            for column in range(0, cloud.points.shape[1], SPACING):
                p, n = cloud.points[row, column], cloud.normals[row, column]
                if n[0] == 0 and n[1] == 0 and n[2] == 0:
                    continue
                dx, dy = p[0] * cos - p[1] * sin, p[0] * sin + p[1] * cos
                x, y, z = dx + move[0], dy + move[1], p[2] + move[2]
                ahead = tilt[0, 0] * x + tilt[2, 0] * z
                u = camera.middle - (tilt[0, 1] * x + tilt[1, 1] * y + tilt[2, 1] * z) / ahead * camera.focal
                v = camera.horizon - (tilt[0, 2] * x + tilt[1, 2] * y + tilt[2, 2] * z) / ahead * camera.focal_down
                r, c = (v - 1) / before.stride + 0.5, (u - 1) / before.stride + 0.5
                if not (ahead > 0 and 0 <= r < before.points.shape[0] and 0 <= c < before.points.shape[1]):
                    continue
                q, m = before.points[int(r), int(c)], before.normals[int(r), int(c)]
                tried += m[0] != 0 or m[1] != 0 or m[2] != 0
                if (n[0] * cos - n[1] * sin) * m[0] + (n[0] * sin + n[1] * cos) * m[1] + n[2] * m[2] < 0.98:
                    continue
                off = (q[0] - x) * m[0] + (q[1] - y) * m[1] + (q[2] - z) * m[2]
                slope[0], slope[1], slope[2], slope[3], slope[4] = m[0], m[1], m[2], m[1] * dx - m[0] * dy, off
                weight = 1 / (1 + (off / width) ** 2) ** 2 / (1 + ahead / 10) ** 2
                fitting += abs(off) < 0.1
                for i in range(4):
                    for j in range(5):
                        system[i, j] += weight * slope[i] * slope[j]
        for i in range(4):
            system[i, i] += 0.02
            system[i, 4] += 0.02 * (guess[i] - move[i])
        for i in range(4):  # Gauss-Jordan, on a system that is positive definite
            system[i] /= system[i, i]
            for j in range(4):
                if j != i:
                    system[j] -= system[j, i] * system[i]
        move += system[:, 4]
    return move, (fitting + 10) / (tried + 10)
