"""Robust Gauss-Newton on the controls' guess, the map's walls and the picture; and the floor's word on height."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...contract.arrays import median
from ...contract.kernels import helper, kernel, routine
from ...world import floors as f
from ...world.floors import Columns
from ...world.geometry import Point
from ...world.squares import Step, accumulate, solve
from ...world.walls import NORMAL_X, NORMAL_Y, WEIGHT, X, Y, nearest_patch
from ..camera import Viewpoint, unproject
from ..observation import Scenery
from . import scan as s
from .picture import Before, Overlap, Shot, add_picture, misfit, overlap
from .planes import add_planes, plane_points, share_on_planes

TURN_STEP = math.radians(1.0)
LEVELS = (2, 2, 2, 1, 1, 1, 0, 0, 0)
"""Which picture each round goes by."""
BESIDE_PLANES = 0.15
"""How much the picture counts where planes are exact, since a game may write on it."""
REACHES, ON_PLANES = (0.06, 1.0), 0.8
"""Metres from the guess at which planes are sought, in turn; and the share of their points that is enough."""
NEAR_PLANE, FEW_POINTS = 0.2, 60
JERK, JERKS, JERK_PRICE = 0.025, 12, 0.12
"""Metres between the heights that are tried; how many each way; and by how much better one must fit."""
SAME_FLOOR, BROAD, SHAFT = 0.12, 3.5, 3.2
"""Metres: within which a floor is where the map has it; across which one is no lift; and that a lift may reach."""


class Guess(NamedTuple):
    """A pose of x, y, yaw and height, with standard errors in metres and radians. A height with none is final."""

    pose: Step
    place: float
    yaw: float
    height: float


class Fit(NamedTuple):
    pose: Step
    looseness: float
    """The standard error of the place, in the direction that the walls hold least."""
    yaw_variance: float
    on_walls: float
    """The share of the scan's walls that lie on the map's."""
    on_planes: float
    """The share of the points on planes that lie near the last frame's; 1 if there are too few to tell."""


Pictures = tuple[np.ndarray, ...]


@helper
def _begin(system: np.ndarray, guess: Guess, pose: Step, settling: bool) -> None:
    """The controls foretell a move either closely or, after a bump, not at all.

    So at first they hardly count; and then the more, the nearer sight has come out to them.
    """
    system[:] = 0
    off = math.hypot(pose[0] - guess.pose[0], pose[1] - guess.pose[1])
    place = math.hypot(0.3 * guess.place, min(off, 9 * guess.place)) if settling else 2 * guess.place
    for axis, doubt in enumerate((place, place, guess.yaw, guess.height + 1e-5)):
        system[axis, axis], system[axis, 4] = doubt**-2, (guess.pose[axis] - pose[axis]) * doubt**-2


@routine
def _add_walls(
    system: np.ndarray, scan: np.ndarray, columns: Columns, pose: Step, matched: np.ndarray, turn: int
) -> float:
    """Returns the share of the walls that lie on the map's."""
    patches, cos, sin, lenience = columns.patches, math.cos(pose[2]), math.sin(pose[2]), 0.25 * 0.5 ** min(turn, 5)
    tried, fitting = 1e-9, 0
    for k in range(0, len(scan), 2):
        if not scan[k, s.SEGMENT]:
            continue
        ahead, left, error = scan[k, s.AHEAD], scan[k, s.LEFT], scan[k, s.ERROR]
        dx, dy, tried = ahead * cos - left * sin, ahead * sin + left * cos, tried + 1
        if turn in (0, 2):
            normal_x = scan[k, s.NORMAL_X] * cos - scan[k, s.NORMAL_Y] * sin
            normal_y = scan[k, s.NORMAL_X] * sin + scan[k, s.NORMAL_Y] * cos
            matched[k] = nearest_patch(columns, pose[0] + dx, pose[1] + dy, pose[3], normal_x, normal_y)
        m = matched[k]
        if m >= 0:
            normal_x, normal_y = patches[m, NORMAL_X], patches[m, NORMAL_Y]
            off = (pose[0] + dx - patches[m, X]) * normal_x + (pose[1] + dy - patches[m, Y]) * normal_y
            shared = error * math.sqrt(scan[k, s.SIBLINGS] / 4)  # a wall's rays all err together
            noise, near = (
                0.01 + 0.002 * ahead + shared + 0.002 / math.sqrt(patches[m, WEIGHT]),
                0.01 + 0.002 * ahead + 2 * error,
            )
            trust, fitting = 1 / (1 + (off / (lenience + near)) ** 2), fitting + (abs(off) < 0.03 + 2 * near)
            accumulate(system, (normal_x, normal_y, normal_y * dx - normal_x * dy, 0.0), off, (trust / noise) ** 2)
    return fitting / tried


