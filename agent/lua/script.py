"""One Lua file in a Lua state of its own."""

import re
import time
import zlib
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from lupa.lua54 import LuaMemoryError, LuaRuntime, lua_type

INSTRUCTIONS = 2_000_000
SECONDS = 0.25
"""Of its thread's processor time: a backstop for single instructions on huge strings."""
MEGABYTES = 8
MAX_ANSWER_VALUES = 4000
HOST_CALLS = (
    "DoAction", "Query", "QueryPast", "Seen", "Recall", "InSight", "Room", "Mates", "Role", "Claim", "GetNeighbourInfo",
)  # fmt: skip
NO_FIELD = "NoField"
"""The sandbox's word to the host that a rule has read what an object lacks."""
_PLAIN = (bool, float)
_PLACE = re.compile(r"(?:sandbox:\d+: )*(?:(.+?\.lua):(\d+): )?(?:sandbox:\d+: )*(.*)", re.DOTALL | re.IGNORECASE)


class Fault(Exception):
    """Something wrong in a rule file."""

    def __init__(self, path: str, line: int | None, cause: str) -> None:
        super().__init__(path, line, cause)
        self.path, self.line, self.cause = path, line, printable(cause)

    def __str__(self) -> str:
        return f"{printable(self.path)}:{self.line or 1}: {self.cause}"


class Misuse(ValueError):
    """Raised by the API for a call that makes no sense; the rule sees it as a Lua error."""


class Value(NamedTuple):
    type: str
    """Lua's name for it."""
    value: Any
    """From `peek`, a table gives its length and a function its line."""


def printable(text: str) -> str:
    """Users' text must not drive the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


@cache
def _bytecode(name: str) -> bytes:
    """Of one of the sandbox's own files, which every rule's interpreter loads."""
    lua, source = LuaRuntime(encoding=None), Path(__file__).with_name(f"{name}.lua").read_bytes()
    return lua.eval("string.dump")(lua.compile(source, name=b"=sandbox"))


class Script:
    """`answer(name, *arguments)` serves the Lua API. Every method that runs Lua raises `Fault` if it fails."""

    def __init__(self, path: str, libraries: Mapping[str, str], seed: int, answer: Callable[..., Any]) -> None:
        self.path, self._answer = path, answer
        self._escaped: BaseException | None = None
        self._lua = lua = LuaRuntime(
            encoding=None,
            register_eval=False,
            register_builtins=False,
            unpack_returned_tuples=True,
            max_memory=(MEGABYTES + 4) << 20,
        )
        patterns, order, library, sandbox = (
            lua.compile(_bytecode(name)) for name in ("patterns", "order", "library", "sandbox")
        )
        lua.globals()[b"math"][b"randomseed"](seed % 2**63, zlib.crc32(path.encode()))
        limits = {"instructions": INSTRUCTIONS, "seconds": SECONDS, "kilobytes": MEGABYTES << 10}
        given = (self._bridge, time.thread_time, self._to_lua(HOST_CALLS), self._to_lua(limits))
        host = sandbox(*given, library(patterns(), order()))
        self._host = {name.decode(): partial(_enter, path, function) for name, function in host.items()}
        for name, text in libraries.items():
            self._host["provide"](name[len("lib/") : -len(".lua")].lower().encode(), name.encode(), text.encode())

    def check_syntax(self, text: str) -> None:
        if cause := self._host["compile"](self.path.encode(), text.encode()):
            self._outcome((b"error", cause))

    def load(self, text: str) -> None:
        self.refill()
        self._outcome(self._host["load"](self.path.encode(), text.encode()))

    def refill(self) -> None:
        """Start a new tick's budget."""
        self._host["refill"]()

    def peek(self, *keys: str | int) -> Value:
        kind, value = self._host["peek"](*map(self._to_lua, keys))
        return Value(kind.decode(), _from_lua(value))

    def set(self, name: str, value: Any) -> None:
        self._host["set"](name.encode(), self._to_lua(value))

    def memory(self) -> Any:
        """The plain data in the global `state`."""
        return _from_lua(self._host["memory"]())

    def call(self, *keys: str | int) -> Value:
        return self._outcome(self._host["call"](*map(self._to_lua, keys))) or Value("nil", None)

    def when(self) -> bool:
        """Whether `When()` holds, on a new budget."""
        if type(result := self._host["when"]()) is bool and not self._escaped:
            return result
        return bool(self._outcome(result))

    def begin(self, *arguments: Any) -> bool:
        """Run `Rule()`. Returns whether it stopped at an `Await`."""
        return self._outcome(self._host["begin"](*map(self._to_lua, arguments))) is None

    def resume(self, ok: bool, reason: str) -> bool:
        return self._outcome(self._host["resume"](ok, self._to_lua(reason))) is None

    def _outcome(self, result: Any) -> Value | None:
        escaped, self._escaped = self._escaped, None
        if escaped:
            raise escaped
        if result == b"waiting":
            return None
        status, value, *rest = map(_from_lua, result)
        if status == "done":
            return Value(rest[0], value)
        path, line, cause = _PLACE.fullmatch(value).groups()  # type: ignore[union-attr]
        if path is None and rest:
            path, line = rest
        if path is None or path.startswith("..."):  # Lua shortens long names
            path = self.path
        raise Fault(path, int(str(line)[:9]) if line else None, cause)

    def _bridge(self, name: bytes, *arguments: Any) -> tuple[bool, Any]:
        """No Python exception may enter Lua: it would be an object in the rule's hands."""
        try:
            return True, self._to_lua(self._answer(name.decode(), *map(_from_lua, arguments)))
        except Misuse as error:
            return False, str(error).encode()
        except BaseException as error:
            self._escaped = error
            return False, b"interrupted"

    def _to_lua(self, value: Any, room: list[int] | None = None, depth: int = 0) -> Any:
        if value is None or isinstance(value, _PLAIN):
            return value
        if isinstance(value, int):
            return value if abs(value) < 2**63 else float(value)
        if isinstance(value, str):
            return value[:500].encode(errors="replace")
        if isinstance(value, np.generic | np.ndarray):
            return self._to_lua(value.tolist(), room, depth)
        if not isinstance(value, dict | list | tuple):
            raise Misuse(f"a Python {type(value).__name__} cannot be given to Lua")
        room = room or [MAX_ANSWER_VALUES]
        room[0] -= len(value)
        if room[0] < 0 or depth > 8:
            raise Misuse(f"the answer is nested too deeply or has more than {MAX_ANSWER_VALUES} values")
        items = value.items() if isinstance(value, dict) else enumerate(value, start=1)
        return self._lua.table_from(
            {self._to_lua(k if isinstance(k, int) else str(k)): self._to_lua(v, room, depth + 1) for k, v in items}
        )


def _enter(path: str, function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except LuaMemoryError as error:
        raise Fault(path, None, f"out of memory: over its budget of {MEGABYTES} MB") from error


def _from_lua(value: Any) -> Any:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if lua_type(value) == "table":
        table = dict(sorted(((_from_lua(k), _from_lua(v)) for k, v in value.items()), key=lambda item: str(item[0])))
        is_list = table and set(table) == set(range(1, len(table) + 1))
        return [table[k] for k in sorted(table)] if is_list else table
    return value
