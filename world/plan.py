"""The map as seen from above, for drawing."""

from typing import NamedTuple

import numpy as np

from . import floors as f
from .floors import AREA, CELL, Floors

UNKNOWN, FLOOR, HARMFUL, WALL, BRINK, WATER = range(6)


class Plan(NamedTuple):
    """Arrays are indexed [row, column], with the south first."""

    kinds: np.ndarray
    heights: np.ndarray
    """Of the highest floor."""
    recalled: np.ndarray
    west: float
    south: float


def plan_of(floors: Floors, x: float, y: float, reach: float) -> Plan:
    """Of all that is known within so many metres of a point, east, west, north and south."""
    columns = floors.columns
    near = np.flatnonzero((np.abs(columns.corners[: columns.counts[0]] * CELL - (x, y)) < reach).all(axis=1)[1:]) + 1
    cells = (near[:, None] * AREA + np.arange(AREA)).ravel()
    ground, blocks = columns.floors[cells], columns.blocks[cells]
    laid, standing = ground[..., f.WEIGHT] > 0, blocks[..., f.WEIGHT] >= f.STANDING
    top = ground[np.arange(len(cells)), np.where(laid, ground[..., f.HEIGHT], -np.inf).argmax(axis=1)]
    walls, level = (
        standing & (blocks[..., f.KIND] != f.BRINK),
        np.where(laid.any(axis=1), top[:, f.HEIGHT], np.nan)[:, None],
    )
    walls &= ~(blocks[..., f.HIGH] < level + columns.build.step) & ~(blocks[..., f.LOW] > level + columns.build.height)
    hurts = (top[:, f.HARM] > 0) & (top[:, f.HARM] < f.PAD)
    floor = np.select([hurts, top[:, f.WET] > 0], [HARMFUL, WATER], FLOOR)
    kinds = np.select([walls.any(axis=1), laid.any(axis=1), standing.any(axis=1)], [WALL, floor, BRINK])
    recalled = ~((laid & (ground[..., f.SEEN] > 0)).any(axis=1) | (standing & (blocks[..., f.SEEN] > 0)).any(axis=1))
    [known] = np.nonzero(kinds)
    places = columns.corners[cells[known] >> 8] + np.column_stack([cells[known] & 15, cells[known] >> 4 & 15])
    bounds = np.concatenate([places, [np.rint(np.array([x, y]) / CELL).astype(int)]])
    low, size = bounds.min(axis=0) - 6, np.ptp(bounds, axis=0) + 13
    layers = [np.zeros(size[::-1], values.dtype) for values in (kinds, top, recalled)]
    for layer, values in zip(layers, (kinds, top[:, f.HEIGHT], recalled), strict=True):
        layer[places[:, 1] - low[1], places[:, 0] - low[0]] = values[known]
    return Plan(layers[0], layers[1], layers[2], *((low - 0.5) * CELL).tolist())


def coloured(plan: Plan, palette: np.ndarray) -> np.ndarray:
    """North at the top. The palette has a colour for each kind; higher floor is lighter, and recalled fainter."""
    image, floor = palette[plan.kinds].astype(np.float32), np.isin(plan.kinds, (FLOOR, HARMFUL, WATER))
    if floor.any():
        image[floor] += 30 * np.tanh((plan.heights[floor] - np.median(plan.heights[floor])) / 3)[:, None]
    image[plan.recalled] = (image[plan.recalled] + palette[UNKNOWN]) / 2
    return np.clip(image[::-1], 0, 255).astype(np.uint8)
