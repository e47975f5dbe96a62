"""Rebuilds a game's digit model and detector from rendered frames."""

import itertools
from collections.abc import Callable, Sequence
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
from .crops.fitting import fit_network
from .samples import PART, Samples, Views, detector_samples, digit_samples, footage_views, lesson_views
from .spotter.examples import views_of
from .spotter.fitting import fit_spotter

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


def train_detector(
    game: str, profile: Profile, out: Path, lessons: int | None, pool: Pool, levels: Sequence[str] = (), steps: int = 0
) -> int:
    """Returns the number of samples. With `steps`, networks learn from so many batches each."""
    views, count = partial(lesson_views, game, profile, levels), lessons or adapter(game).lesson_counts["detector"]
    return _train(views, range(count), range(count, 2 * count), profile, out, steps, pool)


def train_detector_on(footage: Footage, profile: Profile, out: Path, pool: Pool, steps: int = 0) -> int:
    parts = range(-(-len(footage) // PART))
    return _train(partial(footage_views, footage, profile), parts, parts, profile, out, steps, pool)


def _train(views: Views, first: range, fresh: range, profile: Profile, out: Path, steps: int, pool: Pool) -> int:
    """A spotter errs less on what it has learned. So the stages after it, which mend its errors, learn from `fresh`."""
    require("lightgbm", extra="train")
    for module in ("torch", "onnx") if steps else ():
        require(module, extra="sight")
    spotter = None
    if steps and not profile.depth:
        parts = pool.progress(pool.map(partial(views_of, views), first), len(first))
        spotter = fit_spotter(parts, out.parent, steps, pool.progress)
    sample, numbers = partial(detector_samples, views, profile, steps > 0, spotter), fresh if spotter else first
    samples = Samples.joined(pool.progress(pool.map(sample, numbers), len(numbers)))
    if (things := len(samples.names) - samples.names.count(NOTHING)) < LEAST_SAMPLES:
        raise InputError(
            f"the frames give {things} candidates that a box names as a kind, and training needs {LEAST_SAMPLES}."
            " Give more frames, or say what your classes are, as in --name person=enemy"
        )
    network = partial(fit_network, samples, steps=steps, progress=pool.progress) if steps else None
    replace(Cascade.fit(samples.table, samples.names, profile.view, network), spotter=spotter).save(out)
    return len(samples.names)


def _gather(
    sample: Callable[[int], tuple[np.ndarray, list[Any]]], lessons: int, pool: Pool
) -> tuple[np.ndarray, list[Any]]:
    tables, labels = zip(*pool.each(sample, range(lessons)), strict=True)
    return np.concatenate([table for table in tables if len(table)] or tables[:1]), list(itertools.chain(*labels))
