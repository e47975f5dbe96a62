"""Lays one map on another by the things that both hold."""

import math
from collections.abc import Sequence

import numpy as np

from .geometry import Placement

Item = tuple[str, float, float]

MAX_LANDMARKS, MAX_GUESSES = 40, 300
TOLERANCE, MIN_SPAN = 0.5, 3.0
MIN_SHARED, MIN_LEAD = 4, 2
"""Landmarks that must coincide, and how many more than under any other placement."""


def align(theirs: Sequence[Item], ours: Sequence[Item]) -> Placement | None:
    """Their frame in ours, if it is beyond doubt. Every two pairs of like kinds and like span give a guess."""
    theirs, ours = theirs[-MAX_LANDMARKS:], ours[-MAX_LANDMARKS:]
    if min(len(theirs), len(ours)) < MIN_SHARED:
        return None
    a, b = (np.array([complex(x, y) for _, x, y in items]) for items in (theirs, ours))
    rows, columns = np.nonzero([[mine[0] == other[0] for mine in ours] for other in theirs])
    a, b = a[rows], b[columns]
    span_a, span_b = a - a[:, None], b - b[:, None]
    misfit = np.abs(np.abs(span_a) - np.abs(span_b))
    first, second = np.nonzero(np.triu((misfit < TOLERANCE) & (np.abs(span_a) > MIN_SPAN)))
    if not len(first):
        return None
    first, second = (index[:: math.ceil(len(index) / MAX_GUESSES)] for index in (first, second))
    turns = np.exp(1j * np.angle(span_b[first, second] / span_a[first, second]))
    laid = turns[:, None] * (a - a[first, None]) + b[first, None]
    hits = np.abs(laid - b) < TOLERANCE
    counts = hits.sum(axis=1)
    best = counts.argmax()
    rivals = counts[np.abs(laid - laid[best]).max(axis=1) > 6 * TOLERANCE]
    if counts[best] < max(MIN_SHARED, rivals.max(initial=0) + MIN_LEAD):
        return None
    a, b = a[hits[best]], b[hits[best]]
    angle = float(np.angle(np.vdot(a - a.mean(), b - b.mean())))
    shift = b.mean() - np.exp(1j * angle) * a.mean()
    return float(shift.real), float(shift.imag), angle
