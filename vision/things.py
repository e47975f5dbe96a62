"""Remembers where objects were seen, and notices when they have gone."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..contract.things import PICKUPS, Object
from .camera import Camera, Placement, inverse, placed
from .grid import Grid
from .routes import EVERYWHERE, Search
from .tracking import Track

LASTING = (*PICKUPS, "key", "goal", "point", "base")
"""Kinds that stay where they are."""
DROPPED = "dropped"
"""The species of a weapon that a player left."""
CONFIRMATIONS, SURE = 4, 10
SAME_PLACE = 0.9
MISSES = 12
"""Frames in which a place is plainly empty before its thing counts as gone."""
ENEMY_MEMORY = 10.0
SURVEY_WORK, SURVEY_CALLS = 800, 60


@dataclass(slots=True, eq=False)
class Thing:
    id: int
    kind: str
    x: float
    y: float
    seen_at: float | None
    """None if it is recalled from an earlier visit."""
    species: str | None = None
    route: float | None = None
    """Metres over known floor, as of the last survey."""
    gone: bool = False
    refuted: bool = False
    """It was never there: the place showed another kind of thing."""
    misses: int = 0
    sightings: int = 0
    gone_at: float | None = None
    told: bool = False
    """Known only from a team-mate."""

    @property
    def landmark(self) -> bool:
        """Whether it belongs to the level. A pickup that was taken will be back; a goal that has gone will not."""
        fixture = self.kind in LASTING and self.species != DROPPED and not self.told
        return fixture and not (self.gone and self.kind in ("goal", "point", "base"))


class ThingMemory:
    def __init__(self, grid: Grid, reach: float) -> None:
        self._grid, self._reach = grid, reach
        self._ids = itertools.count(-1, -1)
        self._here = (0.0, 0.0)
        self._survey = self._measure_routes()
        self.things: list[Thing] = []
        self.restock: float | None = None
        """Seconds after which a pickup is taken to be back."""

    def present(self, kind: str | None = None) -> list[Thing]:
        return [thing for thing in self.things if not thing.gone and kind in (None, thing.kind)]

    def recall(self, kind: str, x: float, y: float, told: bool = False) -> Thing:
        """Take on a thing from an earlier visit or a team-mate, unless it is known already."""
        within = SAME_PLACE * (2 if told else 1)
        for thing in self.things:
            if thing.kind == kind and math.hypot(thing.x - x, thing.y - y) < within:
                return thing
        self.things.append(Thing(next(self._ids), kind, x, y, None, sightings=0 if told else SURE, told=told))
        return self.things[-1]

    def update(
        self, tracked: list[tuple[Object, Track]], depth: np.ndarray, camera: Camera, pose: Placement, time: float
    ) -> None:
        self._here = pose[:2]
        for seen, track in tracked:
            if track.hits >= CONFIRMATIONS:
                self._note(seen, track, time)
        to_body = inverse(pose)
        for thing in self.things:
            if thing.gone and self.restock and thing.kind in PICKUPS:
                thing.gone_at = time if thing.gone_at is None else thing.gone_at
                if time - thing.gone_at >= self.restock:
                    thing.gone, thing.gone_at, thing.misses = False, None, 0
            if thing.gone or abs(thing.x - pose[0]) + abs(thing.y - pose[1]) > 16:
                continue
            ahead, left = placed(to_body, thing.x, thing.y)
            if thing.seen_at != time and _plainly_empty(depth, camera, ahead, left):
                thing.misses += 1
            thing.gone = thing.misses > MISSES or (
                thing.kind in (*PICKUPS, "key") and math.hypot(ahead, left) < self._reach
            )
        self.things = [thing for thing in self.things if _worth_keeping(thing, time)]
        next(self._survey)

    def _note(self, seen: Object, track: Track, time: float) -> None:
        match = None
        for thing in self.things:
            if thing.kind == "enemy":
                if thing.id == track.id:
                    match, thing.gone = thing, seen.kind != "enemy"
            elif abs(thing.x - track.x) < SAME_PLACE and abs(thing.y - track.y) < SAME_PLACE:
                if thing.kind == seen.kind and (thing.species == DROPPED) == (seen.species == DROPPED):
                    match = thing
                elif thing.id == track.id:  # players run through points, and may carry their tracks off
                    thing.refuted = thing.kind != "point" or thing.sightings < SURE
        if seen.kind != "enemy" and seen.kind not in LASTING:
            return
        if match is None or match.kind != seen.kind:
            match = Thing(track.id, seen.kind, track.x, track.y, time, route=seen.distance)
            self.things.append(match)
        share = 1.0 if seen.kind == "enemy" else 0.2
        match.x, match.y = match.x + share * (track.x - match.x), match.y + share * (track.y - match.y)
        match.id, match.species, match.seen_at, match.misses, match.gone = track.id, seen.species, time, 0, False
        match.gone_at, match.told, match.sightings = None, False, match.sightings + 1

    def _measure_routes(self) -> Iterator[None]:
        """Flood the floor a little each frame, over and over, to keep every thing's route fresh."""
        while True:
            waiting = self.present()
            search = Search(self._grid, self._here, EVERYWHERE) if waiting else None
            for call in range(SURVEY_CALLS):
                yield
                if search is None:
                    break
                over = search.advance(SURVEY_WORK)
                if over or call % 4 == 0:
                    lengths = [(thing, search.length_to((thing.x, thing.y))) for thing in waiting]
                    for thing, length in lengths:
                        if length is not None or over:
                            thing.route = length
                    waiting = [thing for thing, length in lengths if length is None]
                if over or not waiting:
                    break


def _worth_keeping(thing: Thing, time: float) -> bool:
    fresh = not thing.gone and time - (thing.seen_at or 0) < ENEMY_MEMORY
    return not thing.refuted and ((thing.kind in LASTING and thing.species != DROPPED) or fresh)


def _plainly_empty(depth: np.ndarray, camera: Camera, ahead: float, left: float) -> bool:
    """Whether the view passes through the spot, a hand above the floor."""
    if not 1 < ahead < 12:
        return False
    u = round(camera.middle - left / ahead * camera.focal)
    v = round(camera.horizon + (camera.eye - 0.25) / ahead * camera.focal_down)
    return 8 <= u < depth.shape[1] - 8 and 0 <= v < depth.shape[0] and bool(depth[v, u] > ahead + 0.25)
