"""Follows detections from frame to frame, for identity, velocity and a steadier class."""

import itertools
import math
from dataclasses import dataclass, field

import numpy as np

from ...contract.arrays import ranking
from ...contract.kernels import kernel
from ...contract.things import Box, Object
from ...world.geometry import inverse, placed
from ..camera import Camera, Vector, Viewpoint, project, unproject
from ..observation import Observation
from . import bearings
from .candidates import BOTTOM, LEFT, RIGHT, TOP, Candidates
from .detector import NOTHING, Detections

GATE = 0.6
"""Metres between where a track is expected and a detection that continues it."""
MAX_SPEED, NEAREST = 18.0, 0.3
LIFETIME = 0.7
"""Seconds that a track outlives its last detection."""
CARRY = 0.75
"""The share of a track's evidence for each class that it takes into the next frame."""
MAX_EVIDENCE = 12.0
"""One frame counts at most this much against a class."""
SCEPTICISM = 2.0
"""Without depth, marks on walls flicker into things. So a new track starts with this evidence of being nothing."""
MORTALITY = 3.0
"""The past counts at most this much against a corpse, so that a death is seen at once; and against a nimble player."""
DYING, SIGHTS = 1.0, 35.0
"""Seconds for which a player that the HUD counts as killed may yet be upright; and degrees from the aim that it was."""
FLUNG = (0.5, 3.0)
"""The blow may break its track. One that begins within so many seconds and metres is the same."""
BORNE, RUNNING = 6, (6.5, 13.0)
"""A translucent player has no depth, but for its gun. So what has looked like a weapon, and been seen so many times to
go at between so many metres a second, is a player."""


@dataclass(slots=True)
class Track:
    id: int
    x: float
    y: float
    time: float
    evidence: np.ndarray
    since: float
    kind: str = NOTHING
    vx: float = 0.0
    vy: float = 0.0
    hits: int = 1
    z: float = 0.0
    """The height of the lowest part in view."""
    belief: np.ndarray = field(default_factory=lambda: np.zeros((0, 4)))
    """Without depth, that of `bearings`."""
    nature: bearings.Nature = bearings.AT_REST
    killed_at: float = -math.inf
    start: complex = 0j
    armed: bool = False
    """Whether it has ever looked like a weapon."""
    borne: bool = False


