"""What a skill has to work with: beliefs, and a way to turn intentions into controls."""

import math
import random
from typing import Any, NamedTuple

import numpy as np

from ...contract import Controls, Profile
from ...contract.frame import clamp
from ...contract.things import Object, Pose, wrap
from ...vision.camera import placed
from ...vision.perception import Perception, Percepts
from ...vision.routes import room_along
from ..knowledge import KnowledgeBase, place_of

Point = tuple[float, float]
TARGET_RADIUS = 0.33
"""A shot is worth firing if it would pass this near the middle of an enemy."""


class Aim(NamedTuple):
    heading: float
    on_target: bool


class Body:
    def __init__(self, profile: Profile, perception: Perception, knowledge: KnowledgeBase, rng: random.Random) -> None:
        self.profile, self.perception, self.knowledge, self.rng = profile, perception, knowledge, rng
        self.sent = Controls()
        self.elapsed = 1 / profile.motion.tick_rate
        """Seconds that the next controls are expected to hold for."""
        self.route: np.ndarray | None = None
        """The route being followed, for the viewer."""
        self.dead_ends: list[Point] = []
        """Frontiers that could not be cleared."""

    @property
    def percepts(self) -> Percepts:
        return self.knowledge.world.now.percepts

    @property
    def pose(self) -> Pose:
        return self.percepts.pose

    @property
    def here(self) -> Point:
        return self.percepts.pose[:2]

    def locate(self, target: Any) -> Point | None:
        """The place of an object, a `{x=, y=}`, a tile id, or the nearest remembered thing of a kind."""
        if isinstance(target, str):
            target = next(iter(self.knowledge.mental.recall(target)), None)
        if target is None:
            return None
        if isinstance(target, dict) and all(isinstance(target.get(axis), int | float) for axis in "xy"):
            if abs(target["x"]) + abs(target["y"]) < 1e5:
                return float(target["x"]), float(target["y"])
        elif isinstance(target, int | float) and target in range(len(tiles := self.perception.tiles.tiles)):
            return float(tiles[int(target)].x), float(tiles[int(target)].y)
        raise ValueError(f"a target is an object, a kind, a tile id or {{x=, y=}}, not {target!r:.60}")

    def heading_to(self, place: Point) -> float:
        return math.degrees(math.atan2(place[1] - self.pose.y, place[0] - self.pose.x))

    def along(self, heading: float, metres: float) -> Point:
        return placed((*self.here, math.radians(heading)), metres, 0.0)

    def room(self, heading: float, most: float) -> float:
        """Metres that the map leaves free in a direction."""
        return room_along(self.perception.grid.layers, *self.here, *self.along(heading, most))

    def steer(
        self,
        heading: float = 0.0,
        speed: float = 0.0,
        face: float | None = None,
        fire: bool = False,
        weapon: int | None = None,
    ) -> Controls:
        """Controls that move along `heading` at `speed` while turning to `face`. Degrees, in the bot's frame."""
        motion, yaw = self.profile.motion, self.pose.yaw
        turn = 0.0 if face is None else clamp(wrap(face - yaw) / (motion.turn_rate * self.elapsed))
        wanted = placed((0.0, 0.0, math.radians(heading)), min(speed, motion.speed), 0.0)
        # Push against the error in velocity, as hard as the time between frames allows.
        gain = max(0.7 * motion.lag / self.elapsed - 0.5, 0.0)
        push = [want + gain * (want - have) for want, have in zip(wanted, self.percepts.velocity, strict=True)]
        forward, left = placed((0.0, 0.0, -math.radians(yaw + turn * motion.turn_rate * self.elapsed)), *push)
        scale = max(motion.speed, math.hypot(forward, left))
        return Controls(forward / scale, left / scale, turn, fire=fire, weapon=weapon)

    def approach(self, place: Point, face: float | None = None) -> Controls:
        """Controls that come to rest on a place."""
        return self.steer(self.heading_to(place), math.dist(self.here, place) * 0.27 / self.elapsed, face)

    def aim(self, enemy: Object, projectile_speed: float = 0.0) -> Aim:
        """Where to face, allowing for both bodies' motion, and whether the next tick's turn gets there."""
        (x, y), (vx, vy), own = place_of(enemy, self.pose), enemy.velocity or (0.0, 0.0), self.percepts.velocity
        flight = enemy.distance / projectile_speed if projectile_speed else 0.0
        tick = 1 / self.profile.motion.tick_rate
        heading = self.heading_to((x + vx * flight - own[0] * tick, y + vy * flight - own[1] * tick))
        slack = math.degrees(math.atan2(TARGET_RADIUS, enemy.distance))
        return Aim(heading, abs(wrap(heading - self.pose.yaw)) < slack + 0.9 * self.profile.motion.turn_rate * tick)
