"""Corrects sight by how floor feels. It hurts on the beat, and each time by the same amount; or else it is harmless."""

import math

from ...contract import Profile
from ...world.atlas import World
from ...world.floors import HARM, floor_near, mark_floor
from ..camera import Viewpoint
from ..observation import Observation

AROUND, FELT = 1.5, 1.5
"""Metres round the body that are marked; and with what harm, which is above all that sight revises."""
SPARED = 2.5
"""Beats on floor that looks harmful and does not hurt, after which its looks are no longer believed."""


class Burns:
    def __init__(self, profile: Profile, world: World) -> None:
        self._period = profile.motion.harm_period or math.inf
        self._world, self._health, self._last = world, 0, (-math.inf, 0)
        self._spared = 0.0

    def spared(self, eye: Viewpoint, elapsed: float) -> bool:
        """Returns whether the body has long stood unhurt on what sight took for harmful. The map then forgets that."""
        columns = self._world.floors.columns
        self._spared += elapsed * (0 < floor_near(columns, eye.x, eye.y, eye.z, 0.5)[1] <= 1)
        if self._spared < SPARED * self._period:
            return False
        harm, self._spared = columns.floors[..., HARM], 0.0
        harm[(harm > 0) & (harm <= 1)] = 0
        return True

    def felt(self, seen: Observation, eye: Viewpoint) -> bool:
        """Returns whether the floor has just hurt where the map said that it would not."""
        if (health := seen.hud.numbers.get("health")) is None:
            return False
        lost, self._health = self._health - health, health
        if lost <= 0:
            return False
        (then, before), self._last = self._last, (seen.time, lost)
        columns = self._world.floors.columns
        z, harm = floor_near(columns, eye.x, eye.y, eye.z, 0.5)
        self._spared *= harm <= 0
        beats = (seen.time - then) / self._period
        if lost != before or not 0.9 < beats < 4.1 or abs(beats - round(beats)) > 0.02 or harm > 0:
            return False
        mark_floor(columns, eye.x, eye.y, z, AROUND, FELT)
        return True
