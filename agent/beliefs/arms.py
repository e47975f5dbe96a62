"""Which weapons the bot has, and which is in its hand, where the HUD does not say so outright."""

import math

from ...contract import Controls
from ...contract.profile import Weapon
from ...vision.percepts import Percepts

CHANGE_SECONDS, BLANK_SECONDS = 1.2, 0.3
"""That a change of weapon may take; and for which no ammunition must show before the hand counts as bare."""


class Arms:
    def __init__(self, weapons: tuple[Weapon, ...]) -> None:
        self._weapons, self._percepts = weapons, Percepts()
        self._empty: set[int] = set()
        """The slots whose weapons had no ammunition when last in hand."""
        self._held: set[int] = set()
        self._expected: int | None = None
        self._asked_at, self._read_at = -math.inf, 0.0
        self.in_hand: int | None = None
        self.changed_at = -math.inf
        """When the HUD last showed the weapon that had been asked for come to hand."""

    @property
    def settled(self) -> bool:
        """Whether a slot may be asked for. Asking again too soon could swap between two weapons that share one."""
        return self._percepts.weapon is not None or self._percepts.time - self._asked_at > CHANGE_SECONDS

    def revise(self, percepts: Percepts, sent: Controls) -> None:
        if percepts.weapon == self._percepts.weapon and (percepts.ammo or 0) > (self._percepts.ammo or math.inf):
            self._empty.clear()  # a box may have filled the others too
        if (
            percepts.weapon == self._expected != self._percepts.weapon
            and percepts.time < self._asked_at + CHANGE_SECONDS
        ):
            self.changed_at = percepts.time
        if sent.weapon is not None:
            self._expected, self._asked_at = sent.weapon, percepts.time
        elif self._percepts.weapons and (gained := percepts.weapons - self._percepts.weapons):
            self._expected = max(gained)
        self._percepts, self._read_at = percepts, self._read_at if percepts.ammo is None else percepts.time
        self.in_hand = percepts.weapon or (self._by_rounds() if percepts.rounds else None)
        if percepts.weapon and percepts.ammo is not None:
            self._held.add(percepts.weapon)
            (self._empty.discard if percepts.ammo else self._empty.add)(percepts.weapon)

    @property
    def weapon(self) -> Weapon:
        return next((weapon for weapon in self._weapons if weapon.slot == self.in_hand), self._weapons[0])

    def owned(self) -> frozenset[int]:
        """The slots of those that are `loaded`, or were when last in hand."""
        return frozenset(weapon.slot for weapon in self.loaded()) | (self._held - self._empty)

    def loaded(self) -> list[Weapon]:
        """The first weapon, those that the HUD shows or has shown, and a bare hand, unless known to be empty."""
        shown, first = self._percepts, self._weapons[0]
        slots = shown.weapons | {first.slot} | {w.slot for w in self._weapons if w.power and w.slot in self._held}
        owned = [w for w in self._weapons if w.slot in slots or (w.reach and w.power)]
        return [w for w in owned if w.slot not in self._empty and shown.rounds.get(w.rounds or "") != 0]

    def _by_rounds(self) -> int | None:
        """The large count of ammunition equals the small one for the kind in hand."""
        shown = self._percepts
        if shown.time - self._read_at > BLANK_SECONDS:
            return next((weapon.slot for weapon in self._weapons if weapon.reach), None)
        owned = [w for w in self._weapons if w.rounds and (w is self._weapons[0] or w.slot in shown.weapons)]
        slots = [w.slot for w in owned if shown.ammo is not None and shown.rounds[w.rounds or ""] == shown.ammo]
        return next((slot for slot in (self._expected, self.in_hand, *slots) if slot in slots), self.in_hand)
