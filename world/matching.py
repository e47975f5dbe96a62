"""Where, if anywhere, a handful of wall patches lies in a known level."""

import math
from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from ..contract.kernels import helper, kernel
from .floors import HEIGHT, Columns, cell_at, find, index_of, nearest_floor
from .geometry import Placement
from .levels import KnownLevel, moved_patches
from .squares import accumulate, solve
from .walls import BLUE, COLOUR_WEIGHT, GREEN, NORMAL_X, NORMAL_Y, RED, WEIGHT, X, Y, Z, in_open_floor, nearest_patch

VOTERS = 48
PAIRS_A_FRAME = 150_000
BIN, MARGIN = 0.5, 4.0
ANGLES, PEAKS = 4, 3
DARK = 60.0
"""The sum of red, green and blue under which a wall's colour depends on where it is seen from."""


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


def propose(query: np.ndarray, sheet: KnownLevel, live: Columns) -> Generator[None, None, list[Fit]]:
    """Walls' directions suggest the turns, and pairs of like patches vote for the shift. Yields between frames."""
    known, voters = sheet.patches, query[:: math.ceil(len(query) / VOTERS)]
    known_tints, voter_tints, fits = tints(known), tints(voters), []
    fits.append(fit(query, sheet.columns, live, (0.0, 0.0, 0.0)))  # a level is often begun at the same place
    pairs, strongest, chunk = 0, 0, PAIRS_A_FRAME // len(voters)
    corner = known[:, :2].min(axis=0) - MARGIN
    shape = ((known[:, :2].max(axis=0) + MARGIN - corner) / BIN).astype(int)[::-1]
    for angle in _turns(query, known):
        turned = moved_patches(voters, (0.0, 0.0, angle))
        shift = turned[:, :2].mean(axis=0) - corner
        turned[:, :2] -= shift
        votes = np.zeros(shape, np.int16)
        for part in (slice(first, first + chunk) for first in range(0, len(known), chunk)):
            pairs += len(voters) * len(known[part])
            if pairs > PAIRS_A_FRAME:
                pairs = len(voters) * len(known[part])
                yield
            _vote(votes, turned, voter_tints, known[part], known_tints[part])
        for _ in range(PEAKS):
            strength, row, column = _take_peak(votes)
            strongest = max(strongest, strength)
            if strength >= max(len(voters) // 3, 0.6 * strongest):
                fits.append(fit(query, sheet.columns, live, (column * BIN - shift[0], row * BIN - shift[1], angle)))
    return fits


@kernel
def rise_between(floors: np.ndarray, known: Columns, placement: Placement) -> float:
    """How much higher the known map has the floors that both hold."""
    cos, sin, counts = math.cos(placement[2]), math.sin(placement[2]), np.zeros((2, 801))
    for k in range(0, len(floors), len(floors) // 2000 + 1):
        x, y = floors[k, 0] * cos - floors[k, 1] * sin, floors[k, 0] * sin + floors[k, 1] * cos
        cell = cell_at(known, placement[0] + x, placement[1] + y)
        slot = nearest_floor(known, cell, np.nan, 0.0)
        rise = known.floors[cell, slot, HEIGHT] - floors[k, 2]
        for at in range(int(rise * 5 + 400), int(rise * 5 + 400) + 2):
            if slot >= 0 and 0 <= at <= 800:
                counts[0, at], counts[1, at] = counts[0, at] + 1, counts[1, at] + rise
    best = counts[0].argmax()
    return counts[1, best] / max(counts[0, best], 1)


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
    votes: np.ndarray, voters: np.ndarray, voter_tints: np.ndarray, known: np.ndarray, known_tints: np.ndarray
) -> None:
    for k in range(len(known)):
        for n in range(len(voters)):
            if known[k, NORMAL_X] * voters[n, NORMAL_X] + known[k, NORMAL_Y] * voters[n, NORMAL_Y] > 0.95 and _alike(
                known_tints[k, 0] - voter_tints[n, 0],
                known_tints[k, 1] - voter_tints[n, 1],
                known_tints[k, 2] - voter_tints[n, 2],
            ):
                row, column = (known[k, Y] - voters[n, Y]) / BIN, (known[k, X] - voters[n, X]) / BIN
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
def fit(query: np.ndarray, known: Columns, live: Columns, start: Placement) -> Fit:
    """Settle a placement on the known walls, then count what speaks for and against it."""
    x, y, angle = start
    patches, centre = known.patches, (query[:, X].mean(), query[:, Y].mean())
    rises, pairs = 0.0, 0
    for iteration in range(5):
        system, cos, sin = np.eye(4, 5), math.cos(angle), math.sin(angle)
        pivot_x, pivot_y = centre[0] * cos - centre[1] * sin, centre[0] * sin + centre[1] * cos
        for n in range(0, len(query), 2):
            dx, dy = query[n, X] * cos - query[n, Y] * sin, query[n, X] * sin + query[n, Y] * cos
            k = _nearest_to(known, query, n, x + dx, y + dy, cos, sin)
            if k >= 0:
                rises, pairs = rises + patches[k, Z] - query[n, Z], pairs + 1
                normal_x, normal_y = patches[k, NORMAL_X], patches[k, NORMAL_Y]
                off = (x + dx - patches[k, X]) * normal_x + (y + dy - patches[k, Y]) * normal_y
                lever = normal_y * (dx - pivot_x) - normal_x * (dy - pivot_y)
                accumulate(system, (normal_x, normal_y, lever, 0.0), off, 10 / (1 + (off * (2 + 2 * iteration)) ** 2))
        step = solve(system)
        x, y, angle = x + step[0] + step[2] * pivot_y, y + step[1] - step[2] * pivot_x, angle + step[2]

    cos, sin, rise = math.cos(angle), math.sin(angle), rises / max(pairs, 1)
    agree, disagree, xx, xy, yy = 0, 0, 0.0, 0.0, 0.0
    for n in range(len(query)):
        at_x, at_y = x + query[n, X] * cos - query[n, Y] * sin, y + query[n, X] * sin + query[n, Y] * cos
        k = _nearest_to(known, query, n, at_x, at_y, cos, sin)
        if k < 0:
            disagree += in_open_floor(known, at_x, at_y, query[n, Z] + rise)
            continue
        here = query[n, RED] + query[n, GREEN] + query[n, BLUE] + 1
        there = patches[k, RED] + patches[k, GREEN] + patches[k, BLUE] + 1
        red, blue = query[n, RED] / here - patches[k, RED] / there, query[n, BLUE] / here - patches[k, BLUE] / there
        light = math.log(here / there)
        if _alike(red / 1.5, blue / 1.5, light) or max(here, there) < DARK:
            normal_x, normal_y = patches[k, NORMAL_X], patches[k, NORMAL_Y]
            agree, xx, xy, yy = agree + 1, xx + normal_x**2, xy + normal_x * normal_y, yy + normal_y**2
        elif patches[k, COLOUR_WEIGHT] > 0 and min(here, there) >= DARK:
            disagree += not _alike(red / 2, blue / 2, light / 1.7)
    across, up = index_of(x + centre[0] * cos - centre[1] * sin), index_of(y + centre[0] * sin + centre[1] * cos)
    for row in range(up - 40, up + 40):
        for column in range(across - 40, across + 40):
            k = known.first_patch[find(known, column, row)] - 1
            if k >= 0 and patches[k, WEIGHT] > 0:
                dx, dy = patches[k, X] - x, patches[k, Y] - y
                disagree += in_open_floor(live, dx * cos + dy * sin, dy * cos - dx * sin, patches[k, Z] - rise)
    return Fit((x, y, angle), agree, disagree, (xx + yy) / 2 - math.hypot((xx - yy) / 2, xy))


@helper
def _nearest_to(known: Columns, query: np.ndarray, n: int, x: float, y: float, cos: float, sin: float) -> int:
    normal_x, normal_y = query[n, NORMAL_X], query[n, NORMAL_Y]
    return nearest_patch(known, x, y, np.nan, normal_x * cos - normal_y * sin, normal_x * sin + normal_y * cos)
