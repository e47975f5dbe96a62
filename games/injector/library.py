"""Compiles the injector on first use."""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from ...contract import InputError

SOURCE = Path(__file__).with_name("injector.c")


def program(name: str, package: str) -> str:
    """Where a program is, or else how to install it."""
    if sys.platform != "linux":
        raise InputError("the injector works on Linux only; run `framebot serve` there, and play with --game tcp://")
    if not (path := shutil.which(name)):
        raise InputError(f"this needs {name}; on Debian or Ubuntu, run: sudo apt-get install {package}")
    return path


def library() -> Path:
    digest = hashlib.sha256(SOURCE.read_bytes() + platform.machine().encode()).hexdigest()[:16]
    path = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "framebot" / f"injector-{digest}.so"
    if not path.exists():
        compiler = program("cc", "gcc libc6-dev")
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            built = Path(folder) / path.name
            command = [compiler, "-O3", "-shared", "-fPIC", "-o", str(built), str(SOURCE), "-ldl"]
            if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
                hint = "on Debian or Ubuntu, run: sudo apt-get install gcc libc6-dev"
                raise InputError(f"the injector does not compile; {hint}\n{done.stderr.strip()}")
            built.replace(path)
    return path
