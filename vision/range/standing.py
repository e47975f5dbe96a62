"""Range from colour: the network says where walls meet floors and ceilings, and the eye's height gives the metres.

Down a column lie pieces, each plumb or level, with one unknown: its depth, or its height. The network's guess at that
is loose. Where two pieces meet, the row ties them closely; and the floor underfoot is a known height below the eye.
"""

import math

import numpy as np

from ...contract.kernels import helper, kernel, routine
from ..camera import Camera
from ..detect.network import BREAK, DEPTH, DOUBT, HEIGHT, LEVEL, USUAL, VOID
from .mending import chain

HIDDEN, PLUMB, FLAT = range(3)
KIND, LOWEST, HIGHEST, TOP, SUM, WEIGHT, COUNT = range(7)
"""Columns of a table of pieces: their first and last samples; the row of pixels where each ends; and their guesses."""
FAR, STRAYING = 40.0, 0.3
"""Metres beyond which nothing has a range; and the logarithm by which a guess may leave its piece's."""
UNDERFOOT, ANCHORED, SHARP = 0.1, 0.008, 0.5
"""A floor within this share of the eye's height is the one stood on; its error; and pixels of error in a clear edge."""
BLUR, SLANT, MOST_ERROR = 3, 0.07, 0.3
"""Samples over which an edge is spread; the change in the logarithm of depth over them that is no edge's; and a cap."""


