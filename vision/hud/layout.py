"""Where each digit and lamp of the HUD lies in frames of one size, and what they say."""

import itertools
from typing import Any

import numpy as np

from ...contract import Profile
from ...contract.kernels import kernel
from ...contract.profile import Hud, Lamp, Number
from .digits import BLANK, DigitModel, count_ink
from .glyphs import GlyphModel
from .overlay import OverlayModel, cell_pixels

LAMP_CONTRAST, LAMP_SHARE = 110, 0.08
"""By how much ink a lit pixel passes the lamp's corners, and the share of its pixels that are lit."""


def digit_model(profile: Profile) -> Any:
    return GlyphModel if profile.hud.boxed else OverlayModel if profile.hud.overlaid else DigitModel


def load_digits(profile: Profile) -> Any:
    return digit_model(profile).load(profile.model("digits")) if profile.hud.numbers else None


class HudLayout:
    def __init__(self, hud: Hud, height: int, width: int, view_rows: int) -> None:
        self.hud, self._size = hud, (width, height)
        across = min(width / hud.reference[0], height / hud.reference[1])
        self._scale = (across, (height - view_rows) / hud.bar if hud.bar else across)
        self._corners, self._cells = {}, {}
        for small, digit in ((False, hud.digit), (True, hud.small_digit)):
            numbers = [number for number in hud.numbers.values() if number.small == small]
            corners = [self._corner(number, place * digit[0]) for number in numbers for place in range(number.digits)]
            self._corners[small] = np.array(corners, float).reshape(-1, 2)
            self._cells[small] = self._pixels(self._corners[small], digit)
        self._lamps, self.tally = (
            np.array([(*self._area(lamp, lamp.size), *lamp.ink) for lamp in lamps], int).reshape(-1, 7)
            for lamps in (hud.lamps.values(), hud.tally)
        )
        areas = [self._area(n, (n.digits * hud.digit[0], hud.digit[1])) for n in hud.numbers.values() if not n.small]
        self.areas = np.array([area for area in areas if area[1] < view_rows], int).reshape(-1, 4)
        """Left, top, right and bottom of each number that is drawn over the view."""
        self._read: tuple[object, dict[str, int | None]] = (None, {})

    def _corner(self, mark: Number | Lamp, along: int = 0) -> tuple[float, float]:
        (width, height), (across, down) = self._size, self._scale
        return mark.anchor * width + (mark.x + along) * across, height * (mark.y < 0) + mark.y * down

    def _area(self, mark: Number | Lamp, size: tuple[int, int]) -> tuple[int, ...]:
        first, last = np.array(self._corner(mark)) + np.array([(0.5, 0.5), np.subtract(size, 0.5)]) * self._scale
        return tuple(np.clip([first, last], 0, np.subtract(self._size, 1)).astype(int).ravel())

    def _pixels(self, corners: np.ndarray, digit: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
        """Each cell's rows, and its columns."""
        columns, rows = (
            np.clip(corners[:, [axis]] + (np.arange(digit[axis]) + 0.5) * self._scale[axis], 0, self._size[axis] - 1)
            for axis in (0, 1)
        )
        return rows.astype(np.uint32), columns.astype(np.uint32)

    def measure(self, color: np.ndarray, small: bool = False) -> np.ndarray:
        """A row for each digit, in the profile's order: its zones' ink, or on an overlaid HUD its pixels."""
        if self.hud.overlaid and not small:
            (width, height), (across, down) = self.hud.digit, self._scale
            return cell_pixels(color, self._corners[False], width * across, height * down)
        return count_ink(color, *self._cells[small], self.hud.small_ink if small else self.hud.ink)

    def black_level(self, color: np.ndarray) -> int:
        """The darkest pixel of a digit that is never blank, which a flash over the whole screen lifts."""
        (rows, columns), numbers = self._cells[False], (n for n in self.hud.numbers.values() if not n.small)
        return (
            _darkest(color, rows[first.digits - 1], columns[first.digits - 1]) if (first := next(numbers, None)) else 0
        )

    def read(self, color: np.ndarray, model: Any) -> dict[str, int | None]:
        """Each number, or None unless every one of its digits is beyond doubt."""
        if not self.hud.numbers:
            return {}
        small = model.small if isinstance(model, DigitModel) and len(self._corners[True]) else None
        large = model.classify(self.measure(color)).tolist()
        shown = (large, small.classify(self.measure(color, True), True).tolist() if small else [])
        if shown != self._read[0]:
            self._read = (shown, self._numbers(*shown))
        return self._read[1]

    def _numbers(self, large: list[int], small: list[int]) -> dict[str, int | None]:
        digits = {False: iter(large), True: itertools.chain(small, itertools.repeat(-1))}
        numbers: dict[str, int | None] = {}
        for name, number in self.hud.numbers.items():
            value = None
            for digit in itertools.islice(digits[number.small], number.digits):
                if digit != BLANK or value is not None:
                    value = 10 * (value or 0) + digit if 0 <= digit < BLANK and value != -1 else -1
            numbers[name] = 0 if value is None and number.hides_zero else None if value == -1 else value
        return numbers

    def lit(self, color: np.ndarray) -> frozenset[str]:
        return frozenset(itertools.compress(self.hud.lamps, _lit(color, self._lamps).tolist()))


@kernel
def _darkest(color: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> int:
    darkest: Any = 765
    for v in rows:
        for u in columns:
            darkest = min(darkest, np.int64(color[v, u, 0]) + np.int64(color[v, u, 1]) + np.int64(color[v, u, 2]))
    return darkest


@kernel
def _lit(color: np.ndarray, lamps: np.ndarray) -> np.ndarray:
    lit = np.zeros(len(lamps), np.bool_)
    for k, (left, top, right, bottom, red, green, blue) in enumerate(lamps):
        least, most, count = 1 << 20, -(1 << 20), 0
        for v, u in ((top, left), (top, right), (bottom, left), (bottom, right)):
            ink = red * color[v, u, 0] + green * color[v, u, 1] + blue * color[v, u, 2]
            least, most = min(least, ink), max(most, ink)
        for v in range(top, bottom + 1):
            for u in range(left, right + 1):
                count += red * color[v, u, 0] + green * color[v, u, 1] + blue * color[v, u, 2] > most + LAMP_CONTRAST
        lit[k] = most - least < LAMP_CONTRAST / 3 and count > LAMP_SHARE * (bottom + 1 - top) * (right + 1 - left)
    return lit
