"""Turns a wanted heading and speed into controls, and keeps the body off edges that it would not survive."""

import math

from ...contract import Controls
from ...contract.frame import clamp
from ...contract.profile import Motion
from ...contract.things import wrap
from ...navigation.ground import SAFE, floor_along, footing_near, room_along
from ...navigation.landing import steer_down
from ...vision.perception import Perception
from ...vision.pose.motion import predict
from ...world.floors import BLOCKED, CELL, EDGE, UNKNOWN, floor_near
from ...world.geometry import Point, Spot, placed
from ..beliefs.knowledge import WorldModel
from .steering import against_drift, push, turn_towards

GAZE, DOWN, WARY = -8.0, -30.0, 2.5
"""Degrees of pitch at rest, and when the known floor ends within so many metres."""
CAREFUL, CAREFUL_SECONDS, DEADLY = 0.7, 2.0, 30.0
"""The share of top speed kept to for so long after floor was in view that takes this much health a second."""
CREEP, FLIGHT = 0.4, 9.0
"""The share of top speed at the very end of the floor; and metres that a run off steep stairs may carry."""
UPRIGHT = 4.0
"""Metres a second over the ground, under which a throw is straight up."""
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
        self.deadly = self._motion.harm_rate >= DEADLY

    @property
    def near_deadly_floor(self) -> bool:
        return self.deadly and self._perception.since_harm_seen < CAREFUL_SECONDS

    def room(self, start: Spot, end: Point) -> float:
        """Metres that the map leaves free along a line. Where a fall hurts, only known floor is free."""
        columns = self._perception.world.floors.columns
        free = room_along(columns, start, *end, SAFE)
        return min(free, floor_along(columns, start, *end)[0]) if self.wary else free

    def move(self, heading: float, speed: float, face: float | None, elapsed: float, daring: bool) -> Controls:
        """Forward, strafe, turn and run. A `daring` body goes over edges."""
        motion, estimator, velocity = self._motion, self._perception.estimator, self._beliefs.now.percepts.velocity
        yaw, speed = self._beliefs.now.percepts.pose.yaw + estimator.owed, min(speed, motion.top_speed)
        if self.wary and estimator.airborne and (self._perception.journeys.flying or not daring):
            heading, speed, daring = *self._glide(velocity, yaw), True
        elif self.wary and not daring:
            heading, speed = self._watch_step(heading, speed)
        if speed and "forward" in motion.controls and "strafe" not in motion.controls and face in (None, heading):
            face = against_drift(heading, speed, velocity)
        elif speed and face is None and not motion.reverse:
            face = heading
        wanted, error = placed((0.0, 0.0, math.radians(heading)), speed, 0.0), 0.0 if face is None else wrap(face - yaw)
        hurried = speed > 0.8 * motion.speed or math.dist(wanted, velocity) > 0.4 * motion.speed
        run = "run" in motion.controls and (hurried or ("turn" in motion.keys and abs(error) > WIDE_TURN))
        most = motion.rate_after(estimator.turn_held, run) * self._turning(elapsed)
        turn = turn_towards(motion, error, most)
        for sent in estimator.waiting:
            velocity = predict(motion, (0.0, 0.0, math.radians(yaw)), velocity, 0, sent, elapsed)[1]
        if estimator.airborne:  # keys can only bend a flight
            velocity = (0.0, 0.0)
        elif self.wary and not daring:
            wanted = self._braked(wanted, velocity, (len(estimator.waiting) + 1) * elapsed)
        forward, left = push(motion, wanted, velocity, yaw + turn * most, elapsed, run)
        return Controls(forward, left, turn, run=run)

    def look(self, pitch: float | None, heading: float | None, elapsed: float) -> float:
        """With no `pitch` asked for, it looks down where the known floor is about to end along its `heading`.

        It does so too where the sky fills the view, since it would lose its place just where that is deadly.
        """
        now = self._beliefs.now.percepts.pitch
        if pitch is None:
            floor, met = (WARY, 0) if heading is None else self._floor(heading, WARY)[:2]
            unknown = met == UNKNOWN or (met == EDGE and floor < self._motion.radius)
            lowered = unknown or self._perception.estimator.continuity.sparse
            pitch = now + 0.25 * ((DOWN if lowered else GAZE) - now)
        return clamp((pitch - now) / (self._motion.turn_rate * self._turning(elapsed)))

    def hops(self, jumped: bool) -> bool:
        now = self._beliefs.now
        return "jump" in self._motion.controls and (now.swimming or (now.stuck > HOP_SECONDS and not jumped))

    def _glide(self, velocity: Point, yaw: float) -> tuple[float, float]:
        """A pad is aimed for a body that lets itself be thrown. But one that throws straight up needs a push."""
        perception, motion, speed = self._perception, self._motion, math.hypot(*velocity)
        flight = (perception.estimator.eye[:3], (*velocity, perception.estimator.climb))
        way, room = steer_down(perception.world.floors.columns, *flight, motion.speed, motion.gravity)
        if perception.journeys.flying and (room < 0 or flight[1][2] > 0):
            course = math.degrees(math.atan2(velocity[1], velocity[0])) if speed > 1 else yaw
            return course, motion.speed * (speed < UPRIGHT)
        return (yaw, 0.0) if math.isnan(way) else (math.degrees(way), motion.speed)

    def _turning(self, elapsed: float) -> float:
        return 1 / self._motion.tick_rate if self._motion.mouse else elapsed

    def _floor(self, heading: float, metres: float) -> tuple[float, int, float]:
        spot = self._beliefs.spot
        end = placed((*spot[:2], math.radians(heading)), metres, 0.0)
        return floor_along(self._perception.world.floors.columns, spot, *end)

    def _watch_step(self, heading: float, speed: float) -> tuple[float, float]:
        """Slow down near deadly floor, and where the known floor is about to end. At its end, go along the edge."""
        motion = self._motion
        speed = min(speed, CAREFUL * motion.speed) if self.near_deadly_floor else speed
        perched = self._floor(heading, 0.0)[1] in (UNKNOWN, EDGE)
        if perched and (way := self._off_perch(heading if speed else None)) is not None:
            return way, CREEP * motion.speed
        speed = min(speed, self._downhill(heading))
        floor, met = self._floor(heading, WARY)[:2] if speed else (WARY, 0)
        if met not in (UNKNOWN, EDGE):
            return heading, speed
        if floor < (CELL if met == EDGE else motion.radius):
            ways = (heading + aside for aside in (30, -30, 60, -60, 90, -90))
            way = next((way for way in ways if self._floor(way, 1.0)[0] > 0.7), None)
            way = self._back_from_edge() if way is None and met == EDGE else way
            heading, speed = (heading, 0.0) if way is None else (way, speed)
        return heading, min(
            speed, motion.speed * (CREEP + (1 - CREEP) * floor / (WARY if met == UNKNOWN else WARY / 2))
        )

    def _downhill(self, heading: float) -> float:
        """A runner flies off steep stairs, and cannot brake. At this speed it comes to rest on the floor below them."""
        motion, (floor, met, height) = self._motion, self._floor(heading, FLIGHT)
        if met not in (UNKNOWN, EDGE) or not (fall := self._beliefs.spot[2] - height) > motion.step_height:
            return math.inf
        seconds = math.sqrt(2 * fall / motion.gravity) + 2 * motion.lag
        return max((floor - 2 * motion.radius) / seconds, CREEP * motion.speed)

    def _off_perch(self, wanted: float | None) -> float | None:
        """A body can stand with its middle beyond an edge. It steps back, unless there is floor just below."""
        (x, y, z), columns = self._beliefs.spot, self._perception.world.floors.columns
        below, harm = floor_near(columns, x, y, z, 1.6 * self._motion.step_height)
        return wanted if below < z and harm <= 0 else self._back_from_edge()

    def _back_from_edge(self) -> float | None:
        spot = self._beliefs.spot
        x, y = footing_near(self._perception.world.floors.columns, *spot)
        return math.degrees(math.atan2(y - spot[1], x - spot[0])) if math.dist((x, y), spot[:2]) > CELL / 2 else None

    def _braked(self, wanted: Point, velocity: Point, delay: float) -> Point:
        """Push back, if the body is sliding towards the end of the floor faster than it can stop."""
        (vx, vy), speed = velocity, math.hypot(*velocity)
        slide = speed * (self._motion.lag + delay)
        if speed < 3 or (met := self._floor(math.degrees(math.atan2(vy, vx)), slide)[1]) >= 0 or met == BLOCKED:
            return wanted
        onward = max((wanted[0] * vx + wanted[1] * vy) / speed, 0.0) / speed + 1
        return wanted[0] - onward * vx, wanted[1] - onward * vy
