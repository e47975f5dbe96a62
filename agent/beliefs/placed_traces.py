"""Traces laid on the live map, once their levels are recognised, and indexed by a k-d tree."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...contract.copying import Restartable
from ...world.atlas import World
from ...world.geometry import Placement, Point, inverse
from ...world.matching import Fit, fit
from ...world.recognition import MAX_DISAGREE, MIN_AGREE, newest_walls, search
from ..learning.traces import Trace

FRESH_SECONDS = 60.0
"""A stretch walked this lately is no use for exploring."""
MIN_AHEAD = 8
"""Points that must be left of a piece."""


class TraceLibrary(NamedTuple):
    """What a bot is given, and what it may use them for."""

    recorded: Sequence[Trace] = ()
    explore: bool = True
    unstick: bool = True


class PlacedTraces(Restartable):
    PASSING = ("_job",)

    def __init__(self, library: TraceLibrary, world: World) -> None:
        self.library, self._world = library, world
        lengths = [len(piece) for trace in library.recorded for piece in trace.pieces]
        self.ends = np.repeat(np.cumsum(lengths, dtype=int), lengths)
        """For each point, where its piece ends."""
        self.points = np.full((len(self.ends), 2), math.nan)
        self.walked_at = np.full(len(self.ends), -math.inf)
        self._placed = np.zeros(0, int)
        self._tree: Any = None
        self.restart()

    def restart(self) -> None:
        self._job = self._locate()

    def advance(self) -> None:
        """Do one frame's share of the work."""
        if self.library.recorded:
            next(self._job)

    def near(self, place: Point, bound_for: Point, within: float, now: float | None = None) -> list[int]:
        """Points near a place, first those that lead where it is `bound_for`. Given the time, none walked lately."""
        if self._tree is None:
            return []
        found = self._placed[self._tree.query_ball_point(place, within, return_sorted=True)]
        found = found[self.ends[found] - found > MIN_AHEAD]
        if now is not None:
            found = found[now - self.walked_at[found] > FRESH_SECONDS]
        astray = np.hypot(*(self.points[found] - place).T) + np.hypot(*(self.points[found + MIN_AHEAD] - bound_for).T)
        return found[np.argsort(astray, kind="stable")].tolist()

    def _locate(self) -> Iterator[None]:
        """Whenever more wall has been seen, look for each trace's level, or refine where it was found."""
        fits: dict[int, Fit] = {}
        tried = 0
        while True:
            yield
            if len(self._world.floors.patches) < tried + 16 or len(query := newest_walls(self._world)) < MIN_AGREE:
                continue
            tried, first = len(self._world.floors.patches), 0
            for number, trace in enumerate(self.library.recorded):
                yield
                known, points = fits.get(number), np.concatenate(trace.pieces)[:, 1:]
                if known:
                    again = fit(query, trace.level.columns, self._world.floors.columns, known.placement)
                    if again.disagree > max(again.agree, MIN_AGREE):
                        del fits[number]
                        self._lay(first, points * math.nan, known.placement)
                    elif again.grip > known.grip and again.disagree <= MAX_DISAGREE * again.agree:
                        fits[number] = again
                elif found := (yield from search(query, [trace.level], self._world)):
                    fits[number] = found.fit
                if fits.get(number, known) is not known:
                    self._lay(first, points, fits[number].placement)
                first += len(points)

    def _lay(self, first: int, points: np.ndarray, placement: Placement) -> None:
        from scipy.spatial import KDTree  # slow to import

        x, y, angle = inverse(placement)
        turn = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
        self.points[first : first + len(points)] = points @ turn + (x, y)
        self._placed = np.flatnonzero(np.isfinite(self.points[:, 0]))
        self._tree = KDTree(self.points[self._placed]) if len(self._placed) else None
