"""Pose by sight: each scan is fitted to the map so far, and its texture to the last scan.

The controls that were sent only say where to start looking.
"""

import math

import numpy as np
from numba import njit

from ..contract import Controls, Profile
from ..contract.frame import clamp
from . import scan as s
from .camera import Camera, Placement, placed
from .grid import NORMAL_X, NORMAL_Y, Layers, X, Y, nearest_patch

ITERATIONS = 6


class Odometer:
    def __init__(self, profile: Profile) -> None:
        self._motion = profile.motion
        self.pose: Placement = (0.0, 0.0, 0.0)
        self.velocity = (0.0, 0.0)
        self._spin = 0.0
        self._previous: np.ndarray | None = None

    def update(
        self, scan: np.ndarray, layers: Layers, camera: Camera, grain: float, controls: Controls | None, elapsed: float
    ) -> None:
        profile = _texture(scan)
        previous, self._previous = self._previous, profile
        if previous is None or elapsed <= 0 or len(previous) != len(profile):
            return
        last, ticks = self.pose, elapsed * self._motion.tick_rate
        guess, velocity = self._predict(controls, elapsed)
        most_turn = min(1.3 * math.radians(self._motion.turn_rate) * elapsed, 0.8)
        doubt = (0.03 if controls else 0.06) * ticks
        guess = (*guess[:2], _coarse_heading(scan, profile, previous, camera, last, guess, most_turn, grain))
        self.pose = _refine(scan, profile, previous, layers, camera, last, guess, doubt, grain)
        trust = 1.0 / (1 + 4 * grain)  # coarse depth makes the position jitter
        self.velocity = (
            velocity[0] + trust * (self.pose[0] - guess[0]) / elapsed,
            velocity[1] + trust * (self.pose[1] - guess[1]) / elapsed,
        )
        if (speed := math.hypot(*self.velocity)) > (limit := 1.5 * self._motion.speed):
            self.velocity = (self.velocity[0] * limit / speed, self.velocity[1] * limit / speed)
        self._spin = (self.pose[2] - last[2]) / elapsed

    def _predict(self, controls: Controls | None, elapsed: float) -> tuple[Placement, tuple[float, float]]:
        motion, (x, y, yaw), (vx, vy) = self._motion, self.pose, self.velocity
        if controls is None:
            return (x + vx * elapsed, y + vy * elapsed, yaw + self._spin * elapsed), (vx, vy)
        forward, strafe, turn = (clamp(getattr(controls, name)) * (name in motion.controls) for name in ("forward", "strafe", "turn"))
        pace = motion.speed / max(math.hypot(forward, strafe), 1.0)
        ticks = min(max(round(elapsed * motion.tick_rate), 1), 30)
        tick = elapsed / ticks
        grip = 1 - math.exp(-tick / motion.lag)
        for _ in range(ticks):
            yaw += math.radians(turn * motion.turn_rate) * tick
            wanted = placed((0.0, 0.0, yaw), forward * pace, strafe * pace)
            vx, vy = vx + grip * (wanted[0] - vx), vy + grip * (wanted[1] - vy)
            x, y = x + vx * tick, y + vy * tick
        return (x, y, yaw), (vx, vy)


@njit(cache=True, error_model="numpy")
def _texture(scan: np.ndarray) -> np.ndarray:
    """Rows of depth and of local contrast along the walls. Contrast ignores flashes and light."""
    rays = len(scan)
    grey = scan[:, s.RED] + scan[:, s.GREEN] + scan[:, s.BLUE]
    sums = np.zeros(rays + 1)
    sums[1:] = np.cumsum(grey)
    profile = np.zeros((rays, 2))
    for k in range(rays):
        if scan[k, s.SEGMENT]:
            narrow = min(max(int(0.02 * rays / scan[k, s.AHEAD]), 1), k, rays - 1 - k)
            wide = min(max(int(0.15 * rays / scan[k, s.AHEAD]), 5), k, rays - 1 - k)
            near = (sums[k + narrow + 1] - sums[k - narrow]) / (2 * narrow + 1)
            around = (sums[k + wide + 1] - sums[k - wide]) / (2 * wide + 1)
            profile[k, 0], profile[k, 1] = scan[k, s.AHEAD], (near - around) / (around + 10)
    return profile


@njit(forceinline=True, _nrt=False)
def _in_previous(camera: Camera, rays: int, ahead: float, left: float) -> float:
    """The ray, with its fraction, on which a point of the previous body's frame fell; -1 if none did."""
    if ahead < 0.1:
        return -1.0
    ray = (camera.middle + 0.5 - left / ahead * camera.focal) * rays / (2 * camera.middle + 1) - 0.5
    return ray if 1 <= ray < rays - 2 else -1.0


@njit(forceinline=True, _nrt=False)
def _relative(last: Placement, x: float, y: float, yaw: float) -> tuple[float, float, float, float]:
    cos, sin = math.cos(last[2]), math.sin(last[2])
    dx, dy = x - last[0], y - last[1]
    return dx * cos + dy * sin, dy * cos - dx * sin, math.cos(yaw - last[2]), math.sin(yaw - last[2])


