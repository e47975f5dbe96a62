"""Where, if anywhere, a handful of wall patches lies in a known level."""

import math
from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from ..contract.kernels import helper, kernel
from .camera import Placement
from .grid import (
    BLUE,
    COLOUR_WEIGHT,
    GREEN,
    NORMAL_X,
    NORMAL_Y,
    RED,
    Layers,
    X,
    Y,
    in_open_floor,
    locate,
    nearest_patch,
)
from .levels import KnownLevel, moved_patches
from .squares import accumulate, solve

VOTERS = 48
PAIRS_A_FRAME = 150_000
BIN = 0.5
ANGLES, PEAKS = 4, 3


class Fit(NamedTuple):
    placement: Placement
    """The live frame in the known level's."""
    agree: int
    """Patches that lie on a known wall of their colour."""
    disagree: int
    """Patches on a wall of another colour or in open floor, and known walls in what is seen to be open floor."""
    grip: float
    """About how many agreeing patches hold the fit in its loosest direction."""


def tints(patches: np.ndarray) -> np.ndarray:
    """Rows of redness, blueness and the logarithm of brightness."""
    light = patches[:, RED : BLUE + 1].sum(axis=1) + 1.0
    return np.column_stack([patches[:, RED] / light, patches[:, BLUE] / light, np.log(light)])


