"""One frame, made ready for every perception: checked, measured, and parted into surfaces and candidates."""

import math
from typing import NamedTuple

import numpy as np

from ..contract import Frame, InputError, Profile
from .camera import Camera, camera_for, depth_grain, view_rows
from .candidates import Candidates, find_candidates
from .hud import HudLayout
from .solid.models import find_models, find_planes
from .surfaces import Surfaces, find_surfaces


class Sight(NamedTuple):
    color: np.ndarray
    depth: np.ndarray
    """Without the status bar."""
    camera: Camera
    grain: float
    """The step in which depth is quantised; 0 for fine depth."""
    surfaces: Surfaces
    found: Candidates


class Eye:
    hud: HudLayout
    camera: Camera

    def __init__(self, profile: Profile) -> None:
        self._profile, self._grain, self._rows = profile, 0.0, 0
        self._shape: tuple[int, ...] = ()

    def accept(self, frame: Frame) -> np.ndarray:
        """Fit the HUD and camera to a frame's size, and return its colour."""
        shape = frame.depth.shape
        if len(shape) != 2 or frame.color.shape != (*shape, 3) or frame.color.dtype != np.uint8 or min(shape) < 16:
            raise InputError(
                "a frame needs uint8 colour of height x width x 3 and depth of height x width, at least 16 x 16; "
                f"got {frame.color.dtype} {frame.color.shape} and {shape}"
            )
        # A first frame may have had no depth to find the bar by.
        if shape != self._shape or (self._profile.hud.bar and self._rows == shape[0]):
            self._shape, self._rows = shape, view_rows(self._profile, frame.depth)
            self.hud = HudLayout(self._profile.hud, *shape, self._rows)
            self.camera = camera_for(self._profile, *shape, self._rows)
        return np.require(frame.color, requirements=["C", "W"])

    def look(self, frame: Frame) -> Sight:
        color = self.accept(frame)
        depth = np.require(frame.depth[: self._rows], np.float32, ["C", "W"])
        if self._profile.view.solid:
            planes = find_planes(depth, self.camera)
            return Sight(color, depth, self.camera, 0.0, planes, find_models(depth, planes, self.camera))
        if not math.isnan(grain := depth_grain(depth)):
            self._grain = grain if grain > 0.05 else 0.0
        surfaces = find_surfaces(depth, self.camera, self._grain)
        found = find_candidates(depth, surfaces, self.camera, self._grain)
        return Sight(color, depth, self.camera, self._grain, surfaces, found)
