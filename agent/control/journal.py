"""Every decision, with its reason, and a tally for each rule."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

OUTCOMES = {1: "success", 0: "neutral", -1: "failure"}
MAX_LOGS_A_TICK, MAX_WARNINGS = 20, 100


class Decision(NamedTuple):
    time: float
    layer: str
    """`reflex`, `plan`, `sub-goal` or `team`; `rules` for news of the files."""
    rule: str
    event: str
    """`start`, `keep`, `suspend`, `resume`, `cut`, `action`, an outcome, `never ran`,
    `error`, `warning`, `relearn`, `set aside`, `loaded`, `removed` or `log`."""
    reason: str
    situation: str | None = None
    weight: float | None = None
    """The plan's weight in that situation, after the event."""


def outcome(grade: float) -> str:
    return OUTCOMES[(grade > 0) - (grade < 0)]


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


def new_tally() -> dict[str, int]:
    return dict.fromkeys(("runs", *OUTCOMES.values(), "errors"), 0)


class Journal:
    def __init__(self) -> None:
        self.time = 0.0
        self.tallies: dict[str, dict[str, int]] = defaultdict(new_tally)
        self._decisions: list[Decision] = []
        self._logs = 0
        self._asked, self._applied, self._empty = Counter[str](), Counter[str](), Counter[str]()
        self._best: dict[str, float] = {}
        self._warned: set[tuple[str, str]] = set()

    def turn_page(self) -> None:
        """For a new episode."""
        for table in (self.tallies, self._asked, self._applied, self._empty, self._best, self._warned):
            table.clear()

    def asked(self, rule: str, applied: bool) -> None:
        self._asked[rule] += 1
        self._applied[rule] += applied

    def queued_nothing(self, rule: str) -> None:
        self._empty[rule] += 1

    def offer(self, chances: Mapping[str, float]) -> None:
        self._best |= {rule: max(chance, self._best.get(rule, 0.0)) for rule, chance in chances.items()}

    def why_idle(self, rule: str) -> str | None:
        """Why a rule has not run in this episode. None if it was never considered."""
        if not (applied := self._applied[rule]):
            return f"its When() was false {_times(self._asked[rule])}, and never true" if self._asked[rule] else None
        if self._empty[rule]:
            return f"its Rule() queued no action, {_times(self._empty[rule])}"
        chance = f", at a chance of {self._best[rule]:.0%} at most" if rule in self._best else ""
        return f"it was a candidate {_times(applied)}{chance}, and another was chosen"

    def warn(self, layer: str, rule: str, reason: str) -> None:
        """Once an episode."""
        if (rule, reason) not in self._warned and len(self._warned) < MAX_WARNINGS:
            self._warned.add((rule, reason))
            self.note(layer, rule, "warning", reason)

    def note(
        self, layer: str, rule: str, event: str, reason: str, situation: str | None = None, weight: float | None = None
    ) -> None:
        self._decisions.append(Decision(self.time, layer, rule, event, reason, situation, weight))

    def log(self, rule: str, text: str) -> None:
        self._logs += 1
        if self._logs <= MAX_LOGS_A_TICK:
            self.note("rules", rule, "log", text)

    def drain(self) -> list[Decision]:
        decisions, self._decisions, self._logs = self._decisions, [], 0
        return decisions