@routine
def _settle(system: np.ndarray, pose: Step, on_walls: float) -> Fit:
    xx, xy, yy, yaw_weight = system[0, 0], system[0, 1], system[1, 1], system[2, 2]
    xx, xy, yy = (
        xx - system[0, 2] ** 2 / yaw_weight,
        xy - system[0, 2] * system[1, 2] / yaw_weight,
        yy - system[1, 2] ** 2 / yaw_weight,
    )
    step, looseness = solve(system), ((xx + yy) / 2 - math.hypot((xx - yy) / 2, xy)) ** -0.5
    if not math.isfinite(step[0] + step[1] + step[2] + step[3]):
        return Fit(pose, np.inf, 1 / yaw_weight, 0.0, 1.0)
    return Fit(
        (pose[0] + step[0], pose[1] + step[1], pose[2] + step[2], pose[3] + step[3]),
        looseness,
        1 / system[2, 2],
        on_walls,
        1.0,
    )


@kernel
def fit_walls(scan: np.ndarray, columns: Columns, guess: Guess) -> Fit:
    """The fast case, which is enough where known walls hold the pose every way."""
    matched, system, fit = np.full(len(scan), -1), np.zeros((4, 5)), Fit(guess.pose, 0.0, 0.0, 0.0, 1.0)
    for turn in (0, 2, 3, 5):
        _begin(system, guess, fit.pose, turn > 2)
        fit = _settle(system, fit.pose, _add_walls(system, scan, columns, fit.pose, matched, turn))
    return fit


@kernel
def fit_all(
    scan: np.ndarray, columns: Columns, guess: Guess, points: Pictures, pictures: Pictures, before: Before
) -> Fit:
    """`points` are this frame's: for each of the last one's `pictures`, and then any that lie on planes.

    A flight of stairs fits itself at every step. So planes are sought far from the guess only if they miss near it.
    """
    matched, system, planes = np.full(len(scan), -1), np.zeros((4, 5)), points[-1]
    best, most = Fit(guess.pose, 0.0, 0.0, 0.0, 1.0), -1.0
    for reach in REACHES:
        fit, share = Fit(guess.pose, 0.0, 0.0, 0.0, 1.0), 1.0
        for turn, level in enumerate(LEVELS):
            _begin(system, guess, fit.pose, turn > 4)
            start, some = fit.pose, planes[turn % 2 :: 2] if turn < 7 else planes[::1]
            if not len(planes) or turn > 2:
                add_picture(
                    system, points[level], pictures[level], before, start, BESIDE_PLANES if len(planes) else 1.0
                )
            share = add_planes(system, some, before, start, reach * 0.5**turn)
            fit = _settle(system, start, _add_walls(system, scan, columns, start, matched, turn))
        best, most = (fit, share) if share > most + 0.08 else (best, most)
        if most > ON_PLANES:
            break
    near = add_planes(system, planes[::1], before, best.pose, NEAR_PLANE) if len(planes) >= FEW_POINTS else 1.0
    return Fit(best.pose, best.looseness, best.yaw_variance, best.on_walls, near)


def fit_best(
    scan: np.ndarray, columns: Columns, guesses: Sequence[Guess], shot: Shot, last: Shot, eye: Viewpoint
) -> tuple[Fit, Overlap]:
    """From the guess that lays most of this frame's planes on the last one's; in a near tie, from the first."""
    before, planes = Before(last.scenery, eye), plane_points(shot.scenery, shot.tilt)
    fits = [fit_all(scan, columns, guess, (*shot.points, planes), last.pictures, before) for guess in guesses]
    fit = max(fits, key=lambda fit: share_on_planes(planes, before, fit.pose) + 0.01 * (fit is fits[0]))
    return fit, overlap(shot.scenery, shot.tilt, before, fit.pose)


@kernel
def improve(
    points: np.ndarray, picture: np.ndarray, before: Before, guess: Guess, turns: np.ndarray, prices: Point
) -> Guess:
    """Try what else may have happened: another turn, then a blow or a stop, then a step up or a fall.

    `turns` holds the most that was possible, then the yaws that late controls would explain. `prices` are for
    another turn, and for each metre of another move.
    """
    (x, y, yaw, z), last = guess.pose, before.eye
    least, best = misfit(points, picture, before, guess.pose), guess.pose
    first = math.floor((last.yaw - turns[0] - yaw) / TURN_STEP)
    sweep = yaw + TURN_STEP * np.arange(min(first, 0), max(first + int(2 * turns[0] / TURN_STEP) + 2, 1))
    for k, other in enumerate(np.concatenate((turns[1:], sweep))):
        odd = 1.0 if k < len(turns) - 1 else ((other - yaw) / (guess.yaw + TURN_STEP)) ** 2
        price = min(prices[0] * odd, 0.11 + prices[0])
        cost = misfit(points, picture, before, (x, y, other, z)) + price if price < least else np.inf
        least, best = (cost, (x, y, other, z)) if cost < least else (least, best)
    turned, dx, dy, reach = best[2], x - last.x, y - last.y, 2 * guess.place + 0.03
    least = misfit(points, picture, before, best) if turned != yaw else least
    for way in range(13):
        angle = math.atan2(dy, dx) + way * math.pi / 4
        if way < 8:  # a shove
            pose = (x + reach * math.cos(angle), y + reach * math.sin(angle), turned, z)
        else:  # a stop, a slowing, or a slide along a wall
            along, across = ((0.0, 0.0), (0.35, 0.0), (0.7, 0.0), (0.5, 0.5), (0.5, -0.5))[way - 8]
            pose = (last.x + along * dx - across * dy, last.y + along * dy + across * dx, turned, z)
        price = 0.02 + 0.01 * (way < 8) + prices[1] * math.hypot(pose[0] - x, pose[1] - y)
        cost = misfit(points, picture, before, pose) + price if price < least else np.inf
        least, best = (cost, pose) if cost < least else (least, best)
    level, least = best, misfit(points, picture, before, best)
    for rise in (last.z - z, 0.08, -0.08, 0.18, -0.18, 0.3, -0.3):
        pose = (level[0], level[1], level[2], z + rise * (guess.height > 0))
        cost = misfit(points, picture, before, pose) + 0.02
        least, best = (cost, pose) if cost < least else (least, best)
    place = max(guess.place, math.hypot(best[0] - x, best[1] - y) / 2)
    return Guess(best, place, guess.yaw if abs(turned - yaw) < 2 * guess.yaw else max(guess.yaw, 0.02), guess.height)


