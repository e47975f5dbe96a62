"""InteRRaP's control unit (Løland 2008, section 4.3).

Each layer revises its beliefs, recognises which of its rules apply, and selects one. A layer with
nothing to do activates the one above; controls come back down through every layer below.
"""

from ...contract import Controls
from ...vision.percepts import Percepts
from ..learning.choosers import Choice, Chooser
from ..learning.matrix import draw
from ..rulebook.rule import PLAN, REFLEX, Rule
from .intention import Context, Intention, applies


class Layer:
    role: str

    def __init__(self, context: Context, above: "Layer | None", chooser: Chooser) -> None:
        self.context, self.above, self.chooser = context, above, chooser
        self.knowledge = context.body.knowledge
        self.intention: Intention | None = None
        self._suspended, self._started = False, 0.0

    def revise(self, percepts: Percepts) -> None:
        """Belief revision."""
        raise NotImplementedError

    def recognise(self) -> list[Rule]:
        """Situation recognition: the rules that are candidates now."""
        return [rule for rule in self.context.book.in_force(self.role) if applies(rule, self.context)]

    def select(self, candidates: list[Rule]) -> Controls | None:
        """Planning and scheduling."""
        rules = {rule.name: rule for rule in candidates}
        choice = self.chooser.choose(list(rules), self.context)
        return self.start(rules[choice.plan], choice)

    def start(self, rule: Rule, choice: Choice) -> Controls:
        self.intention, self._suspended = Intention(rule, self.context, choice.situation, choice.rivals), False
        self._started = self.context.journal.time
        self.intention.announce(choice.reason)
        self.intention.begin()
        # A plan takes at least one tick, and is graded on a later frame than it began on.
        return self.intention.step(graded=False) or Controls()

    def activate(self) -> Controls | None:
        if controls := self._carry_on():
            return controls
        if candidates := self.recognise():
            return self.select(candidates)
        return self.above.activate() if self.above else None

    def suspend(self, by: str) -> None:
        if self.intention and not self._suspended:
            self._suspended = True
            self.intention.note("suspend", f"for {by}")
        if self.above:
            self.above.suspend(by)

    def _carry_on(self) -> Controls | None:
        intention, resumed, self._suspended = self.intention, self._suspended, False
        if intention is None:
            return None
        if not self.context.book.holds(intention.rule):
            intention.cut("its file changed, or it was set aside")
        elif resumed and not applies(intention.rule, self.context):
            intention.cut("its When() turned false")
        elif self.context.book.strict and (higher := self._outranking(intention.rule)):
            intention.cut(f"{higher.name} outranks it")
        else:
            if resumed:
                intention.note("resume", "nothing pre-empts it now")
            if controls := intention.step():
                return controls
            self.chooser.finished(intention.rule.name, self.context.journal.time - self._started)
        self.intention = None
        return None

    def _outranking(self, running: Rule) -> Rule | None:
        rules = [rule for rule in self.context.book.in_force(self.role) if rule.priority > running.priority]
        return next((rule for rule in rules if rule.has_when and applies(rule, self.context)), None)

    def cut(self, reason: str) -> None:
        if self.intention:
            self.intention.cut(reason)
        self.intention = None

    def conclude(self, died: bool) -> None:
        """Grade what is running, as the episode or the bot's life ends."""
        if self.intention:
            self.intention.conclude(died)
        self.intention, self._suspended = None, False


class BehaviourLayer(Layer):
    """Reflexes, which pre-empt everything above."""

    role = REFLEX

    def revise(self, percepts: Percepts) -> None:
        self.knowledge.world.revise(percepts, self.context.body.sent)

    def select(self, candidates: list[Rule]) -> Controls | None:
        """Try reflexes in order of priority, strict or drawn, until one acts. The matrix picks among alternatives."""
        assert self.above
        context, rules = self.context, {rule.name: rule for rule in candidates}
        while rules:
            choice = self._choose(rules)
            intention = Intention(rules.pop(choice.plan), context, choice.situation, choice.rivals)
            if not intention.begin():
                context.book.acquit(intention.rule)
                context.journal.queued_nothing(choice.plan)
                continue
            intention.announce(choice.reason)
            if controls := intention.step():
                self.intention = intention
                self.above.suspend(choice.plan)
                return controls
        return self.above.activate()

    def _choose(self, rules: dict[str, Rule]) -> Choice:
        book = self.context.book
        kinds = {name: [r.name for r in book.alternatives(rule) if r.name in rules] for name, rule in rules.items()}
        firsts = {name: rules[name].priority for name, peers in kinds.items() if peers[:1] in ([], [name])}
        name, chance = (max(firsts, key=firsts.__getitem__), 1) if book.strict else draw(firsts, self.context.body.rng)
        if kinds[name]:
            return self.chooser.draw(kinds[name], self.context)
        others = ", ".join(other for other in rules if other != name)
        how = "put before" if book.strict else f"drawn at {chance:.0%} against"
        return Choice(name, f"fired; {how} {others}" if others else "fired")


class PlanningLayer(Layer):
    """The bot's own plans. It gives way to the layer above whenever that has a plan."""

    role = PLAN

    def revise(self, percepts: Percepts) -> None:
        self.knowledge.mental.revise()
        self.chooser.observe(self.knowledge)

    def activate(self) -> Controls | None:
        assert self.above
        if controls := self.above.activate():
            self.cut("a team rule applies")
            self.chooser.stand_down()
            return controls
        if self.intention and (why := self.chooser.due()) and (rules := {r.name: r for r in self.recognise()}):
            choice = self.chooser.choose(list(rules), self.context)
            if choice.plan != self.intention.rule.name:
                self.cut(why)
                return self.start(rules[choice.plan], choice)
            self.intention.reason = choice.reason
            self.intention.note("keep", f"{why}; {choice.reason}")
        if controls := self._carry_on():
            return controls
        return self.select(candidates) if (candidates := self.recognise()) else None
