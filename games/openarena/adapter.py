"""What the command line knows of OpenArena: its maps, its rule set, and its labelled demos."""

from collections.abc import Sequence
from typing import Any, ClassVar

from ...contract.game import Game
from .content import DEFAULT_MAP, MAPS
from .lessons import FIRST_SEED, HELD_OUT, SIZES, TOURED, TRAINING, Demo
from .match import Match


class OpenArena(Match):
    profile_file = "openarena"
    default_map = DEFAULT_MAP
    bench_maps, bench_seconds = ",".join(HELD_OUT), 45
    bench_sizes: ClassVar = [(320, 240)]
    lesson_counts: ClassVar = {"digits": len(TRAINING), "detector": len(TRAINING), "sight": len(TRAINING + TOURED)}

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
        name = (TRAINING + TOURED)[place := number % len(TRAINING + TOURED)]
        if place >= len(TRAINING):
            return Demo(name, SIZES[0], 4, FIRST_SEED, 400)
        return Demo(name, SIZES[number % len(SIZES)], 16 if name in MAPS else 4, FIRST_SEED, 120)
