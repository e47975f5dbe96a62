"""Keeps a run in a folder, and reads it back."""

import gzip
import json
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import IO, Any

from pydantic import BaseModel, Field

from ...agent.bot import Bot
from ...agent.control.journal import Decision
from ...agent.learning.brain import Brain
from ...agent.rulebook.sources import Source, digest
from ...agent.strategy.variables import Case
from ...contract import Frame, InputError
from ...contract.errors import cause, unknown
from ...contract.game import Game
from ...contract.storage import check_format, fresh_folder, keep_apart, write_atomically, writing
from ..train.strategy.cases import write_cases
from .episode import BOT, LOST, MISSED, ControlValues, Move, Result, Watcher, control_values, summary
from .inputs import Inputs
from .settings import Settings
from .survey import Survey, Surveying

FORMAT = 3
BRAIN, LEARNED = "brain.npz", "learned.npz"
"""The brain at the start, and its weights at the end."""
POSE_TICKS = 3


class Manifest(BaseModel):
    """`run.json`."""

    kind: str = "recording"
    format: int = FORMAT
    version: str
    game_version: str
    rules_hash: str
    settings: Settings
    maps: dict[str, str]
    """The text of each arena map, by name."""
    episodes: list[Result] = Field(min_length=1)
    level: int = 1
    """On a ladder, at the start."""


class Tick(BaseModel):
    """A line of an episode's log. The last line has no controls."""

    controls: ControlValues | None = None
    others: list[ControlValues] = []
    by: str = BOT
    rules: dict[str, str] | None = None
    """Every file of the rule set, when one was edited."""
    decisions: list[Decision] = []
    true_place: tuple[float, float] | None = None
    survey: Survey | None = None
    """On the last line."""


class Recorder(Watcher):
    def __init__(self, folder: Path, settings: Settings, source: Source, brain: Brain, inputs: Inputs) -> None:
        fresh_folder(folder, settings.brain_file)
        keep_apart(
            {"--brain": settings.brain_file}, [folder / name for name in (BRAIN, LEARNED, "run.json", "report.html")]
        )
        self._inputs, self._cases = inputs, list[Case]()
        self._folder, self._settings, self._source, self._brain = folder, settings, source, brain.copy()
        self._first_files = self._files = source.files
        self._results: list[Result] = []
        self._maps: dict[str, str] = {}
        self._log: IO[str] | None = None
        self._surveying = Surveying()

    def begin(self, number: int, name: str, game: Game, bot: Bot) -> None:
        if number == 0:
            for part, files in (("rules", self._first_files), ("opponent", self._inputs.opponent)):
                for path, text in files.items():
                    (self._folder / part / path).parent.mkdir(parents=True, exist_ok=True)
                    write_atomically(self._folder / part / path, text.encode())
            self._brain.save(self._folder / BRAIN)
            if self._inputs.combat.tactic():
                self._inputs.combat.save(self._folder / "combat.json")
            for count, trace in enumerate(self._inputs.traces.recorded if self._inputs.traces else ()):
                (self._folder / "followed").mkdir(exist_ok=True)
                trace.save(self._folder / "followed" / f"trace-{count:04}.npz")
        if level := getattr(game, "level", None):
            self._maps[name] = level.text
        self._game, self._bot, self._ticks = game, bot, 0
        self._surveying.begin(number, name, game, bot)
        self._path = _log_path(self._folder, number)
        self._log = gzip.open(self._path, "wt", encoding="utf-8")  # noqa: SIM115

    def tick(self, frame: Frame, move: Move) -> None:
        line: dict[str, Any] = {"controls": control_values(move.controls)}
        if move.others:
            line["others"] = [control_values(controls) for controls in move.others]
        if move.by != BOT:
            line["by"] = move.by
        if self._source.files != self._files:
            line["rules"] = self._files = self._source.files
        self._write(line, decided=move.by != MISSED, locate=self._ticks % POSE_TICKS == 0)
        self._surveying.tick(frame, move)
        self._ticks += 1

    def end(self, frame: Frame, result: Result) -> None:
        self._write({"survey": self._surveying.survey().model_dump()}, decided=True, locate=result.ending != LOST)
        self.close()
        if self._settings.keeps_learning:
            self._bot.brain.without("levels").save(self._folder / LEARNED)
        self._results.append(result)
        self._cases += self._bot.chooser.cases
        if self._cases:
            write_cases(self._folder / "cases.csv", self._cases)
        header = summary(self._results, digest(self._first_files))
        header |= {"format": FORMAT, "game_version": self._game.version, "settings": self._settings, "maps": self._maps}
        header["level"] = self._inputs.combat.level
        manifest = Manifest(**header)
        write_atomically(self._folder / "run.json", manifest.model_dump_json(indent=1).encode())

    def close(self) -> None:
        if self._log:
            with writing(self._path):
                self._log.close()

    def _write(self, line: dict[str, Any], decided: bool, locate: bool) -> None:
        assert self._log
        if decided and self._bot.decisions:
            line["decisions"] = self._bot.decisions
        if locate and not self._game.realtime and (pose := self._game.truth().pose):
            line["true_place"] = [round(axis, 2) for axis in pose[:2]]
        with writing(self._path):
            self._log.write(json.dumps(line) + "\n")


class Recording:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            fields = json.loads((folder / "run.json").read_text(encoding="utf-8-sig"))
            check_format(fields, "recording", FORMAT)
            if fields["format"] == 1 and isinstance(kept := fields.get("settings"), dict) and kept.get("skill") == 2:
                kept["skill"] = None  # it stood for the game's default, whatever that was
            self.manifest = Manifest.model_validate(fields)
        except (OSError, ValueError) as error:
            raise InputError(f"{folder / 'run.json'}: {cause(error)}") from error

    def ticks(self, episode: int) -> Iterator[Tick]:
        path = _log_path(self.folder, episode)
        try:
            with gzip.open(path, "rt", encoding="utf-8") as log:
                count, wanted = 0, self.manifest.episodes[episode].ticks
                for line in filter(str.strip, log):
                    count += (tick := Tick.model_validate_json(line)).controls is not None
                    if tick.controls is None and count < wanted:
                        break
                    yield tick
            if count < wanted:
                raise ValueError(f"it holds {count} of the episode's {wanted} ticks")
        except (OSError, EOFError, ValueError, zlib.error) as error:
            raise InputError(f"{path}: {cause(error)}") from error

    def decisions(self, episode: int) -> Iterator[Decision]:
        return (decision for tick in self.ticks(episode) for decision in tick.decisions)

    def select(
        self, rules: Collection[str], episodes: Collection[int], since: float, until: float
    ) -> list[tuple[int, Decision]]:
        """Decisions with their episodes' numbers, from 1. No rules, or no episodes, means all."""
        count, known = len(self.manifest.episodes), {name for result in self.manifest.episodes for name in result.plans}
        if strange := [name for name in rules if name.lower() not in map(str.lower, known)]:
            raise InputError(unknown("rule", strange[0], known))
        if max(episodes, default=1) > count or since > until:
            raise InputError(f"the recording has episodes 1 to {count}, and --from may not lie after --to")
        return [
            (number, decision)
            for number in sorted(set(episodes)) or range(1, count + 1)
            for decision in self.decisions(number - 1)
            if since <= decision.time <= until and (not rules or decision.rule.lower() in map(str.lower, rules))
        ]

    def summary(self) -> dict[str, Any]:
        return summary(self.manifest.episodes, self.manifest.rules_hash) | {"version": self.manifest.version}


def _log_path(folder: Path, episode: int) -> Path:
    return folder / f"episode-{episode:03}.jsonl.gz"
