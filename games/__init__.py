"""One adapter a game. An installed package adds its own under the entry point group `framebot.games`."""

import inspect
from contextlib import ExitStack
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, cast

from ..contract import Profile
from ..contract.errors import InputError, blame, unknown
from ..contract.extras import require
from ..contract.game import Game
from ..contract.imports import import_file
from .colour import ColourAlone

GROUP = "framebot.games"
_OWN = {
    "arena": f"{__name__}.arena.game:Arena",
    "doom": f"{__name__}.doom.adapter:Doom",
    "openarena": f"{__name__}.openarena.adapter:OpenArena",
    "window": f"{__name__}.window.game:Window",
}


def is_remote(name: str) -> bool:
    return name.strip().lower().startswith("tcp:")


def adapter(name: str) -> type[Game]:
    return _in_file(Path(name)) if name.lower().endswith(".py") and not is_remote(name) else _named(name)


def _in_file(path: Path) -> type[Game]:
    module = import_file(path)
    own = [c for c in vars(module).values() if isinstance(c, type) and c.__module__ == module.__name__]
    games = [c for c in dict.fromkeys(own) if Game in c.__mro__]
    if len(last := [c for c in games if not any(c in other.__mro__[1:] for other in games)]) != 1:
        raise InputError(f"{path}: it must define one subclass of framebot.Game, and has {len(last)}")
    return last[0]


@cache
def _named(name: str) -> type[Game]:
    if is_remote(name):
        from .remote.client import remote

        return remote(name)
    if name in _OWN:
        return EntryPoint(name, _OWN[name], GROUP).load()
    installed = entry_points(group=GROUP)
    if name not in installed.names:
        raise InputError(unknown("game", name, [*_OWN, "tcp://HOST:PORT", "FILE.py", *installed.names]))
    try:
        return installed[name].load()
    except Exception as error:
        raise InputError(f"game {name} ({installed[name].value}) does not load: {blame(error)}") from error


def profile_of(name: str) -> Profile:
    return _served(name)[1] if is_remote(name) else Profile.load(adapter(name).profile_file or name)


def own_name(name: str) -> str:
    """For an address, that of the game which is served there."""
    return _served(name)[0] if is_remote(name) else name


def _served(address: str) -> tuple[str, Profile]:
    from .remote.client import remote

    return remote(address).served()


def takes(name: str, option: str) -> bool:
    parameters = inspect.signature(adapter(name)).parameters
    return option in parameters or any(p.kind is p.VAR_KEYWORD for p in parameters.values())


def make_game(name: str = "arena", depth: bool = True, **options: Any) -> Game:
    """Open a game. Every game takes `map`, `size` and `seconds`; its adapter may take more."""
    if strange := [option for option in options if not takes(name, option)]:
        raise InputError(f"{name} has no setting '{strange[0]}'")
    return with_depth(adapter(name)(**options), depth)


def parallel_env(**options: Any) -> Any:
    """The arena's matches as a PettingZoo parallel environment."""
    require("pettingzoo", extra="gym")
    from .arena.teams import ArenaTeams

    return ArenaTeams(**options)


def with_depth(game: Game, depth: bool) -> Game:
    with ExitStack() as failing:
        failing.callback(game.close)
        opened = game if depth else cast(Game, ColourAlone(game))
        failing.pop_all()
    return opened
