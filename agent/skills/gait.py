"""Turns a wanted heading and speed into controls, and keeps the body off edges that it would not survive."""

import math

from ...contract import Controls
from ...contract.frame import clamp
from ...contract.profile import Motion
from ...contract.things import wrap
from ...navigation.ground import SAFE, floor_along, room_along
from ...vision.perception import Perception
from ...world.floors import UNKNOWN
from ...world.geometry import Point, Spot, placed
from ..beliefs.knowledge import WorldModel
from .steering import against_drift, push, turn_towards

GAZE, DOWN, WARY = -8.0, -30.0, 2.5
"""Degrees of pitch at rest, and when the known floor ends within so many metres."""
CAREFUL, CAREFUL_SECONDS, DEADLY = 0.5, 4.0, 30.0
"""The share of top speed kept to for so long after floor was in view that takes this much health a second."""
HOP_SECONDS = 0.35
"""A body that has made no way for this long jumps, if it can."""
WIDE_TURN = 20.0
"""Degrees from which a turn key is hurried with the run key."""


class Gait:
    def __init__(self, perception: Perception, beliefs: WorldModel) -> None:
        self._perception, self._beliefs = perception, beliefs
        self._motion: Motion = perception.profile.motion
        self.wary = not self._motion.falls_safely
        self.looks = perception.profile.view.tilts and "look" in self._motion.controls
        """Whether it must aim up and down."""
        self.sidles = {"strafe", "turn"} <= set(self._motion.controls) and self._motion.reverse and not self.wary
        """Whether it may look one way and run another."""

    @property
    def near_deadly_floor(self) -> bool:
        return self._motion.harm_rate >= DEADLY and self._perception.since_harm_seen < CAREFUL_SECONDS

    def room(self, start: Spot, end: Point) -> float:
        """Metres that the map leaves free along a line. Where a fall hurts, only known floor is free."""
        columns = self._perception.world.floors.columns
        free = room_along(columns, start, *end, SAFE)
        return min(free, floor_along(columns, start, *end)[0]) if self.wary else free

    def move(self, heading: float, speed: float, face: float | None, elapsed: float, daring: bool) -> Controls:
        """Forward, strafe, turn and run. A `daring` body goes over edges."""
        motion, estimator, velocity = self._motion, self._perception.estimator, self._beliefs.now.percepts.velocity
        yaw, speed = self._beliefs.now.percepts.pose.yaw + estimator.owed, min(speed, motion.top_speed)
        if self.wary and not daring:
            heading, speed = self._watch_step(heading, speed)
        if speed and "forward" in motion.controls and "strafe" not in motion.controls and face in (None, heading):
            face = against_drift(heading, speed, velocity)
        elif speed and face is None and not motion.reverse:
            face = heading
        wanted, error = placed((0.0, 0.0, math.radians(heading)), speed, 0.0), 0.0 if face is None else wrap(face - yaw)
        wanted = self._braked(wanted) if self.wary and not daring else wanted
        hurried = speed > 0.8 * motion.speed or math.dist(wanted, velocity) > 0.4 * motion.speed
        run = "run" in motion.controls and (hurried or ("turn" in motion.keys and abs(error) > WIDE_TURN))
        most = motion.rate_after(estimator.turn_held, run) * self._turning(elapsed)
        turn = turn_towards(motion, error, most)
        forward, left = push(motion, wanted, velocity, yaw + turn * most, elapsed, run)
        return Controls(forward, left, turn, run=run)

    def look(self, pitch: float | None, heading: float | None, elapsed: float) -> float:
        """With no `pitch` asked for, it looks down where the known floor is about to end along its `heading`."""
        now = self._beliefs.now.percepts.pitch
        if pitch is None:
            unknown = heading is not None and self._floor(heading, WARY)[1] == UNKNOWN
            pitch = now + 0.25 * ((DOWN if unknown else GAZE) - now)
        return clamp((pitch - now) / (self._motion.turn_rate * self._turning(elapsed)))

    def hops(self, jumped: bool) -> bool:
        now = self._beliefs.now
        return "jump" in self._motion.controls and (now.swimming or (now.stuck > HOP_SECONDS and not jumped))

    def _turning(self, elapsed: float) -> float:
        return 1 / self._motion.tick_rate if self._motion.mouse else elapsed

    def _floor(self, heading: float, metres: float) -> tuple[float, int]:
        spot = self._beliefs.spot
        end = placed((*spot[:2], math.radians(heading)), metres, 0.0)
        return floor_along(self._perception.world.floors.columns, spot, *end)

    def _watch_step(self, heading: float, speed: float) -> tuple[float, float]:
        """Slow down near deadly floor, and where the known floor is about to end. At its end, go along the edge."""
        motion = self._motion
        speed = min(speed, CAREFUL * motion.speed) if self.near_deadly_floor else speed
        floor, met = self._floor(heading, WARY) if speed else (WARY, 0)
        if met != UNKNOWN:
            return heading, speed
        if floor < motion.radius:
            ways = (heading + aside for aside in (30, -30, 60, -60, 90, -90))
            way = next((way for way in ways if self._floor(way, 1.0)[0] > 0.9), None)
            heading, speed = (heading, 0.0) if way is None else (way, speed)
        return heading, min(speed, motion.speed * (0.4 + 0.6 * floor / WARY))

    def _braked(self, wanted: Point) -> Point:
        """Push back, if the body is sliding towards the end of the floor faster than it can stop."""
        vx, vy = self._beliefs.now.percepts.velocity
        speed = math.hypot(vx, vy)
        slide = speed * 1.4 * self._motion.lag
        if speed < 3 or self._floor(math.degrees(math.atan2(vy, vx)), slide)[0] >= 0.99 * slide:
            return wanted
        onward = max((wanted[0] * vx + wanted[1] * vy) / speed, 0.0) / speed + 1
        return wanted[0] - onward * vx, wanted[1] - onward * vy
