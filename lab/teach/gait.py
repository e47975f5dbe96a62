"""How fast the body goes, how soon, and how the eye bobs: all from sidesteps."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares

from ...contract import InputError
from .stereo import Sidestep, Stereo

SPAN, SPEEDS, LEAST_SPEEDS = 0.05, 300, 12
"""Seconds between the frames of a pair; and how many pairs are enough, and needed."""
BEATS, EXPLAINED, LEAST_BOB = np.arange(0.8, 4.0, 0.0005), 0.6, 0.02
"""Bobs a second that are tried; the share of the eye's motion that one must explain; and its least height."""


class Gait(NamedTuple):
    """In eye heights and seconds."""

    speed: float
    lag: float
    bob: float = 0.0
    stride: float = 1.0


def measure_gait(steps: Iterable[Sidestep], fixed: np.ndarray, late: float) -> Gait:
    """A key shows `late` seconds after the first frame of its sidestep."""
    found: list[tuple[float, ...]] = []
    for step in steps:
        stereo, times = Stereo(step, fixed), [frame.time for frame in step.frames]
        for pair in filter(None, (stereo.partner(first, SPAN) for first in range(0, len(times), 2))):
            if slope := stereo.floor_slope(stereo.shifts(pair)):
                time, speed = (
                    (times[pair.first] + times[pair.second]) / 2,
                    slope / (times[pair.second] - times[pair.first]),
                )
                found.append(
                    (time, time - times[0] - late, speed, pair.slant * (1 if step.left else -1), step.from_rest)
                )
        if len(found) > SPEEDS:
            break
    if len(found) < LEAST_SPEEDS:
        raise InputError(
            "the floor seldom moved straight sideways under the keys for left and right. Check those keys, turn off"
            " the game's view roll, and choose a level with open, textured floor"
        )
    times, since, speeds, slants, from_rest = np.transpose(found)
    speed, lag = _fit_speed(since, speeds, from_rest > 0)
    return Gait(speed, lag, *_fit_bob(times, slants * speeds, np.minimum(speeds / speed, 1) ** 2))


def _fit_speed(since: np.ndarray, speeds: np.ndarray, from_rest: np.ndarray) -> tuple[float, float]:
    """A step back begins at full speed the other way, unless a wall has stopped the first."""

    def misses(guess: Sequence[float]) -> np.ndarray:
        gap = np.exp(-np.maximum(since, 0) / guess[1])
        fresh, back = (guess[0] * (1 - times * gap) - speeds for times in (1, 2))
        return np.where(from_rest | (np.abs(fresh) < np.abs(back)), fresh, back)

    usual = np.quantile(speeds, 0.7)
    fit = least_squares(misses, (usual, 0.15), bounds=((0, 0.02), (np.inf, 0.4)), loss="cauchy", f_scale=0.1 * usual)
    return float(fit.x[0]), float(fit.x[1])


def _fit_bob(times: np.ndarray, climbs: np.ndarray, swings: np.ndarray) -> tuple[float, ...]:
    """Only a bob that keeps a beat by the clock can be foreseen."""
    sums = np.abs(np.exp(1j * math.tau * np.outer(BEATS, times)) @ (climbs * swings))
    beat, peak = BEATS[sums.argmax()], 2 * sums.max() / (swings @ swings)
    bob = peak / (math.tau * beat)
    return (
        (float(bob), float(1 / beat)) if bob > LEAST_BOB and peak * sums.max() > EXPLAINED * (climbs @ climbs) else ()
    )
