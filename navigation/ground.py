"""What the floors mean to a body that crosses them: room, straight lines, and where the known floor ends."""

import math

import numpy as np

from ..contract.kernels import helper, kernel, routine
from ..world import floors as f
from ..world.floors import CELL, UNKNOWN, Columns

NODES = 4
"""To a cell: one for each floor, and the last for standing where none is known."""
MARGIN = 0.1
"""Metres beyond its radius that a body keeps from a block."""
UNSEEN_REACH, MOST_UNSEEN, LEAST_UNSEEN = 9, 120, 7
"""Cells: how far the unknown beside a frontier is sounded, and the most and least of it that count."""
ANY, KNOWN, SAFE = 0, 1, 2
"""Flags of `room_along`: whether the line must keep to known floor, and off what hurts."""


@helper
def is_cramped(columns: Columns, room: float) -> bool:
    return room < columns.build.radius + MARGIN


@kernel
def room_along(columns: Columns, start: tuple[float, float, float], to_x: float, to_y: float, flags: int) -> float:
    """Metres that a body can go along a line. Starting close to a block, or on floor that hurts, is no hindrance."""
    x, y, z = start
    z = z if z == z else f.floor_near(columns, x, y, z, 0.0)[0]
    z, length = z if z == z else 0.0, math.hypot(to_x - x, to_y - y)
    steps, last, clean = int(length / 0.1) + 1, f.cell_at(columns, x, y), False
    for step in range(1, steps + 1):
        cell, gone = (
            f.cell_at(columns, x + (to_x - x) * step / steps, y + (to_y - y) * step / steps),
            length * step / steps,
        )
        if cell == last and cell >= f.AREA:
            continue
        last, slot = cell, f.probe(columns, cell, z)
        if slot >= 0:
            z, room, hurts = (
                columns.floors[cell, slot, f.HEIGHT],
                f.room_at(columns, cell, slot),
                max(columns.floors[cell, slot, f.HARM], columns.floors[cell, slot, f.WET]) > 0,
            )
        else:
            room, hurts = f.measure_room(columns, cell, z) if slot == UNKNOWN else 0.0, False
        unknown = slot == UNKNOWN and flags & KNOWN and gone > 0.35
        if (
            slot < UNKNOWN
            or unknown
            or (is_cramped(columns, room) and gone > 0.35)
            or (hurts and clean and flags & SAFE)
        ):
            return length * (step - 1) / steps
        clean |= not hurts
    return length


@kernel
def floor_along(
    columns: Columns, start: tuple[float, float, float], to_x: float, to_y: float
) -> tuple[float, int, float]:
    """Metres along a line for which there is harmless floor; what `probe` finds at their end; and the height there."""
    x, y, z = start
    length, clean = math.hypot(to_x - x, to_y - y), False
    steps = int(length / 0.1) + 1
    for step in range(1, steps + 1):
        cell = f.cell_at(columns, x + (to_x - x) * step / steps, y + (to_y - y) * step / steps)
        slot = f.probe(columns, cell, z)
        hurts = slot >= 0 and max(columns.floors[cell, slot, f.HARM], columns.floors[cell, slot, f.WET]) > 0
        if slot < 0 or (hurts and clean):
            return length * (step - 1) / steps, f.EDGE if hurts else slot, z
        z, clean = columns.floors[cell, slot, f.HEIGHT], clean or not hurts
    return length, 0, z


@routine
def node_near(columns: Columns, x: float, y: float, z: float, within: float) -> int:
    """The floor nearest to a place that a body can stand on, or -1. At a height of NaN any will do.

    If it need not be very near, it is beside a pad and not on it.
    """
    best, least, reach = -1, np.inf, int(within / CELL + 0.5)
    for dy in range(-reach, reach + 1):
        for dx in range(-reach, reach + 1):
            gap = CELL * math.sqrt(dx * dx + dy * dy)
            if gap < least and gap <= within + CELL / 2:
                cell = f.find(columns, f.index_of(x) + dx, f.index_of(y) + dy)
                slot = f.nearest_floor(columns, cell, z, columns.build.step + 0.35)
                if slot >= 0 and f.probe(columns, cell, columns.floors[cell, slot, f.HEIGHT]) == slot:
                    room = f.room_at(columns, cell, slot)
                    gap += 1.0 if room < 0 else 0.4 * is_cramped(columns, room)
                    gap += within * (within > 1.2 and columns.floors[cell, slot, f.HARM] >= f.PAD)
                    if gap < least:
                        best, least = cell * NODES + slot, gap
    return best


