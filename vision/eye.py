"""Checks each frame, fits the HUD and the camera to its size, and measures its range."""

import math

import numpy as np

from ..contract import Frame, InputError, Profile
from .camera import Camera, camera_for, view_rows
from .detect.detector import Sight
from .hud.layout import HudLayout
from .range.source import DepthBuffer, RangeSource


class Eye:
    hud: HudLayout
    camera: Camera

    def __init__(self, profile: Profile) -> None:
        self._profile, self._rows = profile, 0
        self._source: RangeSource = DepthBuffer(level=not profile.view.tilts)
        self._shape: tuple[int, ...] = ()

    def accept(self, frame: Frame) -> np.ndarray:
        """Returns the whole frame's colour."""
        shape = frame.depth.shape
        if len(shape) != 2 or frame.color.shape != (*shape, 3) or frame.color.dtype != np.uint8 or min(shape) < 16:
            raise InputError(
                "a frame needs uint8 colour of height x width x 3 and depth of height x width, at least 16 x 16; "
                f"got {frame.color.dtype} {frame.color.shape} and {shape}"
            )
        if not math.isfinite(frame.time):
            raise InputError(f"a frame's time is a finite number of seconds, not {frame.time}")
        # A first frame may have had no depth to find the bar by.
        if shape != self._shape or (self._profile.hud.bar and self._rows == shape[0]):
            self._shape, self._rows = shape, view_rows(self._profile, frame.depth)
            self.hud = HudLayout(self._profile.hud, *shape, self._rows)
            self.camera = camera_for(self._profile, *shape, self._rows)
        return np.require(frame.color, requirements=["C", "W"])

    def look(self, frame: Frame) -> Sight:
        color = self.accept(frame)[: self._rows]
        depth = np.require(frame.depth[: self._rows], np.float32, ["C", "W"])
        return Sight(color, self._source.measure(color, depth, self.camera), self.camera)
