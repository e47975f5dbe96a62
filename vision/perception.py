"""All of vision, frame by frame."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..contract import Controls, Frame, InputError, Profile
from ..contract.errors import blame
from ..contract.things import KEYS, NUMBERS, Pose, wrap
from ..world.atlas import World
from ..world.floors import Build
from ..world.levels import KnownLevel
from ..world.recognition import Recogniser
from .attention import Outlook
from .camera import Camera
from .detect.choice import Choice
from .detect.fixtures import HURTS
from .detect.tracking import Tracker
from .eye import checked_time
from .mapping.burns import Burns
from .mapping.fixtures import FixtureNotes
from .mapping.journeys import Journeys
from .mapping.sweep import Surveyor
from .mapping.things import ThingNotes
from .mapping.wading import Wading
from .observation import Observation, Readout
from .percepts import CUSTOM, Percepts
from .pose.estimator import PoseEstimator
from .pose.stride import Stride
from .sensor import Sensor
from .stir import Stir
from .stopwatch import Stopwatch

HARM_SHARE = 0.01
"""Of the view, from which harmful floor counts as seen."""
FOOTSTEP = 0.7
"""Metres after which the trail gets a point, even between close looks."""


class Perception:
    """Vision for one life. `levels` are those known from earlier visits, and the `parts` among them this one."""

    def __init__(
        self,
        profile: Profile,
        levels: Sequence[KnownLevel] = (),
        parts: Sequence[KnownLevel] = (),
        detector: Choice = None,
    ) -> None:
        """`detector` is as `--detector` takes it, or a function from a `Frame` to its detections."""
        self._detector = detector
        self._custom, self.world = dict(CUSTOM), (world := World(Build.of(profile)))
        self.estimator = PoseEstimator(profile, world)
        self._open(profile)
        self.journeys, self._surveyor = Journeys(world, self.estimator), Surveyor(profile, world)
        self.things, self._fixtures = ThingNotes(profile, world), FixtureNotes(world)
        self.recogniser, self._burns = Recogniser(levels, parts, world), Burns(profile, world)
        self.tile, self.stir = world.tiles.visit(0, 0, 0.0), Stir(profile)
        self.wading, self._time = Wading(profile.motion), 0.0
        self._harm_seen_at, self.since_harm_seen = -math.inf, math.inf

    def _open(self, profile: Profile) -> None:
        self.profile, self._sensor = profile, Sensor(profile, self._detector)
        self._tracker = Tracker(self._sensor.detector.classes, profile.view.things == "models" and profile.depth)
        self.estimator.stride = None if profile.depth else Stride(profile)

    @property
    def sight(self) -> Observation | None:
        """The latest that has a range."""
        return self._sensor.last

    @property
    def camera(self) -> Camera:
        return self._sensor.eye.camera

    def clear_ahead(self) -> float:
        """Metres to what stands straight before the eye; endless if it is too far to tell."""
        depth = self.sight.scenery.depth if self.sight else np.zeros((1, 1))
        return metres if (metres := float(depth[len(depth) // 2, depth.shape[1] // 2])) > 0 else math.inf

    def wall_ahead(self, slope: float = 0.0) -> float:
        """The same, to what is part of the level, along a ray that rises by `slope`. It is 0 while things hide that."""
        if not (scenery := self.sight and self.sight.scenery):
            return 0.0
        (rows, columns), half = scenery.depth.shape, 3 if slope < 0 else 1  # a gun may be in the way
        row = min(max(round(rows // 2 - slope * scenery.camera.focal_down), 0), rows - 1)
        strip = np.s_[row, columns * (8 - half) // 16 : columns * (8 + half) // 16 : 2]
        depths = np.sort(np.nan_to_num(scenery.depth[strip][~scenery.is_thing[scenery.owner[strip]]], nan=math.inf))
        return float(depths[len(depths) // (2 * half)]) if len(depths) else 0.0

    def read(self, frame: Frame) -> dict[str, Any]:
        """The HUD's part of the percepts alone, which leaves the map as it is."""
        return self._from_hud(self._sensor.read(frame))

    def _from_hud(self, hud: Readout) -> dict[str, Any]:
        return {name: hud.numbers.get(name) for name in NUMBERS} | {
            "keys": hud.lamps.intersection(KEYS),
            "weapons": frozenset(int(name) for name in hud.lamps if name.isdigit()),
            "rounds": {weapon.rounds: hud.numbers[weapon.rounds] for weapon in self.profile.weapons if weapon.rounds},
        }

    def see(self, frame: Frame, controls: Controls | None = None) -> Percepts:
        """`controls` are those sent since the last frame seen, if they are known."""
        frame, watch, world, estimator = checked_time(frame), Stopwatch(), self.world, self.estimator
        if frame.depth is None and self.profile.depth:
            self._open(self.profile.without_depth())
        outlook = Outlook(estimator.eye.yaw, estimator.foresees(controls))
        seen = self._sensor.observe(frame, watch, lambda: estimator.bob_at(frame.time, controls), outlook)
        world.frame, readings = world.frame + 1, self._from_hud(seen.hud)
        world.hold(readings["keys"])
        if (harm := seen.surfaces.harm).size and np.count_nonzero(harm == HURTS) > HARM_SHARE * harm.size:
            self._harm_seen_at = seen.time
        self.since_harm_seen = seen.time - self._harm_seen_at

        estimator.update(seen, controls)
        self.journeys.follow(seen)
        elapsed, self._time = min(seen.time - self._time, 0.1), seen.time
        self.wading.follow(estimator, world.floors.columns, controls, elapsed)
        self.stir.watch(frame.color[: len(seen.scenery.color)], seen.time, controls)
        estimator.movers.called = self.stir.answered is not False
        watch.lap("pose")
        tracked = self._tracker.update(seen, estimator.eye)
        if self._burns.felt(seen, estimator.eye):
            self._sensor.surfaces.grow_wary()
        elif self._burns.spared(estimator.eye, elapsed):
            self._sensor.surfaces.grow_bold()
        watch.lap("tracking")
        if not estimator.unsure:
            strode = bool(world.trail) and math.dist(world.trail[-1], estimator.eye[:3]) > FOOTSTEP
            if (seen.frames or strode) and not seen.fogged:
                world.trail.append(estimator.eye[:3])
            if seen.frames and not seen.fogged:
                self._surveyor.map(seen, estimator.eye, estimator.scan, self.wading.swimming or estimator.airborne)
            watch.lap("map")
            self.things.update(tracked, seen, estimator.eye)
            self._fixtures.update(seen, estimator.eye, estimator.scan)
            watch.lap("memory")
        self.recogniser.advance()
        self.journeys.catch_up()
        x, y, z, yaw, _ = eye = estimator.eye
        self.tile = world.tiles.visit(x, y, z)
        objects = sorted([*(thing for thing, _ in tracked), *self._fixtures.in_view(eye)], key=lambda o: o.distance)
        watch.lap("recognition")

        readings |= {
            "timings": watch.seconds,
            "cascade": seen.things.counts if seen.things else (0, 0, 0),
            "height": z,
            "pitch": estimator.tilting.pitch,
        }
        pose, recognised = Pose(x, y, wrap(math.degrees(yaw))), self.recogniser.recognised
        percepts = Percepts(seen.time, pose, estimator.velocity, objects=objects, recognised=recognised, **readings)
        for name, perceive in self._custom.items():
            try:
                percepts.custom[name] = perceive(frame, percepts)
            except Exception as error:
                raise InputError(f"perception {name}: {blame(error)}") from error
            watch.lap(name)
        return percepts
