"""The level as the physics sees it: what blocks bodies, and what blocks sight."""

import math
from collections import deque
from functools import lru_cache

import numpy as np

from ...maps.level import CELL, WALLS, Level

Cell = tuple[int, int]
MARGIN = CELL
"""A ring of wall surrounds the level, so the world's coordinates are the level's plus this."""


def cell_of(x: float, y: float) -> Cell:
    return int(x / CELL), int(y / CELL)


class Terrain:
    def __init__(self, level: Level) -> None:
        self._walls: list[list[bool]] = np.pad(level.mask(WALLS), 1, constant_values=True).tolist()
        self._solid: list[list[bool]] = np.pad(level.mask(WALLS + "C"), 1, constant_values=True).tolist()
        self.steps_to = lru_cache(maxsize=64)(self._flood)
        """For a cell and a limit, how many steps each cell within the limit lies from it."""

    def slide(self, x: float, y: float, radius: float) -> tuple[float, float]:
        """The nearest place to (x, y) where a body clears walls and crates."""
        own_x, own_y = int(x / CELL), int(y / CELL)
        west, south = own_x * CELL, own_y * CELL
        side_x = -1 if x - west < radius else 1 if west + CELL - x < radius else 0
        side_y = -1 if y - south < radius else 1 if south + CELL - y < radius else 0
        edge_x, edge_y = west + CELL * (side_x > 0), south + CELL * (side_y > 0)
        hit_x, hit_y = self._solid[own_y][own_x + side_x], self._solid[own_y + side_y][own_x]
        if hit_x or hit_y:
            return edge_x - side_x * radius if hit_x else x, edge_y - side_y * radius if hit_y else y
        if self._solid[own_y + side_y][own_x + side_x] and 0 < (gap := math.hypot(x - edge_x, y - edge_y)) < radius:
            return edge_x + (x - edge_x) * radius / gap, edge_y + (y - edge_y) * radius / gap
        return x, y

    def is_open(self, x: float, y: float) -> bool:
        return not self._solid[int(y / CELL)][int(x / CELL)]

    def ray(self, x: float, y: float, angle: float, limit: float, low: bool = False) -> float:
        """Metres to the first wall, or with `low` the first wall or crate, up to `limit`."""
        grid = self._solid if low else self._walls
        dx, dy = math.cos(angle), math.sin(angle)
        cx, cy = int(x / CELL), int(y / CELL)
        per_x, per_y = CELL / max(abs(dx), 1e-12), CELL / max(abs(dy), 1e-12)
        next_x = per_x * (cx + 1 - x / CELL if dx > 0 else x / CELL - cx)
        next_y = per_y * (cy + 1 - y / CELL if dy > 0 else y / CELL - cy)
        while (distance := min(next_x, next_y)) < limit:
            if next_x < next_y:
                cx, next_x = cx + (1 if dx > 0 else -1), next_x + per_x
            else:
                cy, next_y = cy + (1 if dy > 0 else -1), next_y + per_y
            if grid[cy][cx]:
                return distance
        return limit

    def clear(self, x: float, y: float, to_x: float, to_y: float, low: bool = False) -> bool:
        distance = math.hypot(to_x - x, to_y - y)
        return self.ray(x, y, math.atan2(to_y - y, to_x - x), distance, low) >= distance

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
        return [(cx, cy) for cx, cy in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)) if not self._solid[cy][cx]]

    def _flood(self, start: Cell, limit: int) -> dict[Cell, int]:
        steps, queue = {start: 0}, deque([start])
        while queue and steps[queue[0]] < limit:
            cell = queue.popleft()
            for neighbour in self._beside(cell):
                if neighbour not in steps:
                    steps[neighbour] = steps[cell] + 1
                    queue.append(neighbour)
        return steps
