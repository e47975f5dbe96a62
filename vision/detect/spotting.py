"""Candidates without depth: a network marks the middle of each thing, and gives its box and its range.

The sight model's outlines run a crowd together and miss what is small. This one sees them, and the picture at twice
their resolution.
"""

import math
from typing import Any

import cv2
import numpy as np

from ...contract.arrays import ranking
from ...contract.kernels import kernel
from ..range.guessing import sorts_of
from .candidates import AREA, BOTTOM, LEFT, RIGHT, TOP, Candidates, overlap
from .detector import Sight
from .network import DEPTH, USUAL, open_graph
from .sprites import clues_of

CELL, STRIDE = 4, 2
"""Pixels of the picture in each of the sight model's cells; and cells in each of the answer's."""
COLOURS, HINTS = 3 * CELL * CELL, 10
RANGE_HINT, PER_LOG = COLOURS + 8, 40.0
"""A cell's bytes are its colours; the odds of a thing in its four samples, and of each sort; the logarithm of its
range, in these parts; and how far up it looks."""
SPOTS, ODDS, EDGES, RANGE, OUTPUTS = 3, 0, 1, 5, 6
"""The answer's planes, for each of so many sorts: the log-odds of a middle; the way from the cell to each edge, as the
inverse sinh of cells; and the logarithm by which the range differs from the sight model's."""
LEAST, MOST, SAME = -2.2, 16, 0.55
"""The log-odds that a candidate needs; how many a frame has; and the overlap from which two of a sort are one."""
FILLED = 0.25
"""The share of a box that outlines must fill, to give its pixels."""
_SHADES = (np.sqrt(np.arange(256) / 255) * 255).astype(np.uint8)


class Spotter:
    def __init__(self, graph: bytes) -> None:
        self.graph, self._session = graph, open_graph(graph)
        ends = (*self._session.get_inputs(), *self._session.get_outputs())
        if len(ends) != 2 or (ends[0].shape[3], ends[1].shape[1]) != (COLOURS + HINTS, SPOTS * OUTPUTS):
            raise ValueError("its first network is no spotter")

    def __reduce__(self) -> tuple[Any, tuple[bytes]]:
        return Spotter, (self.graph,)

    def spot(self, sight: Sight) -> tuple[Candidates, np.ndarray]:
        """With a row of clues for each: the sight model's, and the chance of each sort."""
        assert sight.loose is not None
        [[answer]] = self._session.run(None, {"cells": (cells := cells_of(sight))[None]})
        boxes, depths, chances = _peaks(answer, cells, pixels_a_cell(sight), sight.loose.shape)
        found = Candidates(boxes, depths, owners(boxes, np.arange(len(boxes)), sight.loose))
        return found, np.hstack([clues_of(found, sight), chances])


def pixels_a_cell(sight: Sight) -> float:
    assert sight.reading
    return 2 * sight.reading.sampling.step


def cells_of(sight: Sight) -> np.ndarray:
    """Indexed [row, column, byte]."""
    assert sight.reading
    (logits, things, sampling, shapes, classes), color = sight.reading, sight.color
    assert shapes is not None
    size = [max(round(side * CELL / pixels_a_cell(sight)), 1) for side in color.shape[1::-1]]
    color = cv2.resize(color, size, interpolation=cv2.INTER_AREA)
    return _cells(color, logits, things, shapes[DEPTH], sampling.rises, sorts_of(classes))


