"""Floors and what blocks them, in columns 25 cm square. A column holds a few of each, one above another.

Columns are kept in chunks, which a hash table finds, so that the map has no edge and a cell's number never changes.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ..contract.kernels import helper, kernel, routine
from ..contract.profile import Profile

CELL = 0.25
SIDE, AREA = 16, 256
"""Of a chunk, in cells. The first chunk is never written, and stands for all that is unknown."""
FLOORS, BLOCKS = 3, 2
WEIGHT, SEEN, HEIGHT, HARM, ROOM, WET = range(6)
"""Of a floor. A weight of 0 is an empty slot. SEEN is the last frame to show it, and 0 if it is only recalled. HARM
runs from -1 to 1, or is `PAD`. ROOM is 0 until `room_at` is asked. WET is above 0 for floor under water."""
LOW, HIGH, KIND = range(2, 5)
"""Of a block, after WEIGHT and SEEN."""
WALL, BRINK, FELT = 1, 2, 3
"""Kinds of block: one that was seen; where the floor seemed to end; and one that stopped the body unseen."""
UNKNOWN, BLOCKED, EDGE = -1, -2, -3
"""What `probe` gives in place of a floor's slot."""
GUESS, SURE_FLOOR, SURE_BLOCK, STANDING = 0.125, 30.0, 6.0, 0.25
"""Weights: of floor that is only presumed; the most; and the least at which a block counts."""
PAD, SQUEEZED, ROOMY = 2.0, -1.0, 1.0
PATCH_COLUMNS = 10
SPARE_CHUNKS = 200
_NEAR = np.array([(dx, dy) for dx in range(-3, 4) for dy in range(-3, 4) if 0 < dx * dx + dy * dy <= 10])
_NEAR = _NEAR[np.argsort((_NEAR**2).sum(axis=1), kind="stable")]
SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1))
STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1))
"""From a cell to the four beside it; and to the eight round it, the straight ones first."""


class Build(NamedTuple):
    """Of the body that the floors are for, in metres."""

    radius: float = 0.35
    step: float = 0.45
    height: float = 1.75
    storey: float = 1.75
    """Floors nearer than this cannot lie one above the other."""

    @classmethod
    def of(cls, profile: Profile) -> "Build":
        """A camera that never tilts is taken to meet no floor above another."""
        motion = profile.motion
        sizes = (motion.radius, motion.step_height, motion.height, motion.height if profile.view.tilts else math.inf)
        return cls(*map(float, sizes))


class Columns(NamedTuple):
    """The arrays that kernels work on."""

    table: np.ndarray
    """Rows of a chunk's key and its number."""
    corners: np.ndarray
    """Each chunk's first cell, as x and y."""
    floors: np.ndarray
    blocks: np.ndarray
    first_patch: np.ndarray
    """1 + the row of one patch of wall in each cell, or 0."""
    next_patch: np.ndarray
    patches: np.ndarray
    counts: np.ndarray
    """Of chunks, and of patches."""
    build: Build


class Floors:
    """Owns the columns, and makes room in them."""

    def __init__(self, build: Build) -> None:
        cells = (np.zeros((0, FLOORS, 6), np.float32), np.zeros((0, BLOCKS, 5), np.float32), np.zeros(0, np.int32))
        patches = (np.zeros(0, np.int32), np.zeros((0, PATCH_COLUMNS)))
        chunks = (np.zeros((0, 2), np.int64), np.zeros((0, 2), np.int64))
        self.columns = Columns(*chunks, *cells, *patches, np.array([1, 0]), build)
        self.reserve(1)

    @property
    def patches(self) -> np.ndarray:
        return self.columns.patches[: self.columns.counts[1]]

    def reserve(self, chunks: int = SPARE_CHUNKS, patches: int = 0) -> None:
        """Make room for this many more."""
        old = self.columns
        used, used_patches = old.counts.tolist()
        if used + chunks > len(old.corners):
            room = used + used // 2 + chunks + chunks // 2
            cells: dict[str, Any] = {
                name: _grown(getattr(old, name), room * AREA) for name in ("floors", "blocks", "first_patch")
            }
            table = np.zeros((4 << room.bit_length(), 2), np.int64)
            self.columns = old._replace(table=table, corners=_grown(old.corners, room), **cells)
            _index_chunks(self.columns)
        if used_patches + patches > len(old.patches):
            room = 2 * used_patches + 2 * patches
            self.columns = self.columns._replace(
                patches=_grown(old.patches, room), next_patch=_grown(old.next_patch, room)
            )


