"""The knowledge base: what is so now, what has been, and who else is here."""

import bisect
import cmath
import math
from collections import defaultdict, deque
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...contract import Controls
from ...contract.copying import Restartable
from ...contract.things import FIXTURES, PICKUPS, Object, place_of, wrap
from ...navigation.distances import measure_routes
from ...navigation.ground import SAFE, room_along
from ...navigation.sight import sight_along
from ...vision.perception import Perception
from ...vision.percepts import Percepts
from ...world.floors import CELL, PAD, floor_near
from ...world.geometry import Point, Spot, placed
from ...world.things import SURE, Thing
from ...world.tiles import NEIGHBOURS
from ..strategy.opponent import OpponentWatch
from .arms import Arms
from .barrels import Barrels
from .damage import Damage
from .dolls import Dolls
from .missiles import impact
from .placed_traces import PlacedTraces, TraceLibrary
from .points import Points
from .social import SocialModel
from .statues import Statues

HISTORY = 60.0
STUCK_RADIUS = 0.5
FULL, LEAST_JOLT, JOLT_SECONDS = 100, 1.5, 0.15
"""Health above which it may drain by itself; and the degrees by which a hit jolts the view, within so long."""
SHOVE = 0.03
"""Metres by which a hit must push the bot to tell where it came from."""


class Moment(NamedTuple):
    """The beliefs of one frame."""

    percepts: Percepts
    enemies: list[Object]
    tile: int
    neighbours: list[str]
    speed: float
    since_hurt: float
    stuck: float
    kills: int
    to_goal: float | None
    mapped: float
    hurt_from: float | None = None
    enemy_strategy: str | None = None
    swimming: bool = False
    weapon: int | None = None
    on_harm: bool = False
    dealt: float = 0.0
    taken: int = 0
    owned: frozenset[int] = frozenset()
    impact: float | None = None


class Course(NamedTuple):
    """A straight line through an object's sightings, carried on to now."""

    x: float
    y: float
    vx: float
    vy: float
    seconds: float
    """From the first sighting to the last."""


