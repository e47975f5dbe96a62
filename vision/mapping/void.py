"""Where there is no floor: the view passes through the place where it would lie. It needs fine depth."""

import math

from ...contract.kernels import helper, kernel
from ...world import floors as f
from ...world.floors import CELL, Columns
from ..camera import Viewpoint, project, unproject
from ..observation import Scenery

REACH, ABYSS, PIT, GRATE = 36, 13.0, 1.0, 0.2
"""Cells round the body. Then metres: down to what is as good as nothing; and to what refutes a floor; and of a hole
that a body cannot fall through."""
WEAK, DIP = 2.0, 0.3
"""The weight of a floor that was presumed or seen from afar; and the metres down that refute it."""


@helper
def _sinks(scenery: Scenery, eye: Viewpoint, ahead: float, left: float, z: float) -> float:
    """Metres by which the view goes on down past a point; endless into the sky, and 0 out of the frame."""
    depth, up = scenery.depth, z - eye.z - scenery.camera.eye
    u, v, away = project(scenery.camera, eye.tilt, ahead, left, up)
    if not (away > 0.2 and 0 <= u < depth.shape[1] - 1 and 0 <= v < len(depth) - 1):
        return 0.0
    seen = depth[int(v + 0.5), int(u + 0.5)]
    return up - unproject(scenery.camera, eye.tilt, u, v, seen)[2] if seen > 0 else math.inf


@kernel
def mark_void(scenery: Scenery, columns: Columns, eye: Viewpoint, frame: int) -> None:
    """Wears away floor that is seen through, and lays a brink where floor ends in nothing."""
    cos, sin, floors = math.cos(eye.yaw), math.sin(eye.yaw), columns.floors
    for row in range(f.index_of(eye.y) - REACH, f.index_of(eye.y) + REACH + 1):
        for column in range(f.index_of(eye.x) - REACH, f.index_of(eye.x) + REACH + 1):
            dx, dy = column * CELL - eye.x, row * CELL - eye.y
            ahead, left = dx * cos + dy * sin, dy * cos - dx * sin
            if abs(left) > ahead + 1:
                continue
            cell, z = f.find(columns, column, row), math.nan
            own = f.floor_under(columns, cell, eye.z + 1.0, 4.0)
            if own >= 0:
                z, weak = float(floors[cell, own, f.HEIGHT]), floors[cell, own, f.WEIGHT] < WEAK
                least = _sinks(scenery, eye, ahead, left, z)
                for side in range(4 if least >= PIT and not weak else 0):
                    on, aside = f.SIDES[side]
                    least = min(least, _sinks(scenery, eye, ahead + GRATE * on, left + GRATE * aside, z))
                floors[cell, own, f.WEIGHT] *= least < (DIP if weak else PIT)
                gone = least >= PIT
            else:
                for east, north in f.SIDES:
                    near = f.find(columns, column + east, row + north)
                    slot = f.floor_under(columns, near, eye.z + 1.0, 4.0)
                    z = float(floors[near, slot, f.HEIGHT]) if slot >= 0 else z
                gone = z == z and _sinks(scenery, eye, ahead, left, z) > ABYSS
            if gone:
                f.lay_block(columns, f.make(columns, column, row), (z, z + 0.1, f.BRINK), 0.5, frame)