def _grown(array: np.ndarray, length: int) -> np.ndarray:
    grown = np.zeros((length, *array.shape[1:]), array.dtype)
    grown[: len(array)] = array
    return grown


@helper
def index_of(metres: float) -> int:
    """Cell centres lie on multiples of `CELL`."""
    return math.floor(metres / CELL + 0.5)


@helper
def _entry(table: np.ndarray, x: int, y: int) -> tuple[int, int]:
    """The row of the table that has the chunk of cell (x, y), or would; and its key."""
    key, mask = (((y >> 4) + (1 << 24)) << 26) + (x >> 4) + (1 << 24), len(table) - 1
    row = ((x >> 4) * 40503 + (y >> 4) * 9277) & mask
    while table[row, 0] != key and table[row, 0] != 0:
        row = (row + 1) & mask
    return row, key


@kernel
def _index_chunks(columns: Columns) -> None:
    for chunk in range(1, columns.counts[0]):
        row, key = _entry(columns.table, columns.corners[chunk, 0], columns.corners[chunk, 1])
        columns.table[row, 0], columns.table[row, 1] = key, chunk


@helper
def find(columns: Columns, x: int, y: int) -> int:
    return columns.table[_entry(columns.table, x, y)[0], 1] * AREA + (y & 15) * SIDE + (x & 15)


@helper
def make(columns: Columns, x: int, y: int) -> int:
    """As `find`, but adds the chunk if room was reserved. Write only to a cell of `AREA` or more."""
    (row, key), chunk = _entry(columns.table, x, y), columns.counts[0]
    if columns.table[row, 0] == 0 and chunk < len(columns.corners):
        columns.table[row, 0], columns.table[row, 1], columns.counts[0] = key, chunk, chunk + 1
        columns.corners[chunk, 0], columns.corners[chunk, 1] = x & ~15, y & ~15
    return columns.table[row, 1] * AREA + (y & 15) * SIDE + (x & 15)


@helper
def cell_at(columns: Columns, x: float, y: float) -> int:
    return find(columns, index_of(x), index_of(y))


@helper
def indices(columns: Columns, cell: int) -> tuple[int, int]:
    return columns.corners[cell >> 8, 0] + (cell & 15), columns.corners[cell >> 8, 1] + (cell >> 4 & 15)


@helper
def beside(columns: Columns, cell: int, dx: int, dy: int) -> int:
    if 0 <= (cell & 15) + dx < SIDE and 0 <= (cell >> 4 & 15) + dy < SIDE:
        return cell + dy * SIDE + dx
    x, y = indices(columns, cell)
    return find(columns, x + dx, y + dy) if cell >= AREA else 0


@helper
def nearest_floor(columns: Columns, cell: int, z: float, within: float) -> int:
    """The slot of the floor nearest to a height, or `UNKNOWN`. If the height is NaN, of the surest."""
    floors, best, least = columns.floors, UNKNOWN, within
    for slot in range(FLOORS):
        gap = abs(floors[cell, slot, HEIGHT] - z) if z == z else -floors[cell, slot, WEIGHT]
        if floors[cell, slot, WEIGHT] > 0 and gap <= least:
            best, least = slot, gap
    return best


@helper
def floor_under(columns: Columns, cell: int, z: float, within: float) -> int:
    """The slot of the highest floor below a height, or `UNKNOWN`."""
    floors, best, least = columns.floors, UNKNOWN, within
    for slot in range(FLOORS):
        if floors[cell, slot, WEIGHT] > 0 and 0 <= z - floors[cell, slot, HEIGHT] < least:
            best, least = slot, z - floors[cell, slot, HEIGHT]
    return best


@helper
def probe(columns: Columns, cell: int, z: float) -> int:
    """What a body with its feet at this height meets in a cell: the slot of a floor that it can step to, or why not."""
    floors, blocks, (_, step, height, storey) = columns.floors, columns.blocks, columns.build
    slot, answer = nearest_floor(columns, cell, z, step), UNKNOWN
    for k in range(BLOCKS):
        if blocks[cell, k, WEIGHT] >= STANDING and blocks[cell, k, LOW] < z + height:
            high, kind = blocks[cell, k, HIGH], blocks[cell, k, KIND]
            if high > z + step and kind != BRINK:
                return BLOCKED
            if high > z - step and (slot < 0 or (kind == BRINK and floors[cell, slot, WEIGHT] <= GUESS)):
                slot, answer = UNKNOWN, EDGE
    if slot >= 0:
        return slot
    other = nearest_floor(columns, cell, z, storey)
    if other >= 0 and floors[cell, other, WEIGHT] > GUESS:
        return BLOCKED if floors[cell, other, HEIGHT] > z else EDGE
    return answer


