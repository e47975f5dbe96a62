"""Where on the map a door or a switch might be. Only pushing tells."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..contract.arrays import put, ranking
from ..contract.kernels import kernel, routine
from ..world.atlas import STAND_OFF, World
from ..world.floors import BLOCKED, CELL, HEIGHT, Columns, Floors, cell_at, floor_near, nearest_floor, probe
from ..world.links import DOOR
from ..world.things import SAME_HEIGHT, Thing
from ..world.walls import NORMAL_X, NORMAL_Y, STOREY, WEIGHT, X, Y, Z, nearest_patch
from .ground import floor_along

WIDTHS, IN_LINE, JAMB = (0.9, 4.6), 0.15, 0.4
"""Metres: of a panel; by which its patches may stand out; and by which a jamb does at least."""
NOOK = (1.0, 2.0, 2.1)
"""A panel ends a nook if, at the first two distances out from it, there are walls within the third to either side,
or just beyond its own ends."""
IN_A_NOOK = 1.75
FAINT = 0.05
"""The weight of a patch that does not count."""
STRETCH, LEAST_PATCHES = 3.0, 4
"""Metres of wall that one look takes in; and the patches of it that could hide something."""


class Stretch(NamedTuple):
    x: float
    y: float
    facing: float
    patches: np.ndarray
    """Their rows."""


def uninspected(world: World, within: float) -> list[Stretch]:
    """Wall that has not been seen squarely from within so many metres."""
    patches = world.floors.patches
    rows = np.flatnonzero((patches[:, WEIGHT] > 0) & (world.inspected < 1 / within))
    facings = np.arctan2(patches[rows, NORMAL_Y], patches[rows, NORMAL_X])
    keys = np.column_stack([patches[rows, :2] // STRETCH, np.rint(facings / (math.pi / 4)) % 8]) @ (1e6, 8, 1)
    order = np.argsort(keys, kind="stable")
    _, firsts, counts = np.unique(keys[order], return_index=True, return_counts=True)
    rows, kept = rows[order], counts >= LEAST_PATCHES
    if not kept.any():
        return []
    middles = np.add.reduceat(patches[rows, :2], firsts)[kept] / counts[kept, None]
    parts = (middles, facings[order[firsts[kept]]], firsts[kept], counts[kept])
    return [
        Stretch(x, y, facing, rows[first : first + count])
        for (x, y), facing, first, count in zip(*(part.tolist() for part in parts), strict=True)
    ]


def unknown_panels(floors: Floors, known: Sequence[Thing]) -> list[Thing]:
    """Short, straight stretches of wall, but for those with something `known` on them.

    Each one's `weight` counts the jambs at its ends; half for one that is only a lump. A nook has `IN_A_NOOK`.
    """
    rows, others = _panels(floors.columns), np.array([(*t.spot, t.facing) for t in known], float).reshape(-1, 4)
    dx, dy, dz, turn = np.moveaxis(others - rows[:, None, :4], 2, 0)
    cos, sin = np.cos(rows[:, 3:4]), np.sin(rows[:, 3:4])
    beside = (np.abs(dx * cos + dy * sin) < 0.7) & (np.abs(dy * cos - dx * sin) < np.minimum(rows[:, 4:5] / 2, 1.2))
    rows = rows[~(beside & (np.abs(dz) < SAME_HEIGHT) & (np.cos(turn) > 0.75)).any(axis=1)]
    return [
        Thing(0, DOOR, x, y, 0.0, z=z, facing=facing, width=width, weight=jambs)
        for x, y, z, facing, width, jambs in rows.tolist()
    ]


@kernel
def jambs_of(columns: Columns, x: float, y: float, z: float, facing: float) -> float:
    """As a panel's `weight`, for the wall at a place; -1 if that is too long for a panel, or is not mapped."""
    k = nearest_patch(columns, x, y, z, 0.95 * math.cos(facing), 0.95 * math.sin(facing))
    if k < 0:
        return -1.0
    width, jambs = _measure(columns, k, np.zeros(0, np.bool_))[4:]
    return jambs if width <= WIDTHS[1] else -1.0


