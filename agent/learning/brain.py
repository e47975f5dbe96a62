"""What a bot has learned by playing, and its file."""

import copy
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, NonNegativeInt, model_validator

from ...contract import InputError
from ...contract.errors import unknown
from ...contract.storage import read_archive, write_archive
from ...world.levels import KnownLevel
from ...world.packing import LevelHeader, pack_levels, unpack_levels
from ..strategy.diagram import Diagram, Node
from .evidence import Cell
from .matrix import WeightMatrix

FORMAT = 3
NONE, TRAINED = "none", "trained.npz"
"""The name of the brain that has learned nothing; and the file in a rule set whose weights new brains start from."""
PARTS = ("weights", "levels")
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
    cells: dict[str, dict[str, Cell]] = {}
    versions: dict[str, str] = {}
    loland: bool = False

    @model_validator(mode="after")
    def _cells_agree(self) -> Self:
        for situation, column in self.cells.items():
            for plan, cell in column.items():
                sums = (cell.mass, cell.squares, cell.costs, cell.wins, cell.success, cell.neutral, cell.failure)
                if not (all(0 <= n < 1e15 for n in sums) and abs(cell.grades) <= cell.mass + 1e-6 <= cell.costs + 1):
                    raise ValueError(f"the runs of {plan} when {situation} do not add up")
                if not column.keys() >= set(cell.rivals):
                    raise ValueError(f"{plan} has a rival without a cell when {situation}")
        return self


@dataclass
class Brain:
    matrix: WeightMatrix = field(default_factory=WeightMatrix)
    levels: list[KnownLevel] = field(default_factory=list)
    """Most recently visited first."""
    episodes: int = 0
    diagram: Diagram | None = None

    def copy(self) -> "Brain":
        return Brain(copy.deepcopy(self.matrix), list(self.levels), self.episodes, self.diagram)

    def without(self, part: str) -> "Brain":
        """A copy that lacks its `weights`, the diagram among them, or its `levels`."""
        if part not in PARTS:
            raise InputError(unknown("part of a brain", part, PARTS))
        return replace(self.copy(), levels=[]) if part == "levels" else Brain(levels=list(self.levels))

    @classmethod
    def to_start(cls, file: str | Path | None, rules: Path | None) -> "Brain":
        """That in a file, if it exists. A new one, or one that holds no runs, takes those that the rule set has."""
        if str(file) == NONE:
            return cls()
        brain = cls.load(file) if file and Path(file).exists() else None
        if rules and (rules / TRAINED).is_file() and not (brain and (brain.matrix.cells or not brain.matrix.columns)):
            brain, trained = brain or cls(), cls.load(rules / TRAINED).matrix
            priorities, columns = trained.priorities | brain.matrix.priorities, trained.columns | brain.matrix.columns
            brain.matrix = replace(trained, priorities=priorities, columns=columns)
        return brain or cls()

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
            matrix = WeightMatrix(header.priorities, header.columns, header.cells, header.versions, header.loland)
            return cls(matrix, levels, header.episodes, diagram)

    def save(self, path: str | Path) -> None:
        """Atomic: the file is the old brain or the new, whatever happens."""
        levels, arrays = pack_levels(self.levels)
        header: dict[str, Any] = {"episodes": self.episodes, **asdict(self.matrix), "levels": levels}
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
            import filelock  # slow to import

            path = brain.resolve()
            if not path.parent.is_dir():
                raise InputError(f"{brain}: the folder {brain.parent} does not exist")
            try:
                stack.enter_context(filelock.FileLock(path.with_name(f".{path.name}.lock"), timeout=0))
            except filelock.Timeout as error:
                raise InputError(f"{brain}: another run is using this brain") from error
        yield
