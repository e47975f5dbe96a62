"""Candidates by the sight model: it marks the pixels of things, and depth parts them and sharpens their edges."""

from typing import Any

import numpy as np

from ...contract.kernels import kernel
from .candidates import BOTTOM, LEFT, RIGHT, TOP, Candidates, find_candidates
from .detector import Sight

TOO_FAR = 32.0
"""Metres given to a sprite that is beyond the depth buffer's reach."""
KEEN = 1.0
"""Log-odds against a thing up to which a sample still counts as one: depth and the cascade will tell."""
Samples = tuple[np.ndarray, np.ndarray]


def find_sprites(sight: Sight) -> tuple[Candidates, np.ndarray]:
    """With a row of clues for each: what the network makes of it, and how it stands out."""
    assert sight.reading
    (depth, grain, error, _), things, sampling = sight.range, sight.reading.things, sight.reading.sampling
    slack, samples = 3 * min(float(error.min()), 0.003), (sampling.rows, sampling.columns)
    if (loose := sight.loose) is None:
        loose, depth = _mark(depth, things, samples, int(sampling.step + 0.99), (0.0005 + grain / 2, slack))
    found = find_candidates(depth, loose, sight.camera, grain, slack * (sight.loose is None))
    clues = clues_of(found, sight)
    return found, np.hstack([clues, _relief(found, depth, grain)[:, None]], dtype=np.float32)


def clues_of(found: Candidates, sight: Sight) -> np.ndarray:
    """What the sight model makes of each."""
    assert sight.reading
    logits, things, sampling, *_ = sight.reading
    return _pool(found, logits, things, (sampling.rows, sampling.columns))[:, :-1]


@kernel
def _mark(
    depth: np.ndarray, things: np.ndarray, samples: Samples, reach: int, tolerance: tuple[float, float]
) -> tuple[np.ndarray, np.ndarray]:
    """The pixels round each sample of a thing that share its depth; and the depths, with those too far filled in."""
    loose, filled, (height, width) = np.zeros(depth.shape, np.bool_), depth.copy(), depth.shape
    for part in range(4):
        for row in range(things.shape[1]):
            for column in range(things.shape[2]):
                if things[part, row, column] > -KEEN:
                    v, u = samples[0][2 * row + part // 2], samples[1][2 * column + part % 2]
                    z = depth[v, u]
                    for y in range(max(v + 1 - reach, 0), min(v + reach, height)):
                        for x in range(max(u + 1 - reach, 0), min(u + reach, width)):
                            if z != z and depth[y, x] != depth[y, x]:
                                loose[y, x], filled[y, x] = True, TOO_FAR
                            loose[y, x] |= abs(depth[y, x] - z) <= tolerance[0] + tolerance[1] * z
    return loose, filled


@kernel
def _relief(found: Candidates, depth: np.ndarray, grain: float) -> np.ndarray:
    """For each candidate, the share of its top and sides that has something farther beside it, and not the same."""
    owner, (height, width), shares = found.owner, depth.shape, np.empty(len(found.boxes))
    for k in range(len(found.boxes)):
        clear, flush = 0.5, 0.5
        for v in range(found.boxes[k, TOP], found.boxes[k, BOTTOM]):
            for u in range(found.boxes[k, LEFT], found.boxes[k, RIGHT]):
                for y, x in ((v - 1, u), (v, u - 1), (v, u + 1)):
                    if owner[v, u] == k + 1 and 0 <= y < height and 0 <= x < width and owner[y, x] != k + 1:
                        behind = depth[y, x] - depth[v, u]
                        clear += behind > 1.5 * grain + 0.01 or (behind != behind and v < 0.6 * height)
                        flush += abs(behind) <= 1.5 * grain + 0.01
        shares[k] = clear / (clear + flush)
    return shares


@kernel
def _pool(found: Candidates, logits: np.ndarray, things: np.ndarray, samples: Samples) -> np.ndarray:
    """For each candidate, its samples' mean logit for each class less the best, and for a thing; and their count."""
    sums = np.zeros((len(found.boxes), len(logits) + 2), np.float32)
    for row in range(things.shape[1] if len(sums) else 0):
        for column in range(things.shape[2]):
            for part in range(4):
                k: Any = np.int64(found.owner[samples[0][2 * row + part // 2], samples[1][2 * column + part % 2]]) - 1
                if k >= 0:
                    for name in range(len(logits)):
                        sums[k, name] += logits[name, row, column]
                    sums[k, -2], sums[k, -1] = sums[k, -2] + things[part, row, column], sums[k, -1] + 1
    for k in range(len(sums)):
        best, count = sums[k, :-2].max(), max(sums[k, -1], 1)
        for name in range(len(logits) + 1):
            sums[k, name] = (sums[k, name] - best * (name < len(logits))) / count
    return sums
