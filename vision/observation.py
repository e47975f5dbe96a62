"""All that one frame tells. Whatever follows the sensor reads only this."""

from typing import NamedTuple

import numpy as np

from .camera import Camera
from .detect.detector import Detections
from .detect.fixtures import Surfaces


class Scenery(NamedTuple):
    """The view, as kernels take it. `is_thing[owner]` marks the pixels of things, which are no part of the level."""

    color: np.ndarray
    depth: np.ndarray
    grain: float
    error: np.ndarray
    guessed: bool
    """These four are a `Range`."""
    owner: np.ndarray
    is_thing: np.ndarray
    camera: Camera

    @property
    def mean_error(self) -> float:
        return float(self.error.sum()) / len(self.error)


class Readout(NamedTuple):
    numbers: dict[str, int | None]
    lamps: frozenset[str]
    flashing: bool
    """Whether a flash tints the whole screen."""
    areas: np.ndarray
    """Left, top, right and bottom of what the HUD draws over the view."""
    scored: bool = False
    """Whether its tally has just shown a kill."""


class Observation(NamedTuple):
    time: float
    scenery: Scenery
    things: Detections | None
    """None for a glance, where it takes the sight model to find them."""
    surfaces: Surfaces
    hud: Readout
    frames: int
    """How many a close look stands for; 0 for a glance, which is not mapped."""
    fogged: bool
    """Whether the fog of a teleport is right before the eye."""
    stale: bool = False
    """Whether the scenery is the last frame's, as in a blink."""
