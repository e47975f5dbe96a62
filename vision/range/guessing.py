"""The range of a frame that has no depth: the level by its edges, and each thing by its size and its foot."""

import math
from functools import cache

import cv2
import numpy as np

from ...contract.kernels import helper, kernel, routine
from ...contract.things import is_surface
from ..camera import Camera
from ..detect.detector import Sight
from ..detect.network import DEPTH, DOUBT, USUAL, Network
from .source import Range
from .standing import sample, stand

EAGER = 0.3
"""Log-odds by which the network overrates things, since in training their few cells count for more."""
OTHER, LIVING, FLYING, LYING = range(4)
SORTS = {"enemy": LIVING, "mate": LIVING, "projectile": FLYING, "effect": FLYING, "corpse": LYING}
"""Things of two sorts are never one, though they touch and seem as far: a shot comes straight from whoever fired it."""
OVERHEAD = 4
"""Samples from the view's top, and above the horizon, between which a thing only hangs into view."""
APART = 0.15
"""The logarithm by which the guesses at two neighbouring samples differ, if they show two things."""
EDGE, BESIDE = 0.45, 0.5
"""The chance from which a pixel shows a thing; and how much a cell's neighbours count towards its sort."""
BROAD, THIN = 0.8, 0.75
"""The width, for its height, from which one outline may be of several bodies; and how thin it must be between two."""


