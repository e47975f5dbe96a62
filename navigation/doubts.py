"""What to do when the map must be wrong: it has the body walled in, or has long led nowhere."""

import math

import numpy as np

from ..contract.kernels import kernel, routine
from ..contract.things import FIXTURES
from ..world import floors as f
from ..world.atlas import World
from ..world.floors import Columns
from ..world.geometry import Spot, submap_of
from ..world.levels import box_of, erase
from ..world.links import TELEPORT
from ..world.things import Thing

STRIDE, WIDTH = 3.0, 0.3
"""Metres between two spots of the trail that were walked; and to either side of it that must have been free."""


def clear_trail(world: World) -> bool:
    """Take away whatever blocks the way that the body came. Returns whether anything did."""
    trail = np.array(world.trail, float).reshape(-1, 3)
    return _clear(world.floors.columns, trail, world.frame) > 0


def start_over(world: World) -> None:
    """Forget the submap that the body is in; but not its teleports, nor what has been pushed to no purpose."""

    def is_here(spot: Spot) -> bool:
        return submap_of(*spot[:2]) == world.submap

    def is_settled(thing: Thing) -> bool:
        tries = thing.tries
        return bool(tries.successes) if thing.kind in ("switch", TELEPORT) else tries.failures > 1 > tries.successes

    erase(world.floors.columns, *box_of(world.submap), False)
    things = world.things
    things.all = [t for t in things.all if not is_here(t.spot) or t.kind not in FIXTURES or is_settled(t)]
    world.replace_links([link for link in world.stored_links if link.kind == TELEPORT or not is_here(link.start)])
    world.trail = [spot for spot in world.trail if not is_here(spot)]
    things.glimpsed, world.ledges, world.dead_ends = [], {}, []


@kernel
def _clear(columns: Columns, trail: np.ndarray, frame: int) -> int:
    count = 0
    for k in range(1, len(trail)):
        x, y, z = trail[k, 0], trail[k, 1], trail[k, 2]
        dx, dy = trail[k - 1, 0] - x, trail[k - 1, 1] - y
        length = math.hypot(dx, dy)
        for step in range(int(length / 0.15) + 1 if 0 < length < STRIDE and abs(trail[k - 1, 2] - z) < 1.0 else 0):
            for aside in (-WIDTH, 0.0, WIDTH):
                on = 0.15 * step
                cell = f.cell_at(columns, x + (dx * on - dy * aside) / length, y + (dy * on + dx * aside) / length)
                if cell >= f.AREA and f.probe(columns, cell, z) == f.BLOCKED:
                    for slot in range(f.BLOCKS):
                        if columns.blocks[cell, slot, f.LOW] < z + 1 < columns.blocks[cell, slot, f.HIGH]:
                            count += f.wear_block(columns, cell, slot, f.SURE_BLOCK)
                    f.lay_floor(columns, cell, z, f.GUESS, frame)
                level = z + (trail[k - 1, 2] - z) * on / length
                walked = aside == 0 and length > WIDTH and z > trail[k - 1, 2] - 0.1  # and not fallen
                if walked and cell >= f.AREA and f.nearest_floor(columns, cell, level, columns.build.step) < 0:
                    _tread(columns, cell, level, frame)
                    count += 1
    return count


@routine
def _tread(columns: Columns, cell: int, z: float, frame: int) -> None:
    """The body's own height outweighs all that was seen of the floor."""
    for slot in range(f.FLOORS):
        columns.floors[cell, slot, f.WEIGHT] *= abs(columns.floors[cell, slot, f.HEIGHT] - z) >= columns.build.storey
    f.lay_floor(columns, cell, z, 1.0, frame)
    f.unsettle(columns, cell)
