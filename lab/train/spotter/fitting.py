"""Trains the spotter."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ....vision.detect.spotting import Spotter
from ...parallel import Progress
from .examples import Cutter, View

BATCH, RATE = 32, 5e-3


def fit_spotter(parts: Iterable[list[View]], folder: Path, steps: int, progress: Progress) -> Spotter:
    """The views are too many for memory, so meanwhile they lie in a file in `folder`."""
    import torch

    from ..descent import Descent, as_onnx
    from .model import Net, loss

    with tempfile.TemporaryFile(dir=folder) as file:
        places = [
            (file.tell(), file.write(view.cells.data), view.cells.shape, view.things) for part in parts for view in part
        ]
        file.flush()
        stored = np.asarray(np.memmap(file, mode="r"))
        cutter = Cutter([View(stored[at : at + size].reshape(shape), things) for at, size, shape, things in places])
        torch.manual_seed(0)
        descent = Descent(net := Net(), RATE, steps)
        for _ in progress(iter(range(steps)), steps):
            cells, *targets = map(torch.from_numpy, cutter.batch(BATCH))
            descent.step(loss(descent.answer(cells), *targets))
    return Spotter(as_onnx(net, {"cells": cells[:1]}, {1: "rows", 2: "columns"}, {2: "down", 3: "across"}))
