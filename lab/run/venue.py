"""Where a run is played: the game, its maps, and how they are drawn."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from ... import games, maps
from ...contract import Profile
from ...contract.game import Game

DEFAULT_EPISODES, DEFAULT_SIZE = 3, (320, 240)


class Venue(BaseModel):
    model_config = ConfigDict(frozen=True)

    game: str = "arena"
    map: str | None = None
    mode: str = "goal"
    episodes: int | None = None
    seconds: float | None = None
    seed: int = 0
    renderer: str = "raycast"
    size: tuple[int, int] = DEFAULT_SIZE
    depth: bool = True
    textures: int | None = None
    skill: int | None = None
    health: int = 100
    """That the arena's players start with."""
    iwad: Path | None = None
    style: str = "balanced"
    profile: Path | None = None
    command: tuple[str, ...] = ()
    """What starts a game that is played through its window."""

    @property
    def map_spec(self) -> str:
        return self.map or games.adapter(self.game).map_for(self.mode)

    def schedule(self) -> list[str]:
        """Each episode's map. A range is played once through unless told otherwise."""
        names = games.adapter(self.game).expand(self.map_spec)
        count = self.episodes or (len(names) if len(names) > 1 else DEFAULT_EPISODES)
        return [names[number % len(names)] for number in range(count)]

    def open_game(self, level: str | maps.Level, labels: bool = True) -> Game:
        options = self.game_options()
        if games.takes(self.game, "labels"):
            options["labels"] = labels
        if self.command:
            options |= {"command": self.command, "profile": self.profile}
        return games.make_game(self.game, map=level, seconds=self.seconds, depth=self.depth, **options)

    def game_options(self) -> dict[str, Any]:
        """A game need not know the settings that are left at their defaults."""
        options = self.model_dump(
            include={"mode", "renderer", "textures", "skill", "iwad", "style", "health"}, exclude_defaults=True
        )
        if self.size != DEFAULT_SIZE or not games.is_remote(self.game):
            options["size"] = self.size
        return options

    def open_labelled(self, level: str) -> Game:
        """A game whose Truth lists what is in view."""
        stand_in = games.adapter(self.game).labelled(map=level, size=self.size, seconds=self.seconds)
        return games.with_depth(stand_in, self.depth) if stand_in else self.open_game(level)

    def profile_for(self, game: Game) -> Profile:
        """A user's profile brings its own eyes and weapons; which controls exist is still the game's to say."""
        if not self.profile or self.command:
            return game.profile
        own, shipped = self.own_profile(), games.profile_of(self.game).motion
        narrowed = {name: value for name, value in game.profile.motion if value != getattr(shipped, name)}
        return own.model_copy(update={"motion": own.motion.model_copy(update=narrowed)})

    def own_profile(self) -> Profile:
        profile = Profile.load(self.profile) if self.profile else games.profile_of(self.game)
        return profile if self.depth else profile.without_depth()
