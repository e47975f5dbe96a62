"""Among polygons, stairs and carvings can pass for players. They give themselves away by standing still under fire."""

import math
from collections.abc import Sequence

from ...contract.things import Object, place_of
from ...vision.percepts import Percepts
from ...world.geometry import Point
from ...world.things import SAME_PLACE

UNDER_FIRE, MEMORY = 0.9, 55.0
"""Seconds of shooting that tell a statue, and for which it is remembered."""
RADIUS, RUNNING = 2.5, 4.0
"""Metres within which it is the same thing, and the metres a second that show a player there after all."""


class Statues:
    def __init__(self) -> None:
        self._known: list[tuple[tuple[float, float], float]] = []
        self._target, self._shot_at = (math.inf, math.inf), 0.0

    def sift(
        self, enemies: list[Object], percepts: Percepts, fired: float, pickups: Sequence[Point] = ()
    ) -> list[Object]:
        """The enemies that may be alive. The trigger was held for `fired` seconds since the last frame.

        What stands still just where one of the well-known `pickups` lies is that pickup.
        """
        self._known = [(place, since) for place, since in self._known if percepts.time - since < MEMORY]
        alive = [enemy for enemy in enemies if not self._is_one(enemy, percepts, pickups)]
        if alive and fired:
            place = place_of(min(alive, key=lambda enemy: abs(enemy.bearing)), percepts.pose)
            if math.dist(place, self._target) > RADIUS:
                self._target, self._shot_at = place, 0.0
            self._shot_at += fired
            if self._shot_at > UNDER_FIRE:
                self._known.append((place, percepts.time))
        return alive

    def _is_one(self, enemy: Object, percepts: Percepts, pickups: Sequence[Point]) -> bool:
        at = place_of(enemy, percepts.pose)
        near = any(math.dist(place, at) < RADIUS for place, _ in self._known)
        near |= any(math.dist(place, at) < SAME_PLACE / 2 for place in pickups)
        return near and math.hypot(*enemy.velocity or (0.0, 0.0)) < RUNNING
