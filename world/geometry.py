"""Places, and moves between frames of reference."""

import math

Point = tuple[float, float]
Spot = tuple[float, float, float]
"""A point with the height of its floor, which is NaN where any floor will do."""
Placement = tuple[float, float, float]
"""Where one frame of reference lies in another: x, y and an angle in radians."""
Submap = tuple[int, int]
SPAN = 4096.0
"""Submaps share one plane, with their origins this many metres apart. So a point says which submap it is in, and a
route from one to another is a route like any other."""


def placed(placement: Placement, x: float, y: float) -> Point:
    """A point of the inner frame, in the outer one."""
    cos, sin = math.cos(placement[2]), math.sin(placement[2])
    return placement[0] + x * cos - y * sin, placement[1] + x * sin + y * cos


def inverse(placement: Placement) -> Placement:
    return (*placed((0.0, 0.0, -placement[2]), -placement[0], -placement[1]), -placement[2])


def composed(outer: Placement, inner: Placement) -> Placement:
    """Given a frame B in A, and C in B: C in A."""
    return (*placed(outer, *inner[:2]), outer[2] + inner[2])


def submap_of(x: float, y: float) -> Submap:
    return round(x / SPAN), round(y / SPAN)


def origin_of(submap: Submap) -> Point:
    return submap[0] * SPAN, submap[1] * SPAN


def free_submap(taken: set[Submap]) -> Submap:
    """The nearest to the first."""
    reach = math.isqrt(len(taken)) // 2 + 2
    free = ((x, y) for x in range(-reach, reach + 1) for y in range(-reach, reach + 1) if (x, y) not in taken)
    return min(free, key=lambda submap: (abs(submap[0]) + abs(submap[1]), -submap[0], -submap[1]))


class Shift:
    """Moves what lies in some submaps, each by its own placement and rise, and leaves the rest."""

    def __init__(self, moves: dict[Submap, tuple[Placement, float]]) -> None:
        self.moves = moves

    def spot(self, spot: Spot) -> Spot:
        placement, rise = self.moves.get(submap_of(*spot[:2]), ((0.0, 0.0, 0.0), 0.0))
        return (*placed(placement, *spot[:2]), spot[2] + rise)

    def turn(self, spot: Spot) -> float:
        """Radians."""
        return self.moves[submap][0][2] if (submap := submap_of(*spot[:2])) in self.moves else 0.0
