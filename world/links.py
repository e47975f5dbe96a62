"""Ways from floor to floor that are more than a walk, and how trying them has gone."""

import math
from dataclasses import dataclass, field, replace

from ..contract.profile import Motion
from .geometry import Placement, Shift, Spot

WALK, STEP, DROP, JUMP = "walk", "step", "drop", "jump"
DOOR, LIFT, TELEPORT, PAD = "door", "lift", "teleport", "pad"
"""Walks and steps follow from the floors' heights, and are not stored."""
COSTS = {DROP: 2.0, JUMP: 8.0, DOOR: 5.0, LIFT: 25.0, TELEPORT: 12.0, PAD: 16.0}
"""In metres of walking, beyond the way itself."""
UNTRIED_COST, FAILED_COST = 20.0, 40.0


@dataclass(slots=True)
class Tries:
    count: int = 0
    successes: int = 0
    failures: int = 0
    """Since the last success."""
    era: int = 0
    """The world's at the last try. A key or a switch begins a new one, in which what failed may work."""

    def note(self, worked: bool, era: int) -> None:
        self.count, self.successes, self.era = self.count + 1, self.successes + worked, era
        self.failures = 0 if worked else self.failures + 1

    def hopeful(self, era: int) -> bool:
        """What has worked is given a second chance."""
        return self.failures <= bool(self.successes) or self.era < era


@dataclass(slots=True, eq=False)
class Link:
    """It leads one way."""

    kind: str
    start: Spot
    end: Spot
    tries: Tries = field(default_factory=Tries)
    arrival: float = 0.0
    """The yaw that a teleport leaves one with, in radians."""
    needs: str | None = None
    """The colour of a key."""
    recalled: bool = False
    """Known only from an earlier visit."""

    @property
    def cost(self) -> float:
        """One that is untried may have no way back."""
        return COSTS[self.kind] + UNTRIED_COST * (not self.tries.successes) + FAILED_COST * self.tries.failures

    @property
    def line(self) -> tuple[Placement, float]:
        """Its start with its heading, and its length over the ground."""
        dx, dy = self.end[0] - self.start[0], self.end[1] - self.start[1]
        return (*self.start[:2], math.atan2(dy, dx)), math.hypot(dx, dy)

    def is_within(self, motion: Motion) -> bool:
        """Whether a body can make a drop or a jump. Who fears a fall drops only to floor that it can reach."""
        fall = self.start[2] - self.end[2]
        if self.kind == JUMP:
            return "jump" in motion.controls and -fall <= max(motion.jump_height, motion.step_height)
        reach = math.inf if motion.falls_safely else 0.9 * motion.speed * math.sqrt(2 * fall / motion.gravity)
        return fall <= motion.safe_drop and self.line[1] <= reach

    def moved(self, shift: Shift) -> "Link":
        ends = shift.spot(self.start), shift.spot(self.end)
        return Link(self.kind, *ends, replace(self.tries), self.arrival + shift.turn(self.end), self.needs)
