"""Percepts held against labels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...contract.things import PICKUPS, Box, Pose
from ...maps import CELL, Level
from ...maps.level import WALLS
from ...vision.perception import Perception
from ...world.geometry import SPAN, Placement, composed, inverse, placed
from ...world.levels import KnownLevel

MIN_HEIGHT, MIN_OVERLAP = 12, 0.5
LONG_PATH, CARRIED = 100.0, 4.0
"""Metres: from which a path tells its drift; and in one frame, that only a teleport gives."""
GROUPS = {"enemies": ("enemy",), "pickups": PICKUPS, "goal": ("goal",), "mates": ("mate",), "points": ("point",)}
GROUPS |= {"keys": ("key",)}


class Matching(NamedTuple):
    found: list[Box]
    missed: list[Box]
    false: list[Box]


def match(reported: Sequence[Any], labelled: Sequence[Any], kinds: Sequence[str]) -> Matching:
    """Pair objects of one kind, best overlap first. What is under `MIN_HEIGHT` counts neither way."""
    reported, labelled = ([thing for thing in things if thing.kind in kinds] for things in (reported, labelled))
    pairs = [
        (seen.box.overlap(real.box), r, k)
        for r, seen in enumerate(reported)
        for k, real in enumerate(labelled)
        if seen.kind == real.kind and (seen.kind != "point" or real.species in (None, seen.species))
    ]
    partner: dict[int, int] = {}
    for overlap, r, k in sorted(pairs, reverse=True):
        if overlap >= MIN_OVERLAP and k not in partner and r not in partner.values():
            partner[k] = r
    tall = [(k, real.box) for k, real in enumerate(labelled) if real.box.height >= MIN_HEIGHT]
    return Matching(
        [box for k, box in tall if k in partner],
        [box for k, box in tall if k not in partner],
        [seen.box for r, seen in enumerate(reported) if r not in partner.values() and seen.box.height >= MIN_HEIGHT],
    )


def share(part: float, whole: float) -> float | None:
    return part / whole if whole else None


@dataclass
class Drift:
    """One episode's true path, and how far the bot's idea of its place strayed from it."""

    start: Placement
    last: tuple[float, float]
    path: float = 0.0
    largest_error: float = 0.0

    @classmethod
    def from_pose(cls, true: Pose) -> "Drift":
        return cls((true.x, true.y, math.radians(true.yaw)), true[:2])

    def add(self, true: Pose, believed: Pose) -> None:
        self.path, self.last = self.path + math.dist(self.last, true[:2]), true[:2]
        self.largest_error = max(self.largest_error, math.dist(placed(inverse(self.start), *true[:2]), believed[:2]))


class Drifts:
    """A drift for each stretch that the body went by itself: a death or a teleport ends one.

    When the bot begins a submap or merges one, its numbers jump. Its path is then joined up where it broke.
    """

    def __init__(self) -> None:
        self.all: list[Drift] = []
        self._open: Drift | None = None
        self._frame = self._believed = self._joined = (0.0, 0.0, 0.0)

    def cut(self) -> None:
        self._open = None

    def add(self, true: Pose, believed: Pose) -> None:
        now = (believed.x, believed.y, math.radians(believed.yaw))
        if not self._open or math.dist(self._open.last, true[:2]) > CARRIED:
            self._open, self._frame = Drift.from_pose(true), inverse(now)
            self.all.append(self._open)
        elif math.dist(self._believed[:2], now[:2]) > SPAN / 4:
            self._frame = composed(self._joined, inverse(now))
        self._believed, self._joined = now, composed(self._frame, now)
        self._open.add(true, Pose(*self._joined))

    @property
    def origin(self) -> Placement:
        """Where the bot's frame lies in the level."""
        return composed(self.all[-1].start, self._frame)

    def telling(self) -> list[Drift]:
        """The long ones, if there are any."""
        return [drift for drift in self.all if drift.path >= LONG_PATH] or [d for d in self.all if d.path > 1]


def tile_score(perception: Perception, level: Level, start: Placement) -> tuple[int, int]:
    """How many tiles are labelled rightly as floor or wall, and how many are labelled at all."""
    known, solid = KnownLevel.of(perception.world), np.pad(level.mask(WALLS + "C"), 1, constant_values=True)
    places = np.concatenate([known.floors[:, :2], known.blocks[:, :2]])
    right, labelled, z = 0, 0, perception.tile.z if level.flat else math.nan  # from the floor, a crate is a wall
    for x, y in np.unique(np.rint(places).astype(int), axis=0).tolist():
        if (label := perception.world.tiles.seen_as(x, y, z)) != "unknown":
            column, row = (math.floor(axis / CELL) + 1 for axis in placed(start, x, y))
            wall = solid[min(max(row, 0), len(solid) - 1), min(max(column, 0), solid.shape[1] - 1)]
            right, labelled = right + (bool(wall) == (label == "wall")), labelled + 1
    return right, labelled


RANGE_BINS, NEAREST, FARTHEST = 1000, 1.0, 12.0
"""Errors are counted in thousandths, at true depths between so many metres."""


def range_errors(guessed: np.ndarray, true: np.ndarray) -> np.ndarray:
    """How many of every 16th pixel err by each share. One that was given no range errs wholly."""
    guessed, true = guessed[::4, ::4], true[: len(guessed) : 4, ::4]
    errors = np.nan_to_num(np.abs(guessed / true - 1)[(true >= NEAREST) & (true <= FARTHEST)], nan=1.0)
    return np.bincount(np.minimum(errors * RANGE_BINS, RANGE_BINS - 1).astype(int), minlength=RANGE_BINS)


def median_error(counts: np.ndarray) -> float | None:
    return (int(np.searchsorted(counts.cumsum(), counts.sum() / 2)) + 0.5) / RANGE_BINS if counts.any() else None
