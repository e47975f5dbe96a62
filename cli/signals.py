"""Ctrl-C, a request to end, and a closed terminal: each unwinds the program, or lets a run end in good order."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

heard: list[int] = []
_gentle: list[Callable[[], None]] = []


def listen() -> None:
    heard.clear()
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and not (name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN):  # as under nohup
            signal.signal(number, _hear)


@contextmanager
def gently(stop: Callable[[], None]) -> Iterator[None]:
    """Meanwhile a signal only calls `stop`. A second Ctrl-C ends the program at once."""
    _gentle.append(stop)
    try:
        yield
    finally:
        _gentle.pop()


def _hear(number: int, _: object) -> None:
    heard.append(number)
    if number == getattr(signal, "SIGHUP", None):
        for stream in (1, 2):
            try:
                os.write(stream, b"")
            except OSError:  # its terminal has gone
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    if _gentle and not (number == signal.SIGINT and len(heard) > 1):
        _gentle[-1]()
    elif number == signal.SIGINT or len(heard) == 1:
        raise KeyboardInterrupt
