"""How good the built-in opponent is, how well the bot reads it, and what cooperation is worth."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from ...agent.strategy.opponent import SLICES, OpponentModel
from ...contract import Profile
from ...games import make_game
from ...games.arena.game import load_level
from ...maps import Level
from ..report import plots
from ..report.statistics import Estimate, estimate, percentage
from ..report.tables import Table
from ..run.settings import Settings
from ..train.strategy.games import MEETINGS, Played, play_games
from .conditions import Conditions, Findings
from .rbot import HEAD, matches, row


def _built_in_meet(options: dict[str, Any], job: tuple[Settings, Level]) -> float:
    """The first side's share of the score. No frame is drawn."""
    settings, level = job
    options = options | {"players": 0, "opponents": len(options["teams"])}
    with make_game(map=level, mode=settings.mode, seconds=settings.seconds, size=(16, 16), **options) as game:
        game.reset(settings.seed)
        while not game.finished:
            game.step_all({})
        truth = game.truth()
    total = truth.score + (truth.opponent_score or 0)
    return truth.score / total if total else 0.5


def _built_in_share(conditions: Conditions, games: Sequence[Settings], **options: Any) -> Estimate:
    jobs = [(game, load_level(game.map_spec, game.mode)) for game in games]
    return percentage(conditions.pool.each(partial(_built_in_meet, options), jobs))


def _guesses(played: Sequence[Played], model: OpponentModel) -> list[Estimate]:
    """Each game counts once. The commonest strategy is that of these very games."""
    games = [[(model.predict(seen), true) for seen, true in game.sightings if len(seen) == SLICES] for game in played]
    games = [game for game in games if game] or [[("", "")]]
    [(commonest, _)] = Counter(true for game in games for _, true in game).most_common(1)
    own = np.array([np.mean([guess == true for guess, true in game]) for game in games])
    blind = np.array([np.mean([commonest == true for _, true in game]) for game in games])
    pairs = [pair for game in games for pair in game]
    recalls = [np.mean([guess == true for guess, true in pairs if true == each]) for each in {t for _, t in pairs}]
    balanced = [Estimate(100 * float(share), None, None) for share in (np.mean(recalls), 1 / len(recalls))]
    return [
        *(percentage(shares.tolist()) for shares in (own, blind)),
        estimate((100 * (own - blind)).tolist()),
        *balanced,
    ]


def opponents(conditions: Conditions) -> Findings:
    shares = {}
    for mode in ("domination", "deathmatch"):
        for skill in (2, 3):
            share = _built_in_share(conditions, matches(conditions, mode=mode), teams=(0, 1), skill=(skill, skill - 1))
            shares[f"{mode}: skill {skill} against {skill - 1}"] = share
    played = {
        name: play_games(conditions.pool, matches(conditions, 5, **kind), None) for name, kind in MEETINGS.items()
    }
    rows, duels = (
        [row(n, [game.result for game in own]) for n, own in played.items()],
        [g.result for g in played["deathmatch"]],
    )
    model = OpponentModel.load(Profile.load("arena").model("opponent"))
    guesses = {name: _guesses(own, model) for name, own in played.items()}
    margin = estimate([result.kills - 2 * result.deaths for result in duels])
    ratio = sum(result.kills for result in duels) / max(sum(result.deaths for result in duels), 1)
    tables = [
        Table("The built-in opponent against itself", ("", "% of the score (95%)"), list(shares.items())),
        Table("The bot against skill 2", HEAD, rows),
        Table("In deathmatch", ("kills for each death", "kills less twice the deaths (95%)"), [(ratio, margin)]),
        Table(
            f"The opponent's strategy from {SLICES} slices, % right (95%)",
            ("", "the model", "the commonest", "difference", "the model, each strategy counting alike", "chance"),
            [(name, *marks) for name, marks in guesses.items()],
        ),
    ]
    shares |= {f"the bot in {line[0]}": line[3] for line in rows}
    made, [axes] = plots.figure(width=8)
    plots.intervals(axes, shares, "% of the score", even=50)
    return Findings(
        tables,
        {
            "shares": {k: v._asdict() for k, v in shares.items()},
            "kills_a_death": ratio,
            "opponent_model": {name: [mark._asdict() for mark in marks] for name, marks in guesses.items()},
        },
        made,
    )


def teamwork(conditions: Conditions) -> Findings:
    """Both pairs have the same rules and the shipped diagram. Only one has a radio."""
    games = matches(
        conditions, 8, team=2, opponent="domination", opponent_cooperation=False, chooser="diagram", frozen=True
    )
    results = [game.result for game in play_games(conditions.pool, games, None)]
    line = row("cooperating pair", results)
    made, [axes] = plots.figure(width=7)
    axes.bar(range(1, len(results) + 1), [100 * result.share for result in results])
    axes.axhline(50, color="gray", linewidth=0.8)
    axes.set(title="Two against two: the cooperating pair", xlabel="game", ylabel="% of the points", ylim=(0, 100))
    table = Table("Against the same pair with the layer off; kills and deaths are the first seat's", HEAD, [line])
    styles = ("balanced", "balanced", "loner", "loner")
    known = _built_in_share(conditions, matches(conditions, 40), teams=(0, 0, 1, 1), skill=3, style=styles)
    yardstick = Table(
        "Built-in pairs, who know the true state", ("", "% of the points (95%)"), [("sharing out", known)]
    )
    data = {"share": line[3]._asdict(), "shares": [result.share for result in results], "built_in": known._asdict()}
    return Findings([table, yardstick], data, made)
