"""The pinhole model that turns pixels into metres, and moves between frames of reference."""

import math
from typing import NamedTuple

import numpy as np

from ..contract import Profile
from ..contract.kernels import kernel

Placement = tuple[float, float, float]
"""Where one frame of reference lies in another: x, y and an angle in radians."""


class Camera(NamedTuple):
    """Column u looks (middle - u) / focal to the left; row v looks (v - horizon) / focal_down down."""

    focal: float
    focal_down: float
    middle: float
    horizon: float
    eye: float
    headroom: float
    fade: float
    stepped: bool


def view_rows(profile: Profile, depth: np.ndarray) -> int:
    """How many rows lie above the status bar."""
    height = len(depth)
    if not profile.hud.bar:
        return height
    return height - int(np.isfinite(depth[: height // 2 : -1]).any(axis=1).argmax())


def camera_for(profile: Profile, height: int, width: int, rows: int) -> Camera:
    view = profile.view
    focal = (height * view.fov_shape if view.fov_shape else width) / 2 / math.tan(math.radians(view.fov / 2))
    centre = ((width - 1) / 2, (rows - 1) / 2)
    return Camera(focal, focal * view.stretch, *centre, view.eye_height, view.headroom, view.fade, view.stepped)


def placed(placement: Placement, x: float, y: float) -> tuple[float, float]:
    """A point of the inner frame, in the outer one."""
    cos, sin = math.cos(placement[2]), math.sin(placement[2])
    return placement[0] + x * cos - y * sin, placement[1] + x * sin + y * cos


def inverse(placement: Placement) -> Placement:
    return (*placed((0.0, 0.0, -placement[2]), -placement[0], -placement[1]), -placement[2])


def composed(outer: Placement, inner: Placement) -> Placement:
    """Given a frame B in A, and C in B: C in A."""
    return (*placed(outer, *inner[:2]), outer[2] + inner[2])


@kernel
def depth_grain(depth: np.ndarray) -> float:
    """The step in which this depth image is quantised; about 0 for fine depth, NaN if it shows no step at all."""
    grain = np.inf
    height, width = depth.shape
    for v in range(height // 16, height - 1, height // 8):
        for u in range(width - 1):
            for change in (abs(depth[v, u + 1] - depth[v, u]), abs(depth[v + 1, u] - depth[v, u])):
                if 0 < change < grain:
                    grain = change
    return grain if grain < 0.5 else np.nan
