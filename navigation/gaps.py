"""Where floor that was seen lies just out of reach, behind something that the eye passes. It may be a way after all."""

import itertools
import math

import numpy as np

from ..contract.kernels import kernel
from ..world import floors as f
from ..world.floors import AREA, CELL, Columns
from ..world.links import LIFT, WALK
from ..world.things import Thing
from ..world.walls import nearest_patch
from .ground import NODES

THICKEST, LEAST_WEIGHT, LEAST_CELLS, LONGEST = 9, 1.0, 4, 5.0
"""Cells from floor to floor; the weight of the floor beyond; cells across; and metres that one try stands for."""
HIGHEST = 10.0
"""Metres that a lift may rise."""


def find_gaps(columns: Columns, reached: np.ndarray) -> list[Thing]:
    """`reached` marks the nodes of a flood. Each gap stands on the near floor, and faces away from the far one.

    Where the far floor is higher, what lies between is taken for a lift's face.
    """
    rows, gaps = _crossings(columns, reached), []
    for (side, (dx, dy)), kind in itertools.product(enumerate(f.SIDES), (WALK, LIFT)):
        own = rows[(rows[:, 3] == side) & ((rows[:, 5] > 0) == (kind == LIFT))]
        while len(own):
            near = np.abs(own[:, :2] - own[own[:, abs(dx)].argmin(), :2]) @ np.abs([[dx, dy], [dy, dx]])
            together = (near[:, 0] < 1.5) & (near[:, 1] < LONGEST)
            if together.sum() >= LEAST_CELLS * (1 + (kind == LIFT) / 2):
                x, y, z, _, width, _ = np.median(own[together], axis=0).tolist()
                x, y = x + dx * CELL * (kind == LIFT), y + dy * CELL * (kind == LIFT)
                gaps.append(Thing(0, kind, x, y, 0.0, z=z, facing=math.atan2(-dy, -dx), width=1.0, weight=width))
            own = own[~together]
    return gaps


@kernel
def _crossings(columns: Columns, reached: np.ndarray) -> np.ndarray:
    """Rows of x, y, height, the side that the far floor is on, the metres to it, and 1 if it is too high to step to."""
    rows, count = np.empty((4000, 6)), 0
    for node in np.flatnonzero(reached):
        cell, slot = int(node) // NODES, int(node) % NODES
        if cell < AREA or slot == NODES - 1 or f.room_at(columns, cell, slot) > CELL:
            continue
        (x, y), z = f.indices(columns, cell), float(columns.floors[cell, slot, f.HEIGHT])
        for side, (dx, dy) in enumerate(f.SIDES):
            barred, walled = f.probe(columns, f.beside(columns, cell, dx, dy), z) < f.UNKNOWN, False
            for on in range(1, THICKEST if barred and count < len(rows) else 0):
                far = f.find(columns, x + on * dx, y + on * dy)
                other = f.nearest_floor(columns, far, z, HIGHEST)
                height = float(columns.floors[far, other, f.HEIGHT])
                above = other >= 0 and height > z + 1.4 * columns.build.step
                other = other if height > z - 1.4 * columns.build.step else f.UNKNOWN
                if other >= 0 and far * NODES + other < len(reached) and reached[far * NODES + other]:
                    break
                if nearest_patch(columns, (x + on * dx) * CELL, (y + on * dy) * CELL, z, -0.7 * dx, -0.7 * dy) >= 0:
                    walled = True
                if on > 2 and other >= 0 and columns.floors[far, other, f.WEIGHT] > LEAST_WEIGHT:
                    roomy = f.probe(columns, far, height) >= 0 and f.room_at(columns, far, other) >= 2 * CELL
                    if roomy and (on < 6 if above else not walled):
                        rows[count] = x * CELL, y * CELL, np.float64(z), float(side), on * CELL, 1.0 * above
                        count += 1
                    if roomy:
                        break
    return rows[:count]
