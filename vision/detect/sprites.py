"""A detector on the sight model: it marks the pixels of things, and depth parts them and sharpens their edges."""

from typing import Any

import numpy as np

from ...contract.kernels import kernel
from ...contract.things import is_surface
from ..stopwatch import Stopwatch
from .candidates import AREA, Candidates, find_candidates
from .detector import NOTHING, Detections, Sight
from .network import Network

TOO_FAR = 32.0
"""Metres given to a sprite that is beyond the depth buffer's reach."""
DOUBT, LEAST_AREA = 1.0, 8
"""The mean log-odds of its samples at which a candidate is as likely a fringe as a thing; and its least pixels."""


class SpriteDetector:
    def __init__(self, network: Network) -> None:
        self.classes = (NOTHING, *(name for name in network.classes if not is_surface(name)))
        self._columns = np.array([self.classes.index(name) if name in self.classes else 0 for name in network.classes])

    def detect(self, sight: Sight, watch: Stopwatch) -> Detections:
        assert sight.reading
        (depth, grain, error), (logits, things, sampling) = sight.range, sight.reading
        slack, samples = 3 * min(float(error.min()), 0.003), (sampling.rows, sampling.columns)
        loose, depth = _mark(depth, things, samples, int(sampling.step + 0.99), (0.0005 + grain / 2, slack))
        found = find_candidates(depth, loose, sight.camera, grain, slack)
        scores = _pool(found, logits, things, samples, self._columns)
        survivors = np.flatnonzero(found.boxes[:, AREA] >= LEAST_AREA * (sampling.step / 2) ** 2)
        watch.lap("candidates")
        return Detections(found, survivors, scores[survivors])


Samples = tuple[np.ndarray, np.ndarray]


@kernel
def _mark(
    depth: np.ndarray, things: np.ndarray, samples: Samples, reach: int, tolerance: tuple[float, float]
) -> tuple[np.ndarray, np.ndarray]:
    """The pixels round each sample of a thing that share its depth; and the depths, with those too far filled in."""
    loose, filled, (height, width) = np.zeros(depth.shape, np.bool_), depth.copy(), depth.shape
    for part in range(4):
        for row in range(things.shape[1]):
            for column in range(things.shape[2]):
                if things[part, row, column] > 0:
                    v, u = samples[0][2 * row + part // 2], samples[1][2 * column + part % 2]
                    z = depth[v, u]
                    for y in range(max(v + 1 - reach, 0), min(v + reach, height)):
                        for x in range(max(u + 1 - reach, 0), min(u + reach, width)):
                            if z != z and depth[y, x] != depth[y, x]:
                                loose[y, x], filled[y, x] = True, TOO_FAR
                            loose[y, x] |= abs(depth[y, x] - z) <= tolerance[0] + tolerance[1] * z
    return loose, filled


@kernel
def _pool(
    found: Candidates, logits: np.ndarray, things: np.ndarray, samples: Samples, columns: np.ndarray
) -> np.ndarray:
    """For each candidate, its samples' mean logit for each class."""
    scores, sums = (
        np.full((len(found.boxes), columns.max() + 1), -np.inf),
        np.zeros((len(found.boxes), len(logits) + 2)),
    )
    for row in range(things.shape[1] if len(scores) else 0):
        for column in range(things.shape[2]):
            for part in range(4):
                k: Any = np.int64(found.owner[samples[0][2 * row + part // 2], samples[1][2 * column + part % 2]]) - 1
                if k >= 0:
                    for name in range(len(logits)):
                        sums[k, name] += logits[name, row, column]
                    sums[k, -2], sums[k, -1] = sums[k, -2] + things[part, row, column], sums[k, -1] + 1
    for k in range(len(scores)):
        for name in range(len(logits)):
            scores[k, columns[name]] = max(scores[k, columns[name]], sums[k, name] / max(sums[k, -1], 1))
        scores[k, 0] = scores[k, 1:].max() + 2 * (DOUBT - sums[k, -2] / max(sums[k, -1], 1))
    return scores
