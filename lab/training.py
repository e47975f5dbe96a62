"""Rebuilds a game's digit model and detector from rendered frames."""

import itertools
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..contract import InputError, Profile
from ..contract.extras import require
from ..games import adapter
from ..vision.cascade import Cascade
from ..vision.hud import DigitModel
from .parallel import Progress, in_parallel
from .samples import detector_samples, digit_samples


def train_digits(game: str, profile: Profile, out: Path, lessons: int | None, progress: Progress) -> int:
    """Returns the number of samples."""
    counts, digits = _gather(
        partial(digit_samples, game, profile), lessons or adapter(game).lesson_counts["digits"], progress
    )
    try:
        DigitModel.fit(counts, np.array(digits)).save(out)
    except ValueError as error:
        raise InputError(f"{error}; train on more lessons") from error
    return len(digits)


def train_detector(game: str, profile: Profile, out: Path, lessons: int | None, progress: Progress) -> int:
    """Returns the number of samples."""
    require("lightgbm", extra="train")
    table, names = _gather(
        partial(detector_samples, game, profile), lessons or adapter(game).lesson_counts["detector"], progress
    )
    Cascade.fit(table, names).save(out)
    return len(names)


def _gather(
    sample: Callable[[int], tuple[np.ndarray, list[Any]]], lessons: int, progress: Progress
) -> tuple[np.ndarray, list[Any]]:
    tables, labels = zip(*progress(in_parallel(sample, range(lessons), os.cpu_count() or 1), lessons), strict=True)
    return np.concatenate(tables), list(itertools.chain(*labels))
