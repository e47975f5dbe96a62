"""A map of floors above floors, and the slice of it that can be walked from where the bot stands.

Each cell has words, with a bit for each `CELL` of height: where floor was seen, and where anything else was. The
slice is written to the flat grid, so that routes and skills need know nothing of height.
"""

import math
from typing import NamedTuple

import numpy as np

from ...contract.kernels import helper, kernel
from ..camera import Placement
from ..grid import CELL, SURE, Layers, locate, set_evidence
from .cloud import Cloud

SIDE = 512
"""Cells. The map wraps round, so the farthest part of a vast level gives way to the nearest."""
LAYERS, NO_FLOOR = 62, -1
RANGE, REACH = 20.0, 28.0
"""Metres that are mapped from one frame, and that the slice extends."""
EDGE_RANGE, BLIND, STRIDE = 8.0, 3.5, 3.0
"""Metres within which an edge is placed well; that may lie under the frame; and between two points of a floor."""
STEEPEST, DEEPEST = 0.7, 5.0
"""The upward part of a walkable normal, and the metres of a safe drop."""
CHEST = 1.25
"""Metres above a floor at which a mark bars the way."""
_STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))


class Terrain(NamedTuple):
    floors: np.ndarray
    solids: np.ndarray
    bumps: np.ndarray
    """Where the body was stopped by what sight does not show. Floor in view does not refute these."""
    brinks: np.ndarray
    """Where the floor seemed to end. Any floor that is known there outranks these, since stairs look the same."""
    slopes: np.ndarray
    """Make-believe floor, which leads over a brink that is safe to drop from."""
    seen: np.ndarray
    walked: np.ndarray
    """The layer of each cell in the latest slice, or `NO_FLOOR`."""
    step: int
    tall: int
    """Layers that the body steps over, rounded up since heights drift, and that it fills."""

    @classmethod
    def empty(cls, step_height: float, eye_height: float) -> "Terrain":
        words = (np.zeros((SIDE, SIDE), kind) for kind in (*[np.int64] * 5, np.int32))
        walked = np.full((SIDE, SIDE), NO_FLOOR, np.int8)
        return cls._make((*words, walked, math.ceil(step_height / CELL), round(eye_height / CELL)))

    def shift(self, layers: int) -> None:
        """Move everything down."""
        for words in (self.floors, self.solids, self.bumps, self.brinks, self.slopes):
            words[:] = words >> layers if layers > 0 else words << -layers & (1 << LAYERS) - 1

    def bump(self, x: float, y: float, z: float) -> None:
        rows, columns = ((round(axis / CELL) + np.arange(-1, 2)) % SIDE for axis in (y, x))
        self.bumps[np.ix_(rows, columns)] |= 1 << min(max(round(z / CELL), 0), LAYERS - 1)

    def floor_at(self, x: float, y: float) -> float | None:
        layer = self.walked[round(y / CELL) % SIDE, round(x / CELL) % SIDE]
        return None if layer == NO_FLOOR else float(layer) * CELL


@helper
def _span(low: int, high: int) -> int:
    low, high = min(max(low, 0), LAYERS), min(max(high + 1, 0), LAYERS)
    return (1 << high) - (1 << low)


@helper
def _index(metres: float) -> int:
    return int(metres / CELL + 0.5 + 64 * SIDE) % SIDE


@helper
def _mark(words: np.ndarray, x: float, y: float, z: float) -> None:
    layer = int(z / CELL + 0.5)
    words[_index(y), _index(x)] |= _span(layer, layer)


@helper
def _lay(terrain: Terrain, x: float, y: float, z: float, in_view: bool, number: int) -> None:
    """Floor in view refutes what stood on it. Floor that is only presumed does not."""
    row, column, layer = _index(y), _index(x), int(z / CELL + 0.5)
    near = _span(layer - terrain.step, layer + terrain.step)
    if in_view or not terrain.floors[row, column] & near:
        terrain.floors[row, column] = terrain.floors[row, column] & ~near | _span(layer, layer)
    if in_view:
        terrain.solids[row, column] &= ~_span(layer + 1, layer + terrain.tall + 1)
    terrain.seen[row, column] = number


@helper
def _pave(
    terrain: Terrain, start: tuple[float, float, float], end: tuple[float, float, float], in_view: bool, number: int
) -> None:
    dx, dy, dz = end[0] - start[0], end[1] - start[1], end[2] - start[2]
    count = int(math.sqrt(dx * dx + dy * dy) / (0.8 * CELL)) + 1
    for k in range(1, count + 1):
        _lay(terrain, start[0] + dx * k / count, start[1] + dy * k / count, start[2] + dz * k / count, in_view, number)


