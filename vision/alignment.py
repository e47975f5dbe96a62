"""Lays a scan on the map so far, and its texture on the last scan."""

import math
from typing import NamedTuple

import numpy as np

from ..contract.kernels import helper, kernel
from . import scan as s
from .camera import Camera, Placement
from .grid import NORMAL_X, NORMAL_Y, WEIGHT, Layers, X, Y, nearest_patch
from .squares import accumulate, solve

DEPTH, LIGHT, CONTRAST, ERROR, FACING, SKEW = range(6)
"""Columns of a panorama."""
HEADING_STEP = math.radians(0.6)
ITERATIONS, SLIDE_AFTER, SLIDES = 6, 1, 14


class Pair(NamedTuple):
    """This frame's scan and panorama, and the last frame's panorama and pose."""

    scan: np.ndarray
    now: np.ndarray
    before: np.ndarray
    camera: Camera
    last: Placement


class Doubt(NamedTuple):
    """Standard errors of a guess, in metres and radians."""

    place: float
    yaw: float


@kernel
def panorama(scan: np.ndarray) -> np.ndarray:
    """What is kept of a scan for the next frame. Local contrast along the walls ignores flashes and light."""
    rays = len(scan)
    sums, view, facing = np.zeros(rays + 1), np.zeros((rays, SKEW + 1)), 0.0
    for k in range(rays):
        sums[k + 1] = sums[k] + scan[k, s.RED] + scan[k, s.GREEN] + scan[k, s.BLUE]
    for k in range(rays):
        if scan[k, s.SEGMENT]:
            narrow = min(max(int(0.02 * rays / scan[k, s.AHEAD]), 1), k, rays - 1 - k)
            wide = min(max(int(0.15 * rays / scan[k, s.AHEAD]), 5), k, rays - 1 - k)
            near = (sums[k + narrow + 1] - sums[k - narrow]) / (2 * narrow + 1)
            around = (sums[k + wide + 1] - sums[k - wide]) / (2 * wide + 1)
            if k == 0 or scan[k, s.SEGMENT] != scan[k - 1, s.SEGMENT]:
                facing = math.atan2(-scan[k, s.NORMAL_Y], -scan[k, s.NORMAL_X])
            contrast = (near - around) / (around + 10)
            view[k] = scan[k, s.AHEAD], near, contrast, scan[k, s.ERROR], facing, scan[k, s.SKEW]
    return view


@helper
def _relative(last: Placement, x: float, y: float, yaw: float) -> tuple[float, float, float, float]:
    cos, sin = math.cos(last[2]), math.sin(last[2])
    dx, dy = x - last[0], y - last[1]
    return dx * cos + dy * sin, dy * cos - dx * sin, math.cos(yaw - last[2]), math.sin(yaw - last[2])


@helper
def _then(pair: Pair, k: int, move: tuple[float, float, float, float]) -> tuple[float, float, float]:
    """Ray k's point in the last frame: ahead, left, and the ray, with its fraction, that saw it, or else -1."""
    scan, camera, (x, y, cos, sin) = pair.scan, pair.camera, move
    ahead = x + scan[k, s.AHEAD] * cos - scan[k, s.LEFT] * sin
    left = y + scan[k, s.AHEAD] * sin + scan[k, s.LEFT] * cos
    if ahead < 0.1 or not scan[k, s.SEGMENT]:
        return ahead, left, -1.0
    ray = (camera.middle + 0.5 - left / ahead * camera.focal) * len(scan) / (2 * camera.middle + 1) - 0.5
    seen = 1 <= ray < len(scan) - 2 and pair.before[int(ray), DEPTH] and pair.before[int(ray) + 1, DEPTH]
    return ahead, left, ray if seen else -1.0


