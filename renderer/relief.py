"""The raycaster's way with a level of several heights: each column is filled from both ends, cell by cell."""

import math

import numpy as np

from ..contract.kernels import helper, kernel
from .art.textures import HEIGHT, SLOT_HEIGHT, TEXELS_PER_METRE, WIDTH
from .scene import CELL, EYE_HEIGHT, FADE, SIDE_SHADE, Relief

SLOT = WIDTH * SLOT_HEIGHT
Camera = tuple[float, float, float, float, float, float]
"""x, y, the yaw's cosine and sine, the focal length, and the height of the feet."""
u32 = np.uint32


@helper
def lit(pixel: np.uint32, light: np.uint32) -> np.uint32:
    red_blue = u32(u32(u32(pixel & u32(0xFF00FF)) * light) >> u32(8)) & u32(0xFF00FF)
    green = u32(u32(u32(pixel & u32(0xFF00)) * light) >> u32(8)) & u32(0xFF00)
    return u32(red_blue | green)


@kernel
def draw_relief(
    walls: np.ndarray,
    cells: np.ndarray,
    texels: np.ndarray,
    reliefs: tuple[Relief, Relief],
    camera: Camera,
    out: tuple[np.ndarray, np.ndarray],
) -> np.ndarray:
    """Fills pixels and depth. `reliefs` are at the start and now. Returns each column's greatest depth."""
    (x, y, cos, sin, focal, feet), (pixels, depth), (rest, (heights, sides)) = camera, out, reliefs
    height, width = pixels.shape
    eye, horizon, reach = feet + EYE_HEIGHT, height / 2 - 0.5, np.empty(width, np.float32)
    for column in range(width):
        offset = (column + 0.5 - width / 2) / focal
        dx, dy = cos + sin * offset, sin - cos * offset
        cx, cy, top, bottom = int(x / CELL), int(y / CELL), 0, height
        per_x, per_y = CELL / max(abs(dx), 1e-12), CELL / max(abs(dy), 1e-12)
        next_x = per_x * (cx + 1 - x / CELL if dx > 0 else x / CELL - cx)
        next_y = per_y * (cy + 1 - y / CELL if dy > 0 else y / CELL - cy)
        while top < bottom:
            z, packed, base = max(min(next_x, next_y), 1e-3), cells[cy * walls.shape[1] + cx], rest.heights[0, cy, cx]
            light, floor, ceiling = float(packed & 255), heights[0, cy, cx], heights[1, cy, cx]
            below = min(max(math.ceil(horizon + (eye - floor) * focal / z), top), bottom)
            above = min(max(math.ceil(horizon + (eye - ceiling) * focal / z), top), below)
            for first, last, level, slot in ((below, bottom, floor, packed >> 8), (top, above, ceiling, packed >> 16)):
                for row in range(first, last):
                    far = min(abs((eye - level) * focal / (row - horizon + 1e-9)), z)
                    u, v = int((x + dx * far) * TEXELS_PER_METRE), int((y + dy * far) * TEXELS_PER_METRE)
                    texel = texels[(slot & 255) * SLOT + (u & WIDTH - 1) * SLOT_HEIGHT + (v & WIDTH - 1)]
                    pixels[row, column], depth[row, column] = lit(texel, u32(light / (1 + FADE * far))), far
            top, bottom = above, below
            if next_x < next_y:
                along, cx, next_x = y + z * dy, cx + (1 if dx > 0 else -1), next_x + per_x
            else:
                along, cy, next_y, light = x + z * dx, cy + (1 if dy > 0 else -1), next_y + per_y, light * SIDE_SHADE
            # A wall's texture stands on the floor before it; any other goes with its own edge.
            floor, ceiling = (base, base) if walls[cy, cx] else (heights[0, cy, cx], heights[1, cy, cx])
            below = min(max(math.ceil(horizon + (eye - floor) * focal / z), top), bottom)
            above = min(max(math.ceil(horizon + (eye - ceiling) * focal / z), top), below)
            strip = sides[cy, cx] * SLOT + (int(along * TEXELS_PER_METRE) & WIDTH - 1) * SLOT_HEIGHT
            shade = u32(light / (1 + FADE * z))
            for first, last, edge in ((below, bottom, floor), (top, above, ceiling)):
                for row in range(first, last):
                    v = math.floor((edge - eye + (row - horizon) * z / focal) * TEXELS_PER_METRE) % HEIGHT
                    pixels[row, column], depth[row, column] = lit(texels[strip + v], shade), z
            top, bottom, reach[column] = above, below, z
    return reach
