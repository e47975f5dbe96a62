"""Reads each column of the view from the bottom up, as stretches of floor, the blocks between them, and edges."""

import math
from typing import NamedTuple

import numpy as np

from ...contract.kernels import helper, kernel, routine
from ...world import floors as f
from ...world.floors import Columns
from ..camera import Viewpoint, unproject
from ..observation import Scenery

COLUMNS, ROWS, RANGE = 160, 120, 24.0
EDGE_RANGE, BLIND, STRIDE, LANDING = 8.0, 4.2, 3.5, 9.0
"""Metres: within which an edge is placed well; that may lie under the frame; between two points of a floor that is
sure; and from an edge to the floor seen below it."""
REPEATS, PLAIN = 4.0, (0.19, 11.0)
"""A guess errs the same way each time, so no more sightings than this add up. But within this error and these metres a
wall just stands, until a nearer look moves it."""
SHAFT = 1.4
"""Metres from an edge to the wall beyond it, from which a body could drop between."""
AHEAD, LEFT, LOW, HIGH, HARM, GAP = range(6)
"""Columns of a table of runs. A run is what one column shows at about one range. GAP is 1 after a thing, and 2 after
pixels with no depth."""
BURNING, SAFE, FLOODED = 1.0, -1.0, -2.0
"""What HARM may be; or 0, if that was not looked for."""
LEDGE = 2.0
"""Metres of wall whose top may be worth a jump."""
START, END, LEVEL, GAIN, HURTS = 0, 2, 4, 5, 6
"""Columns of a table of stretches; each end is an x and a y."""


class Findings(NamedTuple):
    stretches: np.ndarray
    edges: np.ndarray
    """Rows of two spots: the last of a floor, and the first beyond it."""
    counts: np.ndarray
    """Of each."""


@helper
def gain_at(scenery: Scenery, u: int, ahead: float) -> float:
    """How much one sighting counts: the less, the farther and the less sure its range."""
    return 1 / (1 + (ahead / 14) ** 2 + (scenery.error[u] * ahead / (0.22 if scenery.guessed else 0.12)) ** 2)