@kernel
def note(
    terrain: Terrain, cloud: Cloud, hazards: np.ndarray, pose: Placement, eye: float, feet: float, grounded: bool,
    number: int,
) -> None:  # fmt: skip
    """Walk up each column of a level cloud. Heights count from the terrain's lowest layer."""
    cos, sin, step = math.cos(pose[2]), math.sin(pose[2]), (terrain.step + 0.5) * CELL
    solids, count = np.empty((2 * cloud.points.size // 3, 3)), 0
    for column in range(cloud.points.shape[1]):
        last, reached, on_floor, blind, top = (pose[0], pose[1], feet), 0.0, grounded, True, feet
        for row in range(cloud.points.shape[0] - 1, -1, -1):
            ahead, left, up = cloud.points[row, column, 0], cloud.points[row, column, 1], cloud.points[row, column, 2]
            away, normal = math.sqrt(ahead * ahead + left * left), cloud.normals[row, column]
            if not away > 0:
                continue
            dx, dy, z = (ahead * cos - left * sin) / away, (ahead * sin + left * cos) / away, eye + up
            here, gap = (pose[0] + dx * away, pose[1] + dy * away, z), away - reached
            floor = normal[2] > STEEPEST and not hazards[row, column]
            if on_floor and z < last[2] - step - 0.4 * min(gap, STRIDE) * floor and reached < EDGE_RANGE:
                if floor and z > last[2] - DEEPEST:
                    for k in range(1, 8):
                        _mark(terrain.slopes, last[0] + 0.2 * k * dx, last[1] + 0.2 * k * dy, last[2] - 0.1 * k)
                if hazards[row, column] and not blind:
                    solids[count], count = (last[0] + 0.4 * dx, last[1] + 0.4 * dy, last[2] + CHEST), count + 1
                elif not blind and (floor or reached < STRIDE or z < last[2] - STRIDE):
                    for past in (0.15, 0.35):
                        _mark(terrain.brinks, last[0] + past * dx, last[1] + past * dy, last[2] + CHEST)
                on_floor = False
            if away > RANGE:
                on_floor = False
                continue
            joined = on_floor and 0 <= gap < (BLIND if blind else STRIDE)
            if floor:
                gentle = joined and abs(z - last[2]) <= step + 0.4 * gap
                _pave(terrain, last if gentle else here, here, not (blind and gentle), number)
                last, reached, on_floor, blind, top = here, away, True, False, z
            elif hazards[row, column]:
                bank = max(z, min(last[2], z + 2))
                solids[count], count, on_floor = (here[0], here[1], bank + CHEST), count + 1, False
            else:
                solids[count], count = here, count + 1
                if joined and gap > CELL:  # a tread above the eye is not seen: it lies at the top of its riser
                    _pave(terrain, (last[0], last[1], top), (here[0], here[1], top), False, number)
                    last, reached = (here[0], here[1], top), away
                on_floor = on_floor and z < last[2] + step
                top = max(z, last[2]) if abs(normal[2]) < STEEPEST else top
    for k in range(count):  # after all floors, which they outrank
        _mark(terrain.solids, solids[k, 0], solids[k, 1], solids[k, 2])
    for dx, dy in _STEPS:
        if grounded:
            _pave(terrain, (pose[0], pose[1], feet), (pose[0] + CELL * dx, pose[1] + CELL * dy, feet), True, number)


@helper
def _nearest_floor(word: int, layer: int, up: int, down: int) -> int:
    for off in range(down + 1):
        if off <= up and word & _span(layer + off, layer + off):
            return layer + off
        if word & _span(layer - off, layer - off):
            return layer - off
    return NO_FLOOR


@helper
def _in_the_way(terrain: Terrain, row: int, column: int, body: int) -> bool:
    """Something is in the cell, or so near on both sides of it that no body passes."""
    if (terrain.solids[row, column] | terrain.bumps[row, column]) & body:
        return True
    for down, across in ((0, 1), (1, 0)):
        for near, far in ((1, 1), (1, 2), (2, 1)):
            one = terrain.solids[(row + near * down) % SIDE, (column + near * across) % SIDE]
            if one & body and terrain.solids[(row - far * down) % SIDE, (column - far * across) % SIDE] & body:
                return True
    return False


@kernel
def walk(terrain: Terrain, layers: Layers, x: float, y: float, feet: float, daring: bool) -> int:
    """Flood the floor from the bot's feet, and count its cells. Of two floors in a cell, the nearer on foot has it."""
    layers.evidence[:], layers.crowding[:], terrain.walked[:] = 0, 0, NO_FLOOR
    first_row, first_column = locate(layers, x, y)
    south, west, most = _index(y) - first_row, _index(x) - first_column, int(REACH / CELL)
    layer = int(feet / CELL + 0.5)
    below = _nearest_floor(terrain.floors[_index(y), _index(x)], layer, terrain.step, LAYERS // 4)
    queue = [(first_row, first_column, layer if below == NO_FLOOR else below)]
    layers.evidence[first_row, first_column], done = -SURE, 0
    while done < len(queue):
        (row, column, layer), done = queue[done], done + 1
        at = ((row + south) % SIDE, (column + west) % SIDE)
        ledge = False
        for down, across in _STEPS:
            beside = terrain.walked[(at[0] + down) % SIDE, (at[1] + across) % SIDE]
            ledge |= beside != NO_FLOOR and abs(beside - layer) > 2 * terrain.step
        if ledge:
            set_evidence(layers.evidence, layers.crowding, row, column, SURE)
            continue
        terrain.walked[at], layers.seen[row, column] = layer, terrain.seen[at]
        for down, across in _STEPS:
            r, c, cell = row + down, column + across, ((at[0] + down) % SIDE, (at[1] + across) % SIDE)
            if max(abs(r - first_row), abs(c - first_column)) > most or layers.evidence[r, c]:
                continue
            floor = _nearest_floor(terrain.floors[cell], layer, terrain.step, terrain.step)
            if daring and floor == NO_FLOOR:
                floor = _nearest_floor(terrain.slopes[cell], layer, terrain.step, terrain.step)
            base = max(floor, layer)
            body = _span(base + terrain.step + 1, base + terrain.tall)
            if _in_the_way(terrain, cell[0], cell[1], body) or (floor == NO_FLOOR and terrain.brinks[cell] & body):
                set_evidence(layers.evidence, layers.crowding, r, c, SURE)
            elif floor != NO_FLOOR:
                layers.evidence[r, c] = -SURE
                queue.append((r, c, floor))
    return len(queue)