def propose(query: np.ndarray, level: KnownLevel, live: Layers) -> Generator[None, None, list[Fit]]:
    """Walls' directions suggest the turns, and pairs of like patches vote for the shift. Yields between frames."""
    known = level.grid.patches
    voters = query[:: math.ceil(len(query) / VOTERS)]
    known_tints, voter_tints, fits = tints(known), tints(voters), []
    pairs = strongest = 0
    centre = voters[:, :2].mean(axis=0)
    for angle in _turns(query, known):
        turned = moved_patches(voters, (0.0, 0.0, angle))
        shift = turned[:, :2].mean(axis=0)
        turned[:, :2] -= shift
        votes = np.zeros([size // 2 + 1 for size in level.occupancy.shape], np.int16)
        chunk = PAIRS_A_FRAME // len(voters)
        for first in range(0, len(known), chunk):
            pairs += len(voters) * min(chunk, len(known) - first)
            if pairs > PAIRS_A_FRAME:
                pairs = len(voters) * min(chunk, len(known) - first)
                yield
            _vote(
                votes,
                level.west,
                level.south,
                turned,
                voter_tints,
                known[first : first + chunk],
                known_tints[first : first + chunk],
            )
        for _ in range(PEAKS):
            strength, row, column = _take_peak(votes)
            strongest = max(strongest, strength)
            if strength >= max(len(voters) // 3, 0.6 * strongest):
                start = (level.west + column * BIN - shift[0], level.south + row * BIN - shift[1], angle)
                fits.append(fit(query, level.grid.layers, live, start, tuple(centre)))
    return fits


def _turns(query: np.ndarray, known: np.ndarray) -> list[float]:
    histograms = [
        np.bincount(np.rint(np.degrees(np.arctan2(p[:, NORMAL_Y], p[:, NORMAL_X]))).astype(int) % 360, minlength=360)
        for p in (query, known)
    ]
    blur = np.exp(-((np.arange(181) / 40) ** 2))
    likeness = np.fft.irfft(np.fft.rfft(histograms[0]).conj() * np.fft.rfft(histograms[1]) * blur)
    turns = []
    for _ in range(ANGLES):
        best = int(likeness.argmax())
        turns.append(math.radians(best))
        likeness[np.arange(best - 10, best + 11) % 360] = -np.inf
    return turns


@helper
def _alike(red: float, blue: float, light: float) -> bool:
    """Given the differences of two tints."""
    return abs(red) < 0.022 and abs(blue) < 0.022 and abs(light) < 0.2


@kernel
def _vote(
    votes: np.ndarray, west: float, south: float, voters: np.ndarray, voter_tints: np.ndarray,
    known: np.ndarray, known_tints: np.ndarray,
) -> None:  # fmt: skip
    for k in range(len(known)):
        for n in range(len(voters)):
            if known[k, NORMAL_X] * voters[n, NORMAL_X] + known[k, NORMAL_Y] * voters[n, NORMAL_Y] > 0.95 and _alike(
                known_tints[k, 0] - voter_tints[n, 0],
                known_tints[k, 1] - voter_tints[n, 1],
                known_tints[k, 2] - voter_tints[n, 2],
            ):
                row, column = (known[k, Y] - voters[n, Y] - south) / BIN, (known[k, X] - voters[n, X] - west) / BIN
                if 0 <= row < votes.shape[0] and 0 <= column < votes.shape[1]:
                    votes[int(row), int(column)] += 1


@kernel
def _take_peak(votes: np.ndarray) -> tuple[int, float, float]:
    """The strongest two-by-two block and its centre of mass, in bins. Clears around it."""
    best, row, column = 0, 0, 0
    for r in range(len(votes) - 1):
        for c in range(votes.shape[1] - 1):
            total = votes[r, c] + votes[r + 1, c] + votes[r, c + 1] + votes[r + 1, c + 1]
            if total > best:
                best, row, column = total, r, c
    if best == 0:
        return 0, 0.0, 0.0
    down = (votes[row + 1, column] + votes[row + 1, column + 1]) / best
    across = (votes[row, column + 1] + votes[row + 1, column + 1]) / best
    votes[max(row - 1, 0) : row + 3, max(column - 1, 0) : column + 3] = 0
    return best, row + 0.5 + down, column + 0.5 + across


@kernel
def fit(query: np.ndarray, known: Layers, live: Layers, start: Placement, centre: tuple[float, float]) -> Fit:
    """Settle a placement on the known walls, then count what speaks for and against it."""
    x, y, angle = start
    patches = known.patches
    for iteration in range(5):
        system, cos, sin = np.eye(3, 4), math.cos(angle), math.sin(angle)
        pivot_x, pivot_y = centre[0] * cos - centre[1] * sin, centre[0] * sin + centre[1] * cos
        for n in range(0, len(query), 2):
            dx, dy = query[n, X] * cos - query[n, Y] * sin, query[n, X] * sin + query[n, Y] * cos
            k = _nearest_to(known, query, n, x + dx, y + dy, cos, sin)
            if k >= 0:
                normal_x, normal_y = patches[k, NORMAL_X], patches[k, NORMAL_Y]
                off = (x + dx - patches[k, X]) * normal_x + (y + dy - patches[k, Y]) * normal_y
                lever = normal_y * (dx - pivot_x) - normal_x * (dy - pivot_y)
                accumulate(system, normal_x, normal_y, lever, off, 10 / (1 + (off * (2 + 2 * iteration)) ** 2))
        step = solve(system)
        x, y, angle = x + step[0] + step[2] * pivot_y, y + step[1] - step[2] * pivot_x, angle + step[2]

    cos, sin = math.cos(angle), math.sin(angle)
    agree, disagree, xx, xy, yy = 0, 0, 0.0, 0.0, 0.0
    for n in range(len(query)):
        at_x, at_y = x + query[n, X] * cos - query[n, Y] * sin, y + query[n, X] * sin + query[n, Y] * cos
        k = _nearest_to(known, query, n, at_x, at_y, cos, sin)
        if k < 0:
            disagree += in_open_floor(known, at_x, at_y)
            continue
        here = query[n, RED] + query[n, GREEN] + query[n, BLUE] + 1
        there = patches[k, RED] + patches[k, GREEN] + patches[k, BLUE] + 1
        red, blue = query[n, RED] / here - patches[k, RED] / there, query[n, BLUE] / here - patches[k, BLUE] / there
        if _alike(red / 1.5, blue / 1.5, math.log(here / there)):
            normal_x, normal_y = patches[k, NORMAL_X], patches[k, NORMAL_Y]
            agree, xx, xy, yy = agree + 1, xx + normal_x**2, xy + normal_x * normal_y, yy + normal_y**2
        elif patches[k, COLOUR_WEIGHT] > 0:
            disagree += 1
    row, column = locate(known, x + centre[0] * cos - centre[1] * sin, y + centre[0] * sin + centre[1] * cos)
    for r in range(max(row - 40, 0), min(row + 40, len(known.first_patch))):
        for c in range(max(column - 40, 0), min(column + 40, known.first_patch.shape[1])):
            k = known.first_patch[r, c] - 1
            if k >= 0:
                dx, dy = patches[k, X] - x, patches[k, Y] - y
                disagree += in_open_floor(live, dx * cos + dy * sin, dy * cos - dx * sin)
    return Fit((x, y, angle), agree, disagree, (xx + yy) / 2 - math.hypot((xx - yy) / 2, xy))


@helper
def _nearest_to(known: Layers, query: np.ndarray, n: int, x: float, y: float, cos: float, sin: float) -> int:
    normal_x, normal_y = query[n, NORMAL_X], query[n, NORMAL_Y]
    return nearest_patch(known, x, y, normal_x * cos - normal_y * sin, normal_x * sin + normal_y * cos)
