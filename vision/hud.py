"""Digit OCR: threshold each digit's cell, count ink in zones, and compare with trained ranges."""

import itertools
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..contract.kernels import kernel
from ..contract.profile import Hud
from ..contract.storage import read_archive, write_archive
from .overlay import OverlayModel, cell_pixels

FORMAT = 1
ZONE = 2
"""A zone's side, in reference pixels."""
MIN_CONTRAST = 30
BLANK = 10
MAX_MISFIT = 3
"""Pixels of ink, over all zones, outside the best digit's ranges."""
MIN_LEAD = 3
"""How much worse the second-best digit must fit."""


@dataclass(frozen=True)
class DigitModel:
    """For each digit and `BLANK`, the least and most ink in each zone. Zones that show the scene allow any."""

    least: np.ndarray
    most: np.ndarray

    @classmethod
    def fit(cls, counts: np.ndarray, digits: np.ndarray) -> "DigitModel":
        if missing := sorted(set(range(10)) - set(digits.tolist())):
            raise ValueError(f"the samples never show the digits {missing}")
        # A game may draw a number a tick late; a sample much nearer to another digit is taken for such a one.
        shown, own = np.unique(digits, return_inverse=True)
        gaps = np.array([np.abs(counts - np.median(counts[digits == d], axis=0)).sum(axis=1) for d in shown])
        sound = gaps[own, np.arange(len(own))] <= 2 * gaps.min(axis=0)
        counts, digits = counts[sound], digits[sound]
        ranges = np.array(
            [np.quantile(counts[digits == d], (0.002, 0.998), axis=0, method="nearest") for d in np.unique(digits)]
        )
        return cls(ranges[:, 0].astype(np.int16), ranges[:, 1].astype(np.int16))

    def classify(self, counts: np.ndarray) -> np.ndarray:
        """-1 for a cell in doubt."""
        return _classify(counts, self.least, self.most)

    @classmethod
    def load(cls, path: Path) -> "DigitModel":
        with read_archive(path, "digit model", FORMAT) as (_, arrays):
            least, most = np.stack([arrays["least"], arrays["most"]]).astype(np.int16)
            return cls(least, most)

    def save(self, path: Path) -> None:
        write_archive(path, "digit model", FORMAT, {}, {"least": self.least, "most": self.most})


class HudLayout:
    """Where every digit's cell lies in frames of one size."""

    def __init__(self, hud: Hud, height: int, width: int, view_rows: int) -> None:
        self.hud = hud
        across = min(width / hud.reference[0], height / hud.reference[1])
        down = (height - view_rows) / hud.bar if hud.bar else across
        self._scale = (across, down)
        corners = [
            (n.anchor * width + (n.x + place * hud.digit[0]) * across, height * (n.y < 0) + n.y * down)
            for n in hud.numbers.values()
            for place in range(n.digits)
        ]
        self._corners = np.array(corners, np.float64).reshape(-1, 2)

    def measure(self, color: np.ndarray) -> np.ndarray:
        """A row for each digit, in the profile's order: its zones' ink, or on an overlaid HUD its pixels."""
        if self.hud.overlaid:
            (width, height), (across, down) = self.hud.digit, self._scale
            return cell_pixels(color, self._corners, width * across, height * down)
        return _count(color, self._corners, self._scale, self.hud.ink, *self.hud.digit)

    def black_level(self, color: np.ndarray) -> int:
        """The darkest pixel of a digit that is never blank, which a flash over the whole screen lifts."""
        if not self.hud.numbers:
            return 0
        units = next(iter(self.hud.numbers.values())).digits - 1
        (left, top), (width, height) = self._corners[units].tolist(), self.hud.digit
        cell = color[int(top) : int(top + height * self._scale[1]), int(left) : int(left + width * self._scale[0])]
        return _darkest(cell)

    def read(self, color: np.ndarray, model: DigitModel | OverlayModel) -> dict[str, int | None]:
        """Each number, or None unless every one of its digits is beyond doubt."""
        digits = iter(model.classify(self.measure(color)).tolist())
        numbers: dict[str, int | None] = {}
        for name, number in self.hud.numbers.items():
            own = list(itertools.islice(digits, number.digits))
            while own and own[0] == BLANK:
                del own[0]
            own = own or [0] * number.hides_zero
            numbers[name] = None if not own or -1 in own or BLANK in own else int("".join(map(str, own)))
        return numbers


@kernel
def _count(
    color: np.ndarray,
    corners: np.ndarray,
    scale: tuple[float, float],
    ink: tuple[int, int, int],
    width: int,
    height: int,
) -> np.ndarray:
    across = (width + ZONE - 1) // ZONE
    counts = np.zeros((len(corners), across * ((height + ZONE - 1) // ZONE)), np.int16)
    grey = np.empty((height, width), np.int32)
    for cell, (left, top) in enumerate(corners):
        for y in range(height):
            row = color[min(max(int(top + (y + 0.5) * scale[1]), 0), color.shape[0] - 1)]
            for x in range(width):
                u = min(max(int(left + (x + 0.5) * scale[0]), 0), color.shape[1] - 1)
                grey[y, x] = (ink[0] * row[u, 0] + ink[1] * row[u, 1] + ink[2] * row[u, 2]) // 3
        darkest, brightest = grey.min(), grey.max()
        if brightest - darkest >= MIN_CONTRAST:
            for y in range(height):
                for x in range(width):
                    counts[cell, y // ZONE * across + x // ZONE] += 2 * grey[y, x] > darkest + brightest
    return counts


@kernel
def _darkest(cell: np.ndarray) -> int:
    darkest: Any = 765
    for v in range(cell.shape[0]):
        for u in range(cell.shape[1]):
            darkest = min(darkest, np.int64(cell[v, u, 0]) + np.int64(cell[v, u, 1]) + np.int64(cell[v, u, 2]))
    return darkest


@kernel
def _classify(counts: np.ndarray, least: np.ndarray, most: np.ndarray) -> np.ndarray:
    digits = np.full(len(counts), -1)
    if counts.shape[1] != least.shape[1]:
        return digits
    for cell in range(len(counts)):
        best, second, winner = 1 << 20, 1 << 20, -1
        for digit in range(len(least)):
            misfit = 0
            for zone in range(counts.shape[1]):
                misfit += max(least[digit, zone] - counts[cell, zone], counts[cell, zone] - most[digit, zone], 0)
            if misfit < best:
                best, second, winner = misfit, best, digit
            else:
                second = min(second, misfit)
        if best <= MAX_MISFIT and second - best >= MIN_LEAD:
            digits[cell] = winner
    return digits