@kernel
def coarse_heading(pair: Pair, guess: Placement, most_turn: float, doubt: float) -> float:
    """Try every turn that was possible, for the one that lays this scan best on the last."""
    now, before, last, step = pair.now, pair.before, pair.last, HEADING_STEP
    best, best_cost = guess[2], 1e9
    lowest = math.floor((last[2] - most_turn - guess[2]) / step)
    for turn in range(min(lowest, 0), max(lowest + int(2 * most_turn / step) + 2, 1)):
        yaw = guess[2] + turn * step
        move, cost, compared = _relative(last, guess[0], guess[1], yaw), 0.0, 2
        for k in range(0, len(now), 4):
            ahead, _, ray = _then(pair, k, move)
            if ray >= 0:
                at = int(ray + 0.5)
                slack = 0.15 + 0.03 * ahead + 3 * (now[k, ERROR] + before[at, ERROR])
                miss = min(abs(before[at, DEPTH] - ahead) / slack, 1.0)
                miss += 0.3 * min(abs(before[at, CONTRAST] - now[k, CONTRAST]) / 0.08, 1.0)
                cost += (miss - 0.5) * min(ahead / 1.5, 1.0) ** 3  # on a near wall, a slide looks like a turn
                slack = 0.06 + 6 * (now[k, SKEW] + before[at, SKEW])
                askew = abs(now[k, FACING] + yaw - last[2] - before[at, FACING])
                cost += (min(askew / slack, 1.0) - 1) * (0.05 / slack) ** 2
                compared += 1
        cost = cost / compared + 0.01 * min((turn * step / (doubt + step)) ** 2, 12.0)
        if cost < best_cost:
            best, best_cost = yaw, cost
    return best


@kernel
def refine(pair: Pair, layers: Layers, guess: Placement, heading: float, doubt: Doubt) -> tuple[Placement, float]:
    """Robust Gauss-Newton, with the yaw's variance. Texture holds the pose where flat walls leave it free to slide."""
    x, y, yaw = guess[0], guess[1], heading
    matched, system = np.full(len(pair.scan), -1), np.zeros((3, 4))
    moved = math.hypot(x - pair.last[0], y - pair.last[1]) + doubt.place
    for iteration in range(ITERATIONS):
        system[:] = 0
        accumulate(system, 1.0, 0.0, 0.0, x - guess[0], doubt.place**-2)
        accumulate(system, 0.0, 1.0, 0.0, y - guess[1], doubt.place**-2)
        accumulate(system, 0.0, 0.0, 1.0, yaw - guess[2], doubt.yaw**-2)
        _add_walls(system, pair.scan, layers, (x, y, yaw), matched, iteration in (0, 2), 0.25 * 0.5**iteration)
        xx, xy, yy = system[0, 0], system[0, 1], system[1, 1]
        if iteration > SLIDE_AFTER:
            _add_texture(system, pair, (x, y, yaw), moved)
        step = solve(system)
        x, y, yaw = x + step[0], y + step[1], yaw + step[2]
        if iteration == SLIDE_AFTER:
            looseness = ((xx + yy) / 2 - math.hypot((xx - yy) / 2, xy)) ** -0.5
            if looseness > 0.01:
                x, y = _slide(pair, (x, y, yaw), math.atan2(2 * xy, xx - yy) / 2 + math.pi / 2, looseness)
    return ((x, y, yaw), 1 / system[2, 2]) if math.isfinite(x + y + yaw) else (guess, doubt.yaw**2)


@kernel
def _add_walls(
    system: np.ndarray, scan: np.ndarray, layers: Layers, pose: Placement, matched: np.ndarray, rematch: bool,
    lenience: float,
) -> None:  # fmt: skip
    patches, (x, y, yaw) = layers.patches, pose
    cos, sin = math.cos(yaw), math.sin(yaw)
    for k in range(0, len(scan), 2):
        if not scan[k, s.SEGMENT]:
            continue
        ahead, left, error = scan[k, s.AHEAD], scan[k, s.LEFT], scan[k, s.ERROR]
        dx, dy = ahead * cos - left * sin, ahead * sin + left * cos
        if rematch:
            normal_x = scan[k, s.NORMAL_X] * cos - scan[k, s.NORMAL_Y] * sin
            normal_y = scan[k, s.NORMAL_X] * sin + scan[k, s.NORMAL_Y] * cos
            matched[k] = nearest_patch(layers, x + dx, y + dy, normal_x, normal_y)
        m = matched[k]
        if m >= 0:
            normal_x, normal_y = patches[m, NORMAL_X], patches[m, NORMAL_Y]
            off = (x + dx - patches[m, X]) * normal_x + (y + dy - patches[m, Y]) * normal_y
            noise = 0.01 + 0.002 * ahead + _shared_error(scan, k) + 0.002 / math.sqrt(patches[m, WEIGHT])
            trust = 1 / (1 + (off / (lenience + 0.01 + 0.002 * ahead + 2 * error)) ** 2)
            accumulate(system, normal_x, normal_y, normal_y * dx - normal_x * dy, off, (trust / noise) ** 2)


