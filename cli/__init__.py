"""Options in, tables out. Commands import what they need when they run, so that the rest start quickly."""

import os
import sys

from . import signals


def main() -> None:
    signals.listen()
    for threads in ("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):  # before NumPy loads: one bot, one core
        os.environ.setdefault(threads, "1")
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="backslashreplace")
    try:
        from .application import run

        run()
    except BaseException:  # an import that is interrupted may raise anything
        if not signals.heard:
            raise
    if signals.heard:
        sys.exit(128 + signals.heard[0])