class WorldModel:
    """The present. Each frame overwrites it."""

    def __init__(self, perception: Perception) -> None:
        self._perception, self.profile = perception, perception.profile
        self.now = Moment(Percepts(), [], 0, ["unknown"] * 4, 0.0, math.inf, 0.0, 0, None, 0.0)
        self._health: int | None = None
        self._anchor = (0.0, 0.0)
        self._shove, self._statues = 0j, Statues() if perception.profile.view.things == "models" else None
        self._jolt, self._damage = 0j, Damage(self.profile.motion.radius)
        self.arms, self.watch = Arms(self.profile.weapons), OpponentWatch(perception.world.things, self.profile)
        self.barrels, self._dolls = Barrels(), Dolls(dolls) if (dolls := self.profile.view.dolls) else None
        self.spot: Spot = (0.0, 0.0, 0.0)
        """Where the feet are, on the map's floor if that is near."""

    def revise(self, percepts: Percepts, sent: Controls) -> None:
        before, vision, here = self.now, self._perception, percepts.pose[:2]
        elapsed = percepts.time - before.percepts.time
        hurt = percepts.health is not None and self._health is not None and percepts.health < self._health
        hurt &= not (percepts.health and percepts.health >= FULL and percepts.health + 1 == self._health)
        self._health = self._health if percepts.health is None else percepts.health
        self.arms.revise(percepts, sent)
        self.barrels.revise(percepts)
        percepts = self._without_statues(percepts, elapsed * sent.fire)
        self._damage.revise(percepts, self.arms.weapon)
        world, step = vision.world, float(self.profile.motion.step_height)
        height, harm = floor_near(world.floors.columns, float(here[0]), float(here[1]), float(percepts.height), step)
        self.spot = (float(here[0]), float(here[1]), height)
        stuck = before.stuck + elapsed
        if math.dist(here, self._anchor) > STUCK_RADIUS or math.hypot(sent.forward, sent.strafe) < 0.3:
            self._anchor, stuck = here, 0.0
        if hurt or before.since_hurt == 0:
            self._shove = complex(*vision.estimator.surprise) + (0 if hurt else self._shove)
        self._note_jolt(0.0 if hurt else before.since_hurt + elapsed, percepts.pose.yaw)
        living = {enemy.id for enemy in before.enemies}
        fallen = sum(seen.kind == "corpse" and seen.id in living for seen in percepts.objects)
        goals = [(goal.x, goal.y) for goal in world.things.present("goal")]
        tile, neighbours = vision.tile, world.tiles.around(vision.tile)
        for x, y in goals:
            if (offset := (round(x) - tile.x, round(y) - tile.y)) in NEIGHBOURS:
                neighbours[NEIGHBOURS.index(offset)] = "goal"
        self.now = Moment(
            percepts=percepts,
            enemies=[seen for seen in percepts.objects if seen.kind == "enemy"],
            tile=tile.id,
            neighbours=neighbours,
            speed=math.hypot(*percepts.velocity),
            since_hurt=0.0 if hurt else before.since_hurt + elapsed,
            stuck=stuck,
            kills=before.kills + fallen if percepts.kills is None else percepts.kills,
            to_goal=min((math.dist(here, goal) for goal in goals), default=None),
            mapped=len(world.floors.patches) * CELL,
            hurt_from=math.degrees(cmath.phase(source)) if abs(source := self._jolt or -self._shove) > SHOVE else None,
            enemy_strategy=self.watch.revise(percepts, hurt),
            swimming=vision.wading.swimming,
            weapon=self.arms.in_hand,
            on_harm=0 < harm < PAD,
            dealt=self._damage.dealt,
            taken=self._damage.taken,
            owned=self.arms.owned(),
            impact=impact(percepts, self.profile.motion.radius),
        )

    def _note_jolt(self, since_hurt: float, yaw: float) -> None:
        """A hit throws the head back from where it came, which tells more than its shove."""
        jolt, self._jolt = complex(*self._perception.estimator.tilting.jolt), self._jolt * (since_hurt > 0)
        if since_hurt < JOLT_SECONDS and abs(jolt) > max(LEAST_JOLT, abs(self._jolt)):
            self._jolt = jolt * cmath.rect(1.0, math.radians(yaw))

    def _without_statues(self, percepts: Percepts, fired: float) -> Percepts:
        """They and dolls are taken out here, so that no belief, skill or rule meets them."""
        if not (self._statues or self._dolls):
            return percepts
        enemies = [seen for seen in percepts.objects if seen.kind == "enemy"]
        alive = self._dolls.sift(enemies, percepts) if self._dolls else enemies
        if self._statues:
            known = self._perception.world.things.all if alive else ()
            pickups = [(t.x, t.y) for t in known if t.kind in PICKUPS and t.sightings >= SURE and not t.gone]
            alive = self._statues.sift(alive, percepts, fired, pickups)
        statues = {seen.id for seen in enemies} - {seen.id for seen in alive}
        self._perception.things.ignored = statues
        return replace(percepts, objects=[seen for seen in percepts.objects if seen.id not in statues])

    def room(self, yaw: float, most: float) -> float:
        """Metres that the map leaves free for the body in a direction."""
        end = placed((*self.spot[:2], math.radians(yaw)), most, 0.0)
        return room_along(self._perception.world.floors.columns, self.spot, *end, SAFE)

    def in_sight(self, start: Point, end: Point) -> bool:
        """Whether the map has nothing between two places at the height of the eye."""
        eye = self.spot[2] + 0.9 * self.profile.view.eye_height
        return sight_along(self._perception.world.floors.columns, *start, *end, eye)

    def seen(self, kind: str | None) -> list[dict[str, Any]]:
        percepts = self.now.percepts
        return [
            {
                "id": seen.id,
                "kind": seen.kind,
                "species": seen.species,
                "distance": seen.distance,
                "bearing": seen.bearing,
                "elevation": seen.elevation,
            }
            | dict(
                zip(("x", "y", "vx", "vy"), (*place_of(seen, percepts.pose), *(seen.velocity or (0, 0))), strict=True)
            )
            for seen in percepts.objects
            if kind in (None, seen.kind)
        ]