@routine
def _find_runs(runs: np.ndarray, scenery: Scenery, harm: np.ndarray, eye: Viewpoint, u: int) -> int:
    depth, camera, count, rows, first, gap = scenery.depth, scenery.camera, 0, 0, 0.0, 0.0
    stride, base, slack = (
        max(len(depth) // ROWS, 1 + (len(depth) > 150)),
        eye.z + camera.eye,
        2 * scenery.error[u] * (not scenery.guessed),
    )
    for v in range(len(depth) - 1, -1, -stride):
        z = depth[v, u]
        if not 0 < z < np.inf or scenery.is_thing[scenery.owner[v, u]]:
            gap = max(gap, 1.0 if 0 < z < np.inf or scenery.owner[v, u] else 2.0)
            continue
        ahead, left, up = unproject(camera, eye.tilt, u, v, z)
        if count and abs(ahead - first) <= 0.15 + slack * ahead:
            rows, k = rows + 1, count - 1
            if scenery.grain == 0 and rows < 24:
                runs[k, AHEAD] += (ahead - runs[k, AHEAD]) / rows
                runs[k, LEFT] += (left - runs[k, LEFT]) / rows
            runs[k, LOW], runs[k, HIGH] = min(runs[k, LOW], base + up), max(runs[k, HIGH], base + up)
        elif count and up > 1.5 and ahead < first and eye.tilt[1] == 0:  # from here on it is all overhead
            if ahead < 2:
                break
            continue
        else:
            shown = harm[v * len(harm) // len(depth), u * harm.shape[1] // depth.shape[1]] if len(harm) else 0
            hurts = 0.0 if not len(harm) else BURNING if shown == 1 else FLOODED if shown else SAFE
            runs[count, AHEAD], runs[count, LEFT], runs[count, HARM], runs[count, GAP] = ahead, left, hurts, gap
            runs[count, LOW] = runs[count, HIGH] = base + up
            count, rows, first = count + 1, 1, ahead
        gap = 0.0
    runs[count, GAP] = gap
    return count


@helper
def _note_stretch(
    found: Findings, start: tuple[float, float], end: tuple[float, float], level: float, gain: float, hurts: float
) -> None:
    if found.counts[0] < len(found.stretches):
        for column, value in enumerate((start[0], start[1], end[0], end[1], level, gain, hurts)):
            found.stretches[found.counts[0], column] = value
        found.counts[0] += 1


@routine
def _note_edge(
    found: Findings, columns: Columns, last: tuple[float, float, float], beyond: tuple[float, float, float], frame: int
) -> None:
    """A frame of 0 marks no brink, since the edge itself was not seen. A height of NaN `beyond` is no floor."""
    length = math.hypot(beyond[0] - last[0], beyond[1] - last[1])
    for past in (0.2, 0.4):
        x, y = last[0] + (beyond[0] - last[0]) * past / length, last[1] + (beyond[1] - last[1]) * past / length
        if frame:
            f.lay_block(
                columns, f.make(columns, f.index_of(x), f.index_of(y)), (last[2], last[2] + 0.1, f.BRINK), 0.5, frame
            )
    beyond = beyond if length < LANDING else (beyond[0], beyond[1], np.nan)  # what lies just below is unknown
    leads_on = beyond[2] == beyond[2] or (frame != 0 and length > SHAFT)
    if leads_on and found.counts[1] < len(found.edges):
        for column, value in enumerate(last + beyond):
            found.edges[found.counts[1], column] = value
        found.counts[1] += 1


@helper
def _lay_block(
    columns: Columns, cell: int, block: tuple[float, float, int], gain: tuple[float, float], frame: int
) -> None:
    """The second of `gain` is the most that such sightings add up to."""
    if max(columns.blocks[cell, 0, f.WEIGHT], columns.blocks[cell, 1, f.WEIGHT]) < gain[1]:
        f.lay_block(columns, cell, block, gain[0], frame)


@routine
def _lay_wall(
    columns: Columns,
    chain: np.ndarray,
    at: tuple[float, float],
    block: tuple[float, float, int],
    gain: tuple[float, float],
    frame: int,
) -> None:
    """`chain` has the column before's wall and the step to it. Where this goes on in line, all between is wall too."""
    dx, dy = at[0] - chain[0], at[1] - chain[1]
    length = math.hypot(dx, dy)
    in_line = length < 0.45 or (
        length < 2.5 and gain[1] == np.inf and math.hypot(dx - chain[2], dy - chain[3]) < 0.3 * length + chain[5]
    )
    if in_line and length > 0.6:  # or else a doorway, seen at a slant: that has floor on both sides
        x, y, out_x, out_y = at[0] - dx / 2, at[1] - dy / 2, 0.6 * dy / length, -0.6 * dx / length
        before = f.probe(columns, f.cell_at(columns, x + out_x, y + out_y), block[0])
        in_line = min(before, f.probe(columns, f.cell_at(columns, x - out_x, y - out_y), block[0])) < 0
    count = int(length / 0.12) + 1 if in_line and abs(block[1] - chain[4]) < 1.0 + 0.5 * (block[1] - block[0]) else 1
    for k in range(count):
        cell = f.make(columns, f.index_of(at[0] - dx * k / count), f.index_of(at[1] - dy * k / count))
        _lay_block(columns, cell, block, gain, frame)
    chain[0], chain[1], chain[2], chain[3], chain[4] = at[0], at[1], dx, dy, block[1]


@helper
def _goes_on_level(runs: np.ndarray, k: int, count: int) -> bool:
    level = k + 2 < count
    for n in range(k + 1, k + 3 if level else 0):
        level &= 0 < runs[n, AHEAD] - runs[n - 1, AHEAD] < 1 and abs(runs[n, HIGH] - runs[k, HIGH]) < 0.04
    return level


@kernel
def read_columns(
    scenery: Scenery, harm: np.ndarray, columns: Columns, eye: Viewpoint, footing: tuple[float, float], frame: int
) -> Findings:
    """Lays the blocks, and returns the rest, which they outrank.

    `footing` is the height of the feet, and the metres of floor that may be presumed under the frame. Where
    those are fewer than usual, none is presumed before a wall.
    """
    feet, hidden = footing
    (height, width), camera, (_, step, tall, _) = scenery.depth.shape, scenery.camera, columns.build
    found = Findings(np.empty((COLUMNS * 80, 7)), np.empty((2 * COLUMNS, 6)), np.zeros(2, np.int64))
    runs, chains, cos, sin = (
        np.empty((height + 1, 6)),
        np.full((4, 6), scenery.grain),
        math.cos(eye.yaw),
        math.sin(eye.yaw),
    )
    for column in range(min(COLUMNS, width)):
        u = int((column + 0.25 + frame % 2 / 2) * width / min(COLUMNS, width))
        count, walls = _find_runs(runs, scenery, harm, eye, u), 0
        last, level, reached, highest = (eye.x, eye.y), feet, 0.0, feet
        joined, blind, unbroken, on_flat, leap = True, True, True, False, (0.0, 0.0, np.nan)
        foot = (0.0, 0.0, np.nan)
        for k in range(count):
            ahead, left, low, high = runs[k, AHEAD], runs[k, LEFT], runs[k, LOW], runs[k, HIGH]
            here, gain = (
                (eye.x + ahead * cos - left * sin, eye.y + ahead * sin + left * cos),
                gain_at(scenery, u, ahead),
            )
            plain = scenery.error[u] < PLAIN[0] and ahead < PLAIN[1]
            most = max(REPEATS * gain - f.GUESS, f.STANDING * plain) if scenery.guessed else np.inf
            gain = max(gain, 1.1 * f.GUESS)
            below_eye, gap = eye.z + camera.eye - high, ahead - reached
            flat = high - low <= 0.05 + 1.1 * scenery.grain * abs(below_eye) / ahead
            if gap < -0.1 and flat and below_eye > 0.3 and _goes_on_level(runs, k, count):  # a bridge
                last, level, reached, joined, unbroken = here, high, ahead, True, False
                continue
            if gap < -0.1 or (flat and below_eye < 0.05):  # overhead, or a rail
                if low < highest + tall and ahead < RANGE and (gap < -0.1 or not flat):
                    cell = f.make(columns, f.index_of(here[0]), f.index_of(here[1]))
                    slot = f.nearest_floor(columns, cell, low - tall / 2, tall / 2)
                    if slot >= 0 and high > columns.floors[cell, slot, f.HEIGHT] + step:
                        _lay_block(columns, cell, (low, high, f.WALL), (gain, most), frame)
                continue
            if not unbroken and low > eye.z + camera.eye + step and eye.tilt[1] == 0:  # out of reach, or the sky
                continue
            own, row = (low + high) / 2 if flat else low, 2.5 * ahead / camera.focal_down
            if joined and own < level - step - row / 2:
                if unbroken and reached < EDGE_RANGE and runs[k, GAP] != 1:
                    _note_edge(
                        found,
                        columns,
                        (last[0], last[1], level),
                        (here[0], here[1], own if flat else np.nan),
                        0 if blind else frame,
                    )
                    leap = (last[0], last[1], np.nan if blind else level)
                joined = unbroken = False
            footless = blind and not flat and low > level + 0.1
            if (
                joined
                and (own <= level + step or footless)
                and reached < RANGE
                and not (footless and high - low <= step)
            ):
                sure = (
                    abs(own - level) < 0.12 + row
                    and not blind
                    and (gap < STRIDE or flat)
                    and (unbroken or level < feet or (flat and gap < 1.0))  # a top hides what lies behind it
                    and not (runs[k, GAP] and gap > 1)
                )
                share = min(
                    (min(ahead, RANGE) - reached - (0.0 if flat else 0.1 + scenery.grain / 2)) / max(gap, 1e-6), 1.0
                )
                end = (last[0] + (here[0] - last[0]) * share, last[1] + (here[1] - last[1]) * share)
                presumed = (
                    hidden * (flat or hidden == BLIND) if blind else 2 * STRIDE if unbroken or level < feet else 1.0
                )
                if share > 0 and (sure or gap < presumed):
                    paved = own if flat and (sure or own < level) else level
                    _note_stretch(
                        found, last, end, paved, gain if sure else f.GUESS, runs[k, HARM] * (flat and (sure or blind))
                    )
            elif flat and abs(own - leap[2]) <= step and math.hypot(here[0] - leap[0], here[1] - leap[1]) < STRIDE:
                _note_edge(found, columns, leap, (here[0], here[1], own), 0)
                leap = (0.0, 0.0, np.nan)
            if flat and step < own - foot[2] < LEDGE and 0.7 < math.hypot(here[0] - foot[0], here[1] - foot[1]) < 2:
                _note_edge(found, columns, foot, (here[0], here[1], own), 0)
                foot = (0.0, 0.0, np.nan)
            if not flat and (high - level if joined and not footless else high - low) > step:
                if ahead < RANGE + 4:
                    block = (min(low, level) if joined else max(min(low, level), low - 1.0), high + row / 2, f.WALL)
                    _lay_wall(columns, chains[walls], here, block, (gain, most), frame)
                    walls = min(walls + 1, len(chains) - 1)
                if unbroken and not blind and 1.5 < ahead < EDGE_RANGE and columns.build.storey < np.inf:
                    foot = (here[0] + (eye.x - here[0]) * 0.7 / ahead, here[1] + (eye.y - here[1]) * 0.7 / ahead, level)
                joined, unbroken, level = below_eye > 0, False, high if below_eye > 0 else level
            else:
                unbroken = unbroken and own <= level + step
                joined, level = True, own if flat else high
            last, reached, blind, on_flat, highest = (
                here,
                ahead,
                False,
                flat and runs[k + 1, GAP] == 2,
                max(highest, level),
            )
        if unbroken and on_flat and reached < EDGE_RANGE:
            _note_edge(
                found, columns, (last[0], last[1], level), (2 * last[0] - eye.x, 2 * last[1] - eye.y, np.nan), frame
            )
    return found
