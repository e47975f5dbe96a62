"""Known levels as they lie in a brain's or a trace's archive."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field, NonNegativeInt

from ..vision.grid import PATCH_COLUMNS
from ..vision.levels import KnownLevel

_Metres = Annotated[float, Field(ge=-4096, le=4096)]
_PARTS = ("occupancy", "patches", "tiles")


class LevelHeader(BaseModel):
    west: _Metres
    south: _Metres
    things: list[tuple[str, _Metres, _Metres]]
    visits: NonNegativeInt


def pack_levels(levels: Sequence[KnownLevel]) -> tuple[list[dict[str, Any]], dict[str, np.ndarray]]:
    headers = [{name: getattr(level, name) for name in LevelHeader.model_fields} for level in levels]
    return headers, {f"{n}.{part}": getattr(level, part) for n, level in enumerate(levels) for part in _PARTS}


def unpack_levels(headers: Sequence[LevelHeader], arrays: dict[str, np.ndarray]) -> list[KnownLevel]:
    return [_level(level, *(arrays[f"{n}.{part}"] for part in _PARTS)) for n, level in enumerate(headers)]


def _level(header: LevelHeader, occupancy: np.ndarray, patches: np.ndarray, tiles: np.ndarray) -> KnownLevel:
    """The kernels that read a level check no bounds, so its shape is checked here."""
    if occupancy.ndim != 2 or not occupancy.any() or patches.shape[1:] != (PATCH_COLUMNS,) or tiles.shape[1:] != (2,):
        raise ValueError("a level's arrays have the wrong shape")
    if not len(patches) or not np.isfinite(patches).all() or (patches[:, 4:] < 0).any():
        raise ValueError("a level's walls are not valid")
    occupancy, patches = np.sign(occupancy).astype(np.int8), patches.astype(np.float32)
    return KnownLevel(header.west, header.south, occupancy, patches, tiles, tuple(header.things), header.visits)
