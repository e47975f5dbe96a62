"""All that a run needs from a user's files, read once so that it can travel to a worker or into a recording."""

from dataclasses import dataclass, field
from pathlib import Path

from ...agent.beliefs.placed_traces import TraceLibrary
from ...agent.learning.traces import load_traces
from ...agent.rulebook.sources import Files, Folder
from ...agent.tactics.combat import Combat
from ...contract import InputError
from ...contract.imports import read_source, run_source
from ...games.arena.game import load_level
from ...maps import Level
from . import standing
from .settings import Settings
from .sides import BUILTIN


@dataclass(frozen=True)
class Inputs:
    levels: dict[str, Level] = field(default_factory=dict)
    """They stand in for maps by name."""
    opponent: Files = field(default_factory=dict)
    plugins: dict[Path, str] = field(default_factory=dict)
    combat: Combat = Combat()  # noqa: RUF009 (a tuple)
    traces: TraceLibrary | None = None

    @classmethod
    def gather(cls, settings: Settings) -> "Inputs":
        name = settings.map_spec
        combat = Combat() if settings.combat == "scripted" else Combat.load(settings.combat, settings.own_profile())
        if settings.adaptive and not settings.person:
            raise InputError("the adaptive ladder follows a person's wins; use it with `framebot play`")
        if settings.adaptive and settings.progress and settings.progress.exists():
            combat = combat._replace(level=standing.load_level(settings.progress, len(combat.ladder)))
        return cls(
            {name: load_level(name, settings.mode)} if settings.game == "arena" and Path(name).is_file() else {},
            {} if settings.opponent == BUILTIN else Folder(settings.opponent).files,
            {path: read_source(path) for path in settings.plugins},
            combat,
            TraceLibrary(load_traces(settings.traces)) if settings.traces else None,
        )

    def unpack(self) -> None:
        for path, text in self.plugins.items():
            run_source(path, text)
