"""Truth for one frame of a demo: its numbers from the snapshot, and its boxes from what vanishes with the entities."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from ...contract.things import PLAIN, Box, Object, Pose, wrap
from ...contract.truth import Shown, Truth
from .content import ITEMS, UNITS
from .demo import Fields, Snapshot
from .zones import Zone

_PLAYER, _ITEM = 1, 2
_DEAD, _FALLING, _SPECTATING = 1, 5, 2
_GRAVITY = 800
_REACH = {"enemy": (8, 52), "corpse": (-6, 52)}
"""Units from an entity's origin up to its middle, and from there to the farthest pixel that can be its own."""
_ITEM_REACH = (6, 32)


def truth_of(snapshot: Snapshot, depth: np.ndarray, bare: np.ndarray, zones: Sequence[Zone]) -> Truth:
    """`bare` is the depth of the same frame with no entity drawn."""
    me = snapshot.player
    pose = Pose(me.get("x", 0) / UNITS, me.get("y", 0) / UNITS, wrap(me.get("yaw", 0)))
    objects, shown = partial(_objects, snapshot, pose, depth, bare), partial(_shown, me, depth, zones)
    if me.get("moves") == _SPECTATING:
        return Truth(pose, None, None, None, 0, objects, find_shown=shown)
    health, weapon = max(int(me.get("stat 0", 0)), 0), int(me.get("weapon", 0))
    armor, ammo = (int(me.get(name, 0)) if health else -1 for name in ("stat 4", f"ammo {weapon}"))
    return Truth(
        pose,
        health,
        max(armor, 0),
        ammo if ammo >= 0 else None,
        me.get("persistent 0", 0),
        objects,
        find_shown=shown,
        board={"weapon": weapon} if ammo >= 0 else {},
    )


def _kind(entity: Fields) -> str | None:
    if entity.get("type") == _PLAYER:
        return "corpse" if int(entity.get("flags", 0)) & _DEAD else "enemy"
    return ITEMS.get(int(entity.get("model", 0))) if entity.get("type") == _ITEM else None


def _origin(entity: Fields, time: int) -> np.ndarray:
    x, y, z, vx, vy, vz = (entity.get(name, 0) for name in ("x", "y", "z", "vx", "vy", "vz"))
    flown = (time - entity.get("since", 0)) / 1000 * (entity.get("course") == _FALLING)
    return np.array([x + vx * flown, y + vy * flown, z + (vz - _GRAVITY * flown / 2) * flown])


def _points(me: Fields, rows: np.ndarray, columns: np.ndarray, depth: np.ndarray) -> np.ndarray:
    """Where pixels lie in the level, for a field of view of 90 degrees."""
    (height, width), (pitch, yaw) = depth.shape, np.radians([me.get("pitch", 0), me.get("yaw", 0)])
    ahead = np.array([np.cos(pitch) * np.cos(yaw), np.cos(pitch) * np.sin(yaw), -np.sin(pitch)])
    left = np.array([-np.sin(yaw), np.cos(yaw), 0])
    across, up = (width - 1 - 2 * columns[:, None]) / width, (height - 1 - 2 * rows[:, None]) / width
    eye = np.array([me.get("x", 0), me.get("y", 0), me.get("z", 0) + me.get("eye", 0)])
    return eye + UNITS * depth[rows, columns][:, None] * (ahead + across * left + up * np.cross(ahead, left))


def _shown(me: Fields, depth: np.ndarray, zones: Sequence[Zone]) -> Shown:
    """Surfaces alone, by squares of four pixels. What stands on one is named for it."""
    names, coarse = [PLAIN, *sorted({zone.name for zone in zones})], depth[::2, ::2]
    rows, columns = np.nonzero(coarse > 0)
    points, found = np.asfortranarray(_points(me, 2 * rows, 2 * columns, depth)), np.zeros(coarse.shape, np.uint8)
    for zone in zones:
        inside = zone.holds(points)
        found[rows[inside], columns[inside]] = names.index(zone.name)
    return Shown(names, found.repeat(2, axis=0).repeat(2, axis=1), np.zeros(depth.shape, np.bool_))


def _objects(snapshot: Snapshot, pose: Pose, depth: np.ndarray, bare: np.ndarray) -> list[Object]:
    things = [(n, kind, _origin(e, snapshot.time)) for n, e in snapshot.entities.items() if (kind := _kind(e))]
    rows, columns = np.nonzero(depth < np.nan_to_num(bare, nan=np.inf) - 0.01)
    points = _points(snapshot.player, rows, columns, depth)
    gaps = [np.ones(len(points))]
    for _, kind, origin in things:
        up, reach = _REACH.get(kind, _ITEM_REACH)
        gaps.append(np.linalg.norm(points - origin - (0, 0, up), axis=1) / reach)
    owners, found = np.argmin(gaps, axis=0), []
    for place, (number, kind, origin) in enumerate(things, 1):
        if (own := owners == place).any():
            box = Box(*map(int, (columns[own].min(), rows[own].min(), np.ptp(columns[own]) + 1, np.ptp(rows[own]) + 1)))
            dx, dy = (origin[:2] / UNITS - pose[:2]).tolist()
            bearing = wrap(math.degrees(math.atan2(dy, dx)) - pose.yaw)
            found.append(Object(kind, box, math.hypot(dx, dy), bearing, None, number))
    return sorted(found, key=lambda seen: seen.distance)
