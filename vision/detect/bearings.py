"""A Kalman filter for things whose bearing is seen closely, and whose range is only guessed.

As the bot moves, the bearings tell the range. A belief has five rows: x, y and the two speeds; then their covariance.
"""

import math
from typing import NamedTuple

import numpy as np

from ...contract.kernels import helper, kernel
from ...contract.things import Box
from ...world.geometry import Point


class Nature(NamedTuple):
    """How a kind moves. All but the last are standard deviations."""

    speed: float
    """Metres a second each way, before it has been watched."""
    swerve: float
    """By which that changes in a second."""
    wander: float
    """Metres by which it, or the bot's own place, strays in a second besides."""
    closing: float = 0.0
    """Metres a second at which it is taken at first to come at the bot."""


NATURES = {"enemy": Nature(3.0, 3.0, 0.4), "mate": Nature(3.0, 3.0, 0.4), "projectile": Nature(5.0, 0.7, 0.1, 10.0)}
AT_REST = Nature(0.0, 0.0, 0.4)
RANGING, PIXELS, OF_WIDTH, CUT = 0.13, 1.0, 0.08, 0.4
"""Errors of a sighting: the share of its range; and across, pixels and the share of its width, whole or cut off."""
GATE, UNLIKE = 16.0, 3.0
"""The squared standard errors within which a sighting continues a track; and what a change of kind adds."""
X, Y, BEARING, RANGE, ACROSS, ALONG = range(6)
"""Columns of a table of sightings: the eye's place; the thing's from there; and errors, as shares of the range."""


def sighting(eye: Point, place: Point, box: Box, focal: float, columns: int) -> tuple[float, ...]:
    dx, dy = place[0] - eye[0], place[1] - eye[1]
    share = CUT if box.x <= 0 or box.x + box.width >= columns else OF_WIDTH
    return *eye, math.atan2(dy, dx), math.hypot(dx, dy), (PIXELS + share * box.width) / focal, RANGING


@kernel
def first_belief(seen: np.ndarray) -> np.ndarray:
    belief, dx, dy = np.zeros((5, 4)), seen[RANGE] * math.cos(seen[BEARING]), seen[RANGE] * math.sin(seen[BEARING])
    belief[0, 0], belief[0, 1] = seen[X] + dx, seen[Y] + dy
    belief[1, 0], belief[1, 1], belief[2, 1] = _errors(seen, dx, dy)
    belief[2, 0] = belief[1, 1]
    return belief


@kernel
def rouse(belief: np.ndarray, seen: np.ndarray, speed: float, closing: float) -> None:
    """Forget its course, as it has turned out to be of another nature."""
    belief[0, 2], belief[0, 3] = -closing * math.cos(seen[BEARING]), -closing * math.sin(seen[BEARING])
    belief[3:], belief[1:, 2:] = 0.0, 0.0
    belief[3, 2] = belief[4, 3] = speed**2


@kernel
def foretell(belief: np.ndarray, seconds: float, swerve: float, wander: float) -> None:
    for axis in range(2):
        for k in range(4):
            belief[1 + axis, k] += seconds * belief[3 + axis, k]
    for axis in range(2):
        for row in range(5):
            belief[row, axis] += seconds * belief[row, 2 + axis]
        belief[1 + axis, axis] += wander**2 * seconds + swerve**2 * seconds**3 / 3
        belief[1 + axis, 2 + axis] += swerve**2 * seconds**2 / 2
        belief[3 + axis, axis] += swerve**2 * seconds**2 / 2
        belief[3 + axis, 2 + axis] += swerve**2 * seconds


@helper
def _errors(seen: np.ndarray, dx: float, dy: float) -> tuple[float, float, float]:
    """The covariance of a sighting of what lies so far from the eye."""
    along, across = seen[ALONG] ** 2, seen[ACROSS] ** 2
    return along * dx * dx + across * dy * dy, (along - across) * dx * dy, along * dy * dy + across * dx * dx


@helper
def _surprise(belief: np.ndarray, seen: np.ndarray) -> tuple[float, float, float, float, float]:
    """Their difference, and its inverse covariance.

    Both are taken along the believed bearing. Two rays from one place would otherwise meet at the eye.
    """
    dx, dy = belief[0, 0] - seen[X], belief[0, 1] - seen[Y]
    farther = math.log(seen[RANGE] / (math.hypot(dx, dy) + 1e-6))
    turn = (seen[BEARING] - math.atan2(dy, dx) + math.pi) % math.tau - math.pi
    xx, xy, yy = _errors(seen, dx, dy)
    xx, xy, yy = xx + belief[1, 0], xy + belief[1, 1], yy + belief[2, 1]
    spread = xx * yy - xy * xy
    return farther * dx - turn * dy, farther * dy + turn * dx, yy / spread, -xy / spread, xx / spread


@kernel
def correct(belief: np.ndarray, seen: np.ndarray) -> None:
    (dx, dy, xx, xy, yy), before = _surprise(belief, seen), belief.copy()
    for k in range(4):
        by_x, by_y = before[1, k] * xx + before[2, k] * xy, before[1, k] * xy + before[2, k] * yy
        belief[0, k] += by_x * dx + by_y * dy
        for other in range(4):
            belief[1 + k, other] -= by_x * before[1, other] + by_y * before[2, other]


@kernel
def pairing_costs(beliefs: np.ndarray, sightings: np.ndarray, unlike: np.ndarray) -> np.ndarray:
    """Indexed [sighting, belief], as is whether their kinds are `unlike`; infinite beyond the gate."""
    costs = np.empty(unlike.shape)
    for k in range(len(sightings)):
        for row in range(len(beliefs)):
            dx, dy, xx, xy, yy = _surprise(beliefs[row], sightings[k])
            off = xx * dx * dx + 2 * xy * dx * dy + yy * dy * dy + UNLIKE * unlike[k, row]
            costs[k, row] = off - math.log(xx * yy - xy * xy) if off < GATE else np.inf
    return costs
