"""Writes one frame's floors, blocks, edges and patches of wall into the world, and revises what it refutes."""

import math

import numpy as np

from ...contract import Profile
from ...contract.arrays import put
from ...contract.kernels import helper, kernel, routine
from ...world import floors as f
from ...world.atlas import World
from ...world.floors import CELL, Columns
from ...world.links import DROP, JUMP, Link
from ...world.things import Thing
from ...world.walls import add_patches, kill_patches
from ..camera import Viewpoint, project, unproject
from ..observation import Observation, Scenery
from ..pose import scan as s
from .columns import BLIND, END, FLOODED, GAIN, HURTS, LEVEL, RANGE, REPEATS, START, Findings, read_columns
from .void import mark_void

MAX_SAMPLES, MAX_SKEW = 1500, 0.04
"""A wall whose direction is less sure than the second blocks the way, but is no landmark."""
WEAR, HARM_RATE = 2.0, 0.4
UNDERFOOT = 1.9
"""Metres of floor that a body which fears a fall presumes under the frame."""


class Surveyor:
    def __init__(self, profile: Profile, world: World) -> None:
        self._world, self._motion = world, profile.motion

    def map(self, seen: Observation, eye: Viewpoint, scan: np.ndarray, afloat: bool = False) -> None:
        world, motion = self._world, self._motion
        world.floors.reserve(patches=MAX_SAMPLES)
        hidden = BLIND if motion.falls_safely else 0.0 if afloat else UNDERFOOT
        feet = f.floor_near(columns := world.floors.columns, eye.x, eye.y, eye.z, 0.5)[0]
        found = read_columns(seen.scenery, seen.surfaces.harm, columns, eye, (feet, hidden), world.frame)
        edges = _lay_floors(seen.scenery, found, columns, eye, feet, world.frame)
        if not motion.falls_safely:
            mark_void(seen.scenery, columns, eye, world.frame)
        add_patches(columns, _sample_walls(scan, eye, seen.hud.flashing))
        for x, y, z, to_x, to_y, to_z in edges.tolist():
            link = Link(JUMP if to_z > z - motion.step_height else DROP, (x, y, z), (to_x, to_y, to_z))
            if math.isnan(to_z) and motion.falls_safely:
                world.add_ledge(Thing(0, DROP, x, y, seen.time, z=z, facing=math.atan2(to_y - y, to_x - x)))
            elif link.is_within(motion):
                world.add_link(link)


@kernel
def _lay_floors(
    scenery: Scenery, found: Findings, columns: Columns, eye: Viewpoint, feet: float, frame: int
) -> np.ndarray:
    """Returns a few of the edges that have room beyond them."""
    for k in range(found.counts[0]):
        _pave(scenery, columns, eye, found.stretches[k], frame)
    under = f.cell_at(columns, eye.x, eye.y)
    for slot in range(f.BLOCKS):
        if columns.blocks[under, slot, f.LOW] < feet + 1 < columns.blocks[under, slot, f.HIGH]:
            f.wear_block(columns, under, slot, WEAR)
    edges, kept = found.edges, 0
    for k in range(found.counts[1]):
        if not kept or math.hypot(edges[k, 0] - edges[kept - 1, 0], edges[k, 1] - edges[kept - 1, 1]) > 1.0:
            put(edges[kept], edges[k])
            kept += 1
    return edges[:kept]


@helper
def _pave(scenery: Scenery, columns: Columns, eye: Viewpoint, stretch: np.ndarray, frame: int) -> None:
    dx, dy, z, gain = (
        stretch[END] - stretch[START],
        stretch[END + 1] - stretch[START + 1],
        stretch[LEVEL],
        stretch[GAIN],
    )
    count, blocks, (_, step, height, _) = (
        int(math.sqrt(dx * dx + dy * dy) / (0.8 * CELL)) + 1,
        columns.blocks,
        columns.build,
    )
    for k in range(1, count + 1):
        across, up = f.index_of(stretch[START] + dx * k / count), f.index_of(stretch[START + 1] + dy * k / count)
        cell = f.make(columns, across, up)
        slot = f.lay_floor(columns, cell, z, gain, frame)
        if slot >= 0 and scenery.guessed and columns.floors[cell, slot, f.WEIGHT] > (REPEATS + 1) * gain:
            columns.floors[cell, slot, f.WEIGHT] -= gain
        if slot >= 0 and stretch[HURTS] and columns.floors[cell, slot, f.HARM] <= 1:
            floor, rate = columns.floors[cell, slot], HARM_RATE * max(gain, 0.5)
            floor[f.HARM] += rate * (max(stretch[HURTS], -1.0) - floor[f.HARM])
            floor[f.WET] += rate * ((1.0 if stretch[HURTS] == FLOODED else -0.3) - floor[f.WET]) * (floor[f.WET] < 1)
        for n in range(f.BLOCKS):
            if (
                blocks[cell, n, f.WEIGHT] > 0
                and abs(blocks[cell, n, f.SEEN]) != frame
                and blocks[cell, n, f.LOW] < z + height
            ):
                kind, low, high = blocks[cell, n, f.KIND], blocks[cell, n, f.LOW], blocks[cell, n, f.HIGH]
                if kind == f.BRINK and gain > f.GUESS and abs(low - z) < step:
                    f.wear_block(columns, cell, n, WEAR)
                elif kind == f.WALL and high > z + step:
                    blocks[cell, n, f.SEEN] = frame if blocks[cell, n, f.SEEN] > 0 else -frame
                    clear = _seen_through(
                        scenery, eye, across * CELL, up * CELL, max(low, z + step), min(high, z + height)
                    )
                    if clear and f.wear_block(columns, cell, n, WEAR * max(gain, 0.0 if scenery.guessed else 0.5)):
                        kill_patches(columns, cell, z)


