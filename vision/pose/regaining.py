"""Finds the place again after a slip, which is likely while a wall that is too near fills the view."""

import math

import numpy as np

from ...contract.kernels import kernel, routine
from ...world import floors as f
from ...world.floors import CELL, Columns
from ...world.geometry import Point
from ...world.walls import NORMAL_X, NORMAL_Y, X, Y, in_open_floor, nearest_patch
from ..camera import Viewpoint
from . import scan as s

SLIPPING, FORGOTTEN, FARTHEST = 6.0, 2.5, 4.0
"""Metres a second by which the place may stray, and by which that doubt then fades; and the most metres."""
APART, LEAST_RAYS, RANGE = 8, 20, 16.0
"""One ray in so many is used; of which so many must end on a wall within so many metres."""
AT_ODDS, AT_PEACE, FAMILIAR = 0.15, 0.05, 0.7
"""Shares of the rays: against the map, that begin a search; the same at a place that is found; and on its walls."""
ONE_WAY = 0.75
"""From 0 to 1, how much the walls in view may run one way. One wall alone fits many places."""
ON_WALL, PRICE = 0.2, 0.03
"""Metres; and the share of the rays that each metre of a correction must gain."""


class Regainer:
    def __init__(self) -> None:
        self._slack, self._trusted = 0.0, 0
        """Metres by which the place may be off; and how many patches the map had before that."""

    def correction(self, scan: np.ndarray, columns: Columns, eye: Viewpoint, blurred: bool, elapsed: float) -> Point:
        """Metres east and north."""
        self._trusted = self._trusted if self._slack else int(columns.counts[1])
        self._slack = min(max(self._slack + elapsed * (SLIPPING if blurred else -FORGOTTEN), 0.0), FARTHEST)
        return _search(scan, columns, eye, self._trusted, self._slack + 0.5) if self._slack else (0.0, 0.0)


@kernel
def _search(scan: np.ndarray, columns: Columns, eye: Viewpoint, trusted: int, reach: float) -> Point:
    rays, count, cos, sin = np.empty((len(scan), 4)), 0, math.cos(eye.yaw), math.sin(eye.yaw)
    for k in range(0, len(scan), APART):
        if scan[k, s.SEGMENT] and scan[k, s.AHEAD] < RANGE:
            for at, (u, v) in ((0, (s.AHEAD, s.LEFT)), (2, (s.NORMAL_X, s.NORMAL_Y))):
                rays[count, at] = scan[k, u] * cos - scan[k, v] * sin
                rays[count, at + 1] = scan[k, u] * sin + scan[k, v] * cos
            count += 1
    rays, best, cells = rays[:count], (0.0, 0.0), int(reach / CELL)
    odds = _at_odds(rays, columns, eye.x, eye.y, eye.z) if count >= LEAST_RAYS else 0.0
    if odds < AT_ODDS:
        return best
    along, across = np.mean(rays[:, 2] ** 2 - rays[:, 3] ** 2), np.mean(2 * rays[:, 2] * rays[:, 3])
    if math.hypot(along, across) > ONE_WAY:
        return best
    most = max(_on_walls(rays, columns, eye.x, eye.y, eye.z, trusted) + 2 * AT_ODDS, FAMILIAR)
    for row in range(-cells, cells + 1):
        for column in range(-cells, cells + 1):
            x, y, metres = eye.x + column * CELL, eye.y + row * CELL, CELL * math.hypot(row, column)
            if metres <= reach and f.probe(columns, f.cell_at(columns, x, y), eye.z) >= 0:
                share = _on_walls(rays, columns, x, y, eye.z, trusted) - PRICE * metres
                if share > most and _at_odds(rays, columns, x, y, eye.z) <= AT_PEACE:
                    most, best = share, (column * CELL, row * CELL)
    return best


@routine
def _on_walls(rays: np.ndarray, columns: Columns, x: float, y: float, z: float, trusted: int) -> float:
    patches, met = columns.patches, 0.0
    for k in range(len(rays)):
        m = nearest_patch(columns, x + rays[k, 0], y + rays[k, 1], z, rays[k, 2], rays[k, 3])
        if 0 <= m < trusted:
            east, north = x + rays[k, 0] - patches[m, X], y + rays[k, 1] - patches[m, Y]
            met += max(1 - ((east * patches[m, NORMAL_X] + north * patches[m, NORMAL_Y]) / (2 * ON_WALL)) ** 2, 0.0)
    return met / len(rays)


@routine
def _at_odds(rays: np.ndarray, columns: Columns, x: float, y: float, z: float) -> float:
    """The share that end in open floor, or pass through a sure wall."""
    count = 0
    for k in range(len(rays)):
        length = math.hypot(rays[k, 0], rays[k, 1])
        odd = in_open_floor(columns, x + rays[k, 0], y + rays[k, 1], z)
        before = -(rays[k, 0] * rays[k, 2] + rays[k, 1] * rays[k, 3])
        for step in range(1, 0 if odd else int(length * (1 - 0.5 / max(before, 0.5)) / CELL)):
            at_x, at_y = x + rays[k, 0] * step * CELL / length, y + rays[k, 1] * step * CELL / length
            cell = f.cell_at(columns, at_x, at_y)
            if columns.first_patch[cell] and columns.blocks[cell, 0, f.WEIGHT] > f.SURE_BLOCK / 2:
                odd |= columns.blocks[cell, 0, f.LOW] < z + 1 and columns.blocks[cell, 0, f.HIGH] > z + 1.5
        count += odd
    return count / len(rays)
