"""The social model: what team-mates have said of themselves, and where their maps lie in the bot's own."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from ...contract.things import FIXTURES, PICKUPS, wrap
from ...vision.percepts import Percepts
from ...world.geometry import Placement, placed
from ...world.landmarks import Item, align
from ...world.things import Thing, Things
from .points import Points
from .radio import Handset

SILENCE = 2.0
"""Seconds without a message before a team-mate counts as gone."""
LANDMARKS_A_MESSAGE = 8
NEWS_SECONDS = 1.0
Place = tuple[float, float]


class Pact(NamedTuple):
    """One run of a joint plan. Sending it proposes it; sending it back accepts it."""

    proposer: int
    serial: int
    rule: int
    """A checksum of its name."""


class Report(NamedTuple):
    """A message: the sender's own beliefs, in its own frame."""

    life: int
    """The frame changes with every life."""
    place: Place
    health: int | None
    landmarks: list[Item]
    """A few, in turn."""
    points: list[tuple[float, float, str | None, float | None, float | None]]
    """Place, owner, seconds since it was seen, and metres of route."""
    enemies: list[Place]
    emptied: list[Place]
    """Where it has just found a pickup gone, or taken one."""
    claim: Place | None
    pact: Pact | None


_CODEC = TypeAdapter(Report)


@dataclass
class Mate:
    report: Report
    heard_at: float = 0.0
    landmarks: dict[tuple[str, int, int], Item] = field(default_factory=dict)
    placement: Placement | None = None
    """Its frame in the bot's."""
    compared: tuple[int, int] = (0, 0)
    """How many landmarks each map had at the last alignment."""
    routes: dict[Thing, float] = field(default_factory=dict)


class SocialModel:
    """Lasts for an episode, through the bot's deaths."""

    def __init__(self, handset: Handset | None = None) -> None:
        self._handset, self.number = handset, handset.number if handset else 0
        self._mates: dict[int, Mate] = {}
        self._life = self._told = 0
        self._time = 0.0
        self.claim: Place | None = None
        self.pact: Pact | None = None

    def respawn(self) -> None:
        self._life, self.claim, self.pact = self._life + 1, None, None
        for mate in self._mates.values():
            mate.placement, mate.compared, mate.routes = None, (0, 0), {}

    def present(self) -> dict[int, Mate]:
        """Those who are alive and were heard lately."""
        mates = sorted(self._mates.items()) if self._mates else []
        return {n: mate for n, mate in mates if self._time - mate.heard_at < SILENCE and mate.report.health != 0}

    def role(self) -> int:
        """1 for whoever proposed the joint plan, and for a bot alone."""
        if not self.pact or self.pact.proposer == self.number:
            return 1
        return 2 + sum(number < self.number and number != self.pact.proposer for number in self.present())

    def revise(self, percepts: Percepts, memory: Things, points: Points) -> None:
        self._time = percepts.time
        if not self._handset:
            return
        for number, message in self._handset.receive(percepts.time):
            self._hear(number, _CODEC.validate_json(message), percepts.pose[:2], memory, points)
        if self._handset.ready(percepts.time):
            self._handset.send(percepts.time, _CODEC.dump_json(self._report(percepts, memory, points)))

    def describe(self, percepts: Percepts) -> list[dict[str, Any]]:
        """For Lua."""
        mates = []
        for number, mate in self.present().items():
            entry: dict[str, Any] = {"id": number, "kind": "mate", "health": mate.report.health}
            entry["age"] = self._time - mate.heard_at
            if mate.placement:
                x, y = placed(mate.placement, *mate.report.place)
                dx, dy = x - percepts.pose.x, y - percepts.pose.y
                entry |= {"x": x, "y": y, "distance": math.hypot(dx, dy)}
                entry["bearing"] = wrap(math.degrees(math.atan2(dy, dx)) - percepts.pose.yaw)
                if mate.report.claim:
                    entry["claim"] = dict(zip("xy", placed(mate.placement, *mate.report.claim), strict=True))
            mates.append(entry)
        return mates

    def route_to(self, point: Thing) -> float:
        """The shortest of any team-mate's."""
        return min((mate.routes.get(point, math.inf) for mate in self.present().values()), default=math.inf)

    def _hear(self, number: int, report: Report, here: Place, memory: Things, points: Points) -> None:
        if number not in self._mates or self._mates[number].report.life != report.life:
            self._mates[number] = Mate(report)
        mate = self._mates[number]
        mate.report, mate.heard_at = report, self._time
        for kind, x, y in report.landmarks:
            if not any(k == kind and math.hypot(x - a, y - b) < 1 for k, a, b in mate.landmarks.values()):
                mate.landmarks[kind, round(x), round(y)] = (kind, x, y)
        ours = _landmarks(memory)
        if mate.compared != (len(mate.landmarks), len(ours)):
            mate.compared, before = (len(mate.landmarks), len(ours)), mate.placement
            mate.placement = align(list(mate.landmarks.values()), ours) or before
            if before and math.dist(placed(before, *report.place), placed(mate.placement or before, *report.place)) > 1:
                memory.all = [thing for thing in memory.all if not thing.told]
        if not mate.placement:
            return
        mate.routes = {}
        for x, y, owner, age, route in report.points:
            point = memory.recall("point", *placed(mate.placement, x, y), told=True)
            mate.routes[point] = math.inf if route is None else route
            if owner and age is not None:
                points.learn(point, owner, self._time - age - 0.1)
        for place in (placed(mate.placement, *place) for place in report.emptied):
            for thing in memory.all:
                if thing.kind in PICKUPS and not thing.gone and math.dist(place, (thing.x, thing.y)) < 0.9:
                    thing.gone, thing.gone_at = True, self._time - NEWS_SECONDS  # too old to be passed on
        for place in report.enemies:
            enemy = memory.recall("enemy", *placed(mate.placement, *place), told=True)
            if enemy.told:
                enemy.route = enemy.route or 1.3 * math.dist(here, (enemy.x, enemy.y))
                (enemy.x, enemy.y), enemy.seen_at, enemy.misses = placed(mate.placement, *place), self._time, 0

    def _report(self, percepts: Percepts, memory: Things, points: Points) -> Report:
        known, time = _landmarks(memory), percepts.time
        turn = [known[(self._told + k) % len(known)] for k in range(min(LANDMARKS_A_MESSAGE, len(known)))]
        self._told += len(turn)
        held = [
            (
                *_short((point.x, point.y)),
                points.owner(point) if belief.chances.max() > 0.99 else None,
                round(time - belief.time, 1) if time - belief.time < 60 else None,
                point.route and round(point.route, 1),
            )
            for point, belief in points.beliefs.items()
            if not point.told
        ]
        enemies = [_short((t.x, t.y)) for t in memory.present("enemy") if t.seen_at == time and not t.told]
        emptied = [_short((t.x, t.y)) for t in memory.all if t.gone_at and time - t.gone_at < NEWS_SECONDS]
        return Report(
            self._life,
            _short(percepts.pose[:2]),
            percepts.health,
            [(kind, *_short((x, y))) for kind, x, y in turn],
            held[:3],
            enemies[:2],
            emptied[:2],
            self.claim and _short(self.claim),
            self.pact,
        )


def _landmarks(memory: Things) -> list[Item]:
    return [(thing.kind, thing.x, thing.y) for thing in memory.all if thing.landmark and thing.kind not in FIXTURES]


def _short(place: Place) -> Place:
    return round(place[0], 1), round(place[1], 1)
