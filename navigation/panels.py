"""Where on the map a door or a switch might be. Only pushing tells."""

import math
from typing import NamedTuple

import numpy as np

from ..world.atlas import World
from ..world.floors import CELL, Floors
from ..world.links import DOOR
from ..world.things import Thing
from ..world.walls import NORMAL_X, NORMAL_Y, STOREY, WEIGHT, Z

WIDTHS = (1.3, 4.6)
"""Metres."""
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
    order, stretches = np.argsort(keys, kind="stable"), []
    for group in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
        if len(group) >= LEAST_PATCHES:
            x, y = patches[rows[group], :2].mean(axis=0).tolist()
            stretches.append(Stretch(x, y, float(facings[group[0]]), rows[group]))
    return stretches


def find_panels(floors: Floors) -> list[Thing]:
    """Short, straight stretches of wall. Each one's `weight` counts the walls that stand forward at its ends."""
    from scipy.spatial import KDTree  # slow to import

    patches = floors.patches[floors.patches[:, WEIGHT] > 0.05]
    free, panels, tree = np.ones(len(patches), bool), [], KDTree(patches[:, :2])
    for k in np.argsort(-patches[:, WEIGHT], kind="stable").tolist():
        if not free[k]:
            continue
        near = np.array(tree.query_ball_point(patches[k, :2], WIDTHS[1] + 1, return_sorted=True))
        near = near[np.abs(patches[near, Z] - patches[k, Z]) < STOREY]
        places, normals = patches[near, :2] - patches[k, :2], patches[near, NORMAL_X : NORMAL_Y + 1]
        normal = patches[k, NORMAL_X : NORMAL_Y + 1]
        tangent = np.array([-normal[1], normal[0]])
        off, along = places @ normal, places @ tangent
        in_line = np.flatnonzero((np.abs(off) < 0.15) & (normals @ normal > 0.95))
        in_line = in_line[np.argsort(along[in_line], kind="stable")]
        pieces = np.cumsum(np.diff(along[in_line], prepend=-np.inf) > 3 * CELL)
        piece = in_line[pieces == pieces[near[in_line] == k].max(initial=0)]
        free[near[piece]] = free[k] = False
        if len(piece) and WIDTHS[0] <= (width := float(along[piece[-1]] - along[piece[0]]) + CELL) <= WIDTHS[1]:
            ends, forward = along[piece[[0, -1]]], (off > 0.1) & (off < 1.0)
            jambs = sum(
                bool((forward & (np.abs(along - end) < 0.6) & (inward * (normals @ tangent) > 0.7)).any())
                for end, inward in zip(ends, (1, -1), strict=True)
            )
            x, y = (patches[k, :2] + tangent * ends.mean()).tolist()
            facing, z = math.atan2(normal[1], normal[0]), float(patches[k, Z])
            panels.append(Thing(0, DOOR, x, y, 0.0, z=z, facing=facing, width=width, weight=jambs))
    return panels
