"""Who plays with the bot, and against it."""

from typing import Any

from ... import games
from ...contract import InputError
from ...games.arena.tuning import MODES
from .venue import Venue

BUILTIN = "builtin"


class Sides(Venue):
    opponent: str = BUILTIN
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

    def game_options(self) -> dict[str, Any]:
        options = super().game_options()
        if self.rivals or self.team > 1 or (self.opponents == 0 and self.mode in MODES):
            teams = [0] * self.team + [1 + n * (not self.united) for n in range(self.rivals)]
            teams = [1 - side for side in teams] if self.attacks else teams
            options |= {"players": self.seats, "opponents": len(teams) - self.seats, "teams": teams}
            options["people"] = [0] * self.person
        return options