@helper
def _shared_error(scan: np.ndarray, k: int) -> float:
    """A wall's rays all err together, so each counts for less."""
    return scan[k, s.ERROR] * math.sqrt(scan[k, s.SIBLINGS] / 4)


@kernel
def _add_texture(system: np.ndarray, pair: Pair, pose: Placement, moved: float) -> None:
    scan, before, move = pair.scan, pair.before, _relative(pair.last, pose[0], pose[1], pose[2])
    cos, sin, last_cos, last_sin = math.cos(pose[2]), math.sin(pose[2]), math.cos(pair.last[2]), math.sin(pair.last[2])
    focal = pair.camera.focal * len(scan) / (2 * pair.camera.middle + 1)
    for k in range(0, len(scan), 2):
        ahead, left, ray = _then(pair, k, move)
        at = int(ray)
        if ray >= 0 and abs(before[at, DEPTH] - ahead) < 0.2 + 0.05 * ahead + 3 * scan[k, s.ERROR]:
            slope = before[at + 1, CONTRAST] - before[at, CONTRAST]
            off = before[at, CONTRAST] + slope * (ray - at) - pair.now[k, CONTRAST]
            by_ahead, by_left = slope * focal * left / ahead**2, -slope * focal / ahead
            by_x, by_y = by_ahead * last_cos - by_left * last_sin, by_ahead * last_sin + by_left * last_cos
            dx, dy = scan[k, s.AHEAD] * cos - scan[k, s.LEFT] * sin, scan[k, s.AHEAD] * sin + scan[k, s.LEFT] * cos
            parallax_error = focal * moved * (_shared_error(scan, k) + 4 * before[at, ERROR]) / ahead**2
            noise, trust = 0.04 + 0.01 * ahead + abs(slope) * parallax_error, 1 / (1 + (off / 0.05) ** 2)
            accumulate(system, by_x, by_y, by_y * dx - by_x * dy, off, (trust / noise) ** 2)


@kernel
def _slide(pair: Pair, pose: Placement, direction: float, looseness: float) -> tuple[float, float]:
    """Try places along a line, for the one where the textures agree. They repeat, so the nearer is favoured."""
    best, best_cost = (pose[0], pose[1]), 1e9
    for step in range(-SLIDES, SLIDES + 1):
        sigmas = 3.0 * step / SLIDES
        x, y = pose[0] + sigmas * looseness * math.cos(direction), pose[1] + sigmas * looseness * math.sin(direction)
        move, cost, compared = _relative(pair.last, x, y, pose[2]), 0.0, 1
        for k in range(0, len(pair.scan), 3):
            _, _, ray = _then(pair, k, move)
            if ray >= 0:
                then, now = pair.before[int(ray + 0.5)], pair.now[k]
                cost += min(abs(then[CONTRAST] - now[CONTRAST]) / 0.08, 1.0)
                cost += min(abs(then[LIGHT] - now[LIGHT]) / (0.1 * now[LIGHT] + 1), 1.0)
            else:
                cost += 0.9 if pair.now[k, DEPTH] else 0.0
            compared += pair.now[k, DEPTH] > 0
        cost = cost / compared + 0.025 * sigmas**2
        if cost < best_cost:
            best, best_cost = (x, y), cost
    return best
