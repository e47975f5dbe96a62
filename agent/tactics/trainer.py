"""Plays a genome from percepts. The observer's events are a change of direction and a throw."""

import math

from ...contract.genome import Dancer, Genome
from ...contract.profile import Weapon
from ...contract.things import Object, place_of
from ..skills.body import Body, Point, Tactic
from .observer import incoming

ONE_THROW = 0.4
"""Seconds within which two new projectiles are taken for one that was lost and found."""


class Trainer(Tactic):
    def __init__(self, genome: Genome) -> None:
        self._genome = genome
        self._dancer: Dancer | None = None
        self._shots: set[int | None] = set()
        self._thrown_at = -math.inf

    def move(self, body: Body, enemy: Object | None, gun: Weapon, towards: float) -> float | None:
        percepts = body.percepts
        if self._dancer is None:
            if enemy is None:
                return None
            bases = [place_of(seen, percepts.pose) for seen in percepts.objects if seen.kind == "base"]
            (x, y), (base_x, base_y) = place_of(enemy, percepts.pose), bases[0] if bases else body.here
            self._dancer = Dancer(self._genome, math.atan2(base_y - y, base_x - x))
        shots = incoming(percepts)
        thrown = bool(shots - self._shots) and percepts.time - self._thrown_at > ONE_THROW
        self._shots, self._thrown_at = self._shots | shots, percepts.time if thrown else self._thrown_at
        heading = self._dancer.move(percepts.time, enemy.velocity if enemy else None, thrown)
        return None if heading is None else math.degrees(heading)

    def target(self, body: Body, enemy: Object, gun: Weapon) -> Point | None:
        flight = enemy.distance / gun.projectile_speed if gun.projectile_speed else 0.0
        return self._dancer.target(place_of(enemy, body.pose), flight) if self._dancer else None
