"""Ukov and Tsochev's (2022) genome, and how it plays. The arena's teacher and the bot run the same one."""

import math
from typing import NamedTuple

STILL, DIRECTIONS = 0, 9
"""Directions 1 to 8 run clockwise from up."""
REACTION_SECONDS, DANCE_SECONDS = 0.5, 0.3
MOVING = 1.0
"""Metres a second from which a body has a direction."""
THROW_SPEED = 3.0
"""A throw is aimed at where its target would get to at this many metres a second."""

Genes = tuple[int, ...]
Point = tuple[float, float]


class Genome(NamedTuple):
    """Four tables of nine directions."""

    dance: Genes
    """Taken in turn while there is nothing to react to."""
    to_move: Genes
    """By the direction that the opponent has just changed to."""
    to_throw: Genes
    """By one's own direction when the opponent throws."""
    throw_at: Genes
    """By the opponent's direction: the side of it to aim at."""

    @classmethod
    def parse(cls, text: str) -> "Genome":
        tables = text.split()
        if len(tables) != 4 or any(len(table) != DIRECTIONS or set(table) - set("012345678") for table in tables):
            raise ValueError("a genome is four groups of nine digits, each 0 to 8")
        return cls(*(tuple(map(int, table)) for table in tables))

    def __str__(self) -> str:
        return " ".join("".join(map(str, table)) for table in self)


TEACHER = Genome.parse("141614161 111234567 056781234 012345678")
"""The paper's table 1."""


class Dancer:
    """Plays a genome. `up` is in radians, along the line from the teacher's spawn to the base."""

    def __init__(self, genome: Genome, up: float) -> None:
        self._genome, self._up = genome, up
        self._mine = self._theirs = STILL
        self._until, self._beat = 0.0, 0

    def move(self, time: float, velocity: Point | None, thrown: bool) -> float | None:
        """The heading to run along, or None to stand. `velocity` is the opponent's, if it is in sight."""
        theirs = self._theirs if velocity is None else self._direction(velocity)
        if thrown:
            self._mine, self._until = self._genome.to_throw[self._mine], time + REACTION_SECONDS
        elif theirs != self._theirs:
            self._mine, self._until = self._genome.to_move[theirs], time + REACTION_SECONDS
        elif time >= self._until:
            self._mine, self._until = self._genome.dance[self._beat % DIRECTIONS], time + DANCE_SECONDS
            self._beat += 1
        self._theirs = theirs
        return self._heading(self._mine)

    def target(self, place: Point, flight: float) -> Point:
        """Where to throw at an opponent who is `flight` seconds away."""
        heading = self._heading(self._genome.throw_at[self._theirs])
        if heading is None:
            return place
        return place[0] + THROW_SPEED * flight * math.cos(heading), place[1] + THROW_SPEED * flight * math.sin(heading)

    def _heading(self, direction: int) -> float | None:
        return None if direction == STILL else self._up - (direction - 1) * math.pi / 4

    def _direction(self, velocity: Point) -> int:
        if math.hypot(*velocity) < MOVING:
            return STILL
        return 1 + round((self._up - math.atan2(velocity[1], velocity[0])) / (math.pi / 4)) % 8
