"""A folder with a file for each generation, from which a training run that was killed carries on."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

from ....agent.learning.brain import Brain
from ....agent.rulebook.sources import Files, Fixed, Folder, digest
from ....agent.tactics.combat import Combat
from ....contract import InputError
from ....contract.storage import read_json, write_json
from ...parallel import Pool
from ...run.episode import Result
from ...run.inputs import Inputs
from ...run.runner import run
from ...run.settings import Settings

FORMAT = 1
Content = TypeVar("Content")


class Bouts:
    """Plays fighters on the pool. Each episode has a new bot, so none depends on another."""

    def __init__(self, pool: Pool, settings: Settings) -> None:
        self._pool, self._inputs = pool, Inputs.gather(settings)
        self._settings, self._files = settings.model_copy(update={"frozen": True}), Folder(settings.rule_set).files
        self._maps = settings.model_copy(update={"episodes": None}).schedule()
        levels = {name: level.text for name, level in self._inputs.levels.items()}
        self.terms: dict[str, Any] = {
            "settings": settings.model_dump(mode="json"),
            "files": digest(self._files | levels),
        }

    def play(self, fighters: Sequence[Combat], seeds: range) -> list[list[Result]]:
        """Every fighter plays every seed."""
        games = [
            self._settings.model_copy(update={"map": self._maps[seed % len(self._maps)], "seed": seed, "episodes": 1})
            for seed in seeds
        ]
        jobs = [(fighter, game) for fighter in fighters for game in games]
        results = self._pool.each(partial(_bout, self._files, self._inputs), jobs)
        return [results[first : first + len(seeds)] for first in range(0, len(results), len(seeds))]


def _bout(files: Files, inputs: Inputs, job: tuple[Combat, Settings]) -> Result:
    [result] = run(job[1], Fixed(files), Brain(), inputs=Inputs(inputs.levels, inputs.opponent, inputs.plugins, job[0]))
    return result


class History(Generic[Content]):
    def __init__(self, folder: Path | None, terms: dict[str, Any], content: Any) -> None:
        """`terms` are all that decides the result, and `content` the type of a generation. No folder, no files."""
        if folder and folder.exists() and not folder.is_dir():
            raise InputError(f"{folder}: name a folder for the generations")
        self._folder, self._terms, self._codec = folder, terms, TypeAdapter(content)

    def step(self, name: str, make: Callable[[], Content]) -> Content:
        """What an earlier run kept under this name, or else what `make` gives, kept."""
        path = self._folder and self._folder / f"{name}.json"
        if path and path.exists():
            with read_json(path, "generation", FORMAT) as fields:
                if fields["terms"] != self._terms:
                    raise ValueError("it is of a run with other settings, rules or maps; give another --work folder")
                return self._codec.validate_python(fields["content"])
        content = make()
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_json(
                path,
                "generation",
                FORMAT,
                {"terms": self._terms, "content": self._codec.dump_python(content, mode="json")},
            )
        return content

    def evolve(self, count: int, breed: Callable[[int, Content | None, random.Random], Content]) -> Iterator[Content]:
        """Each generation has chances of its own, so it does not matter which run makes it."""
        last: Content | None = None
        for number in range(count):
            rng = random.Random(f"{self._terms['settings']['seed']} {number}")
            last = self.step(f"generation-{number:04}", partial(breed, number, last, rng))
            yield last
