"""Turns a frame into an observation. It looks closely at one frame in three or four, and glances at the rest."""

import math
from collections import deque
from collections.abc import Callable

import numpy as np

from ..contract import Frame, InputError, Profile
from ..contract.kernels import kernel
from .detect.candidates import AREA
from .detect.choice import Choice, detector_for
from .detect.detector import Detections
from .detect.fixtures import SurfaceReader, Surfaces, harm_by_colour
from .detect.network import Network
from .detect.textures import TextureReader
from .eye import Eye
from .hud.layout import load_digits
from .observation import Observation, Readout, Scenery
from .range.guessing import guess_sight
from .stopwatch import Stopwatch

LOOK_SECONDS, LOOK_METRES = 0.08, 0.6
"""Between two close looks pass at least so many seconds, and the time that so many metres take at top speed."""
GUESS_SECONDS = 0.05
"""Without depth a glance tells nothing, so close looks come sooner; and at once, where only sight can tell when a turn
has come."""
LOOKS_FOR_SURFACES = 2
"""Doors stay where they are, so a network that only seeks the like runs on one close look in so many."""
FOG_METRES, FOG_SHARE = 1.3, 0.17
"""A splash of blood may be as near, but fills less of the view."""
CHANGED, CROWDED = 0.4, 0.04
"""Shares of the view, from which a close look is due at once: at a new depth; and filled by things."""


class Sensor:
    def __init__(self, profile: Profile, detector: Choice = None) -> None:
        self._profile, self.eye, self._digits = profile, Eye(profile), load_digits(profile)
        self._network = Network.load(profile.sight) if profile.sight else None
        if self._network and self._network.guesses == profile.depth:
            raise InputError(f"{profile.sight}: this sight model is for frames with{'out' * profile.depth} depth")
        self._textures = TextureReader(self._network.textures) if self._network and self._network.textures else None
        self.surfaces = SurfaceReader(self._network.classes if self._network else (), bool(self._textures))
        self.detector = detector_for(detector, profile)
        self._blacks: deque[int] = deque(maxlen=90)
        self._lamps, self._looks, self._glances, self._crowded = frozenset[str](), 0, 0, False
        self._period = max(LOOK_SECONDS, LOOK_METRES / profile.motion.top_speed)
        self._surfaces_at = -math.inf
        self._looked = (-math.inf, np.zeros(0, np.float32))
        """The time and a sample of the depths."""
        self.last: Observation | None = None

    def read(self, frame: Frame) -> Readout:
        """The HUD alone. A flash may drown a lamp, so none goes out during one."""
        color, hud = self.eye.accept(frame), self.eye.hud
        self._blacks.append(hud.black_level(color))
        flashing = self._blacks[-1] > min(self._blacks) + 6
        self._lamps = hud.lit(color) | (self._lamps if flashing else frozenset())
        return Readout(hud.read(color, self._digits), self._lamps, flashing, hud.areas)

    def observe(self, frame: Frame, watch: Stopwatch, bob: Callable[[], float] = float) -> Observation:
        """`bob` tells by how many metres the eye should be above its usual height."""
        readout, time, self._glances = self.read(frame), float(frame.time), self._glances + 1
        watch.lap("hud")
        surfaces, things, view = Surfaces(), None, self._profile.view
        if not (self._network and self._network.guesses):
            frames = self._look_due(time, (sight := self.eye.look(frame)).range.depth)
        elif self.last and 0 < time - self.last.time < GUESS_SECONDS and not self._profile.motion.input_lag:
            return Observation(time, self.last.scenery, None, surfaces, readout, 0, False, stale=True)
        else:
            sight = guess_sight(self._network, self.eye.view(frame), self.eye.camera, bob())
            frames, self._glances = self._glances, 0
        watch.lap("range")
        if frames and self._network and (self._looks % LOOKS_FOR_SURFACES == 0 or view.outlined):
            reading = sight.reading or self._network.read(sight.color, sight.range.depth, sight.camera)
            sight = sight._replace(reading=reading)
            if not (self._textures and 0 < time - self._surfaces_at < self._period):  # as in a crowd
                surfaces, self._surfaces_at = self.surfaces.read(reading, sight.range.depth, sight.camera), time
        if frames and view.hazards and (surfaces.harm.size or not self._network):
            surfaces = harm_by_colour(sight.color, view.hazards, surfaces)
        self._looks += frames > 0
        watch.lap("surfaces")
        if frames or not view.outlined:
            things = self.detector.detect(sight._replace(frame=frame), watch)
            owner, is_thing = things.found.owner, np.zeros(len(things.found.boxes) + 1, np.bool_)
            is_thing[things.survivors + 1] = things.logits.argmax(axis=1) > 0
            self._crowded = view.outlined and things.found.boxes[is_thing[1:], AREA].sum() > CROWDED * owner.size
        else:
            owner, is_thing = np.zeros(sight.range.depth.shape, np.uint16), np.zeros(1, np.bool_)
        scenery = Scenery(sight.color, *sight.range, owner, is_thing, sight.camera)
        if self._textures and surfaces.harm.size:
            surfaces = surfaces._replace(sightings=self._textures.read(scenery, surfaces.sightings))
            watch.lap("textures")
        self.last = Observation(time, scenery, things, surfaces, readout, frames, self._fogged(things))
        return self.last

    def _fogged(self, things: Detections | None) -> bool:
        if not (things and self._crowded and self._profile.view.fog):
            return False
        found, names = things.found, (self.detector.classes[best] for best in things.logits.argmax(axis=1))
        fogs = [k for k, name in zip(things.survivors, names, strict=True) if name == "effect"]
        return any(found.depths[k] < FOG_METRES and found.boxes[k, AREA] > FOG_SHARE * found.owner.size for k in fogs)

    def _look_due(self, time: float, depth: np.ndarray) -> int:
        """How many frames a close look would stand for, or 0 if a glance will do."""
        (then, before), sample = self._looked, depth[::16, ::16].copy()
        soon = 0 < time - then < self._period and not self._crowded and sample.shape == before.shape
        if soon and _changed(sample, before) < CHANGED:
            return 0
        frames, self._glances, self._looked = self._glances, 0, (time, sample)
        return frames


@kernel
def _changed(depths: np.ndarray, before: np.ndarray) -> float:
    return (np.abs(depths - before) > 0.3 * before + 0.3).mean()
