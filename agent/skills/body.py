"""What a skill has to work with: beliefs, and a way to turn intentions into controls."""

import math
import random
from dataclasses import replace
from typing import Any

from ...contract import Controls
from ...contract.profile import Weapon
from ...contract.things import Object, Pose
from ...vision.perception import Perception
from ...vision.percepts import Percepts
from ...world.geometry import Point, Spot, placed
from ..beliefs.knowledge import KnowledgeBase
from .gait import Gait
from .notes import Notes, Trigger

FIRM = 1.0
"""A wall that is guessed from afar, or at a slant, never weighs so much."""


class Tactic:
    """Stands in for the scripted footwork and aim of `fight`."""

    def move(self, body: "Body", enemy: Object | None, gun: Weapon, towards: float) -> float | None:
        """The heading to run along, or None to stand. `enemy` is None while it is hidden."""
        raise NotImplementedError

    def target(self, body: "Body", enemy: Object, gun: Weapon) -> Point | None:
        """Where to aim; None leaves it to the usual leading."""
        return None


class Body:
    def __init__(self, perception: Perception, knowledge: KnowledgeBase, rng: random.Random) -> None:
        self.profile, self.perception, self.knowledge, self.rng = perception.profile, perception, knowledge, rng
        self.map, self.gait = perception.world, Gait(perception, knowledge.world)
        self.notes, self.trigger, self.sent = Notes(), Trigger(), Controls()
        self.elapsed = 1 / self.profile.motion.tick_rate
        """Seconds that the next controls are expected to hold for."""
        self.tactic: Tactic | None = None

    @property
    def percepts(self) -> Percepts:
        return self.knowledge.world.now.percepts

    @property
    def pose(self) -> Pose:
        return self.percepts.pose

    @property
    def here(self) -> Point:
        return self.percepts.pose[:2]

    @property
    def aim_yaw(self) -> float:
        """The yaw once every turn that was sent has taken effect."""
        return self.pose.yaw + self.perception.estimator.owed

    @property
    def spot(self) -> Spot:
        return self.knowledge.world.spot

    @property
    def firm(self) -> float:
        """The weight from which a wall on the map is taken to hide no opening."""
        return 0.0 if self.perception.profile.depth else FIRM

    def locate(self, target: Any) -> Point | None:
        """The place of an object, a `{x=, y=}`, a tile id, or the nearest known thing of a kind."""
        if isinstance(target, str):
            known = self.knowledge.mental.recall(target)[:1]  # what has only just come into view is not among them
            fresh = self.knowledge.world.seen(target)[:1] if target == "enemy" or not known else []
            target = min(known + fresh, key=lambda thing: thing["distance"], default=None)
        if target is None:
            return None
        if isinstance(target, dict) and all(isinstance(target.get(axis), int | float) for axis in "xy"):
            if abs(target["x"]) + abs(target["y"]) < 1e5:
                return float(target["x"]), float(target["y"])
        elif isinstance(target, int | float) and target in range(len(tiles := self.map.tiles.tiles)):
            return float(tiles[int(target)].x), float(tiles[int(target)].y)
        raise ValueError(f"a target is an object, a kind, a tile id or {{x=, y=}}, not {target!r:.60}")

    def heading_to(self, place: Point) -> float:
        return math.degrees(math.atan2(place[1] - self.pose.y, place[0] - self.pose.x))

    def weave(self) -> int:
        return self.notes.weave(self.percepts.time, self.rng)

    def along(self, heading: float, metres: float, start: Point | None = None) -> Point:
        return placed((*(start or self.here), math.radians(heading)), metres, 0.0)

    def room(self, heading: float, most: float, start: Point | None = None) -> float:
        """Metres that the map leaves free in a direction."""
        return self.gait.room((*(start or self.here), self.spot[2]), self.along(heading, most, start))

    def steer(
        self,
        heading: float = 0.0,
        speed: float = 0.0,
        face: float | None = None,
        fire: bool = False,
        weapon: int | None = None,
        pitch: float | None = None,
        daring: bool = False,
    ) -> Controls:
        """Controls that move along `heading` at `speed` and turn to `face` and `pitch`: degrees, in its frame."""
        gait = self.gait
        look = gait.look(pitch, heading if speed else None, self.elapsed) if gait.looks else 0.0
        controls = gait.move(heading, speed, face, self.elapsed, daring)
        return replace(controls, look=look, fire=fire, jump=gait.hops(self.sent.jump), weapon=weapon)

    def approach(self, place: Point, face: float | None = None, daring: bool = False) -> Controls:
        """Controls that come to rest on a place."""
        rate = min(0.27 / self.elapsed, 1.1 / self.profile.motion.lag)
        return self.steer(self.heading_to(place), math.dist(self.here, place) * rate, face, daring=daring)
