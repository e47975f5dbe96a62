"""What the command line knows of OpenArena: its maps, its rule set, and its labelled demos."""

from collections.abc import Sequence
from typing import Any, ClassVar

from ...contract.game import Game
from .content import DEFAULT_MAP, MAPS
from .lessons import CROWDED, FIRST_SEED, HELD_OUT, QUIET, SIZES, SURVEYED, TOURED, TRAINING, Demo
from .match import Match

_LESSONS = (
    *((name, SIZES[k % len(SIZES)], 16 if name in MAPS else 4, CROWDED) for k, name in enumerate(TRAINING)),
    *((name, SIZES[0], 1, QUIET) for name in TRAINING),
    *((name, SIZES[0], 4, SURVEYED) for name in TOURED),
)
"""The map, the size, the seconds of play and the cast of each."""


class OpenArena(Match):
    profile_file = "openarena"
    default_map = DEFAULT_MAP
    bench_maps, bench_seconds = ",".join(HELD_OUT), 45
    bench_sizes: ClassVar = [(320, 240)]
    lesson_counts: ClassVar = {"digits": len(TRAINING), "detector": 2 * len(TRAINING), "sight": len(_LESSONS)}

    @classmethod
    def expand(cls, map: str) -> list[str]:
        return [name.strip() for name in map.split(",")]

    @classmethod
    def rules_for(cls, map: str, mode: str) -> str:
        return "openarena"

    @classmethod
    def labelled(cls, **options: Any) -> Game:
        return Demo(**options)

    @classmethod
    def lesson(cls, number: int, more: Sequence[str] = ()) -> Game:
        name, size, seconds, cast = _LESSONS[number % len(_LESSONS)]
        return Demo(name, size, seconds, FIRST_SEED, cast)
