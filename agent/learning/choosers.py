"""What picks the next plan. One lasts for an episode."""

from collections.abc import Sequence
from typing import NamedTuple

from ..beliefs.knowledge import KnowledgeBase
from ..control.intention import Context
from .brain import Brain
from .matrix import draw


class Choice(NamedTuple):
    plan: str
    reason: str
    situation: str | None = None
    """The column of the matrix that the plan's grade goes to."""


class Chooser:
    """The interface, and its default: a draw from the weight matrix, after which the plan runs to its end."""

    def __init__(self) -> None:
        self.utilities: dict[str, float] = {}
        """Of each plan at the last choice, for a chooser that has them."""
        self.candidates: list[str] = []
        self.cases: list[dict[str, str]] = []

    def choose(self, plans: Sequence[str], context: Context) -> Choice:
        if context.book.strict:
            return Choice(max(plans, key=context.matrix.priorities.__getitem__), f"first among {len(plans)}")
        situation = context.book.situation()
        if context.learning:
            context.matrix.meet(situation)
        plan, chance = draw({plan: context.matrix.weight(situation, plan) for plan in plans}, context.body.rng)
        return Choice(plan, f"drawn at {chance:.0%} among {len(plans)} when {situation}", situation)

    def observe(self, knowledge: KnowledgeBase) -> None:
        """Called on every frame."""

    def due(self) -> str | None:
        """Why to choose again while a plan is running, if there is a reason."""
        return None

    def finished(self, plan: str, seconds: float) -> None:
        """A plan has run to its end."""

    def stand_down(self) -> None:
        """The layer above has the controls."""

    def teach(self, brain: Brain) -> None:
        """The episode is over."""


class RandomChooser(Chooser):
    """A baseline, which learns nothing."""

    def choose(self, plans: Sequence[str], context: Context) -> Choice:
        return Choice(context.body.rng.choice(plans), f"drawn at random among {len(plans)}")
