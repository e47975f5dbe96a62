"""Where on the map a door or a switch might be. Only pushing tells."""

import math
from typing import NamedTuple

import numpy as np

from .grid import CELL, NORMAL_X, NORMAL_Y, WEIGHT, Grid

WIDTHS = (1.3, 4.6)
"""Metres."""


class Panel(NamedTuple):
    """The middle of a short, straight stretch of wall."""

    x: float
    y: float
    facing: float
    """Of its normal, in radians."""
    jambs: int
    """At how many of its ends another wall stands forward, as a door's frame does."""


def find_panels(grid: Grid) -> list[Panel]:
    patches = grid.patches[grid.patches[:, WEIGHT] > 0.05]
    places, normals = patches[:, :2], patches[:, NORMAL_X : NORMAL_Y + 1]
    free, panels = np.ones(len(patches), bool), []
    for k in np.argsort(-patches[:, WEIGHT], kind="stable").tolist():
        if not free[k]:
            continue
        normal, tangent = normals[k], np.array([-normals[k, 1], normals[k, 0]])
        off, along = (places - places[k]) @ normal, (places - places[k]) @ tangent
        in_line = np.flatnonzero((np.abs(off) < 0.15) & (normals @ normal > 0.95))
        in_line = in_line[np.argsort(along[in_line], kind="stable")]
        pieces = np.cumsum(np.diff(along[in_line], prepend=-np.inf) > 3 * CELL)
        piece = in_line[pieces == pieces[in_line == k].max(initial=0)]
        free[piece] = free[k] = False
        if len(piece) and WIDTHS[0] <= along[piece[-1]] - along[piece[0]] + CELL <= WIDTHS[1]:
            ends, forward = along[piece[[0, -1]]], (off > 0.1) & (off < 1.0)
            jambs = sum(
                bool((forward & (np.abs(along - end) < 0.6) & (inward * (normals @ tangent) > 0.7)).any())
                for end, inward in zip(ends, (1, -1), strict=True)
            )
            x, y = (places[k] + tangent * ends.mean()).tolist()
            panels.append(Panel(x, y, math.atan2(normal[1], normal[0]), jambs))
    return panels
