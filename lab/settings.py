"""What a run is: few, typed, and saved with its results."""

import importlib.util
import sys
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from .. import games, maps
from ..agent.brain import Brain
from ..contract import InputError, Profile
from ..contract.errors import blame
from ..contract.game import Game

DEFAULT_EPISODES = 3


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True)

    game: str = "arena"
    map: str | None = None
    mode: str = "goal"
    rules: str | None = None
    brain: Path | None = None
    frozen: bool = False
    independent: bool = False
    episodes: int | None = None
    seconds: float | None = None
    seed: int = 0
    renderer: str = "raycast"
    size: tuple[int, int] = (320, 240)
    textures: int | None = None
    profile: Path | None = None
    plugins: tuple[Path, ...] = ()

    @property
    def map_spec(self) -> str:
        return self.map or games.adapter(self.game).default_map

    @property
    def rule_set(self) -> str:
        return self.rules or games.adapter(self.game).rules_for(self.map_spec, self.mode)

    @property
    def keeps_learning(self) -> bool:
        return not (self.frozen or self.independent)

    def schedule(self) -> list[str]:
        """Each episode's map. A range is played once through unless told otherwise."""
        names = games.adapter(self.game).expand(self.map_spec)
        count = self.episodes or (len(names) if len(names) > 1 else DEFAULT_EPISODES)
        return [names[number % len(names)] for number in range(count)]

    def open_game(self, level: str | maps.Level, labels: bool = True) -> Game:
        """A game need not know the settings that are left at their defaults."""
        options: dict[str, Any] = self.model_dump(include={"mode", "renderer", "textures"}, exclude_defaults=True)
        if games.takes(self.game, "labels"):
            options["labels"] = labels
        return games.make_game(self.game, map=level, size=self.size, seconds=self.seconds, **options)

    def profile_for(self, game: Game) -> Profile:
        """A user's profile brings its own eyes and weapons; which controls exist is still the game's to say."""
        if not self.profile:
            return game.profile
        own, shipped = Profile.load(self.profile), games.profile_of(self.game).motion
        narrowed = {name: value for name, value in game.profile.motion if value != getattr(shipped, name)}
        return own.model_copy(update={"motion": own.motion.model_copy(update=narrowed)})

    def starting_brain(self) -> Brain:
        if self.brain and not self.brain.exists() and not self.keeps_learning:
            raise InputError(f"{self.brain}: no such brain, and --frozen or --independent would never write one")
        return Brain.load(self.brain) if self.brain and self.brain.exists() else Brain()


@cache
def load_plugin(path: Path) -> None:
    """Import a user's Python file, once, for the skills and perceptions that it registers."""
    spec = importlib.util.spec_from_file_location(f"framebot_plugin_{path.stem}", path)
    if not (spec and spec.loader and path.is_file()):
        raise InputError(f"{path}: no such Python file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise InputError(blame(error)) from error