class MentalModel(Restartable):
    """The past: recent moments, the map, and the things in it."""

    PASSING = ("_measuring",)

    def __init__(self, perception: Perception, world: WorldModel, social: SocialModel, traces: TraceLibrary) -> None:
        self.map, self.tiles, self.things = perception.world, perception.world.tiles, perception.world.things
        self.points, self.traces = Points(self.things, perception.profile.points), PlacedTraces(traces, self.map)
        self._perception, self._world, self._social = perception, world, social
        self._history: deque[Moment] = deque()
        self.restart()

    def restart(self) -> None:
        self._measuring = measure_routes(self.map, lambda: self._world.spot)

    def revise(self) -> None:
        self._history.append(now := self._world.now)
        self.points.revise(now.percepts)
        self.traces.advance()
        next(self._measuring)
        while now.percepts.time - self._history[0].percepts.time > HISTORY:
            self._history.popleft()

    def ago(self, seconds: float) -> Moment | None:
        """The moment that long ago, or the episode's first."""
        if seconds > HISTORY or not self._history:
            return None
        wanted = self._world.now.percepts.time - seconds + 1e-6
        return self._history[max(bisect.bisect(self._history, wanted, key=lambda then: then.percepts.time) - 1, 0)]

    def courses(self, kind: str, seconds: float) -> dict[int | None, Course]:
        """By id, for whatever was seen at least three times lately, in view or not.

        Without depth, a missile's last sighting has weighed all the others already.
        """
        filtered = kind == "projectile" and not self._perception.profile.depth
        now, sightings = self._world.now.percepts.time, defaultdict(list)
        for then in reversed(self._history):
            if now - then.percepts.time > seconds:
                break
            for seen in then.percepts.objects:
                if seen.kind == kind:
                    place = place_of(seen, then.percepts.pose)
                    sightings[seen.id].append((then.percepts.time - now, *place, *(seen.velocity or (0.0, 0.0))))
        courses = {}
        for number, rows in sightings.items():
            (ago, x, y, vx, vy), span = rows[0], rows[0][0] - rows[-1][0]
            if len(rows) >= 3 and filtered:
                courses[number] = Course(x - vx * ago, y - vy * ago, vx, vy, span)
            elif len(rows) >= 3 and span > 0:
                table = np.array(rows)[:, :3]
                mean = table.mean(axis=0)
                moments = (table[:, 0] - mean[0]) @ (table - mean)
                velocity = moments[1:] / moments[0]
                x, y = (mean[1:] - velocity * mean[0]).tolist()
                courses[number] = Course(x, y, float(velocity[0]), float(velocity[1]), span)
        return courses

    def recall(self, kind: str | None) -> list[dict[str, Any]]:
        things = [self._describe(thing) for thing in self.things.present(kind)]
        return sorted(things, key=lambda thing: (thing["route"], thing["distance"]))

    def _describe(self, thing: Thing) -> dict[str, Any]:
        percepts = self._world.now.percepts
        dx, dy = thing.x - percepts.pose.x, thing.y - percepts.pose.y
        told = {"id": thing.id, "kind": thing.kind, "species": thing.species, "x": thing.x, "y": thing.y}
        told |= {
            "z": None if math.isnan(thing.z) else thing.z,
            "distance": math.hypot(dx, dy),
            "bearing": wrap(math.degrees(math.atan2(dy, dx)) - percepts.pose.yaw),
            "age": math.inf if thing.seen_at is None else percepts.time - thing.seen_at,
            "route": math.inf if thing.route is None else thing.route,
            "on_harm": 0 < floor_near(self.map.floors.columns, float(thing.x), float(thing.y), thing.z, 0.5)[1] < PAD,
        }
        if thing.kind in FIXTURES:
            told |= {"tries": thing.tries.count, "worked": thing.tries.successes}
        return told | self._of_point(thing) if thing.kind == "point" else told

    def _of_point(self, point: Thing) -> dict[str, Any]:
        points = self.points
        return {"species": points.owner(point), "ours": points.ours(point), "mate_route": self._social.route_to(point)}


class KnowledgeBase:
    def __init__(
        self, perception: Perception, social: SocialModel | None = None, traces: TraceLibrary | None = None
    ) -> None:
        self.world = WorldModel(perception)
        self.social = social or SocialModel()
        self.mental = MentalModel(perception, self.world, self.social, traces or TraceLibrary())
