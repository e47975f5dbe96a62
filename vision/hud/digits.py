"""Digit OCR: threshold each digit's cell, count ink in zones, and compare with trained ranges."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...contract.kernels import kernel
from ...contract.storage import read_archive, write_archive

FORMAT = 2
ZONE, SMALL = 2, 6
"""A zone's side, in reference pixels; and the width under which a digit is small."""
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
    small: "DigitModel | None" = None
    """For the HUD's small digits."""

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

    def classify(self, counts: np.ndarray, exactly: bool = False) -> np.ndarray:
        """-1 for a cell in doubt. Small digits differ by a pixel, so they must fit `exactly`."""
        return _classify(counts, self.least, self.most, *((0, 1) if exactly else (MAX_MISFIT, MIN_LEAD)))

    @classmethod
    def load(cls, path: Path) -> "DigitModel":
        with read_archive(path, "digit model", FORMAT) as (_, arrays):
            least, most = np.stack([arrays["least"], arrays["most"]]).astype(np.int16)
            return cls(
                least,
                most,
                cls(*arrays["small"].astype(np.int16).reshape(2, len(arrays["small"][0]), -1))
                if "small" in arrays
                else None,
            )

    def save(self, path: Path) -> None:
        small = {"small": np.stack([self.small.least, self.small.most])} if self.small else {}
        write_archive(path, "digit model", FORMAT, {}, {"least": self.least, "most": self.most} | small)


@kernel
def count_ink(color: np.ndarray, rows: np.ndarray, columns: np.ndarray, ink: tuple[int, int, int]) -> np.ndarray:
    """`rows` and `columns` have each cell's pixels. A small digit's zones are single pixels."""
    height, width = rows.shape[1], columns.shape[1]
    zone = ZONE if width >= SMALL else 1
    across = (width + zone - 1) // zone
    counts, grey = (
        np.zeros((len(rows), across * ((height + zone - 1) // zone)), np.int16),
        np.empty((height, width), np.int32),
    )
    for cell in range(len(rows)):
        darkest, brightest, shift = 1 << 20, -(1 << 20), zone - 1
        for y in range(height):
            for x in range(width):
                v, u = rows[cell, y], columns[cell, x]
                grey[y, x] = ink[0] * color[v, u, 0] + ink[1] * color[v, u, 1] + ink[2] * color[v, u, 2]
                darkest, brightest = min(darkest, grey[y, x]), max(brightest, grey[y, x])
        for y in range(height if brightest - darkest >= 3 * MIN_CONTRAST else 0):
            for x in range(width):
                counts[cell, (y >> shift) * across + (x >> shift)] += 2 * grey[y, x] > darkest + brightest
    return counts


@kernel
def _classify(counts: np.ndarray, least: np.ndarray, most: np.ndarray, slack: int, lead: int) -> np.ndarray:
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
        if best <= slack and second - best >= lead:
            digits[cell] = winner
    return digits
