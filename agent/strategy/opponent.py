"""The opponent model of Benetis's section 5.2.1: a player's likely strategy, from three slices of watching it.

As in the thesis, the observations are the strategy's parents. Its table had 3,000 entries, which a few encounters
could not fill; this one is log-linear, with a weight for each state of each parent.
"""

import cmath
import math
from collections import deque
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...contract import Profile
from ...contract.extras import require
from ...contract.storage import read_json, write_json
from ...contract.things import PICKUPS, STRATEGIES, place_of
from ...vision.percepts import Percepts
from ...world.things import Things

FORMAT = 1
SLICES, SLICE_SECONDS = 3, 0.5
FEATURES = {"pace": 3, "course": 3, "turning": 2, "to_point": 3, "to_pickup": 2, "event": 3, "held": 5, "range": 2}
"""What is noted in each slice, and how many states each has."""
Slice = tuple[int, ...]


class OpponentModel(NamedTuple):
    weights: np.ndarray
    """Indexed [strategy, column of `_encoded`]."""

    @classmethod
    def fit(cls, sightings: Sequence[tuple[Sequence[Slice], str]]) -> "OpponentModel":
        """From the slices so far of each sighting, with the true strategy in the last."""
        regression = require("sklearn.linear_model", extra="train").LogisticRegression
        table, labels = [_encoded(slices) for slices, _ in sightings], [strategy for _, strategy in sightings]
        # One empty sighting of each, so that a strategy that never showed still has a row.
        fitted = regression(C=0.5, fit_intercept=False, max_iter=1000).fit(
            table + [_encoded([])] * len(STRATEGIES), labels + list(STRATEGIES)
        )
        return cls(fitted.coef_[[list(fitted.classes_).index(strategy) for strategy in STRATEGIES]].round(3))

    def predict(self, slices: Sequence[Slice]) -> str:
        return STRATEGIES[(self.weights @ _encoded(slices)).argmax()]

    @classmethod
    def load(cls, path: Path) -> "OpponentModel":
        with read_json(path, "opponent model", FORMAT) as fields:
            rows = [fields["weights"][strategy] for strategy in STRATEGIES]
            return cls(np.array(rows, float).reshape(len(STRATEGIES), len(_encoded([]))))

    def save(self, path: Path) -> None:
        write_json(
            path, "opponent model", FORMAT, {"weights": dict(zip(STRATEGIES, self.weights.tolist(), strict=True))}
        )


def _encoded(slices: Sequence[Slice]) -> np.ndarray:
    """A constant, then for each slice, the latest first, a 1 for each feature's state."""
    starts = np.cumsum([0, *FEATURES.values()])
    table = np.zeros((SLICES, starts[-1]))
    for row, seen in zip(table, reversed(slices), strict=False):
        row[starts[:-1] + seen] = 1
    return np.append(1.0, table)


class OpponentWatch:
    """Cuts what is seen of the nearest opposing player into slices."""

    def __init__(self, memory: Things, profile: Profile) -> None:
        self._memory, self._path, self._players = memory, profile.opponent, profile.players
        self.slices: deque[Slice] = deque(maxlen=SLICES)
        self.fresh = False
        """Whether the latest frame completed a slice."""
        self._first: tuple[Percepts, complex] | None = None
        self._seen_at, self._hurt, self._step = -math.inf, False, 0j
        self._strategy: str | None = None

    @cached_property
    def _model(self) -> OpponentModel | None:
        return OpponentModel.load(self._path) if self._path else None

    def revise(self, percepts: Percepts, hurt: bool) -> str | None:
        player = next((seen for seen in percepts.objects if seen.species in self._players), None)
        self.fresh, self._hurt = False, self._hurt or hurt
        if percepts.time - self._seen_at > SLICE_SECONDS:
            self.slices.clear()
            self._first, self._strategy, self._hurt, self._step = None, None, False, 0j
        if player:
            self._seen_at, place = percepts.time, complex(*place_of(player, percepts.pose))
            self._first = self._first or (percepts, place)
            if percepts.time - self._first[0].time >= SLICE_SECONDS - 1e-6:
                self.slices.append(self._close(*self._first, percepts, place))
                self._first, self._hurt, self.fresh = (percepts, place), False, True
                self._strategy = self._model.predict(self.slices) if self._model else None
        return self._strategy

    def _close(self, then: Percepts, start: complex, now: Percepts, end: complex) -> Slice:
        step, before = (end - start) / (now.time - then.time), self._step
        self._step, to_us, things = step, complex(*now.pose[:2]) - end, self._memory.all
        closing = math.cos(cmath.phase(step) - cmath.phase(to_us))
        to_point, to_pickup = (
            min((abs(complex(t.x, t.y) - end) for t in things if t.kind in kinds), default=math.inf)
            for kinds in (("point",), PICKUPS)
        )
        return (
            (abs(step) > 1) + (abs(step) > 4),
            (closing > -0.5) + (closing > 0.5),
            int(abs(before) > 1 and math.cos(cmath.phase(step) - cmath.phase(before)) < 0.7),
            (to_point > 2.7) + (to_point > 9),
            int(to_pickup > 3),
            2 if now.rival_held != then.rival_held else int(self._hurt),
            4 if now.rival_held is None else min(now.rival_held, 3),
            int(abs(to_us) > 9),
        )
