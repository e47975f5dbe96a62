"""Lifeless copies of the player, in a game whose profile names them. A shot at one hurts the player."""

import math
from dataclasses import dataclass

from ...contract.things import Object, place_of
from ...vision.percepts import Percepts
from ...world.geometry import Point
from ...world.things import RUN
from .starts import Starts

SURE, UPON_US = 8, 2.2
"""Sightings after which a place holds a doll, whatever it is then taken for; and metres within which none is spared."""


@dataclass
class _Stand:
    at: Point
    sightings: int = 0


class Dolls:
    def __init__(self, species: str) -> None:
        self._species, self._stands = species, list[_Stand]()
        self._starts = Starts()

    def sift(self, enemies: list[Object], percepts: Percepts) -> list[Object]:
        """The enemies that are no dolls. One that looks like the player has to show it by running."""
        time, alive = percepts.time, list[Object]()
        for enemy in enemies:
            at = place_of(enemy, percepts.pose)
            start = self._starts.note(enemy.id, at, time)
            stand = next((stand for stand in self._stands if math.dist(stand.at, start) < RUN), None)
            if math.dist(start, at) > RUN or enemy.distance < UPON_US:
                self._stands = [other for other in self._stands if other is not stand]
                alive.append(enemy)
            elif enemy.species == self._species:
                if not stand:
                    self._stands.append(stand := _Stand(start))
                stand.sightings += 1
            elif not stand or stand.sightings < SURE:
                alive.append(enemy)
        return alive
