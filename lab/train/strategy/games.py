"""Games played to learn from, and the generations of Benetis's section 7.2."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from ....agent.bot import Bot
from ....agent.learning.brain import Brain
from ....agent.rulebook.sources import Files, Fixed, Folder, find
from ....agent.strategy.diagram import Diagram
from ....agent.strategy.learning import updated, with_hidden_fitted
from ....agent.strategy.opponent import Slice
from ....agent.strategy.variables import Case
from ....contract import Frame
from ....contract.game import Game
from ...parallel import Pool
from ...run.episode import Move, Result, Watcher
from ...run.inputs import Inputs
from ...run.runner import run
from ...run.settings import Settings

FIRST_SEED, GENERATIONS, GAMES = 1_000_000, 4, 10
"""Of the training that gives the shipped diagram."""
MEETINGS: dict[str, dict[str, Any]] = {
    "domination, plans at random": {"mode": "domination", "chooser": "random"},
    "domination, shipped diagram": {"mode": "domination", "chooser": "diagram"},
    "deathmatch": {"mode": "deathmatch"},
    "domination, against a guard": {"mode": "domination", "chooser": "diagram", "style": "guard"},
}
"""The kinds of game in which the opponent model is trained and tried."""
Sighting = tuple[list[Slice], str]


class Played(NamedTuple):
    result: Result
    cases: list[Case]
    sightings: list[Sighting]
    """What the bot saw of a lone built-in opponent, and what that was truly up to."""


class _Notes(Watcher):
    def begin(self, number: int, name: str, game: Game, bot: Bot) -> None:
        self._game, self.bot = game, bot
        self.sightings: list[Sighting] = []

    def tick(self, frame: Frame, move: Move) -> None:
        watch = self.bot.body.knowledge.world.watch
        if watch.fresh and len(strategies := self._game.truth().strategies) == 1:
            self.sightings.append((list(watch.slices), next(iter(strategies.values()))))


def play_games(
    pool: Pool, games: Sequence[Settings], diagram: Diagram | None, files: Files | None = None
) -> list[Played]:
    """Each game has a bot of its own, which knows the diagram and no level."""
    files = files or Folder(games[0].rule_set).files
    return pool.each(partial(play_one, files, diagram), [(settings, Inputs.gather(settings)) for settings in games])


def play_one(files: Files, diagram: Diagram | None, job: tuple[Settings, Inputs]) -> Played:
    settings = job[0].model_copy(update={"chooser": "diagram", "frozen": True} if diagram else {})
    brain = replace(Brain.to_start(None, find(settings.rule_set)), diagram=diagram)
    [result] = run(settings, Fixed(files), brain, watchers=[notes := _Notes()], inputs=job[1])
    return Played(result, notes.bot.chooser.cases, notes.sightings)


def rounds_of(whole: Settings, generations: int, games: int) -> list[list[Settings]]:
    """One run's episodes, dealt out to generations."""
    names = whole.model_copy(update={"episodes": generations * games}).schedule()
    each = [
        whole.model_copy(update={"map": name, "episodes": 1, "seed": whole.seed + n}) for n, name in enumerate(names)
    ]
    return [each[first : first + games] for first in range(0, len(each), games)]


def generations(
    pool: Pool, rounds: Sequence[Sequence[Settings]], diagram: Diagram, fading: float = 1.0
) -> Iterator[tuple[list[Played], Diagram]]:
    """Each round's games, and the diagram that has learned from them in order of seed. EM follows a first round."""
    for games in rounds:
        played = play_games(pool, games, diagram)
        if not diagram.cases and not diagram.origin:
            diagram = with_hidden_fitted(diagram, [case for game in played for case in game.cases])
        for game in played:
            diagram = updated(diagram, game.cases, fading)
        yield played, diagram
