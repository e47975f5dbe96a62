"""Pose by sight. The controls that were sent only say where to start looking."""

import math

import numpy as np

from ..contract import Controls, Profile
from .alignment import HEADING_STEP, Doubt, Pair, coarse_heading, panorama, refine
from .camera import Camera, Placement
from .compass import DIRECTIONS, consult
from .grid import Layers
from .motion import predict

TURN_SLIP = 0.1
OVERCONFIDENCE, LEAST_WANDER = 10.0, 0.0005
"""The fit treats its rays as independent and its map as true, so it understates how far the heading may stray."""


class Reckoning:
    """What any odometer knows of the body."""

    def __init__(self) -> None:
        self.pose: Placement = (0.0, 0.0, 0.0)
        self.velocity = (0.0, 0.0)
        self.surprise = (0.0, 0.0)
        """How far the last frame's place lay from where the controls should have led."""
        self.turn_held = 0
        self.height = self.pitch = self.owed = 0.0
        """Metres above the start; degrees that the aim is raised; and degrees of turn sent but not yet seen."""
        self.tilt: np.ndarray | None = None
        """From the camera's axes to level ones, where they differ."""
        self.lost = False
        """Whether this frame has nothing in common with the last, as after a teleporter."""


class Odometer(Reckoning):
    def __init__(self, profile: Profile) -> None:
        super().__init__()
        self._motion = profile.motion
        self._spin = self._yaw_variance = 0.0
        self._directions = np.zeros((DIRECTIONS, 2))
        self._view: np.ndarray | None = None

    def update(
        self, scan: np.ndarray, layers: Layers, camera: Camera, grain: float, controls: Controls | None, elapsed: float
    ) -> None:
        before, self._view = self._view, panorama(scan)
        if before is None or elapsed <= 0 or len(before) != len(scan):
            return
        pair, last = Pair(scan, self._view, before, camera, self.pose), self.pose
        guess, (vx, vy), doubt = self._expect(controls, elapsed)
        most_turn = min(1.3 * math.radians(self._motion.turn_rate) * elapsed, 0.8)
        heading = coarse_heading(pair, guess, most_turn, doubt.yaw)
        if abs(heading - guess[2]) > 3 * doubt.yaw + HEADING_STEP:  # the view says that the controls were not obeyed
            guess, doubt = (*guess[:2], heading), Doubt(max(doubt.place, 0.08), 0.02)
        (x, y, yaw), variance = refine(pair, layers, guess, heading, doubt)
        self._spin = (yaw - last[2]) / elapsed
        variance = self._yaw_variance + OVERCONFIDENCE * variance + LEAST_WANDER**2
        yaw, self._yaw_variance = consult(self._directions, scan, yaw, variance)
        self.pose, self.surprise = (x, y, yaw), (x - guess[0], y - guess[1])

        trust = 1.0 / (1 + 2 * grain) / elapsed  # coarse depth makes the position jitter
        vx, vy = vx + trust * (x - guess[0]), vy + trust * (y - guess[1])
        excess = max(math.hypot(vx, vy) / (1.5 * self._motion.speed), 1.0)
        self.velocity = (vx / excess, vy / excess)

    def _expect(self, controls: Controls | None, elapsed: float) -> tuple[Placement, tuple[float, float], Doubt]:
        (x, y, yaw), (vx, vy), ticks = self.pose, self.velocity, elapsed * self._motion.tick_rate
        if controls is None:
            guess = (x + vx * elapsed, y + vy * elapsed, yaw + self._spin * elapsed)
            return guess, self.velocity, Doubt(0.045 * ticks, 0.05 * ticks)
        guess, velocity, self.turn_held = predict(
            self._motion, self.pose, self.velocity, self.turn_held, controls, elapsed
        )
        return guess, velocity, Doubt(0.03 * ticks, 0.002 + TURN_SLIP * abs(guess[2] - yaw))
