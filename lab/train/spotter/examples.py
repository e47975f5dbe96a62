"""Views as the spotter sees them, and what it should answer for parts of them."""

import math
import random
from typing import NamedTuple

import numpy as np

from ....contract.kernels import kernel
from ....vision.detect import spotting as s
from ....vision.detect.network import USUAL
from ....vision.range.guessing import FLYING, OTHER, SORTS
from ..samples import Views, depth_of

KEPT, DULL = 0.6, 0.2
"""The share of frames that is kept; and of those with nothing of more than usual worth."""
CROP, AIMED = (32, 40), 0.8
"""Cells down and across that are cut from a frame; and the share cut round a thing."""
LIGHT, TINT = 0.08, 0.025
"""Standard deviations of the logarithm by which all colours, and each, are scaled."""
SORT, LOG_RANGE, WORTH = 4, 5, 6
"""A thing's row: its left, top, right and bottom in cells, and these."""
SLIGHT, SPREAD = 3.0, 0.1
"""Cells along a box's longer side below which a thing counts less; and its middle's spread, as a share of its sides."""
_WORTH = {"enemy": 2.0, "key": 2.0, "projectile": 2.0, "effect": 0.3, "corpse": 0.5, "prop": 0.5}
_MIRRORED = np.r_[
    np.arange(s.COLOURS).reshape(s.CELL, s.CELL, 3)[:, ::-1].ravel(), s.COLOURS + np.r_[1, 0, 3, 2, 4 : s.HINTS]
]


class View(NamedTuple):
    cells: np.ndarray
    things: np.ndarray


def views_of(views: Views, number: int) -> list[View]:
    rng, kept = random.Random(number), list[View]()
    for look, objects in views(number):
        if rng.random() < (KEPT if any(_WORTH.get(seen.kind, 1) > 1 for seen in objects) else DULL) or not kept:
            rows, pixels = [], s.pixels_a_cell(sight := look())
            for seen in objects:
                (x, y, width, height), sort = np.divide(seen.box, pixels), SORTS.get(seen.kind, OTHER)
                worth = _WORTH.get(seen.kind, 1.0) * min(max(width, height) / SLIGHT, 1) ** 2
                log_range = np.log(np.maximum(depth_of(seen, math.nan), 0.3) / USUAL)
                rows.append((x, y, x + width, y + height, OTHER if sort > FLYING else sort, log_range, worth))
            kept.append(View(s.cells_of(sight), np.array(rows, np.float32).reshape(-1, WORTH + 1)))
    return kept


class Cutter:
    def __init__(self, views: list[View]) -> None:
        self._views, self._rng = views, np.random.default_rng(0)
        self._shape = np.min([CROP, *{view.cells.shape[:2] for view in views}], axis=0)
        self._things = [(view, thing) for view in views for thing in view.things]
        self._shares = np.cumsum([thing[WORTH] / len(view.things) ** 0.5 for view, thing in self._things])

    def batch(self, size: int) -> list[np.ndarray]:
        """Cells, and then what `model.loss` takes."""
        return [np.stack(part) for part in zip(*(self._example() for _ in range(size)), strict=True)]

    def _example(self) -> tuple[np.ndarray, ...]:
        """Relit, and half of them mirrored."""
        rng, shape = self._rng, self._shape
        if self._things and rng.random() < AIMED:
            view, thing = self._things[np.searchsorted(self._shares, rng.random() * self._shares[-1])]
            middle = (thing[[1, 0]] + thing[[3, 2]]) / 2
        else:
            view = self._views[rng.integers(len(self._views))]
            middle = rng.random(2) * view.cells.shape[:2]
        top, left = np.clip(middle - shape * rng.uniform(0.2, 0.8, 2), 0, view.cells.shape[:2] - shape).astype(int)
        things, mirrored = view.things - np.array([left, top, left, top, 0, 0, 0], np.float32), rng.random() < 0.5
        if mirrored:
            things[:, [0, 2]] = shape[1] - things[:, [2, 0]]
        gains = np.r_[np.tile(rng.lognormal(0, LIGHT) * rng.lognormal(0, TINT, 3), s.CELL**2), np.ones(s.HINTS)]
        cells = _cut(view.cells, (top, left, *shape), mirrored, gains.astype(np.float32))
        return cells, *_targets(things, cells)


@kernel
def _cut(cells: np.ndarray, area: tuple[int, int, int, int], mirrored: bool, gains: np.ndarray) -> np.ndarray:
    top, left, down, across = area
    part = np.empty((down, across, len(gains)), np.uint8)
    for v in range(down):
        for u in range(across):
            cell = cells[top + v, left + (across - 1 - u if mirrored else u)]
            for k in range(len(gains)):
                part[v, u, k] = min(cell[_MIRRORED[k] if mirrored else k] * gains[k], np.float32(255))
    return part


@kernel
def _targets(things: np.ndarray, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Indexed [sort, output, row, column]: what is wanted, and how much it counts. Boxes end where the cells do."""
    shape = (s.SPOTS, s.OUTPUTS, -(-len(cells) // s.STRIDE), -(-cells.shape[1] // s.STRIDE))
    wanted, weights = np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    for thing in things:
        left, top = max(thing[0], 0.0), max(thing[1], 0.0)
        right, bottom = min(thing[2], cells.shape[1]), min(thing[3], len(cells))
        if right <= left or bottom <= top:
            continue
        worth = thing[WORTH] * (right - left) * (bottom - top) / (thing[2] - thing[0]) / (thing[3] - thing[1])
        own, weight = wanted[int(thing[SORT])], weights[int(thing[SORT])]
        column, row = int((left + right) / 2 / s.STRIDE), int((top + bottom) / 2 / s.STRIDE)
        across, down = max(SPREAD * (right - left) / s.STRIDE, 0.4), max(SPREAD * (bottom - top) / s.STRIDE, 0.4)
        for v in range(shape[2]):
            for u in range(shape[3]):
                apart = ((u - column) / across) ** 2 + ((v - row) / down) ** 2
                near = math.exp(-apart / 2) if apart < 9 else 0.0
                if near > own[s.ODDS, v, u]:
                    x, y = (u + 0.5) * s.STRIDE, (v + 0.5) * s.STRIDE
                    own[s.ODDS, v, u], weight[s.ODDS, v, u] = near, worth * (apart == 0)
                    share = worth * near / (2 * math.pi * across * down)
                    for edge, reach in enumerate((x - left, y - top, right - x, bottom - y)):
                        own[s.EDGES + edge, v, u], weight[s.EDGES + edge, v, u] = math.asinh(reach), share
                    known = thing[LOG_RANGE] == thing[LOG_RANGE]
                    hint = (np.float32(cells[v * s.STRIDE, u * s.STRIDE, s.RANGE_HINT]) - 128) / s.PER_LOG
                    own[s.RANGE, v, u], weight[s.RANGE, v, u] = thing[LOG_RANGE] - hint if known else 0, share * known
    return wanted, weights
