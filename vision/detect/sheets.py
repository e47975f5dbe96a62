"""Walls and floors laid flat side by side, at one scale, so that a texture looks the same from anywhere."""

import math

import numpy as np

from ...contract.kernels import helper, kernel
from ..observation import Scenery
from ..pose import scan as s

ACROSS, DOWN, ROWS, CELL, PLANES = 1 / 16, 3 / 32, 32, 4, 4
"""Metres that a sample spans; a strip's rows; the columns that one answer is for; and red, green, blue and a mask."""
FIRST, CELLS = 9, 10
"""A sheet: its top left corner and its two directions, as ahead, left and up; its first cell in the strip, and how
many it has."""
ABOVE = 1.75
"""Metres from the eye's level up to the top of a wall's sheet."""
REACH, COARSEST, MOST_CELLS = 15.0, 0.25, 160
"""Metres: to the farthest wall that is read; and of wall to a pixel. Cells of all the walls of a view."""
SHADES = ((np.log(np.arange(511) / 2 + 10) - 4) * 1.5).astype(np.float32)
"""For the sum of two pixels. Dimming a light only shifts these."""


@kernel
def wall_sheets(scan: np.ndarray, focal: float) -> np.ndarray:
    """The straight walls of a scan, from left to right, as far as they show enough detail. A cell parts each two."""
    sheets, count, cells, first = np.zeros((len(scan), CELLS + 1)), 0, 0, -1
    for k in range(len(scan) + 1):
        clear = k < len(scan) and scan[k, s.SEGMENT] > 0 and scan[k, s.AHEAD] < REACH
        if clear:
            square = -scan[k, s.AHEAD] * scan[k, s.NORMAL_X] - scan[k, s.LEFT] * scan[k, s.NORMAL_Y]
            clear = scan[k, s.AHEAD] ** 2 < COARSEST * focal * square
        if first >= 0 and not (clear and scan[k, s.SEGMENT] == scan[first, s.SEGMENT]):
            ahead, left = scan[k - 1, s.AHEAD] - scan[first, s.AHEAD], scan[k - 1, s.LEFT] - scan[first, s.LEFT]
            length, sheet = math.hypot(ahead, left), sheets[count]
            own = min(round(length / (CELL * ACROSS) + 0.3), MOST_CELLS - cells)
            if own > 0:
                sheet[0], sheet[1], sheet[2] = scan[first, s.AHEAD], scan[first, s.LEFT], ABOVE
                sheet[3], sheet[4], sheet[8], sheet[FIRST], sheet[CELLS] = ahead / length, left / length, -1, cells, own
                count, cells = count + 1, cells + own + 1
            first = -1
        first = k if clear and first < 0 else first
    return sheets[:count]


@kernel
def unroll(scenery: Scenery, sheets: np.ndarray) -> np.ndarray:
    """Indexed [plane, row, column]. The mask is 1 on a wall, -1 on a floor, and 0 where something else shows."""
    strip = np.zeros((PLANES, ROWS, CELL * int(sheets[-1, FIRST] + sheets[-1, CELLS])), np.float32)
    for k in range(len(sheets)):
        _lay(strip, scenery, sheets[k])
    return strip


@helper
def _lay(strip: np.ndarray, scenery: Scenery, sheet: np.ndarray) -> None:
    color, depth, grain, error, _, owner, is_thing, camera = scenery
    (height, width), first, lying = depth.shape, CELL * int(sheet[FIRST]), sheet[8] == 0
    out_x, out_y, out_z = (0.0, 0.0, 1.0) if lying else (sheet[4], -sheet[3], 0.0)
    plane = out_x * sheet[0] + out_y * sheet[1] + out_z * sheet[2]
    for column in range(CELL * int(sheet[CELLS])):
        for row in range(ROWS):
            u, v, z = _pixel(scenery, sheet, column + 0.25, row + 0.25)
            u2, v2, _ = _pixel(scenery, sheet, column + 0.75, row + 0.75)
            if not (z > 0.1 and 0 <= u < width and 0 <= v < height) or is_thing[owner[int(v), int(u)]]:
                continue
            i, j, m, n = int(v), int(u), int(min(max(v2, 0), height - 1)), int(min(max(u2, 0), width - 1))
            slant = abs(plane) / z
            if abs(depth[i, j] - z) * slant < 0.1 + slant * (grain + 2 * error[j] * z) + z / camera.focal:
                for channel in range(3):
                    shade = np.int32(color[i, j, channel]) + np.int32(color[m, n, channel])
                    strip[channel, row, first + column] = SHADES[shade]
                strip[3, row, first + column] = -1 if lying else 1


@helper
def _pixel(scenery: Scenery, sheet: np.ndarray, column: float, row: float) -> tuple[float, float, float]:
    along, down, camera = column * ACROSS, row * DOWN, scenery.camera
    z = sheet[0] + along * sheet[3] + down * sheet[6]
    left, up, near = sheet[1] + along * sheet[4] + down * sheet[7], sheet[2] + down * sheet[8], 1 / z
    return camera.middle + 0.5 - left * near * camera.focal, camera.horizon + 0.5 - up * near * camera.focal_down, z
