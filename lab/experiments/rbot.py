"""Benetis's experiments: generations of a diagram against the built-in opponent, and what fading is for."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...agent.learning.brain import Brain
from ...agent.rulebook.sources import Fixed, Folder
from ...agent.strategy.bifxml import load_diagram, save_diagram
from ...agent.strategy.diagram import Diagram
from ...agent.strategy.learning import updated
from ...agent.strategy.rbot import untrained
from ...agent.strategy.solving import expected_utilities
from ...agent.strategy.variables import ACTION
from ...contract import Profile
from ..report import plots
from ..report.statistics import Estimate, estimate, percentage
from ..report.tables import Table
from ..run.episode import Result
from ..run.inputs import Inputs
from ..run.runner import run
from ..run.settings import Settings
from ..train.strategy import games as training
from ..train.strategy.games import generations, play_games, play_one, rounds_of
from .conditions import Conditions, Findings

FIRST_SEED = 10_000
UNSEEN = "gen:5000..5009"
MATRIX_RUN = 5
"""Games that one matrix learns through."""
FADING, GAMES_AFTER, SECONDS_AFTER = 0.9, 3, 120.0
HEAD = ("bot", "score", "opponent", "% of the points (95%)", "won", "kills", "deaths")


def matches(conditions: Conditions, count: int = training.GAMES, batch: int = 0, **fixed: Any) -> list[Settings]:
    """Games on seeds kept for reporting. Those of one `batch` are the same games, whoever plays them."""
    mode, first = fixed.pop("mode", "domination"), FIRST_SEED + conditions.seed + 1000 * batch
    games = conditions.repeats(fixed.pop("map", "citadel"), count, mode=mode, **fixed)
    return [game.model_copy(update={"seed": first + number}) for number, game in enumerate(games)]


def row(name: str, results: Sequence[Result]) -> tuple[Any, ...]:
    score, rival, kills, deaths = np.mean(
        [(r.score, r.opponent_score or 0, r.kills, r.deaths) for r in results], axis=0
    )
    won = f"{sum(bool(result.success) for result in results)} of {len(results)}"
    return name, score, rival, percentage([result.share for result in results]), won, kills, deaths


def rbot(conditions: Conditions) -> Findings:
    """Generations 0 to 3 are `train strategy`'s own games, so generation 4 is the shipped diagram."""
    pool, games = conditions.pool, matches(conditions)
    whole = games[0].model_copy(update={"map": conditions.map, "seed": training.FIRST_SEED + conditions.seed})
    history = list(generations(pool, rounds_of(whole, training.GENERATIONS, len(games)), untrained()))
    played, trained = {f"generation {n}": own for n, (own, _) in enumerate(history)}, history[-1][1]
    trials = {
        f"generation {len(history)}": games,
        "the same, against skill 3": [game.model_copy(update={"skill": 3}) for game in games],
        "the same, on unseen maps": matches(replace(conditions, map=None), map=UNSEEN, batch=1),
    }
    played |= {name: play_games(pool, own, trained) for name, own in trials.items()}
    lone = {k: v for k, v in Folder("domination").files.items() if not k.startswith("plans/") or "GetDomination" in k}
    played["always GetDomination"] = play_games(pool, games, None, lone)
    results = {name: [game.result for game in games] for name, games in played.items()}
    runs = [(games[n : n + MATRIX_RUN], Inputs.gather(games[0])) for n in range(0, len(games), MATRIX_RUN)]
    results["weight matrix"] = [result for series in pool.each(_matrix_run, runs) for result in series]

    rows = [row(name, own) for name, own in results.items()]
    table = Table("Domination against skill 2 (the thesis, reading the engine's state: 112.7 to 59.0)", HEAD, rows)
    made, [axes] = plots.figure(width=8, height=4.2)
    plots.intervals(axes, {line[0]: line[3] for line in rows}, "% of the points", even=50)
    data = {
        name: {"share": line[3]._asdict(), "games": _scores(results[name])}
        for name, line in zip(results, rows, strict=True)
    }
    return Findings([table], {"bots": data}, made, {"diagram.bifxml": partial(save_diagram, trained)})


def _scores(results: Sequence[Result]) -> list[dict[str, Any]]:
    return [{"map": r.map, "seed": r.seed, "score": r.score, "opponent_score": r.opponent_score} for r in results]


def _matrix_run(job: tuple[list[Settings], Inputs]) -> list[Result]:
    """It keeps its weights from game to game and, like the others, no level."""
    brain, files, results = Brain(), Folder("domination").files, list[Result]()
    for game in job[0]:
        results += run(game, Fixed(files), brain, inputs=job[1])
        brain.levels = []
    return results


def fading(conditions: Conditions) -> Findings:
    """Two diagrams learn from the same games against a guard, who then turns raider."""
    shipped = load_diagram(Profile.load("arena").model("diagram"))
    before = play_games(conditions.pool, matches(conditions, 6, style="guard"), shipped)
    after = [matches(conditions, 4, 1 + n, style="raider", seconds=SECONDS_AFTER) for n in range(GAMES_AFTER)]
    arms = {}
    for name, factor in (("no fading", 1.0), (f"fading {FADING}", FADING)):
        diagram = updated(shipped, [case for game in before for case in game.cases], factor)
        jobs = [(diagram, factor, series, Inputs.gather(series[0])) for series in zip(*after, strict=True)]
        arms[name] = np.array(conditions.pool.each(_adapt, jobs))
    plain, faded = arms.values()
    arms["difference"] = faded - plain
    rows = [
        (name, game + 1, estimate(errors), percentage(shares) if name != "difference" else _points(shares))
        for name, runs in arms.items()
        for game, (errors, shares) in enumerate(runs.transpose(1, 2, 0).tolist())
    ]
    head = ("diagram", "game after the change", "utility expected less got (95%)", "% of the points (95%)")
    made, panels = plots.figure(2)
    for measure, (axes, title) in enumerate(
        zip(panels, ("Utility expected, less got", "Share of the points"), strict=True)
    ):
        for name in list(arms)[:2]:
            marks = [estimate(values) for values in arms[name][..., measure].T]
            spread = [mark.mean - (mark.low or 0) for mark in marks]
            axes.errorbar(
                range(1, GAMES_AFTER + 1), [mark.mean for mark in marks], spread, marker="o", capsize=3, label=name
            )
        axes.set(title=title, xlabel="game after the change", xticks=range(1, GAMES_AFTER + 1))
        axes.legend()
    table = Table(f"A guard turns raider; {len(plain)} pairs of diagrams", head, rows)
    return Findings(
        [table], {name: {"error": a[..., 0].tolist(), "share": a[..., 1].tolist()} for name, a in arms.items()}, made
    )


def _points(changes: list[float]) -> Estimate:
    """Of a hundred. Unlike a share, they can fall below 0."""
    return estimate([100 * change for change in changes])


def _adapt(job: tuple[Diagram, float, Sequence[Settings], Inputs]) -> list[tuple[float, float]]:
    """For each game, by how much the diagram overrated its choices, and its share."""
    (diagram, factor, games, inputs), outcomes = job, []
    for game in games:
        result, cases, _ = play_one(Folder("domination").files, diagram, (game, inputs))
        errors = [expected_utilities(diagram, c)[c[ACTION]] - int(c["CDom_1"]) - int(c["CDom_2"]) for c in cases]
        outcomes.append((float(np.mean(errors or [0])), result.share))
        diagram = updated(diagram, cases, factor)
    return outcomes
