"""The table of skills."""

import inspect
from collections.abc import Callable, Generator
from typing import Any, NamedTuple, TypeVar

from ...contract import Controls

Result = tuple[bool, str]
Steps = Generator[Controls, None, Result]
"""A skill at work: it yields controls each tick, and returns whether it succeeded and why."""
Function = TypeVar("Function", bound=Callable[..., Generator[Controls, None, Any]])


class Skill(NamedTuple):
    run: Callable[..., Generator]
    signature: inspect.Signature
    timeout: float
    needs_arguments: bool


SKILLS: dict[str, Skill] = {}


def skill(name: str | None = None, timeout: float = 30.0) -> Callable[[Function], Function]:
    """Register a generator as an action. It takes a `Body`, then the arguments and options given in Lua."""

    def register(function: Function) -> Function:
        if not inspect.isgeneratorfunction(function):
            raise TypeError(f"skill {function.__name__} must yield Controls, once a tick")
        signature = inspect.signature(function)
        required = sum(p.default is p.empty and p.kind is not p.VAR_POSITIONAL for p in signature.parameters.values())
        SKILLS[name or function.__name__] = Skill(function, signature, timeout, required > 1)
        return function

    return register
