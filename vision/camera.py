"""The pinhole model that turns pixels into metres."""

import math
from typing import NamedTuple

import numpy as np

from ..contract import Frame, Profile
from ..contract.kernels import helper


class Camera(NamedTuple):
    """Column u looks (middle - u) / focal to the left; row v looks (v - horizon) / focal_down down."""

    focal: float
    focal_down: float
    middle: float
    horizon: float
    eye: float
    headroom: float
    fade: float


def view_rows(profile: Profile, frame: Frame) -> int:
    """How many rows lie above the status bar."""
    (height, width), hud = frame.color.shape[:2], profile.hud
    if not hud.bar:
        return height
    if frame.depth is not None:
        return height - int(np.isfinite(frame.depth[: height // 2 : -1]).any(axis=1).argmax())
    shown = min(height, width * hud.reference[1] / hud.reference[0])
    share = hud.bar_share or hud.bar / hud.reference[1]
    return height - (hud.bar if hud.bar_share and width <= hud.reference[0] else math.ceil(share * shown - 1e-6))


def camera_for(profile: Profile, height: int, width: int, rows: int) -> Camera:
    view = profile.view
    focal = min(height * (view.fov_shape or math.inf), width) / 2 / math.tan(math.radians(view.fov / 2))
    centre = ((width - 1) / 2, (rows - 1) / 2)
    return Camera(focal, focal * view.stretch, *centre, view.eye_height, view.headroom, view.fade)


Tilt = tuple[float, float, float, float]
"""The cosine and sine of the pitch, which is positive upwards, and of the roll."""
LEVEL = (1.0, 0.0, 1.0, 0.0)
Vector = tuple[float, float, float]


class Viewpoint(NamedTuple):
    """Where a frame was seen from. The eye is `Camera.eye` above `z`, and the yaw is in radians."""

    x: float
    y: float
    z: float
    yaw: float
    tilt: Tilt = LEVEL

    @property
    def placement(self) -> tuple[float, float, float]:
        return self.x, self.y, self.yaw


@helper
def levelled(tilt: Tilt, ahead: float, left: float, up: float) -> Vector:
    """From the camera's axes to level ones."""
    left, up = tilt[2] * left - tilt[3] * up, tilt[3] * left + tilt[2] * up
    return tilt[0] * ahead - tilt[1] * up, left, tilt[1] * ahead + tilt[0] * up


@helper
def unproject(camera: Camera, tilt: Tilt, u: float, v: float, z: float) -> Vector:
    """A pixel's point: ahead, left and up from the eye, in level axes."""
    return levelled(tilt, z, z * (camera.middle - u) / camera.focal, z * (camera.horizon - v) / camera.focal_down)


@helper
def project(camera: Camera, tilt: Tilt, ahead: float, left: float, up: float) -> Vector:
    """The column, row and depth of a point in level axes."""
    z, up = tilt[0] * ahead + tilt[1] * up, tilt[0] * up - tilt[1] * ahead
    left, up = tilt[2] * left + tilt[3] * up, tilt[2] * up - tilt[3] * left
    return camera.middle - left / z * camera.focal, camera.horizon - up / z * camera.focal_down, z
