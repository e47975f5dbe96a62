"""A body that runs into a wall slides along it. So near, the picture moves too fast to follow without that hint."""

import math

import numpy as np

from ...contract.kernels import kernel
from ...world import floors as f
from ...world.floors import CELL, Columns
from ...world.geometry import Point, Spot
from ...world.squares import Step
from ...world.walls import NORMAL_X, NORMAL_Y, STOREY, WEIGHT, X, Y, Z
from ..camera import Viewpoint
from ..observation import Scenery
from . import scan as s
from .picture import Before, Shot, misfit

CORNERED, BESIDE = 1.5, 0.3
"""Radii within which a wall may stop a body, which may be square; and metres of wall that a patch stands for."""
THROUGH_PRICE = 0.1
"""By how much better a move into a wall must fit the picture, to be believed."""
NEAR, INWARD = 2.0, 0.08
"""Metres: of depth; and of a move into a wall, that a poor sight of its direction does not explain."""


def slide(
    columns: Columns, shot: Shot, scan: np.ndarray, last: tuple[Shot, Viewpoint], pose: Step, velocity: Point
) -> tuple[Step, Point]:
    """What the walls leave of a foretold pose and velocity, unless the picture says otherwise."""
    (earlier, eye), radius = last, columns.build.radius
    move, before = (pose[0] - eye.x, pose[1] - eye.y), Before(earlier.scenery, eye)
    for _ in range(2):  # a corner has two
        wall = _wall_met(columns, eye[:3], move)
        if wall[2] == math.inf or not shows_wall(shot.scenery, pose[2], wall):
            wall = _wall_seen(scan, pose[2], move, radius)
        if wall[2] == math.inf:
            break
        move = _along(move, wall[:2])
        slid = (eye.x + move[0], eye.y + move[1], *pose[2:])
        costs = [misfit(shot.points[-1], earlier.pictures[-1], before, each) for each in (pose, slid)]
        if costs[1] - costs[0] > THROUGH_PRICE * (wall[2] < radius):
            break
        pose, velocity = slid, _along(velocity, wall[:2])
    return pose, velocity


@kernel
def _wall_met(columns: Columns, spot: Spot, move: Point) -> tuple[float, float, float]:
    """The normal of the nearest mapped wall that a move heads into, and the metres left to it; infinite if none."""
    patches, reach = columns.patches, CORNERED * columns.build.radius
    (x, y), cells, met = (spot[0] + move[0], spot[1] + move[1]), int(reach / CELL) + 1, (0.0, 0.0, np.inf)
    for dy in range(-cells, cells + 1):
        for dx in range(-cells, cells + 1):
            k = columns.first_patch[f.find(columns, f.index_of(x) + dx, f.index_of(y) + dy)] - 1
            while k >= 0:
                east, north, out_x, out_y = (
                    x - patches[k, X],
                    y - patches[k, Y],
                    patches[k, NORMAL_X],
                    patches[k, NORMAL_Y],
                )
                gap, inward = east * out_x + north * out_y, -move[0] * out_x - move[1] * out_y
                facing = inward > 0.002 and gap + inward > 0 and abs(east * out_y - north * out_x) < BESIDE
                if (
                    facing
                    and gap < min(reach, met[2])
                    and patches[k, WEIGHT] > 0
                    and abs(patches[k, Z] - spot[2]) < STOREY
                ):
                    length = math.hypot(out_x, out_y)
                    met = (out_x / length, out_y / length, gap)
                k = columns.next_patch[k] - 1
    return met


@kernel
def shows_wall(scenery: Scenery, yaw: float, wall: tuple[float, float, float]) -> bool:
    """Whether the view has a wall of `_wall_met`, and so near. The map may have a door there that has opened."""
    depth, camera, (out_x, out_y, gap) = scenery.depth, scenery.camera, wall
    ahead, left = -out_x * math.cos(yaw) - out_y * math.sin(yaw), out_x * math.sin(yaw) - out_y * math.cos(yaw)
    row, metres, due, shown = depth[len(depth) // 2], max(gap, 0.0) + 0.25, 0, 0
    for u in range(0, len(row), max(len(row) // 32, 1)):
        closing = ahead + left * (camera.middle - u) / camera.focal
        if closing * NEAR > metres:
            due, shown = due + 1, shown + (row[u] < metres / closing + 0.35)
    return due >= 4 and shown >= 0.75 * due


@kernel
def _wall_seen(scan: np.ndarray, yaw: float, move: Point, radius: float) -> tuple[float, float, float]:
    """As `_wall_met`, by the view alone: the wall that fills most of it."""
    met, most = (0.0, 0.0, np.inf), len(scan) / 3
    for k in range(0, len(scan), 8):
        ahead, left = scan[k, s.NORMAL_X], scan[k, s.NORMAL_Y]
        gap = -scan[k, s.AHEAD] * ahead - scan[k, s.LEFT] * left
        out_x, out_y = ahead * math.cos(yaw) - left * math.sin(yaw), ahead * math.sin(yaw) + left * math.cos(yaw)
        inward = -move[0] * out_x - move[1] * out_y
        if scan[k, s.SEGMENT] and scan[k, s.SIBLINGS] > most and gap < CORNERED * radius and inward > INWARD:
            met, most = (out_x, out_y, gap - inward), scan[k, s.SIBLINGS]
    return met


def _along(vector: Point, normal: Point) -> Point:
    """What is left of a move or a velocity that a wall stops."""
    inward = min(vector[0] * normal[0] + vector[1] * normal[1], 0.0)
    return vector[0] - inward * normal[0], vector[1] - inward * normal[1]
