"""The picture's own motion: points of this frame, found again in the last by their brightness and their depth."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from ...contract.kernels import helper, kernel, routine
from ...world.squares import Step, accumulate
from ..camera import Camera, Tilt, Viewpoint, project, unproject
from ..observation import Observation, Scenery

WIDTH, SPACINGS = 160, (8, 5, 3)
"""Of the finest of three pictures, each half the last; and the pixels of each that give one point."""
AHEAD, LEFT, UP, SHADE, ERROR = range(5)
"""Columns of a table of points. ERROR is in metres."""
NOISE, OUTLYING = 0.12, 0.1
"""In the logarithm of brightness. The first is large because neighbouring points err together."""
BROAD, GAIN = 15, 150.0
"""Pixels over which a texture is levelled; and its shades to each unit of that logarithm."""
_LOGS = np.log(np.arange(256, dtype=np.float32) + 10)


def contrast(color: np.ndarray, size: Sequence[int], broad: int) -> np.ndarray:
    """In bytes, how much brighter each pixel is than the `broad` square round it."""
    logs = cv2.LUT(cv2.resize(cv2.cvtColor(color, cv2.COLOR_RGB2GRAY), size, interpolation=cv2.INTER_AREA), _LOGS)
    return cv2.addWeighted(logs, GAIN, cv2.blur(logs, (broad, broad)), -GAIN, 128, dtype=cv2.CV_8U)


class Shot:
    """A frame's pictures and points, made when they are first needed."""

    def __init__(self, observation: Observation, tilt: Tilt) -> None:
        self.scenery, self.tilt, self.areas = observation.scenery, tilt, observation.hud.areas
        self.too_near = bool(self.scenery.grain) and _too_near(self.scenery.depth, self.scenery.grain)
        """Whether much of the view lies within a few steps of coarse depth."""

    @cached_property
    def pictures(self) -> tuple[np.ndarray, ...]:
        """Local contrast, which light and flashes change little."""
        grey = cv2.cvtColor(self.scenery.color, cv2.COLOR_RGB2GRAY)
        width = min(WIDTH, grey.shape[1])
        size, pictures = (width, max(round(len(grey) * width / grey.shape[1]), 16)), []
        for _ in SPACINGS:
            grey = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
            logs, size = cv2.LUT(grey, _LOGS), (size[0] // 2, size[1] // 2)
            pictures.append(cv2.blur(logs, (2, 2), anchor=(0, 0)) - cv2.blur(logs, (8, 8), anchor=(3, 3)))
        return tuple(pictures)

    @cached_property
    def texture(self) -> np.ndarray:
        """The same in bytes, and over a wider area, since a near wall has large texels."""
        rows, columns = self.scenery.color.shape[:2]
        return contrast(self.scenery.color, (WIDTH, max(round(rows * WIDTH / columns), 16)), BROAD)

    @cached_property
    def sharpness(self) -> np.ndarray:
        """How much of a corner each pixel of the texture is."""
        return cv2.cornerMinEigenVal(self.texture, 5)

    @cached_property
    def points(self) -> tuple[np.ndarray, ...]:
        pairs = zip(self.pictures, SPACINGS, strict=True)
        return tuple(_pick(picture, spacing, self.scenery, self.tilt, self.areas) for picture, spacing in pairs)


class Before(NamedTuple):
    """The frame that this one is laid on."""

    scenery: Scenery
    eye: Viewpoint


@kernel
def _too_near(depth: np.ndarray, grain: float) -> bool:
    return bool((depth[len(depth) // 2] < 11 * grain).sum() > 0.25 * depth.shape[1])


@kernel
def _pick(picture: np.ndarray, spacing: int, scenery: Scenery, tilt: Tilt, areas: np.ndarray) -> np.ndarray:
    """The sharpest pixel of each square, unless it is near a thing, an edge in depth or the HUD."""
    depth, camera, (rows, columns) = scenery.depth, scenery.camera, picture.shape
    across, down = depth.shape[1] / columns, len(depth) / rows
    points, count, reach = np.empty(((rows // spacing + 1) * (columns // spacing + 1), 5)), 0, int(2 * across)
    for top in range(1, rows - 1 - spacing, spacing):
        for left in range(1, columns - 1 - spacing, spacing):
            most, row, column = -1.0, top, left
            for y in range(top, top + spacing, 1 + spacing // 6):
                for x in range(left, left + spacing):
                    sharpness = abs(picture[y, x + 1] - picture[y, x - 1]) + 0.7 * abs(
                        picture[y + 1, x] - picture[y - 1, x]
                    )
                    if sharpness > most:
                        most, row, column = sharpness, y, x
            at_u, at_v = (column + 1) * across - 0.5, (row + 1) * down - 0.5
            u, v = int(at_u), int(at_v)
            z = 2 / (1 / depth[v, u] + 1 / depth[v + 1, u + 1])
            usable = 0 < z < 40 and (abs(u - camera.middle) > 3 * across or abs(v - camera.horizon) > 3 * down)
            for dx, dy in ((reach, 0), (-reach, 0), (0, reach), (0, -reach)):
                y, x = min(max(v + dy, 0), len(depth) - 1), min(max(u + dx, 0), depth.shape[1] - 1)
                usable &= abs(depth[y, x] - z) < 0.35 * z + scenery.grain and not scenery.is_thing[scenery.owner[y, x]]
            for k in range(len(areas)):
                usable &= not (
                    areas[k, 0] - 10 * across < u < areas[k, 2] + reach
                    and areas[k, 1] - reach < v < areas[k, 3] + reach
                )
            if usable:
                points[count, AHEAD], points[count, LEFT], points[count, UP] = unproject(camera, tilt, at_u, at_v, z)
                points[count, SHADE], points[count, ERROR] = (
                    picture[row, column],
                    scenery.error[u] * z + 0.3 * scenery.grain,
                )
                count += 1
    return points[:count]


@helper
def relative(last: Viewpoint, pose: Step) -> tuple[float, float, float, float, float]:
    """A pose of x, y, yaw and height in the last frame's level axes, with its turn as a cosine and a sine."""
    cos, sin, dx, dy = math.cos(last.yaw), math.sin(last.yaw), pose[0] - last.x, pose[1] - last.y
    return (
        dx * cos + dy * sin,
        dy * cos - dx * sin,
        pose[3] - last.z,
        math.cos(pose[2] - last.yaw),
        math.sin(pose[2] - last.yaw),
    )


@helper
def seen_then(
    before: Before, move: tuple[float, float, float, float, float], ahead: float, left: float, up: float
) -> tuple[float, float, float, float]:
    """A point's column, row and depth in the last frame, and the depth that was seen there; NaN if none was."""
    x, y = move[0] + ahead * move[3] - left * move[4], move[1] + ahead * move[4] + left * move[3]
    (u, v, z), scenery = project(before.scenery.camera, before.eye.tilt, x, y, up + move[2]), before.scenery
    if not (z > 0.1 and 0 <= u < scenery.depth.shape[1] - 1 and 0 <= v < len(scenery.depth) - 1):
        return u, v, z, np.nan
    row, column = int(v + 0.5), int(u + 0.5)
    return u, v, z, np.nan if scenery.is_thing[scenery.owner[row, column]] else scenery.depth[row, column]


@helper
def _shade(picture: np.ndarray, scenery: Scenery, u: float, v: float) -> tuple[float, float, float]:
    """At a pixel of the frame, with its slopes across and down; NaN beyond the picture."""
    across, down = picture.shape[1] / scenery.depth.shape[1], len(picture) / len(scenery.depth)
    x, y = (u + 0.5) * across - 1, (v + 0.5) * down - 1
    if not (0 <= x < picture.shape[1] - 2 and 0 <= y < len(picture) - 2):
        return np.nan, 0.0, 0.0
    column, row = int(x), int(y)
    a, b, c, d = picture[row, column], picture[row, column + 1], picture[row + 1, column], picture[row + 1, column + 1]
    upper, lower = a + (b - a) * (x - column), c + (d - c) * (x - column)
    return upper + (lower - upper) * (y - row), (b - a + (d - c - b + a) * (y - row)) * across, (lower - upper) * down


@kernel
def misfit(points: np.ndarray, picture: np.ndarray, before: Before, pose: Step) -> float:
    """From 0 to about 1, by depth and shade. A point that the last frame did not show counts as middling."""
    move, cost, compared = relative(before.eye, pose), 1.5, 3
    for k in range(len(points)):
        u, v, z, seen = seen_then(before, move, points[k, AHEAD], points[k, LEFT], points[k, UP])
        shade = _shade(picture, before.scenery, u, v)[0] if seen > 0 else np.nan
        if shade == shade:
            cost += 0.55 * min(abs(seen - z) / (0.1 + 0.04 * z + 3 * points[k, ERROR]), 1.0)
            cost, compared = cost + 0.55 * min(abs(shade - points[k, SHADE]) / 0.12, 1.0), compared + 1
    return (cost + 0.1 * (len(points) - compared)) / (compared + 0.2 * (len(points) - compared))


@routine
def add_picture(
    system: np.ndarray, points: np.ndarray, picture: np.ndarray, before: Before, pose: Step, share: float
) -> None:
    camera: Camera = before.scenery.camera
    move, (tilt_cos, tilt_sin, _, _) = relative(before.eye, pose), before.eye.tilt
    cos, sin, moved = math.cos(before.eye.yaw), math.sin(before.eye.yaw), math.hypot(move[0], move[1])
    for k in range(len(points)):
        ahead, left = points[k, AHEAD], points[k, LEFT]
        u, v, z, seen = seen_then(before, move, ahead, left, points[k, UP])
        if not abs(seen - z) < 0.3 + 0.15 * z + 3 * points[k, ERROR]:
            continue
        shade, by_u, by_v = _shade(picture, before.scenery, u, v)
        if shade == shade:
            by_left, by_up = -by_u * camera.focal / z, -by_v * camera.focal_down / z
            by_depth = (by_u * (camera.middle - u) + by_v * (camera.horizon - v)) / z
            by_ahead, by_height = tilt_cos * by_depth - tilt_sin * by_up, tilt_sin * by_depth + tilt_cos * by_up
            by_yaw = by_left * (ahead * move[3] - left * move[4]) - by_ahead * (ahead * move[4] + left * move[3])
            off, parallax = shade - points[k, SHADE], (abs(by_left) + abs(by_up)) * moved * points[k, ERROR] / z
            weight = share / (1 + (off / OUTLYING) ** 2) ** 2 / (NOISE**2 + 16 * parallax**2)
            slopes = (by_ahead * cos - by_left * sin, by_ahead * sin + by_left * cos, by_yaw, by_height)
            accumulate(system, slopes, off, weight)


@kernel
def likeness(points: np.ndarray, picture: np.ndarray, before: Before, pose: Step) -> float:
    """The correlation of the points' shades with the last frame's; NaN if it showed too few, or they are plain."""
    move, both, own, other, count = relative(before.eye, pose), 0.0, 0.0, 0.0, 0
    for k in range(len(points)):
        u, v, _, seen = seen_then(before, move, points[k, AHEAD], points[k, LEFT], points[k, UP])
        shade = _shade(picture, before.scenery, u, v)[0] if seen > 0 else np.nan
        if shade == shade:
            both, count = both + shade * points[k, SHADE], count + 1
            own, other = own + points[k, SHADE] ** 2, other + shade**2
    return both / math.sqrt(own * other) if count >= 20 and own + other > 0.001 * count else np.nan


class Overlap(NamedTuple):
    """Counts among points near the eye's level. Floors and ceilings are left out, since they agree anywhere."""

    shown: int
    compared: int
    agreeing: int
    intruding: int
    """Far off, where the last frame saw empty space."""
    unmoved: int
    """At the very depth that their own pixel had."""


@kernel
def overlap(scenery: Scenery, tilt: Tilt, before: Before, pose: Step) -> Overlap:
    depth, move = scenery.depth, relative(before.eye, pose)
    shown = compared = agreeing = intruding = unmoved = 0
    for v in range(len(depth) // 30, len(depth), len(depth) // 15):
        for u in range(depth.shape[1] // 48 + v % 5, depth.shape[1], max(depth.shape[1] // 24, 1)):
            if not 0 < depth[v, u] < 60 or scenery.is_thing[scenery.owner[v, u]]:
                continue
            ahead, left, up = unproject(scenery.camera, tilt, u, v, depth[v, u])
            shown += 1
            unmoved += abs(before.scenery.depth[v, u] - depth[v, u]) <= 0.001 + 3 * scenery.error[u] * depth[v, u]
            _, _, z, seen = seen_then(before, move, ahead, left, up)
            if seen > 0 and abs(up + scenery.camera.eye) > 0.4 and up < 1.0:
                slack = 0.2 + 0.06 * z + scenery.grain + 4 * scenery.error[u] * z
                compared, agreeing = compared + 1, agreeing + (abs(seen - z) < slack)
                intruding += z > 2.5 and seen > z + slack
    return Overlap(shown, compared, agreeing, intruding, unmoved)
