"""A course's views, and batches of parts of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader

from ....contract.things import PLAIN
from ....vision.detect.network import STEP_RIGHT
from .examples import STEPS, Lesson

LIGHT, TINT = 0.075, 0.015
"""Standard deviations of the logarithm by which all colours, and each, are scaled."""
CROP, AIMED = (32, 40), 0.6
"""Cells down and across that are cut from a view; and the share of cuts that are made round something."""
_INTEREST = {"enemy": 2, "switch": 5, "door": 4, "lift": 3, "teleport": 4, "effect": 0.5, "prop": 0.5}


class Batches:
    """Most of a view is plain. So a batch holds parts of views, and rare classes are in more than their share."""

    def __init__(self, lessons: Iterable[Lesson], device: str) -> None:
        self.classes, self._views, self._device = [PLAIN], list[tuple[np.ndarray, ...]](), device
        showing = defaultdict[int, list[int]](list)
        for names, views in lessons:
            self.classes += sorted(set(names) - set(self.classes))
            table = np.array([self.classes.index(name) for name in names], np.uint8)
            for inputs, classes, *rest in zip(*views, strict=True):
                for name in table[np.flatnonzero(np.bincount(classes.ravel())[1:]) + 1].tolist():
                    showing[name].append(len(self._views))
                self._views.append((inputs, table[classes], *rest))
        self._showing = sorted(showing.items())
        shares = np.array(
            [_INTEREST.get(self.classes[k].partition(":")[0], 1) * len(at) ** 0.5 for k, at in self._showing]
        )
        self._shares = shares / shares.sum()
        self._shape = np.min([CROP, *{classes.shape for _, classes, *_ in self._views}], axis=0)

    def __len__(self) -> int:
        return len(self._views)

    def __getitem__(self, order: tuple[int, int]) -> list[np.ndarray]:
        number, size = order
        rng = np.random.default_rng(number)
        return [np.stack(part) for part in zip(*(self._cut(rng) for _ in range(size)), strict=True)]

    def stream(self, numbers: range, size: int, cutters: int) -> Iterator[tuple[int, list[Tensor]]]:
        """For each number: inputs, then what `model.loss` takes. So many processes cut them; with none, this one."""
        dataset: Any = self
        orders, start = [(number, size) for number in numbers], "fork" if cutters else None
        loader = DataLoader(dataset, None, sampler=orders, num_workers=cutters, multiprocessing_context=start)
        for number, parts in zip(numbers, loader, strict=True):
            yield number, self._varied(number, parts)

    def _varied(self, number: int, parts: list[Tensor]) -> list[Tensor]:
        """Relit, and in every other batch mirrored."""
        inputs, classes, weights, things = (part.to(self._device) for part in parts)
        rng, size = np.random.default_rng([number, 1]), len(inputs)
        if number % 2:
            inputs, classes, weights = (part.flip(-1) for part in (inputs, classes, weights))
            things = things.unflatten(-1, (2, 2)).flip(2, -1).flatten(-2)
            inputs[:, STEP_RIGHT] = -inputs[:, STEP_RIGHT].roll(-1, -1)
        inputs = inputs.contiguous(memory_format=torch.channels_last) / STEPS
        gain = rng.lognormal(0, LIGHT, (size, 1, 1, 1)) * rng.lognormal(0, TINT, (size, 3, 1, 1))
        inputs[:, :3] = (inputs[:, :3] + 1) * torch.from_numpy(gain).to(inputs) - 1
        return [inputs, classes.long(), weights.float(), things.float()]

    def _cut(self, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        aimed = self._showing and rng.random() < AIMED
        name, views = self._showing[rng.choice(len(self._shares), p=self._shares)] if aimed else (0, range(len(self)))
        inputs, classes, *rest = self._views[views[rng.integers(len(views))]]
        cell = rng.choice(np.flatnonzero(classes == name)) if aimed else rng.integers(classes.size)
        corner = np.unravel_index(cell, classes.shape) - self._shape * rng.uniform(0.2, 0.8, 2)
        (top, left), (down, across) = np.clip(corner, 0, classes.shape - self._shape).astype(int), self._shape
        cells = np.s_[top : top + down, left : left + across]
        return inputs[:, 2 * top : 2 * (top + down), 2 * left : 2 * (left + across)], *(
            a[cells] for a in (classes, *rest)
        )
