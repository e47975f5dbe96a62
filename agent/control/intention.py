"""A rule being carried out: its queue of actions, run one tick at a time, and its grade."""

import itertools
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

from ...contract import Controls
from ..beliefs.progress import achieved
from ..learning.evidence import Run
from ..learning.matrix import WeightMatrix
from ..lua.api import Action
from ..lua.script import Fault, printable
from ..rulebook.book import Rulebook
from ..rulebook.rule import Rule
from ..skills import SKILLS
from ..skills.body import Body
from ..skills.registry import Result, Steps
from ..skills.steps import MOVES, TURNS
from .journal import Journal, outcome

ACTIONS_A_TICK = 3
"""How many may end without taking time; a loop of such actions then rests for a tick."""
MAX_DEPTH = 8


@dataclass
class Context:
    """What the layers and their intentions share for one episode."""

    book: Rulebook
    body: Body
    journal: Journal
    matrix: WeightMatrix
    learning: bool
    runs: list[Run]
    """Those that the matrix has learned from."""
    actions_left: int = ACTIONS_A_TICK


class Intention:
    def __init__(
        self,
        rule: Rule,
        context: Context,
        situation: str | None = None,
        rivals: tuple[str, ...] = (),
        callers: tuple[str, ...] = (),
    ) -> None:
        """Only a rule that was drawn from the matrix has a `situation`."""
        self._rivals, self._began, self._seconds = rivals, context.body.knowledge.world.now, 0.0
        self.rule, self._context, self._situation, self._callers = rule, context, situation, callers
        self.reason = self.action = ""
        self.grade = 0.0
        self._fault: Fault | None = None
        self._subgoal: Intention | None = None
        self._queue: list[Action] = []
        self._waiting = False
        self._steps = self._perform()

    def begin(self, *arguments: Any) -> bool:
        """Run `Rule()`. Returns whether there is anything to carry out, or an error to answer for."""
        try:
            self._queue, self._waiting = self.rule.begin(*arguments)
        except Fault as fault:
            self._fault = fault
        return bool(self._queue or self._fault)

    def announce(self, reason: str) -> None:
        self.reason = reason
        self._context.journal.tallies[self.rule.name]["runs"] += 1
        self.note("start", reason)

    def step(self, graded: bool = True) -> Controls | None:
        """This tick's controls; None once the rule has finished, which unless put off also grades it."""
        controls = next(self._steps, None)
        self._seconds += self._context.body.elapsed * (controls is not None)
        if controls is None and graded:
            self.conclude()
        return controls

    def conclude(self, died: bool = False) -> None:
        context, reason = self._context, "died" if died else "Post()"
        if self._subgoal:
            self._subgoal.conclude(died)
        if not (self._fault or died):
            try:
                self.grade = self.rule.grade()
                context.book.acquit(self.rule)
            except Fault as fault:
                self._fault = fault
        if self._fault:
            context.book.blame(self.rule, self._fault)
        if self._fault or died:
            self.grade, reason = -1, "error" if self._fault else reason
        if self._situation is not None and context.learning:
            self._teach(self._situation)
        context.journal.tallies[self.rule.name][outcome(self.grade)] += 1
        self.note(outcome(self.grade), f"{reason} = {self.grade:.2g}" if self.grade % 1 else reason)
        self._steps.close()

    def _teach(self, situation: str) -> None:
        context, name = self._context, self.rule.name
        idle = not achieved(self._began, context.body.knowledge.world.now)
        context.runs.append(run := Run(situation, name, self.grade, self._seconds, idle, self._rivals))
        if context.matrix.learn(run):
            self.note("relearn", f"its grades have changed, so the choice is open again when {situation}")
        if self._rivals and context.matrix.cell(situation, name).hollow and not context.matrix.loland:
            reason = "Post() calls it a success while nothing changes, so plans that do something are put before it"
            context.journal.warn(self.rule.role, name, reason)

    def cut(self, reason: str) -> None:
        """Stop without a grade."""
        if self._subgoal:
            self._subgoal.cut(reason)
        self.note("cut", reason)
        self._steps.close()

    def note(self, event: str, reason: str) -> None:
        weight = None if self._situation is None else self._context.matrix.weight(self._situation, self.rule.name)
        self._context.journal.note(self.rule.role, self.rule.name, event, reason, self._situation, weight)

    def _perform(self) -> Generator[Controls, None, None]:
        try:
            while self._queue:
                for action in _merged(self._queue):
                    if self._context.actions_left <= 0:
                        yield Controls()
                    self._context.actions_left -= 1
                    self.action = action.name
                    result = yield from (self._skill(action) if action.name in SKILLS else self._pursue(action))
                    told = f"{_shown(action)}: {'ok' if result[0] else 'failed'}, {result[1]}"
                    self._context.journal.note(self.rule.role, self.rule.name, "action", told)
                self._queue, self._waiting = self.rule.resume(*result) if self._waiting else ([], False)
        except Fault as fault:
            self._fault = fault

    def _skill(self, action: Action) -> Steps:
        skill, body, options = SKILLS[action.name], self._context.body, dict(action.options)
        left = options.pop("timeout", skill.timeout)
        try:
            steps = skill.run(body, *action.arguments, **options)
            while left > 1e-6:
                controls = next(steps)
                if not isinstance(controls, Controls):
                    raise TypeError(f"it yielded {type(controls).__name__}, not Controls")
                yield controls
                left -= body.elapsed
            steps.close()
        except StopIteration as stop:
            return _result(stop.value)
        except Exception as error:  # a rule's arguments or a user's skill: either way the bot plays on
            raise self.rule.fault(action.name, f"{action.name} failed: {type(error).__name__}: {error}") from error
        return False, "timeout"

    def _pursue(self, action: Action) -> Steps:
        callers = (*self._callers, self.rule.name)
        if action.name in callers or len(callers) > MAX_DEPTH:
            raise self.rule.fault(
                "Rule", f"sub-goals loop or nest over {MAX_DEPTH} deep: {' > '.join((*callers, action.name))}"
            )
        rule = self._context.book.subgoal(action.name)
        if rule is None or not applies(rule, self._context):
            return False, "not applicable"
        self._subgoal = subgoal = Intention(rule, self._context, callers=callers)
        subgoal.announce(f"named by {self.rule.name}")
        subgoal.begin(*action.arguments)
        while self._context.book.holds(rule) and (controls := subgoal.step()):
            yield controls
        self._subgoal = None
        return subgoal.grade >= 0, outcome(subgoal.grade)


def applies(rule: Rule, context: Context) -> bool:
    """`When()`, with an error counted against the rule."""
    try:
        context.journal.asked(rule.name, applied := rule.applies())
        return applied
    except Fault as fault:
        context.book.blame(rule, fault)
        return False


def _shown(action: Action) -> str:
    """An object is shown by its kind."""
    words = (given.get("kind", "a place") if isinstance(given, dict) else given for given in action.arguments)
    return printable(" ".join([action.name, *(f"{w:.3g}" if isinstance(w, float) else str(w)[:30] for w in words)]))


def _merged(queue: list[Action]) -> list[Action]:
    """A run of like steps is one motion, so that the bot need not stop after each."""
    merged = []
    for action, run in itertools.groupby(queue):
        count = len(list(run))
        plain_step = (action.name in MOVES or action.name in TURNS) and not action.arguments and not action.options
        merged += [action._replace(arguments=(count,))] if plain_step else [action] * count
    return merged


def _result(value: Any) -> Result:
    if isinstance(value, tuple) and len(value) == 2:
        return bool(value[0]), str(value[1])
    return (True, "done") if value is None or value else (False, "failed")