class Tracker:
    def __init__(self, classes: tuple[str, ...], nimble: bool = False) -> None:
        """Players are `nimble`: they change course in less time than it takes to measure a monster's."""
        self._nimble, self._memory = nimble, 0.07 if nimble else 0.25
        self._classes = [(name.partition(":")[0], name.partition(":")[2] or None) for name in classes]
        sudden = ("corpse", "enemy") if nimble else ("corpse",)
        self._floor = np.array([-MORTALITY if kind in sudden else -np.inf for kind, _ in self._classes])
        self._codes = {kind: code for code, (kind, _) in enumerate(self._classes)}
        self._kinds = np.array([self._codes[kind] for kind, _ in self._classes])
        self._ids = itertools.count(1)
        self._tracks: list[Track] = []
        self._seen: list[tuple[Object, Track]] = []
        self._seen_from, self._looked_at = Viewpoint(0.0, 0.0, 0.0, 0.0), 0.0
        self._victim: Track | None = None

    def update(self, observation: Observation, eye: Viewpoint) -> list[tuple[Object, Track]]:
        """The objects in this frame, nearest first."""
        if observation.hud.scored:
            self._note_kill(eye, observation.time)
        if not observation.things:
            return list(filter(None, (self._carried(*pair, observation, eye) for pair in self._seen)))
        self._seen, self._seen_from = self._follow(observation.things, observation, eye), eye
        return self._seen

    def _note_kill(self, eye: Viewpoint, time: float) -> None:
        def aside(track: Track) -> float:
            ahead, left = placed(inverse(eye.placement), track.x, track.y)
            return abs(math.degrees(math.atan2(left, ahead)))

        players = [track for track in self._tracks if track.kind in ("enemy", "corpse") and aside(track) < SIGHTS]
        if victim := min(players, key=aside, default=None):
            self._victim, victim.killed_at = victim, time

    def _begin(self, x: float, y: float, time: float) -> Track:
        track, victim = Track(next(self._ids), x, y, time, np.zeros(len(self._classes)), time), self._victim
        track.start = complex(x, y)
        if victim and time < victim.killed_at + FLUNG[0] and math.hypot(x - victim.x, y - victim.y) < FLUNG[1]:
            track.killed_at = victim.killed_at
        return track

    def _by_conduct(self, track: Track, looks: str) -> str:
        """Its kind, where what it does outweighs how it `looks`. The dead throw their weapons down."""
        track.armed |= looks == "weapon"
        if track.armed and track.hits >= BORNE and not (self._victim and track.time < self._victim.killed_at + DYING):
            speed = abs(complex(track.x, track.y) - track.start) / max(track.time - track.since, 0.1)
            track.borne |= RUNNING[0] < min(speed, math.hypot(track.vx, track.vy)) and speed < RUNNING[1]
        kind = "enemy" if track.borne and track.kind != "corpse" else track.kind
        return "corpse" if kind == "enemy" and track.time < track.killed_at + DYING else kind

    def _carried(self, seen: Object, track: Track, now: Observation, eye: Viewpoint) -> tuple[Object, Track] | None:
        """Where something that was last looked at should be by now, if that is in view."""
        (height, width), camera, elapsed = now.scenery.depth.shape, now.scenery.camera, now.time - track.time
        ahead, left = placed(inverse(eye.placement), track.x + track.vx * elapsed, track.y + track.vy * elapsed)
        up = seen.distance * math.tan(math.radians(seen.elevation)) + self._seen_from.z - eye.z
        if ahead < NEAREST:
            return None
        u, v, _ = project(camera, eye.tilt, ahead, left, up)
        half = seen.distance * math.cos(math.radians(seen.bearing)) / ahead / 2
        x0, x1 = (min(max(round(u + 0.5 + side * half * seen.box.width), 0), width) for side in (-1, 1))
        y0, y1 = (min(max(round(v + 0.5 + side * half * seen.box.height), 0), height) for side in (-1, 1))
        if x1 == x0 or y1 == y0:
            return None
        return _object(track, seen.species, Box(x0, y0, x1 - x0, y1 - y0), (ahead, left, up)), track

    def _follow(self, things: Detections, observation: Observation, eye: Viewpoint) -> list[tuple[Object, Track]]:
        (found, survivors, logits, _), scenery, time = things, observation.scenery, observation.time
        self._tracks = [track for track in self._tracks if time - track.time <= LIFETIME]
        if scenery.guessed:
            for old in self._tracks:
                bearings.foretell(old.belief, time - self._looked_at, old.nature.swerve, old.nature.wander)
        self._looked_at = time
        if not len(survivors):
            return []
        depths, lefts, ups, feet = places_of(found, survivors, scenery.camera, eye).tolist()
        boxes = [Box(x0, y0, x1 - x0, y1 - y0) for x0, y0, x1, y1, _ in found.boxes[survivors].tolist()]
        places = [placed(eye.placement, z, left) for z, left in zip(depths, lefts, strict=True)]
        kinds = [self._classes[best][0] for best in logits.argmax(axis=1).tolist()]
        if scenery.guessed:
            view = (scenery.camera.focal, scenery.depth.shape[1])
            sightings = np.array([bearings.sighting(eye[:2], *pair, *view) for pair in zip(places, boxes, strict=True)])
            matches = self._associate_guessed(sightings, kinds)
        else:
            matches = self._associate(places, kinds, time, GATE + 3 * scenery.grain + 30 * scenery.mean_error)

        objects = []
        for k, (x, y) in enumerate(places):
            if not (track := matches.get(k)):
                self._tracks.append(track := self._begin(x, y, time))
                track.evidence[0] = SCEPTICISM * scenery.guessed
            elif not scenery.guessed:
                _advance(track, x, y, time, self._memory)
            track.kind, species = self._classes[weigh(track.evidence, logits[k], self._floor, self._kinds)]
            if self._nimble and (kind := self._by_conduct(track, kinds[k])) != track.kind:
                track.kind, species = kind, None
            farther = _filter(track, sightings[k], kinds[k], eye, time) if scenery.guessed else 1.0
            track.z = feet[k]
            if track.kind != NOTHING:
                place = (farther * depths[k], farther * lefts[k], farther * ups[k])
                objects.append((_object(track, species, boxes[k], place), track))
        return sorted(objects, key=lambda pair: pair[0].distance)

    def _associate_guessed(self, sightings: np.ndarray, kinds: list[str]) -> dict[int, Track]:
        if not self._tracks:
            return {}
        unlike = np.array([[kind != track.kind for track in self._tracks] for kind in kinds])
        costs = bearings.pairing_costs(np.array([track.belief for track in self._tracks]), sightings, unlike)
        return {k: self._tracks[row] for k, row in enumerate(cheapest_pairs(costs).tolist()) if row >= 0}

    def _associate(
        self, places: list[tuple[float, float]], kinds: list[str], time: float, slack: float
    ) -> dict[int, Track]:
        """Pair greedily, nearest first; a change of kind counts as distance."""
        if not self._tracks:
            return {}
        rows = []
        for track in self._tracks:
            elapsed = time - track.time
            gate = slack + elapsed * (MAX_SPEED if track.kind == "projectile" and track.hits == 1 else 1.5)
            rows.append((track.x + track.vx * elapsed, track.y + track.vy * elapsed, self._codes[track.kind], gate))
        seen = np.array([(x, y, self._codes[kind]) for (x, y), kind in zip(places, kinds, strict=True)])
        return {k: self._tracks[row] for k, row in enumerate(pair_tracks(np.array(rows), seen).tolist()) if row >= 0}


