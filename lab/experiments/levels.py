"""Finding the goal in unseen levels, and making use of remembered ones."""

import math
import random
from dataclasses import replace
from typing import Any

import numpy as np

from ... import maps
from ...agent.bot import Bot
from ...agent.learning.brain import Brain
from ...agent.rulebook.sources import Folder
from ...contract import Frame
from ...contract.game import Game
from ...games.arena.game import load_level
from ..bench.degrade import rough_depth
from ..bench.scoring import Drift
from ..report import plots
from ..report.tables import Table
from ..run.baseline import play_randomly
from ..run.episode import Move, Pilot, Result, Watcher
from ..run.inputs import Inputs
from ..run.runner import run
from ..run.settings import Settings
from .conditions import Conditions, Findings

MAPS = "gen:5000..5049"
FAR_ENOUGH = 15.0
"""Metres from a new spawn to the old one, and to the goal."""
STRANGERS = 500_000


def _visit(settings: Settings, brain: Brain, level: maps.Level, *watchers: Watcher) -> Result:
    seeded = settings.model_copy(update={"seed": settings.seed + brain.episodes})
    [result] = run(seeded, Folder("goal"), brain, watchers=watchers, inputs=Inputs({settings.schedule()[0]: level}))
    return result


def _median(ratios: list[float | None]) -> float | None:
    """A failure counts as endless."""
    median = float(np.median([math.inf if ratio is None else ratio for ratio in ratios]))
    return median if median < math.inf else None


def _two_visits(settings: Settings) -> dict[str, Any]:
    level, brain = load_level(settings.schedule()[0], "goal"), settings.starting_brain()
    first, second = (_visit(settings, brain, level) for _ in range(2))
    with settings.model_copy(update={"size": (16, 16), "renderer": "raycast"}).open_game(
        level
    ) as game:  # it never looks
        lucky = play_randomly(game, settings.seed).success
    return {
        "map": level.name,
        "random": lucky,
        "seconds": first.seconds,
        "first": first.detour,
        "second": second.detour,
    }


def unseen_maps(conditions: Conditions) -> Findings:
    trials = conditions.each(_two_visits, conditions.repeats(MAPS))
    ratios = {"first visit": [t["first"] for t in trials], "second visit": [t["second"] for t in trials]}
    rows: list[tuple[Any, ...]] = [("random controls", sum(t["random"] for t in trials), None)]
    rows += [(name, sum(map(bool, values)), _median(values)) for name, values in ratios.items()]
    table = Table(f"{len(trials)} unseen maps", ("", "reached the goal", "median time / shortest"), rows)
    return Findings([table], {"maps": trials, "summary": rows}, _curves(ratios))


class _Roughly(Pilot, Watcher):
    """Gives the bot rough depth, and follows its drift."""

    drift: Drift | None = None

    def begin(self, number: int, name: str, game: Game, bot: Bot) -> None:
        self._game = game

    def move(self, bot: Bot, frame: Frame) -> Move:
        controls, pose = bot.act(rough_depth(frame)), self._game.truth().pose
        assert pose
        self.drift = self.drift or Drift.from_pose(pose)
        self.drift.add(pose, bot.percepts.pose)
        return Move(controls)


def _rough_visit(settings: Settings) -> dict[str, Any]:
    [result] = run(settings, Folder("goal"), settings.starting_brain(), pilot := _Roughly(), [pilot])
    assert pilot.drift
    return {"map": result.map, "ratio": result.detour, "drift": pilot.drift.largest_error / max(pilot.drift.path, 1)}


def rough(conditions: Conditions) -> Findings:
    trials = conditions.each(_rough_visit, conditions.repeats(MAPS))
    ratios, drifts = [trial["ratio"] for trial in trials], [100 * trial["drift"] for trial in trials]
    summary = {
        "reached the goal": sum(map(bool, ratios)),
        "median time / shortest": _median(ratios),
        "median drift, % of the path": float(np.median(drifts)),
        "largest drift, %": max(drifts),
    }
    title = f"{len(trials)} unseen maps, with 5% smooth error on depth and 10% of it missing"
    table = Table(title, ("", ""), list(summary.items()))
    return Findings([table], {"maps": trials, "summary": summary}, _curves({"rough depth": ratios}))


class _Recognition(Watcher):
    """When the bot first took the level for a known one."""

    seconds: float | None = None
    guessed = False

    def begin(self, number: int, name: str, game: Game, bot: Bot) -> None:
        self._bot = bot

    def tick(self, frame: Frame, move: Move) -> None:
        self.guessed |= self._bot.perception.recogniser.loan is not None
        if self.seconds is None and self._bot.percepts.recognised:
            self.seconds = frame.time


def _respawned(level: maps.Level, seed: int) -> maps.Level:
    shunned, floor = level.find("S") + level.find("G"), level.find(".") or level.find("S")
    far = [place for place in floor if all(math.dist(place, other) >= FAR_ENOUGH for other in shunned)]
    x, y = (int(axis / maps.CELL) for axis in random.Random(seed).choice(far or floor))
    cells = np.where(level.cells == "S", ".", level.cells)
    cells[y, x] = "S"
    return replace(level, rows=tuple("".join(row) for row in cells[::-1]))


def _elsewhere(settings: Settings) -> dict[str, Any]:
    level, brain = load_level(settings.schedule()[0], "goal"), settings.starting_brain()
    settings = settings.model_copy(update={"textures": level.checksum})
    _visit(settings, brain, level)
    again = _visit(settings, brain.copy(), _respawned(level, settings.seed), known := _Recognition())
    _visit(settings, brain, maps.generate(STRANGERS + settings.seed), mistaken := _Recognition())
    return {
        "map": level.name,
        "recognised_at": known.seconds,
        "ratio": again.detour,
        "mistaken_at": mistaken.seconds,
        "guessed_wrongly": mistaken.guessed,
    }


def recall(conditions: Conditions) -> Findings:
    trials = conditions.each(_elsewhere, conditions.repeats(MAPS))
    delays = [trial["recognised_at"] for trial in trials if trial["recognised_at"] is not None]
    ratios = [trial["ratio"] for trial in trials]
    summary = {
        "relocalised": len(delays),
        "median seconds to relocalise": _median(delays or [None]),
        "reached the goal": sum(map(bool, ratios)),
        "median time / shortest": _median(ratios),
        "tried its map on a new level with the same textures": sum(trial["guessed_wrongly"] for trial in trials),
        "recognised that new level as it": sum(trial["mistaken_at"] is not None for trial in trials),
    }
    table = Table(f"{len(trials)} levels visited once, then entered elsewhere", ("", ""), list(summary.items()))
    return Findings([table], {"maps": trials, "summary": summary}, _curves({"from another spawn": ratios}))


def _curves(series: dict[str, list[float | None]]) -> Any:
    made, [axes] = plots.figure(width=7)
    for name, ratios in series.items():
        reached = sorted(filter(None, ratios))
        axes.step([1, *reached], np.arange(len(reached) + 1) / len(ratios), where="post", label=name)
    axes.set(title="Time to the goal", xlabel="times the shortest walk", ylabel="share of maps", ylim=(0, 1.02))
    axes.legend(loc="lower right")
    return made
