"""Corners that two frames share, which stand in for the controls where those are unknown. It needs fine depth."""

import math
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from ...world.squares import Step
from ..camera import Camera, Viewpoint, levelled
from ..observation import Scenery
from .picture import contrast

WIDTH, MOST, APART, PATCH = 320, 500, 7, 21
"""Of the picture that is searched; corners in it; pixels between them; and pixels across what describes one."""
FARTHEST, SLACK, ENOUGH = 1.5, 2.5, 8
"""Metres that the eye may move; pixels by which a corner may miss; and corners that must agree."""
TELLING = math.sin(math.radians(6))
"""A turn as large as this shows by its axis which way is up."""
_AXES = np.array([[0, 0, 1], [-1, 0, 0], [0, -1, 0]])
"""From OpenCV's axes to ahead, left and up."""


class Corners(NamedTuple):
    pixels: np.ndarray
    points: np.ndarray
    """In OpenCV's axes."""
    looks: np.ndarray
    lens: np.ndarray


class Move(NamedTuple):
    pose: Step
    pitch: float


class Witness:
    def __init__(self) -> None:
        self._last: Corners | None = None

    def miss(self) -> None:
        """A frame went by unseen, so the next has none to be matched with."""
        self._last = None

    def move(self, scenery: Scenery, eye: Viewpoint) -> Move | None:
        """Where this frame was seen from, if the one before was from `eye`."""
        then, self._last = self._last, _find(scenery)
        return then and _match(then, self._last, eye)


def _find(scenery: Scenery) -> Corners:
    scale = min(WIDTH / scenery.depth.shape[1], 1.0)
    depth = cv2.resize(scenery.depth, None, fx=scale, fy=scale, interpolation=cv2.INTER_NEAREST_EXACT)
    picture, lens = contrast(scenery.color, depth.shape[::-1], PATCH), _lens(scenery.camera, scale)
    found = cv2.goodFeaturesToTrack(picture, MOST, 0.002, APART, mask=(depth > 0).view(np.uint8))
    upright = [] if found is None else [cv2.KeyPoint(u, v, PATCH, 0) for u, v in found[:, 0].tolist()]
    kept, looks = _describer().compute(picture, upright)
    pixels = np.array([corner.pt for corner in kept]).reshape(-1, 2)
    rays = np.column_stack([pixels, np.ones(len(pixels))]) @ np.linalg.inv(lens).T
    return Corners(pixels, rays * depth[tuple(pixels.astype(int).T[::-1])][:, None], looks, lens)


def _match(then: Corners, now: Corners, eye: Viewpoint) -> Move | None:
    """What stays put on the screen is the game's writing."""
    if min(len(then.pixels), len(now.pixels)) < ENOUGH:
        return None
    matches = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(then.looks, now.looks)
    old, new = np.array([(match.queryIdx, match.trainIdx) for match in matches]).T
    nearer = np.linalg.norm(then.points[old], axis=1) - np.linalg.norm(now.points[new], axis=1)
    usable = (then.pixels[old] != now.pixels[new]).any(axis=1) & (np.abs(nearer) < FARTHEST)
    if np.count_nonzero(usable) < ENOUGH:
        return None
    points, pixels, depths = then.points[old[usable]], now.pixels[new[usable]], now.points[new[usable], 2]
    solved, turn, shift, agreed = cv2.solvePnPRansac(
        points, pixels, now.lens, np.zeros(4), iterationsCount=300, reprojectionError=SLACK, flags=cv2.SOLVEPNP_AP3P
    )
    if not solved:
        return None
    agreed = agreed.ravel()
    turn, shift = cv2.solvePnPRefineLM(points[agreed], pixels[agreed], now.lens, np.zeros(4), turn, shift)
    rotation = cv2.Rodrigues(turn)[0]
    alike = np.abs((points[agreed] @ rotation[2] + shift[2]) / depths[agreed] - 1) < 0.04
    if np.count_nonzero(alike) < ENOUGH or not np.linalg.norm(shift) < FARTHEST:
        return None
    return _move(eye, _AXES @ rotation.T @ _AXES.T, _AXES @ -rotation.T @ shift.ravel())


def _move(eye: Viewpoint, axes: np.ndarray, place: np.ndarray) -> Move:
    """The columns of `axes` are the new camera's, and `place` is its own, in the axes of the old."""
    ahead, left, up = levelled(eye.tilt, *place)
    side, cos, sin = levelled(eye.tilt, *axes[:, 1]), math.cos(eye.yaw), math.sin(eye.yaw)
    pitch, plumb = math.asin(np.clip(levelled(eye.tilt, *axes[:, 0])[2], -1, 1)), np.cross(axes[1], (0, 1, 0))
    if abs(side[2]) > TELLING / 2 and np.linalg.norm(plumb) > TELLING:  # no one rolls so, and the old pitch was wrong
        pitch = math.atan(plumb[0] / plumb[2])
    turn = math.atan2(-side[0], side[1])
    return Move((eye.x + ahead * cos - left * sin, eye.y + ahead * sin + left * cos, eye.yaw + turn, eye.z + up), pitch)


def _lens(camera: Camera, scale: float) -> np.ndarray:
    middle, horizon = ((centre + 0.5) * scale - 0.5 for centre in (camera.middle, camera.horizon))
    return np.array([[camera.focal * scale, 0, middle], [0, camera.focal_down * scale, horizon], [0, 0, 1]])


@cache
def _describer() -> cv2.ORB:
    return cv2.ORB.create(nlevels=1, edgeThreshold=PATCH // 2 + 2, patchSize=PATCH)