@routine
def measure_room(columns: Columns, cell: int, z: float) -> float:
    """Metres to the nearest block or edge, or `ROOMY`; `SQUEEZED` between two blocks that no body passes."""
    for k in range(len(_NEAR)):
        dx, dy = _NEAR[k, 0], _NEAR[k, 1]
        met = probe(columns, beside(columns, cell, dx, dy), z)
        if met < UNKNOWN:
            room = CELL * math.sqrt(dx * dx + dy * dy)
            for n in range(len(_NEAR) if met == BLOCKED and room < columns.build.radius else 0):
                ex, ey = _NEAR[n, 0], _NEAR[n, 1]
                narrow = CELL * math.hypot(ex - dx, ey - dy) <= 1.55 * columns.build.radius
                opposite = ex * dx + ey * dy < -0.7 * math.hypot(dx, dy) * math.hypot(ex, ey)
                if narrow and opposite and probe(columns, beside(columns, cell, ex, ey), z) == BLOCKED:
                    return SQUEEZED
            return room
    return ROOMY


@helper
def room_at(columns: Columns, cell: int, slot: int) -> float:
    if columns.floors[cell, slot, ROOM] == 0:
        columns.floors[cell, slot, ROOM] = measure_room(columns, cell, float(columns.floors[cell, slot, HEIGHT]))
    return columns.floors[cell, slot, ROOM]


@routine
def unsettle(columns: Columns, cell: int) -> None:
    """A cell has changed, so the room around it must be measured again."""
    for k in range(len(_NEAR)):
        near = beside(columns, cell, _NEAR[k, 0], _NEAR[k, 1])
        for slot in range(FLOORS):
            columns.floors[near, slot, ROOM] = 0


@helper
def lay_floor(columns: Columns, cell: int, z: float, gain: float, frame: int) -> int:
    """Note a floor, once a frame, and return its slot or `UNKNOWN`. It wears down any that leaves no room for a body.

    With a `gain` of `GUESS` it is only presumed, and gives way to all that is known.
    """
    floors, (_, step, _, storey) = columns.floors, columns.build
    slot = nearest_floor(columns, cell, z, 0.6 * step)
    if cell < AREA or (slot >= 0 and frame and floors[cell, slot, SEEN] == frame):
        return UNKNOWN
    if gain <= GUESS:
        slot = nearest_floor(columns, cell, z, storey)
        if slot >= 0:
            floors[cell, slot, SEEN] = max(frame, floors[cell, slot, SEEN])
            return UNKNOWN
    changed, weakest = False, 0
    for other in range(FLOORS):
        weight = floors[cell, other, WEIGHT]
        if other != slot and weight > 0 and abs(floors[cell, other, HEIGHT] - z) < storey:
            floors[cell, other, WEIGHT] = max(weight * (1 - 0.35 * min(gain, 1.0)) - GUESS, 0.0)
            changed |= floors[cell, other, WEIGHT] == 0
        weakest = other if floors[cell, other, WEIGHT] < floors[cell, weakest, WEIGHT] else weakest
    if slot < 0:
        slot, changed = weakest, changed or columns.blocks[cell, 0, WEIGHT] + columns.blocks[cell, 1, WEIGHT] > 0
        floors[cell, slot, WEIGHT] = floors[cell, slot, HARM] = floors[cell, slot, ROOM] = 0
        floors[cell, slot, WET] = 0
    weight = floors[cell, slot, WEIGHT] if floors[cell, slot, WEIGHT] > GUESS else 0.0
    floors[cell, slot, HEIGHT] += (z - floors[cell, slot, HEIGHT]) * gain / (weight + gain)
    floors[cell, slot, WEIGHT], floors[cell, slot, SEEN] = min(weight + gain, SURE_FLOOR), frame
    if changed:
        unsettle(columns, cell)
    return slot


