"""Where each enemy first showed, by which one that runs is told from one that stands."""

from ...world.geometry import Point

FORGOTTEN = 1.0
"""Seconds out of view after which an enemy starts anew."""


class Starts:
    def __init__(self) -> None:
        self._known: dict[int | None, tuple[Point, float]] = {}

    def note(self, number: int | None, at: Point, time: float) -> Point:
        """Takes a sighting, and gives the place of that enemy's first."""
        self._known = {other: start for other, start in self._known.items() if time - start[1] < FORGOTTEN}
        self._known[number] = (start := self._known.get(number, (at,))[0], time)
        return start
