"""Checks each frame, fits the HUD and the camera to its size, and measures its range."""

import math
from numbers import Real

import numpy as np

from ..contract import Frame, InputError, Profile
from .camera import Camera, camera_for, view_rows
from .detect.detector import Sight
from .hud.boxes import BoxLayout
from .hud.layout import HudLayout
from .range.source import DepthBuffer

FARTHEST, PAUSE, MOST_PAUSES = 200.0, 4.0, 3
"""Metres of depth, and seconds between frames so many times in a row, that can only be in the wrong unit."""


def checked_time(frame: Frame) -> Frame:
    """With its time as Python's own float: any other kind would have every kernel compiled again."""
    if not (isinstance(frame.time, Real) and math.isfinite(frame.time)):
        raise InputError(f"a frame's time is a finite number of seconds, not {frame.time}")
    return frame if type(frame.time) is float else Frame(frame.color, frame.depth, float(frame.time))


class Eye:
    hud: HudLayout
    camera: Camera

    def __init__(self, profile: Profile) -> None:
        self._profile, self._rows = profile, 0
        self._source = DepthBuffer(level=not profile.view.tilts)
        self._shape: tuple[int, ...] = ()
        self._time, self._pauses = math.inf, 0

    def accept(self, frame: Frame) -> np.ndarray:
        """Returns the whole frame's colour."""
        color, depth, shape = frame.color, frame.depth, frame.color.shape[:2]
        if color.shape[2:] != (3,) or color.dtype != np.uint8 or min(shape) < 16:
            raise InputError(
                f"a frame needs uint8 colour of height x width x 3, at least 16 x 16; got {color.dtype} {color.shape}"
            )
        if depth is not None and (depth.shape != shape or depth.dtype.kind != "f"):
            raise InputError(
                f"a frame's depth is None, or metres as floats of shape {shape}; got {depth.dtype} {depth.shape}"
            )
        self._check_pace(checked_time(frame).time)
        # A first frame may have had no depth to find the bar by.
        if shape != self._shape or (self._profile.hud.bar and self._rows == shape[0]):
            if depth is not None and (known := depth[np.isfinite(depth)]).size and np.quantile(known, 0.1) > FARTHEST:
                raise InputError(f"nearly all of this frame is over {FARTHEST:g} m away; depth is in metres")
            self._shape, self._rows = shape, view_rows(self._profile, frame)
            layout = BoxLayout if self._profile.hud.boxed else HudLayout
            self.hud = layout(self._profile.hud, shape[0], shape[1], self._rows)
            self.camera = camera_for(self._profile, shape[0], shape[1], self._rows)
        return np.require(color, requirements=["C", "W"])

    def _check_pace(self, time: float) -> None:
        if gap := time - self._time:
            self._time, self._pauses = time, self._pauses + 1 if gap > PAUSE else 0
        if self._pauses > MOST_PAUSES:
            raise InputError(f"frame after frame comes {gap:g} s after the last; a frame's time is in seconds")

    def view(self, frame: Frame) -> np.ndarray:
        """The colour above the status bar."""
        return self.accept(frame)[: self._rows]

    def look(self, frame: Frame) -> Sight:
        """By the frame's own depth."""
        assert frame.depth is not None
        color = self.view(frame)
        depth = np.require(frame.depth[: self._rows], np.float32, ["C", "W"])
        return Sight(color, self._source.measure(color, depth, self.camera), self.camera)