@kernel
def _cells(
    color: np.ndarray, logits: np.ndarray, things: np.ndarray, ranges: np.ndarray, rises: np.ndarray, sorts: np.ndarray
) -> np.ndarray:
    rows, columns = ranges.shape
    cells, best = np.zeros((rows, columns, COLOURS + HINTS), np.uint8), np.empty((5, columns), np.float32)
    for y in range(min(len(color), rows * CELL)):
        for x in range(min(color.shape[1], columns * CELL)):
            for channel in range(3):
                cells[y // CELL, x // CELL, (y % CELL * CELL + x % CELL) * 3 + channel] = _SHADES[color[y, x, channel]]
    for v in range(rows):
        best[:] = -99.0
        for name in range(len(sorts)):
            own, row = best[sorts[name] + 1], logits[name, v]
            for u in range(columns):
                own[u] = max(own[u], row[u])
        for u in range(columns):
            for k in range(4):
                cells[v, u, COLOURS + k] = min(max(128 + 12 * things[k, v, u], 0), 255)
                cells[v, u, COLOURS + 4 + k] = min(max(128 + 12 * (best[k + 1, u] - best[0, u]), 0), 255)
            cells[v, u, RANGE_HINT] = min(max(128.5 + PER_LOG * ranges[v, u], 0), 255)
            cells[v, u, RANGE_HINT + 1] = min(max(128 + 160 * rises[2 * v], 0), 255)
    return cells


@kernel
def _peaks(
    answer: np.ndarray, cells: np.ndarray, pixels: float, size: tuple[int, int]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Boxes, ranges and chances, the likeliest first."""
    peaks, odds = [], []
    for sort in range(SPOTS):
        plane = answer[sort * OUTPUTS + ODDS]
        for v in range(len(plane)):
            for u in range(plane.shape[1]):
                if plane[v, u] > LEAST and plane[v, u] >= plane[max(v - 1, 0) : v + 2, max(u - 1, 0) : u + 2].max():
                    peaks.append((sort, v, u))
                    odds.append(-plane[v, u])
    boxes, depths, count = np.zeros((MOST, 5), np.int64), np.zeros(MOST, np.float32), 0
    chances = np.zeros((MOST, SPOTS), np.float32)
    for k in ranking(np.array(odds, np.float32)):
        sort, v, u = peaks[k]
        own, box = answer[sort * OUTPUTS : (sort + 1) * OUTPUTS, v, u], boxes[count]
        reach = np.sinh(np.minimum(own[EDGES:RANGE], np.float32(6)))
        for first, last, middle, side in ((LEFT, RIGHT, u + 0.5, size[1]), (TOP, BOTTOM, v + 0.5, size[0])):
            box[first] = min(max(round((middle * STRIDE - reach[first]) * pixels), 0), side - 1)
            box[last] = min(max(round((middle * STRIDE + reach[last]) * pixels), box[first] + 1), side)
        new = True
        for other in range(count):
            new &= chances[other, sort] == 0 or overlap(box, boxes[other]) < SAME
        if new:
            hint = (np.float32(cells[v * STRIDE, u * STRIDE, RANGE_HINT]) - 128) / PER_LOG
            depths[count], chances[count, sort] = USUAL * math.exp(hint + own[RANGE]), 1 / (1 + math.exp(-own[ODDS]))
            count += 1
            if count == MOST:
                break
    return boxes[:count], depths[:count], chances[:count]


@kernel
def owners(boxes: np.ndarray, rows: np.ndarray, loose: np.ndarray) -> np.ndarray:
    """Each of these boxes takes the outlined pixels in it, or its oval; the small from the large. Sets their areas."""
    owner = np.zeros(loose.shape, np.uint16)
    for k in rows[ranking(((boxes[:, LEFT] - boxes[:, RIGHT]) * (boxes[:, BOTTOM] - boxes[:, TOP]))[rows])]:
        left, top, right, bottom, _ = boxes[k]
        boxes[k, AREA] = 0
        outlined = loose[top:bottom, left:right].sum() > FILLED * (right - left) * (bottom - top)
        for v in range(top, bottom):
            down = (2 * v + 1 - top - bottom) / (bottom - top)
            for u in range(left, right):
                if loose[v, u] if outlined else down**2 + ((2 * u + 1 - left - right) / (right - left)) ** 2 <= 1:
                    owner[v, u], boxes[k, AREA] = k + 1, boxes[k, AREA] + 1
    return owner
