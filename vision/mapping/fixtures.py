"""Gathers sightings of doors, switches and the like into things of the world, and drops those that do not hold up."""

import math
from collections import Counter, defaultdict

import numpy as np

from ...contract.kernels import kernel
from ...contract.things import FIXTURES, LOCK, Object, wrap
from ...world import floors as f
from ...world.atlas import STAND_OFF, World
from ...world.floors import Columns
from ...world.geometry import placed
from ...world.things import LOCKABLE, SAME_PLACE, Thing
from ...world.walls import NORMAL_X, NORMAL_Y, nearest_patch
from ..camera import Viewpoint, levelled, project
from ..detect.fixtures import Sighting
from ..observation import Observation, Scenery
from ..pose import scan as s

CONFIRMED, MOST_GLIMPSED = 2.5, 60
"""The weight of sightings from which a fixture is believed; and how many with less are kept in mind."""
MOST_FRAMES = (5, 3)
"""That one look counts for, with depth and without."""
LEAST_WIDTH = {"door": 0.9, "lift": 0.9, "teleport": 0.8, "switch": 0.4, "exit": 0.3}
LOCK_REACH = 1.6
"""Metres beyond a door's end within which a key's colour marks it."""
ASTRAY = 0.22
"""The share of its range by which a guess may misplace a fixture."""
DRIFT_SECONDS, DRIFTED = 3.0, 1.5
"""Without depth, one that has been out of view for so long may be so many metres from where the pose now puts it."""
INSPECTED, SQUARELY, LIT = 10.0, 0.45, 60.0
"""Metres, the cosine of the slant, and the sum of red, green and blue, at which a wall counts as fully looked at."""


