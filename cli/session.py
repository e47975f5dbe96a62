"""A run as the terminal sees it: progress, Ctrl-C, and the closing tables."""

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Any

from rich.status import Status

from ..agent.bot import Bot
from ..agent.control.journal import OUTCOMES
from ..agent.learning.lessons import LIKELY, SURE, lessons, lessons_of
from ..agent.warmup import PARTS, is_first_use, warm_up_parts
from ..contract import Frame
from ..contract.game import Game
from ..lab.parallel import meanwhile
from ..lab.run.episode import MISSED, Move, Pilot, Result, Watcher
from . import signals
from .output import Output, console, say

_STYLES = {"error": "red", "set aside": "red", "warning": "yellow", "log": None}
PACE = ("frames_a_second", "decisions_a_second", "latency_p50_ms", "latency_p99_ms")


class Commentary(Watcher):
    """Shows progress, and tells of each error, edit and log line, of what is learned, and of rules that never ran."""

    def __init__(self, episodes: int, authoring: bool) -> None:
        """Only an author is told of rules that never ran."""
        self._authoring = authoring
        self._episodes, self._told = episodes, set[tuple[str, str]]()
        self._learned: set[tuple[str, str]] | None = None
        self._idle: dict[str, str] | None = None
        self._status = Status("Starting; the very first run compiles for up to a minute", console=console(errors=True))
        self._status.start()

    def begin(self, number: int, name: str, game: Game, bot: Bot) -> None:
        self._bot, self._label, self._shown = bot, f"Episode {number + 1} of {self._episodes}", 0
        if self._learned is None:
            self._learned = {lesson[:2] for lesson in lessons(bot.brain.matrix) if lesson.sureness >= LIKELY}

    def tick(self, frame: Frame, move: Move) -> None:
        if move.by != MISSED:
            self._tell()
        if int(frame.time) > self._shown:
            self._shown = int(frame.time)
            self._status.update(f"{self._label}: {self._shown} s")

    def end(self, frame: Frame, result: Result) -> None:
        self._tell()
        idle = {decision.rule: decision.reason for decision in self._bot.decisions if decision.event == "never ran"}
        self._idle = {rule: why for rule, why in idle.items() if self._idle is None or rule in self._idle}
        self._ran = self._authoring and len(idle) < len(self._bot.book.rules)
        self._print(f"{self._label} on {result.map}: {result.ending} at {result.seconds:.1f} s")

    def close(self) -> None:
        self._status.stop()
        for rule, why in self._idle.items() if self._idle and self._ran else ():
            self._print(f"{rule} never ran; in the last episode, {why}", "dim")

    def _tell(self) -> None:
        for decision in self._bot.decisions:
            news, event = (decision.rule, decision.reason), decision.event
            if decision.situation and event in OUTCOMES.values() and self._bot.runs:
                self._teach(decision.situation, decision.time)
            if event in ("loaded", "removed"):
                self._told.clear()
            elif event not in _STYLES or (event != "log" and news in self._told):
                continue
            if event != "log" and len(self._told) < 1000:
                self._told.add(news)
            self._print(f"{decision.time:6.1f} s  {decision.rule}: {event}: {decision.reason}", _STYLES.get(event))

    def _teach(self, situation: str, time: float) -> None:
        assert self._learned is not None
        for lesson in lessons_of(self._bot.brain.matrix, situation):
            if lesson.better and lesson.sureness >= SURE and lesson[:2] not in self._learned:
                self._learned.add(lesson[:2])
                self._print(f"{time:6.1f} s  {lesson.text}", "green")

    def _print(self, text: str, style: str | None = None) -> None:
        self._status.console.print(text, style=style, soft_wrap=True)


@contextmanager
def compiling_ahead() -> Iterator[None]:
    """The very first run has other cores compile the map's kernels, while this one compiles the eyes'."""
    helpers = min((os.cpu_count() or 1) - 1, len(PARTS)) if is_first_use() else 0
    with ExitStack() as stack:
        for number in range(helpers):
            stack.enter_context(meanwhile(warm_up_parts, slice(number, None, helpers)))
        yield


def interruptible(pilot: Pilot) -> AbstractContextManager[None]:
    """A signal ends the run after its current tick."""
    return signals.gently(lambda: setattr(pilot, "stopping", True))


def open_window(headless: bool, **options: Any) -> Any:
    """A `Window`, or None."""
    if headless:
        return None
    from ..viewer.window import Window, open_display

    return Window(**options) if open_display() else None


@contextmanager
def watching(
    episodes: int, video: Path | None, *others: Watcher | None, authoring: bool = False
) -> Iterator[list[Watcher]]:
    watchers = [watcher for watcher in others if watcher]
    if video:
        from ..viewer.video import Video

        watchers.append(Video(video))
    watchers.append(Commentary(episodes, authoring))
    with ExitStack() as stack:
        for watcher in watchers:
            stack.callback(watcher.close)
        yield watchers


def show_run(output: Output, results: Sequence[Result], summary: dict[str, Any]) -> None:
    match = any(result.opponent_score is not None for result in results)
    head = ("won", "score", "opponent", "deaths") if match else ("x shortest", "knew level", "score")
    rows = [
        (
            n,
            r.map,
            r.ending,
            r.seconds,
            *((r.success, r.score, r.opponent_score, r.deaths) if match else (r.detour, r.recognised, f"{r.score:g}")),
            r.kills,
        )
        for n, r in enumerate(results, 1)
    ]
    output.table("Episodes", ("episode", "map", "ending", "seconds", *head, "kills"), rows)
    if levels := [f"{result.stats['level']:g}" for result in results if "level" in result.stats]:
        output.line(f"Levels faced: {' '.join(levels)}")
    tallies = [(name, *tally.values()) for name, tally in summary["plans"].items()]
    if any(any(counts) for _, *counts in tallies):  # none runs while a person plays
        output.table("Rules", ("rule", "runs", "success", "neutral", "failure", "errors"), tallies)
    if len(results) > 1:
        first, last = results[0], results[-1]
        if first.map == last.map and first.success and last.success and last.recognised and last.shortest_seconds:
            output.line(
                f"The first visit took {first.seconds:.1f} s. Knowing the level, the last took {last.seconds:.1f} s;"
                f" the shortest walk is {last.shortest_seconds:.1f} s."
            )
    if paces := [(n, *(r.stats[name] for name in PACE)) for n, r in enumerate(results, 1) if set(PACE) <= set(r.stats)]:
        output.table("Pace", ("episode", "frames a second", "decisions", "swap to key, p50 ms", "p99"), paces)
    if any(result.missed_frames for result in results):
        say(f"The bot missed {sum(r.missed_frames for r in results)} of {sum(r.ticks for r in results)} frames.")
