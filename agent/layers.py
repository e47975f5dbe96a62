"""InteRRaP's control unit (Løland 2008, section 4.3).

Each layer revises its beliefs, recognises which of its rules apply, and selects one. A layer with
nothing to do activates the one above; controls come back down through every layer below.
"""

from ..contract import Controls
from ..vision.perception import Percepts
from .intention import Context, Intention, applies
from .matrix import draw
from .rule import PLAN, REFLEX, TEAM, Rule


class Layer:
    role: str

    def __init__(self, context: Context, above: "Layer | None") -> None:
        self.context, self.above = context, above
        self.knowledge = context.body.knowledge
        self.intention: Intention | None = None
        self._suspended = False

    def revise(self, percepts: Percepts) -> None:
        """Belief revision."""
        raise NotImplementedError

    def recognise(self) -> list[Rule]:
        """Situation recognition: the rules that are candidates now."""
        return [rule for rule in self.context.book.in_force(self.role) if applies(rule, self.context)]

    def select(self, candidates: list[Rule]) -> Controls | None:
        """Planning and scheduling: draw from the matrix's column for this situation, and start."""
        context, rules = self.context, {rule.name: rule for rule in candidates}
        situation = context.book.situation()
        if context.learning:
            context.matrix.meet(situation)
        name, chance = draw({name: context.matrix.weight(situation, name) for name in rules}, context.body.rng)
        self.intention = Intention(rules[name], context, situation)
        self.intention.announce(f"drawn at {chance:.0%} among {len(rules)} when {situation}")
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
        else:
            if resumed:
                intention.note("resume", "nothing pre-empts it now")
            if controls := intention.step():
                return controls
        self.intention = None
        return None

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
        """Try reflexes in an order drawn by priority, until one acts."""
        assert self.above
        rules = {rule.name: rule for rule in candidates}
        while rules:
            name, chance = draw({name: rule.priority for name, rule in rules.items()}, self.context.body.rng)
            intention = Intention(rules.pop(name), self.context)
            if not intention.begin():
                self.context.book.acquit(intention.rule)
                continue
            intention.announce(f"fired; drawn at {chance:.0%} among {len(rules) + 1}")
            if controls := intention.step():
                self.intention = intention
                self.above.suspend(name)
                return controls
        return self.above.activate()


class PlanningLayer(Layer):
    """The bot's own plans. It gives way to the layer above whenever a team rule applies."""

    role = PLAN

    def revise(self, percepts: Percepts) -> None:
        self.knowledge.mental.revise()

    def activate(self) -> Controls | None:
        assert self.above
        if controls := self.above.activate():
            if self.intention:
                self.intention.cut("a team rule applies")
                self.intention = None
            return controls
        if controls := self._carry_on():
            return controls
        return self.select(candidates) if (candidates := self.recognise()) else None


class CooperativeLayer(Layer):
    role = TEAM

    def revise(self, percepts: Percepts) -> None:
        self.knowledge.social.revise()


def make_layers(context: Context) -> list[Layer]:
    """Lowest first."""
    cooperative = CooperativeLayer(context, None)
    planning = PlanningLayer(context, cooperative)
    return [BehaviourLayer(context, planning), planning, cooperative]
