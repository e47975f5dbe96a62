"""A course's views, held where the network is trained, and batches of them."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor

from ....contract.things import PLAIN
from ....vision.detect.network import STEP_RIGHT
from .examples import STEPS, Lesson

LIGHT, TINT = 0.075, 0.015
"""Standard deviations of the logarithm by which all colours, and each, are scaled."""


class Batches:
    def __init__(self, lessons: Iterable[Lesson], device: str) -> None:
        self.classes, by_size = [PLAIN], defaultdict[tuple[int, ...], list[list[Tensor]]](list)
        for names, views in lessons:
            self.classes += sorted(set(names) - set(self.classes))
            if views:
                inputs, classes, *rest = views
                classes = np.array([self.classes.index(name) for name in names], np.uint8)[classes]
                by_size[classes.shape[1:]].append([torch.from_numpy(a).to(device) for a in (inputs, classes, *rest)])
        self._groups = [list(map(torch.cat, zip(*by_size.pop(size), strict=True))) for size in sorted(by_size)]
        self._counts, self._device = np.array([len(group[0]) for group in self._groups]), device

    def __len__(self) -> int:
        return int(self._counts.sum())

    def batch(self, number: int, size: int) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Inputs, then what `model.loss` takes. The views are of one size, relit, and in every other batch mirrored."""
        group = self._groups[np.random.default_rng(number).choice(len(self._groups), p=self._counts / len(self))]
        chance = {"generator": torch.Generator(self._device).manual_seed(number), "device": self._device}
        chosen = torch.randint(len(group[0]), (size,), **chance)
        inputs, classes, weights, things = (part[chosen] for part in group)
        if number % 2:
            inputs, classes, weights = (part.flip(-1) for part in (inputs, classes, weights))
            things = things.unflatten(-1, (2, 2)).flip(2, -1).flatten(-2)
            inputs[:, STEP_RIGHT] = -inputs[:, STEP_RIGHT].roll(-1, -1)
        inputs = inputs.contiguous(memory_format=torch.channels_last) / STEPS
        gain = LIGHT * torch.randn(size, 1, 1, 1, **chance) + TINT * torch.randn(size, 3, 1, 1, **chance)
        inputs[:, :3] = (inputs[:, :3] + 1) * gain.exp() - 1
        return inputs, classes.long(), weights.float(), things.float()
