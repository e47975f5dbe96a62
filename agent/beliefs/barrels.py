"""Where barrels stand. One that is near enough to kill lies under the frame."""

import math

from ...contract.things import place_of, wrap
from ...vision.percepts import Percepts
from ...world.geometry import Point

BLAST, SAME, MEMORY = 4.0, 0.8, 20.0
"""Metres that a blast reaches, and within which two sightings are of one barrel; and seconds."""
PLAIN, MISSING = (3.5, 9.0, 35.0), 0.7
"""The least and most metres, and degrees aside, at which a barrel would show; and the seconds that it may fail to."""


class Barrels:
    def __init__(self) -> None:
        self._left: dict[Point, float] = {}
        """For each place, the seconds until it is forgotten."""
        self._time = 0.0

    def revise(self, percepts: Percepts) -> None:
        elapsed, self._time, (x, y, yaw) = percepts.time - self._time, percepts.time, percepts.pose
        seen = [place_of(one, percepts.pose) for one in percepts.objects if one.species == "barrel"]
        before, self._left = self._left, dict.fromkeys(seen, MEMORY)
        for place, left in before.items():
            aside = abs(wrap(math.degrees(math.atan2(place[1] - y, place[0] - x)) - yaw))
            missed = PLAIN[0] < math.dist(place, (x, y)) < PLAIN[1] and aside < PLAIN[2]
            left -= elapsed * (MEMORY / MISSING if missed else 1)
            if left > 0 and all(math.dist(place, other) > SAME for other in seen):
                self._left[place] = left

    def near(self, place: Point) -> list[Point]:
        """Those whose blast would reach it."""
        return [barrel for barrel in self._left if math.dist(barrel, place) < BLAST]
