"""A run of episodes with one bot, and the care of its brain file."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path

import filelock

from ..agent.bot import Bot
from ..agent.brain import Brain
from ..agent.sources import Files, Fixed, Source
from ..contract import InputError
from ..maps import Level
from .episode import Pilot, Result, Watcher, play
from .parallel import in_parallel
from .settings import Settings, load_plugin

MAX_BATCH = 10
"""Episodes that share one start of a game."""


@contextmanager
def claim(brain: Path | None) -> Iterator[None]:
    """Refuse a brain that another run is writing. The lock dies with its process, however that ends."""
    with ExitStack() as stack:
        if brain:
            path = brain.resolve()
            if not path.parent.is_dir():
                raise InputError(f"{brain}: the folder {brain.parent} does not exist")
            try:
                stack.enter_context(filelock.FileLock(path.with_name(f".{path.name}.lock"), timeout=0))
            except filelock.Timeout as error:
                raise InputError(f"{brain}: another run is using this brain") from error
        yield


def run(
    settings: Settings,
    source: Source,
    brain: Brain,
    pilot: Pilot | None = None,
    watchers: Sequence[Watcher] = (),
    levels: Mapping[str, Level] | None = None,
) -> Iterator[Result]:
    """Play every episode, yielding each result once the brain is saved. `levels` stand in for maps by name."""
    pilot, bot = pilot or Pilot(), None
    labels = any(watcher.needs_labels for watcher in watchers)
    for name, episodes in groupby(enumerate(settings.schedule()), key=itemgetter(1)):
        with settings.open_game((levels or {}).get(name, name), labels) as game:
            for number, _ in episodes:
                if bot is None:
                    own = brain if settings.keeps_learning else brain.copy()
                    bot = Bot(settings.profile_for(game), source, own, settings.seed, settings.frozen)
                elif not settings.keeps_learning:
                    bot.forget(brain)
                bot.profile = settings.profile_for(game)
                for watcher in watchers:
                    watcher.begin(number, name, game, bot)
                result = play(game, bot, name, settings.seed + number, pilot, watchers)
                if settings.brain and settings.keeps_learning:
                    brain.save(settings.brain)
                yield result
                if pilot.stopping:
                    return


def run_apart(settings: Settings, files: Files, brain: Brain, workers: int) -> Iterator[Result]:
    """Episodes that do not learn from each other, in order, on any number of processes."""
    return chain.from_iterable(in_parallel(partial(_play_batch, files, brain), batches(settings, workers), workers))


def batches(settings: Settings, workers: int) -> list[Settings]:
    """Short runs of episodes on one map, which together make up the whole."""
    schedule, parts = settings.schedule(), []
    size = min(max(len(schedule) // (4 * workers), 1), MAX_BATCH)
    for name, episodes in groupby(enumerate(schedule), key=itemgetter(1)):
        seeds = [settings.seed + number for number, _ in episodes]
        for at in range(0, len(seeds), size):
            change = {"map": name, "episodes": len(seeds[at : at + size]), "seed": seeds[at]}
            parts.append(settings.model_copy(update=change))
    return parts


def _play_batch(files: Files, brain: Brain, settings: Settings) -> list[Result]:
    for plugin in settings.plugins:
        load_plugin(plugin)
    return list(run(settings, Fixed(files), brain))
