"""The occupancy grid, and the patches of wall that it indexes."""

import math
from typing import NamedTuple

import numpy as np

from ..contract.kernels import helper, kernel

CELL = 0.25
SURE = 12
"""Evidence runs from -SURE (floor) to SURE (obstacle); 0 is unknown."""
TOO_CLOSE = 16
"""Crowding from this value up means that an obstacle is in or beside the cell; below it, two cells off."""
X, Y, NORMAL_X, NORMAL_Y, RED, GREEN, BLUE, WEIGHT, COLOUR_WEIGHT = range(9)
"""Columns of a table of patches. A patch stands for one `CELL` of wall. A weight of 0 marks a dead
one, and a colour weight of 0 one that was only ever seen through a flash."""
PATCH_COLUMNS = 9


class Layers(NamedTuple):
    """The arrays that kernels work on. Grids are indexed [y, x]."""

    west: float
    south: float
    evidence: np.ndarray
    crowding: np.ndarray
    seen: np.ndarray
    """The number of the frame that last showed each cell; 0 for a cell that is unknown or only recalled."""
    first_patch: np.ndarray
    """1 + the row of one patch in each cell, or 0."""
    next_patch: np.ndarray
    patches: np.ndarray
    patch_count: np.ndarray
    cramped: int
    """The crowding from which the body does not fit."""


class Grid:
    """Grows as it is asked to cover more. Cell centres lie on multiples of `CELL`."""

    def __init__(self, body_radius: float = 0.0) -> None:
        cells = (np.zeros((1, 1), kind) for kind in (np.int8, np.uint8, np.int32, np.int32))
        patches = (np.zeros(0, np.int32), np.zeros((0, PATCH_COLUMNS)), np.zeros(1, np.int64))
        self.layers = Layers._make((-CELL / 2, -CELL / 2, *cells, *patches, TOO_CLOSE if body_radius < 0.45 else 1))

    @property
    def patches(self) -> np.ndarray:
        return self.layers.patches[: self.layers.patch_count[0]]

    def cover(self, west: float, south: float, east: float, north: float, spare: float = 16.0) -> None:
        layers = self.layers
        rows, columns = layers.evidence.shape
        lacking = (
            layers.south - south, north - layers.south - rows * CELL,
            layers.west - west, east - layers.west - columns * CELL,
        )  # fmt: skip
        if max(lacking) > 0:
            below, above, left, right = (math.ceil((lack + spare) / CELL) if lack > 0 else 0 for lack in lacking)
            grown = (np.pad(grid, ((below, above), (left, right))) for grid in layers[2:6])
            self.layers = Layers._make((layers.west - left * CELL, layers.south - below * CELL, *grown, *layers[6:]))

    def reserve(self, patches: int) -> None:
        """Make room for this many more."""
        layers = self.layers
        if layers.patch_count[0] + patches > len(layers.patches):
            more = len(layers.patches) + patches
            self.layers = layers._replace(
                patches=np.pad(layers.patches, ((0, more), (0, 0))), next_patch=np.pad(layers.next_patch, (0, more))
            )

    def cell(self, x: float, y: float) -> tuple[int, int] | None:
        """Row and column, or None beyond the grid."""
        layers = self.layers
        row, column = math.floor((y - layers.south) / CELL), math.floor((x - layers.west) / CELL)
        return (row, column) if 0 <= row < layers.evidence.shape[0] and 0 <= column < layers.evidence.shape[1] else None

    def evidence_at(self, x: float, y: float) -> int:
        cell = self.cell(x, y)
        return int(self.layers.evidence[cell]) if cell else 0


@helper
def locate(layers: Layers, x: float, y: float) -> tuple[int, int]:
    """Row and column, or (-1, -1) within three cells of the edge, so that neighbours need no check."""
    row, column = (y - layers.south) / CELL, (x - layers.west) / CELL
    if 3 <= row < layers.evidence.shape[0] - 3 and 3 <= column < layers.evidence.shape[1] - 3:
        return int(row), int(column)
    return -1, -1


@helper
def in_open_floor(layers: Layers, x: float, y: float) -> bool:
    row, column = locate(layers, x, y)
    return row >= 0 and layers.evidence[row, column] < 0 and layers.crowding[row, column] == 0


@helper
def set_evidence(evidence: np.ndarray, crowding: np.ndarray, row: int, column: int, value: int) -> None:
    change = (1 if value > 0 else 0) - (1 if evidence[row, column] > 0 else 0)
    evidence[row, column] = value
    if change:
        for dy in range(-2, 3):
            for dx in range(-2, 3):
                span = dx * dx + dy * dy
                crowding[row + dy, column + dx] += change * (TOO_CLOSE if span <= 2 else 1 if span <= 5 else 0)


@helper
def nearest_patch(layers: Layers, x: float, y: float, normal_x: float, normal_y: float) -> int:
    """The row of the nearest patch in the cells around that faces the same way, or -1. A zero normal takes any."""
    row, column = locate(layers, x, y)
    best, nearest, patches = -1, np.inf, layers.patches
    least = 0.85 * (normal_x * normal_x + normal_y * normal_y)
    if row >= 0:
        for r in range(row - 1, row + 2):
            for c in range(column - 1, column + 2):
                k = layers.first_patch[r, c] - 1
                while k >= 0:
                    span = (patches[k, X] - x) ** 2 + (patches[k, Y] - y) ** 2
                    agreement = patches[k, NORMAL_X] * normal_x + patches[k, NORMAL_Y] * normal_y
                    if span < nearest and agreement >= least and patches[k, WEIGHT] > 0:
                        best, nearest = k, span
                    k = layers.next_patch[k] - 1
    return best


@kernel
def add_patches(layers: Layers, samples: np.ndarray) -> None:
    """Blend each sample into the patch that stands for its piece of wall, or start one. Reserve room first."""
    patches = layers.patches
    for n in range(len(samples)):
        x, y, normal_x, normal_y, weight = (
            samples[n, X],
            samples[n, Y],
            samples[n, NORMAL_X],
            samples[n, NORMAL_Y],
            samples[n, WEIGHT],
        )
        k = nearest_patch(layers, x, y, normal_x, normal_y)
        along = (
            (x - patches[k, X]) * patches[k, NORMAL_Y] - (y - patches[k, Y]) * patches[k, NORMAL_X]
            if k >= 0
            else np.inf
        )
        if abs(along) <= 0.8 * CELL:
            patches[k, WEIGHT] += weight
            share = weight / patches[k, WEIGHT]
            off = (x - patches[k, X]) * patches[k, NORMAL_X] + (y - patches[k, Y]) * patches[k, NORMAL_Y]
            patches[k, X] += share * off * patches[k, NORMAL_X]
            patches[k, Y] += share * off * patches[k, NORMAL_Y]
            patches[k, COLOUR_WEIGHT] += samples[n, COLOUR_WEIGHT]
            colour_share = samples[n, COLOUR_WEIGHT] / max(patches[k, COLOUR_WEIGHT], 1e-9)
            for column in range(NORMAL_X, WEIGHT):
                patches[k, column] += (share if column < RED else colour_share) * (
                    samples[n, column] - patches[k, column]
                )
            continue
        row, column = locate(layers, x, y)
        k = layers.patch_count[0]
        if row >= 0 and weight > 0 and k < len(patches):
            patches[k], layers.next_patch[k] = samples[n], layers.first_patch[row, column]
            layers.first_patch[row, column] = layers.patch_count[0] = k + 1
