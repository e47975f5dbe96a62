"""Whether the body is in water. Depth does not show that, but its pace does, and the floor may be known as wet."""

import math
from collections import deque

from ...contract import Controls
from ...contract.profile import Motion
from ...world.floors import Columns, floor_near, wetness
from ...world.geometry import Spot, placed
from ..pose.estimator import PoseEstimator
from ..pose.motion import wanted_velocity

SLOW, FREE, DRAG = (0.28, 0.62), 0.72, 0.22
"""Shares of top speed: that a swimmer makes; that none does; and that it lacks, beyond what a wall would take."""
SURE, SURE_IF_WET, SINKING, CLIMBING_OUT = 0.6, 0.2, (-2.6, -0.8), 7.5
"""Seconds of that which tell; and the metres a second at which a body sinks, and leaps ashore."""
SLOWING = 20
"""Frames that water may take to slow a runner."""


class Wading:
    def __init__(self, motion: Motion) -> None:
        self._motion, self._slowed, self.swimming = motion, 0.0, False
        self._ran = deque([(0.0, 0.0, 0.0)], maxlen=SLOWING)

    @property
    def ashore(self) -> Spot:
        """The last place that was surely dry."""
        return self._ran[0]

    def follow(self, estimator: PoseEstimator, columns: Columns, controls: Controls | None, elapsed: float) -> None:
        if not (self._motion.swims and controls):
            return
        (x, y, z, yaw, _), (vx, vy), top = estimator.eye, estimator.velocity, self._motion.speed
        wanted, share = placed((0.0, 0.0, yaw), *wanted_velocity(self._motion, controls)), math.hypot(vx, vy) / top
        wet, grounded = wetness(columns, x, y, z, share > FREE) > 0, floor_near(columns, x, y, z, 0.6)[0] != z
        held_back = SLOW[0] < share < SLOW[1] and (wanted[0] * vx + wanted[1] * vy) / (share * top * top) > share + DRAG
        if share > FREE or estimator.climb > CLIMBING_OUT:
            self._slowed = 0.0
            self._ran.extend([(x, y, z)] * grounded)
        elif held_back or (SINKING[0] < estimator.climb < SINKING[1] and not grounded):
            self._slowed = min(self._slowed + elapsed, 3 * SURE)
        elif not (wet and self.swimming):
            self._slowed = max(self._slowed - 2 * elapsed, 0.0)
        self.swimming = self._slowed > (0.0 if self.swimming else SURE_IF_WET if wet else SURE)
