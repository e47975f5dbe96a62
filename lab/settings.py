"""What a run is: few, typed, and saved with its results."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from .. import games, maps
from ..agent.brain import Brain
from ..agent.strategy.chooser import prepare_chooser
from ..agent.tactics.combat import ADAPTIVE
from ..contract import InputError, Profile
from ..contract.game import Game
from ..games.arena.tuning import MODES

DEFAULT_EPISODES, DEFAULT_SIZE = 3, (320, 240)
BUILTIN = "builtin"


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
    size: tuple[int, int] = DEFAULT_SIZE
    textures: int | None = None
    profile: Path | None = None
    plugins: tuple[Path, ...] = ()
    chooser: str = "matrix"
    fading: float = 1.0
    opponent: str = BUILTIN
    skill: int = 2
    style: str = "balanced"
    team: int = 1
    """Players on the bot's side."""
    opponents: int | None = None
    """By default, as many as `team`."""
    cooperation: bool = True
    opponent_cooperation: bool = True
    """Whether each side's bots have a radio."""
    loss: float = 0.0
    person: bool = False
    """Whether a person has the first seat."""
    combat: str = "scripted"
    progress: Path | None = None
    """Where a person's level on the adaptive ladder is kept."""
    traces: Path | None = None

    @property
    def map_spec(self) -> str:
        return self.map or games.adapter(self.game).map_for(self.mode)

    @property
    def rule_set(self) -> str:
        return self.rules or games.adapter(self.game).rules_for(self.map_spec, self.mode)

    @property
    def keeps_learning(self) -> bool:
        return not (self.frozen or self.independent)

    @property
    def rivals(self) -> int:
        """How many play on other sides."""
        match = self.mode in MODES and MODES[self.mode].match and games.own_name(self.game) == "arena"
        if not match and (self.team > 1 or self.opponents or self.opponent != BUILTIN):
            raise InputError(
                "--team, --opponent and --opponents need an arena --mode with opponents, such as domination"
            )
        return self.team * match if self.opponents is None else self.opponents

    @property
    def united(self) -> bool:
        """Whether the rivals make one side."""
        return self.team > 1 or (self.mode in MODES and MODES[self.mode].teams)

    @property
    def seats(self) -> int:
        """How many players the runner hosts: the bot's side first, then any opponents that are framebots."""
        return self.team + self.rivals * (self.opponent != BUILTIN)

    @property
    def attacks(self) -> bool:
        """Whether the first seat takes the teacher's place, against a bot that defends."""
        return self.mode == "defend" and self.person and self.opponent != BUILTIN

    @property
    def adaptive(self) -> bool:
        return self.combat.lower().endswith(f":{ADAPTIVE}")

    def schedule(self) -> list[str]:
        """Each episode's map. A range is played once through unless told otherwise."""
        names = games.adapter(self.game).expand(self.map_spec)
        count = self.episodes or (len(names) if len(names) > 1 else DEFAULT_EPISODES)
        return [names[number % len(names)] for number in range(count)]

    def open_game(self, level: str | maps.Level, labels: bool = True) -> Game:
        """A game need not know the settings that are left at their defaults."""
        options: dict[str, Any] = self.model_dump(
            include={"mode", "renderer", "textures", "skill", "style"}, exclude_defaults=True
        )
        if self.rivals or self.team > 1 or (self.opponents == 0 and self.mode in MODES):
            teams = [0] * self.team + [1 + n * (not self.united) for n in range(self.rivals)]
            teams = [1 - side for side in teams] if self.attacks else teams
            options |= {"players": self.seats, "opponents": len(teams) - self.seats, "teams": teams}
            options["people"] = [0] * self.person
        if games.takes(self.game, "labels"):
            options["labels"] = labels
        if self.size != DEFAULT_SIZE or not games.is_remote(self.game):
            options["size"] = self.size
        return games.make_game(self.game, map=level, seconds=self.seconds, **options)

    def open_labelled(self, level: str) -> Game:
        """A game whose Truth lists what is in view."""
        return games.adapter(self.game).labelled(map=level, size=self.size, seconds=self.seconds) or self.open_game(
            level
        )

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
        brain = Brain.load(self.brain) if self.brain and self.brain.exists() else Brain()
        if self.chooser != "matrix":
            prepare_chooser(self.chooser, brain, self.own_profile())
        return brain

    def own_profile(self) -> Profile:
        return Profile.load(self.profile) if self.profile else games.profile_of(self.game)
