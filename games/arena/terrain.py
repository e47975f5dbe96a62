"""The level as the physics sees it: what blocks bodies, and what blocks sight."""

import math
from collections import deque
from functools import lru_cache

import cv2
import numpy as np

from ...contract.copying import Restartable
from ...maps.level import CELL, DOORS, LIFT, SWITCH, WALLS, Level
from ...renderer.scene import CRATE_HEIGHT, WALL_HEIGHT
from .tuning import BODY_HEIGHT, SHOT_HEIGHT, STEP_HEIGHT

Cell = tuple[int, int]
MARGIN = CELL
"""A ring of wall surrounds the level, so the world's coordinates are the level's plus this."""


def cell_of(x: float, y: float) -> Cell:
    return int(x / CELL), int(y / CELL)


def heights_of(level: Level) -> np.ndarray:
    """Floors and ceilings at the start, with the ring of wall. A ceiling clears the floors beside it too."""
    floors = np.pad(np.where(level.mask(WALLS + SWITCH), 0.0, level.floors), 1)
    ceilings = np.where(np.pad(level.mask(DOORS), 1), floors, cv2.dilate(floors, np.ones((3, 3))) + WALL_HEIGHT)
    return np.stack([floors + CRATE_HEIGHT * np.pad(level.mask("C"), 1), ceilings])


class Terrain(Restartable):
    """`floors` and `ceilings` are indexed [y][x]. Doors and lifts change them."""

    PASSING = ("steps_to",)

    def __init__(self, level: Level) -> None:
        self.flat, walls = level.flat, np.pad(level.mask(WALLS + SWITCH), 1, constant_values=True)
        floors, ceilings = heights_of(level)
        self.floors: list[list[float]] = np.where(walls, np.inf, floors).tolist()
        self.ceilings: list[list[float]] = ceilings.tolist()
        self._walls: list[list[bool]] = walls.tolist()
        self._solid: list[list[bool]] = (walls | np.pad(level.mask("C" + DOORS + LIFT), 1)).tolist()
        self.restart()

    def restart(self) -> None:
        self.steps_to = lru_cache(maxsize=64)(self._flood)
        """For a cell and a limit, how many steps each cell within the limit lies from it, with every door shut."""

    def bars(self, cx: int, cy: int, z: float) -> bool:
        """Whether a cell stops a body whose feet are at this height."""
        floor = self.floors[cy][cx]
        return floor > z + STEP_HEIGHT or self.ceilings[cy][cx] < max(z, floor) + BODY_HEIGHT

    def slide(self, x: float, y: float, radius: float, z: float = 0.0) -> tuple[float, float]:
        """The nearest place to (x, y) where a body clears walls, ledges and crates."""
        own_x, own_y = int(x / CELL), int(y / CELL)
        west, south = own_x * CELL, own_y * CELL
        side_x = -1 if x - west < radius else 1 if west + CELL - x < radius else 0
        side_y = -1 if y - south < radius else 1 if south + CELL - y < radius else 0
        if not (side_x or side_y):
            return x, y
        edge_x, edge_y = west + CELL * (side_x > 0), south + CELL * (side_y > 0)
        hit_x, hit_y = side_x and self.bars(own_x + side_x, own_y, z), side_y and self.bars(own_x, own_y + side_y, z)
        if hit_x or hit_y:
            return edge_x - side_x * radius if hit_x else x, edge_y - side_y * radius if hit_y else y
        if self.bars(own_x + side_x, own_y + side_y, z) and 0 < (gap := math.hypot(x - edge_x, y - edge_y)) < radius:
            return edge_x + (x - edge_x) * radius / gap, edge_y + (y - edge_y) * radius / gap
        return x, y

    def floor_at(self, x: float, y: float) -> float:
        return self.floors[int(y / CELL)][int(x / CELL)]

    def support(self, x: float, y: float, radius: float, z: float) -> float:
        """The highest floor that a body at this height stands on, or would fall to."""
        reach = (-0.99 * radius, 0.99 * radius)
        corners = (self.floor_at(x + dx, y + dy) for dx in reach for dy in reach)
        return max(self.floor_at(x, y), *(floor if floor <= z + STEP_HEIGHT else 0.0 for floor in corners))

    def is_open(self, x: float, y: float) -> bool:
        return not self._solid[int(y / CELL)][int(x / CELL)]

    def ray(self, x: float, y: float, angle: float, limit: float, low: bool = False, z: float = 0.0) -> float:
        """Metres that a shot from feet at `z` flies, up to `limit`. If `low`, crates, doors and ledges stop it."""
        return self.strike(x, y, angle, limit, low, z)[0]

    def strike(self, x: float, y: float, angle: float, limit: float, low: bool, z: float) -> tuple[float, Cell | None]:
        """As `ray`, with the cell that stops it."""
        grid = self._solid if low else self._walls
        dx, dy = math.cos(angle), math.sin(angle)
        cx, cy = int(x / CELL), int(y / CELL)
        per_x, per_y = CELL / max(abs(dx), 1e-12), CELL / max(abs(dy), 1e-12)
        next_x = per_x * (cx + 1 - x / CELL if dx > 0 else x / CELL - cx)
        next_y = per_y * (cy + 1 - y / CELL if dy > 0 else y / CELL - cy)
        level = self.floors[cy][cx] + STEP_HEIGHT if low else z + SHOT_HEIGHT
        while (distance := min(next_x, next_y)) < limit:
            if next_x < next_y:
                cx, next_x = cx + (1 if dx > 0 else -1), next_x + per_x
            else:
                cy, next_y = cy + (1 if dy > 0 else -1), next_y + per_y
            if grid[cy][cx] or not (self.flat or self.floors[cy][cx] < level < self.ceilings[cy][cx]):
                return distance, (cx, cy)
        return limit, None

    def clear(self, x: float, y: float, to_x: float, to_y: float, low: bool = False) -> bool:
        distance, z = math.hypot(to_x - x, to_y - y), max(self.floor_at(x, y), self.floor_at(to_x, to_y))
        return self.ray(x, y, math.atan2(to_y - y, to_x - x), distance, low, z) >= distance

    def exits(self, x: float, y: float) -> list[tuple[float, float]]:
        """The centres of the open cells beside this one."""
        return [((cx + 0.5) * CELL, (cy + 0.5) * CELL) for cx, cy in self._beside(cell_of(x, y))]

    def towards(self, x: float, y: float, to_x: float, to_y: float) -> tuple[float, float]:
        """The next point on the way to a nearby place."""
        if self.clear(x, y, to_x, to_y, low=True):
            return to_x, to_y
        steps = self.steps_to(cell_of(to_x, to_y), 14)
        return min(self.exits(x, y), key=lambda p: steps.get(cell_of(*p), 99), default=(x, y))

    def _beside(self, cell: Cell) -> list[Cell]:
        x, y = cell
        cells = [(cx, cy) for cx, cy in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)) if not self._solid[cy][cx]]
        return [(cx, cy) for cx, cy in cells if self.flat or abs(self.floors[cy][cx] - self.floors[y][x]) < STEP_HEIGHT]

    def _flood(self, start: Cell, limit: int) -> dict[Cell, int]:
        steps, queue = {start: 0}, deque([start])
        while queue and steps[queue[0]] < limit:
            cell = queue.popleft()
            for neighbour in self._beside(cell):
                if neighbour not in steps:
                    steps[neighbour] = steps[cell] + 1
                    queue.append(neighbour)
        return steps
