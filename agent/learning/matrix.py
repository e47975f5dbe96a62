"""The situation-plan weight matrix (Løland 2008, section 5.1.1)."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field

K = 2
"""Plans are drawn with probability proportional to weight ** K."""
RATE = 1.15
LEAST, MOST = 0.2, 5.0
"""The floor keeps a punished plan in the draw, so that it can recover."""


@dataclass
class WeightMatrix:
    priorities: dict[str, float] = field(default_factory=dict)
    columns: dict[str, dict[str, float]] = field(default_factory=dict)
    """By situation, the weights that have been learned; every other is its plan's priority."""

    def weight(self, situation: str, plan: str) -> float:
        return self.columns.get(situation, {}).get(plan, self.priorities[plan])

    def meet(self, situation: str) -> None:
        self.columns.setdefault(situation, {})

    def reinforce(self, situation: str, plan: str, grade: int) -> None:
        """Multiply by `RATE` for a success, divide for a failure. A priority beyond the bounds widens them."""
        if grade:
            priority, moved = self.priorities[plan], self.weight(situation, plan) * RATE**grade
            self.columns.setdefault(situation, {})[plan] = min(max(moved, min(LEAST, priority)), max(MOST, priority))

    def table(self) -> dict[str, dict[str, float]]:
        """Every weight, by situation and then plan."""
        return {key: {plan: self.weight(key, plan) for plan in self.priorities} for key in self.columns}


def draw(weights: Mapping[str, float], rng: random.Random) -> tuple[str, float]:
    """One name, and the chance that it had."""
    odds = [weight**K + 1e-12 for weight in weights.values()]
    [index] = rng.choices(range(len(odds)), odds)
    return list(weights)[index], odds[index] / sum(odds)
