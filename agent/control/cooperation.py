"""InteRRaP's third layer: agreeing on a joint plan, without ever waiting for an answer.

Every message repeats the sender's pact, so a lost one costs only time. Until a team-mate sends a proposal back,
the proposer goes on with its own plans.
"""

import zlib

from ...contract import Controls
from ...vision.percepts import Percepts
from ..beliefs.social import Pact
from ..learning.choosers import Choice, Chooser
from ..rulebook.rule import TEAM
from .intention import Context
from .layers import Layer

PATIENCE = 1.5
"""Seconds that a proposal stands, and that an agreed plan runs on without word from a partner."""


class CooperativeLayer(Layer):
    role = TEAM

    def __init__(self, context: Context) -> None:
        super().__init__(context, None, Chooser())
        self._social = self.knowledge.social
        self._proposal = Choice("", "")
        self._over: set[Pact] = set()
        self._heard_at = 0.0

    def revise(self, percepts: Percepts) -> None:
        self._social.revise(percepts, self.knowledge.mental.things, self.knowledge.mental.points)

    def activate(self) -> Controls | None:
        social, time = self._social, self.knowledge.world.now.percepts.time
        mates = social.present()
        if not (mates or social.pact):
            return super().activate()
        offers = sorted({mate.report.pact for mate in mates.values() if mate.report.pact} - self._over)
        if social.pact in offers:
            self._heard_at = time
        if self.intention and social.pact:
            if not mates or time - self._heard_at > PATIENCE:
                self.intention.cut("its partner is dead, silent or busy")
            elif offers and social.pact not in offers:
                self.intention.conclude()  # the partner has finished, and proposes the next
            elif controls := self._carry_on():
                return controls
            self._leave()
            return self.activate()
        if self.intention and (controls := self._carry_on()):
            return controls
        return self._negotiate(offers, time)

    def conclude(self, died: bool) -> None:
        super().conclude(died)
        self._leave()

    def cut(self, reason: str) -> None:
        if self.intention:
            super().cut(reason)
            self._leave()

    def _negotiate(self, offers: list[Pact], time: float) -> Controls | None:
        """Of proposals that cross, the lowest-numbered player's holds."""
        social, context = self._social, self.context
        rules = {zlib.crc32(rule.name.encode()): rule for rule in context.book.in_force(TEAM)}
        for pact in offers:
            if pact.rule in rules and (social.pact is None or pact <= social.pact):
                rule, own = rules[pact.rule], pact == social.pact
                social.pact, self._heard_at = pact, time
                if own:
                    return self.start(rule, self._proposal._replace(reason=f"agreed; {self._proposal.reason}"))
                return self.start(
                    rule, Choice(rule.name, f"proposed by player {pact.proposer}", context.book.situation())
                )
        if social.pact and time - self._heard_at > PATIENCE:
            self._leave()
        if not social.pact and social.present() and (candidates := self.recognise()):
            self._proposal = self.chooser.choose([rule.name for rule in candidates], context)
            checksum = zlib.crc32(self._proposal.plan.encode())
            social.pact, self._heard_at = Pact(social.number, round(time * 100), checksum), time
        return None

    def _leave(self) -> None:
        if self._social.pact:
            self._over.add(self._social.pact)
        self.intention = self._social.pact = self._social.claim = None