def guess_sight(network: Network, color: np.ndarray, camera: Camera, bob: float) -> Sight:
    """`color` is of the view. The eye is `bob` metres above its usual height."""
    reading, (height, width) = network.guess(color, camera, 1 + bob / camera.eye), color.shape[:2]
    assert reading.shapes is not None
    step, reading.things[:] = reading.sampling.step, reading.things - EAGER
    columns, error = stand(reading.shapes, reading.things, (height, width), step, camera, camera.eye + bob)
    depth = cv2.resize(cv2.transpose(columns), (width, height), interpolation=cv2.INTER_NEAREST)
    sorts = _sort_cells(reading.logits, reading.things, sorts_of(network.classes))
    loose = _place_things(depth, reading.shapes, reading.things, sorts, step)
    return Sight(color, Range(depth, 0.0, error[np.arange(width) * len(error) // width], True), camera, reading, loose)


@cache
def sorts_of(classes: tuple[str, ...]) -> np.ndarray:
    """-1 for a surface."""
    return np.array([-1 if is_surface(name) else SORTS.get(name.partition(":")[0], OTHER) for name in classes])


@kernel
def _sort_cells(logits: np.ndarray, things: np.ndarray, sorts: np.ndarray) -> np.ndarray:
    """The likeliest sort of each cell that shows a thing, by its own classes and those of the cells round it."""
    rows, columns = logits.shape[1:]
    chances, best, own = np.zeros((rows + 2, columns + 2, 4)), np.zeros((rows, columns), np.int8), np.zeros(4)
    for v in range(rows):
        for u in range(columns):
            if max(things[0, v, u], things[1, v, u], things[2, v, u], things[3, v, u]) > 0:
                own[:], most = 1e-9, logits[:, v, u].max()
                for name in range(len(sorts)):
                    own[sorts[name]] += math.exp(logits[name, v, u] - most) * (sorts[name] >= 0)
                for sort in range(4):
                    for y in range(3):
                        for x in range(3):
                            chances[v + y, u + x, sort] += own[sort] / own.sum() * (1.0 if x == y == 1 else BESIDE)
    for v in range(rows):
        for u in range(columns):
            best[v, u] = chances[v + 1, u + 1].argmax()
    return best


@helper
def _between(things: np.ndarray, v: float, u: float) -> float:
    v, u = min(max(v, 0.0), 2 * things.shape[1] - 1.001), min(max(u, 0.0), 2 * things.shape[2] - 1.001)
    total = 0.0
    for row in (int(v), int(v) + 1):
        for column in (int(u), int(u) + 1):
            total += (1 - abs(v - row)) * (1 - abs(u - column)) / (1 + math.exp(-sample(things, 0, row, column)))
    return total


@routine
def _gather(members: np.ndarray, taken: np.ndarray, shapes: np.ndarray, things: np.ndarray, sorts: np.ndarray) -> int:
    """Adds to the first member all the samples that hang together with it, and returns their number."""
    (rows, columns), count, done = taken.shape, 1, 0
    while done < count:
        v, u, done = members[done, 0], members[done, 1], done + 1
        for y in range(max(v - 1, 0), min(v + 2, rows)):
            for x in range(max(u - 1, 0), min(u + 2, columns)):
                if not taken[y, x] and sorts[y // 2, x // 2] == sorts[v // 2, u // 2] and sample(things, 0, y, x) > 0:
                    slack = APART + 0.5 * math.exp(shapes[DOUBT, y // 2, x // 2])
                    if abs(shapes[DEPTH, y // 2, x // 2] - shapes[DEPTH, v // 2, u // 2]) < slack:
                        members[count, 0], members[count, 1], taken[y, x], count = y, x, True, count + 1
    return count


@kernel
def _parting(members: np.ndarray, things: np.ndarray) -> int:
    """The column of samples at which a broad crowd is thinnest, if it is much thinner there; or else 0."""
    first, top = members[:, 1].min(), members[:, 0].min()
    masses, height = np.zeros(members[:, 1].max() - first + 1), members[:, 0].max() - top + 1
    for k in range(len(members)):
        masses[members[k, 1] - first] += 1 / (1 + math.exp(-sample(things, 0, members[k, 0], members[k, 1])))
    best, least, margin = 0, THIN, max(int(0.25 * height), 2)
    for k in range(margin, len(masses) - margin if len(masses) > BROAD * height else 0):
        share = masses[k] / min(masses[:k].max(), masses[k:].max())
        if share < least:
            best, least = first + k, share
    return best


@kernel
def _place_things(
    depth: np.ndarray, shapes: np.ndarray, things: np.ndarray, sorts: np.ndarray, step: float
) -> np.ndarray:
    """Gives all of each thing one depth, and marks its pixels."""
    rows, columns = round(len(depth) / step), round(depth.shape[1] / step)
    loose, taken = np.zeros(depth.shape, np.bool_), np.zeros((rows, columns), np.bool_)
    members = np.empty((rows * columns, 2), np.int32)
    for first in range(rows * columns):
        v, u = divmod(first, columns)
        if taken[v, u] or sample(things, 0, v, u) <= 0:
            continue
        members[0, 0], members[0, 1], taken[v, u] = v, u, True
        pending = [members[: _gather(members, taken, shapes, things, sorts)].copy()]
        if v < OVERHEAD and pending[0][:, 0].max() < rows // 2 - OVERHEAD:
            continue  # with neither its foot nor its whole outline it has no range, and is most often a cloud
        while pending:
            own = pending.pop()
            column = _parting(own, things) if sorts[v // 2, u // 2] == LIVING else 0
            if column:
                pending += [own[own[:, 1] < column], own[own[:, 1] > column]]
            else:
                _paint(depth, loose, own, shapes, things, step)
    return loose


@routine
def _paint(
    depth: np.ndarray, loose: np.ndarray, members: np.ndarray, shapes: np.ndarray, things: np.ndarray, step: float
) -> None:
    total = weight = 0.0
    for k in range(len(members)):
        sure = math.exp(-2 * shapes[DOUBT, members[k, 0] // 2, members[k, 1] // 2])
        total, weight = total + sure * shapes[DEPTH, members[k, 0] // 2, members[k, 1] // 2], weight + sure
    z = USUAL * math.exp(total / weight)
    for k in range(len(members)):
        v, u = members[k, 0], members[k, 1]
        for y in range(round(v * step), min(round((v + 1) * step), len(depth))):
            for x in range(round(u * step), min(round((u + 1) * step), depth.shape[1])):
                if _between(things, (y + 0.5) / step - 0.5, (x + 0.5) / step - 0.5) > EDGE:
                    depth[y, x], loose[y, x] = z, True
