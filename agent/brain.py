"""What a bot has learned by playing, and its file."""

import copy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, NonNegativeInt

from ..contract.storage import read_archive, write_archive
from ..vision.grid import PATCH_COLUMNS
from ..vision.levels import KnownLevel
from .matrix import WeightMatrix
from .strategy.diagram import Diagram, Node

FORMAT = 1
_Metres = Annotated[float, Field(ge=-4096, le=4096)]
_Weight = Annotated[NonNegativeFloat, Field(le=1e9)]


class _LevelHeader(BaseModel):
    west: _Metres
    south: _Metres
    things: list[tuple[str, _Metres, _Metres]]
    visits: NonNegativeInt


class _DiagramHeader(BaseModel):
    nodes: dict[str, tuple[Literal["nature", "decision", "utility"], tuple[str, ...], tuple[str, ...]]]
    """Kind, states and parents."""
    cases: NonNegativeInt
    origin: str


class _Header(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)
    episodes: NonNegativeInt
    priorities: dict[str, _Weight]
    columns: dict[str, dict[str, _Weight]]
    levels: list[_LevelHeader]
    diagram: _DiagramHeader | None = None


@dataclass
class Brain:
    matrix: WeightMatrix = field(default_factory=WeightMatrix)
    levels: list[KnownLevel] = field(default_factory=list)
    """Most recently visited first."""
    episodes: int = 0
    diagram: Diagram | None = None

    def copy(self) -> "Brain":
        return Brain(copy.deepcopy(self.matrix), list(self.levels), self.episodes, self.diagram)

    @classmethod
    def load(cls, path: str | Path) -> "Brain":
        """Raises `InputError` for a file that is missing, damaged or newer, and leaves it as it is."""
        with read_archive(Path(path), "brain", FORMAT) as (fields, arrays):
            header = _Header.model_validate(fields)
            levels = [
                _level(level, *(arrays[f"{n}.{part}"] for part in _PARTS)) for n, level in enumerate(header.levels)
            ]
            diagram = None
            if kept := header.diagram:
                tables = (arrays[f"diagram.{n}"].astype(float) for n in range(len(kept.nodes)))
                nodes = {
                    name: Node(*node, table) for (name, node), table in zip(kept.nodes.items(), tables, strict=True)
                }
                diagram = Diagram(nodes, kept.cases, kept.origin)
            return cls(WeightMatrix(header.priorities, header.columns), levels, header.episodes, diagram)

    def save(self, path: str | Path) -> None:
        """Atomic: the file is the old brain or the new, whatever happens."""
        header = {
            "episodes": self.episodes,
            "priorities": self.matrix.priorities,
            "columns": self.matrix.columns,
            "levels": [{name: getattr(level, name) for name in _LevelHeader.model_fields} for level in self.levels],
        }
        arrays = {f"{n}.{part}": getattr(level, part) for n, level in enumerate(self.levels) for part in _PARTS}
        if diagram := self.diagram:
            nodes = {name: node[:3] for name, node in diagram.nodes.items()}
            header["diagram"] = {"nodes": nodes, "cases": diagram.cases, "origin": diagram.origin}
            arrays |= {f"diagram.{n}": node.table for n, node in enumerate(diagram.nodes.values())}
        write_archive(Path(path), "brain", FORMAT, header, arrays)


_PARTS = ("occupancy", "patches", "tiles")


def _level(header: _LevelHeader, occupancy: np.ndarray, patches: np.ndarray, tiles: np.ndarray) -> KnownLevel:
    """The kernels that read a level check no bounds, so its shape is checked here."""
    if occupancy.ndim != 2 or not occupancy.any() or patches.shape[1:] != (PATCH_COLUMNS,) or tiles.shape[1:] != (2,):
        raise ValueError("a level's arrays have the wrong shape")
    if not len(patches) or not np.isfinite(patches).all() or (patches[:, 4:] < 0).any():
        raise ValueError("a level's walls are not valid")
    occupancy, patches = np.sign(occupancy).astype(np.int8), patches.astype(np.float32)
    return KnownLevel(header.west, header.south, occupancy, patches, tiles, tuple(header.things), header.visits)
