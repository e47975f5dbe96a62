"""For kernels, in place of Numba's own forms of these, each of which takes 2 to 5 s to compile."""

from typing import Any

import numpy as np

from .kernels import helper, kernel


@helper
def put(row: np.ndarray, values: Any) -> None:
    """`row[: len(values)] = values`, which may be a tuple of one type."""
    for k in range(len(values)):
        row[k] = values[k]


@kernel
def ranking(values: np.ndarray) -> np.ndarray:
    """A stable `argsort`, by merging runs of twice the length each time."""
    count, width = len(values), 1
    order, merged = np.arange(count), np.arange(count)
    while width < count:
        for start in range(0, count, 2 * width):
            left, middle, stop = start, min(start + width, count), min(start + 2 * width, count)
            right = middle
            for k in range(start, stop):
                if right == stop or (left < middle and not values[order[right]] < values[order[left]]):
                    merged[k], left = order[left], left + 1
                else:
                    merged[k], right = order[right], right + 1
        order, merged, width = merged, order, 2 * width
    return order


@kernel
def median(values: np.ndarray) -> float:
    order = ranking(values)
    return (values[order[(len(order) - 1) // 2]] + values[order[len(order) // 2]]) / 2
