"""Løland's Tests 2 and 3."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...agent.bot import Bot
from ...agent.learning.brain import Brain
from ...agent.rulebook.sources import SETTINGS, SITUATIONS, Files, Fixed, Folder
from ...contract import Frame
from ...contract.game import Game
from ..report import plots
from ..report.tables import Table
from ..run.episode import Move, Watcher
from ..run.runner import run
from ..run.settings import Settings
from .conditions import Conditions, Findings

TEST_2 = ("Explore1", "Dummy1", "Dummy2")
TEST_2_SECONDS, VISITS = 150, 6


@dataclass
class _Weights(Watcher):
    """Each plan's weight after every grade, and when the bot first had no unknown neighbour."""

    times: dict[str, list[float]] = field(default_factory=lambda: defaultdict(lambda: [0.0]))
    values: dict[str, list[float]] = field(default_factory=lambda: defaultdict(lambda: [1.0]))
    walled_in: float | None = None

    def begin(self, number: int, name: str, game: Game, bot: Bot) -> None:
        self._bot = bot

    def tick(self, frame: Frame, move: Move) -> None:
        for decision in self._bot.decisions:
            if decision.weight is not None and decision.event in ("success", "failure"):
                self.times[decision.rule].append(decision.time)
                self.values[decision.rule].append(decision.weight)
            if decision.rule == "Explore1" and decision.event == "failure" and self.walled_in is None:
                known = "unknown" not in self._bot.body.knowledge.world.now.neighbours
                self.walled_in = decision.time if known else None


def _borrowed(rule_set: str, names: tuple[str, ...]) -> Files:
    files = Folder(rule_set).files
    return {path: text for path, text in files.items() if path.startswith("lib/") or path[6:-4] in names}


def _test_2(settings: Settings) -> dict[str, Any]:
    files = _borrowed("thesis", TEST_2) | _borrowed("dummies", TEST_2) | {SITUATIONS: "situations = {}"}
    files[SETTINGS] = Folder("thesis").files[SETTINGS]
    list(run(settings, Fixed(files), Brain(), watchers=[weights := _Weights()]))
    return {
        "seed": settings.seed,
        "walled_in_at": weights.walled_in,
        "peak": max(weights.values["Explore1"]),
        "final": {name: weights.values[name][-1] for name in TEST_2},
        "weights": {name: {"seconds": weights.times[name], "weight": weights.values[name]} for name in TEST_2},
    }


def dummies(conditions: Conditions) -> Findings:
    runs = conditions.each(_test_2, conditions.repeats("hall", 6, mode="survive", seconds=TEST_2_SECONDS))
    table = Table(
        "Test 2: weights in a single situation",
        ("seed", "no unknown neighbour at, s", "Explore1 at its peak", *(f"{name} at the end" for name in TEST_2)),
        [(r["seed"], r["walled_in_at"], r["peak"], *r["final"].values()) for r in runs],
    )
    made, [weights] = plots.figure(width=7)
    shown = next((r for r in runs if r["walled_in_at"]), runs[0])
    for name, series in shown["weights"].items():
        weights.step(
            [*series["seconds"], TEST_2_SECONDS], [*series["weight"], series["weight"][-1]], where="post", label=name
        )
    if shown["walled_in_at"]:
        weights.axvline(shown["walled_in_at"], color="gray", linestyle=":", label="no unknown neighbour")
    plots.weight_axis(weights)
    weights.set(title=f"Test 2 (seed {shown['seed']})", xlabel="game seconds")
    weights.legend()
    return Findings([table], {"test_2": runs}, made)


def _visits(settings: Settings) -> list[tuple[float, bool]]:
    results = run(settings.model_copy(update={"episodes": VISITS}), Folder("thesis"), Brain())
    return [(result.seconds, bool(result.success)) for result in results]


def goal(conditions: Conditions) -> Findings:
    bots = np.array(conditions.each(_visits, conditions.repeats("crates", 8, seconds=600)))
    seconds, reached, visits = bots[..., 0], bots[..., 1].sum(axis=0).astype(int), range(1, VISITS + 1)
    medians = np.median(seconds, axis=0)
    rows = [
        (visit, f"{count} of {len(bots)}", median, f"{times.min():.1f} to {times.max():.1f}", medians[0] / median)
        for visit, count, median, times in zip(visits, reached, medians, seconds.T, strict=True)
    ]
    made, [axes] = plots.figure(width=7)
    axes.plot(visits, seconds.T, color="silver", linewidth=0.8)
    axes.plot(visits, medians, "o-", label=f"median of {len(bots)} bots")
    axes.set(
        title="Test 3: Explore1, Walker and GoToGoal", xlabel="visit", ylabel="seconds to the goal", ylim=(0, None)
    )
    axes.legend()
    head = ("visit", "reached the goal", "median seconds", "range", "times faster than the first")
    table = Table("Test 3 (in the thesis, the second visit was about 6 times faster)", head, rows)
    return Findings([table], {"seconds": seconds.tolist(), "reached": reached.tolist()}, made)
