"""Where a launched game lives: an X server, a folder, and a process that clears both away."""

import contextlib
import os
import secrets
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

from Xlib.display import Display
from Xlib.error import ConnectionClosedError

from ...contract.errors import GameLost
from .capture import Capture
from .library import library, program

CLEANUP = Path(__file__).with_name("cleanup.py")
LOCAL, WILD = 256, 65535
"""Families of address in an authority file."""
_ENVIRONMENT = threading.Lock()


def _entry(family: int, host: bytes, display: bytes, cookie: bytes) -> bytes:
    fields = (host, display, b"MIT-MAGIC-COOKIE-1", cookie)
    return struct.pack(">H", family) + b"".join(struct.pack(">H", len(field)) + field for field in fields)


class Desktop:
    def __init__(self, size: tuple[int, int], display: str | None = None) -> None:
        """With no `display`, a private Xvfb of this size, which lets in only those who can read `authority`."""
        self.folder = Path(tempfile.mkdtemp(prefix="framebot-"))
        self.screen = self.folder / "Xvfb_screen0"
        """A private server's picture, as an XWD file that it draws straight into."""
        usual = os.environ.get("XAUTHORITY") or Path.home() / ".Xauthority"
        self.authority = Path(usual) if display else self.folder / "authority"
        self._cleanup = subprocess.Popen(
            [sys.executable, "-P", CLEANUP, self.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            env=os.environ | {"XAUTHORITY": str(self.authority)},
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
        command += ["-auth", str(self.authority), "-fbdir", str(self.folder), "-nocursor"]
        self.authority.write_bytes(_entry(WILD, b"", b"", cookie := secrets.token_bytes(16)))
        with log.open("wb") as errors:
            server = self._spawn(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors)
        assert server.stdout
        if not (number := server.stdout.readline().strip()):
            raise GameLost(f"Xvfb did not start: {log.read_text(errors='replace').strip()}")
        self.authority.write_bytes(
            _entry(LOCAL, socket.gethostname().encode(), number, cookie) + _entry(WILD, b"", b"", cookie)
        )
        self.display = f":{int(number)}"
        self._hold = self.connect()  # the server ends with its last client
        return self.display

    def connect(self) -> Display:
        """Xlib finds its cookie by the environment alone."""
        with _ENVIRONMENT, patch.dict(os.environ, XAUTHORITY=str(self.authority)):
            return Display(self.display)

    def start(self, command: Sequence[str], log: Path, **options: Any) -> subprocess.Popen:
        """Start a game on this display, as it is."""
        own = {"DISPLAY": self.display, "XAUTHORITY": str(self.authority), "SDL_VIDEODRIVER": "x11"}
        # Mesa's software renderer is quicker on one thread at these sizes, and leaves the other core to the bot.
        environment = {"LP_NUM_THREADS": "0"} | os.environ | own | options.pop("env", {})
        environment.pop("WAYLAND_DISPLAY", None)
        with log.open("wb") as output:
            game = self._spawn(
                command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **options
            )
        self.tell("game", game.pid)
        return game

    def launch(self, command: Sequence[str], capture: Capture, log: Path) -> subprocess.Popen:
        """Start a game under the injector."""
        (self.folder / "injector.so").symlink_to(library())  # LD_PRELOAD takes no path with a space in it
        own = {"HOME": str(self.folder), "LD_PRELOAD": "./injector.so", "FRAMEBOT_CAPTURE": capture.terms}
        own["MESA_SHADER_CACHE_DIR"] = os.environ.get("MESA_SHADER_CACHE_DIR", str(library().parent))
        game = self.start(command, log, env=own, pass_fds=capture.descriptors, cwd=self.folder)
        capture.handed_over()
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
