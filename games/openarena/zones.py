"""Reads liquids, pads and teleporters out of a stock map's file. For labels; never for play."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...contract import InputError
from ...contract.things import HARM, WATER
from .engine import launcher

_ENTITIES, _SHADERS, _PLANES, _MODELS, _BRUSHES, _SIDES = 0, 1, 2, 7, 8, 9
_LIQUIDS = ((8 | 16, HARM), (32, WATER))
"""Bits of a brush's contents: lava and slime, and water."""
_CARRIERS = {"trigger_push": "teleport:pad", "trigger_teleport": "teleport"}
WAIST, MARGIN, UNDER = 32, 16, 48
"""Units: of water that slows a body; by which a carrier is wider than its trigger; and that its floor may lie lower."""


class Zone(NamedTuple):
    """A convex body, in map units."""

    name: str
    least: np.ndarray
    most: np.ndarray
    planes: np.ndarray = np.zeros((0, 4))
    """Those that cut its box: rows of an outward normal and a distance."""

    def holds(self, points: np.ndarray) -> np.ndarray:
        x, y, z = ((axis >= self.least[k] - 2) & (axis <= self.most[k] + 2) for k, axis in enumerate(points.T))
        inside = x & y & z
        inside[inside] = (points[inside] @ self.planes[:, :3].T <= self.planes[:, 3] + 2).all(axis=1)
        return inside


class Layout(NamedTuple):
    zones: list[Zone]
    spots: np.ndarray
    """Rows of x, y and z, where items and players appear."""


def read_layout(name: str) -> Layout:
    data = _map_file(name)
    lumps = [data[at : at + size] for at, size in np.frombuffer(data, "<i4", 34, 8).reshape(-1, 2).tolist()]
    blocks = re.findall(r"\{(.*?)\}", lumps[_ENTITIES].decode("latin-1"), re.DOTALL)
    entities = [dict(re.findall(r'"(.*?)" "(.*?)"', block)) for block in blocks]
    spots = [_origin(e) for e in entities if re.match("item_|weapon_|ammo_|info_player_d", e.get("classname", ""))]
    return Layout([*_liquids(lumps), *_triggers(lumps, entities)], np.array(spots))


def _map_file(name: str) -> bytes:
    """A later pack overrides an earlier."""
    home = Path(launcher()).resolve().parent
    for pack in sorted([*home.glob("baseoa/*.pk3"), *home.glob("../lib/openarena/baseoa/*.pk3")], reverse=True):
        with zipfile.ZipFile(pack) as archive:
            if found := [entry for entry in archive.namelist() if entry.lower() == f"maps/{name}.bsp"]:
                return archive.read(found[0])
    raise InputError(f"no pack of the OpenArena in {home} holds the map {name}")


def _origin(entity: dict[str, str]) -> np.ndarray:
    return np.array(entity.get("origin", "0 0 0").split(), float)


def _liquids(lumps: list[bytes]) -> Iterator[Zone]:
    """A brush's first six sides are those of its box."""
    contents, planes = (
        np.frombuffer(lumps[_SHADERS], "<i4")[17::18],
        np.frombuffer(lumps[_PLANES], "<f4").reshape(-1, 4),
    )
    brushes, sides = np.frombuffer(lumps[_BRUSHES], "<i4").reshape(-1, 3), np.frombuffer(lumps[_SIDES], "<i4")[::2]
    for bits, name in _LIQUIDS:
        for first, count, _ in brushes[contents[brushes[:, 2]] & bits > 0]:
            own = planes[sides[first : first + count]]
            least, most = -own[0:6:2, 3], own[1:6:2, 3]
            if name == HARM or most[2] - least[2] >= WAIST:
                yield Zone(name, least, most, own[6:])


def _triggers(lumps: list[bytes], entities: list[dict[str, str]]) -> Iterator[Zone]:
    boxes = np.frombuffer(lumps[_MODELS], "<f4").reshape(-1, 10)[:, :6].reshape(-1, 2, 3)
    for entity in (entity for entity in entities if entity.get("model", "").startswith("*")):
        least, most = boxes[int(entity["model"][1:])] + _origin(entity)
        if entity["classname"] == "trigger_hurt":
            yield Zone(HARM, least - (0, 0, UNDER), most)
        elif name := _CARRIERS.get(entity["classname"]):
            top = min(most[2], least[2] + UNDER)
            yield Zone(name, least - (MARGIN, MARGIN, UNDER), np.array([*(most[:2] + MARGIN), top]))