@helper
def sample(planes: np.ndarray, first: int, v: int, u: int) -> float:
    """Of four planes that hold the samples of each cell."""
    return planes[first + v % 2 * 2 + u % 2, v // 2, u // 2]


@helper
def _guess(shapes: np.ndarray, plane: int, v: int, u: int) -> float:
    """Between two cells that show one surface, it slopes."""
    own, other = shapes[plane, v // 2, u // 2], min(max(u // 2 + 2 * (u % 2) - 1, 0), shapes.shape[2] - 1)
    beside = shapes[plane, v // 2, other]
    return own + 0.25 * (beside - own) * (abs(beside - own) < 0.15)


@routine
def _cut(pieces: np.ndarray, shapes: np.ndarray, things: np.ndarray, rows: int, u: int, horizon: float) -> int:
    """From the bottom up. `horizon` is in samples."""
    count = 0
    for v in range(rows - 1, -1, -1):
        kind = FLAT if sample(shapes, LEVEL, v, u) > 0 else PLUMB
        kind = HIDDEN if sample(shapes, VOID, v, u) > 0 or sample(things, 0, v, u) > 0 else kind
        guess, k = _guess(shapes, HEIGHT if kind == FLAT else DEPTH, v, u), count - 1
        fresh = count == 0 or pieces[k, KIND] != kind
        if kind != HIDDEN and not fresh:
            strays = pieces[k, COUNT] > 2 and abs(guess - pieces[k, SUM] / pieces[k, WEIGHT]) > STRAYING
            fresh = strays or sample(shapes, BREAK, v, u) > 0 or (kind == FLAT and v < horizon <= v + 1)
        if fresh:
            k, count = count, count + 1
            pieces[k, KIND], pieces[k, LOWEST], pieces[k, SUM], pieces[k, WEIGHT], pieces[k, COUNT] = kind, v, 0, 0, 0
        weight = math.exp(-2 * shapes[DOUBT, v // 2, u // 2])
        pieces[k, HIGHEST], pieces[k, COUNT] = v, pieces[k, COUNT] + 1
        pieces[k, SUM], pieces[k, WEIGHT] = pieces[k, SUM] + weight * guess, pieces[k, WEIGHT] + weight
    return count


@routine
def _meeting(pieces: np.ndarray, k: int, shapes: np.ndarray, u: int) -> tuple[float, float]:
    """How far above its last sample a piece meets the next, and how blurred that is; both in samples."""
    last, sign, shift, blur = int(pieces[k, HIGHEST]), 1.0 if pieces[k, KIND] == FLAT else -1.0, 0.0, 0.0
    for v in range(last - min(int(pieces[k + 1, COUNT]), 2), last + min(int(pieces[k, COUNT]), 2)):
        own = 1 / (1 + math.exp(-sign * sample(shapes, LEVEL, v, u)))
        shift, blur = shift + own - (v >= last), blur + own * (1 - own)
    return shift, blur


@kernel
def stand(
    shapes: np.ndarray, things: np.ndarray, size: tuple[int, int], step: float, camera: Camera, eye: float
) -> tuple[np.ndarray, np.ndarray]:
    """For each column of samples: the depth in each row of pixels, and the error at the eye's level."""
    rows, columns = (max(round(size[0] / step), 1), max(round(size[1] / step), 1))
    depth, error = np.full((columns, size[0]), np.nan, np.float32), np.full(columns, 0.1)
    floors = (eye * camera.focal_down / np.maximum(np.abs(np.arange(size[0]) - camera.horizon), 0.1)).astype(np.float32)
    pieces = np.empty((rows, COUNT + 1))
    ties, firmness, wanted, pulls = np.empty(rows), np.empty(rows), np.empty(rows), np.empty(rows)
    for u in range(columns):
        count = _cut(pieces, shapes, things, rows, u, (camera.horizon + 0.5) / step - 0.5)
        for k in range(count):
            kind, top = pieces[k, KIND], pieces[k, HIGHEST] * step - 0.5
            wanted[k], pulls[k] = pieces[k, SUM] / pieces[k, WEIGHT], pieces[k, WEIGHT] / pieces[k, COUNT] / 2
            pulls[k] *= min(pieces[k, COUNT] / 4, 1.0)
            if kind == FLAT and top > camera.horizon and abs(wanted[k]) < UNDERFOOT + pulls[k] ** -0.5:
                wanted[k], pulls[k] = 0.0, ANCHORED**-2 if pieces[k, COUNT] > 3 else pulls[k]
            ties[k], firmness[k] = 0.0, 1e-6
            if k + 1 < count and kind + pieces[k + 1, KIND] == PLUMB + FLAT:
                shift, blur = _meeting(pieces, k, shapes, u)
                top -= shift * step
                off = max(abs(top - camera.horizon), 0.1)
                ties[k] = math.log(eye * camera.focal_down / off / USUAL) * (1 if kind == FLAT else -1)
                if sample(shapes, BREAK, int(pieces[k + 1, LOWEST]), u) < 0:
                    firmness[k] = (off / step / (SHARP / 2 + 2.5 * blur)) ** 2
            pieces[k, TOP] = top
        for k in range(count - 1):  # an edge may hide another floor, which the guesses then tell
            doubt = 1 / pulls[k] + 1 / pulls[k + 1] + 1 / firmness[k]
            firmness[k] /= 1 + ((wanted[k + 1] - wanted[k] - ties[k]) ** 2 / doubt / 9) ** 3
        values, weights = chain(ties[: count - 1], firmness[: count - 1], wanted[:count], pulls[:count])
        v = size[0] - 1
        for k in range(count):
            scale = math.exp(values[k])
            while v >= 0 and (v > pieces[k, TOP] or k == count - 1):
                z = scale * (floors[v] if pieces[k, KIND] == FLAT else USUAL)
                if pieces[k, KIND] != HIDDEN and z < FAR:
                    depth[u, v] = z
                    error[u] = weights[k] ** -0.5 if v == int(camera.horizon) else error[u]
                v -= 1
    level = np.log(depth[:, int(camera.horizon)])
    for u in range(columns):  # the network blurs an edge into a slanting wall, which would shut what opens behind it
        change = 0.0
        for other in range(max(u - BLUR, 0), min(u + BLUR + 1, columns)):
            change = abs(level[other] - level[u]) if abs(level[other] - level[u]) > change else change
        error[u] = min(math.hypot(error[u], 2 * max(change - SLANT, 0.0)), MOST_ERROR)
    return depth, error
