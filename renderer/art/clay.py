"""Sprites from solids: a figure is a list of tapered limbs, shaded from any side."""

import math

import numpy as np

from ...contract.kernels import kernel

SKIN, CLOTH, TRIM, METAL, BONE, GLOW, BLOOD = range(1, 8)

Point = tuple[float, float, float]
"""Metres forward, left and up."""
Limb = tuple[float, ...]


def limb(start: Point, end: Point, radius: float, end_radius: float, material: int) -> Limb:
    return (*start, *end, radius, end_radius, material)


def ball(centre: Point, radius: float, material: int) -> Limb:
    return limb(centre, centre, radius, radius, material)


def turned(figure: np.ndarray, angle: float, axes: tuple[int, int] = (0, 1)) -> np.ndarray:
    """The figure rotated about the origin, from the first axis towards the second."""
    result, (a, b) = figure.copy(), axes
    for end in (0, 3):
        result[:, end + a] = figure[:, end + a] * math.cos(angle) - figure[:, end + b] * math.sin(angle)
        result[:, end + b] = figure[:, end + a] * math.sin(angle) + figure[:, end + b] * math.cos(angle)
    return result


@kernel
def mould(figure: np.ndarray, canvas: int, per_metre: float) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's material (0 for none) and shade (128 is plain), seen from in front."""
    material, shade = np.zeros((canvas, canvas), np.uint8), np.zeros((canvas, canvas), np.uint8)
    nearest = np.full((canvas, canvas), -1e9)
    for x0, y0, z0, x1, y1, z1, r0, r1, stuff in figure:
        steps = int(math.hypot(y1 - y0, z1 - z0) * per_metre / 1.5) + 1
        for step in range(steps + 1):
            t = step / steps
            radius, front = (r0 + (r1 - r0) * t) * per_metre, (x0 + (x1 - x0) * t) * per_metre
            u, v = canvas / 2 + (y0 + (y1 - y0) * t) * per_metre, canvas - (z0 + (z1 - z0) * t) * per_metre
            for row in range(max(int(v - radius), 0), min(int(v + radius) + 1, canvas)):
                for column in range(max(int(u - radius), 0), min(int(u + radius) + 1, canvas)):
                    right, up = (column + 0.5 - u) / radius, (v - row - 0.5) / radius
                    if right * right + up * up > 1:
                        continue
                    out = math.sqrt(max(1 - right * right - up * up, 0))
                    if front + out * radius > nearest[row, column]:
                        nearest[row, column] = front + out * radius
                        lit = max(0.7 * out + 0.5 * up - 0.5 * right, 0)
                        grain = (row * 7919 + column * 104729 + row * column * 31) % 17 - 8
                        material[row, column] = stuff
                        shade[row, column] = 110 + 50 * out if stuff == GLOW else 38 + 105 * lit + 45 * lit**12 + grain
    return material, shade
