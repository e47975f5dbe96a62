"""What the sight network should answer for each cell of a view."""

import math

import numpy as np

from ....contract.kernels import kernel
from ....vision.detect.network import BREAK, DEPTH, HEIGHT, LEVEL, SHAPES, USUAL, VOID
from .examples import FLAT, NAME, THING

JUMP = 0.27
"""Metres of depth between two samples that neither coarse depth nor a level surface explains."""


@kernel
def named_targets(
    samples: np.ndarray, table: np.ndarray, depth: np.ndarray, is_thing: np.ndarray, worth: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Classes, weights, and each sample's share of thing. A cell is named for a thing in it, if there is any."""
    shape = (len(depth) // 2, depth.shape[1] // 2)
    classes, weights, things = np.zeros(shape, np.int64), np.ones(shape, np.float32), np.zeros((*shape, 4), np.float32)
    for row in range(shape[0]):
        for column in range(shape[1]):
            for part in range(4):
                v, u = 2 * row + part // 2, 2 * column + part % 2
                name, things[row, column, part] = table[samples[v, u, NAME]], samples[v, u, THING] / 255
                if part == 0 or (is_thing[name] and not is_thing[classes[row, column]]):
                    metres = depth[v, u] if 0 < depth[v, u] < 24 else 24.0
                    classes[row, column], weights[row, column] = name, 1 + worth[name] * metres / 4
    return classes, weights, things


@kernel
def shape_targets(samples: np.ndarray, depth: np.ndarray, rises: np.ndarray, eye: float) -> tuple[np.ndarray, ...]:
    """The planes before DOUBT, by cell; and how much each counts."""
    shape, pitch = (len(depth) // 2, depth.shape[1] // 2, SHAPES - 1), rises[0] - rises[1]
    wanted, weights = np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    for v in range(2 * shape[0]):
        for u in range(2 * shape[1]):
            own, weight, part = wanted[v // 2, u // 2], weights[v // 2, u // 2], v % 2 * 2 + u % 2
            z, flat, thing = depth[v, u], samples[v, u, FLAT] / 255, samples[v, u, THING] > 0
            own[VOID + part], weight[VOID + part] = z == 0, 0.5
            if z == 0:
                continue
            nearness = min(1.0, 12 / z) * (1.5 if rises[v] < 0.1 else 0.6)  # what is overhead matters less
            own[LEVEL + part], weight[LEVEL + part] = flat, 2 * nearness * (not thing)
            if v + 1 < len(depth) and depth[v + 1, u] > 0 and not (thing or samples[v + 1, u, THING]):
                sloping = flat > 0 or samples[v + 1, u, FLAT] > 0
                slack = JUMP + z * (0.01 + sloping * 1.2 * pitch / max(abs(rises[v]) - pitch, 1e-3))
                own[BREAK + part] = abs(depth[v + 1, u] - z) > slack
                weight[BREAK + part] = nearness * (1 + 2 * own[BREAK + part])
            if flat == 1 and abs(rises[v]) > 2 * pitch:
                own[HEIGHT], weight[HEIGHT] = math.log(z * abs(rises[v]) / eye), nearness
            elif flat == 0 and (not weight[DEPTH] or (part == 3 and v // 2 % 2) or samples[v, u, THING] == 255):
                own[DEPTH], weight[DEPTH] = math.log(z / USUAL), nearness * (1 + 2 * thing)
    return wanted, weights