@njit(cache=True, error_model="numpy")
def _coarse_heading(
    scan: np.ndarray, profile: np.ndarray, previous: np.ndarray, camera: Camera,
    last: Placement, guess: Placement, most_turn: float, grain: float,
) -> float:  # fmt: skip
    """Try every turn that was possible, for the one that lays this scan best on the last."""
    best, best_cost, step = guess[2], np.inf, math.radians(0.6)
    lowest = math.floor((last[2] - most_turn - guess[2]) / step)
    for turn in range(min(lowest, 0), max(lowest + int(2 * most_turn / step) + 2, 1)):
        yaw = guess[2] + turn * step
        x, y, cos, sin = _relative(last, guess[0], guess[1], yaw)
        cost, compared = 1.0, 2
        for k in range(0, len(scan), 3):
            if scan[k, s.SEGMENT]:
                ahead = x + scan[k, s.AHEAD] * cos - scan[k, s.LEFT] * sin
                ray = _in_previous(camera, len(scan), ahead, y + scan[k, s.AHEAD] * sin + scan[k, s.LEFT] * cos)
                if ray >= 0 and previous[int(ray + 0.5), 0]:
                    cost += min(abs(previous[int(ray + 0.5), 0] - ahead) / (0.15 + 0.03 * ahead + grain), 1.0)
                    cost += 0.3 * min(abs(previous[int(ray + 0.5), 1] - profile[k, 1]) / 0.08, 1.0)
                    compared += 1
        cost = cost / compared + 0.004 * min(abs(turn), 10)
        if cost < best_cost:
            best, best_cost = yaw, cost
    return best


@njit(forceinline=True, _nrt=False)
def accumulate(system: np.ndarray, a: float, b: float, c: float, residual: float, weight: float) -> None:
    """Add one weighted equation, a dx + b dy + c dyaw + residual = 0, to a 3 x 4 normal system."""
    for row, factor in enumerate((a * weight, b * weight, c * weight)):
        system[row, 0] += factor * a
        system[row, 1] += factor * b
        system[row, 2] += factor * c
        system[row, 3] -= factor * residual


@njit(cache=True, error_model="numpy")
def solve(system: np.ndarray) -> Placement:
    """Gauss-Jordan in place; np.linalg in a kernel would load LAPACK at every start."""
    for pivot in range(3):
        for row in range(3):
            if row != pivot:
                factor = system[row, pivot] / system[pivot, pivot]
                for column in range(4):
                    system[row, column] -= factor * system[pivot, column]
    return system[0, 3] / system[0, 0], system[1, 3] / system[1, 1], system[2, 3] / system[2, 2]


@njit(cache=True, error_model="numpy")
def _refine(
    scan: np.ndarray, profile: np.ndarray, previous: np.ndarray, layers: Layers, camera: Camera,
    last: Placement, guess: Placement, doubt: float, grain: float,
) -> Placement:  # fmt: skip
    """Robust Gauss-Newton. Texture holds the pose where a flat wall leaves it free to slide."""
    x, y, yaw = guess
    patches, rays = layers.patches, len(scan)
    last_cos, last_sin = math.cos(last[2]), math.sin(last[2])
    ray_focal = camera.focal * rays / (2 * camera.middle + 1)
    matched = np.full(rays, -1)
    for iteration in range(ITERATIONS):
        system = np.zeros((3, 4))
        accumulate(system, 1.0, 0.0, 0.0, x - guess[0], doubt**-2)
        accumulate(system, 0.0, 1.0, 0.0, y - guess[1], doubt**-2)
        accumulate(system, 0.0, 0.0, 1.0, yaw - guess[2], 0.02**-2)
        cos, sin = math.cos(yaw), math.sin(yaw)
        shift_x, shift_y, turn_cos, turn_sin = _relative(last, x, y, yaw)
        lenience = 0.25 * 0.5**iteration
        for k in range(0, rays, 2):
            if not scan[k, s.SEGMENT]:
                continue
            ahead, left = scan[k, s.AHEAD], scan[k, s.LEFT]
            dx, dy = ahead * cos - left * sin, ahead * sin + left * cos
            if iteration in (0, 2):
                normal_x, normal_y = scan[k, s.NORMAL_X], scan[k, s.NORMAL_Y]
                matched[k] = nearest_patch(layers, x + dx, y + dy, normal_x * cos - normal_y * sin, normal_x * sin + normal_y * cos)
            m = matched[k]
            if m >= 0:
                normal_x, normal_y = patches[m, NORMAL_X], patches[m, NORMAL_Y]
                off = (x + dx - patches[m, X]) * normal_x + (y + dy - patches[m, Y]) * normal_y
                # Neighbouring rays share the errors of coarse depth, so each counts for little.
                noise = 0.01 + 0.002 * ahead + grain * (0.5 + 2.0 / ahead)
                weight = (1 + (off / (lenience + 0.01 + 0.002 * ahead + grain / 2)) ** 2) ** -2 / noise**2
                accumulate(system, normal_x, normal_y, normal_y * dx - normal_x * dy, off, weight)

            then_ahead = shift_x + ahead * turn_cos - left * turn_sin
            then_left = shift_y + ahead * turn_sin + left * turn_cos
            ray = _in_previous(camera, rays, then_ahead, then_left)
            at = int(ray)
            if ray >= 0 and previous[at + 1, 0] and abs(previous[at, 0] - then_ahead) < 0.2 + 0.05 * ahead + grain:
                slope = previous[at + 1, 1] - previous[at, 1]
                off = previous[at, 1] + slope * (ray - at) - profile[k, 1]
                by_ahead, by_left = slope * ray_focal * then_left / then_ahead**2, -slope * ray_focal / then_ahead
                by_x, by_y = by_ahead * last_cos - by_left * last_sin, by_ahead * last_sin + by_left * last_cos
                noise = 0.04 + 0.01 * ahead + 2 * abs(slope) * grain / ahead
                accumulate(system, by_x, by_y, by_y * dx - by_x * dy, off, (1 + (off / 0.05) ** 2) ** -2 / noise**2)
        step = solve(system)
        x, y, yaw = x + step[0], y + step[1], yaw + step[2]
    return (x, y, yaw) if math.isfinite(x + y + yaw) else guess