class FixtureNotes:
    def __init__(self, world: World) -> None:
        self._world = world
        self._looked_at = self._frames = 0
        """The last frame that was looked at for them, and how many each look stands for."""
        self._pending: list[Thing] = []
        """The glimpsed ones that are near."""
        self._colours: dict[Thing, Counter[str | None]] = defaultdict(Counter)
        self._framed: dict[Thing, float] = defaultdict(float)
        """The weight of the sightings that place each along its wall."""
        self._slack: dict[Thing, float] = defaultdict(float)
        """Metres by which each may lie before or behind its place."""
        self._shown: list[tuple[Thing, Sighting]] = []

    def update(self, seen: Observation, eye: Viewpoint, scan: np.ndarray) -> None:
        if not seen.surfaces.harm.size:
            return
        if not seen.hud.flashing:  # which drowns a dark wall's pattern
            _inspect(self._world.inspected, self._world.floors.columns, scan, eye)
        self._frames = min(self._world.frame - self._looked_at, MOST_FRAMES[seen.scenery.guessed])
        self._looked_at = self._world.frame
        things = self._world.things
        things.glimpsed = [thing for thing in things.glimpsed[-MOST_GLIMPSED:] if not (thing.id or thing.refuted)]
        known, self._pending = (
            [thing for thing in some if thing.kind in FIXTURES and abs(thing.x - eye.x) + abs(thing.y - eye.y) < 40]
            for some in (things.all, things.glimpsed)
        )
        self._shown = []
        for sighting in seen.surfaces.sightings:
            new = self._placed(sighting, seen, eye)
            if sighting.kind == LOCK:
                self._note_lock(new, known)
            elif new.width >= LEAST_WIDTH[new.kind]:
                self._note(new, sighting, seen.scenery, known)
        for thing in (*known, *self._pending):
            near = abs(thing.x - eye.x) + abs(thing.y - eye.y) < 17 and thing.seen_at != seen.time
            if near:
                self._unbury(thing)
            if near and not seen.hud.flashing and in_plain_view(seen.scenery, eye, *thing.spot, thing.facing):
                thing.misses += thing.kind != "teleport"
                most = 8 + 2 * thing.sightings if thing.id else 2
                thing.refuted = thing.misses > most and not thing.tries.successes

    def in_view(self, eye: Viewpoint) -> list[Object]:
        """As of the last frame that was looked at for them."""
        objects = []
        for thing, sighting in self._shown:
            dx, dy = thing.x - eye.x, thing.y - eye.y
            bearing = wrap(math.degrees(math.atan2(dy, dx) - eye.yaw))
            objects.append(
                Object(thing.kind, sighting.box, math.hypot(dx, dy), bearing, thing.species, thing.id, (0.0, 0.0))
            )
        return objects

    def _placed(self, sighting: Sighting, seen: Observation, eye: Viewpoint) -> Thing:
        ahead, left, foot = levelled(eye.tilt, sighting.ahead, sighting.left, sighting.foot)
        x, y = placed(eye.placement, ahead, left)
        new = Thing(0, sighting.kind, x, y, seen.time, sighting.species, width=min(sighting.width, 8.0))
        new.z, new.facing = eye.z + seen.scenery.camera.eye + foot, eye.yaw + sighting.facing
        new.weight = sighting.sureness * self._frames / (1 + (ahead / 10) ** 2)
        if sighting.kind != "teleport":
            new.facing, new.z = _footing(self._world.floors.columns, *new.spot, new.facing, eye.z)
        return new

    def _note(self, new: Thing, sighting: Sighting, scenery: Scenery, known: list[Thing]) -> None:
        slack, framing = ASTRAY * sighting.ahead * scenery.guessed, _framing(sighting, scenery)
        same = (t for t in (*known, *self._pending) if t.is_at(new, SAME_PLACE, max(slack, self._slack[t])))
        thing = next(same, None)
        if thing is None:
            self._pending.append(thing := Thing(0, new.kind, new.x, new.y, None, z=new.z, facing=new.facing))
            self._world.things.glimpsed.append(thing)
            self._slack[thing] = slack
        stale = scenery.guessed and (new.seen_at or 0.0) > (thing.seen_at or 0.0) + DRIFT_SECONDS
        self._slack[thing] = max(self._slack[thing], DRIFTED * stale)
        self._framed[thing] = min(self._framed[thing], 0.3 if stale else 10.0) + (framed := new.weight * framing + 1e-9)
        share, trust = new.weight / (min(thing.weight, 20.0) + new.weight + 1e-9), self._trust(thing, slack)
        centring, placing = (_bettered(part, trust) for part in (framed / self._framed[thing], share))
        self._slack[thing] += placing * (slack - self._slack[thing])
        off, along = placed((0.0, 0.0, -thing.facing), new.x - thing.x, new.y - thing.y)
        off *= centring if new.kind == "teleport" else placing
        outside = max(abs(along) - new.width / 2 + 0.3, 0.0) * placing * scenery.guessed  # of even the part in view
        aside = math.copysign(min(max(centring * abs(along), outside), abs(along)), along)
        thing.x, thing.y = placed((thing.x, thing.y, thing.facing), off, aside)
        thing.facing += placing * math.remainder(new.facing - thing.facing, math.tau)
        thing.sureness += share * (sighting.sureness - thing.sureness)
        thing.z += placing * (new.z - thing.z)
        thing.width += centring * (new.width - thing.width)
        thing.weight, thing.sightings, thing.seen_at = thing.weight + new.weight, thing.sightings + 1, new.seen_at
        if thing.kind in LOCKABLE:
            self._vote(thing, new.species, new.weight if new.species else new.weight / 6)
        elif thing.kind == "teleport":
            self._vote(thing, new.species, new.weight)
        if thing in self._pending and thing.weight >= CONFIRMED and thing.sightings > 1:
            self._pending.remove(thing)
            thing.id = self._world.things.new_id()
            self._world.things.all.append(thing)
            known.append(thing)
        if thing.id:
            self._shown.append((thing, sighting))

    def _trust(self, thing: Thing, slack: float) -> float:
        """How many times more a sighting with this slack tells of the place than the earlier ones did."""
        return ((self._slack[thing] + 0.5) / (slack + 0.5)) ** 4

    def _unbury(self, thing: Thing) -> None:
        """One that was seen from afar may have been put behind its wall, where no route leads."""
        if (slack := self._slack[thing]) > SAME_PLACE and thing.kind not in ("teleport", "exit"):
            out = buried(self._world.floors.columns, *thing.spot, thing.facing, slack)
            (thing.x, thing.y, _), self._slack[thing] = thing.before(out), slack - out

    def _note_lock(self, lock: Thing, known: list[Thing]) -> None:
        for door in (*known, *self._pending):
            if door.kind in LOCKABLE and math.hypot(door.x - lock.x, door.y - lock.y) < door.width / 2 + LOCK_REACH:
                self._vote(door, lock.species, lock.weight)

    def _vote(self, door: Thing, colour: str | None, weight: float) -> None:
        """Once a door has opened, its colour no longer matters."""
        self._colours[door][colour] += weight  # type: ignore[assignment]
        if not door.tries.successes:
            door.species = self._colours[door].most_common(1)[0][0]


