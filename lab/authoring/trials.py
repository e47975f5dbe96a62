"""Authors' tests of their own rules: a small map and the outcome expected on it."""

import tomllib
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

from ... import maps
from ...agent.bot import Bot
from ...agent.learning.brain import Brain
from ...agent.rulebook.sources import Fixed, Folder
from ...contract import Frame, InputError
from ...contract.errors import cause, unknown
from ...contract.game import Game
from ...games import make_game
from ...games.arena.game import load_level
from ..run.episode import Move, Result, Watcher
from ..run.inputs import Inputs
from ..run.recording import Recorder
from ..run.runner import run
from ..run.settings import Settings


class Trial(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: int = Field(default=1, le=1)
    map: str
    """The map's text, or a name as `--map` takes it."""
    mode: str = "goal"
    seconds: float = 60
    health: int = 100
    seeds: list[NonNegativeInt] = Field(default=[0, 1, 2], min_length=1)
    expect: dict[str, Any] = Field(min_length=1)


def read_trial(path: Path) -> tuple[Trial, str | maps.Level]:
    try:
        trial = Trial.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
        if "\n" in trial.map:
            return trial, maps.parse(trial.map)
        return trial, str(path.parent / trial.map) if (path.parent / trial.map).is_file() else trial.map
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {cause(error)}") from error


def check_trial(path: Path) -> None:
    trial, level = read_trial(path)
    if strange := [name for name in trial.expect if name not in Result.__annotations__]:
        raise InputError(f"{path}: {unknown('expectation', strange[0], Result.__annotations__)}")
    try:
        make_game("arena", map=level, mode=trial.mode, seconds=trial.seconds, health=trial.health).close()
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def run_trial(path: Path, rules: Folder, out: Path | None = None) -> list[str]:
    """What was not as expected; nothing if the trial passes. Any error in a rule fails it.

    A seed that fails is recorded in a folder of its own in `out`.
    """
    (trial, level), misses = read_trial(path), list[str]()
    source, brain = Fixed(rules.files), Brain.to_start(None, rules.path)
    try:
        inputs = Inputs({path.name: load_level(level, trial.mode)})
        for seed in trial.seeds:
            settings = Settings(
                map=path.name, episodes=1, seed=seed, **trial.model_dump(include={"mode", "seconds", "health"})
            )
            [result] = run(settings, source, brain.copy(), watchers=[errors := _Errors()], inputs=inputs)
            found = list(errors.told) or _misses(trial.expect, asdict(result), "")
            misses += [f"seed {seed}: {miss}" for miss in found]
            if found and out and not (folder := out / f"{path.stem}-{seed}").exists():
                with closing(Recorder(folder, settings, source, brain, inputs)) as recorder:
                    list(run(settings, source, brain.copy(), watchers=[recorder], inputs=inputs))
                misses.append(f"seed {seed}: see `framebot replay {folder} --decisions`")
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return misses


class _Errors(Watcher):
    def begin(self, number: int, name: str, game: Game, bot: Bot) -> None:
        self._bot, self.told = bot, dict[str, None]()

    def tick(self, frame: Frame, move: Move) -> None:
        self._collect()

    def end(self, frame: Frame, result: Result) -> None:
        self._collect()

    def _collect(self) -> None:
        self.told |= {decision.reason: None for decision in self._bot.decisions if decision.event == "error"}


def _misses(expected: Any, found: Any, name: str) -> list[str]:
    if isinstance(found, dict):
        if not isinstance(expected, dict):
            raise InputError(f"expect.{name} must be a table of {', '.join(found)}")
        if strange := [key for key in expected if key not in found]:
            raise InputError(unknown("expectation", strange[0], found))
        return [miss for key in expected for miss in _misses(expected[key], found[key], f"{name}.{key}".lstrip("."))]
    if not isinstance(expected, dict):
        return [] if expected == found else [f"{name} is {found}, not {expected}"]
    numbers = all(isinstance(value, int | float) for value in (*expected.values(), found))
    if not (expected and numbers and expected.keys() <= {"min", "max"}):
        raise InputError(f"expect.{name} must be a value, or for a number {{ min = ..., max = ... }}")
    within = expected.get("min", found) <= found <= expected.get("max", found)
    return [] if within else [f"{name} is {found:g}, outside {expected}"]
