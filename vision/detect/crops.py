"""A network as the cascade's last stage. It looks at each candidate's own pixels, names it, and mends its box."""

from typing import Any

import numpy as np

from ...contract.kernels import kernel
from ..camera import Camera
from .candidates import AREA, BOTTOM, LEFT, RIGHT, TOP, Candidates, overlap
from .detector import Sight
from .network import FAR, open_graph

SIDE, PLANES = 32, 6
"""A crop's samples each way; and its red, green, blue, step in depth, likeness of depth, and owner."""
MARGIN, SPREAD = 0.15, 1.3
"""A crop spans this share of the focal length, and so many times its candidate's longer side."""
SIZES = 10
"""The outline's first features, which a mirror leaves as they are."""
MENDS = 5
"""Outputs after the classes: the shift of each edge, in `SIDE`ths of the crop; and of the logarithm of the range."""
SAME, THICK, UNSURE = 0.5, 0.3, 0.2
"""Two mended boxes are of one thing: from this overlap, within these metres, and this share of a guessed range.
Of one class, they are so whatever their guessed ranges."""
_SHADES = (np.sqrt(np.arange(1021) / 1020) * 255).astype(np.uint8)
"""For the sum of four pixels."""


class CropNetwork:
    def __init__(self, graph: bytes) -> None:
        self.graph, self._session = graph, open_graph(graph)

    def __reduce__(self) -> tuple[Any, tuple[bytes]]:
        return CropNetwork, (self.graph,)

    def fits(self, classes: int, clues: int) -> bool:
        ends = (*self._session.get_inputs(), *self._session.get_outputs())
        return [end.shape[1:] for end in ends] == [[PLANES, SIDE, SIDE], [SIZES + clues], [classes + MENDS]]

    def name(
        self, sight: Sight, found: Candidates, chosen: np.ndarray, facts: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The rows that are left of those `chosen`, and their logits. Their boxes, and a guessed range, are mended."""
        if not len(chosen):
            return chosen, np.zeros((0, self._session.get_outputs()[0].shape[1] - MENDS))
        [answer] = self._session.run(None, {"crops": crops_of(sight, found, chosen), "facts": facts})
        kept = _mend(found, chosen, answer, sight.camera, sight.range.guessed)
        return chosen[kept], answer[kept, :-MENDS].astype(float)


def crops_of(sight: Sight, found: Candidates, chosen: np.ndarray) -> np.ndarray:
    """Bytes, indexed [candidate, plane, row, column]."""
    return _cut(sight.color, sight.range.depth, sight.range.grain, found, chosen, sight.camera)


@kernel
def spans_of(found: Candidates, chosen: np.ndarray, camera: Camera) -> np.ndarray:
    """Pixels across each crop."""
    spans = np.empty(len(chosen))
    for n, k in enumerate(chosen):
        box = found.boxes[k]
        spans[n] = MARGIN * camera.focal + SPREAD * max(box[RIGHT] - box[LEFT], box[BOTTOM] - box[TOP])
    return spans


@kernel
def _cut(
    color: np.ndarray, depth: np.ndarray, grain: float, found: Candidates, chosen: np.ndarray, camera: Camera
) -> np.ndarray:
    crops, spans = np.zeros((len(chosen), PLANES, SIDE, SIDE), np.uint8), spans_of(found, chosen, camera)
    (height, width), owner = depth.shape, found.owner
    for n, k in enumerate(chosen):
        box, z, step, crop = found.boxes[k], found.depths[k], spans[n] / SIDE, crops[n]
        left, top = (box[LEFT] + box[RIGHT] - spans[n]) / 2, (box[TOP] + box[BOTTOM] - spans[n]) / 2
        for row in range(SIDE):
            y = top + (row + 0.25) * step
            for column in range(SIDE if 0 <= y < height else 0):
                if 0 <= left + (column + 0.25) * step < width:
                    v, u = int(y), int(left + (column + 0.25) * step)
                    v2, u2 = min(int(y + step / 2), height - 1), min(int(left + (column + 0.75) * step), width - 1)
                    for c in range(3):
                        total = np.int32(color[v, u, c]) + color[v, u2, c] + color[v2, u, c] + color[v2, u2, c]
                        crop[c, row, column] = _SHADES[total]
                    steps, alike, own = 0.0, 0, 0
                    for i, j in ((v, u), (v, u2), (v2, u), (v2, u2)):
                        behind = (depth[i, j] if depth[i, j] > 0 else FAR) - z
                        steps, alike = steps + behind / (abs(behind) + 1), alike + (abs(behind) <= grain / 2 + 0.001)
                        own += 63 if owner[i, j] == k + 1 else 20 * (owner[i, j] > 0)
                    crop[3, row, column], crop[4, row, column], crop[5, row, column] = 128 + 31 * steps, 63 * alike, own
    return crops


@kernel
def _mend(found: Candidates, chosen: np.ndarray, answer: np.ndarray, camera: Camera, guessed: bool) -> np.ndarray:
    """Marks the rows to keep: of the parts of one thing, the largest."""
    spans, kept, named = spans_of(found, chosen, camera), np.ones(len(chosen), np.bool_), answer.shape[1] - MENDS
    things = [n for n in range(len(chosen)) if answer[n, :named].argmax() > 0]
    for n, k in enumerate(chosen):
        box = found.boxes[k]
        for first, last, size in ((LEFT, RIGHT, found.owner.shape[1]), (TOP, BOTTOM, found.owner.shape[0])):
            box[first] = min(max(round(box[first] + answer[n, named + first] * spans[n] / SIDE), 0), size - 1)
            box[last] = min(max(round(box[last] + answer[n, named + last] * spans[n] / SIDE), box[first] + 1), size)
        found.depths[k] *= np.exp(min(max(answer[n, -1], -1.0), 1.0) * guessed)
    for n in things:
        for m in things:
            one, other = found.boxes[chosen[n]], found.boxes[chosen[m]]
            z = found.depths[chosen[n]]
            twins = guessed and answer[n, :named].argmax() == answer[m, :named].argmax()
            behind = abs(found.depths[chosen[m]] - z) > THICK + UNSURE * guessed * z and not twins
            apart = behind or overlap(one, other) < SAME
            kept[n] &= apart or (one[AREA], n) >= (other[AREA], m)
    return kept
