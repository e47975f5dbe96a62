"""What a bot has learned by playing, and its file."""

import copy
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

import filelock
from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, NonNegativeInt

from ...contract import InputError
from ...contract.storage import read_archive, write_archive
from ...world.levels import KnownLevel
from ...world.packing import LevelHeader, pack_levels, unpack_levels
from ..strategy.diagram import Diagram, Node
from .matrix import WeightMatrix

FORMAT = 2
_Weight = Annotated[NonNegativeFloat, Field(le=1e9)]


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
    levels: list[LevelHeader]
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
            levels = unpack_levels(header.levels, arrays)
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
        levels, arrays = pack_levels(self.levels)
        header: dict[str, Any] = {
            "episodes": self.episodes,
            "priorities": self.matrix.priorities,
            "columns": self.matrix.columns,
            "levels": levels,
        }
        if diagram := self.diagram:
            nodes = {name: node[:3] for name, node in diagram.nodes.items()}
            header["diagram"] = {"nodes": nodes, "cases": diagram.cases, "origin": diagram.origin}
            arrays |= {f"diagram.{n}": node.table for n, node in enumerate(diagram.nodes.values())}
        write_archive(Path(path), "brain", FORMAT, header, arrays)


@contextmanager
def claim(brain: Path | None) -> Iterator[None]:
    """Refuse a brain that another run is writing. The lock dies with its process, however that ends."""
    with ExitStack() as stack:
        if brain:
            path = brain.resolve()
            if not path.parent.is_dir():
                raise InputError(f"{brain}: the folder {brain.parent} does not exist")
            try:
                stack.enter_context(filelock.FileLock(path.with_name(f".{path.name}.lock"), timeout=0))
            except filelock.Timeout as error:
                raise InputError(f"{brain}: another run is using this brain") from error
        yield
