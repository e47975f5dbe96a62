"""Means with their confidence intervals."""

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
    return estimate([100 * value for value in values])


def estimate(values: Sequence[float]) -> Estimate:
    mean = float(np.mean(values))
    if len(values) < 2:
        return Estimate(mean, None, None)
    margin = float(stdtrit(len(values) - 1, 0.975) * np.std(values, ddof=1) / len(values) ** 0.5)
    return Estimate(mean, mean - margin, mean + margin)