@routine
def _seen_through(scenery: Scenery, eye: Viewpoint, x: float, y: float, low: float, high: float) -> bool:
    """Whether the view passes all through a place, between two heights. A ray that grazes a wall does not."""
    camera, depth, cos, sin = scenery.camera, scenery.depth, math.cos(eye.yaw), math.sin(eye.yaw)
    ahead, left = (x - eye.x) * cos + (y - eye.y) * sin, (y - eye.y) * cos - (x - eye.x) * sin
    _, _, lowest = unproject(camera, eye.tilt, camera.middle, len(depth) - 2.0, 1.0)
    bottom = (
        max(low + 0.05 - eye.z - camera.eye, lowest * ahead) if eye.tilt[1] == 0 else low + 0.05 - eye.z - camera.eye
    )
    top, clear = high - 0.08 - eye.z - camera.eye, 0
    aside, errors = (0.1, 0.5) if scenery.guessed else (0.24, 3.0)  # guesses scatter, and would thicken every wall
    for point in range(9 if top > bottom - 0.15 and ahead > 0.2 else 0):
        u, v, z = project(
            camera, eye.tilt, ahead, left + aside * (point % 3 - 1), bottom + max(top - bottom, 0.0) * (point // 3) / 2
        )
        if z > 0.1 and 0 <= u < depth.shape[1] and 0 <= v < len(depth):
            seen = depth[int(v), int(u)]
            if seen <= z + 0.25 + scenery.grain / 2 + errors * scenery.error[int(u)] * z:
                return False
            clear += seen > 0
    return clear >= 3


@kernel
def _sample_walls(scan: np.ndarray, eye: Viewpoint, flashing: bool) -> np.ndarray:
    """Evenly spaced patches along each wall of the scan."""
    cos, sin = math.cos(eye.yaw), math.sin(eye.yaw)
    samples, count, travelled = np.empty((MAX_SAMPLES, f.PATCH_COLUMNS)), 0, CELL
    for k in range(len(scan) - 1):
        if scan[k, s.SEGMENT] == 0 or scan[k, s.SEGMENT] != scan[k + 1, s.SEGMENT] or scan[k, s.SKEW] >= MAX_SKEW:
            travelled = CELL
            continue
        d_ahead, d_left = scan[k + 1, s.AHEAD] - scan[k, s.AHEAD], scan[k + 1, s.LEFT] - scan[k, s.LEFT]
        length = math.sqrt(d_ahead * d_ahead + d_left * d_left)
        steps, normal_x, normal_y = int(length / 0.1) + 1, scan[k, s.NORMAL_X], scan[k, s.NORMAL_Y]
        for step in range(steps):
            ahead, left = scan[k, s.AHEAD] + d_ahead * step / steps, scan[k, s.LEFT] + d_left * step / steps
            travelled += length / steps
            if ahead < RANGE + 4 and travelled >= 0.85 * CELL and count < MAX_SAMPLES:
                weight = 1 / (1 + ahead / 4) ** 2 / (1 + (scan[k, s.ERROR] / 0.015) ** 2)
                place = (eye.x + ahead * cos - left * sin, eye.y + ahead * sin + left * cos)
                normal = (normal_x * cos - normal_y * sin, normal_x * sin + normal_y * cos)
                colour = _colour_around(scan, k, int(min(CELL / length, 24)))
                rest = (weight, 0.0 if flashing else weight, eye.z)
                for column, value in enumerate(place + normal + colour + rest):
                    samples[count, column] = value
                count, travelled = count + 1, 0.0
    return samples[:count]


@helper
def _colour_around(scan: np.ndarray, ray: int, reach: int) -> tuple[float, float, float]:
    """A mean along the wall, so that a joint between bricks does not colour a whole patch."""
    red = green = blue = rays = 0.0
    for k in range(max(ray - reach, 0), min(ray + reach + 2, len(scan))):
        if scan[k, s.SEGMENT] == scan[ray, s.SEGMENT]:
            red, green, blue, rays = red + scan[k, s.RED], green + scan[k, s.GREEN], blue + scan[k, s.BLUE], rays + 1
    return red / rays, green / rays, blue / rays
