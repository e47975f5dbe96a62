"""Place, height, yaw and pitch by sight, in a game whose controls may take a frame or two to show."""

import math

import numpy as np

from ...contract import Controls, Profile
from ...contract.frame import clamp
from ..camera import Camera, placed
from ..odometry import Reckoning
from .cloud import Cloud, find_tilt, level, tilt_of
from .registration import find_turn, register

LOST = 0.12
"""With a smaller share of points fitting, the body has been carried elsewhere."""
MAX_PITCH = 85.0
SETTLING = 3.0
"""Degrees a second at which the aim's pitch follows the view's. A hit jolts the view, but not the aim."""
BOB, APEX = 1.2, 0.13
"""Metres a second, and the seconds for which the top of a jump is as slow."""
FASTEST = 4
"""Times top speed."""


class SolidOdometer(Reckoning):
    tilt: np.ndarray

    def __init__(self, profile: Profile) -> None:
        super().__init__()
        self._motion, self.tilt = profile.motion, tilt_of(0.0, 0.0)
        self.climb, self._steady = 0.0, math.inf
        """Metres a second upwards, and the seconds for which that has been no more than a stride's bob."""
        self._before: Cloud | None = None

    @property
    def grounded(self) -> bool:
        return self._steady > APEX

    def update(self, cloud: Cloud, camera: Camera, controls: Controls | None, elapsed: float) -> None:
        """Makes the cloud level."""
        motion = self._motion
        span = motion.turn_rate * (1 / motion.tick_rate if motion.mouse else elapsed)
        turn, look = (span * clamp(controls.turn), span * clamp(controls.look)) if controls else (0.0, 0.0)
        expected = max(min(self.pitch + look, MAX_PITCH), -MAX_PITCH) if controls else self.pitch / 2
        pitch, roll = find_tilt(cloud, math.radians(expected), 0.25)
        before, tilt, self._before, self.tilt = self._before, self.tilt, cloud, tilt_of(pitch, roll)
        level(cloud, self.tilt)
        self.lost = False
        if before is not None and elapsed > 0:
            self._move(cloud, before, tilt, camera, controls, turn, elapsed)
        trusted = before is not None and controls is not None and not self.lost
        most = SETTLING * elapsed if trusted and abs(math.degrees(pitch) - expected) < 25 else math.inf
        self.pitch = expected + max(min(math.degrees(pitch) - expected, most), -most)

    def _move(
        self, cloud: Cloud, before: Cloud, tilt: np.ndarray, camera: Camera, controls: Controls | None, turn: float,
        elapsed: float,
    ) -> None:  # fmt: skip
        yaw, turns = self.pose[2], np.array([self.owed + turn, self.owed, 0.0])
        ahead, left = placed((0.0, 0.0, -yaw), *self._expected_velocity(controls, elapsed))
        guess = np.array([ahead * elapsed, left * elapsed, self.climb * elapsed, 0.0])
        guess[3] = math.radians(find_turn(cloud, before, turns))
        move, fit = register(cloud, before, tilt, camera, guess)
        self.lost = fit < LOST or math.hypot(*move[:3]) > 0.6 + FASTEST * self._motion.speed * elapsed
        if self.lost:
            move = guess * (0, 0, 0, 1)
        dx, dy, dz, turned = move.tolist()
        self.owed = float(turns[0] - turns[np.abs(turns - math.degrees(turned)).argmin()]) * (not self.lost)
        self.owed = self.owed if abs(self.owed) < 3 * self._motion.turn_rate / self._motion.tick_rate else 0.0
        self.surprise = placed((0.0, 0.0, yaw), dx - guess[0], dy - guess[1])
        self.pose, self.height = (*placed(self.pose, dx, dy), yaw + turned), self.height + dz
        self._steady = self._steady + elapsed if abs(dz / elapsed) < BOB else 0.0
        self.velocity, self.climb = placed((0.0, 0.0, yaw), dx / elapsed, dy / elapsed), dz / elapsed

    def _expected_velocity(self, controls: Controls | None, elapsed: float) -> tuple[float, float]:
        if controls is None:
            return self.velocity
        (forward, strafe, _), (vx, vy) = self._motion.obeyed(controls), self.velocity
        pace, grip = (
            self._motion.speed / max(math.hypot(forward, strafe), 1.0),
            1 - math.exp(-elapsed / self._motion.lag),
        )
        wanted = placed((0.0, 0.0, self.pose[2]), forward * pace, strafe * pace)
        return vx + grip * (wanted[0] - vx), vy + grip * (wanted[1] - vy)
