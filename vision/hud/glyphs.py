"""Reads numbers that lie anywhere in their boxes, in any spacing, by laying a picture of each digit along them."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from ...contract.kernels import kernel
from ...contract.storage import read_archive, write_archive

FORMAT, KIND = 1, "digit model of a boxed HUD"
MIN_CONTRAST, MAX_MISFIT, MIN_LEAD, STRAY = 40, 0.22, 1.3, 0.25
"""A digit may miss by this share of its ink, and the next best must miss by this factor more. The share of all ink
that may lie outside the digits."""
INKS = ("bright", "white", "dark", "vivid", "red", "green", "blue", "yellow")


class Font(NamedTuple):
    ink: str
    """What sets the digits apart: one of `INKS`."""
    stroke: int
    """If not 0, whatever is wider than so many pixels is taken for the scene."""
    glyphs: np.ndarray
    """Indexed [digit, row, column], from 0 to 1."""
    widths: np.ndarray
    """0 for a digit that has not been seen."""


def inked(color: np.ndarray, ink: str, stroke: int) -> np.ndarray:
    """From 0 to 1, for each pixel of a box."""
    (red, green, blue) = planes = color.astype(np.float32).transpose(2, 0, 1)
    most, least = planes.max(axis=0), planes.min(axis=0)
    tints = (red - np.maximum(green, blue), green - np.maximum(red, blue), blue - np.maximum(red, green))
    grey = (most, least, -most, most - least, *tints, np.minimum(red, green) - blue)[INKS.index(ink)]
    grey = cv2.morphologyEx(grey, cv2.MORPH_TOPHAT, np.ones((stroke, stroke))) if stroke else grey
    low, high = np.quantile(grey, (0.3, 0.99))
    return np.clip(2 * (grey - low) / (high - low) - 0.5, 0, 1).astype("f4") if high - low > MIN_CONTRAST else 0 * grey


def spelled(color: np.ndarray, font: Font) -> int | None:
    """None unless every digit is beyond doubt."""
    value = _spell(inked(color, font.ink, font.stroke), font.glyphs, font.widths)
    return value if value >= 0 else None


@kernel
def _spell(ink: np.ndarray, glyphs: np.ndarray, widths: np.ndarray) -> int:
    """The cheapest way to cover the box with digits and blank columns."""
    (rows, columns), blanks = ink.shape, (ink * ink).sum(axis=0)
    misfits, costs = np.full((columns + 1, 10), np.inf), np.zeros(columns + 1)
    chosen = np.full(columns + 1, -1)
    for end in range(1, columns + 1):
        costs[end] = costs[end - 1] + blanks[end - 1]
        for digit in range(10):
            if 0 < (width := widths[digit]) <= end:
                miss, own = 0.0, 1e-3
                for v in range(rows):
                    for u in range(width):
                        miss, own = (
                            miss + (ink[v, end - width + u] - glyphs[digit, v, u]) ** 2,
                            own + glyphs[digit, v, u] ** 2,
                        )
                misfits[end, digit] = miss / own
                if costs[end - width] + miss < costs[end]:
                    costs[end], chosen[end] = costs[end - width] + miss, digit
    value, place, end, stray = 0, 1, columns, 0.0
    while end > 0:
        if (digit := chosen[end]) < 0:
            stray, end = stray + blanks[end - 1], end - 1
            continue
        doubt = MIN_LEAD * misfits[end, digit]
        rivals = [
            other for other in range(10) if abs(widths[other] - widths[digit]) < 2 and misfits[end, other] <= doubt
        ]
        if misfits[end, digit] > MAX_MISFIT or len(rivals) > 1 or place > 10**8:
            return -1
        value, place, end = value + place * digit, 10 * place, end - widths[digit]
    return value if place > 1 and stray < STRAY * blanks.sum() / np.log10(place) else -1


@dataclass(frozen=True)
class GlyphModel:
    fonts: dict[str, Font]
    """By the name of a number."""

    @classmethod
    def load(cls, path: Path) -> "GlyphModel":
        with read_archive(path, KIND, FORMAT) as (header, arrays):
            fonts = {}
            for name, (ink, stroke) in header["fonts"].items():
                glyphs, widths = arrays[f"{name}.glyphs"].astype(np.float32), arrays[f"{name}.widths"].astype(np.int64)
                if ink not in INKS or glyphs.ndim != 3 or (len(glyphs), *widths.shape) != (10, 10):
                    raise ValueError(f"{name} has no ten digits")
                fonts[name] = Font(ink, min(max(int(stroke), 0), 99), glyphs, widths.clip(0, glyphs.shape[2]))
            return cls(fonts)

    def save(self, path: Path) -> None:
        arrays = {f"{name}.{part}": getattr(f, part) for name, f in self.fonts.items() for part in ("glyphs", "widths")}
        write_archive(path, KIND, FORMAT, {"fonts": {name: font[:2] for name, font in self.fonts.items()}}, arrays)
