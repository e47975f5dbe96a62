"""Registering a user's own perception."""

from collections.abc import Callable
from typing import Any, TypeVar

from ..contract import Frame
from ..vision.percepts import CUSTOM, Percepts
from .lua.api import QUERIES

Perceive = TypeVar("Perceive", bound=Callable[[Frame, Percepts], Any])


def perception(name: str) -> Callable[[Perceive], Perceive]:
    """Run `function(frame, percepts)` on every frame. Lua reads its answer with `Query(name)`."""
    if name in QUERIES or not name.isidentifier():
        raise ValueError(f"a perception's name must be one word and not a built-in query; '{name}' will not do")

    def register(function: Perceive) -> Perceive:
        CUSTOM[name] = function
        return function

    return register
