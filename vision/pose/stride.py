"""The eye's rise and fall with each stride. Without depth, its height above the floor is the measure of all else."""

import cmath
import math

from ...contract import Profile

MEMORY, LARGEST_STEP = 8.0, 0.5
"""Seconds over which the phase is judged; and the share of the bob that one measure may count."""


class Stride:
    """The beat is the profile's, and the swing goes with the square of the speed. The phase is found by watching."""

    def __init__(self, profile: Profile) -> None:
        self._bob, self._rate, self._speed = profile.view.bob, math.tau / profile.view.stride, profile.motion.speed
        self._phase, self._evidence = 1 + 0j, 0j

    def height(self, time: float, speed: float) -> float:
        """Metres above the usual."""
        return (self._swing(time, speed) * self._phase).imag

    def note(self, before: tuple[float, float], now: tuple[float, float], rise: float) -> None:
        """The eye was seen to `rise` between two moments, each a time and a speed."""
        change, most = self._swing(*now) - self._swing(*before), LARGEST_STEP * self._bob * 2
        self._evidence *= math.exp((before[0] - now[0]) / MEMORY)
        self._evidence += max(min(rise, most), -most) * 1j * change.conjugate()
        if abs(self._evidence) > 0.5 * self._bob**2:
            self._phase = self._evidence / abs(self._evidence)

    def _swing(self, time: float, speed: float) -> complex:
        return self._bob * min(speed / self._speed, 1.0) ** 2 * cmath.exp(1j * self._rate * time)
