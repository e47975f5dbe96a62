"""Rebuilds a game's digit model and detector from rendered frames."""

import itertools
import multiprocessing
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..contract import InputError, Profile
from ..contract.extras import require
from ..vision.cascade import Cascade
from ..vision.hud import DigitModel
from .samples import detector_samples, digit_samples

Progress = Callable[[Iterable[Any], int], Iterable[Any]]
"""Wraps a series of the given length, to show how far it has got."""
DIGIT_LESSONS, DETECTOR_LESSONS = 120, 1500


def train_digits(game: str, profile: Profile, out: Path, lessons: int, progress: Progress) -> int:
    """Returns the number of samples."""
    counts, digits = _gather(partial(digit_samples, game, profile), lessons, progress)
    try:
        DigitModel.fit(counts, np.array(digits)).save(out)
    except ValueError as error:
        raise InputError(f"{error}; train on more lessons") from error
    return len(digits)


def train_detector(game: str, profile: Profile, out: Path, lessons: int, progress: Progress) -> int:
    """Returns the number of samples."""
    require("lightgbm", extra="train")
    table, names = _gather(partial(detector_samples, game, profile), lessons, progress)
    Cascade.fit(table, names).save(out)
    return len(names)


def _gather(
    sample: Callable[[int], tuple[np.ndarray, list[Any]]], lessons: int, progress: Progress
) -> tuple[np.ndarray, list[Any]]:
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        tables, labels = zip(*progress(pool.map(sample, range(lessons), chunksize=5), lessons), strict=True)
    return np.concatenate(tables), list(itertools.chain(*labels))
