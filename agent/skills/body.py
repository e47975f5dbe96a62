"""What a skill has to work with: beliefs, and a way to turn intentions into controls."""

import math
import random
from typing import Any

import numpy as np

from ...contract import Controls, Profile
from ...contract.frame import clamp
from ...contract.profile import Weapon
from ...contract.things import Object, Pose
from ...vision.camera import placed
from ...vision.perception import Perception, Percepts
from ...vision.routes import floor_along, room_along
from ..beliefs.knowledge import KnowledgeBase
from .steering import against_drift, push, turn_towards

Point = tuple[float, float]
REPORTED_RANGE = 18.0
GAZE, DOWN, WARY = -8.0, -30.0, 2.5
"""Degrees of pitch at rest, and when the known floor ends within so many metres."""
CAREFUL, CAREFUL_SECONDS = 0.5, 4.0
"""The share of top speed kept to for so long after a hazard was in view."""
HOP_SECONDS = 0.35
"""A body that has made no way for this long jumps, if it can."""


class Tactic:
    """Stands in for the scripted footwork and aim of `fight`."""

    def move(self, body: "Body", enemy: Object | None, gun: Weapon, towards: float) -> float | None:
        """The heading to run along, or None to stand. `enemy` is None while it is hidden."""
        raise NotImplementedError

    def target(self, body: "Body", enemy: Object, gun: Weapon) -> Point | None:
        """Where to aim; None leaves it to the usual leading."""
        return None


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
        self.looked_round = 0.0
        """Degrees turned on the spot at a frontier, kept across timeouts."""
        self.fired_at = -math.inf
        """When the trigger was pulled for the latest aimed shot."""
        self.pushed: list[tuple[Point, bool]] = []
        """The walls tried as doors, and whether each gave way."""
        self.stuck_at: list[tuple[Point, float]] = []
        """Where and when it last tried to get unstuck."""
        self._weave = (1, 0.0)
        self.tactic: Tactic | None = None
        self.waver: float | None = None
        """For a bot whose aim is limited, its present error in standard deviations."""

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
        return self.pose.yaw + self.perception.odometer.owed

    @property
    def looks(self) -> bool:
        """Whether it must aim up and down."""
        return self.profile.view.solid and "look" in self.profile.motion.controls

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

    def threat(self) -> float | None:
        """The heading to an enemy that the bot or a team-mate has just seen, or else to whoever has just hit it."""
        now = self.knowledge.world.now
        for enemy in reversed(self.perception.memory.present("enemy")):
            near = not enemy.told or (enemy.route or math.inf) < REPORTED_RANGE
            if now.percepts.time - (enemy.seen_at or 0) < min(0.7 if enemy.told else 0.4, now.since_hurt) and near:
                return self.heading_to((enemy.x, enemy.y))
        if now.since_hurt > 0.9:
            return None
        return self.pose.yaw + 90 if now.hurt_from is None else now.hurt_from

    def weave(self) -> int:
        """1 or -1, changing three or four times a second."""
        if self.percepts.time >= self._weave[1]:
            self._weave = (-self._weave[0], self.percepts.time + self.rng.uniform(0.2, 0.35))
        return self._weave[0]

    def along(self, heading: float, metres: float, start: Point | None = None) -> Point:
        return placed((*(start or self.here), math.radians(heading)), metres, 0.0)

    def room(self, heading: float, most: float, start: Point | None = None) -> float:
        """Metres that the map leaves free in a direction. Where one can fall, only known floor is free."""
        line = (self.perception.grid.layers, *(start or self.here), *self.along(heading, most, start))
        return min(room_along(*line), floor_along(*line)) if self.profile.view.solid else room_along(*line)

    def steer(
        self,
        heading: float = 0.0,
        speed: float = 0.0,
        face: float | None = None,
        fire: bool = False,
        weapon: int | None = None,
        pitch: float | None = None,
    ) -> Controls:
        """Controls that move along `heading` at `speed` and turn to `face` and `pitch`: degrees, in its frame."""
        motion, yaw, velocity = self.profile.motion, self.aim_yaw, self.percepts.velocity
        turning = 1 / motion.tick_rate if motion.mouse else self.elapsed
        speed, held = min(speed, motion.speed), self.perception.odometer.turn_held
        if self.looks:
            heading, speed, pitch = self._watch_step(heading, speed, pitch)
        if speed and "forward" in motion.controls and "strafe" not in motion.controls and face in (None, heading):
            face = against_drift(heading, speed, velocity)
        elif speed and face is None and not motion.reverse:
            face = heading
        turn = 0.0 if face is None else turn_towards(motion, face - yaw, held, turning)
        wanted = placed((0.0, 0.0, math.radians(heading)), speed, 0.0)
        wanted = self._braked(wanted) if self.profile.view.solid else wanted
        forward, left = push(motion, wanted, velocity, yaw + turn * motion.rate_after(held) * turning, self.elapsed)
        look = clamp(((pitch or 0.0) - self.percepts.pitch) / (motion.turn_rate * turning)) if self.looks else 0.0
        now = self.knowledge.world.now
        jump = "jump" in motion.controls and (now.swimming or (now.stuck > HOP_SECONDS and not self.sent.jump))
        return Controls(forward, left, turn, look, fire, jump=jump, weapon=weapon)

    def _watch_step(self, heading: float, speed: float, pitch: float | None) -> tuple[float, float, float]:
        """Slow down near a hazard. Where the known floor is about to end, look down; at its end, go along the edge."""
        motion, grid = self.profile.motion, self.perception.grid
        if self.perception.near_hazard(CAREFUL_SECONDS):
            speed = min(speed, CAREFUL * motion.speed)
        floor = floor_along(grid.layers, *self.here, *self.along(heading, WARY)) if speed else WARY
        unknown = floor < WARY and grid.evidence_at(*self.along(heading, floor + 0.1)) == 0
        if pitch is None:
            pitch = self.percepts.pitch + 0.25 * ((DOWN if unknown else GAZE) - self.percepts.pitch)
        if unknown and floor < motion.radius:
            ways = (heading + aside for aside in (30, -30, 60, -60, 90, -90))
            way = next((h for h in ways if floor_along(grid.layers, *self.here, *self.along(h, 1.0)) > 0.9), None)
            heading, speed = (heading, 0.0) if way is None else (way, speed)
        return heading, min(speed, motion.speed * (0.4 + 0.6 * floor / WARY)) if unknown else speed, pitch

    def _braked(self, wanted: Point) -> Point:
        """Push back, if the body is sliding towards the end of the floor faster than it can stop."""
        (x, y), (vx, vy), lag = self.here, self.percepts.velocity, 1.4 * self.profile.motion.lag
        speed, slide = math.hypot(vx, vy), (x + vx * lag, y + vy * lag)
        if speed < 3 or floor_along(self.perception.grid.layers, x, y, *slide) >= 0.99 * speed * lag:
            return wanted
        onward = max((wanted[0] * vx + wanted[1] * vy) / speed, 0.0) / speed + 1
        return wanted[0] - onward * vx, wanted[1] - onward * vy

    def approach(self, place: Point, face: float | None = None) -> Controls:
        """Controls that come to rest on a place."""
        rate = min(0.27 / self.elapsed, 1.1 / self.profile.motion.lag)
        return self.steer(self.heading_to(place), math.dist(self.here, place) * rate, face)
