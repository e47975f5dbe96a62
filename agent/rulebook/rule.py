"""One rule: its declarations, and its `When`, `Rule` and `Post`."""

import re
import zlib
from collections.abc import Mapping
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from ..lua.api import FUNCTIONS, Action, Caller
from ..lua.lint import words
from ..lua.script import Fault, Script, Value
from .sources import MAX_LIBRARY_CHARACTERS, UNREADABLE

PLAN, SUBGOAL, REFLEX, TEAM = "plan", "sub-goal", "reflex", "team"
MAX_PRIORITY = 1e6
_RESERVED = {*FUNCTIONS, "Rule", "When", "Post"}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)


def parse_goals(text: str) -> dict[str, Any]:
    """`"a=0,b=10"` as a dict. Values are numbers, true, false, or else text."""
    goals: dict[str, Any] = {}
    for part in filter(None, (part.strip() for part in text.split(","))):
        name, equals, value = (piece.strip() for piece in part.partition("="))
        if not (equals and value and name.isascii() and name.isidentifier()):
            raise ValueError(f"'{part[:40]}' is not name=value")
        if name in goals or name in _RESERVED:
            raise ValueError(f"the name '{name}' is already taken")
        if _NUMBER.fullmatch(value):
            goals[name] = int(value) if value.lstrip("+-").isdigit() and len(value) < 19 else float(value)
        else:
            goals[name] = {"true": True, "false": False}.get(value.lower(), value.strip("'\""))
    return goals


def open_script(path: str, text: str, libraries: Mapping[str, str], seed: int, caller: Caller) -> Script:
    if text.startswith(UNREADABLE):
        raise Fault(path, None, text[1:])
    if sum(map(len, libraries.values())) > MAX_LIBRARY_CHARACTERS:
        raise Fault(path, None, f"the files in lib/ hold at most {MAX_LIBRARY_CHARACTERS:,} characters in all")
    return Script(path, libraries, seed, caller.answer)


class Rule:
    """Raises `Fault`, from the constructor on, for whatever is wrong with the file."""

    def __init__(self, path: str, text: str, libraries: Mapping[str, str], seed: int, caller: Caller) -> None:
        self.path, self.text, self.libraries, self.caller = path, text, libraries, caller
        self._script = open_script(path, text, libraries, seed, caller)
        self._script.load(text)
        self.name: str = self._declared("rulename", "string")
        if not (self.name.strip() and self.name.isprintable() and len(self.name) <= 64):
            raise self.fault("rulename", "rulename must be 1 to 64 printable characters")
        self.priority = float(self._declared("priority", "number"))
        if not 0 <= self.priority <= MAX_PRIORITY:
            raise self.fault("priority", f"priority must be from 0 to {MAX_PRIORITY:,.0f}")
        self.role = self._role(path.partition("/")[0], self._declared("ruletype", "number"))
        try:
            goals = self._declared("goals", "string", required=False) or ""
            self._goals = parse_goals(goals if len(goals) <= 4000 else "over 4,000 characters")
        except ValueError as error:
            raise self.fault("goals", f"goals: {error}") from error
        self._declared("Rule", "function")
        self.has_when = self._declared("When", "function", required=False) is not None
        self.has_post = self._declared("Post", "function", required=self.role in (PLAN, TEAM)) is not None
        self._set_goals()

    def _declared(self, name: str, kind: str, required: bool = True) -> Any:
        found = self._script.peek(name)
        if found.type == kind:
            return found.value
        if found.type != "nil":
            raise self.fault(name, f"{name} must be a {kind}, not a {found.type}")
        # Only a function's name can be told from a user's own variable when the declaration is optional.
        pattern = r"^[ \t]*function[ \t]+(\w+)" if kind == "function" else r"^[ \t]*(\w+)[ \t]*="
        written = set(re.findall(pattern, self.text, re.MULTILINE)) - {"rulename", "ruletype", name}
        for word in sorted(written)[:200] if required or kind == "function" else ():
            if word.lower() == name.lower() or (required and get_close_matches(word[:64], [name], cutoff=0.7)):
                raise self.fault(word, f"{name} is missing; is '{word}' meant to be it?")
        if required:
            raise self.fault(name, f"{name} is missing: every rule of this kind declares it, as a global {kind}")
        return None

    def _role(self, folder: str, ruletype: float) -> str:
        if ruletype not in (0, 1, 2):
            raise self.fault("ruletype", "ruletype must be 0 (a plan), or 1 or 2 (a reflex or sub-goal)")
        if folder == "reflexes" and ruletype == 0:
            raise self.fault("ruletype", "a reflex has ruletype 1 or 2; a plan belongs in plans/")
        return REFLEX if folder == "reflexes" else SUBGOAL if ruletype else TEAM if folder == "team" else PLAN

    def fault(self, word: str, cause: str) -> Fault:
        """A fault at the first line of code that has `word`."""
        lines = (
            n
            for n, line in enumerate(self.text.split("\n"), 1)
            if re.search(rf"\b{re.escape(word)}\b", line.split("--")[0])
        )
        return Fault(self.path, next(lines, None), cause)

    @cached_property
    def version(self) -> str:
        """A hash of its code and of the libraries that it requires, whatever their comments and spacing."""
        texts, left = [self.text], dict(self.libraries)
        for text in texts:
            named = re.findall(r"require\W+([\w./-]+)", text.lower())
            stems = {re.split("[./]", name)[-1] for name in named}
            texts += [left.pop(path) for path in sorted(left) if path[len("lib/") : -len(".lua")].lower() in stems]
        return f"{zlib.crc32(' '.join(map(words, texts)).encode(errors='replace')):08x}"

    @property
    def takes_arguments(self) -> bool:
        return bool(re.search(r"\bRule\s*(=\s*function\s*)?\(\s*[\w.]", self.text))

    def _set_goals(self) -> None:
        for name, value in self._goals.items():
            self._script.set(name, value)

    @property
    def memory(self) -> Any:
        return self._script.memory()

    @memory.setter
    def memory(self, state: Any) -> None:
        self._script.set("state", state)

    def applies(self) -> bool:
        return not self.has_when or self._script.when()

    def begin(self, *arguments: Any) -> tuple[list[Action], bool]:
        """Run `Rule()`: the actions that it queued, and whether it awaits the last."""
        self._set_goals()
        self.caller.started = self.caller.knowledge.world.now
        return self._run(self._script.begin, *arguments)

    def resume(self, ok: bool, reason: str) -> tuple[list[Action], bool]:
        return self._run(self._script.resume, ok, reason)

    def _run(self, entry: Any, *arguments: Any) -> tuple[list[Action], bool]:
        self._script.refill()
        self.caller.queue, self.caller.in_rule = [], True
        try:
            waiting = entry(*arguments)
        finally:
            self.caller.in_rule = False
        return self.caller.queue, waiting

    def grade(self) -> float:
        if not self.has_post:
            return 0.0
        self._script.refill()
        result = self._script.call("Post")
        if result.type != "number" or not -1 <= result.value <= 1:
            raise self.fault("Post", f"Post() must return a number from -1 to 1, not {_shown(result)}")
        return float(result.value)


def _shown(result: Value) -> str:
    if result.type == "number":
        return str(result.value)
    return "nil" if result.type == "nil" else f"a {result.type}"
