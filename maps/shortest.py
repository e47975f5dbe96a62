"""The length of the shortest walk through a level, at any angle (Theta*), by way of keys, switches and teleports."""

import heapq
import math

import numpy as np

from ..contract.kernels import kernel
from .level import CELL, COLOURS, KEY, LIFT, RISE, SWITCH, WALLS, Level, centre

# Waypoints stand this far inside each corner of each open cell. A polyline through them is as
# long as the arcs of a body of radius 0.3 m that hugs the same corners.
_INSET, _STEP = 0.25, 1.5 * RISE
Place = tuple[float, float]


def shortest_walk(level: Level, start: Place, goals: list[Place]) -> float | None:
    """Metres from `start` to the nearest of `goals`, all centres of cells; None if there is no way."""
    errands = [(f"key {COLOURS[mark]}", centre(cell)) for cell, mark in level.labelled(KEY).items()]
    for (x, y), mark in level.labelled(SWITCH).items():
        errands += [(f"switch {mark}", centre(cell)) for cell in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1))]
    pads = {centre(cell): centre(other) for cell, other in level.teleports.items()}
    heap: list[tuple[float, bool, Place, tuple[str, ...]]] = [(0.0, False, start, ())]
    settled = set()
    while heap:
        walked, arrived, here, done = heapq.heappop(heap)
        if arrived:
            return walked
        if (here, done) in settled:
            continue
        settled.add((here, done))
        ground = _ground(level, done)
        legs = [(goals, True, here, done), *(([pad], False, other, done) for pad, other in pads.items())]
        legs += [([place], False, place, tuple(sorted((*done, deed)))) for deed, place in errands if deed not in done]
        for ends, last, place, deeds in legs:
            if last or (place, deeds) not in settled:
                length = _search(ground, here[0] + CELL, here[1] + CELL, np.array(ends).reshape(-1, 2) + CELL)
                if math.isfinite(length):
                    heapq.heappush(heap, (walked + length, last, place, deeds))
    return None


def _ground(level: Level, done: tuple[str, ...]) -> np.ndarray:
    """For each cell, the least height from which it is entered, which is endless for a wall; and its floor."""
    solid = level.mask(WALLS + SWITCH + "CX=")
    opened = [cell for cell, mark in level.labelled("X").items() if f"key {COLOURS[mark]}" in done]
    for x, y in opened + [cell for deed in done if deed.startswith("switch") for cell in level.gates(deed[-1])]:
        solid[y, x] = False
    entry = np.where(solid, np.inf, np.where(level.mask(LIFT), 0.0, level.floors - _STEP))
    return np.pad(np.stack([entry, level.floors]), ((0, 0), (1, 1), (1, 1)), constant_values=np.inf)


@kernel
def _clear(ground: np.ndarray, ax: float, ay: float, bx: float, by: float) -> bool:
    steps = int(math.hypot(bx - ax, by - ay) / 0.1) + 1
    margin, entry, height = _INSET - 0.05, ground[0], ground[1, int(ay / CELL), int(ax / CELL)]
    for step in range(1, steps):
        x, y = ax + (bx - ax) * step / steps, ay + (by - ay) * step / steps
        west, east = int((x - margin) / CELL), int((x + margin) / CELL)
        south, north = int((y - margin) / CELL), int((y + margin) / CELL)
        if max(entry[south, west], entry[south, east], entry[north, west], entry[north, east]) > height:
            return False
        height = max(ground[1, south, west], ground[1, south, east], ground[1, north, west], ground[1, north, east])
    return True


@kernel
def _metres(index: int) -> float:
    return index // 2 * CELL + (CELL - _INSET if index % 2 else _INSET)


@kernel
def _search(ground: np.ndarray, x: float, y: float, goals: np.ndarray) -> float:
    solid = np.isinf(ground[0])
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
            if _clear(ground, bend_x, bend_y, goal_x, goal_y):
                best = min(best, walked + math.hypot(goal_x - bend_x, goal_y - bend_y))
        for r in range(row - 1, row + 2):
            for c in range(column - 1, column + 2):
                next_x, next_y = _metres(c), _metres(r)
                if done[r, c] or solid[r // 2, c // 2] or not _clear(ground, x, y, next_x, next_y):
                    continue
                straight = _clear(ground, bend_x, bend_y, next_x, next_y)
                from_x, from_y, before = (bend_x, bend_y, walked) if straight else (x, y, here)
                left = math.inf
                for goal in goals:
                    left = min(left, math.hypot(goal[0] - next_x, goal[1] - next_y))
                total = before + math.hypot(next_x - from_x, next_y - from_y) + left
                heapq.heappush(heap, (total, r, c, from_x, from_y, before))
    return best
