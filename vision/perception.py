"""All of vision, frame by frame."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..contract import Controls, Frame, InputError, Profile
from ..contract.errors import blame
from ..contract.things import Object, Pose, wrap
from .camera import Camera
from .cascade import Cascade
from .grid import Grid
from .hud import DigitModel
from .levels import KnownLevel
from .overlay import OverlayModel
from .recognition import Recogniser
from .sight import Eye
from .solid.survey import SolidSurvey
from .stopwatch import Stopwatch
from .survey import Survey
from .things import ThingMemory
from .tiles import TileMap
from .tracking import Tracker


@dataclass(frozen=True)
class Percepts:
    """The blackboard: all that the perceptions have published about the latest frame."""

    time: float = 0.0
    pose: Pose = Pose(0.0, 0.0, 0.0)  # noqa: RUF009 (a tuple)
    """In the bot's own frame: it starts at the origin, facing east."""
    velocity: tuple[float, float] = (0.0, 0.0)
    health: int | None = None
    armor: int | None = None
    ammo: int | None = None
    objects: Sequence[Object] = ()
    """Nearest first."""
    recognised: bool = False
    """Whether this is a level known from an earlier visit."""
    custom: dict[str, Any] = field(default_factory=dict)
    """What each registered perception returned."""
    timings: dict[str, float] = field(default_factory=dict, compare=False)
    """Seconds spent in each stage."""
    cascade: tuple[int, int, int] = (0, 0, 0)
    """How many candidates entered each stage of the cascade."""
    weapon: int | None = None
    """The slot in hand. This and the rest are read from the HUD, and None where it does not show them."""
    score: int | None = None
    rival_score: int | None = None
    held: int | None = None
    rival_held: int | None = None
    kills: int | None = None
    height: float = 0.0
    """Metres above where the bot started. This and `pitch` stay 0 unless the game is in true 3D."""
    pitch: float = 0.0
    """Degrees by which its aim is raised."""


NUMBERS = ("health", "armor", "ammo", "weapon", "score", "rival_score", "held", "rival_held", "kills")

CUSTOM: dict[str, Callable[[Frame, Percepts], Any]] = {}
"""Users' perceptions by name. A `Perception` runs those that are here when it is made."""


def digit_model(profile: Profile) -> Any:
    return OverlayModel if profile.hud.overlaid else DigitModel


class Perception:
    """Vision for one episode. `levels` are those known from earlier visits, and the `parts` among them this one."""

    def __init__(self, profile: Profile, levels: Sequence[KnownLevel] = (), parts: Sequence[KnownLevel] = ()) -> None:
        self.profile = profile
        self._digits = digit_model(profile).load(profile.digits)
        self._cascade, self._custom = Cascade.load(profile.detector), dict(CUSTOM)
        self.grid = Grid(profile.motion.radius)
        self._survey = (SolidSurvey if profile.view.solid else Survey)(profile, self.grid)
        self.odometer, self._tracker = self._survey.odometer, Tracker(self._cascade.classes)
        self.tiles, self.memory = TileMap(self.grid), ThingMemory(self.grid, profile.motion.reach)
        self.recogniser = Recogniser(levels, parts, self.grid, self.tiles, self.memory)
        self.tile = self.tiles.visit(0, 0)
        self.frames = 0
        self._blacks: deque[int] = deque(maxlen=90)
        self._eye, self._time, self._ahead = Eye(profile), 0.0, 0.0

    @property
    def camera(self) -> Camera:
        return self._eye.camera

    def near_hazard(self, seconds: float) -> bool:
        """Whether lava or the like has lain near within so many seconds."""
        last = self._survey.hazard_frame if isinstance(self._survey, SolidSurvey) else -math.inf
        return self.frames - last < seconds * self.profile.motion.tick_rate

    def dare(self, daring: bool) -> None:
        """In true 3D, let the map lead over safe drops, or keep the body off every ledge."""
        if isinstance(self._survey, SolidSurvey):
            self._survey.daring = daring

    def clear_ahead(self) -> float:
        """Metres to what stands straight before the eye; endless if it is too far to tell."""
        return self._ahead if self._ahead > 0 else math.inf

    def read(self, frame: Frame) -> dict[str, Any]:
        """The HUD's numbers alone, which leaves the map as it is."""
        color = self._eye.accept(frame)
        numbers = self._eye.hud.read(color, self._digits)
        return {name: numbers.get(name) for name in NUMBERS}

    def see(self, frame: Frame, controls: Controls | None = None) -> Percepts:
        """`controls` are those sent since the last frame seen, if they are known."""
        watch = Stopwatch()
        color, elapsed = self._eye.accept(frame), frame.time - self._time
        self.frames, self._time = self.frames + 1, frame.time
        numbers = self.read(frame)
        if numbers["score"] is not None and numbers["rival_score"] is not None:
            self.memory.restock = self.profile.restock
        black = self._eye.hud.black_level(color)
        self._blacks.append(black)
        flashing = black > min(self._blacks) + 6
        watch.lap("hud")

        _, depth, camera, grain, _, found = sight = self._eye.look(frame)
        self._ahead = float(depth[len(depth) // 2, depth.shape[1] // 2])
        watch.lap("candidates")
        verdict = self._cascade.judge(color, depth, found, camera, watch)

        passable = np.zeros(len(found.boxes) + 1, np.bool_)
        passable[verdict.survivors + 1] = verdict.logits.argmax(axis=1) > 0
        self._survey.locate(sight, passable, controls, elapsed)
        if self.odometer.lost:
            self.memory.things.clear()
        x, y, yaw = pose = self.odometer.pose
        watch.lap("pose")
        tracked = self._tracker.update(found, verdict, camera, grain, pose, frame.time, self.odometer.tilt)
        watch.lap("tracking")

        self._survey.map(sight, passable, flashing, self.frames)
        self.tile = self.tiles.visit(x, y)
        watch.lap("map")
        camera = camera._replace(
            horizon=camera.horizon + camera.focal_down * math.tan(math.radians(self.odometer.pitch))
        )
        self.memory.update([pair for pair in tracked if self._survey.belongs(*pair)], depth, camera, pose, frame.time)
        watch.lap("memory")
        self.recogniser.advance()
        watch.lap("recognition")

        percepts = Percepts(
            frame.time, Pose(x, y, wrap(math.degrees(yaw))), self.odometer.velocity,
            objects=[seen for seen, _ in tracked], recognised=self.recogniser.level is not None,
            timings=watch.seconds, cascade=verdict.counts, height=self.odometer.height, pitch=self.odometer.pitch,
            **numbers,
        )  # fmt: skip
        for name, perceive in self._custom.items():
            try:
                percepts.custom[name] = perceive(frame, percepts)
            except Exception as error:
                raise InputError(f"perception {name}: {blame(error)}") from error
            watch.lap(name)
        return percepts
