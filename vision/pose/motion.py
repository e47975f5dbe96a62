"""What the controls that were sent should have done. It tells the estimator where to look, and what to doubt."""

import math
from collections import deque
from dataclasses import replace
from itertools import accumulate

from ...contract.frame import Controls, clamp
from ...contract.profile import Motion
from ...world.geometry import Placement, Point, placed

HABIT = 1e-4
"""Radians by which another lag must fit better."""


def wanted_velocity(motion: Motion, controls: Controls) -> Point:
    """Ahead and left."""
    forward, strafe, _ = motion.obeyed(controls)
    pace = motion.speed / (1.0 if motion.summed else max(math.hypot(forward, strafe), 1.0))
    faster = motion.run if controls.run and "run" in motion.controls else (1.0, 1.0)
    return forward * pace * faster[0], strafe * pace * faster[1]


def predict(
    motion: Motion, pose: Placement, velocity: Point, held: int, controls: Controls, elapsed: float
) -> tuple[Placement, Point, int]:
    """`held` counts the ticks for which a turn has been held."""
    (x, y, yaw), (vx, vy), turn, push = pose, velocity, motion.obeyed(controls)[2], wanted_velocity(motion, controls)
    ticks, run = min(max(round(elapsed * motion.tick_rate), 1), 30), controls.run and "run" in motion.controls
    tick = elapsed / ticks
    grip, turning = 1 - math.exp(-tick / motion.lag), 1 / motion.tick_rate / ticks if motion.mouse else tick
    for _ in range(ticks):
        yaw, held = yaw + math.radians(turn * motion.rate_after(held, run)) * turning, held + 1 if turn else 0
        wanted = placed((0.0, 0.0, yaw), *push)
        vx, vy = vx + grip * (wanted[0] - vx), vy + grip * (wanted[1] - vy)
        x, y = x + vx * tick, y + vy * tick
    return (x, y, yaw), (vx, vy), held


def looked(motion: Motion, controls: Controls, elapsed: float) -> float:
    """Degrees by which the view should have been raised."""
    return motion.turn_rate * (1 / motion.tick_rate if motion.mouse else elapsed) * clamp(controls.look)


class Backlog:
    """Turns that were sent may not have come yet. They come in order, and none is lost, so the yaw cannot stray."""

    def __init__(self, lag: int) -> None:
        """It may be behind by one more than `lag` controls."""
        self._sent, self._behind = deque([0.0] * (lag + 1), maxlen=lag + 1), 0
        self._controls = deque([Controls()] * (lag + 2), maxlen=lag + 2)

    def note(self, radians: float) -> None:
        self._sent.appendleft(radians)

    def send(self, controls: Controls) -> Controls:
        """Returns them with the keys that should be taking effect."""
        self._controls.appendleft(controls)
        due = self._controls[self._behind]
        return replace(controls, forward=due.forward, strafe=due.strafe)

    @property
    def waiting(self) -> list[Controls]:
        """Those that should be yet to show, oldest first."""
        return list(self._controls)[: self._behind][::-1]

    @property
    def latest(self) -> list[Controls]:
        """Those that may be yet to show, newest first."""
        return list(self._controls)[:-1]

    @property
    def options(self) -> list[float]:
        """The radians that may still be owed; first, as if it were as far behind as before."""
        sums = [0.0, *accumulate(self._sent)]
        return [sums[self._behind], *sums]

    def settle(self, missing: float) -> float:
        """What is owed, now that sight has missed so much of all that was sent."""
        sums = self.options[1:]
        self._behind = min(range(len(sums)), key=lambda k: abs(sums[k] - missing) + HABIT * (k != self._behind))
        return sums[self._behind]
