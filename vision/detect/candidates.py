"""Candidates from depth: patches of loose pixels at one depth."""

from typing import NamedTuple

import numpy as np

from ...contract.arrays import put, ranking
from ...contract.kernels import helper, kernel
from ..camera import Camera

LEFT, TOP, RIGHT, BOTTOM, AREA = range(5)
MAX_CANDIDATES = 1000
MIN_HEIGHT = 3
JOIN_GAP = 0.45
"""Parts at one depth are one object if they are this near, in metres."""
Tolerance = tuple[float, float]


class Candidates(NamedTuple):
    boxes: np.ndarray
    """Rows of LEFT, TOP, RIGHT, BOTTOM (the last two exclusive) and AREA."""
    depths: np.ndarray
    owner: np.ndarray
    """For each pixel, 1 + the row of its candidate, or 0."""


@kernel
def find_candidates(depth: np.ndarray, loose: np.ndarray, camera: Camera, grain: float, slack: float) -> Candidates:
    """`loose` marks the pixels that may show a sprite. Its depths differ by half a `grain` and the share `slack`."""
    tolerance = (0.0005 + grain / 2, slack)
    runs, run_depths = _runs(depth, loose, tolerance)
    parent = _link_runs(runs, run_depths, tolerance)

    part_of = np.empty(len(runs), np.int32)
    boxes, depths, parts = np.empty((len(runs), 5), np.int64), np.empty(len(runs), np.float32), 0
    for k in range(len(runs)):
        v, start, stop = runs[k]
        root = _root(parent, k)
        if root == k:
            part_of[k], depths[parts] = parts, run_depths[k]
            put(boxes[parts], (start, v, stop, v + 1, stop - start))
            parts += 1
        else:
            part_of[k] = part_of[root]
            _grow(boxes, part_of[k], start, v, stop, v + 1, stop - start)
    whole_of = _join_parts(boxes[:parts], depths[:parts], depth, camera, tolerance)

    number, kept = np.zeros(parts, np.uint16), 0
    for part in range(parts):
        if whole_of[part] == part and boxes[part, BOTTOM] - boxes[part, TOP] >= MIN_HEIGHT and kept < MAX_CANDIDATES:
            put(boxes[kept], boxes[part])
            number[part], depths[kept], kept = kept + 1, depths[part], kept + 1
    owner = np.zeros(depth.shape, np.uint16)
    for k in range(len(runs)):
        owner[runs[k, 0], runs[k, 1] : runs[k, 2]] = number[_root(whole_of, part_of[k])]
    return Candidates(boxes[:kept], depths[:kept], owner)


@helper
def _alike(one: float, other: float, tolerance: Tolerance) -> bool:
    return abs(one - other) <= tolerance[0] + tolerance[1] * other


@kernel
def _runs(depth: np.ndarray, loose: np.ndarray, tolerance: Tolerance) -> tuple[np.ndarray, np.ndarray]:
    """Rows of (v, start, stop) for stretches of loose pixels at one depth, and those depths."""
    height, width = depth.shape
    capacity = 64 * height + width
    runs, depths, count = np.empty((capacity, 3), np.int64), np.empty(capacity, np.float32), 0
    for v in range(height):
        row, inside, found = depth[v], loose[v], False
        for u in range(width):
            found |= inside[u]
        u = 0 if found and count + width <= capacity else width
        while u < width:
            start = u
            u += 1
            if inside[start]:
                while u < width and inside[u] and _alike(row[u], row[start], tolerance):
                    u += 1
                runs[count, 0], runs[count, 1], runs[count, 2], depths[count] = v, start, u, row[start]
                count += 1
    return runs[:count], depths[:count]


@kernel
def _link_runs(runs: np.ndarray, depths: np.ndarray, tolerance: Tolerance) -> np.ndarray:
    """Union runs that touch from row to row. A set's root is its first run."""
    parent = np.arange(len(runs))
    above = 0
    for k in range(len(runs)):
        v, start, stop = runs[k]
        while runs[above, 0] < v - 1 or (runs[above, 0] == v - 1 and runs[above, 2] < start):
            above += 1
        other = above
        while runs[other, 0] == v - 1 and runs[other, 1] <= stop:
            if _alike(depths[other], depths[k], tolerance):
                a, b = _root(parent, other), _root(parent, k)
                parent[max(a, b)] = min(a, b)
            other += 1
    return parent


@kernel
def _join_parts(
    boxes: np.ndarray, depths: np.ndarray, depth: np.ndarray, camera: Camera, tolerance: Tolerance
) -> np.ndarray:
    """Reunite what thin limbs or something in front has cut apart. Grows the boxes of the roots."""
    parent, coarse = np.arange(len(boxes)), tolerance[0] > 0.01 or tolerance[1] > 0
    order = ranking(depths)
    for k in range(len(order)):
        gap = JOIN_GAP * camera.focal / depths[order[k]]
        for other in order[k + 1 : k + 32]:
            if not _alike(depths[other], depths[order[k]], tolerance):
                break
            a, b = _root(parent, order[k]), _root(parent, other)
            apart_across = max(boxes[a, LEFT] - boxes[b, RIGHT], boxes[b, LEFT] - boxes[a, RIGHT])
            apart_down = max(boxes[a, TOP] - boxes[b, BOTTOM], boxes[b, TOP] - boxes[a, BOTTOM])
            neighbours = coarse and apart_across > 0 and _stand_apart(boxes, a, b, depth, depths[other])
            if a != b and apart_across < gap and apart_down < (2 if coarse else 3) * gap and not neighbours:
                parent[b] = a
                _grow(boxes, a, boxes[b, LEFT], boxes[b, TOP], boxes[b, RIGHT], boxes[b, BOTTOM], boxes[b, AREA])
    return parent


@helper
def _stand_apart(boxes: np.ndarray, a: int, b: int, depth: np.ndarray, z: float) -> bool:
    """On coarse depth two objects often share a level: they are of a size, and one sees between them."""
    u = (min(boxes[a, RIGHT], boxes[b, RIGHT]) + max(boxes[a, LEFT], boxes[b, LEFT])) // 2
    v = (min(boxes[a, BOTTOM], boxes[b, BOTTOM]) + max(boxes[a, TOP], boxes[b, TOP])) // 2
    return depth[v, u] >= z and 5 * min(boxes[a, AREA], boxes[b, AREA]) > max(boxes[a, AREA], boxes[b, AREA])


@helper
def _root(parent: np.ndarray, k: int) -> int:
    while parent[k] != k:
        parent[k] = parent[parent[k]]
        k = parent[k]
    return k


@helper
def _grow(boxes: np.ndarray, k: int, left: int, top: int, right: int, bottom: int, area: int) -> None:
    boxes[k, LEFT], boxes[k, TOP] = min(boxes[k, LEFT], left), min(boxes[k, TOP], top)
    boxes[k, RIGHT], boxes[k, BOTTOM] = max(boxes[k, RIGHT], right), max(boxes[k, BOTTOM], bottom)
    boxes[k, AREA] += area


@helper
def overlap(one: np.ndarray, other: np.ndarray) -> float:
    """Of two rows of boxes: what both cover, as a share of what either does."""
    across = max(min(one[RIGHT], other[RIGHT]) - max(one[LEFT], other[LEFT]), 0)
    both = across * max(min(one[BOTTOM], other[BOTTOM]) - max(one[TOP], other[TOP]), 0)
    areas = (one[RIGHT] - one[LEFT]) * (one[BOTTOM] - one[TOP])
    return both / (areas + (other[RIGHT] - other[LEFT]) * (other[BOTTOM] - other[TOP]) - both)
