"""Among polygons, stairs and carvings can pass for players. They give themselves away by standing still under fire."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ...contract.things import Object, place_of
from ...vision.percepts import Percepts
from ...world.geometry import Point
from ...world.things import RUN, SAME_PLACE
from .starts import Starts

UNDER_FIRE, MEMORY = 0.9, 55.0
"""Seconds of shooting that tell a statue; and for which a place is remembered after it was last shot at or seen."""
RADIUS = 2.5
"""Metres within which it is the same thing."""


@dataclass
class _Place:
    at: Point
    noted_at: float
    shot_at: float = 0.0
    """Seconds of shooting, at what had not moved from it."""


class Statues:
    def __init__(self) -> None:
        self._places: list[_Place] = []
        self._starts = Starts()

    def sift(
        self, enemies: list[Object], percepts: Percepts, fired: float, pickups: Sequence[Point] = ()
    ) -> list[Object]:
        """The enemies that may be alive. The trigger was held for `fired` seconds since the last frame.

        What stands still just where one of the well-known `pickups` lies is that pickup.
        """
        time, alive = percepts.time, list[Object]()
        self._places = [place for place in self._places if time - place.noted_at < MEMORY]
        for enemy in sorted(enemies, key=lambda enemy: abs(enemy.bearing)):
            at = place_of(enemy, percepts.pose)
            start = self._starts.note(enemy.id, at, time)
            known = next((place for place in self._places if math.dist(place.at, at) < RADIUS), None)
            if math.dist(start, at) > RUN:
                self._places = [p for p in self._places if p.shot_at > UNDER_FIRE or math.dist(p.at, start) > RADIUS]
            elif known and known.shot_at > UNDER_FIRE:
                known.noted_at = time
                continue
            elif any(math.dist(place, at) < SAME_PLACE / 2 for place in pickups):
                continue
            elif fired and not alive:
                if not known:
                    self._places.append(known := _Place(at, time))
                known.shot_at, known.noted_at = known.shot_at + fired, time
            alive.append(enemy)
        return sorted(alive, key=lambda enemy: enemy.distance)
