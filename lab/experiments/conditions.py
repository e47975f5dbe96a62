"""What every experiment is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.figure import Figure

from ..parallel import Answer, Job, Pool
from ..report.tables import Table
from ..run.settings import Settings


@dataclass(frozen=True)
class Conditions:
    map: str | None
    episodes: int | None
    seed: int
    renderer: str
    pool: Pool
    seconds: float | None = None
    skill: int | None = None
    depth: bool = True
    only: Sequence[str] = ()
    """The parts to play, of an experiment that has several. None means all."""

    def repeats(self, map: str, episodes: int | None = None, **fixed: Any) -> list[Settings]:
        """One `Settings` a repeat, from an experiment's own maps and count unless the user named others."""
        fixed |= {"seconds": self.seconds} if self.seconds else {}
        fixed["depth"] = self.depth
        whole = Settings(map=self.map or map, episodes=self.episodes or episodes, renderer=self.renderer, **fixed)
        return [
            whole.model_copy(update={"map": name, "episodes": 1, "seed": self.seed + 100 * number})
            for number, name in enumerate(whole.schedule())
        ]

    def each(self, work: Callable[[Job], Answer], jobs: Sequence[Job]) -> list[Answer]:
        return self.pool.each(work, jobs)


class Findings(NamedTuple):
    tables: list[Table]
    data: dict[str, Any]
    figure: Figure
    files: Mapping[str, Callable[[Path], None]] = {}
    """More to keep: what writes each, by its name."""
