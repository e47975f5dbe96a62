"""The length of the shortest walk through a level, at any angle (Theta*)."""

import heapq
import math

import numpy as np
from numba import njit

from .level import CELL, WALLS, Level

# Waypoints stand this far inside each corner of each open cell. A polyline through them is as
# long as the arcs of a body of radius 0.3 m that hugs the same corners.
_INSET = 0.25


def shortest_walk(level: Level, start: tuple[float, float], goals: list[tuple[float, float]]) -> float | None:
    """Metres from `start` to the nearest of `goals`, all centres of cells; None if there is no way."""
    solid = np.pad(level.mask(WALLS + "C"), 1, constant_values=True)
    length = _search(solid, start[0] + CELL, start[1] + CELL, np.array(goals).reshape(-1, 2) + CELL)
    return length if math.isfinite(length) else None


@njit(cache=True)
def _clear(solid: np.ndarray, ax: float, ay: float, bx: float, by: float) -> bool:
    steps = int(math.hypot(bx - ax, by - ay) / 0.1) + 1
    margin = _INSET - 0.05
    for step in range(1, steps):
        x, y = ax + (bx - ax) * step / steps, ay + (by - ay) * step / steps
        west, east = int((x - margin) / CELL), int((x + margin) / CELL)
        south, north = int((y - margin) / CELL), int((y + margin) / CELL)
        if solid[south, west] or solid[south, east] or solid[north, west] or solid[north, east]:
            return False
    return True


@njit(cache=True)
def _metres(index: int) -> float:
    return index // 2 * CELL + (CELL - _INSET if index % 2 else _INSET)


@njit(cache=True)
def _search(solid: np.ndarray, x: float, y: float, goals: np.ndarray) -> float:
    goal_cells = np.zeros(solid.shape, np.bool_)
    for goal in goals:
        goal_cells[int(goal[1] / CELL), int(goal[0] / CELL)] = True
    done = np.zeros((solid.shape[0] * 2, solid.shape[1] * 2), np.bool_)
    best = math.inf
    # An entry is a waypoint, and the last bend on the way to it with the length up to that bend.
    heap = [(0.0, int(y / CELL) * 2 + k // 2, int(x / CELL) * 2 + k % 2, x, y, 0.0) for k in range(4)]
    while heap:
        estimate, row, column, bend_x, bend_y, walked = heapq.heappop(heap)
        if estimate >= best:
            break
        if done[row, column]:
            continue
        done[row, column] = True
        x, y = _metres(column), _metres(row)
        here = walked + math.hypot(x - bend_x, y - bend_y)
        if goal_cells[row // 2, column // 2]:
            goal_x, goal_y = (column // 2 + 0.5) * CELL, (row // 2 + 0.5) * CELL
            best = min(best, here + math.hypot(goal_x - x, goal_y - y))
            if _clear(solid, bend_x, bend_y, goal_x, goal_y):
                best = min(best, walked + math.hypot(goal_x - bend_x, goal_y - bend_y))
        for r in range(row - 1, row + 2):
            for c in range(column - 1, column + 2):
                next_x, next_y = _metres(c), _metres(r)
                if done[r, c] or solid[r // 2, c // 2] or not _clear(solid, x, y, next_x, next_y):
                    continue
                straight = _clear(solid, bend_x, bend_y, next_x, next_y)
                from_x, from_y, before = (bend_x, bend_y, walked) if straight else (x, y, here)
                left = math.inf
                for goal in goals:
                    left = min(left, math.hypot(goal[0] - next_x, goal[1] - next_y))
                total = before + math.hypot(next_x - from_x, next_y - from_y) + left
                heapq.heappush(heap, (total, r, c, from_x, from_y, before))
    return best
