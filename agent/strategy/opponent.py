"""The opponent model of Benetis's section 5.2.1: a player's likely strategy, from three slices of watching it.

The strategy is a hidden chain, and what is seen in a slice depends on that slice's strategy alone. The thesis made
the observations its parents, and so had tables of 3,000 entries that its few encounters could not fill.
"""

import cmath
import math
from collections import deque
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...contract.storage import read_json, write_json
from ...contract.things import PICKUPS, STRATEGIES, place_of
from ...vision.perception import Perception, Percepts

FORMAT = 1
SLICES, SLICE_SECONDS = 3, 0.5
FEATURES = {"pace": 3, "course": 3, "turning": 2, "to_point": 3, "to_pickup": 2, "event": 3, "held": 5, "range": 2}
"""What is noted in each slice, and how many states each has."""
Slice = tuple[int, ...]


class OpponentModel(NamedTuple):
    start: np.ndarray
    change: np.ndarray
    """Indexed [strategy, next strategy]."""
    looks: list[np.ndarray]
    """For each feature, indexed [strategy, state]."""

    @classmethod
    def fit(cls, sightings: Sequence[tuple[Sequence[Slice], str]]) -> "OpponentModel":
        """From the slices so far of each sighting, in order of time, with the true strategy in the last."""
        size = len(STRATEGIES)
        start, change, looks = np.ones(size), np.ones((size, size)), [np.ones((size, n)) for n in FEATURES.values()]
        before = 0
        for slices, strategy in sightings:
            start[now := STRATEGIES.index(strategy)] += 1
            change[before, now] += len(slices) > 1
            for table, state in zip(looks, slices[-1], strict=True):
                table[now, state] += 1
            before = now
        start, change, *looks = (table / table.sum(axis=-1, keepdims=True) for table in (start, change, *looks))
        return cls(start, change, looks)

    def predict(self, slices: Sequence[Slice]) -> str:
        belief = self.start
        for number, seen in enumerate(slices):
            belief = belief @ self.change if number else belief
            belief = belief * np.prod([table[:, state] for table, state in zip(self.looks, seen, strict=True)], axis=0)
        return STRATEGIES[belief.argmax()]

    @classmethod
    def load(cls, path: Path) -> "OpponentModel":
        with read_json(path, "opponent model", FORMAT) as fields:
            size = len(STRATEGIES)
            looks = [np.array(fields["looks"][name], float).reshape(size, n) for name, n in FEATURES.items()]
            return cls(
                np.array(fields["start"], float).reshape(size),
                np.array(fields["change"], float).reshape(size, size),
                looks,
            )

    def save(self, path: Path) -> None:
        looks = {name: table.round(5).tolist() for name, table in zip(FEATURES, self.looks, strict=True)}
        chain = {"start": self.start.round(5).tolist(), "change": self.change.round(5).tolist()}
        write_json(path, "opponent model", FORMAT, {"strategies": STRATEGIES, **chain, "looks": looks})


class OpponentWatch:
    """Cuts what is seen of the nearest opposing player into slices."""

    def __init__(self, perception: Perception) -> None:
        self._perception = perception
        self.slices: deque[Slice] = deque(maxlen=SLICES)
        self.fresh = False
        """Whether the latest frame completed a slice."""
        self._first: tuple[Percepts, complex] | None = None
        self._seen_at, self._hurt, self._step = -math.inf, False, 0j
        self._strategy: str | None = None

    @cached_property
    def _model(self) -> OpponentModel | None:
        path = self._perception.profile.opponent
        return OpponentModel.load(path) if path else None

    def revise(self, percepts: Percepts, hurt: bool) -> str | None:
        player = next((seen for seen in percepts.objects if seen.species in ("player", "judged")), None)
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
        self._step, to_us, things = step, complex(*now.pose[:2]) - end, self._perception.memory.things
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
