"""Starts and stops the engine's host, in a folder of its own, and turns its death into an error."""

import contextlib
import math
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from pathlib import Path
from typing import Any

from ...contract.errors import GameLost
from . import host

PATIENCE = 30.0
"""Seconds. The engine never answers when told to load a level that is not there."""


class EngineError(GameLost):
    """The engine refused a call, or died."""


class Engine:
    def __init__(self) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="framebot-doom-"))
        with (self._folder / "log").open("wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-P", host.__file__, self._folder],
                cwd=self._folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # both keep Ctrl-C from it
                pipesize=1 << 20,  # only Linux heeds it
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            )
        self.close = weakref.finalize(self, _stop, self.process, self._folder, os.getpid())
        self._due = [math.inf]
        threading.Thread(target=_watch, args=(self.process, self._due), daemon=True).start()

    def call(self, name: str, *arguments: Any) -> Any:
        """Run a method of `host.Host`. Any failure stops the engine."""
        if not self.close.alive:
            raise EngineError("Doom's engine has been stopped")
        assert self.process.stdin and self.process.stdout
        try:
            pickle.dump((name, arguments), self.process.stdin)
            self.process.stdin.flush()
            self._due[0] = time.monotonic() + PATIENCE
            ok, answer = pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            ok, answer = False, "it hung; does the level exist?" if time.monotonic() > self._due[0] else "it died"
        finally:
            self._due[0] = math.inf
        if ok:
            return answer
        said = (self._folder / "log").read_text(errors="replace").strip().splitlines()[-3:]
        self.close()
        raise EngineError("\n".join([f"Doom's engine stopped: {answer}", *said]))


def _watch(process: subprocess.Popen, due: list[float]) -> None:
    """Ends a host that is overdue, and so the wait for it."""
    while process.returncode is None:
        time.sleep(0.2)
        if time.monotonic() > due[0]:
            process.kill()


def _stop(process: subprocess.Popen, folder: Path, owner: int) -> None:
    if os.getpid() != owner:
        return
    with contextlib.suppress(OSError, ValueError, subprocess.TimeoutExpired):
        process.communicate(timeout=2)
    if process.poll() != 0:
        process.kill()
        host.kill_engines(folder)
    process.wait()
    shutil.rmtree(folder, ignore_errors=True)
