"""Following a route: where to head for now, and how fast the way beyond allows."""

import math
from typing import NamedTuple

import numpy as np

from ..contract.kernels import kernel
from ..world import floors as f
from ..world.atlas import World
from ..world.floors import Columns
from ..world.geometry import Point, Spot
from ..world.links import Link
from .ground import ANY, KNOWN, SAFE, room_along
from .routes import Route

LOOK_AHEAD, WATCHED, OFF_ROUTE = 32, 56, 2.0
"""Points of the route; and metres."""
AT_LINK = 0.6


class Aim(NamedTuple):
    point: Point
    """The farthest of the route that can be run straight at."""
    onward: float
    """The cosine of the turn to be made there; 0 where the body must stop."""
    last: bool
    link: Link | None
    """One that the body has come to the start of."""
    broken: bool
    """Whether the route is cut, or has been left."""


class Follower:
    def __init__(self, world: World, route: Route) -> None:
        self._world, self.route, self.done = world, route, 0

    @property
    def left(self) -> int:
        return len(self.route.points) - self.done

    def aim(self, here: Spot) -> Aim:
        points = self.route.points
        stop = min((row for row in self.route.links if row >= self.done), default=len(points) - 1)
        self.done, ahead, onward, cut = _look_ahead(self._world.floors.columns, points, self.done, stop, here)
        link = self.route.links.get(stop)
        reached = (
            link
            and ahead == stop
            and math.dist(here[:2], points[stop, :2]) < AT_LINK + self._world.floors.columns.build.radius
        )
        broken = (
            cut or math.dist(here[:2], points[self.done, :2]) > OFF_ROUTE or abs(here[2] - points[self.done, 2]) > 2.5
        )
        return Aim(
            (points[ahead, 0], points[ahead, 1]), onward, ahead == len(points) - 1, link if reached else None, broken
        )


@kernel
def _look_ahead(columns: Columns, points: np.ndarray, done: int, stop: int, here: Spot) -> tuple[int, int, float, bool]:
    """A line cuts no corner over what is unknown or hurts, unless the route itself does."""
    nearest = np.inf
    for k in range(done, min(done + 24, stop + 1)):
        span = (points[k, 0] - here[0]) ** 2 + (points[k, 1] - here[1]) ** 2
        if span < nearest:
            nearest, done = span, k
    aim, cut, flags = min(done + 2, stop), False, KNOWN | SAFE
    for k in range(done + 1, min(done + WATCHED, stop + 1)):
        cell = f.cell_at(columns, points[k, 0], points[k, 1])
        slot = f.probe(columns, cell, points[k - 1, 2])
        cut |= slot < f.UNKNOWN and k > 2
        if k <= done + LOOK_AHEAD:
            flags &= (
                SAFE
                if slot == f.UNKNOWN
                else KNOWN
                if slot >= 0
                and max(columns.floors[cell, slot, f.HARM], columns.floors[cell, slot, f.WET]) > 0
                and k < done + 6
                else ~ANY
            )
    for k in range(min(done + LOOK_AHEAD, stop), aim, -2):
        length = math.hypot(points[k, 0] - here[0], points[k, 1] - here[1])
        if room_along(columns, here, points[k, 0], points[k, 1], flags) >= length - 1e-6:
            aim = k
            break
    beyond = min(aim + 10, stop)
    dx, dy, ex, ey = (
        points[aim, 0] - here[0],
        points[aim, 1] - here[1],
        points[beyond, 0] - points[aim, 0],
        points[beyond, 1] - points[aim, 1],
    )
    onward = (dx * ex + dy * ey) / max(math.hypot(dx, dy) * math.hypot(ex, ey), 1e-9)
    return done, aim, max(onward, 0.0) * (beyond - aim) / 10, cut
