"""Authors' tests of their own rules: a small map and the outcome expected on it."""

import tomllib
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

from ... import maps
from ...agent.bot import Bot
from ...agent.rulebook.sources import Files, Fixed
from ...contract import InputError
from ...contract.errors import cause, unknown
from ...games import make_game
from ..run.episode import Result, play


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


def run_trial(path: Path, files: Files) -> list[str]:
    """What was not as expected; nothing if the trial passes. Any error in a rule fails it."""
    trial, level = read_trial(path)
    misses = []
    try:
        for seed in trial.seeds:
            with make_game("arena", map=level, mode=trial.mode, seconds=trial.seconds, health=trial.health) as game:
                bot = Bot(game.profile, Fixed(files), seed=seed)
                result = play(game, bot, path.stem, seed)
            faults = [str(fault) for fault in bot.book.faults.values()]
            faults = faults or [f"{name} raised an error" for name, tally in result.plans.items() if tally["errors"]]
            misses += [f"seed {seed}: {miss}" for miss in faults or _misses(trial.expect, asdict(result), "")]
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return misses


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
