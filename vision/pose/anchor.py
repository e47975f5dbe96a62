"""Draws a pose that has slipped back to the walls that were mapped before it did. For a range that is guessed."""

import math
from collections import deque

import cv2
import numpy as np

from ...contract.kernels import kernel
from ...world.floors import CELL, Columns, find, index_of
from ...world.geometry import Point
from ...world.walls import NORMAL_X, NORMAL_Y, STOREY, WEIGHT, X, Y, Z
from ..camera import Viewpoint
from . import scan as s

REACH, RAYS, RANGE, SKEW = 10, 24, 8.0, 0.1
"""Cells by which the pose may be off; the rays that are tried; and the most metres and skew that they may have."""
SETTLED, KEPT, FIRM = 50, 0.85, 0.05
"""Looks after which a wall counts; the share of the votes that is kept from look to look; and a firm wall's weight."""
WORTH, MARGIN, LEAST_DOUBT, SLIPS, FADING = 1.2, 1.1, 0.15, 4.0, 0.998
"""Log-odds: that one look's votes may give; and by which another place must lead. Then metres that the pose is always
in doubt by; how much the filter understates its variance; and the share of that which is kept from look to look."""
_APART = CELL**2 * (np.mgrid[-REACH : REACH + 1, -REACH : REACH + 1] ** 2).sum(axis=0)


class Anchor:
    """The newest walls were mapped from the pose as it is, and could only agree with it. So they have no vote."""

    def __init__(self) -> None:
        self._votes, self._variance = np.zeros(_APART.shape, np.float32), 0.0
        self._counts = deque([0], maxlen=SETTLED)

    def correction(self, scan: np.ndarray, columns: Columns, eye: Viewpoint, slack: float) -> Point:
        """Metres east and north. `slack` is the variance that the last step has added."""
        self._counts.append(int(columns.counts[1]))
        self._variance = FADING * self._variance + SLIPS * slack
        self._votes = KEPT * self._votes + _vote(scan, columns, eye, self._counts[0])
        odds = WORTH * self._votes - 2 * np.log1p(_APART / (LEAST_DOUBT**2 + self._variance) / 2)
        row, column = divmod(int(odds.argmax()), len(odds))
        if odds[row, column] < odds[REACH, REACH] + MARGIN:
            return 0.0, 0.0
        back = np.array([[1, 0, REACH - column], [0, 1, REACH - row]], np.float32)
        self._votes = cv2.warpAffine(self._votes, back, odds.shape, flags=cv2.INTER_NEAREST)
        return CELL * (column - REACH), CELL * (row - REACH)


@kernel
def _vote(scan: np.ndarray, columns: Columns, eye: Viewpoint, settled: int) -> np.ndarray:
    """For each shift of the pose, the share of the rays that would end on one of the first `settled` patches."""
    side, patches, cos, sin = 2 * REACH + 1, columns.patches, math.cos(eye.yaw), math.sin(eye.yaw)
    votes, own = np.zeros((side, side), np.float32), np.zeros((side + 2, side + 2), np.float32)
    for ray in range(RAYS):
        k = int((ray + 0.5) * len(scan) / RAYS)
        ahead, left = scan[k, s.AHEAD], scan[k, s.LEFT]
        if not scan[k, s.SEGMENT] or ahead > RANGE or scan[k, s.SKEW] > SKEW:
            continue
        x, y = eye.x + ahead * cos - left * sin, eye.y + ahead * sin + left * cos
        out_x = scan[k, s.NORMAL_X] * cos - scan[k, s.NORMAL_Y] * sin
        out_y = scan[k, s.NORMAL_X] * sin + scan[k, s.NORMAL_Y] * cos
        own[:], blur = 0, (0.2 + 0.04 * ahead) ** -2
        for row in range(side):
            for column in range(side):
                n = columns.first_patch[find(columns, index_of(x) + column - REACH, index_of(y) + row - REACH)] - 1
                while n >= 0:
                    facing = patches[n, NORMAL_X] * out_x + patches[n, NORMAL_Y] * out_y
                    if n < settled and facing > 0.94 and abs(patches[n, Z] - eye.z) < STOREY:
                        firm = patches[n, WEIGHT] / (patches[n, WEIGHT] + FIRM)
                        for v in range(row, row + 3):
                            for u in range(column, column + 3):
                                off = (x + CELL * (u - 1 - REACH) - patches[n, X]) * out_x
                                off += (y + CELL * (v - 1 - REACH) - patches[n, Y]) * out_y
                                own[v, u] = max(own[v, u], firm / (1 + blur * off * off))
                    n = columns.next_patch[n] - 1
        votes += own[1:-1, 1:-1] / np.float32(RAYS)
    return votes
