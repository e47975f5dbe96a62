"""A run of episodes with one bot, and the care of its brain file."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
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
    for number, name in enumerate(settings.schedule()):
        with settings.open_game((levels or {}).get(name, name)) as game:
            if bot is None:
                own = brain if settings.keeps_learning else brain.copy()
                bot = Bot(settings.profile_for(game), source, own, settings.seed, settings.frozen)
            elif not settings.keeps_learning:
                bot.forget(brain)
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
    return in_parallel(partial(_play_one, settings, files, brain), list(enumerate(settings.schedule())), workers)


def _play_one(settings: Settings, files: Files, brain: Brain, episode: tuple[int, str]) -> Result:
    for plugin in settings.plugins:
        load_plugin(plugin)
    alone = settings.model_copy(update={"map": episode[1], "episodes": 1, "seed": settings.seed + episode[0]})
    [result] = run(alone, Fixed(files), brain)
    return result
