"""The error for a user's mistake, and the wording that all such errors share."""

import traceback
from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Input that cannot be used. The message names the file, line and cause."""


class GameLost(ConnectionError):
    """The game crashed, or its server can no longer be reached."""


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is not among `known`, with the likeliest intention or else the choices."""
    by_lower = {choice.lower(): choice for choice in known}
    close = get_close_matches(name[:100].lower(), by_lower, n=1)
    hint = f"did you mean '{by_lower[close[0]]}'?" if close else "choose from " + ", ".join(sorted(by_lower.values()))
    return f"unknown {what} '{name[:100]}'; {hint}"


def blame(error: Exception) -> str:
    """The file, line and cause of an error in a user's Python, caught in the function that called it."""
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__)[1:] if not frame.filename.startswith("<frozen")
    ]
    own = [f"{frame.filename}:{frame.lineno}: " for frame in frames if frame.filename == frames[0].filename]
    return f"{own[-1] if own else ''}{type(error).__name__}: {error}"


def cause(error: Exception) -> str:
    """One line on why a file could not be read."""
    from pydantic import ValidationError  # slow to import

    if isinstance(error, ValidationError):
        first = error.errors()[0]
        place = ".".join(str(part) for part in first["loc"])
        message = first["msg"].removeprefix("Value error, ")
        return f"{place}: {message}" if place else message
    if isinstance(error, UnicodeDecodeError):
        return "not UTF-8 text; save it as UTF-8"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return str(error) or type(error).__name__
