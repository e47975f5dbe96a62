"""What the bot made of a level: its map and path, where its time went, and what it left undone."""

import base64
from collections import Counter

import cv2
import numpy as np
from pydantic import BaseModel

from ...agent.bot import Bot
from ...agent.skills.leads import PRICES, is_locked, leads_on
from ...contract import Frame
from ...contract.game import Game
from ...world import plan as p
from ...world.atlas import World
from ...world.floors import CELL
from ...world.geometry import Point, Spot, origin_of, submap_of
from ...world.things import Thing
from .episode import Move, Watcher

PATH_SECONDS, MAX_SHEETS, REACH, LEAST_FRONTIER = 0.2, 4, 150.0, 8
_COLOURS = np.array([(255, 255, 255), (205, 210, 218), (160, 205, 120), (40, 44, 52), (190, 150, 110), (150, 195, 240)])


class Mark(BaseModel):
    kind: str
    x: float
    y: float
    state: str


class Sheet(BaseModel):
    """One submap, in metres from its origin."""

    picture: str
    """A PNG, in base 64."""
    extent: tuple[float, float, float, float]
    """West, east, south and north."""
    path: list[Point]
    marks: list[Mark]


class Survey(BaseModel):
    """The sheets are of the episode's last life."""

    seconds: dict[str, float]
    sheets: list[Sheet]

    @property
    def left(self) -> dict[str, int]:
        marks = (mark for sheet in self.sheets for mark in sheet.marks if mark.state != "done")
        return dict(Counter(f"{mark.kind}, {mark.state}" for mark in marks).most_common())


class Surveying(Watcher):
    def begin(self, number: int, name: str, game: Game, bot: Bot) -> None:
        self._bot, self._world, self._shifts = bot, bot.perception.world, 0
        self._seconds, self._time, self._path = dict[str, float](), 0.0, list[Spot]()

    def tick(self, frame: Frame, move: Move) -> None:
        bot, world = self._bot, self._bot.perception.world
        if world is not self._world:
            self._world, self._path, self._shifts = world, [], 0
        for shift in world.shifts[self._shifts :]:
            self._path, self._shifts = [shift.spot(spot) for spot in self._path], self._shifts + 1
        if frame.time // PATH_SECONDS != self._time // PATH_SECONDS:
            self._path.append(bot.body.spot)
        doing = "no rule"
        if intention := bot.intention:
            action = bot.body.notes.pursuing if intention.action == "advance" else ""
            doing = f"{intention.rule.name}: {action or intention.action}"
        self._seconds[doing], self._time = self._seconds.get(doing, 0.0) + frame.time - self._time, frame.time

    def survey(self) -> Survey:
        submaps = Counter(submap_of(*spot[:2]) for spot in self._path).most_common(MAX_SHEETS)
        seconds = {doing: round(time, 2) for doing, time in sorted(self._seconds.items(), key=lambda pair: -pair[1])}
        paths = ([spot[:2] for spot in self._path if submap_of(*spot[:2]) == submap] for submap, _ in submaps)
        return Survey(seconds=seconds, sheets=[_sheet(self._world, path) for path in paths])


def _sheet(world: World, path: list[Point]) -> Sheet:
    submap = submap_of(*path[0])
    (x, y), plan = origin_of(submap), p.plan_of(world.floors, *path[-1], REACH)
    things = [t for t in world.things.all if t.kind in PRICES and submap_of(t.x, t.y) == submap]
    marks = [Mark(kind=t.kind, x=round(t.x - x, 1), y=round(t.y - y, 1), state=_state(world, t)) for t in things]
    marks += [Mark(kind="frontier", x=round(a - x, 1), y=round(b - y, 1), state="open") for a, b in _frontiers(plan)]
    (rows, columns), west, south = plan.kinds.shape, plan.west - x, plan.south - y
    return Sheet(
        picture=base64.b64encode(cv2.imencode(".png", p.coloured(plan, _COLOURS)[..., ::-1])[1].tobytes()).decode(),
        extent=(west, west + columns * CELL, south, south + rows * CELL),
        path=[(round(a - x, 1), round(b - y, 1)) for a, b in path],
        marks=marks,
    )


def _state(world: World, thing: Thing) -> str:
    if thing.gone or thing.tries.successes:
        return "done"
    if is_locked(world, thing):
        return f"needs the {thing.species} key"
    return "failed" if thing.tries.count else "untried" if leads_on(world, thing) else "done"


def _frontiers(plan: p.Plan) -> list[Point]:
    """The middle of each stretch along which floor meets a broad unknown."""
    broad = cv2.morphologyEx((plan.kinds == p.UNKNOWN).view(np.uint8), cv2.MORPH_OPEN, np.ones((4, 4), np.uint8))
    edge = cv2.dilate(broad, np.ones((3, 3), np.uint8)) & (plan.kinds == p.FLOOR)
    _, _, stats, middles = cv2.connectedComponentsWithStats(edge)
    kept = middles[1:][stats[1:, cv2.CC_STAT_AREA] >= LEAST_FRONTIER]
    return [(plan.west + (u + 0.5) * CELL, plan.south + (v + 0.5) * CELL) for u, v in kept.tolist()]
