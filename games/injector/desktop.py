"""Where a launched game lives: an X server, a folder, and a process that clears both away."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from Xlib.display import Display
from Xlib.error import ConnectionClosedError

from ...contract.errors import GameLost
from .capture import Capture
from .library import library, program

CLEANUP = Path(__file__).with_name("cleanup.py")


class Desktop:
    def __init__(self, size: tuple[int, int], display: str | None = None) -> None:
        """With no `display`, a private Xvfb of this size."""
        self.folder = Path(tempfile.mkdtemp(prefix="framebot-"))
        self._cleanup = subprocess.Popen(
            [sys.executable, "-P", CLEANUP, self.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            process_group=0,
        )
        self._processes = [self._cleanup]
        self._hold: Display | None = None
        try:
            self.display = display or self._start_server(size)
        except BaseException:
            self.close()
            raise
        self.tell("display", self.display)

    def _start_server(self, size: tuple[int, int]) -> str:
        screen, log = f"{size[0]}x{size[1]}x24", self.folder / "server.txt"
        command = [program("Xvfb", "xvfb"), "-displayfd", "1", "-screen", "0", screen, "-nolisten", "tcp", "-terminate"]
        with log.open("wb") as errors:
            server = self._spawn(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors)
        assert server.stdout
        if not (number := server.stdout.readline().strip()):
            raise GameLost(f"Xvfb did not start: {log.read_text(errors='replace').strip()}")
        self._hold = Display(name := f":{int(number)}")  # the server ends with its last client
        return name

    def launch(self, command: Sequence[str], capture: Capture, log: Path) -> subprocess.Popen:
        """Start a game under the injector."""
        own = {"DISPLAY": self.display, "SDL_VIDEODRIVER": "x11", "HOME": str(self.folder)}
        (self.folder / "injector.so").symlink_to(library())  # LD_PRELOAD takes no path with a space in it
        own |= {"LD_PRELOAD": "./injector.so", "FRAMEBOT_CAPTURE": capture.terms}
        # Mesa's software renderer is quicker on one thread at these sizes, and leaves the other core to the bot.
        inherited = {"LP_NUM_THREADS": "0", "XAUTHORITY": str(Path.home() / ".Xauthority")}
        inherited |= {"MESA_SHADER_CACHE_DIR": str(library().parent)}
        with log.open("wb") as output:
            game = self._spawn(
                command,
                env=inherited | os.environ | own,
                pass_fds=capture.descriptors,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        capture.handed_over()
        self.tell("game", game.pid)
        return game

    def _spawn(self, command: Sequence[str], **options: Any) -> subprocess.Popen:
        self._processes.append(subprocess.Popen(command, process_group=self._cleanup.pid, **options))
        return self._processes[-1]

    def tell(self, what: str, value: object) -> None:
        assert self._cleanup.stdin
        self._cleanup.stdin.write(f"{what} {value}\n".encode())

    def close(self) -> None:
        for process in self._processes:
            if process is not self._cleanup:
                process.kill()
            with contextlib.suppress(BrokenPipeError), process:
                pass
        self._processes.clear()
        with contextlib.suppress(ConnectionClosedError):
            if self._hold:
                self._hold.close()
        self._hold = None
        shutil.rmtree(self.folder, ignore_errors=True)
