"""How far a move that is known shifts each part of the picture tells its range, where no floor line does."""

import math

import numpy as np

from ...contract.kernels import kernel, routine
from ...world.squares import Step
from ..observation import Scenery
from .picture import PARTS, PRIOR, PULL, SCALE, STRIPS, TOTAL

TOGETHER, FLOORS, CEILINGS, MOST = 2.0, 0.03, 0.08, 0.7
"""By how much a strip's error is overstated, since strips err together; that of level parts; and the most change."""


@kernel
def parts_of(scenery: Scenery) -> np.ndarray:
    """None, unless the range is guessed."""
    parts, width = np.zeros((PARTS * scenery.guessed, TOTAL + 1)), len(scenery.error)
    for part in range(len(parts)):
        own = scenery.error[part * width // STRIPS : (part + 1) * width // STRIPS]
        parts[part, PRIOR] = (TOGETHER * own.mean() if part < STRIPS else FLOORS if part == STRIPS else CEILINGS) ** -2
    return parts


@routine
def follow(parts: np.ndarray, start: Step, end: Step) -> None:
    """Each scale's share of a step of the fit."""
    for part in range(len(parts)):
        pull = parts[part, PULL]
        for axis in range(4):
            pull -= parts[part, axis] * (end[axis] - start[axis])
        change = max(min(pull / parts[part, TOTAL], 0.2), -0.2)
        parts[part, SCALE] = max(min(parts[part, SCALE] + change, MOST), -MOST)


@kernel
def rescale(scenery: Scenery, parts: np.ndarray) -> None:
    """In the columns whose walls are too near to show their feet."""
    depth, (height, width) = scenery.depth, scenery.depth.shape
    for u in range(width if len(parts) else 0):
        if (
            not depth[height - 2, u] > depth[height - 1, u]
            and not depth[height * 3 // 4, u] > depth[height * 3 // 4 + 1, u]
        ):
            at = min(max((u + 0.5) * STRIPS / width - 0.5, 0.0), STRIPS - 1.001)
            first, second, share = parts[int(at)], parts[int(at) + 1], at - int(at)
            factor = math.exp(first[SCALE] + share * (second[SCALE] - first[SCALE]))
            for v in range(height):
                depth[v, u] *= 1.0 if scenery.is_thing[scenery.owner[v, u]] else factor
