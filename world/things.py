"""The things and fixtures that are known to be in a level."""

import itertools
import math
from dataclasses import dataclass, field, replace

from ..contract.things import FIXTURES, PICKUPS
from .geometry import Shift, Spot, placed
from .links import Tries

LASTING = (*PICKUPS, "key", "goal", "point", "base", *FIXTURES)
"""Kinds that stay where they are."""
LOCKABLE = ("door", "switch")
DROPPED = "dropped"
"""The species of a weapon that a player left."""
SURE, SAME_PLACE, SAME_HEIGHT = 10, 0.9, 1.5
RUN = 1.5
"""Metres that no error of sight moves a thing."""


@dataclass(slots=True, eq=False)
class Thing:
    id: int
    kind: str
    x: float
    y: float
    seen_at: float | None
    """None if it is recalled from an earlier visit."""
    species: str | None = None
    route: float | None = None
    """Metres over known floor, as of the last survey."""
    gone: bool = False
    refuted: bool = False
    """It was never there: the place showed another kind of thing."""
    misses: int = 0
    sightings: int = 0
    gone_at: float | None = None
    told: bool = False
    """Known only from a team-mate."""
    z: float = math.nan
    """The height of its foot."""
    facing: float = 0.0
    """This and the rest are for fixtures. Radians, out of its wall."""
    width: float = 0.0
    weight: float = 0.0
    """Of its sightings."""
    sureness: float = 1.0
    """The mean of theirs, from 0 to 1."""
    tries: Tries = field(default_factory=Tries)
    missed: int = 0
    """How often the body set out to try it, and could not."""
    moved: complex = 0j
    """Metres east and north that an enemy has gone while it was watched."""

    @property
    def spot(self) -> Spot:
        return self.x, self.y, self.z

    @property
    def has_run(self) -> bool:
        return abs(self.moved) > RUN

    @property
    def landmark(self) -> bool:
        """Whether it belongs to the level. A pickup that was taken will be back; a goal that has gone will not."""
        fixed = self.kind in LASTING and self.species != DROPPED and not self.told
        return fixed and not (self.gone and self.kind in ("goal", "point", "base", *FIXTURES))

    @property
    def lock(self) -> str | None:
        """The colour of key that a door seems to need. One that has opened needs none that the body lacks."""
        return None if self.tries.successes else self.species

    def before(self, metres: float) -> Spot:
        """A place in front of a fixture, or behind it."""
        return (*placed((self.x, self.y, self.facing), metres, 0.0), self.z)

    def is_at(self, other: "Thing", within: float = SAME_PLACE, slack: float = 0.0) -> bool:
        """`slack` is the metres by which the range of a fixture on a wall may be off."""
        if self.kind != other.kind or abs(self.z - other.z) > SAME_HEIGHT:
            return False
        if self.kind not in FIXTURES or self.kind == "teleport":
            return math.hypot(self.x - other.x, self.y - other.y) < within + max(self.width, other.width) / 2
        off, along = placed((0.0, 0.0, -self.facing), other.x - self.x, other.y - self.y)
        beside = abs(along) < max(self.width, other.width) / 2 + 0.5 + slack / 3
        return beside and abs(off) < within + slack and math.cos(self.facing - other.facing) > 0.75

    def move(self, shift: Shift) -> "Thing":
        self.facing += shift.turn(self.spot)
        self.x, self.y, self.z = shift.spot(self.spot)
        return self

    def copy(self) -> "Thing":
        return replace(self, tries=replace(self.tries))


class Things:
    def __init__(self) -> None:
        self._ids = itertools.count(-1, -1)
        self.all: list[Thing] = []
        self.glimpsed: list[Thing] = []
        """Fixtures that have not been seen well enough to be believed."""

    def present(self, kind: str | None = None) -> list[Thing]:
        return [thing for thing in self.all if not thing.gone and kind in (None, thing.kind)]

    def new_id(self) -> int:
        """For one that is not tracked."""
        return next(self._ids)

    def adopt(self, new: Thing) -> Thing:
        """Take on a thing from an earlier visit, another submap or a team-mate, unless it is known already."""
        for thing in self.all:
            if thing.is_at(new, SAME_PLACE * (2 if new.told else 1)):
                thing.tries = thing.tries if thing.tries.count >= new.tries.count else new.tries
                return thing
        new.id = new.id or self.new_id()
        self.all.append(new)
        return new

    def recall(self, kind: str, x: float, y: float, told: bool = False) -> Thing:
        return self.adopt(Thing(0, kind, x, y, None, sightings=0 if told else SURE, told=told))
