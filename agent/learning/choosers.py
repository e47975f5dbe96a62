"""What picks the next plan. One lasts for an episode."""

from collections.abc import Sequence
from typing import NamedTuple

from ..beliefs.knowledge import KnowledgeBase
from ..control.intention import Context
from .brain import Brain


class Choice(NamedTuple):
    plan: str
    reason: str
    situation: str | None = None
    """The column of the matrix that the plan's grade goes to."""
    rivals: tuple[str, ...] = ()


class Chooser:
    """The interface, and its default: a draw from the weight matrix, after which the plan runs to its end."""

    def __init__(self) -> None:
        self.utilities: dict[str, float] = {}
        """Of each plan at the last choice, for a chooser that has them."""
        self.candidates: list[str] = []
        self.cases: list[dict[str, str]] = []

    def choose(self, plans: Sequence[str], context: Context) -> Choice:
        if context.book.strict:
            first, *rest = sorted(plans, key=lambda plan: -context.matrix.priorities[plan])
            return Choice(first, f"put before {', '.join(rest)}" if rest else "the only candidate")
        return self.draw(plans, context)

    def draw(self, plans: Sequence[str], context: Context) -> Choice:
        situation = context.book.situation()
        if context.learning:
            context.matrix.meet(situation, plans)
        chances = context.matrix.chances(situation, plans, context.learning)
        [plan] = context.body.rng.choices(plans, list(chances.values()))
        context.journal.offer(chances)
        rivals = sorted((other for other in plans if other != plan), key=lambda other: -chances[other])
        against = ", ".join(f"{rival} {chances[rival]:.0%}" for rival in rivals)
        how = f"drawn at {chances[plan]:.0%} against {against}" if rivals else "the only candidate"
        return Choice(plan, f"{how} when {situation}", situation, tuple(rivals))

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
