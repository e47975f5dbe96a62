"""Who holds each domination point. A point shows its owner; of the others, the HUD only gives the counts."""

import math
from dataclasses import dataclass

import numpy as np

from ...contract.things import OWNERS
from ...vision.percepts import Percepts
from ...world.things import Thing, Things

TOUCH = 0.9
"""Metres from which a point is surely taken."""
OURS = 0.8
"""The chance from which a point counts as ours."""
_UNKNOWN = np.array([0.45, 0.45, 0.1])


@dataclass
class Belief:
    chances: np.ndarray
    """Of each of `OWNERS`."""
    time: float
    """When it was last seen, by the bot or by a team-mate."""


class Points:
    def __init__(self, things: Things, count: int) -> None:
        self._things, self._count = things, count
        self._counts: tuple[int, int] | None = None
        self._unsettled = False
        self.beliefs: dict[Thing, Belief] = {}

    def revise(self, percepts: Percepts) -> None:
        points = self._things.present("point")
        while len(points) > self._count:
            points.remove(doubtful := min(points, key=lambda point: point.sightings))
            doubtful.gone = True
        if points != list(self.beliefs):
            self.beliefs = {point: self.beliefs.get(point) or Belief(_UNKNOWN, -math.inf) for point in points}
            self._unsettled = True
        for point in points:
            if point.seen_at == percepts.time and point.species in OWNERS:
                self.learn(point, point.species, percepts.time)
            elif point.seen_at is not None and math.dist((point.x, point.y), percepts.pose[:2]) < TOUCH:
                self.learn(point, "ours", percepts.time)
        if percepts.held is not None and percepts.rival_held is not None:
            counts = (percepts.held, percepts.rival_held)
            if sum(counts) <= self._count and (self._unsettled or counts != self._counts):
                self._counts, self._unsettled = counts, False
                self._fit(percepts.time, [*counts, self._count - sum(counts)])

    def learn(self, point: Thing, owner: str, time: float) -> None:
        """Take in a sighting, unless there is a later one."""
        if (belief := self.beliefs.get(point)) and time > belief.time:
            belief.time = time
            if belief.chances[OWNERS.index(owner)] < 0.99:
                belief.chances, self._unsettled = np.eye(3)[OWNERS.index(owner)], True

    def ours(self, point: Thing) -> float:
        return float(self.beliefs[point].chances[0]) if point in self.beliefs else 0.0

    def owner(self, point: Thing) -> str | None:
        return OWNERS[self.beliefs[point].chances.argmax()] if point in self.beliefs else None

    def wanted(self) -> list[Thing]:
        return [point for point in self.beliefs if self.ours(point) < OURS]

    def _fit(self, time: float, counts: list[int]) -> None:
        """Scale the chances until they add up to the counts. The longer a point is unseen, the likelier a change."""
        beliefs = list(self.beliefs.values())
        rows = [belief.chances + (1e-6 + 1e-3 * min(time - belief.time, 8) ** 2) * _UNKNOWN for belief in beliefs]
        table = np.array(rows + [_UNKNOWN] * (self._count - len(rows)))
        for _ in range(20):
            table *= (np.array(counts) + 1e-9) / table.sum(axis=0)
            table /= table.sum(axis=1, keepdims=True)
        for belief, row in zip(beliefs, table, strict=False):
            belief.chances = row
