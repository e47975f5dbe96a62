"""The rules in force: the last good version of every file, less those set aside."""

from collections import Counter
from pathlib import PurePosixPath
from typing import Any

from ..beliefs.knowledge import KnowledgeBase
from ..control.journal import Journal
from ..lua.api import Caller
from ..lua.script import Fault
from ..skills import SKILLS
from .rule import PLAN, REFLEX, SUBGOAL, TEAM, Rule, open_script
from .situations import ANY, Situations
from .sources import SETTINGS, SHIPPED, SITUATIONS, Files, read_text

STRIKES = 3
"""Errors in a row before a rule is set aside."""
CHOICES = {"order": ("strict", "weighted"), "learning": ("evidence", "loland")}
"""What `settings.lua` may set."""


def _unlikeness(rule: Rule) -> tuple[bool, int]:
    """Of two files with one rulename, the copy is not named for its rule, or has the longer name."""
    return (stem := PurePosixPath(rule.path).stem).lower() != rule.name.lower(), len(stem)


class Rulebook:
    def __init__(self, journal: Journal, knowledge: KnowledgeBase, seed: int) -> None:
        self._journal, self._knowledge, self._seed = journal, knowledge, seed
        self._files: Files = {}
        self._libraries: Files = {}
        self._situations: Situations | None = None
        self._subgoals: set[str] = set()
        self._strikes: Counter[str] = Counter()
        self.strict = False
        """Whether the rule of highest priority always runs."""
        self.learning: str | None = "evidence"
        """How grades teach. None in strict order, unless the set says."""
        self.rules: dict[str, Rule] = {}
        """By path."""
        self.faults: dict[str, Fault] = {}
        """By path: why a file's latest version is not in force."""

    def in_force(self, role: str) -> list[Rule]:
        return [rule for path, rule in self.rules.items() if rule.role == role and self._strikes[path] < STRIKES]

    def alternatives(self, rule: Rule) -> list[Rule]:
        """Reflexes that grade themselves and share a priority, this one among them; or none."""
        if self.learning != "evidence" or rule.role != REFLEX or not rule.has_post:
            return []
        peers = [r for r in self.rules.values() if r.role == REFLEX and r.has_post and r.priority == rule.priority]
        return peers if len(peers) > 1 else []

    def learners(self) -> list[Rule]:
        """The rules that have weights."""
        return [rule for rule in self.rules.values() if rule.role in (PLAN, TEAM) or self.alternatives(rule)]

    def explain_idle(self) -> None:
        """Note why each rule that has not run in this episode has not."""
        for path, rule in self.rules.items():
            if not self._journal.tallies.get(rule.name, {}).get("runs"):
                unasked = "no rule named it" if rule.role == SUBGOAL else "a lower layer always had the controls"
                why = self._journal.why_idle(rule.name) or unasked
                self._journal.note(rule.role, rule.name, "never ran", str(self.faults.get(path) or why))

    def subgoal(self, name: str) -> Rule | None:
        return next((rule for rule in self.in_force(SUBGOAL) if rule.name == name), None)

    def holds(self, rule: Rule) -> bool:
        return self.rules.get(rule.path) is rule and self._strikes[rule.path] < STRIKES

    def situation(self) -> str:
        if self._situations and self._strikes[SITUATIONS] < STRIKES:
            try:
                key = self._situations.key()
                self._strikes[SITUATIONS] = 0
                return key
            except Fault as fault:
                self._strike(SITUATIONS, "rules", SITUATIONS, fault)
        return ANY

    def restart(self, knowledge: KnowledgeBase, seed: int) -> None:
        """Give every rule fresh globals, for a new episode."""
        self._knowledge, self._seed = knowledge, seed
        for path, rule in list(self.rules.items()):
            self._load(path, rule.text, dict(rule.libraries))
        if self._situations:
            self._load(SITUATIONS, self._situations.text, dict(self._situations.libraries))

    def __getstate__(self) -> dict[str, Any]:
        """No Lua state can be copied. Each is loaded afresh and given its `state`, in the original as in the copy."""
        rules = {path: (rule.text, dict(rule.libraries), rule.memory) for path, rule in self.rules.items()}
        if self._situations:
            rules[SITUATIONS] = (self._situations.text, dict(self._situations.libraries), None)
        state = vars(self) | {"rules": rules, "_situations": None}
        self.__setstate__(state)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, rules={})
        for path, (text, libraries, memory) in state["rules"].items():
            if self._load(path, text, libraries) and path in self.rules:
                self.rules[path].memory = memory

    def update(self, files: Files) -> None:
        """Take in what has changed. A file that fails to load leaves its last good version playing."""
        files = {SITUATIONS: read_text(SHIPPED / SITUATIONS), **files}
        live, before, self._files = bool(self._files), self._files, files
        for path in sorted(before.keys() - files.keys()):
            self._journal.note("rules", self._name(path), "removed", path)
            for table in (self.rules, self._libraries, self.faults, self._strikes):
                table.pop(path, None)
        if SETTINGS not in files:
            self.strict, self.learning = False, "evidence"
        changed = {path for path in files if files[path] != before.get(path)}
        for path in sorted(path for path in changed if path.startswith("lib/")):
            self._load_library(path, files[path])
        everything = any(path.startswith("lib/") for path in changed | (before.keys() - files.keys()))
        for path in files:
            unloaded = path in self.faults and self._strikes[path] < STRIKES  # a clash of names may be over
            due = not path.startswith("lib/") and (everything or path in changed or unloaded)
            if due and self._load(path, files[path], dict(self._libraries)):
                self.faults.pop(path, None)
                self._strikes[path] = 0
                if live:
                    self._journal.note("rules", self._name(path), "loaded", path)
        self.rules = dict(sorted(self.rules.items()))
        self._subgoals.clear()
        self._subgoals.update(rule.name for rule in self.rules.values() if rule.role == SUBGOAL)

    def blame(self, rule: Rule, fault: Fault) -> None:
        self._journal.tallies[rule.name]["errors"] += 1
        self._strike(rule.path, rule.role, rule.name, fault)
        if fault.cause.startswith("out of memory") and self.rules.get(rule.path) is rule:
            self._load(rule.path, rule.text, dict(rule.libraries))

    def pardon(self) -> None:
        for path in [path for path, strikes in self._strikes.items() if strikes >= STRIKES]:
            self.faults.pop(path, None)
        self._strikes.clear()

    def acquit(self, rule: Rule) -> None:
        if self.holds(rule):
            self._strikes[rule.path] = 0

    def _strike(self, path: str, layer: str, name: str, fault: Fault) -> None:
        self._journal.note(layer, name, "error", str(fault))
        self._strikes[path] += 1
        if self._strikes[path] == STRIKES:
            self.faults[path] = fault
            self._journal.note(layer, name, "set aside", f"{STRIKES} errors in a row; edit {path} to bring it back")

    def _name(self, path: str) -> str:
        return self.rules[path].name if path in self.rules else PurePosixPath(path).stem

    def _caller(self, path: str) -> Caller:
        def log(text: str) -> None:
            self._journal.log(self._name(path), text)

        def warn(text: str) -> None:
            self._journal.warn("rules", self._name(path), text)

        return Caller(self._knowledge, self._subgoals, log, warn)

    def _load_library(self, path: str, text: str) -> None:
        try:
            open_script(path, text, {}, self._seed, self._caller(path)).check_syntax(text)
        except Fault as fault:
            self._refuse(path, fault)
        else:
            self._libraries[path] = text
            self.faults.pop(path, None)

    def _load(self, path: str, text: str, libraries: Files) -> bool:
        try:
            if path == SITUATIONS:
                self._situations = Situations(text, libraries, self._seed, self._caller(path))
                return True
            if path == SETTINGS:
                self.strict, self.learning = self._settings(text)
                return True
            rule = Rule(path, text, libraries, self._seed, self._caller(path))
            if twin := next(
                (other for other in self.rules.values() if other.name == rule.name and other.path != path), None
            ):
                original, copy = sorted((twin, rule), key=_unlikeness)
                fault = copy.fault("rulename", f"duplicate rulename '{rule.name}': {original.path} has it too")
                if copy is rule:
                    raise fault
                self._refuse(twin.path, fault)
                del self.rules[twin.path]
            if rule.role == SUBGOAL and rule.name in SKILLS:
                raise rule.fault("rulename", f"a sub-goal cannot be named '{rule.name}': that is an action")
            self.rules[path] = rule
            return True
        except Fault as fault:
            self._refuse(path, fault)
            return False

    def _settings(self, text: str) -> tuple[bool, str | None]:
        script = open_script(SETTINGS, text, {}, self._seed, self._caller(SETTINGS))
        script.load(text)
        given = {name: str(found.value).lower() for name in CHOICES if (found := script.peek(name)).type != "nil"}
        if wrong := [name for name in given if given[name] not in CHOICES[name]] if given else list(CHOICES):
            wanted = (f'{name} to "{CHOICES[name][0]}" or "{CHOICES[name][1]}"' for name in wrong)
            raise Fault(SETTINGS, None, f"it must set the global {', or '.join(wanted)}")
        strict = given.get("order") == "strict"
        return strict, given.get("learning", None if strict else "evidence")

    def _refuse(self, path: str, fault: Fault) -> None:
        if str(self.faults.get(path)) != str(fault):
            self._journal.note("rules", self._name(path), "error", str(fault))
        self.faults[path] = fault
