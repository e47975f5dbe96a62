"""The process's one OpenGL context. Sharing it is what keeps many games, and many openings, cheap and safe."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from ..contract.errors import InputError

_LOCK = threading.Lock()


@cache
def _open() -> tuple[Any, int]:
    import moderngl

    os.environ.setdefault("LP_NUM_THREADS", "0")  # Mesa's software driver: one game, one core
    options: Any = {"backend": "egl", "libgl": "libGL.so.1", "libegl": "libEGL.so.1"} if sys.platform == "linux" else {}
    try:
        return moderngl.create_context(330, standalone=True, **options), os.getpid()
    except Exception as error:  # moderngl raises no narrower type
        raise InputError(
            f"no OpenGL 3.3 here ({error}). On Debian or Ubuntu, run: apt install libegl1 libgl1 libgl1-mesa-dri."
            " The raycast renderer needs none"
        ) from error


@contextmanager
def current() -> Iterator[Any]:
    """The context, made current for this thread alone."""
    with _LOCK:
        context, owner = _open()
        if owner != os.getpid():
            raise InputError("OpenGL does not survive a fork; start processes with multiprocessing's 'spawn' method")
        with context:
            yield context
