"""Damage taken, by the HUD; and damage dealt, as judged from where enemies stood when shots passed."""

import math
from typing import NamedTuple

from ...contract.profile import Weapon
from ...contract.things import place_of
from ...vision.percepts import Percepts
from ...world.geometry import inverse, placed

MOST_SHOTS = 3
"""A count of ammunition that falls by more in one frame is that of another weapon."""
BLUR, STRAY = 0.06, 0.8
"""The error in a shot's way past an enemy: metres, and degrees."""


class _Shot(NamedTuple):
    weapon: Weapon
    time: float
    pose: tuple[float, float, float]
    rounds: int


class Damage:
    def __init__(self, radius: float) -> None:
        self._radius, self._before, self._slot = radius, Percepts(), 0
        self._gauges: dict[str, int] = {}
        self._flying: list[_Shot] = []
        self.dealt, self.taken = 0.0, 0

    def revise(self, percepts: Percepts, weapon: Weapon) -> None:
        for name in ("health", "armor"):
            if (reading := getattr(percepts, name)) is not None:
                self.taken += max(self._gauges.get(name, reading) - reading, 0)
                self._gauges[name] = reading
        before, same, self._before, self._slot = self._before, weapon.slot == self._slot, percepts, weapon.slot
        spent = before.ammo - percepts.ammo if same and before.ammo and percepts.ammo is not None else 0
        if 0 < spent <= MOST_SHOTS:
            pose = (*percepts.pose[:2], math.radians(percepts.pose.yaw))
            self._flying.append(_Shot(weapon, percepts.time, pose, spent))
        self._flying = [shot for shot in self._flying if not self._lands(shot, percepts, before)]

    def _lands(self, shot: _Shot, now: Percepts, before: Percepts) -> bool:
        """An enemy that it kills is one no longer, so the frame before stands in."""
        speed, weapon = shot.weapon.projectile_speed, shot.weapon
        flown = speed * (now.time - shot.time) if speed else math.inf
        places = {e.id: place_of(e, then.pose) for then in (before, now) for e in then.objects if e.kind == "enemy"}
        passed = [p for place in places.values() if 0 < (p := placed(inverse(shot.pose), *place))[0] <= flown + 0.5]
        chance = max((self._chance(ahead, abs(aside), weapon) for ahead, aside in passed), default=0.0)
        if chance > 0.05 or not speed:
            self.dealt += chance * shot.rounds * (weapon.damage or (weapon.power or 50) * weapon.delay)
        return chance > 0.05 or flown > 40

    def _chance(self, ahead: float, aside: float, weapon: Weapon) -> float:
        radius = self._radius * (1.6 if weapon.projectile_speed else 1.1)
        error = math.sqrt(2) * math.hypot(BLUR, ahead * math.radians(STRAY))
        return (math.erf((radius - aside) / error) + math.erf((radius + aside) / error)) / 2
