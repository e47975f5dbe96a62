"""Looking aside at what is not mapped yet, which saves walking there."""

import math

import numpy as np

from ...contract.kernels import kernel
from ...contract.things import wrap
from ...navigation.ground import sound
from ...world import floors as f
from ...world.floors import Columns
from ...world.geometry import Spot
from ...world.walls import nearest_patch
from .body import Body

RAYS, REACH, LEAST = 24, 9.0, 1.0
"""Metres along each ray that are sounded; and of unknown, that are worth a look."""
NEAREST = 1.5
"""Metres within which a wall sweeps by too fast."""
IN_VIEW, MOST_ASIDE = 32.0, 100.0
"""Degrees from the middle of the view; and from the way that the body runs."""


def unseen_ways(body: Body) -> list[float]:
    """The headings in which nothing hides the unknown. What a look from that side did not clear is left out.

    To a body that pursues leads, a wall is unknown until it has been looked at for doors and switches.
    """
    notes, world = body.notes, body.map
    if notes.gazed_at != len(world.trail):
        notes.gazed_at, notes.unseen_ways = len(world.trail), []
        ways = unknown_round(world.floors.columns, world.inspected, body.spot, bool(notes.pursuing), body.firm)
        for ray, x, y in ways.tolist():
            heading, key = 360 * ray / RAYS, (x, y, ray // 4)
            if abs(wrap(heading - body.pose.yaw)) < IN_VIEW + 5:
                notes.gazed.add(key)
            elif key not in notes.gazed:
                notes.unseen_ways.append(heading)
    return notes.unseen_ways


def look_aside(body: Body, heading: float | None = None) -> float | None:
    """Where to face for the nearest such look, if there is any within reach of a body that runs along `heading`."""
    yaw = body.pose.yaw
    ways = [way for way in unseen_ways(body) if heading is None or abs(wrap(way - heading)) < MOST_ASIDE + IN_VIEW]
    aside = 0.0 if heading is None else 0.5
    return min(ways, key=lambda way: abs(wrap(way - yaw)) + aside * abs(wrap(way - (heading or 0.0))), default=None)


@kernel
def unknown_round(columns: Columns, inspected: np.ndarray, spot: Spot, walls: bool, firm: float) -> np.ndarray:
    """Rows of a ray's number, and the square metre in which it has met enough of the unknown, or unseen `walls`."""
    found, count = np.empty((RAYS, 3), np.int64), 0
    for ray in range(RAYS):
        cos, sin, z, unknown = math.cos(math.tau * ray / RAYS), math.sin(math.tau * ray / RAYS), spot[2], 0.0
        for step in range(1, int(REACH / 0.15)):
            x, y = spot[0] + 0.15 * step * cos, spot[1] + 0.15 * step * sin
            cell = f.cell_at(columns, x, y)
            slot = sound(columns, cell, z, firm)
            z, unknown = (columns.floors[cell, slot, f.HEIGHT], 0.0) if slot >= 0 else (z, unknown + 0.15)
            if slot < f.UNKNOWN:
                patch = nearest_patch(columns, x, y, z, -cos, -sin) if walls and 0.15 * step > NEAREST else -1
                unknown = np.inf if patch >= 0 and inspected[patch] == 0 else 0.0
            if unknown > LEAST:
                found[count, 0], found[count, 1], found[count, 2], count = ray, round(x), round(y), count + 1
            if unknown > LEAST or slot < f.UNKNOWN:
                break
    return found[:count]
