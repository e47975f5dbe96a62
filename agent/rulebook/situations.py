"""Names the situation that the bot is in, as `situations.lua` defines it."""

import bisect
from collections.abc import Mapping
from typing import Any, NamedTuple

from ...contract.errors import unknown
from ..lua.api import Caller, query_names
from ..lua.script import Fault, Misuse, printable
from .rule import open_script
from .sources import SITUATIONS

MAX_PERCEPTS, MAX_BINS = 16, 32
ANY = "any"
"""The key of the one situation there is when no percept is listed."""


class Percept(NamedTuple):
    name: str
    place: int
    query: str | None
    bins: list[float]


class Situations:
    def __init__(self, text: str, libraries: Mapping[str, str], seed: int, caller: Caller) -> None:
        self.text, self.libraries, self._caller = text, libraries, caller
        self._script = script = open_script(SITUATIONS, text, libraries, seed, caller)
        script.load(text)
        kind, count = script.peek("situations")
        if kind != "table" or count > MAX_PERCEPTS:
            raise self._fault("situations", f"situations must be a global list of at most {MAX_PERCEPTS} percepts")
        self._percepts = sorted(self._percept(place) for place in range(1, count + 1))
        if len({percept.name for percept in self._percepts}) < count:
            raise self._fault("situations", "two percepts have the same name")

    def _percept(self, place: int) -> Percept:
        name, query, value, bins = (
            self._script.peek("situations", place, f) for f in ("name", "query", "value", "bins")
        )
        label = name if name.type != "nil" else query
        if label.type != "string" or not label.value.isidentifier():
            raise self._fault("situations", f"percept {place} needs a name made of letters, digits and _")
        if (query.type, value.type) not in (("string", "nil"), ("nil", "function")):
            raise self._fault(label.value, f"percept '{label.value}' needs either a query's name or a value function")
        if query.value is not None and query.value not in query_names():
            raise self._fault(query.value, unknown("query", query.value, query_names()))
        count = min(bins.value, MAX_BINS + 1) if bins.type == "table" else 0
        edges = [self._script.peek("situations", place, "bins", n + 1) for n in range(count)]
        numbers = [edge.value for edge in edges if edge.type == "number"]
        if (
            bins.type not in ("table", "nil")
            or count > MAX_BINS
            or len(numbers) < count
            or numbers != sorted(set(numbers))
        ):
            raise self._fault(label.value, f"the bins of '{label.value}' must be up to {MAX_BINS} rising numbers")
        return Percept(label.value, place, query.value, numbers)

    def _fault(self, word: str, cause: str) -> Fault:
        lines = (n for n, line in enumerate(self.text.split("\n"), 1) if word in line.split("--")[0])
        return Fault(SITUATIONS, next(lines, None), cause)

    def key(self) -> str:
        """Such as `enemy=no, health<30`. It depends on names and bins alone, not on their order in the file."""
        self._script.refill()
        parts = []
        for percept in self._percepts:
            try:
                value = (
                    self._caller.answer("Query", percept.query)
                    if percept.query
                    else self._script.call("situations", percept.place, "value").value
                )
            except Misuse as error:
                raise self._fault(percept.name, str(error)) from error
            parts.append(percept.name + _binned(value, percept.bins))
        return ", ".join(parts) or ANY


def _binned(value: Any, bins: list[float]) -> str:
    if value is None:
        return "=unknown"
    if isinstance(value, bool):
        return "=yes" if value else "=no"
    if not isinstance(value, int | float):
        return "=" + printable(str(value)[:40])
    if not bins:
        return f"={value:.0f}"
    at = bisect.bisect(bins, value)
    return f"<{bins[0]:g}" if at == 0 else f">={bins[-1]:g}" if at == len(bins) else f"={bins[at - 1]:g}..{bins[at]:g}"
