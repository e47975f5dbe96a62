"""Corners of this frame, found again in the last. Where range is only guessed, they tell how the eye has moved."""

import math
from typing import Any

import cv2
import numpy as np

from ...contract.kernels import kernel
from ...world.squares import Step
from ..camera import Tilt, project, unproject
from ..observation import Scenery
from .picture import Before, Shot, relative

AHEAD, LEFT, UP, SLANT, RISE, ERROR, COLUMN = range(7)
"""Columns of a table of matches: a point in this frame's level axes; how far left and up the last frame saw it, for
each metre ahead; the share by which its range may be off; and its column, which is -1 unless it is on a wall."""
CELL, MARGIN, LEAST_CORNER = 9, 2, 1e-4
"""Pixels of the texture that give one corner, and that it keeps from things and the HUD; and how sharp it must be."""
WINDOW, LEVELS, ROUNDS = 9, 2, 8
ALIKE = 0.7
"""The correlation that a match needs. Where the tracker finds nothing it stays put, which would confirm any guess."""
COARSE = 2
"""The last frame is laid on this one exactly at one pixel in so many."""
_NO_MAP: Any = None


def match_corners(shot: Shot, last: Shot, before: Before, pose: Step) -> tuple[np.ndarray, int]:
    """Matches, and how many were sought.

    The last frame is first drawn as it would look from `pose`, so that only what was not foreseen is sought.
    """
    scenery, texture = shot.scenery, shot.texture
    size = texture.shape[::-1]
    nearness = _nearness(scenery, size[0] // COARSE, size[1] // COARSE)
    sources = _sources(cv2.blur(nearness, (3, 3)), scenery, shot.tilt, before, pose, size)
    sources = cv2.resize(sources, size, interpolation=cv2.INTER_LINEAR)
    corners = _corners(shot.sharpness, sources, scenery, shot.areas)
    if not len(corners):
        return np.zeros((0, COLUMN + 1)), 0
    foreseen = cv2.remap(last.texture, sources, _NO_MAP, cv2.INTER_LINEAR, borderValue=[128])
    enough = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, ROUNDS, 0.05)
    found, kept, _ = cv2.calcOpticalFlowPyrLK(
        texture, foreseen, corners, corners.copy(), winSize=(WINDOW, WINDOW), maxLevel=LEVELS, criteria=enough
    )
    [then] = cv2.remap(sources, found[None], _NO_MAP, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    alike = (kept[:, 0] > 0) & (_likeness(texture, foreseen, corners, found) > ALIKE)
    return _matches(np.hstack([corners, then])[alike], size, scenery, shot.tilt, before), len(corners)


@kernel
def _nearness(scenery: Scenery, width: int, height: int) -> np.ndarray:
    """Where the level does not show, it is taken to be as near as above."""
    nearness, (rows, columns) = np.empty((height, width), np.float32), scenery.depth.shape
    for x in range(width):
        u, known = int((x + 0.5) * columns / width), 0.1
        for y in range(height):
            v = int((y + 0.5) * rows / height)
            if scenery.depth[v, u] > 0 and not scenery.is_thing[scenery.owner[v, u]]:
                known = 1 / scenery.depth[v, u]
            nearness[y, x] = known
    return nearness


@kernel
def _sources(
    nearness: np.ndarray, scenery: Scenery, tilt: Tilt, before: Before, pose: Step, size: tuple[int, int]
) -> np.ndarray:
    """For each pixel of `nearness`, the column and row of the last texture that showed the same."""
    (height, width), (rows, columns), camera = nearness.shape, scenery.depth.shape, scenery.camera
    sources, (dx, dy, dz, cos, sin) = np.empty((height, width, 2), np.float32), relative(before.eye, pose)
    for y in range(height):
        for x in range(width):
            u, v = (x + 0.5) * columns / width - 0.5, (y + 0.5) * rows / height - 0.5
            ahead, left, up = unproject(camera, tilt, u, v, 1 / nearness[y, x])
            ahead, left = max(dx + ahead * cos - left * sin, 0.05), dy + ahead * sin + left * cos
            u, v, _ = project(camera, before.eye.tilt, ahead, left, up + dz)
            sources[y, x, 0], sources[y, x, 1] = (u + 0.5) * size[0] / columns - 0.5, (v + 0.5) * size[1] / rows - 0.5
    return sources


@kernel
def _corners(sharpness: np.ndarray, sources: np.ndarray, scenery: Scenery, areas: np.ndarray) -> np.ndarray:
    """The sharpest of each cell that the last frame showed too, unless it is near a thing or the HUD."""
    (height, width), depth = sharpness.shape, scenery.depth
    across, down = depth.shape[1] / width, len(depth) / height
    corners, count = np.empty(((height // CELL + 1) * (width // CELL + 1), 2), np.float32), 0
    for top in range(MARGIN + 1, height - MARGIN - 1, CELL):
        for first in range(MARGIN + 1, width - MARGIN - 1, CELL):
            most, column, row = LEAST_CORNER, 0, 0
            for y in range(top, min(top + CELL, height - MARGIN - 1)):
                for x in range(first, min(first + CELL, width - MARGIN - 1)):
                    if (
                        sharpness[y, x] > most
                        and 2 < sources[y, x, 0] < width - 3
                        and 2 < sources[y, x, 1] < height - 3
                    ):
                        most, column, row = sharpness[y, x], x, y
            usable = column > 0
            for dx, dy in ((0, 0), (MARGIN, 0), (-MARGIN, 0), (0, MARGIN), (0, -MARGIN)):
                u, v = int((column + dx + 0.5) * across), int((row + dy + 0.5) * down)
                usable = usable and depth[v, u] > 0 and not scenery.is_thing[scenery.owner[v, u]]
                for k in range(len(areas)):
                    usable &= not (areas[k, 0] <= u < areas[k, 2] and areas[k, 1] <= v < areas[k, 3])
            if usable:
                corners[count, 0], corners[count, 1], count = column, row, count + 1
    return corners[:count]


@kernel
def _likeness(texture: np.ndarray, foreseen: np.ndarray, corners: np.ndarray, found: np.ndarray) -> np.ndarray:
    (height, width), half, likeness = texture.shape, MARGIN + 1, np.zeros(len(corners))
    for k in range(len(corners)):
        if half <= found[k, 0] < width - half - 1 and half <= found[k, 1] < height - half - 1:
            u, v, column, row = int(corners[k, 0]), int(corners[k, 1]), int(found[k, 0]), int(found[k, 1])
            right, down, both, own, other = found[k, 0] - column, found[k, 1] - row, 0.0, 1.0, 1.0
            own_sum = other_sum = 0.0
            for dy in range(-half, half + 1):
                upper, lower = foreseen[row + dy], foreseen[row + dy + 1]
                for dx in range(-half, half + 1):
                    x, a = column + dx, float(texture[v + dy, u + dx])
                    b = (1 - down) * ((1 - right) * upper[x] + right * upper[x + 1])
                    b += down * ((1 - right) * lower[x] + right * lower[x + 1])
                    both, own, other, own_sum, other_sum = (
                        both + a * b,
                        own + a * a,
                        other + b * b,
                        own_sum + a,
                        other_sum + b,
                    )
            count = (2 * half + 1) ** 2
            spread = (own - own_sum**2 / count) * (other - other_sum**2 / count)
            likeness[k] = (both - own_sum * other_sum / count) / math.sqrt(spread)
    return likeness


@kernel
def _matches(pixels: np.ndarray, size: tuple[int, int], scenery: Scenery, tilt: Tilt, before: Before) -> np.ndarray:
    """`pixels` has rows of a column and a row in this texture, then in the last."""
    matches, depth, camera = np.empty((len(pixels), COLUMN + 1)), scenery.depth, scenery.camera
    across, down = depth.shape[1] / size[0], len(depth) / size[1]
    for k in range(len(pixels)):
        u, v = (pixels[k, 0] + 0.5) * across - 0.5, (pixels[k, 1] + 0.5) * down - 0.5
        column, row = int(u + 0.5), int(v + 0.5)
        z, above = depth[row, column], depth[row - 1, column]
        wall = z == above
        z = z if wall or not math.fabs(above - z) < 0.2 * z else z + (row - v) * (above - z)
        matches[k, AHEAD], matches[k, LEFT], matches[k, UP] = unproject(camera, tilt, u, v, z)
        u, v = (pixels[k, 2] + 0.5) * across - 0.5, (pixels[k, 3] + 0.5) * down - 0.5
        ahead, left, up = unproject(camera, before.eye.tilt, u, v, 1.0)
        matches[k, SLANT], matches[k, RISE], matches[k, COLUMN] = left / ahead, up / ahead, column if wall else -1
        matches[k, ERROR] = scenery.error[column] if wall else 0.1 * (v < camera.horizon)
    return matches
