"""Whether anything answers a press of the use key: a door or a lift starts to move, and a switch changes its look."""

import math

import cv2
import numpy as np

from ..contract import Controls, Profile

WIDTH, SLIP = 320, np.ones((5, 9), np.uint8)
"""Of the picture that is compared; and the pixels among which one may have moved, since a body is never quite still."""
FAINTEST, LEAST = 20, 45
"""Shades by which a pixel must leave the range of its neighbours; and how many pixels must."""
SUDDEN, FIRST_FRAMES = 2, 12
"""How many times more the frame that answers a press must change than any other of so many."""
RESTING, LONGEST = 0.2, 4.0
"""Seconds without a change, after which whatever moved has stopped; and for which it is watched at most."""


class Stir:
    """To a body that moves or turns, everything seems to answer."""

    def __init__(self, profile: Profile) -> None:
        motion = profile.motion
        self._delay = motion.use_shows and motion.use_shows + motion.latency + motion.input_lag / motion.tick_rate
        self._prompt = 1 + math.ceil(motion.latency * motion.tick_rate + motion.input_lag)
        """Frames within which a switch changes."""
        self._before: np.ndarray | None = None
        self._time, self._pressed_at, self._changed_at = 0.0, -math.inf, -math.inf
        self._changes: list[int] = []
        """For each frame since the last press, in pixels."""

    @property
    def awaited(self) -> bool:
        """Whether an answer to the last press may yet come."""
        return bool(self._delay) and self._changed_at < self._pressed_at > self._time - (self._delay or 0)

    @property
    def answered(self) -> bool | None:
        """None while that is awaited, and in a game that does not show it."""
        return None if self.awaited or not self._delay else self._changed_at > self._pressed_at

    @property
    def flipped(self) -> bool:
        """Whether the answer was one sudden change, as a switch makes. A screen that flickers seldom does so on cue."""
        prompt, later = self._changes[: self._prompt], self._changes[self._prompt : FIRST_FRAMES]
        return max(prompt, default=0) >= max(2 * LEAST, SUDDEN * max(later, default=0))

    @property
    def going(self) -> bool:
        """Whether what answered is moving still."""
        return self._changed_at > self._time - RESTING

    def watch(self, view: np.ndarray, time: float, controls: Controls | None) -> None:
        if controls and controls.use:
            self._pressed_at, self._changed_at, self._changes = self._time, -math.inf, []
        before, self._before, self._time = self._before, view, time
        standing = controls is not None and not (controls.forward or controls.strafe or controls.turn)
        watching = self.awaited or (self.going and standing and time < self._pressed_at + LONGEST)
        if watching and before is not None and before.shape == view.shape:
            self._changes.append(changed(before, view))
            self._changed_at = time if self._changes[-1] >= LEAST else self._changed_at


def changed(before: np.ndarray, after: np.ndarray) -> int:
    """How many pixels no slight shift explains."""
    size = (WIDTH, max(len(after) * WIDTH // after.shape[1], 1))
    before, after = (cv2.blur(cv2.resize(view, size, interpolation=cv2.INTER_AREA), (2, 2)) for view in (before, after))
    beyond = cv2.max(cv2.subtract(after, cv2.dilate(before, SLIP)), cv2.subtract(cv2.erode(before, SLIP), after))
    return beyond.size // 3 - cv2.countNonZero(cv2.inRange(beyond, np.zeros(3, int), np.full(3, FAINTEST)))
