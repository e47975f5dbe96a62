"""Starts and stops the ViZDoom engine, and keeps its droppings out of the user's folder."""

import contextlib
import tempfile
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...contract import InputError
from ...contract.errors import unknown
from ...contract.extras import require


def scenarios() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(require("vizdoom", extra="doom").scenarios_path).glob("*.cfg"))}


def configure(scenario: str, size: tuple[int, int]) -> Any:
    """A `DoomGame` with a scenario's own settings, except for how frames are drawn."""
    vizdoom, stock = require("vizdoom", extra="doom"), scenarios()
    path = stock.get(scenario, Path(scenario))
    if not path.is_file():
        raise InputError(f"{unknown('scenario', scenario, stock)} (or give a .cfg file)")
    sizes = {name.removeprefix("RES_").lower(): value for name, value in vizdoom.ScreenResolution.__members__.items()}
    if (wanted := f"{size[0]}x{size[1]}") not in sizes:
        raise InputError(f"Doom cannot draw {wanted}; choose from {', '.join(sizes)}")
    game = vizdoom.DoomGame()
    game.load_config(str(path.resolve()))
    game.set_screen_resolution(sizes[wanted])
    game.set_screen_format(vizdoom.ScreenFormat.RGB24)
    game.set_window_visible(False)
    game.set_render_hud(True)
    game.set_depth_buffer_enabled(True)
    return game


def start(game: Any) -> Callable[[], Any]:
    """Returns what stops the engine, which also happens when Python exits."""
    with contextlib.ExitStack() as stack:
        with contextlib.chdir(stack.enter_context(tempfile.TemporaryDirectory(prefix="framebot-doom-"))):
            stack.callback(game.close)
            game.init()
        return weakref.finalize(game, stack.pop_all().close)