@kernel
def footing_near(columns: Columns, x: float, y: float, z: float) -> tuple[float, float]:
    """The nearest place with room to stand, or NaN."""
    node = node_near(columns, x, y, z, 1.2)
    across, up = f.indices(columns, max(node, 0) // NODES)
    return (across * CELL, up * CELL) if node >= 0 else (np.nan, np.nan)


@kernel
def is_standable(columns: Columns, x: float, y: float, z: float, least: float) -> bool:
    """On floor of at least this weight."""
    node = node_near(columns, x, y, z, 0.5)
    return node >= 0 and columns.floors[node // NODES, node % NODES, f.WEIGHT] >= least


@kernel
def last_seen(columns: Columns, x: float, y: float, z: float) -> float:
    """The last frame to show the floor at a place, or 0."""
    cell = f.cell_at(columns, x, y)
    slot = f.probe(columns, cell, z)
    return columns.floors[cell, slot, f.SEEN] if slot >= 0 else 0.0


@kernel
def give_up_on(columns: Columns, x: float, y: float, z: float, frame: int) -> None:
    """Count the floor within a metre as seen, since going there did not show it."""
    for dy in range(-4, 5):
        for dx in range(-4, 5):
            cell = f.find(columns, f.index_of(x) + dx, f.index_of(y) + dy)
            slot = f.nearest_floor(columns, cell, z, 1.5)
            if slot >= 0:
                columns.floors[cell, slot, f.SEEN] = frame


@helper
def sound(columns: Columns, cell: int, z: float, firm: float) -> int:
    """As `probe`, but a wall of less than this weight is taken for unknown, since it may be the blur of an opening."""
    met, weight = f.probe(columns, cell, z), max(columns.blocks[cell, 0, f.WEIGHT], columns.blocks[cell, 1, f.WEIGHT])
    return UNKNOWN if met == f.BLOCKED and f.STANDING <= weight < firm else met


@routine
def is_clear(columns: Columns, cell: int, z: float, firm: float) -> bool:
    """Whether no firm block or edge touches a cell."""
    touched = False
    for dx, dy in f.STEPS:
        touched = touched or sound(columns, f.beside(columns, cell, dx, dy), z, firm) < UNKNOWN
    return not touched


@routine
def unseen_beside(columns: Columns, cell: int, z: float, firm: float, scratch: np.ndarray) -> int:
    """How many unknown cells hang together with this one, and keep clear of blocks. `scratch` is from `new_scratch`."""
    side, (x, y) = 2 * UNSEEN_REACH + 1, f.indices(columns, cell)
    scratch[0, 0] += 1
    stamp, done, queued, count = scratch[0, 0], 0, 1, 0
    scratch[2, 0] = UNSEEN_REACH * (side + 1)
    while done < queued and count < MOST_UNSEEN:
        at, before, walled = scratch[2, done], queued, False
        for dx, dy in f.SIDES:
            column, row = at % side + dx, at // side + dy
            if 0 <= column < side and 0 <= row < side:
                met = sound(columns, f.find(columns, x + column - UNSEEN_REACH, y + row - UNSEEN_REACH), z, firm)
                walled |= met < UNKNOWN
                if met == UNKNOWN and scratch[1, row * side + column] != stamp:
                    scratch[2, queued], queued = row * side + column, queued + 1
        queued = before if walled else queued  # so that nothing leaks through a chink in a wall
        for k in range(before, queued):
            scratch[1, scratch[2, k]] = stamp
        count, done = count + (done > 0 and not walled), done + 1
    return count


@kernel
def new_scratch() -> np.ndarray:
    return np.zeros((3, (2 * UNSEEN_REACH + 1) ** 2 + 8), np.int64)


@kernel
def unseen_at(columns: Columns, x: float, y: float, z: float, firm: float) -> int:
    cell = f.cell_at(columns, x, y)
    return unseen_beside(columns, cell, z, firm, new_scratch()) if f.probe(columns, cell, z) >= 0 else 0
