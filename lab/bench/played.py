"""Labelled frames from the bot's own play."""

from collections.abc import Iterator

from ...agent.bot import Bot
from ...contract import Controls, Frame
from ...contract.game import Game
from ..run.settings import Settings
from .captures import Labels, Sample


def answer(bot: Bot, game: Game, frame: Frame) -> Controls:
    """In a game that plays itself, the bot must not take it that no key is held."""
    if game.obedient:
        return bot.act(frame)
    bot.watch(frame)
    return Controls()


def played(settings: Settings, every: int = 1) -> Iterator[Sample]:
    """Every nth frame of each episode, from its first."""
    for number, name in enumerate(settings.schedule()):
        with settings.open_labelled(name) as game:
            rules = settings.model_copy(update={"map": name}).rule_set
            bot = Bot(settings.profile_for(game), rules, seed=settings.seed + number)
            frame, tick = game.reset(settings.seed + number), 0
            while not game.finished:
                if tick % every == 0:
                    yield Sample(frame, None, Labels.of(game.truth()))
                frame, tick = game.step(answer(bot, game, frame)), tick + 1
