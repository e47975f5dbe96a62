"""The bot on ViZDoom's stock scenarios, and its general rule set on two matches."""

import math
from typing import Any, NamedTuple

from ...agent.bot import Bot
from ...agent.rulebook.sources import Folder
from ...contract import Frame
from ...contract.errors import InputError, unknown
from ...contract.game import Game
from ...contract.truth import Truth
from ..report import plots
from ..report.statistics import Estimate, estimate
from ..report.tables import Table
from ..run.baseline import HOLD_TICKS, wander
from ..run.episode import Move, Result, Watcher
from ..run.runner import batches, run
from ..run.settings import Settings
from .conditions import Conditions, Findings

FIRST_SEED = 10_000
SQUARE = 2.0
CAVEAT = "The published agents saw colour only, so compare them with the column without depth."
PLAYERS: dict[str, dict[str, Any]] = {
    "bot": {},
    "colour": {"depth": False},
    "general": {"depth": False, "rules": "doom/general"},
}
HEADS = {"bot": "with depth", "colour": "no depth", "general": "no depth, doom/general", "random": "random"}


class Trial(NamedTuple):
    episodes: int
    published: float | None = None
    source: str = ""
    seconds: float | None = None


SCENARIOS = {
    "basic": Trial(50, 77, "Sample Factory"),
    "defend_the_center": Trial(50, 25, "Sample Factory"),
    "defend_the_line": Trial(50, 43.5, "Sample Factory"),
    "health_gathering": Trial(50, 2100, "ceiling"),
    "health_gathering_supreme": Trial(50, 2100, "ceiling"),
    "my_way_home": Trial(50, 0.98, "Sample Factory"),
    "take_cover": Trial(50, 1125, "AttentionAgent, skill 5"),
    "predict_position": Trial(300, 1, "ceiling"),
    "deadly_corridor": Trial(50, 1924, "Sample Factory"),
}
GENERAL = {
    "deathmatch": Trial(12),
    "cig": Trial(4, seconds=120),
}


class _Trail(Watcher):
    """Samples Truth as often as random play does."""

    def begin(self, number: int, name: str, game: Game, bot: Bot) -> None:
        self._game, self._ticks, self.truths = game, 0, list[Truth]()

    def tick(self, frame: Frame, move: Move) -> None:
        if self._ticks % HOLD_TICKS == 0:
            self.truths.append(self._game.truth())
        self._ticks += 1

    def end(self, frame: Frame, result: Result) -> None:
        self.truths.append(self._game.truth())


def _outcome(truths: Any) -> dict[str, float]:
    squares, start, farthest = set(), None, 0.0
    for truth in truths:
        start = start or truth.pose[:2]
        squares.add((truth.pose.x // SQUARE, truth.pose.y // SQUARE))
        farthest = max(farthest, math.dist(start, truth.pose[:2]))
    return {
        "score": truth.score,
        "kills": truth.kills,
        "deaths": truth.deaths,
        "finished": truth.ending == "finished",
        "area": len(squares) * SQUARE**2,
        "farthest": farthest,
    }


def _play(settings: Settings) -> list[dict[str, Any]]:
    trail, seeds = _Trail(), range(settings.seed, settings.seed + len(settings.schedule()))
    with settings.open_game(settings.map_spec, labels=False) as game:
        episodes = [{"map": settings.map, "seed": seed, "random": _outcome(wander(game, seed))} for seed in seeds]
    for player in _players(settings.map_spec):
        own = settings.model_copy(update=PLAYERS[player])
        for episode, _ in zip(
            episodes, run(own, Folder(own.rule_set), own.starting_brain(), watchers=[trail]), strict=True
        ):
            episode[player] = _outcome(trail.truths)
    return episodes


def _players(name: str) -> list[str]:
    return [player for player in PLAYERS if player != "general" or name in SCENARIOS]


def doom(conditions: Conditions) -> Findings:
    known = SCENARIOS | GENERAL
    names = conditions.map.split(",") if conditions.map else list(known)
    if strange := [name for name in names if name not in known]:
        raise InputError(unknown("scenario", strange[0], known))
    jobs = []
    for name in names:
        settings = Settings(
            game="doom",
            map=name,
            independent=True,
            episodes=conditions.episodes or known[name].episodes,
            seconds=conditions.seconds or known[name].seconds,
            seed=FIRST_SEED + conditions.seed,
        )
        jobs += batches(settings)
    episodes = [episode for batch in conditions.each(_play, jobs) for episode in batch]

    def mean(name: str, player: str, measure: str) -> Estimate:
        return estimate([episode[player][measure] for episode in episodes if episode["map"] == name])

    counts = {name: sum(episode["map"] == name for episode in episodes) for name in names}
    scores = {name: [mean(name, player, "score") for player in HEADS] for name in names if name in SCENARIOS}
    stock = [
        (name, counts[name], *pair, f"{known[name].published:g}", known[name].source) for name, pair in scores.items()
    ]
    general = [
        (name, HEADS[player], counts[name], mean(name, player, "kills"), *(mean(name, player, m).mean for m in _REACH))
        for name in names
        for player in (*_players(name), "random")
        if name in GENERAL
    ]
    tables = [
        Table(
            f"Mean stock reward (95%). {CAVEAT}",
            ("scenario", "episodes", *HEADS.values(), "published", "by"),
            stock,
        ),
        Table(
            "The general rule set", ("level", "player", "episodes", "kills or frags (95%)", *_REACH.values()), general
        ),
    ]
    data = {
        "caveat": CAVEAT,
        "scores": {name: pair[0]._asdict() for name, pair in scores.items()},
        "scores_without_depth": {name: pair[1]._asdict() for name, pair in scores.items()},
        "scores_of_general_rules": {name: pair[2]._asdict() for name, pair in scores.items()},
        "episodes": episodes,
    }
    return Findings([table for table in tables if table.rows], data, _bars(episodes, names))


_COLOURS = ("silver", "tab:green", "tab:orange", "tan")
_REACH = {"deaths": "deaths", "area": "m2 visited", "farthest": "farthest, m", "finished": "share at the exit"}


def _bars(episodes: list[dict[str, Any]], names: list[str]) -> Any:
    columns = min(len(names), 5)
    made, panels = plots.figure(columns, math.ceil(len(names) / columns), width=2.8, height=3.2)
    for axes in panels[len(names) :]:
        axes.set_axis_off()
    for axes, name in zip(panels, names, strict=False):
        measure = "score" if name in SCENARIOS else "kills"
        for player, colour in zip(("random", *_players(name)), _COLOURS, strict=False):
            mean, low, _ = estimate([episode[player][measure] for episode in episodes if episode["map"] == name])
            axes.bar(HEADS[player].rpartition(", ")[2], mean, yerr=0 if low is None else mean - low, color=colour)
        if name in SCENARIOS:
            axes.bar("ceiling" if SCENARIOS[name].source == "ceiling" else "published", SCENARIOS[name].published)
        axes.set_title(name, fontsize=10)
        axes.set_ylabel(measure)
        axes.tick_params("x", labelrotation=60)
    return made