def _bettered(share: float, trust: float) -> float:
    return share * trust / (1 - share + share * trust)


def _framing(sighting: Sighting, scenery: Scenery) -> float:
    """How much a view tells of a fixture's ends: little at a slant, or if the frame cuts it."""
    box, (height, width) = sighting.box, scenery.depth.shape
    cut = box.x <= 0 or box.x + box.width >= width - 1
    if sighting.kind == "teleport":
        return 0.03 if cut or box.y + box.height >= height - 1 else 1.0
    return (0.02 if cut else 1.0) * (math.cos(sighting.facing - math.atan2(sighting.left, sighting.ahead)) ** 4 + 0.01)


@kernel
def _inspect(inspected: np.ndarray, columns: Columns, scan: np.ndarray, eye: Viewpoint) -> None:
    cos, sin = math.cos(eye.yaw), math.sin(eye.yaw)
    for k in range(0, len(scan), 2):
        ahead, left, out, aside = scan[k, s.AHEAD], scan[k, s.LEFT], scan[k, s.NORMAL_X], scan[k, s.NORMAL_Y]
        distance = math.sqrt(ahead * ahead + left * left)
        squareness = (-ahead * out - left * aside) / distance
        if scan[k, s.SEGMENT] and distance < INSPECTED and squareness > SQUARELY / 2:
            x, y = eye.x + ahead * cos - left * sin, eye.y + ahead * sin + left * cos
            patch = nearest_patch(columns, x, y, eye.z, out * cos - aside * sin, out * sin + aside * cos)
            if patch >= 0:
                light = (scan[k, s.RED] + scan[k, s.GREEN] + scan[k, s.BLUE]) / LIT
                clarity = min(squareness / SQUARELY, 1.0) * min(max(light, 0.5), 1.0)
                inspected[patch] = max(inspected[patch], clarity / distance)


@kernel
def _footing(columns: Columns, x: float, y: float, foot: float, facing: float, feet: float) -> tuple[float, float]:
    """The map knows a wall's direction better than one frame does, and the floor before it."""
    k = nearest_patch(columns, x, y, np.nan, 0.7 * math.cos(facing), 0.7 * math.sin(facing))
    facing = math.atan2(columns.patches[k, NORMAL_Y], columns.patches[k, NORMAL_X]) if k >= 0 else facing
    x, y = x + STAND_OFF * math.cos(facing), y + STAND_OFF * math.sin(facing)
    floor = f.floor_near(columns, x, y, foot - 1.0, 2.0)[0]
    return facing, floor if floor != foot - 1.0 else feet if abs(foot - 0.7 - feet) < 1.5 else foot


@kernel
def buried(columns: Columns, x: float, y: float, z: float, facing: float, most: float) -> float:
    """Metres out from a place to the face of the first firm wall, if that lies where a body would stand or farther."""
    face = 0.0
    for step in range(int((most + STAND_OFF) / f.CELL)):
        cell = f.cell_at(columns, x + step * f.CELL * math.cos(facing), y + step * f.CELL * math.sin(facing))
        if f.probe(columns, cell, z) == f.BLOCKED and columns.blocks[cell, :, f.WEIGHT].max() > 2 * f.STANDING:
            face = step * f.CELL
        elif face > STAND_OFF / 2 and step * f.CELL > face + STAND_OFF:
            break
    return face if face > STAND_OFF / 2 else 0.0


@kernel
def in_plain_view(scenery: Scenery, eye: Viewpoint, x: float, y: float, z: float, facing: float) -> bool:
    """Whether its wall shows there, from in front and near enough to be known."""
    cos, sin, depth = math.cos(eye.yaw), math.sin(eye.yaw), scenery.depth
    ahead, left = (x - eye.x) * cos + (y - eye.y) * sin, (y - eye.y) * cos - (x - eye.x) * sin
    u, v, away = project(scenery.camera, eye.tilt, ahead, left, z + 1.0 - eye.z - scenery.camera.eye)
    fronting = (eye.x - x) * math.cos(facing) + (eye.y - y) * math.sin(facing) > 0.5 * math.hypot(ahead, left)
    if not (fronting and 2 < away < 12 and 0.1 * depth.shape[1] < u < 0.9 * depth.shape[1] and 0 <= v < len(depth)):
        return False
    return abs(depth[int(v), int(u)] - away) < 0.5 and not scenery.is_thing[scenery.owner[int(v), int(u)]]
