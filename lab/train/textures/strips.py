"""Strips as the bot unrolls them, painted straight from a game's textures. No frame is drawn."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ....contract.kernels import kernel
from ....games.doom.swatches import Swatch, Swatches
from ....vision.detect.sheets import ABOVE, ACROSS, CELL, DOWN, PLANES, ROWS, SHADES

FIXTURES, FLOORS, TINTED = 0.3, 0.12, 0.12
"""Shares of what is painted."""
EYE, FOCAL, HALF_VIEW = 1.28, 160.0, 0.54
"""Metres; pixels; and how far up the view reaches for each metre ahead."""
DARKEST = 29
"""The first row of the colour map that leaves too little to know."""
SHOWING = 3.0
"""The rows of a column that must show a role for the column to have it."""


class Strips(NamedTuple):
    planes: np.ndarray
    """Indexed [strip, plane, row, column]."""
    wanted: np.ndarray
    """Indexed [strip, cell, class]: shares that add up to 1, or all 0 for a cell that shows nothing."""
    swatches: np.ndarray
    """Indexed [strip, cell]."""


class Painter:
    def __init__(self, swatches: Swatches, seed: int) -> None:
        self._swatches, self._rng = swatches, np.random.default_rng(seed)
        self._tint, self._drawn = np.int64(0), dict[tuple[int, int], Iterator[int]]()
        self.trouble = np.full(len(swatches.all), 0.3)
        """The recent loss on each swatch. Those that look like another kind come up oftener."""
        roles, lying = np.array([(swatch.role, swatch.lying) for swatch in swatches.all]).T
        self._lying, self._special = lying > 0, roles > 0
        self._worth = np.where(self._special, np.bincount(roles)[roles] ** -0.4, 1.0)

    def paint(self, count: int, cells: int) -> Strips:
        names, weights = self._swatches.names, self._worth * (0.12 + np.minimum(self.trouble, 0.5))
        for lying, special in np.ndindex(2, 2):
            own = weights * (self._lying == lying) * ((self._special == special) + 1e-12)  # a game may have no pads
            self._drawn[lying, special] = iter(self._rng.choice(len(own), 3 * count * cells, p=own / own.sum()))
        planes: Any = np.zeros((count, PLANES, ROWS, (cells + 32) * CELL), np.float32)
        shares: Any = np.zeros((count, ROWS, planes.shape[3]), np.float32)
        which: Any = np.zeros(planes.shape[::3], int)
        for strip in zip(planes, shares, which, strict=True):
            cell = 0
            while cell < cells:
                self._tint = self._rng.integers(len(self._swatches.shades)) * (self._rng.random() < TINTED)
                paint = self._floor if self._rng.random() < FLOORS else self._wall
                cell += 1 + paint(*(part[..., cell * CELL :] for part in strip))
        planes, shares, which = (part[..., : cells * CELL] for part in (planes, shares, which))
        shown = planes[:, 3].any(axis=1)
        sure = np.minimum(shares.sum(axis=1) / SHOWING, shares.max(axis=1))[..., None]
        roles = np.array([swatch.role for swatch in self._swatches.all])[which]
        wanted = (np.eye(len(names))[roles] * sure + np.eye(len(names))[0] * (1 - sure)) * shown[..., None]
        wanted = wanted.reshape(count, cells, CELL, -1).sum(axis=2)
        wanted /= np.maximum(wanted.sum(axis=2, keepdims=True), 1)
        return Strips(np.ascontiguousarray(planes), wanted.astype(np.float32), which[:, CELL // 2 :: CELL])

    def _draw(self, lying: bool, special: float) -> tuple[int, Swatch]:
        number = next(self._drawn[lying, self._rng.random() < special])
        return number, self._swatches.all[number]

    def _light(self) -> np.ndarray:
        return self._swatches.shades[self._tint, max(int(self._rng.uniform(-3, DARKEST)), 0)]

    def _wall(self, planes: np.ndarray, shares: np.ndarray, which: np.ndarray) -> int:
        """Paints one sheet of several panels, and returns its cells."""
        rng, texel, cells = self._rng, self._swatches.texel, int(self._rng.integers(1, 30))
        away, width = 0.8 + 14 * rng.random() ** 1.5, cells * CELL
        coarse = min(away / FOCAL / rng.uniform(0.2, 1.1), 0.25) / texel, away / FOCAL / 1.2 / texel
        across, down = (step / texel * math.exp(rng.normal(0, 0.05)) for step in (ACROSS, DOWN))
        across *= math.exp(rng.normal(0, 0.12 if cells < 8 else 0.04))
        lift = rng.uniform(-1.0, 1.0) if rng.random() < 0.3 else rng.uniform(-0.25, 0.25)
        floor, start, light = (ABOVE + EYE + lift) / DOWN, -rng.uniform(0, 30) * (rng.random() < 0.4), self._light()
        while start < width:
            (number, swatch), light = self._draw(False, FIXTURES), self._light() if rng.random() < 0.15 else light
            rows, columns = swatch.texels.shape
            whole = rng.random() < (0.75 if swatch.role else 0.3)
            length = (columns if whole else rng.choice((8, 16, 32, 64, 64, 128, 256))) / across
            corner = (0.0 if whole else rng.uniform(0, columns)) - start * across, rng.uniform(0, rows)
            top, bottom = floor - rng.choice((64, 72, 96, 128, 256)) / down, floor
            if swatch.role and rng.random() < 0.75:
                top, bottom, corner = *self._hung(swatch, floor, down), (corner[0], math.nan)
            layers = [(swatch, top, bottom, corner)]
            if rng.random() < (0.7 if bottom < floor else 0.3):
                behind = self._draw(False, 0.0)[1]
                layers.insert(0, (behind, 0.0, floor, (corner[0], rng.uniform(0, 128))))
            span = slice(max(round(start), 0), max(min(round(start + length), width), 0))
            for own, upper, lower, (x, y) in layers:
                y = self._offset(own, upper, lower, down) if math.isnan(y) else y
                bounds = (span.start, span.stop, max(round(upper), 0), min(round(lower), ROWS))
                mapping = (x, y, across, down, *coarse, 0.0, 1.0)
                _paint(planes, shares, own.texels, own.shares, light, bounds, mapping, math.inf)
            which[span], start = number, start + length
        ground, rows = self._draw(True, 0.0)[1], (min(round(floor), ROWS), min(round(floor + 10 / away), ROWS))
        smeared = (0.0, 0.0, across, down, *coarse, 0.0, 1.0)  # the floor at a wall's foot passes for part of it
        _paint(planes, shares, ground.texels, ground.shares, light, (0, width, *rows), smeared, math.inf)
        depths = away + rng.uniform(-0.8, 0.8) * np.abs(np.arange(width) - width * rng.integers(2)) * ACROSS
        beyond = np.abs(ABOVE - (np.arange(ROWS)[:, None] + 0.5) * DOWN) > HALF_VIEW * np.maximum(depths, 0.7)
        planes[..., :width] *= ~beyond
        shares[:, :width] *= ~beyond
        self._hide(planes, shares, width)
        return cells

    def _hung(self, swatch: Swatch, floor: float, down: float) -> tuple[float, float]:
        """The top and bottom rows of a fixture: on the floor, or else a plate at about the eye's level."""
        rng, name = self._rng, self._swatches.names[swatch.role]
        if name == "exit" or (name == "switch" and rng.random() < 0.4):
            middle, half = rng.uniform(12, 22), min(len(swatch.texels), rng.choice((32, 32, 48, 64))) / down / 2
            return middle - half, middle + half
        return floor - min(len(swatch.texels), rng.choice((72, 96, 128, 128))) / down, floor

    def _offset(self, swatch: Swatch, top: float, bottom: float, down: float) -> float:
        """The texture's row at the top of the strip. A button is put where it shows."""
        marked = np.flatnonzero(swatch.shares.any(axis=1))
        if len(marked) > 0.8 * len(swatch.texels) or not len(marked):
            return len(swatch.texels) - bottom * down
        row = (top + bottom) / 2 if bottom - top < 22 else bottom - self._rng.uniform(25, 60) / down
        return float(marked.mean()) - row * down + self._rng.normal(0, 3)

    def _floor(self, planes: np.ndarray, shares: np.ndarray, which: np.ndarray) -> int:
        """One tile, turned any way, amid another floor."""
        rng, texel, cells = self._rng, self._swatches.texel, 12
        (number, tile), away, light = self._draw(True, 0.4), rng.uniform(2.5, 13), self._light()
        across, down = (step / texel * math.exp(rng.normal(0, 0.08)) for step in (ACROSS, DOWN))
        coarse = away / FOCAL / texel, away**2 / (1.2 * FOCAL * rng.uniform(0.7, 1.6)) / texel
        x, y = -cells * CELL * across / 2 + rng.normal(0, 12), -ROWS * down / 2 + rng.normal(0, 14)
        mapping, bounds = (x, y, across, down, *coarse, rng.uniform(0, 7), -1.0), (0, cells * CELL, 0, ROWS)
        if (sunk := rng.random()) < 0.85:
            round_it = self._draw(True, 0.0)[1] if sunk < 0.75 else tile
            _paint(planes, shares, round_it.texels, round_it.shares, light, bounds, mapping, math.inf)
        light = self._light() if rng.random() < 0.4 else light
        _paint(planes, shares, tile.texels, tile.shares, light, bounds, mapping, len(tile.texels) / 2)
        which[: cells * CELL] = number
        self._hide(planes, shares, cells * CELL)
        return cells

    def _hide(self, planes: np.ndarray, shares: np.ndarray, width: int) -> None:
        """As a gun, a monster or a ledge does."""
        for _ in range(self._rng.poisson(0.6)):
            left, top = self._rng.integers(-10, width), self._rng.integers(-10, ROWS)
            rows = slice(top, ROWS) if top > 8 else slice(0, top + 12)
            columns = slice(max(left, 0), min(left + self._rng.integers(11, 40), width))
            planes[:, rows, columns], shares[rows, columns] = 0, 0


