"""The situation-plan weight matrix (Løland 2008, section 5.1.1), and the evidence behind its weights."""

import math
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from .evidence import Cell, Run
from .odds import beliefs, chances_of_being_best

K = 2
"""Plans are drawn with probability proportional to weight ** K."""
RATE = 1.15
LEAST, MOST = 0.2, 5.0
"""Of Løland's update, whose floor keeps a punished plan in the draw."""
CURIOSITY, FROZEN_CURIOSITY, FROZEN_DOUBT = 0.04, 0.01, 0.3
"""The share of draws that ignores the evidence. A frozen bot gains nothing by trying, and goes by its best guess."""
MEMORY = 1000
"""Runs in a situation after which an earlier one counts for 1/e."""
AFTER_A_CHANGE, AFTER_AN_EDIT = 2.0, 0.25
"""Runs that all earlier evidence then counts for."""
USEFUL = -0.25
"""The mean grade from which a plan that does something is put before any that is hollow."""


@dataclass
class WeightMatrix:
    priorities: dict[str, float] = field(default_factory=dict)
    columns: dict[str, dict[str, float]] = field(default_factory=dict)
    """By situation, the weights that Løland's update has moved. The evidence starts from these, or the priorities."""
    cells: dict[str, dict[str, Cell]] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    """A hash of the code of each plan, as the evidence knows it."""
    loland: bool = False
    """Whether grades teach by Løland's update."""

    def cell(self, situation: str, plan: str) -> Cell:
        return self.cells.get(situation, {}).get(plan) or Cell()

    def tried(self, situation: str, plan: str) -> bool:
        return self.cell(situation, plan).runs > 0 or plan in self.columns.get(situation, {})

    def chances(self, situation: str, plans: Sequence[str], learning: bool = True) -> dict[str, float]:
        """Of each candidate's being drawn."""
        starts = [self._start(situation, plan) + 1e-6 for plan in plans]
        odds = _shares([start**K for start in starts])
        if len(plans) > 1 and not self.loland and (held := self._bests(situation, plans, learning)):
            curiosity = CURIOSITY if learning else FROZEN_CURIOSITY
            earned = _shares([odd * best for odd, best in zip(odds, held, strict=True)])
            odds = [(1 - curiosity) * a + curiosity * b for a, b in zip(earned, _shares(starts), strict=True)]
        return dict(zip(plans, odds, strict=True))

    def weight(self, situation: str, plan: str) -> float:
        return self._weight(situation, plan, self.chances)

    def _weight(self, situation: str, plan: str, odds: Callable[[str, tuple[str, ...]], dict[str, float]]) -> float:
        """The favourite's follows its mean grade; its rivals' stand to that as their chances do."""
        cell = self.cell(situation, plan)
        if self.loland or not (cell.rivals or cell.mass):
            return self._start(situation, plan)
        chances = odds(situation, tuple(sorted({plan, *cell.rivals})))
        first = max(chances, key=chances.__getitem__)
        leader, start = self.cell(situation, first), self._start(situation, first)
        top = start * RATE ** (leader.grade * min(leader.runs, 12))
        return min(top, max(MOST, start)) * (chances[plan] / chances[first]) ** (1 / K)

    def favour(self, plan: str, weight: float) -> float:
        """How far a weight has moved from its plan's priority, from -1 to 1, to colour it by."""
        return min(max(math.log((weight + 1e-6) / (self.priorities.get(plan, 1.0) + 1e-6), 3), -1.0), 1.0)

    def table(self) -> dict[str, dict[str, float]]:
        """Every weight, by situation and then plan."""
        odds = cache(self.chances)  # rivals share them
        return {key: {plan: self._weight(key, plan, odds) for plan in self.priorities} for key in self.columns}

    def meet(self, situation: str, plans: Sequence[str] = ()) -> None:
        """These plans are candidates together."""
        self.columns.setdefault(situation, {})
        for plan in plans:
            cell = self.cells.setdefault(situation, {}).setdefault(plan, Cell())
            cell.rivals = sorted({*cell.rivals, *plans} - {plan})

    def learn(self, run: Run) -> bool:
        """Returns whether the plan's grades have so changed that the situation is to be learned afresh."""
        self.meet(run.situation, [run.plan, *run.rivals])
        column = self.cells[run.situation]
        (cell := column[run.plan]).count(run.grade)
        if self.loland:
            self.reinforce(run.situation, run.plan, run.grade)
        changed = cell.surprised(run.grade)
        for plan in (run.plan, *cell.rivals):
            column[plan].fade(1 - 1 / MEMORY)
            if changed:
                column[plan].doubt(AFTER_A_CHANGE)
        cell.add(run, self.priorities[run.plan])
        return changed and bool(cell.rivals) and not self.loland

    def reinforce(self, situation: str, plan: str, grade: float) -> None:
        """Løland's update: multiply by `RATE` to the grade. A priority beyond the bounds widens them."""
        if grade:
            priority, moved = self.priorities[plan], self._start(situation, plan) * RATE**grade
            self.columns.setdefault(situation, {})[plan] = min(max(moved, min(LEAST, priority)), max(MOST, priority))

    def revise(self, plan: str, version: str) -> None:
        """What an earlier version of a plan earned says little of this one."""
        if self.versions.setdefault(plan, version) != version:
            self.versions[plan] = version
            for column in self.cells.values():
                column.get(plan, Cell()).doubt(AFTER_AN_EDIT)

    def passed_over(self, situation: str, plans: Sequence[str]) -> list[str]:
        """The hollow plans, where another that does something is not failing."""
        cells = {plan: self.cell(situation, plan) for plan in plans}
        useful = any(not cell.hollow and cell.grade >= USEFUL for cell in cells.values())
        return [plan for plan, cell in cells.items() if cell.hollow and useful]

    def _bests(self, situation: str, plans: Sequence[str], learning: bool) -> list[float] | None:
        """None while nothing tells the plans apart."""
        hollow = self.passed_over(situation, plans)
        held = beliefs(self.cells, situation, rest := [plan for plan in plans if plan not in hollow])
        if len(set(held)) == 1 and not hollow:
            return None
        bests = dict(zip(rest, chances_of_being_best(held, 1.0 if learning else FROZEN_DOUBT), strict=True))
        return [bests.get(plan, 0.0) for plan in plans]

    def _start(self, situation: str, plan: str) -> float:
        return self.columns.get(situation, {}).get(plan, self.priorities.get(plan, 1.0))


def draw(weights: Mapping[str, float], rng: random.Random) -> tuple[str, float]:
    """One name, and the chance that it had."""
    odds = [weight**K + 1e-12 for weight in weights.values()]
    [index] = rng.choices(range(len(odds)), odds)
    return list(weights)[index], odds[index] / sum(odds)


def _shares(amounts: Sequence[float]) -> list[float]:
    total = math.fsum(amounts)
    return [amount / total for amount in amounts]
