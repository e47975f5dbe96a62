"""What learning is worth: a trained brain against an untrained one, and against one fixed way to fight."""

import time
from collections import Counter
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from ...agent.learning.brain import Brain
from ...agent.learning.matrix import WeightMatrix
from ...agent.learning.odds import beliefs
from ...agent.rulebook.sources import Files, Folder
from ...contract import InputError
from ...contract.errors import unknown
from ..report import plots
from ..report.statistics import estimate, gain
from ..report.tables import Table
from ..run.runner import run_apart
from ..run.settings import Settings
from ..train.weights import FIRST_MAP, ROUND, train, training_maps
from .conditions import Conditions, Findings

FIRST_SEED, FINALISTS = 10_000, 2


class Setting(NamedTuple):
    settings: Settings
    family: str | None
    """Of generated maps."""
    lessons: int
    trials: int
    """Episodes: to train on, and for each bar."""
    first_unseen: int = 5000


SETTINGS = {
    "survive": Setting(Settings(mode="survive", seconds=120), "horde", 72, 32, 5100),
    "deathmatch": Setting(Settings(mode="deathmatch", skill=3, seconds=120), "gen", 96, 32),
    "doom": Setting(Settings(game="doom", map="deathmatch", seconds=60), None, 80, 48),
}


class _Outcome(NamedTuple):
    brain: Brain
    minutes: float
    curve: list[list[float]]
    scores: dict[str, list[float]]
    fixed: str
    """The key of the best fixed choice."""


def learning(conditions: Conditions) -> Findings:
    if strange := [name for name in conditions.only if name not in SETTINGS]:
        raise InputError(unknown("setting", strange[0], SETTINGS))
    names = conditions.only or [name for name, own in SETTINGS.items() if own.family or not conditions.map]
    outcomes = {name: _play(SETTINGS[name], conditions) for name in names}
    made, panels = plots.figure(2, len(outcomes), height=2.8)
    rows, data = [], dict[str, Any]()
    for (name, outcome), curve, bars in zip(outcomes.items(), panels[::2], panels[1::2], strict=True):
        means = {key: estimate(outcome.scores[key]) for key in ("untrained", outcome.fixed, "trained")}
        gains = [gain(outcome.scores[key], outcome.scores["trained"]) for key in ("untrained", outcome.fixed)]
        untrained, fixed, trained = means.values()
        rows.append((name, outcome.minutes, untrained, f"{outcome.fixed}: {fixed}", trained, *gains))
        played = [ROUND * number + len(scores) / 2 for number, scores in enumerate(outcome.curve)]
        for episodes, scores in zip(played, outcome.curve, strict=True):
            curve.plot([episodes] * len(scores), scores, ".", color="silver")
        curve.plot(played, [estimate(scores).mean for scores in outcome.curve], "o-")
        curve.set(title=f"{name}: while it learns", xlabel="episodes played", ylabel="score")
        plots.intervals(bars, means, f"score over {len(outcome.scores['trained'])} unseen episodes (95%)")
        data[name] = {"minutes": outcome.minutes, "curve": outcome.curve, "scores": outcome.scores}
        data[name] |= {"fixed": outcome.fixed, "over_untrained": gains[0]._asdict(), "over_fixed": gains[1]._asdict()}
    head = ("", "minutes of training", "untrained", "best fixed choice", "trained", "% over untrained", "% over fixed")
    files = {f"{name}.npz": outcome.brain.save for name, outcome in outcomes.items()}
    return Findings([Table("Mean score (95%)", head, rows)], {"settings": data}, made, files)


def _play(setting: Setting, conditions: Conditions) -> _Outcome:
    pool = conditions.pool
    given = {"seconds": conditions.seconds, "renderer": conditions.renderer if setting.family else None}
    settings = setting.settings.model_copy(update={name: value for name, value in given.items() if value})
    lessons, trials = conditions.episodes or setting.lessons, conditions.episodes or setting.trials
    files, brain, started = Folder(settings.rule_set).files, Brain(), time.monotonic()
    maps = training_maps(settings.game, settings.mode, lessons) or settings.map
    school = settings.model_copy(update={"map": maps, "episodes": lessons, "seed": FIRST_MAP + conditions.seed})
    rounds = pool.progress(train(school, files, brain, pool), -(-lessons // ROUND))
    curve = [[result.score for result in results] for results in rounds]
    minutes = (time.monotonic() - started) / 60

    unseen = conditions.map or f"{setting.family}:{setting.first_unseen}..{setting.first_unseen + trials - 1}"
    change = {"map": unseen if setting.family else settings.map, "episodes": trials, "frozen": True}
    exam = settings.model_copy(update=change | {"seed": FIRST_SEED + conditions.seed})
    styles = _ways_to_fight(files)
    fixed = {f"only {name}": _only(files, styles, name) for name in _ranked(brain.matrix, styles)[:FINALISTS]}
    entrants = {"untrained": (files, Brain()), "trained": (files, brain)} | {
        k: (own, brain) for k, own in fixed.items()
    }
    scores = {
        name: [result.score for result in pool.progress(run_apart(exam, own, mind, pool), trials)]
        for name, (own, mind) in entrants.items()
    }
    return _Outcome(brain, minutes, curve, scores, max(fixed, key=lambda name: sum(scores[name])))


def _ways_to_fight(files: Files) -> list[str]:
    return [
        PurePosixPath(path).stem for path, text in files.items() if path.startswith("reflexes/") and '"bout"' in text
    ]


def _only(files: Files, styles: list[str], kept: str) -> Files:
    dropped = {f"reflexes/{name}.lua" for name in styles if name != kept}
    return {path: text for path, text in files.items() if path not in dropped}


def _ranked(matrix: WeightMatrix, styles: list[str]) -> list[str]:
    """By how far each falls short of the best in every situation, as often as that came. None can stand aside."""
    shortfall = Counter(dict.fromkeys(styles, 0))
    for situation, column in matrix.cells.items():
        if offered := [name for name in styles if name in column]:
            worths = dict(zip(offered, (held.mean for held in beliefs(matrix.cells, situation, offered)), strict=True))
            runs, best, worst = sum(column[name].runs for name in offered), max(worths.values()), min(worths.values())
            shortfall.update({name: round(1000 * runs * (best - worths.get(name, worst))) for name in styles})
    return sorted(styles, key=shortfall.__getitem__)
