"""The score, from the log that the game writes."""

import re
from collections import Counter
from typing import NamedTuple

NAME = "framebot"
_SEAT = re.compile(r"^ *[\d:]+ ClientUserinfoChanged: (\d+) n\\([^\\]*)\\", re.MULTILINE)
_KILL = re.compile(r"^ *[\d:]+ Kill: (\d+) (\d+) \d+:", re.MULTILINE)
_DEATH = re.compile(rf"^ *[\d:]+ Kill: [\d ]+: (.*) killed {NAME} by MOD_(\w+)$", re.MULTILINE)


class Tally(NamedTuple):
    kills: int = 0
    deaths: int = 0
    suicides: int = 0
    """Deaths by one's own shots, or by the level."""

    @property
    def frags(self) -> int:
        return self.kills - self.suicides


def read_scores(log: str) -> tuple[Tally, list[Tally]]:
    """The player's and each opponent's."""
    seats, kills = dict(_SEAT.findall(log)), _KILL.findall(log)
    tallies = {
        seat: Tally(
            sum(killer == seat != victim for killer, victim in kills),
            sum(victim == seat for _, victim in kills),
            sum(victim == seat and (killer == seat or killer not in seats) for killer, victim in kills),
        )
        for seat in seats
    }
    own = [tally for seat, tally in tallies.items() if seats[seat] == NAME]
    return own[0] if own else Tally(), [tally for seat, tally in tallies.items() if seats[seat] != NAME]


def read_causes(log: str) -> dict[str, int]:
    """Of the player's deaths, by the game's names. A fall into the void is a `trigger hurt`."""
    causes = (f"{'own ' * (killer == NAME)}{how.lower().replace('_', ' ')}" for killer, how in _DEATH.findall(log))
    return dict(Counter(causes))
