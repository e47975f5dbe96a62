"""A run of episodes with one bot."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, groupby
from operator import itemgetter

from ... import games
from ...agent.learning.brain import Brain
from ...agent.rulebook.sources import Files, Fixed, Source
from ...contract.errors import GameLost
from ..parallel import Pool
from .episode import Pilot, Result, Watcher, play
from .inputs import Inputs
from .lineup import Lineup
from .settings import Settings

MAX_BATCH, MIN_BATCHES = 10, 16
"""A batch of episodes shares one start of a game."""


def run(
    settings: Settings,
    source: Source,
    brain: Brain,
    pilot: Pilot | None = None,
    watchers: Sequence[Watcher] = (),
    inputs: Inputs | None = None,
) -> Iterator[Result]:
    """Play every episode, yielding each result once the brain is saved."""
    pilot, inputs, lineup = pilot or Pilot(), inputs or Inputs.gather(settings), None
    inputs.unpack()
    labels = any(watcher.needs_labels for watcher in watchers)
    for name, episodes in groupby(enumerate(settings.schedule()), key=itemgetter(1)):
        with settings.open_game(inputs.levels.get(name, name), labels) as game:
            for number, _ in episodes:
                if lineup:
                    lineup.next_episode(settings.profile_for(game))
                lineup = lineup or Lineup(settings, settings.profile_for(game), source, brain, inputs)
                bot, *others = lineup.bots
                for watcher in watchers:
                    watcher.begin(number, name, game, bot)
                try:
                    result = play(game, bot, name, settings.seed + number, pilot, watchers, others)
                except GameLost as error:
                    raise GameLost(f"{error}{'; the brain is saved' * _save(settings, brain)}") from error
                lineup.adapt(result)
                _save(settings, brain)
                yield result
                if pilot.stopping:
                    return


def _save(settings: Settings, brain: Brain) -> bool:
    if not (settings.brain_file and settings.keeps_learning):
        return False
    brain.save(settings.brain_file)
    return True


def run_apart(settings: Settings, files: Files, brain: Brain, pool: Pool) -> Iterator[Result]:
    """Episodes that do not learn from each other, in order, on any number of workers."""
    work = partial(_play_batch, files, brain, Inputs.gather(settings))
    return chain.from_iterable(pool.map(work, batches(settings)))


def batches(settings: Settings) -> list[Settings]:
    """Short runs of episodes on one map, which together make up the whole."""
    schedule, parts = settings.schedule(), []
    most = min(max(len(schedule) // MIN_BATCHES, 1), MAX_BATCH)
    for name, episodes in groupby(enumerate(schedule), key=itemgetter(1)):
        seeds = [settings.seed + number for number, _ in episodes]
        size = len(seeds) if games.adapter(settings.game).carries_over(name) else most
        for at in range(0, len(seeds), size):
            change = {"map": name, "episodes": len(seeds[at : at + size]), "seed": seeds[at]}
            parts.append(settings.model_copy(update=change))
    return parts


def _play_batch(files: Files, brain: Brain, inputs: Inputs, settings: Settings) -> list[Result]:
    return list(run(settings, Fixed(files), brain, inputs=inputs))
