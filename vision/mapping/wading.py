"""Whether the body is in water. Depth does not show that, but its pace does, and the floor may be known as wet."""

import math

from ...contract import Controls
from ...contract.profile import Motion
from ...world.floors import Columns, floor_near, wetness
from ...world.geometry import placed
from ..pose.estimator import PoseEstimator
from ..pose.flight import LEAVING
from ..pose.motion import wanted_velocity

SLOW, FREE, STRAIGHT = (0.28, 0.6), 0.72, 0.93
"""Shares of top speed: that a swimmer makes, and that none does. Then the cosine of its course to its push."""
SURE, SURE_IF_WET, SINKING = 0.6, 0.15, (-2.6, -0.8)
"""Seconds of that which tell; and the metres a second at which a body sinks."""


class Wading:
    def __init__(self, motion: Motion) -> None:
        self._motion, self._slowed, self._pushing, self.swimming = motion, 0.0, (0.0, 0.0), False

    def follow(self, estimator: PoseEstimator, columns: Columns, controls: Controls | None, elapsed: float) -> None:
        if not (self._motion.swims and controls):
            return
        (x, y, z, yaw, _), (vx, vy) = estimator.eye, estimator.velocity
        wanted, speed = placed((0.0, 0.0, yaw), *wanted_velocity(self._motion, controls)), math.hypot(vx, vy)
        steady, self._pushing = math.dist(wanted, self._pushing) < 0.3 * self._motion.speed, wanted
        share, wet = speed / self._motion.speed, wetness(columns, x, y, z, speed > FREE * self._motion.speed) > 0
        grounded = floor_near(columns, x, y, z, 0.6)[0] != z
        held_back = (
            SLOW[0] < share < SLOW[1] and wanted[0] * vx + wanted[1] * vy > STRAIGHT * speed * self._motion.speed
        )
        sinking = SINKING[0] < estimator.climb < SINKING[1] and (wet or share < SLOW[1]) and not grounded
        if share > FREE or estimator.climb > LEAVING or not (steady or sinking or self.swimming):
            self._slowed = 0.0
        elif held_back or sinking:
            self._slowed = min(self._slowed + elapsed, 3 * SURE)
        elif not (wet and self.swimming):
            self._slowed = max(self._slowed - elapsed, 0.0)
        self.swimming = self._slowed > (0.0 if self.swimming else SURE_IF_WET if wet else SURE)
