"""Every decision, with its reason, and a tally for each rule."""

from collections import defaultdict
from typing import NamedTuple

OUTCOMES = {1: "success", 0: "neutral", -1: "failure"}
MAX_LOGS_A_TICK = 20


class Decision(NamedTuple):
    time: float
    layer: str
    """`reflex`, `plan`, `sub-goal` or `team`; `rules` for news of the files."""
    rule: str
    event: str
    """`start`, `keep`, `suspend`, `resume`, `cut`, an outcome,
    `error`, `set aside`, `loaded`, `removed` or `log`."""
    reason: str
    situation: str | None = None
    weight: float | None = None
    """The plan's weight in that situation, after the event."""


def new_tally() -> dict[str, int]:
    return dict.fromkeys(("runs", *OUTCOMES.values(), "errors"), 0)


class Journal:
    def __init__(self) -> None:
        self.time = 0.0
        self.tallies: dict[str, dict[str, int]] = defaultdict(new_tally)
        self._decisions: list[Decision] = []
        self._logs = 0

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
