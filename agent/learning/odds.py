"""From the evidence to each plan's chance of being the best, which is Thompson's rule."""

import heapq
import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from .evidence import Cell

Cells = Mapping[str, Mapping[str, Cell]]
"""By situation, then plan."""
LIKENESS, NEIGHBOURS = 0.35, 16
"""What another situation's runs count for, for each percept that differs; and how many of the nearest lend any."""
TYPICAL, MOST_BORROWED = 6.0, 20.0
"""Runs from which a cell speaks for its situation; and the most that all which is borrowed counts for."""
PRIOR_RUNS, LEAST_SPREAD = 1.0, 0.03
_UNTRIED = Cell()
_QUANTILES = np.array([NormalDist().inv_cdf((k + 0.5) / 32) for k in range(32)])


class Belief(NamedTuple):
    """In a plan's grade a second."""

    mean: float
    error: float


def beliefs(cells: Cells, situation: str, plans: Sequence[str]) -> list[Belief]:
    """A plan's own runs here, drawn towards how it has stood against the same rivals in like situations."""
    own = [cells.get(situation, {}).get(plan, _UNTRIED) for plan in plans]
    leads, borrowed, met = [0.0] * len(plans), [0.0] * len(plans), [(1.0, cell) for cell in own]
    for likeness, other in _nearest(situation, tuple(cells)):
        theirs = [cells[other].get(plan, _UNTRIED) for plan in plans]
        if sum(cell.mass > 0 for cell in theirs) < 2:
            continue
        level = _level(theirs, [0.0] * len(plans))
        met += [(likeness, cell) for cell in theirs]
        for k, cell in enumerate(theirs):
            runs = likeness * cell.mass * MOST_BORROWED / (cell.mass + MOST_BORROWED)
            leads[k], borrowed[k] = leads[k] + runs * (cell.worth - level), borrowed[k] + runs
    leads = [lead / (runs + PRIOR_RUNS) for lead, runs in zip(leads, borrowed, strict=True)]
    if not (mass := sum(share * cell.mass for share, cell in met)):
        return [Belief(0.0, 1.0)] * len(plans)
    square = sum(share * (cell.squares + 2 * cell.scatter) for share, cell in met) / (3 * mass) + LEAST_SPREAD**2
    cost, level, found = sum(share * cell.costs for share, cell in met) / mass, _level(own, leads), []
    for cell, lead, runs in zip(own, leads, borrowed, strict=True):
        prior = PRIOR_RUNS + runs * MOST_BORROWED / (runs + MOST_BORROWED)
        spread = math.sqrt((cell.scatter + 3 * square) / (cell.mass + 3)) * (cell.mass + 1) / (cell.costs + cost)
        mean = (cell.mass * cell.worth + prior * (level + lead)) / (cell.mass + prior)
        found.append(Belief(mean, spread / math.sqrt(cell.mass + prior)))
    return found


def chances_of_being_best(held: Sequence[Belief], doubt: float = 1.0) -> list[float]:
    """`doubt` scales every error."""
    means, errors = np.array(held).T
    errors = errors * doubt
    scores = ((means[:, None] + errors[:, None] * _QUANTILES)[:, :, None] - means) / errors
    below = 0.5 + 0.5 * np.tanh(0.7979 * scores + 0.0357 * scores**3)  # the normal distribution, to 0.001
    below[range(len(held)), :, range(len(held))] = 1.0
    chances = below.prod(axis=2).sum(axis=1)
    return (chances / chances.sum()).round(9).tolist()


def _level(cells: Sequence[Cell], leads: Sequence[float]) -> float:
    """What an ordinary plan earns in a situation, however often each has been tried there."""
    shares = [cell.mass / (cell.mass + TYPICAL) for cell in cells]
    total = sum(share * (cell.worth - lead) for share, cell, lead in zip(shares, cells, leads, strict=True))
    return total / (sum(shares) or 1.0)


@lru_cache(maxsize=256)
def _nearest(situation: str, known: tuple[str, ...]) -> list[tuple[float, str]]:
    percepts = _percepts(situation)
    unlike = ((len(percepts ^ _percepts(other)) / 2, other) for other in known if other != situation)
    return [(LIKENESS**count, other) for count, other in heapq.nsmallest(NEIGHBOURS, unlike)]


@lru_cache(maxsize=4096)
def _percepts(situation: str) -> frozenset[str]:
    return frozenset(situation.split(", "))
