"""Chooses plans by the diagram, and logs what came of each choice."""

import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ...contract import InputError, Profile
from ...contract.errors import unknown
from ..beliefs.knowledge import KnowledgeBase
from ..control.intention import Context
from ..learning.brain import Brain
from ..learning.choosers import Choice, Chooser
from .bifxml import load_diagram
from .learning import updated
from .solving import expected_utilities, solve
from .variables import ACTION, EVENTS, NEXT_ACTION, SLICE_SECONDS, YES_NO, Case, state_of

CHOOSERS = ("matrix", "diagram", "random")
GLIMPSE = 0.5
"""An enemy counts as in sight for this many seconds after it last was."""
FLOP, BENCH = 0.2, 1.0
"""A plan that ends within the first many seconds sits out for the second, or it would be chosen every tick."""


def prepare_chooser(chooser: str | Path, brain: Brain, profile: Profile) -> str:
    """Gives the brain the diagram that it lacks, and returns one of `CHOOSERS`."""
    if chooser not in CHOOSERS:
        if not Path(chooser).is_file():
            raise InputError(f"{unknown('chooser', str(chooser), CHOOSERS)} (or give a diagram's file)")
        diagram = load_diagram(Path(chooser))
        if brain.diagram and brain.diagram.origin != diagram.origin:
            raise InputError(
                f"{chooser}: the brain has learned on another diagram, which would be lost; use a new brain"
            )
        brain.diagram, chooser = brain.diagram or diagram, "diagram"
    if chooser == "diagram" and not brain.diagram:
        brain.diagram = load_diagram(profile.model("diagram"), proven=True)
    return str(chooser)


class _Open(NamedTuple):
    """A case that waits for the end of a slice."""

    case: Case
    time: float
    events: Counter[str]


class DiagramChooser(Chooser):
    """Leaves to the matrix what the diagram cannot speak to: a game without points, or plans that it does not name."""

    def __init__(self, brain: Brain, fading: float) -> None:
        super().__init__()
        assert brain.diagram
        self._diagram, self._fading = brain.diagram, fading
        solve(self._diagram)
        self._readings: dict[str, int] = {}
        self._events: Counter[str] = Counter()
        self._open: list[_Open] = []
        self._benched: dict[str, float] = {}
        self._plan: str | None = None
        self._time, self._chosen_at, self._enemy_at, self._enemy, self._alarm = 0.0, -math.inf, -math.inf, 0.0, False

    def observe(self, knowledge: KnowledgeBase) -> None:
        now, before = knowledge.world.now, self._readings
        self._time = time = now.percepts.time
        fresh = {name: getattr(now.percepts, name) for name in ("health", "armor", "ammo", "weapon", "held", "kills")}
        self._readings = after = before | {name: value for name, value in fresh.items() if value is not None}
        held, kills = (after.get(name, 0) - before.get(name, 0) for name in ("held", "kills"))
        self._events.update(Die=int(after.get("health") == 0), Kill=kills, Gain=int(held > 0), Loss=int(held < 0))
        if now.enemies:
            self._alarm |= time - self._enemy_at > GLIMPSE
            self._enemy_at, self._enemy = time, now.enemies[0].distance
        while self._open and time - self._open[0].time > SLICE_SECONDS + 1e-6:
            self._close(self._open.pop(0), self._state(knowledge))

    def due(self) -> str | None:
        if self._plan is None:
            return None
        if self._alarm:
            return "an enemy appeared"
        return "its slice is over" if self._time - self._chosen_at >= SLICE_SECONDS - 1e-6 else None

    def choose(self, plans: Sequence[str], context: Context) -> Choice:
        known = [plan for plan in plans if plan in self._diagram.plans]
        if not known or "held" not in self._readings:
            self.stand_down()
            return super().choose(plans, context)
        state, time = self._state(context.body.knowledge), self._time
        self.utilities = expected_utilities(self._diagram, state)
        known = [plan for plan in known if self._benched.get(plan, 0.0) <= time] or known
        best = max(self.utilities[plan] for plan in known)
        plan = context.body.rng.choice([plan for plan in known if self.utilities[plan] == best])
        if plan != self._plan or self._alarm or time - self._chosen_at >= BENCH:
            self._open.append(_Open(state | {ACTION: plan}, time, self._events.copy()))
        self._plan, self._chosen_at, self._alarm, self.candidates = plan, time, False, list(plans)
        summary = ", ".join(f"{name}={value}" for name, value in state.items())
        return Choice(plan, f"expects {best:.2f} points over two slices when {summary}")

    def finished(self, plan: str, seconds: float) -> None:
        if seconds < FLOP:
            self._benched[plan] = self._time + BENCH

    def stand_down(self) -> None:
        self._plan, self._open, self.utilities = None, [], {}

    def teach(self, brain: Brain) -> None:
        brain.diagram = updated(self._diagram, self.cases, self._fading)

    def _state(self, knowledge: KnowledgeBase) -> Case:
        return state_of(knowledge, self._readings, self._enemy if self._time - self._enemy_at <= GLIMPSE else None)

    def _close(self, waiting: _Open, state: Case) -> None:
        case, suffix = waiting.case, "_1" * (NEXT_ACTION in waiting.case)
        case |= {name + suffix: YES_NO[self._events[name] > waiting.events[name]] for name in EVENTS}
        if suffix:
            self.cases.append(case | {"CDom_2": state["CDom"]})
        elif self._plan:
            case |= {f"{name}_1": value for name, value in state.items()} | {NEXT_ACTION: self._plan}
            self._open.append(_Open(case, self._time, self._events.copy()))
