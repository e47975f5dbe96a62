"""Deathmatches against OpenArena's own bots: in real time for the record, and in step with the bot for tuning."""

import math
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from ...agent.bot import Bot
from ...contract import Frame
from ...contract.things import Pose
from ...games import adapter
from ...games.openarena.match import Match
from ...games.openarena.sparring import Sparring
from ..bench.scoring import Drift, Drifts
from ..report import plots
from ..report.tables import Table
from ..run.baseline import play_randomly
from ..run.episode import Move, Watcher, play
from .conditions import Conditions, Findings

MAPS = "aggressor,oa_shine,oa_dm1,oa_dm3,oa_dm5,sleekgrinder"
"""The last is left out of tuning, and out of every lesson."""
TUNING_MAPS, FIRST_SEED = "aggressor,oa_shine,oa_dm1,oa_dm3,oa_dm4,oa_dm5", 10_000
PACES = ("frames_a_second", "decisions_a_second", "latency_p50_ms", "latency_p99_ms")


class Fixture(NamedTuple):
    player: str
    skill: int
    map: str
    seed: int
    seconds: float | None
    sparring: bool = False


class Following(Watcher):
    """Keeps the bot's idea of its pose in each frame, and None while it is dead."""

    def __init__(self, bot: Bot) -> None:
        self._bot, self.poses = bot, list[Pose | None]()

    def tick(self, frame: Frame, move: Move) -> None:
        self.poses.append(None if self._bot.percepts.health == 0 else self._bot.percepts.pose)

    def drifts(self, game: Sparring) -> list[Drift]:
        drifts = Drifts()
        for believed, (x, y, _, yaw) in zip(self.poses[1:], game.eyes, strict=False):
            drifts.add(Pose(x, y, yaw), believed) if believed else drifts.cut()
        return drifts.telling()


def _play(fixture: Fixture) -> dict[str, Any]:
    kind = Sparring if fixture.sparring else Match
    with kind(fixture.map, seconds=fixture.seconds, skill=fixture.skill) as game:
        following = Following(bot := Bot(game.profile, "openarena", seed=fixture.seed))
        if fixture.player == "random":
            play_randomly(game, fixture.seed)
        else:
            play(game, bot, fixture.map, fixture.seed, watchers=[following])
        truth, causes = game.truth(), game.causes_of_death()
    drifts = following.drifts(game) if isinstance(game, Sparring) else []
    scores = {"frags": truth.score, "deaths": truth.deaths, "theirs": truth.opponent_score, "causes": causes}
    drift = max((drift.largest_error / drift.path for drift in drifts), default=None)
    return fixture._asdict() | scores | {"drift": drift, **truth.stats}


def _fixtures(conditions: Conditions, maps: str, first_seed: int) -> list[Fixture]:
    """Each match of a skill is against another bot."""
    names = adapter("openarena").expand(conditions.map or maps) * (conditions.episodes or 1)
    return [
        Fixture("framebot", skill, name, first_seed + conditions.seed + place + len(names) * turn, conditions.seconds)
        for turn, skill in enumerate([conditions.skill] if conditions.skill else [1, 3])
        for place, name in enumerate(names)
    ]


def openarena(conditions: Conditions) -> Findings:
    """With `--only random`, random controls play in place of the bot."""
    player = "random" if "random" in conditions.only else "framebot"
    played = conditions.each(_play, [one._replace(player=player) for one in _fixtures(conditions, MAPS, FIRST_SEED)])
    spans = np.percentile([[one[key] for key in PACES] for one in played], (0, 50, 100), axis=0).tolist()
    rows = [(name, *span) for name, span in zip(("least", "median", "most"), spans, strict=True)]
    pace = Table("Pace, over the matches", ("", "frames a second", "decisions", "swap to key, p50 ms", "p99"), rows)
    return _findings(played, pace)


def sparring(conditions: Conditions) -> Findings:
    played = conditions.each(_play, [one._replace(sparring=True) for one in _fixtures(conditions, TUNING_MAPS, 0)])
    rows = [(one["skill"], one["map"], 100 * (math.nan if one["drift"] is None else one["drift"])) for one in played]
    return _findings(played, Table("The worst stretch of each match", ("skill", "map", "drift, %"), rows))


def _findings(played: list[dict[str, Any]], more: Table) -> Findings:
    made, [axes] = plots.figure(width=7)
    for skill in sorted({one["skill"] for one in played}):
        group = [one for one in played if one["skill"] == skill]
        axes.plot(*([one[key] for one in group] for key in ("theirs", "frags")), "o", label=f"skill {skill}")
    axes.axline((0, 0), slope=1, color="silver")
    axes.set(title="OpenArena: each match", xlabel="the opponent's frags", ylabel="frags")
    axes.legend()
    keys = ("player", "skill", "map", "frags", "theirs", "deaths", "suicides")
    matches = Table("Each match", (*keys[:4], "opponent's", *keys[5:]), [tuple(map(one.get, keys)) for one in played])
    causes = sum((Counter(one["causes"]) for one in played), Counter[str]()).most_common()
    return Findings([matches, Table("Deaths", ("cause", "count"), causes), more], {"matches": played}, made)
