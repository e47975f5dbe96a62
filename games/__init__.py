"""One adapter a game."""

from typing import Any

from ..contract.errors import InputError, unknown
from ..contract.game import Game

GAMES = ("arena",)


def make_game(name: str = "arena", **options: Any) -> Game:
    """Open a game. Every game takes `map`, `size` and `seconds`; its adapter may take more."""
    if name not in GAMES:
        raise InputError(unknown("game", name, GAMES))
    from .arena.game import Arena

    return Arena(**options)


def lesson(name: str, number: int) -> Game:
    """The `number`th of an endless series of games to train on."""
    if name not in GAMES:
        raise InputError(unknown("game", name, GAMES))
    from .arena import lessons

    return lessons.lesson(number)
