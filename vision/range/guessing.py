"""The range of a frame that has no depth: the level by its edges, and each thing by its size and its foot."""

import math

import cv2
import numpy as np

from ...contract.kernels import helper, kernel
from ..camera import Camera
from ..detect.detector import Sight
from ..detect.network import DEPTH, DOUBT, USUAL, Network
from .source import Range
from .standing import sample, stand

EAGER = 0.3
"""Log-odds by which the network overrates things, since in training their few cells count for more."""
FLYING, LIKELY = "projectile", 1.0
"""A shot comes straight from whoever fired it, so it is parted from him by its class: within so many log-odds."""
OVERHEAD = 4
"""Samples from the view's top, and above the horizon, between which a thing only hangs into view."""
APART = 0.09
"""The logarithm by which the guesses at two neighbouring samples differ, if they show two things."""


def guess_sight(network: Network, color: np.ndarray, camera: Camera, bob: float) -> Sight:
    """`color` is of the view. The eye is `bob` metres above its usual height."""
    reading, (height, width) = network.guess(color, camera, 1 + bob / camera.eye), color.shape[:2]
    assert reading.shapes is not None
    step, reading.things[:] = reading.sampling.step, reading.things - EAGER
    columns, error = stand(reading.shapes, reading.things, (height, width), step, camera, camera.eye + bob)
    depth = cv2.resize(cv2.transpose(columns), (width, height), interpolation=cv2.INTER_NEAREST)
    flying = np.zeros(reading.things.shape[1:], np.bool_)
    if FLYING in network.classes:
        flying = reading.logits[network.classes.index(FLYING)] > reading.logits.max(axis=0) - LIKELY
    loose = _place_things(depth, reading.shapes, reading.things, flying, step)
    return Sight(color, Range(depth, 0.0, error[np.arange(width) * len(error) // width], True), camera, reading, loose)


@helper
def _between(things: np.ndarray, v: float, u: float) -> float:
    v, u = min(max(v, 0.0), 2 * things.shape[1] - 1.001), min(max(u, 0.0), 2 * things.shape[2] - 1.001)
    total = 0.0
    for row in (int(v), int(v) + 1):
        for column in (int(u), int(u) + 1):
            total += (1 - abs(v - row)) * (1 - abs(u - column)) / (1 + math.exp(-sample(things, 0, row, column)))
    return total


@kernel
def _place_things(
    depth: np.ndarray, shapes: np.ndarray, things: np.ndarray, flying: np.ndarray, step: float
) -> np.ndarray:
    """Gives all of each thing one depth, and marks its pixels."""
    rows, columns = round(len(depth) / step), round(depth.shape[1] / step)
    loose, taken = np.zeros(depth.shape, np.bool_), np.zeros((rows, columns), np.bool_)
    members = np.empty((rows * columns, 2), np.int32)
    for first in range(rows * columns):
        v, u = divmod(first, columns)
        if taken[v, u] or sample(things, 0, v, u) <= 0:
            continue
        members[0, 0], members[0, 1], taken[v, u], count, done, total, weight = v, u, True, 1, 0, 0.0, 0.0
        while done < count:
            v, u, done = members[done, 0], members[done, 1], done + 1
            own, sure = shapes[DEPTH, v // 2, u // 2], math.exp(-2 * shapes[DOUBT, v // 2, u // 2])
            total, weight = total + sure * own, weight + sure
            for y in range(max(v - 1, 0), min(v + 2, rows)):
                for x in range(max(u - 1, 0), min(u + 2, columns)):
                    slack = APART + 0.5 * math.exp(shapes[DOUBT, y // 2, x // 2])
                    if (
                        not taken[y, x]
                        and flying[y // 2, x // 2] == flying[v // 2, u // 2]
                        and sample(things, 0, y, x) > 0
                        and abs(shapes[DEPTH, y // 2, x // 2] - own) < slack
                    ):
                        members[count, 0], members[count, 1], taken[y, x], count = y, x, True, count + 1
        if first < OVERHEAD * columns and members[:count, 0].max() < rows // 2 - OVERHEAD:
            continue  # with neither its foot nor its whole outline it has no range, and is most often a cloud
        z = USUAL * math.exp(total / weight)
        for k in range(count):
            v, u = members[k, 0], members[k, 1]
            for y in range(round(v * step), min(round((v + 1) * step), len(depth))):
                for x in range(round(u * step), min(round((u + 1) * step), depth.shape[1])):
                    if _between(things, (y + 0.5) / step - 0.5, (x + 0.5) / step - 0.5) > 0.42:
                        depth[y, x], loose[y, x] = z, True
    return loose
