"""One run of the game's program, offline and under the injector."""

import os
import shutil
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from ...contract.errors import GameLost
from ..injector.capture import Capture, Picture
from ..injector.desktop import Desktop
from ..injector.library import library, program
from .content import UNITS

PLAYER = Path(__file__).with_name("player.cfg")
AT_START = {"net_enabled": "0", "cl_renderer": "opengl1", "ttycon": "0"}
"""No networking; and the other renderer leaves no depth in the buffer that is swapped."""
LOADING, STALL = 90.0, 30.0
"""Seconds to wait for the first frame, and for any other."""


def launcher() -> str:
    """Debian keeps games off root's path."""
    return shutil.which("openarena", path=f"{os.environ.get('PATH', '')}:/usr/games") or program(
        "openarena", "openarena"
    )


def check_tools(display: str | None) -> None:
    launcher(), library(), display or program("Xvfb", "xvfb")


class Engine:
    def __init__(
        self,
        size: tuple[int, int],
        settings: Mapping[str, object],
        commands: Sequence[str],
        display: str | None = None,
        waits: bool = False,
        demo: bytes = b"",
    ) -> None:
        """`settings` are console variables, and `commands` run at the start. A `demo` is there by the name `lesson`."""
        with ExitStack() as stack:
            self.desktop = Desktop(size, display)
            stack.callback(self.desktop.close)
            self._capture, self._patience = Capture(size, UNITS, waits), LOADING
            stack.callback(self._capture.close)
            self.home = self.desktop.folder / ".openarena" / "baseoa"
            self.demo = self.home / "demos" / "lesson.dm_71"
            self.demo.parent.mkdir(parents=True)
            self.demo.write_bytes(demo)
            fixed = {
                "r_mode": -1,
                "r_customwidth": size[0],
                "r_customheight": size[1],
                "r_fullscreen": 0,
                "s_initsound": 0,
                "com_introplayed": 1,
                "sv_pure": 0,
                "g_log": "games.log",
                "g_logsync": 1,
            }
            lines = [f'set {name} "{value}"' for name, value in (fixed | dict(settings)).items()]
            (self.home / "autoexec.cfg").write_text("\n".join([*lines, ""]))
            (self.home / "start.cfg").write_text("\n".join([PLAYER.read_text(), *commands, ""]))
            arguments = [word for name, value in AT_START.items() for word in ("+set", name, value)]
            self.console = self.desktop.folder / "console.txt"
            self._game = self.desktop.launch(
                [launcher(), *arguments, "+exec", "start.cfg"], self._capture, self.console
            )
            self._stack = stack.pop_all()

    def picture(self) -> Picture:
        picture = self.still()
        self.release()
        return picture

    def release(self) -> None:
        self._capture.release()

    def still(self) -> Picture:
        """A game that waits stays at this one until it is released."""
        try:
            picture, self._patience = self._capture.newest(self._patience), STALL
        except (EOFError, OSError) as error:
            ending = "stopped drawing" if isinstance(error, TimeoutError) else "has exited"
            last = " / ".join(self.console.read_text(errors="replace").strip().splitlines()[-3:])
            raise GameLost(f"OpenArena {ending}; its last words: {last}") from error
        return picture

    def close(self) -> None:
        self._stack.close()
