"""Reads numbers that lie anywhere in their boxes, in any spacing, by laying a picture of each digit along them."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from ...contract.kernels import kernel
from ...contract.storage import read_archive, write_archive

FORMAT, KIND = 1, "digit model of a boxed HUD"
MIN_LIKENESS, MAX_MISFIT, MIN_LEAD, STRAY = 0.6, 0.3, 1.4, 0.3
"""The correlation from which a digit is found. It may miss by this share of its ink, and the next best must miss by
this factor more. The share of a digit's ink that may lie outside them all."""


class Font(NamedTuple):
    glyphs: np.ndarray
    """Indexed [digit, row, column], from 0 to 1."""
    widths: np.ndarray
    """0 for a digit that has not been seen."""


def greys(color: np.ndarray) -> list[np.ndarray]:
    """Ways in which digits may stand out: as bright, as white, or as vivid; and each without whatever is broad."""
    red, green, blue = cv2.split(color.astype(np.float32))
    most, least, broad = cv2.max(cv2.max(red, green), blue), cv2.min(cv2.min(red, green), blue), len(color) // 2 | 1
    plain = [most, least, most - least]
    return plain + [cv2.morphologyEx(grey, cv2.MORPH_TOPHAT, np.ones((broad, broad), np.uint8)) for grey in plain]


def inked(color: np.ndarray, font: Font) -> np.ndarray:
    """From 0 to 1. Digits and scene change colour, so the digit that shows best says what is ink in this box."""
    planes, best = greys(color), (MIN_LIKENESS, 0, np.zeros((0, 0)))
    for digit in np.flatnonzero((font.widths > 0) & (font.widths < color.shape[1] - 1)):
        glyph = np.pad(font.glyphs[digit, :, : font.widths[digit]], ((0, 0), (1, 1)))
        for grey in planes[:3]:
            likeness = np.abs(cv2.matchTemplate(grey, glyph, cv2.TM_CCOEFF_NORMED)[0])
            best = (likeness.max(), int(likeness.argmax()), glyph) if likeness.max() > best[0] else best
    _, left, glyph = best
    if not glyph.size:
        return np.zeros(color.shape[:2], np.float32)
    clues = np.dstack([*planes, np.full_like(planes[0], 255)]) / 255
    own = clues[:, left : left + glyph.shape[1]].reshape(glyph.size, -1)
    weights = np.linalg.solve(own.T @ own + 0.05 * np.eye(own.shape[1]), own.T @ glyph.ravel())
    return np.clip(1.5 * (clues @ weights) - 0.25, 0, 1).astype(np.float32)


def spelled(color: np.ndarray, font: Font, hides_zero: bool = False) -> int | None:
    """None unless every digit is beyond doubt."""
    if not (ink := inked(color, font)).any():
        return 0 if hides_zero else None
    blanks, (chosen, misfits) = (ink * ink).sum(axis=0), _cover(ink, font.glyphs, font.widths)
    text, end, stray = "", len(blanks), 0.0
    while end:
        if (digit := chosen[end]) < 0:
            stray, end = stray + blanks[end - 1], end - 1
            continue
        alike = (np.abs(font.widths - font.widths[digit]) < 2) & (misfits[end] <= MIN_LEAD * misfits[end, digit])
        if misfits[end, digit] > MAX_MISFIT or alike.sum() > 1:
            return None
        text, end = f"{digit}{text}", end - font.widths[digit]
    return int(text) if text and stray < STRAY * blanks.sum() / len(text) else None


@kernel
def _cover(ink: np.ndarray, glyphs: np.ndarray, widths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The cheapest way to cover a box with digits and blanks. By column: which ends there, and each one's misfit."""
    rows, columns = ink.shape
    misfits, costs, chosen = np.full((columns + 1, 10), np.inf), np.zeros(columns + 1), np.full(columns + 1, -1)
    for end in range(1, columns + 1):
        costs[end] = costs[end - 1]
        for v in range(rows):
            costs[end] += ink[v, end - 1] ** 2
        for digit in range(10):
            start, miss, own = end - widths[digit], 0.0, 1e-3
            if start < 0 or start == end:
                continue
            for v in range(rows):
                for u in range(widths[digit]):
                    miss += (ink[v, start + u] - glyphs[digit, v, u]) ** 2
                    own += glyphs[digit, v, u] ** 2
            misfits[end, digit] = miss / own
            if costs[start] + miss < costs[end]:
                costs[end], chosen[end] = costs[start] + miss, digit
    return chosen, misfits


@dataclass(frozen=True)
class GlyphModel:
    fonts: dict[str, Font]
    """By the name of a number."""

    @classmethod
    def load(cls, path: Path) -> "GlyphModel":
        with read_archive(path, KIND, FORMAT) as (header, arrays):
            fonts = {}
            for name in header["numbers"]:
                glyphs, widths = arrays[f"{name}.glyphs"].astype(np.float32), arrays[f"{name}.widths"].astype(np.int64)
                if glyphs.ndim != 3 or (len(glyphs), *widths.shape) != (10, 10):
                    raise ValueError(f"{name} has no ten digits")
                fonts[name] = Font(glyphs, widths.clip(0, glyphs.shape[2]))
            return cls(fonts)

    def save(self, path: Path) -> None:
        arrays = {f"{name}.{part}": own for name, font in self.fonts.items() for part, own in font._asdict().items()}
        write_archive(path, KIND, FORMAT, {"numbers": list(self.fonts)}, arrays)