@kernel
def settings_of(columns: Columns, walls: np.ndarray, trail: np.ndarray) -> np.ndarray:
    """For rows of x, y, facing and a patch: each wall's jambs, its metres from the trail, and of floor before it."""
    found = np.empty((len(walls), 3))
    for k in range(len(walls)):
        x, y, least = walls[k, 0], walls[k, 1], np.inf
        for n in range(len(trail)):
            least = min(least, (trail[n, 0] - x) ** 2 + (trail[n, 1] - y) ** 2)
        found[k, 0] = jambs_of(columns, x, y, columns.patches[int(walls[k, 3]), Z], walls[k, 2])
        cos, sin = math.cos(walls[k, 2]), math.sin(walls[k, 2])
        x, y = x + STAND_OFF * cos, y + STAND_OFF * sin
        z = floor_near(columns, x, y, columns.patches[int(walls[k, 3]), Z], 4 * STOREY)[0]
        found[k, 1], found[k, 2] = math.sqrt(least), floor_along(columns, (x, y, z), x + 13 * cos, y + 13 * sin)[0]
    return found


@kernel
def walls_round(columns: Columns, x: float, y: float, z: float) -> int:
    """In how many of eight directions a place has a wall as near as a nook's."""
    count = 0
    for way in range(8):
        cos, sin = math.cos(way * math.pi / 4), math.sin(way * math.pi / 4)
        for step in range(2, int(NOOK[2] / CELL) + 3):
            if probe(columns, cell_at(columns, x + step * CELL * cos, y + step * CELL * sin), z) == BLOCKED:
                count += 1
                break
    return count


@kernel
def _panels(columns: Columns) -> np.ndarray:
    weights = columns.patches[: columns.counts[1], WEIGHT]
    taken, rows, count = weights <= FAINT, np.empty((len(weights), 6)), 0
    for k in ranking(-weights):
        if not taken[k]:
            put(rows[count], _measure(columns, k, taken))
            count += WIDTHS[0] <= rows[count, 4] <= WIDTHS[1]
    return rows[:count]


@routine
def _measure(columns: Columns, k: int, taken: np.ndarray) -> tuple[float, float, float, float, float, float]:
    """The middle, facing, width and jambs of a patch's stretch. Marks the patches in it as `taken`."""
    patches, middle, width, jambs = columns.patches, 0.0, CELL, 0.0
    x, y, z, out_x, out_y = patches[k, X], patches[k, Y], patches[k, Z], patches[k, NORMAL_X], patches[k, NORMAL_Y]
    for side in (-1, 1):
        dx, dy, end, on = -side * out_y, side * out_x, 0.0, 0.0
        while on < end + 3 * CELL and end < WIDTHS[1] + 1:
            m, on = nearest_patch(columns, x + on * dx, y + on * dy, z, out_x, out_y), on + CELL / 2
            east, north = patches[m, X] - x, patches[m, Y] - y
            if m >= 0 and patches[m, WEIGHT] > FAINT and abs(east * out_x + north * out_y) < IN_LINE:
                end = max(end, east * dx + north * dy)
                if m < len(taken):
                    taken[m] = True
        walled = False
        for beyond in (0.25, 0.5, 0.75):
            at_x, at_y = x + (end + beyond) * dx + JAMB * out_x, y + (end + beyond) * dy + JAMB * out_y
            walled |= probe(columns, cell_at(columns, at_x, at_y), z) == BLOCKED
        at_x, at_y = x + (end + 0.2) * dx + JAMB * out_x, y + (end + 0.2) * dy + JAMB * out_y
        square = nearest_patch(columns, at_x, at_y, z, -dx, -dy) >= 0
        middle, width, jambs = middle + side * end / 2, width + end, jambs + (walled + square) / 2
    x, y = x - middle * out_y, y + middle * out_x
    cell = cell_at(columns, x + STAND_OFF * out_x, y + STAND_OFF * out_y)
    slot = nearest_floor(columns, cell, z, STOREY)
    z = float(columns.floors[cell, slot, HEIGHT]) if slot >= 0 else z
    sides = 0
    for out in NOOK[:2]:
        for side in (-1, 1):
            for step in range(int(max(NOOK[2], width / 2 + 0.5) / CELL)):
                at_x, at_y = x + out * out_x - side * step * CELL * out_y, y + out * out_y + side * step * CELL * out_x
                if probe(columns, cell_at(columns, at_x, at_y), z) == BLOCKED:
                    sides += step > 2
                    break
    return x, y, z, math.atan2(out_y, out_x), width, max(jambs, IN_A_NOOK * (sides == 4 and jambs >= 1))
