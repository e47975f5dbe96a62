"""Counts kills on a HUD that frames the player's own score: the figure changes just when it has scored."""

import numpy as np

from ...contract.kernels import kernel

FRAMED = 40
"""The ink by which a frame stands out from what is just inside it."""
WHITE, CHANGE, LEAST_PIXELS = 200, 100, 2
"""What the scene behind a figure never reaches; and by how much, in how many pixels, another figure differs."""


class Tally:
    def __init__(self) -> None:
        self.kills, self._figure = 0, np.zeros((0, 0), np.uint8)

    def follow(self, color: np.ndarray, boxes: np.ndarray, alive: bool) -> bool:
        """Whether it has just scored. Boxes are rows as for lamps. For the dead, a change is a suicide."""
        figure = _framed_figure(color, boxes)
        if not figure.size:
            return False
        last, self._figure = self._figure, figure
        if not alive or last.shape != figure.shape:
            return False
        most, least = np.maximum(last, figure), np.minimum(last, figure)
        scored = bool(np.count_nonzero((most > WHITE) & (most - least > CHANGE)) >= LEAST_PIXELS)
        self.kills += scored
        return scored


@kernel
def _framed_figure(color: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """How white each pixel is, of the box with the plainest frame; or nothing."""
    best, most = -1, float(FRAMED)
    for k, (left, top, right, bottom, red, green, blue) in enumerate(boxes):
        inset, ink = max((bottom - top) // 6, 1), 0.0
        for v, sign in ((top, 1), (top + inset, -1), (bottom, 1), (bottom - inset, -1)):
            for u in range(left, right):
                ink += sign * (red * color[v, u, 0] + green * color[v, u, 1] + blue * color[v, u, 2])
        ink /= 2 * max(right - left, 1)
        best, most = (k, ink) if ink > most else (best, most)
    if best < 0:
        return np.zeros((0, 0), np.uint8)
    left, top, right, bottom = boxes[best, 0], boxes[best, 1], boxes[best, 2], boxes[best, 3]
    figure = np.empty((bottom - top, right - left), np.uint8)
    for v in range(top, bottom):
        for u in range(left, right):
            figure[v - top, u - left] = min(color[v, u, 0], color[v, u, 1], color[v, u, 2])
    return figure