@routine
def lay_block(columns: Columns, cell: int, block: tuple[float, float, int], gain: float, frame: int) -> None:
    """Note a block's bottom, top and kind, once a frame."""
    blocks, (low, high, kind), slot, known = columns.blocks, block, 0, False
    for k in range(BLOCKS):
        overlaps = blocks[cell, k, LOW] < high + 0.3 and blocks[cell, k, HIGH] > low - 0.3
        if blocks[cell, k, WEIGHT] > 0 and blocks[cell, k, KIND] == kind and overlaps:
            slot, known = k, True
            break
        slot = k if blocks[cell, k, WEIGHT] < blocks[cell, slot, WEIGHT] else slot
    if cell < AREA:
        return
    if not known:
        blocks[cell, slot, WEIGHT], blocks[cell, slot, KIND] = 0, kind
        blocks[cell, slot, LOW], blocks[cell, slot, HIGH] = low, high
    weight, bottom, top = blocks[cell, slot, WEIGHT], blocks[cell, slot, LOW], blocks[cell, slot, HIGH]
    blocks[cell, slot, LOW], blocks[cell, slot, HIGH] = min(bottom, low), max(top, high)
    if not known or blocks[cell, slot, SEEN] != frame:
        blocks[cell, slot, WEIGHT], blocks[cell, slot, SEEN] = min(weight + gain, SURE_BLOCK), frame
    if weight < STANDING <= blocks[cell, slot, WEIGHT] or low < bottom - 0.2 or high > top + 0.2:
        unsettle(columns, cell)


@helper
def wear_block(columns: Columns, cell: int, slot: int, loss: float) -> bool:
    """Returns whether it has just ceased to count."""
    weight = columns.blocks[cell, slot, WEIGHT]
    columns.blocks[cell, slot, WEIGHT] = max(weight - loss, 0.0)
    if weight >= STANDING > weight - loss:
        unsettle(columns, cell)
    return weight >= STANDING > weight - loss


@kernel
def ground_at(columns: Columns, x: float, y: float, z: float) -> int:
    """`probe` at a point. If the height is NaN, at that of the surest floor there, or of any block."""
    cell = cell_at(columns, x, y)
    if z != z:
        slot = nearest_floor(columns, cell, z, 0.0)
        z = columns.floors[cell, slot, HEIGHT] if slot >= 0 else columns.blocks[cell, 0, LOW]
    return probe(columns, cell, z)


@kernel
def floor_near(columns: Columns, x: float, y: float, z: float, within: float) -> tuple[float, float]:
    """The height and harm of the floor at a point, within so many metres of `z`; or that height and 0."""
    cell = cell_at(columns, x, y)
    slot = nearest_floor(columns, cell, z, within)
    return (
        (float(columns.floors[cell, slot, HEIGHT]), float(columns.floors[cell, slot, HARM])) if slot >= 0 else (z, 0.0)
    )


@kernel
def wetness(columns: Columns, x: float, y: float, z: float, running: bool) -> float:
    """Of the floor below a place. One that the body is `running` on is dry, with all beside it."""
    cell = cell_at(columns, x, y)
    slot = floor_under(columns, cell, z + columns.build.step, 15.0)
    if running and slot >= 0 and columns.floors[cell, slot, WET] > 0 and z - columns.floors[cell, slot, HEIGHT] < 0.2:
        for k in range(len(_NEAR)):
            near = beside(columns, cell, _NEAR[k, 0], _NEAR[k, 1])
            if nearest_floor(columns, near, z, 0.2) >= 0:
                columns.floors[near, nearest_floor(columns, near, z, 0.2), WET] = -1
    return float(columns.floors[cell, slot, WET]) if slot >= 0 else 0.0


@kernel
def mark_floor(columns: Columns, x: float, y: float, z: float, radius: float, harm: float) -> None:
    """Set the harm of the floor in a square."""
    for row in range(index_of(y - radius), index_of(y + radius) + 1):
        for column in range(index_of(x - radius), index_of(x + radius) + 1):
            cell = find(columns, column, row)
            slot = nearest_floor(columns, cell, z, 0.2)
            if slot >= 0:
                columns.floors[cell, slot, HARM] = harm


@kernel
def feel(columns: Columns, x: float, y: float, z: float, heading: float, frame: int) -> None:
    """Note an unseen barrier across a heading, too high to pass from a sill before it."""
    block = (z, z + columns.build.height + 0.9 * columns.build.step, FELT)
    for k in range(-3, 4):
        at_x, at_y = x - 0.16 * k * math.sin(heading), y + 0.16 * k * math.cos(heading)
        lay_block(columns, make(columns, index_of(at_x), index_of(at_y)), block, 1.0, frame)


@kernel
def forget_felt(columns: Columns) -> int:
    """What stopped the body may have moved on. Returns how many such blocks there were."""
    count = 0
    for cell in range(columns.counts[0] * AREA):
        for slot in range(BLOCKS):
            if columns.blocks[cell, slot, KIND] == FELT:
                count += wear_block(columns, cell, slot, SURE_BLOCK)
    return count
