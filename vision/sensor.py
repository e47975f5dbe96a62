"""Turns a frame into an observation."""

from collections import deque

import numpy as np

from ..contract import Frame, Profile
from .detect.cascade import Cascade
from .detect.detector import Detector
from .detect.fixtures import SurfaceReader, Surfaces, harm_by_colour
from .detect.network import Network
from .eye import Eye
from .hud.layout import digit_model
from .observation import Observation, Readout, Scenery
from .stopwatch import Stopwatch

SURFACE_FRAMES = 6
"""Doors stay where they are, so a network that only looks for the like runs on one frame in so many."""


class Sensor:
    def __init__(self, profile: Profile) -> None:
        self._profile, self.eye, self._digits = profile, Eye(profile), digit_model(profile).load(profile.digits)
        self._network = Network.load(profile.sight) if profile.sight else None
        self._surfaces = SurfaceReader(self._network.classes if self._network else ())
        self.detector: Detector = Cascade.load(profile.detector, profile.view)
        self._blacks: deque[int] = deque(maxlen=90)
        self._lamps, self._frames = frozenset[str](), 0

    def read(self, frame: Frame) -> Readout:
        """The HUD alone. A flash may drown a lamp, so none goes out during one."""
        color, hud = self.eye.accept(frame), self.eye.hud
        self._blacks.append(hud.black_level(color))
        flashing = self._blacks[-1] > min(self._blacks) + 6
        self._lamps = hud.lit(color) | (self._lamps if flashing else frozenset())
        return Readout(hud.read(color, self._digits), self._lamps, flashing, hud.areas)

    def observe(self, frame: Frame, watch: Stopwatch) -> Observation:
        readout = self.read(frame)
        watch.lap("hud")
        sight, surfaces, hazards = self.eye.look(frame), Surfaces(), self._profile.view.hazards
        watch.lap("range")
        if self._network and (self._frames % SURFACE_FRAMES == 0 or self._profile.view.outlined):
            reading = self._network.read(sight.color, sight.range.depth, sight.camera)
            sight = sight._replace(reading=reading)
            surfaces = self._surfaces.read(reading, sight.range.depth, sight.camera)
        elif hazards and not self._network:
            surfaces = harm_by_colour(sight.color, hazards)
        watch.lap("surfaces")
        things, self._frames = self.detector.detect(sight, watch), self._frames + 1
        is_thing = np.zeros(len(things.found.boxes) + 1, np.bool_)
        is_thing[things.survivors + 1] = things.logits.argmax(axis=1) > 0
        scenery = Scenery(sight.color, *sight.range, things.found.owner, is_thing, sight.camera)
        return Observation(float(frame.time), scenery, things, surfaces, readout)
