"""Real-time deathmatches against OpenArena's own bots, with random controls beside them."""

from typing import Any, NamedTuple

import numpy as np

from ...agent.bot import Bot
from ...games import adapter
from ..report import plots
from ..report.tables import Table
from ..run.baseline import play_randomly
from ..run.episode import play
from ..run.settings import Settings
from .conditions import Conditions, Findings

MAPS = "aggressor,oa_shine"
"""Neither was trained or tuned on."""
MATCHES, FIRST_SEED = 5, 10_000


class Match(NamedTuple):
    player: str
    skill: int
    map: str
    seed: int
    seconds: float | None


def _play(match: Match) -> dict[str, Any]:
    settings = Settings(game="openarena", skill=match.skill, seconds=match.seconds)
    with settings.open_game(match.map) as game:
        if match.player == "random":
            play_randomly(game, match.seed)
        else:
            play(game, Bot(game.profile, settings.rule_set, seed=match.seed), match.map, match.seed)
        truth = game.truth()
    return match._asdict() | {
        "frags": truth.score,
        "deaths": truth.deaths,
        "theirs": truth.opponent_score,
        **truth.stats,
    }


def openarena(conditions: Conditions) -> Findings:
    """Skill 1 gets five matches a map, each against another bot; the rest get a fifth as many."""
    maps, count = adapter("openarena").expand(conditions.map or MAPS), conditions.episodes or MATCHES
    few, first = max(count // MATCHES, 1), FIRST_SEED + conditions.seed
    groups = [("framebot", 1, count), ("framebot", 2, few), ("framebot", 3, few), ("random", 1, few)]
    matches = [
        Match(player, skill, name, first + n * len(maps) + place, conditions.seconds)
        for player, skill, repeats in groups
        for n in range(repeats)
        for place, name in enumerate(maps)
    ]
    played, rows = conditions.pool.each(_play, matches), []
    made, [axes] = plots.figure(width=7)
    for player, skill, _ in groups:
        group = [one for one in played if (one["player"], one["skill"]) == (player, skill)]
        axes.plot(*([one[key] for one in group] for key in ("deaths", "frags")), "o", label=f"{player}, skill {skill}")
        for name in maps:
            own = [one for one in group if one["map"] == name]
            listed = (" ".join(f"{one[key]:g}" for one in own) for key in ("frags", "deaths", "theirs"))
            rows.append((player, skill, name, *listed))
    axes.axline((0, 0), slope=1, color="silver")
    axes.set(title="OpenArena: each match", xlabel="deaths", ylabel="frags")
    axes.legend()
    keys = ("frames_a_second", "decisions_a_second", "latency_p50_ms", "latency_p99_ms")
    paces = np.array([[one[key] for key in keys] for one in played if one["player"] == "framebot"])
    pace = [
        (name, *how(paces, axis=0).tolist())
        for name, how in (("least", np.min), ("median", np.median), ("most", np.max))
    ]
    tables = [
        Table("Each match", ("player", "skill", "map", "frags", "deaths", "opponent's frags"), rows),
        Table("Pace, over the matches", ("", "frames a second", "decisions", "swap to key, p50 ms", "p99"), pace),
    ]
    return Findings(tables, {"matches": played}, made)
