"""One adapter a game. An installed package adds its own under the entry point group `framebot.games`."""

import inspect
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from ..contract import Profile
from ..contract.errors import InputError, blame, unknown
from ..contract.game import Game

GROUP = "framebot.games"
_OWN = {"arena": f"{__name__}.arena.game:Arena", "doom": f"{__name__}.doom.adapter:Doom"}


@cache
def adapter(name: str) -> type[Game]:
    if name in _OWN:
        return EntryPoint(name, _OWN[name], GROUP).load()
    installed = entry_points(group=GROUP)
    if name not in installed.names:
        raise InputError(unknown("game", name, [*_OWN, *installed.names]))
    try:
        return installed[name].load()
    except Exception as error:
        raise InputError(f"game {name} ({installed[name].value}) does not load: {blame(error)}") from error


def profile_of(name: str) -> Profile:
    return Profile.load(adapter(name).profile_file or name)


def takes(name: str, option: str) -> bool:
    parameters = inspect.signature(adapter(name)).parameters
    return option in parameters or any(p.kind is p.VAR_KEYWORD for p in parameters.values())


def make_game(name: str = "arena", **options: Any) -> Game:
    """Open a game. Every game takes `map`, `size` and `seconds`; its adapter may take more."""
    if strange := [option for option in options if not takes(name, option)]:
        raise InputError(f"{name} has no setting '{strange[0]}'")
    return adapter(name)(**options)
