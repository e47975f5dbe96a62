"""A course's views, and batches of parts of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import cv2
import numpy as np
from torch import Tensor
from torch.utils.data import DataLoader

from ....contract.things import HARM, PLAIN, WATER, is_surface
from ....vision.detect.network import colour_features, features
from .examples import COARSE, COLOUR, DETAIL, FINE, FLAT, NAME, PER_METRE, Lesson
from .targets import named_targets, shape_targets

LIGHT, TINT = 0.06, 0.015
"""Standard deviations of the logarithm by which all colours, and each, are scaled."""
CROP, TALL_CROP = (64, 80), (112, 80)
"""Samples down and across that are cut from a view. To guess range, it must show where the walls stand."""
AIMED, UNSURE_LIFT = 0.6, 0.02
"""The share of cuts that are made round something; and how far off the eye's height is given."""
_INTEREST = {"enemy": 2.5, "switch": 5, "door": 4, "lift": 3, "teleport": 4, "effect": 0.5, "prop": 0.5}
_INTEREST |= {WATER: 5, "teleport:pad": 2}
_WORTH = {PLAIN: 0.0, HARM: 0.0, "door": 0.5, "effect": 0.3, "corpse": 0.5, "prop": 0.7, "enemy": 2.0, "key": 3.0}
_WORTH |= {WATER: 0.3, "teleport:pad": 0.2}
"""How much more a cell of each kind counts, at 4 m. The farther, the fewer its cells, and the more each counts."""


class Batches:
    """Most of a view is plain. So a batch holds parts of views, and rare classes are in more than their share."""

    def __init__(self, lessons: Iterable[Lesson], eye: float, guesses: bool) -> None:
        """A network that `guesses` the range is given none. The `eye` is usually so many metres high."""
        self.classes, self._views = [PLAIN], list[tuple[Lesson, np.ndarray, int]]()
        showing, self._eye, self._guesses = defaultdict[int, list[int]](list), eye, guesses
        for lesson in lessons:
            self.classes += sorted(set(lesson.names) - set(self.classes))
            table = np.array([self.classes.index(name) for name in lesson.names], np.uint8)
            for view, names in enumerate(lesson.showing):
                for name in filter(None, table[names].tolist()):
                    showing[name].append(len(self._views))
                self._views.append((lesson, table, view))
        kinds, self._showing = (
            [name if name in _WORTH else name.partition(":")[0] for name in self.classes],
            sorted(showing.items()),
        )
        shares = np.array([_INTEREST.get(kinds[k], 1) * len(at) ** 0.5 for k, at in self._showing])
        self._shares, self._worth = shares / shares.sum(), np.array([_WORTH.get(kind, 1.0) for kind in kinds])
        self._is_thing = np.array([not is_surface(kind) for kind in kinds])
        shapes = {lesson.views.shape[1:3] for lesson, *_ in self._views}
        self._shape = np.min([TALL_CROP if guesses else CROP, *shapes], axis=0)

    def __len__(self) -> int:
        return len(self._views)

    def __getitem__(self, order: tuple[int, int]) -> list[np.ndarray]:
        number, size = order
        rng = np.random.default_rng(number)
        return [np.stack(part) for part in zip(*(self._example(rng) for _ in range(size)), strict=True)]

    def stream(self, numbers: range, size: int, cutters: int) -> Iterator[tuple[int, list[Tensor]]]:
        """For each number: inputs, then what `model.loss` takes. So many processes cut them; with none, this one."""
        dataset: Any = self
        orders, start = [(number, size) for number in numbers], "fork" if cutters else None
        loader = DataLoader(dataset, None, sampler=orders, num_workers=cutters, multiprocessing_context=start)
        return zip(numbers, loader, strict=True)

    def _example(self, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        """Relit, and half of them mirrored."""
        samples, table, rises, lift = self._cut(rng)
        samples = cv2.flip(samples, 1) if rng.random() < 0.5 else samples.copy()
        depth = (samples[..., COARSE] * np.float32(256) + samples[..., FINE]) / np.float32(PER_METRE)
        targets: tuple[np.ndarray, ...] = named_targets(samples, table, depth, self._is_thing, self._worth)
        if self._guesses:
            lift *= rng.lognormal(0, UNSURE_LIFT)
            inputs = colour_features(samples[..., COLOUR:DETAIL], samples[..., DETAIL:FLAT], rises, lift)
            targets += shape_targets(samples, depth, rises, self._eye * lift)
        else:
            inputs = features(samples[..., COLOUR:DETAIL], depth, rises)
        gain = (rng.lognormal(0, LIGHT) * rng.lognormal(0, TINT, (3, 1, 1))).astype(np.float32)
        inputs[:3] = (inputs[:3] + 1) * gain - 1
        return inputs, *targets

    def _cut(self, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
        aimed = self._showing and rng.random() < AIMED
        name, views = self._showing[rng.choice(len(self._shares), p=self._shares)] if aimed else (0, range(len(self)))
        lesson, table, view = self._views[views[rng.integers(len(views))]]
        names = lesson.views[view, ..., NAME]
        at = rng.choice(np.flatnonzero(names == (table == name).argmax())) if aimed else rng.integers(names.size)
        corner = np.unravel_index(at, names.shape) - self._shape * rng.uniform(0.2, 0.8, 2)
        (top, left), (down, across) = np.clip(corner, 0, names.shape - self._shape).astype(int), self._shape
        samples = lesson.views[view, top : top + down, left : left + across]
        return samples, table, lesson.rises[top : top + down], lesson.lifts[view]
