"""How far the eye has turned between two pictures: by whichever angle lays one best over the other."""

import math
from typing import NamedTuple

import cv2
import numpy as np

WIDTH, BLUR = 160, 4.0
"""Pixels across a pattern; and over which its light is evened out."""


class Match(NamedTuple):
    degrees: float
    """To the left."""
    likeness: float
    """The correlation of the two pictures, once one is turned."""


class Aligner:
    def __init__(self, fov: float, fixed: np.ndarray) -> None:
        """`fixed` marks those pixels of the view that stay as the eye turns."""
        self._rows, self._size = len(fixed), (WIDTH, round(len(fixed) * WIDTH / fixed.shape[1]))
        focal, (middle, horizon) = WIDTH / 2 / math.tan(math.radians(fov / 2)), ((n - 1) / 2 for n in self._size)
        self._lens = np.array([[focal, 0, middle], [0, focal, horizon], [0, 0, 1]])
        self._free = (cv2.resize(fixed.astype("f4"), self._size, interpolation=cv2.INTER_AREA) < 0.1).astype("f4")

    def pattern(self, color: np.ndarray) -> np.ndarray:
        """No edge counts for much more than a texture does."""
        grey = cv2.cvtColor(color[: self._rows], cv2.COLOR_RGB2GRAY).astype(np.float32)
        grey = np.log(cv2.resize(grey, self._size, interpolation=cv2.INTER_AREA) + 8)
        return np.tanh(8 * (cv2.GaussianBlur(grey, (0, 0), 0.6) - cv2.GaussianBlur(grey, (0, 0), BLUR))) * self._free

    def turn(self, before: np.ndarray, after: np.ndarray, least: float, most: float) -> Match:
        """Between two patterns."""
        back, pixel = np.linalg.inv(self._lens), math.degrees(1 / self._lens[0, 0])

        def likeness(degrees: float) -> float:
            cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
            turn = self._lens @ np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]]) @ back
            moved = cv2.warpPerspective(before, turn, self._size) * self._free
            shared = after * (moved != 0)
            return float(np.vdot(moved, shared) / math.sqrt(np.vdot(moved, moved) * np.vdot(shared, shared) + 1))

        fine = max(np.arange(least, most, pixel), key=likeness) + np.linspace(-0.6, 0.6, 9) * pixel
        scores = list(map(likeness, fine))
        return Match(float(fine[np.argmax(scores)]), max(scores))
