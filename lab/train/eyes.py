"""Rebuilds a game's digit model and detector from rendered frames."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ...contract import InputError, Profile
from ...contract.extras import require
from ...games import adapter
from ...vision.detect.cascade import Cascade
from ...vision.detect.detector import NOTHING
from ...vision.hud.digits import DigitModel
from ...vision.hud.layout import digit_model
from ..bench.footage import Footage
from ..parallel import Pool
from .samples import PART, detector_samples, digit_samples, footage_samples

LEAST_SAMPLES = 10


def train_digits(game: str, profile: Profile, out: Path, lessons: int | None, pool: Pool) -> int:
    """Returns the number of samples."""
    if profile.hud.boxed:
        raise InputError(f"the HUD of {profile.name} is boxed; its digits are learned by `teach hud`")
    models, samples, lessons = [], 0, lessons or adapter(game).lesson_counts["digits"]
    for small in sorted({number.small for number in profile.hud.numbers.values()}):
        counts, digits = _gather(partial(digit_samples, game, profile, small), lessons, pool)
        try:
            models.append((DigitModel if small else digit_model(profile)).fit(counts, np.array(digits)))
        except ValueError as error:
            raise InputError(f"{error}; train on more lessons") from error
        samples += len(digits)
    (replace(models[0], small=models[1]) if models[1:] else models[0]).save(out)
    return samples


def train_detector(game: str, profile: Profile, out: Path, lessons: int | None, pool: Pool) -> int:
    """Returns the number of samples."""
    require("lightgbm", extra="train")
    table, names = _gather(
        partial(detector_samples, game, profile), lessons or adapter(game).lesson_counts["detector"], pool
    )
    Cascade.fit(table, names, profile.view).save(out)
    return len(names)


def train_detector_on(footage: Footage, profile: Profile, out: Path, pool: Pool) -> int:
    require("lightgbm", extra="train")
    table, names = _gather(partial(footage_samples, footage, profile), -(-len(footage) // PART), pool)
    if (things := len(names) - names.count(NOTHING)) < LEAST_SAMPLES:
        raise InputError(
            f"the frames give {things} candidates that a box names as a kind, and training needs {LEAST_SAMPLES}."
            " Give more frames, or say what your classes are, as in --name person=enemy"
        )
    Cascade.fit(table, names, profile.view).save(out)
    return len(names)


def _gather(
    sample: Callable[[int], tuple[np.ndarray, list[Any]]], lessons: int, pool: Pool
) -> tuple[np.ndarray, list[Any]]:
    tables, labels = zip(*pool.each(sample, range(lessons)), strict=True)
    return np.concatenate([table for table in tables if len(table)] or tables[:1]), list(itertools.chain(*labels))