@kernel
def carried(points: np.ndarray, picture: np.ndarray, before: Before, pose: Step) -> Step:
    """For a body at rest: the height that was foretold, the last one, or that to which a lift has suddenly taken it."""
    best, least = pose, misfit(points, picture, before, pose)
    for k in range(-JERKS, JERKS + 1):
        other = (pose[0], pose[1], pose[2], before.eye.z + k * JERK)
        if k == 0 or least > JERK_PRICE:
            cost = misfit(points, picture, before, other) + JERK_PRICE * (k != 0)
            best, least = (other, cost) if cost < least else (best, least)
    return best


@kernel
def floor_offset(scenery: Scenery, columns: Columns, eye: Viewpoint, shafts: np.ndarray) -> float:
    """How much higher the map has the floor in view; NaN if it cannot tell.

    A floor that is far from where the map has it has moved, unless it is broad; or unless depth is coarse enough for
    the height to have slipped, and the floor underfoot is as far off. Where no floor lies above another, the map's
    counts however far off it is. A floor near one of the `shafts`, which are rows of x and y, may be at any height.
    """
    depth, camera, cos, sin = scenery.depth, scenery.camera, math.cos(eye.yaw), math.sin(eye.yaw)
    storeyed = columns.build.storey < np.inf
    apart, rows, count = max(len(depth) // 30, 1), np.empty((400, 3)), 0
    for v in range(len(depth) - 1, apart, -apart * 3 // 2):
        for u in range(depth.shape[1] // 32, depth.shape[1], max(depth.shape[1] // 16, 1)):
            ahead, left, up = unproject(camera, eye.tilt, u, v, depth[v, u])
            farther, _, higher = unproject(camera, eye.tilt, u, v - apart, depth[v - apart, u])
            level = abs(higher - up) < 0.02 + 0.4 * scenery.grain and farther > ahead + 0.04 and up < -0.3
            if level and 0 < ahead < 9 and count < len(rows) and not scenery.is_thing[scenery.owner[v, u]]:
                x, y = eye.x + ahead * cos - left * sin, eye.y + ahead * sin + left * cos
                cell, shaft = f.cell_at(columns, x, y), False
                for k in range(len(shafts)):
                    shaft |= math.hypot(x - shafts[k, 0], y - shafts[k, 1]) < SHAFT
                slot = f.nearest_floor(columns, cell, eye.z + camera.eye + up if storeyed else np.nan, 2.5)
                if slot >= 0 and columns.floors[cell, slot, f.WEIGHT] > f.GUESS and columns.floors[cell, slot, f.SEEN]:
                    rows[count, 0] = columns.floors[cell, slot, f.HEIGHT] - eye.z - camera.eye - up
                    rows[count, 1], rows[count, 2] = ahead, left
                    count += not shaft
    offsets = rows[:count, 0].copy()
    near = offsets[np.abs(offsets) < SAME_FLOOR]
    if len(near) >= max(5, count // 4):
        return median(near)
    if count < 12:
        return np.nan
    offset, agreed, nearest, farthest, rightmost, leftmost = median(offsets), 0, np.inf, -np.inf, np.inf, -np.inf
    for k in range(count):
        if abs(offsets[k] - offset) < SAME_FLOOR:
            agreed, nearest, farthest = agreed + 1, min(nearest, rows[k, 1]), max(farthest, rows[k, 1])
            rightmost, leftmost = min(rightmost, rows[k, 2]), max(leftmost, rows[k, 2])
    broad = math.hypot(farthest - nearest, leftmost - rightmost) > BROAD
    underfoot = f.nearest_floor(columns, f.cell_at(columns, eye.x, eye.y), eye.z + offset, 2 * SAME_FLOOR)
    return offset if 4 * agreed >= 3 * count and (broad or (underfoot >= 0 and scenery.grain > 0)) else np.nan
