"""What skills keep from one call to the next, for one life."""

import math
import random
from dataclasses import dataclass, field

import numpy as np

from ...world.atlas import World
from ...world.geometry import Point, Spot
from ...world.things import Thing


@dataclass
class Trigger:
    fired_at: float = -math.inf
    """When it was pulled for the latest aimed shot."""
    waver: float | None = None
    """For a bot whose aim is limited, its present error in standard deviations."""


NEW_GROUND, SQUARE, PATIENCE = 6, 4.0, 90.0
"""So many squares of so many metres, newly trodden, are headway; and the seconds that it may first take."""


@dataclass
class Headway:
    """Whether the body still gets anywhere. New floor on the map is no sign of that, since a slip draws it again."""

    patience: float = PATIENCE
    _trodden: set[tuple[float, float]] = field(default_factory=set)
    _counted: int = 0
    """How many of those had been trodden at the last headway."""
    _era: int = 0
    _idle: float = 0.0
    _asked: tuple[float, int] = (math.inf, 0)
    """The time, and the trail's length."""

    def has_stalled(self, world: World, time: float) -> bool:
        (then, walked), self._asked = self._asked, (time, len(world.trail))
        self._trodden |= {(x // SQUARE, y // SQUARE) for x, y, _ in world.trail[walked:]}
        self._idle += min(max(time - then, 0.0), PATIENCE / 9)  # the rules may have had other business
        if len(self._trodden) >= self._counted + NEW_GROUND or world.keyed > self._era:
            self._counted, self._idle = len(self._trodden), 0.0
        elif world.era > self._era:  # a switch, or so it seemed
            self._idle = min(self._idle, self.patience * 2 / 3)
        self._era = world.era
        return self._idle > self.patience


@dataclass
class Notes:
    route: np.ndarray | None = None
    """The route being followed, for the viewer."""
    pursuing: str = ""
    """What `advance` is after."""
    gazed: set[tuple[int, ...]] = field(default_factory=set)
    """Square metres that were unknown even when looked at, with the side that the look came from."""
    unseen_ways: list[float] = field(default_factory=list)
    gazed_at: int = -1
    """The close look that those headings are of."""
    doubted_at: float = -math.inf
    """When the trail was last cleared."""
    insisted_at: float = -math.inf
    """The same, for the sake of a door whose key it holds."""
    trail_was_blocked: bool = False
    erased_at: float = -math.inf
    """When the map round the body was last forgotten."""
    walled_in: Spot = (math.inf,) * 3
    """Where the map last had no way out."""
    cleared: set[tuple[int, ...]] = field(default_factory=set)
    """Frontiers that it has gone far to see past, or lost the way to, in half metres."""
    stuck_at: list[tuple[Point, float]] = field(default_factory=list)
    """Where and when it last tried to get unstuck."""
    long_way: tuple[float, float] = (0.0, -math.inf)
    """The side on which it last set out round a thing for want of room on the other, 1 being left; and when."""
    pushed_at: float = -math.inf
    journeys: int = 0
    """How many teleports it has stepped off."""
    panels: list[Thing] = field(default_factory=list)
    """Stretches of wall that may be doors or switches, though they do not look it."""
    panels_from: tuple[int, int] = (0, 0)
    """How many patches of wall the map had when those were sought, and the frame."""
    fruitless: list[tuple[Spot, int]] = field(default_factory=list)
    """Leads that came to nothing, twice if the way was barred; each with the era of the latest key."""
    last_looks: int = 0
    """Walls looked at since it meant to leave a place."""
    gaps: list[Thing] = field(default_factory=list)
    """Places where floor lies just out of reach."""
    gaps_at: float = -math.inf
    """When those were last sought."""
    sweep_from: int = 0
    """Floor last seen before this frame is to be looked at again, once there is nothing better to do."""
    switched: tuple[float, int] = (-math.inf, 0)
    """When a switch was last pressed, and how many patches of wall the map had then."""
    rounds: int = 0
    """How often all that was likely has run out, and the search has begun afresh."""
    bound_for: Spot = (math.inf,) * 3
    failed: list[Spot] = field(default_factory=list)
    """Where `prowl` last set out for, and where it could not get."""
    knocked: list[Spot] = field(default_factory=list)
    """The nooks that it has tried."""
    shores: list[Point] = field(default_factory=list)
    """Those that it could not climb."""
    watched: dict[float, float] = field(default_factory=dict)
    """When each direction was last in view."""
    aside: int = 0
    turned_at: float = -math.inf
    """Degrees from its way that the look-out faces, and when that was chosen."""
    headway: Headway = field(default_factory=Headway)
    _weave: tuple[int, float] = (1, 0.0)

    @property
    def scrutiny(self) -> float:
        """Metres from within which each wall is to be looked at."""
        return 3.5 if self.rounds else 8.0

    def weave(self, time: float, rng: random.Random) -> int:
        """1 or -1, changing three or four times a second."""
        if time >= self._weave[1]:
            self._weave = (-self._weave[0], time + rng.uniform(0.2, 0.35))
        return self._weave[0]