@kernel
def weigh(evidence: np.ndarray, logits: np.ndarray, floor: np.ndarray, kinds: np.ndarray) -> int:
    """Add a frame's word to a track's. Species pool their chances to decide the kind; its likeliest is returned."""
    lead, best, pooled = evidence.max(), logits.max(), np.zeros(len(kinds))
    for k in range(len(kinds)):
        evidence[k] = max(CARRY * (evidence[k] - lead), floor[k]) + max(logits[k] - best, -MAX_EVIDENCE)
        pooled[kinds[k]] += math.exp(evidence[k])
    return (pooled[kinds] + 1e-3 * np.exp(evidence)).argmax()


@kernel
def places_of(found: Candidates, rows: np.ndarray, camera: Camera, eye: Viewpoint) -> np.ndarray:
    """A row each of how far ahead, left and up their middles are, in level axes; and the heights of their feet."""
    places = np.empty((4, len(rows)))
    for n, k in enumerate(rows):
        z, u = float(found.depths[k]), (found.boxes[k, LEFT] + found.boxes[k, RIGHT] - 1) / 2
        top, bottom = found.boxes[k, TOP], found.boxes[k, BOTTOM]
        places[0, n], places[1, n], places[2, n] = unproject(camera, eye.tilt, u, (top + bottom - 1) / 2, z)
        places[3, n] = eye.z + camera.eye + unproject(camera, eye.tilt, u, bottom - 0.5, z)[2]
    return places


@kernel
def pair_tracks(tracks: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """For each row of x, y and kind, the track that it continues, or -1. Tracks have a gate besides."""
    costs = np.empty((len(seen), len(tracks)))
    for k in range(len(seen)):
        for row in range(len(tracks)):
            cost = math.hypot(seen[k, 0] - tracks[row, 0], seen[k, 1] - tracks[row, 1])
            cost += 0.25 * (seen[k, 2] != tracks[row, 2])
            costs[k, row] = cost if cost < tracks[row, 3] else np.inf
    return cheapest_pairs(costs)


@kernel
def cheapest_pairs(costs: np.ndarray) -> np.ndarray:
    """For each row its column, or -1."""
    pairs, (rows, columns) = np.flatnonzero(costs.ravel() < np.inf), costs.shape
    matches, taken = np.full(rows, -1), np.zeros(columns, np.bool_)
    for at in ranking(costs.ravel()[pairs]):
        row, column = divmod(int(pairs[at]), columns)
        if matches[row] < 0 and not taken[column]:
            matches[row], taken[column] = column, True
    return matches


def _object(track: Track, species: str | None, box: Box, place: Vector) -> Object:
    (ahead, left, up), distance = place, math.hypot(*place[:2])
    bearing, elevation = math.degrees(math.atan2(left, ahead)), math.degrees(math.atan2(up, distance))
    return Object(track.kind, box, distance, bearing, species, track.id, (track.vx, track.vy), elevation)


def _advance(track: Track, x: float, y: float, time: float, memory: float) -> None:
    if (elapsed := time - track.time) > 0:
        gain = max(1 / track.hits, 1 - math.exp(-elapsed / memory))
        track.vx += gain * ((x - track.x) / elapsed - track.vx)
        track.vy += gain * ((y - track.y) / elapsed - track.vy)
    track.x, track.y, track.time, track.hits = x, y, time, track.hits + 1


def _filter(track: Track, sighting: np.ndarray, looks: str, eye: Viewpoint, time: float) -> float:
    """Returns how many times farther it is than it seems. Until its kind is decided, it moves as what it `looks`."""
    if len(track.belief):
        bearings.correct(track.belief, sighting)
        track.hits += 1
    else:
        track.belief = bearings.first_belief(sighting)
    nature = bearings.NATURES.get(looks if track.kind == NOTHING else track.kind, bearings.AT_REST)
    if nature != track.nature:
        bearings.rouse(track.belief, sighting, nature.speed, nature.closing)
    (track.x, track.y, track.vx, track.vy), track.time, track.nature = track.belief[0].tolist(), time, nature
    return max(math.dist(eye[:2], (track.x, track.y)), NEAREST) / float(sighting[bearings.RANGE])
