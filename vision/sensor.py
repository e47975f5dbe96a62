"""Turns a frame into an observation."""

import math
from collections import deque
from collections.abc import Callable

import numpy as np

from ..contract import Frame, InputError, Profile
from .attention import UNFORESEEN, Attention, Outlook
from .detect.candidates import AREA
from .detect.choice import Choice, detector_for
from .detect.detector import Detections
from .detect.fixtures import SurfaceReader, Surfaces, harm_by_colour
from .detect.network import Network
from .detect.textures import TextureReader
from .eye import Eye
from .hud.layout import load_digits
from .hud.tally import Tally
from .observation import Observation, Readout, Scenery
from .range.guessing import guess_sight
from .stopwatch import Stopwatch

LOOKS_FOR_SURFACES = 2
"""Doors stay where they are, so a network that only seeks the like runs on one close look in so many."""
FOG_METRES, FOG_SHARE = 1.3, 0.17
"""A splash of blood may be as near, but fills less of the view."""
DANGERS = ("enemy", "projectile")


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
        self._dangers = np.array([name.partition(":")[0] in DANGERS for name in self.detector.classes])
        self._lamps, self._looks, self._glances = frozenset[str](), 0, 0
        self._attention, self._surfaces_at = Attention(profile), -math.inf
        self._tally = Tally() if profile.hud.tally else None
        self.last: Observation | None = None

    def read(self, frame: Frame) -> Readout:
        """The HUD alone. A flash may drown a lamp, so none goes out during one."""
        color, hud = self.eye.accept(frame), self.eye.hud
        self._blacks.append(hud.black_level(color))
        flashing = self._blacks[-1] > min(self._blacks) + 6
        self._lamps = hud.lit(color) | (self._lamps if flashing else frozenset())
        numbers, scored = hud.read(color, self._digits), False
        if self._tally:
            scored = self._tally.follow(color, hud.tally, bool(numbers.get("health", 1)))
            numbers = numbers | {"kills": self._tally.kills}
        return Readout(numbers, self._lamps, flashing, hud.areas, scored)

    def observe(
        self, frame: Frame, watch: Stopwatch, bob: Callable[[], float] = float, outlook: Outlook = UNFORESEEN
    ) -> Observation:
        """`bob` tells by how many metres the eye should be above its usual height."""
        readout, time, self._glances = self.read(frame), float(frame.time), self._glances + 1
        watch.lap("hud")
        surfaces, things, view, attention = Surfaces(), None, self._profile.view, self._attention
        if last := self.last:
            shaken = last.fogged or readout.numbers.get("health") != last.hud.numbers.get("health")
            if attention.may_blink(time - last.time, UNFORESEEN if shaken else outlook):
                return Observation(time, last.scenery, None, surfaces, readout, 0, False, stale=True)
        if self._network and self._network.guesses:
            sight, close = guess_sight(self._network, self.eye.view(frame), self.eye.camera, bob()), True
        else:
            close = attention.look_due(time, (sight := self.eye.look(frame)).range.depth, outlook)
        frames, self._glances = (self._glances, 0) if close else (0, self._glances)
        watch.lap("range")
        if frames and self._network and (self._looks % LOOKS_FOR_SURFACES == 0 or view.outlined):
            reading = sight.reading or self._network.read(sight.color, sight.range.depth, sight.camera)
            sight = sight._replace(reading=reading)
            if not (self._textures and 0 < time - self._surfaces_at < attention.period):  # as in a crowd
                surfaces, self._surfaces_at = self.surfaces.read(reading, sight.range.depth, sight.camera), time
        if frames and view.hazards and (surfaces.harm.size or not self._network):
            surfaces = harm_by_colour(sight.color, view.hazards, surfaces)
        self._looks += frames > 0
        watch.lap("surfaces")
        if frames or not view.outlined:
            things = self.detector.detect(sight._replace(frame=frame), watch)
            owner, is_thing = things.found.owner, np.zeros(len(things.found.boxes) + 1, np.bool_)
            is_thing[things.survivors + 1] = (names := things.logits.argmax(axis=1)) > 0
            attention.note(things.found.boxes[is_thing[1:], AREA].sum() / owner.size, self._dangers[names].any())
        else:
            owner, is_thing = np.zeros(sight.range.depth.shape, np.uint16), np.zeros(1, np.bool_)
        scenery = Scenery(sight.color, *sight.range, owner, is_thing, sight.camera)
        if self._textures and surfaces.harm.size:
            surfaces = surfaces._replace(sightings=self._textures.read(scenery, surfaces.sightings))
            watch.lap("textures")
        self.last = Observation(time, scenery, things, surfaces, readout, frames, self._fogged(things))
        return self.last

    def _fogged(self, things: Detections | None) -> bool:
        if not (things and self._attention.crowded and self._profile.view.fog):
            return False
        found, names = things.found, (self.detector.classes[best] for best in things.logits.argmax(axis=1))
        fogs = [k for k, name in zip(things.survivors, names, strict=True) if name == "effect"]
        return any(found.depths[k] < FOG_METRES and found.boxes[k, AREA] > FOG_SHARE * found.owner.size for k in fogs)
