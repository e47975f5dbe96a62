"""Means with their confidence intervals."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit


class Estimate(NamedTuple):
    mean: float
    low: float | None
    high: float | None
    """Of the 95% interval by Student's t; None from a single value."""

    def __str__(self) -> str:
        return f"{self.mean:.2f}" + ("" if self.low is None else f" ({self.low:.2f} to {self.high:.2f})")


def percentage(values: Sequence[float]) -> Estimate:
    """Of shares from 0 to 1."""
    if len(values) > 1 and set(values) <= {0, 1}:
        share, below, above = _wilson(values)
        return Estimate(100 * share, 100 * (share - below), 100 * (share + above))
    mean, low, high = estimate([100 * value for value in values])
    return Estimate(mean, low and max(low, 0.0), high and min(high, 100.0))


def estimate(values: Sequence[float]) -> Estimate:
    mean = float(np.mean(values))
    if len(values) < 2:
        return Estimate(mean, None, None)
    margin = float(stdtrit(len(values) - 1, 0.975) * np.std(values, ddof=1) / len(values) ** 0.5)
    return Estimate(mean, mean - margin, mean + margin)


def difference(first: Sequence[float], second: Sequence[float]) -> Estimate:
    """`second` less `first`, which are paired. If all are 0 or 1, by Newcombe's method (1998, no. 10).

    If all pairs differ alike, as many as chance may have hidden are taken to differ by the largest value.
    """
    changes, count = np.subtract(second, first), len(first)
    mean = float(changes.mean())
    if set(first) | set(second) <= {0, 1}:
        (a, below_a, above_a), (b, below_b, above_b) = _wilson(first), _wilson(second)
        together = float(np.mean(np.multiply(first, second))) - a * b
        together = max(together - 0.5 / count, 0) if together > 0 else together
        phi = together / (math.sqrt(a * (1 - a) * b * (1 - b)) or 1)
        down, up = (math.sqrt(x * x - 2 * phi * x * y + y * y) for x, y in ((below_b, above_a), (above_b, below_a)))
        return Estimate(mean, max(mean - down, -1.0), min(mean + up, 1.0))
    if np.ptp(changes) > 1e-9 or count < 2:
        return estimate(changes.tolist())
    margin = (1 - 0.05 ** (1 / count)) * float(np.abs([first, second]).max())
    return Estimate(mean, mean - margin, mean + margin)


def gain(first: Sequence[float], second: Sequence[float]) -> Estimate:
    """The percentage by which the total of `second` passes that of `first`, from resampling the pairs."""
    pairs = np.array([first, second], float)
    draws = np.random.default_rng(0).integers(len(first), size=(4000, len(first)))
    base, other = np.concatenate([pairs.sum(axis=1)[:, None], pairs[:, draws].sum(axis=2)], axis=1)
    gains = 100 * (other - base) / np.maximum(np.abs(base), 1.0)
    return Estimate(float(gains[0]), *np.percentile(gains[1:], (2.5, 97.5)).tolist())


def _wilson(values: Sequence[float]) -> tuple[float, float, float]:
    """A share, and how far its interval reaches below and above."""
    share, weight = float(np.mean(values)), 1.96**2 / len(values)
    middle = (share + weight / 2) / (1 + weight)
    half = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return share, share - middle + half, middle + half - share