@kernel
def _paint(
    planes: np.ndarray,
    shares: np.ndarray,
    texels: np.ndarray,
    own: np.ndarray,
    light: np.ndarray,
    bounds: tuple[int, int, int, int],
    mapping: tuple[float, ...],
    extent: float,
) -> None:
    """`mapping`, in texels: the strip's corner, a sample's size and a pixel's; then the picture's turn, and the mask.

    A floor's picture is centred, and reaches `extent` texels from its middle.
    """
    x, y, across, down, pixel_across, pixel_down, turn, mask = mapping
    cos, sin, (height, width), middle = math.cos(turn), math.sin(turn), texels.shape, len(texels) / 2 * (mask < 0)
    for row in range(bounds[2], bounds[3]):
        for column in range(bounds[0], bounds[1]):
            i = j = m = n = 0
            for part in (0.25, 0.75):
                a = x + (math.floor((column + part) * across / pixel_across) + 0.5) * pixel_across
                b = y + (math.floor((row + part) * down / pixel_down) + 0.5) * pixel_down
                a, b = a * cos - b * sin, a * sin + b * cos
                m, n, i, j = i, j, math.floor(b + middle) % height, math.floor(a + middle) % width
            if max(abs(a), abs(b)) < extent:
                for channel in range(3):
                    shade = np.int32(light[texels[i, j], channel]) + np.int32(light[texels[m, n], channel])
                    planes[channel, row, column] = SHADES[shade]
                planes[3, row, column], shares[row, column] = mask, own[i, j]
