"""Known levels as they lie in a brain's or a trace's archive."""

import math
from collections.abc import Sequence
from dataclasses import astuple
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, Field, NonNegativeInt

from .floors import CELL, PATCH_COLUMNS, WALL
from .levels import KnownLevel
from .links import Link, Tries
from .things import SURE, Thing
from .walls import RED, Z

MAX_METRES = 1e6
_Metres = Annotated[float, Field(ge=-MAX_METRES, le=MAX_METRES)]
_Spot = tuple[_Metres, _Metres, _Metres]
_Tries = tuple[NonNegativeInt, NonNegativeInt, NonNegativeInt]
_WIDTHS = {"floors": 4, "blocks": 5, "patches": PATCH_COLUMNS, "tiles": 2}
_FLAT_WALL = 3.0


class _Thing(BaseModel):
    kind: str
    x: _Metres
    y: _Metres
    z: _Metres | None = None
    species: str | None = None
    facing: _Metres = 0.0
    width: _Metres = 0.0
    weight: _Metres = 0.0
    successes: NonNegativeInt = 0


class _Link(BaseModel):
    kind: Literal["drop", "jump", "teleport", "pad"]
    start: _Spot
    end: _Spot
    tries: _Tries
    """All, those that worked, and those that have failed since."""
    arrival: _Metres


class LevelHeader(BaseModel):
    things: list[_Thing | tuple[str, _Metres, _Metres]]
    links: list[_Link] = []
    visits: NonNegativeInt
    west: _Metres = 0.0
    south: _Metres = 0.0
    """Format 1 had a flat grid of occupancy with this corner, and a thing was its kind and place."""


def pack_levels(levels: Sequence[KnownLevel]) -> tuple[list[dict[str, Any]], dict[str, np.ndarray]]:
    arrays = {f"{n}.{part}": getattr(level, part) for n, level in enumerate(levels) for part in _WIDTHS}
    return [_header(level) for level in levels], {name: array.astype(np.float32) for name, array in arrays.items()}


def _header(level: KnownLevel) -> dict[str, Any]:
    things = [
        {name: getattr(thing, name) for name in ("kind", "x", "y", "species", "facing", "width", "weight")}
        | {"z": None if math.isnan(thing.z) else thing.z, "successes": thing.tries.successes}
        for thing in level.things
    ]
    links = [
        {name: getattr(link, name) for name in _Link.model_fields} | {"tries": astuple(link.tries)[:3]}
        for link in level.links
    ]
    return {"things": things, "links": links, "visits": level.visits}


def unpack_levels(headers: Sequence[LevelHeader], arrays: dict[str, np.ndarray]) -> list[KnownLevel]:
    levels = []
    for n, header in enumerate(headers):
        own = {name.partition(".")[2]: array for name, array in arrays.items() if name.startswith(f"{n}.")}
        levels.append(_level(header, _from_grid(header, own) if "occupancy" in own else own))
    return levels


def _from_grid(header: LevelHeader, arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    occupancy, corner = arrays["occupancy"], (header.west + CELL / 2, header.south + CELL / 2)
    if occupancy.ndim != 2 or not occupancy.any():
        raise ValueError("a level's arrays have the wrong shape")
    floor, wall = (np.argwhere(sign * occupancy.astype(int) > 0)[:, ::-1] * CELL + corner for sign in (-1, 1))
    return arrays | {
        "floors": np.pad(floor, ((0, 0), (0, 2))),
        "blocks": np.column_stack([wall, np.tile((0.0, _FLAT_WALL, WALL), (len(wall), 1))]),
        "patches": np.pad(arrays["patches"], ((0, 0), (0, 1))),
    }


def _level(header: LevelHeader, arrays: dict[str, np.ndarray]) -> KnownLevel:
    """The kernels that read a level check no bounds, so its shape is checked here."""
    floors, blocks, patches, tiles = tables = [arrays[part].astype(float) for part in _WIDTHS]
    if any(table.shape[1:] != (width,) for table, width in zip(tables, _WIDTHS.values(), strict=True)):
        raise ValueError("a level's arrays have the wrong shape")
    finite = all(np.isfinite(table).all() and (np.abs(table[:, :2]) <= MAX_METRES).all() for table in tables)
    if not len(patches) or not finite or (patches[:, RED:Z] < 0).any():
        raise ValueError("a level's walls are not valid")
    links = tuple(Link(kept.kind, kept.start, kept.end, Tries(*kept.tries), kept.arrival) for kept in header.links)
    return KnownLevel(floors, blocks, patches, tiles, tuple(map(_thing, header.things)), links, header.visits)


def _thing(kept: _Thing | tuple[str, float, float]) -> Thing:
    kept = kept if isinstance(kept, _Thing) else _Thing(kind=kept[0], x=kept[1], y=kept[2])
    thing = Thing(0, kept.kind, kept.x, kept.y, None, kept.species, sightings=SURE)
    thing.z, thing.tries = math.nan if kept.z is None else kept.z, Tries(kept.successes, kept.successes)
    thing.facing, thing.width, thing.weight = kept.facing, kept.width, kept.weight
    return thing
