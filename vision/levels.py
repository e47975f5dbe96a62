"""A level as it is kept between visits, and its moves to and from the live map."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..contract.kernels import kernel
from .camera import Placement, inverse, placed
from .grid import CELL, NORMAL_X, NORMAL_Y, TOO_CLOSE, WEIGHT, Grid, Layers, X, Y, add_patches, locate, set_evidence

Item = tuple[str, float, float]
_CELLS_A_FRAME = 40_000


@dataclass(frozen=True, eq=False)
class KnownLevel:
    """All in the frame of reference of the first visit. Never changed: a later visit makes a new one."""

    west: float
    south: float
    occupancy: np.ndarray
    """int8: -1 floor, 0 unknown, 1 obstacle."""
    patches: np.ndarray
    tiles: np.ndarray
    """The centres of the tiles stood on."""
    things: tuple[Item, ...]
    visits: int = 1

    @property
    def corners(self) -> list[tuple[float, float]]:
        rows, columns = self.occupancy.shape
        return [(self.west + dx * CELL, self.south + dy * CELL) for dx in (0, columns) for dy in (0, rows)]

    @cached_property
    def grid(self) -> Grid:
        return self._new_grid()

    def _new_grid(self) -> Grid:
        grid = Grid()
        cover(grid, self.corners, spare=1.0)
        lay(grid.layers, self.occupancy, self.west, self.south, (0.0, 0.0, 0.0), 0, len(self.occupancy))
        grid.reserve(len(self.patches))
        add_patches(grid.layers, self.patches.astype(np.float64))
        return grid

    @classmethod
    def of(cls, grid: Grid, tiles: list[tuple[float, float]], things: list[Item], visits: int = 1) -> "KnownLevel":
        layers = grid.layers
        rows, columns = (np.flatnonzero(layers.evidence.any(axis=axis)) for axis in (1, 0))
        occupancy = np.sign(layers.evidence[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1])
        patches = grid.patches[grid.patches[:, WEIGHT] > 0].astype(np.float32)
        places = np.unique(np.rint(tiles).astype(np.int32).reshape(-1, 2), axis=0)
        west, south = layers.west + int(columns[0]) * CELL, layers.south + int(rows[0]) * CELL
        return cls(west, south, occupancy, patches, places, tuple(things), visits)

    def extended(self, visit: "KnownLevel", placement: Placement) -> "KnownLevel":
        """This level with what a later visit saw. `placement` is that visit's frame in this one's."""
        grid = self._new_grid()
        cover(grid, [placed(placement, *corner) for corner in visit.corners], spare=1.0)
        _erase_refuted(grid.layers, visit.grid.layers, inverse(placement))
        lay(grid.layers, visit.occupancy, visit.west, visit.south, placement, 0, len(visit.occupancy))
        grid.reserve(len(visit.patches))
        add_patches(grid.layers, moved_patches(visit.patches, placement))
        tiles = [*self.tiles.tolist(), *(placed(placement, x, y) for x, y in visit.tiles.tolist())]
        things = [(kind, *placed(placement, x, y)) for kind, x, y in visit.things]
        return KnownLevel.of(grid, tiles, things, self.visits + 1)

    def lay_under(self, grid: Grid, placement: Placement) -> Iterator[None]:
        """Fill a live grid's unknown cells, some each frame. `placement` is this level's frame in the grid's."""
        cover(grid, [placed(placement, *corner) for corner in self.corners], spare=2.0)
        rows = max(_CELLS_A_FRAME // self.occupancy.shape[1], 1)
        for first in range(0, len(self.occupancy), rows):
            yield
            lay(grid.layers, self.occupancy, self.west, self.south, placement, first, first + rows)


def cover(grid: Grid, points: list[tuple[float, float]], spare: float) -> None:
    xs, ys = zip(*points, strict=True)
    grid.cover(min(xs) - 1, min(ys) - 1, max(xs) + 1, max(ys) + 1, spare)


def moved_patches(patches: np.ndarray, placement: Placement) -> np.ndarray:
    cos, sin = math.cos(placement[2]), math.sin(placement[2])
    source, moved = patches.astype(np.float64), patches.astype(np.float64)
    for x, y, shift in ((X, Y, placement[:2]), (NORMAL_X, NORMAL_Y, (0.0, 0.0))):
        moved[:, x] = shift[0] + source[:, x] * cos - source[:, y] * sin
        moved[:, y] = shift[1] + source[:, x] * sin + source[:, y] * cos
    return moved


@kernel
def lay(
    layers: Layers, occupancy: np.ndarray, west: float, south: float, placement: Placement, first: int, last: int
) -> None:
    """Copy rows of a turned grid into cells that have not been seen. Obstacles win over floor."""
    cos, sin = math.cos(placement[2]), math.sin(placement[2])
    for r in range(first, min(last, len(occupancy))):
        for c in range(occupancy.shape[1]):
            if occupancy[r, c] == 0:
                continue
            # Floor lands at four points, since turned centres alone would leave holes.
            for part in range(4 if occupancy[r, c] < 0 else 1):
                dx, dy = (0.25 + part % 2 / 2, 0.25 + part // 2 / 2) if occupancy[r, c] < 0 else (0.5, 0.5)
                x, y = west + (c + dx) * CELL, south + (r + dy) * CELL
                row, column = locate(layers, placement[0] + x * cos - y * sin, placement[1] + x * sin + y * cos)
                if row < 0 or layers.seen[row, column]:
                    continue
                value = layers.evidence[row, column]
                if value == 0 or (value < 0 < occupancy[r, c]):
                    set_evidence(layers.evidence, layers.crowding, row, column, 2 * occupancy[r, c])


@kernel
def forget_unseen(layers: Layers) -> None:
    """Undo `lay`."""
    for row in range(len(layers.evidence)):
        for column in range(layers.evidence.shape[1]):
            if layers.evidence[row, column] and not layers.seen[row, column]:
                set_evidence(layers.evidence, layers.crowding, row, column, 0)


@kernel
def _erase_refuted(layers: Layers, later: Layers, placement: Placement) -> None:
    """Settle every known cell, so that `lay` leaves it; obstacles where a later visit saw open floor become floor."""
    cos, sin = math.cos(placement[2]), math.sin(placement[2])
    for r in range(len(layers.evidence)):
        for c in range(layers.evidence.shape[1]):
            layers.seen[r, c] = layers.evidence[r, c] != 0
            if layers.evidence[r, c] > 0:
                x, y = layers.west + (c + 0.5) * CELL, layers.south + (r + 0.5) * CELL
                row, column = locate(later, placement[0] + x * cos - y * sin, placement[1] + x * sin + y * cos)
                if row >= 0 and later.evidence[row, column] < 0 and later.crowding[row, column] < TOO_CLOSE:
                    set_evidence(layers.evidence, layers.crowding, r, c, -1)
