"""Reads a HUD that is drawn straight over the scene: boosted trees tell each cell's digit or icon from its pixels."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...contract.kernels import kernel
from ...contract.storage import read_archive, write_archive
from ..detect.forest import Forest, checked, fit_forest, score

FORMAT, KIND = 1, "digit model of an overlaid HUD"
ACROSS, DOWN, CHANNELS = 16, 24, 2
ICON = 100
"""Added to the value that an icon stands for, to tell it from the digits."""
MIN_LEAD = 0.5
"""By which the best logit must pass the second."""


@dataclass(frozen=True)
class OverlayModel:
    forest: Forest
    labels: np.ndarray

    @classmethod
    def fit(cls, pixels: np.ndarray, digits: np.ndarray) -> "OverlayModel":
        if missing := sorted(set(range(10)) - set(digits.tolist())):
            raise ValueError(f"the samples never show the digits {missing}")
        labels, classes = np.unique(digits, return_inverse=True)
        return cls(fit_forest(pixels, classes, len(labels), rounds=60, leaves=16), labels)

    def classify(self, pixels: np.ndarray) -> np.ndarray:
        """-1 for a cell in doubt."""
        logits = score(self.forest, pixels, np.inf)
        second, best = np.sort(logits)[:, -2:].T
        return np.where(best - second < MIN_LEAD, -1, self.labels[logits.argmax(axis=1)] % ICON)

    @classmethod
    def load(cls, path: Path) -> "OverlayModel":
        with read_archive(path, KIND, FORMAT) as (_, arrays):
            forest = checked(Forest(*(arrays[name] for name in Forest._fields)), ACROSS * DOWN * CHANNELS)
            return cls(forest, arrays["labels"].reshape(forest.roots.shape[1]))

    def save(self, path: Path) -> None:
        write_archive(path, KIND, FORMAT, {}, self.forest._asdict() | {"labels": self.labels})


@kernel
def cell_pixels(color: np.ndarray, corners: np.ndarray, width: float, height: float) -> np.ndarray:
    """A row for each cell. Red is there in every tint of a digit; red less green tells tints and icons apart."""
    pixels = np.empty((len(corners), DOWN, ACROSS, CHANNELS), np.float32)
    for cell, (left, top) in enumerate(corners):
        for y in range(DOWN):
            row = color[min(max(int(top + (y + 0.5) * height / DOWN), 0), color.shape[0] - 1)]
            for x in range(ACROSS):
                u = min(max(int(left + (x + 0.5) * width / ACROSS), 0), color.shape[1] - 1)
                pixels[cell, y, x, 0], pixels[cell, y, x, 1] = row[u, 0], np.float32(row[u, 0]) - row[u, 1]
    return pixels.reshape(len(corners), DOWN * ACROSS * CHANNELS)
