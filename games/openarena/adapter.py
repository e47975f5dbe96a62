"""What the command line knows of OpenArena: its maps, its rule set, and its labelled demos."""

from collections.abc import Sequence
from typing import Any, ClassVar

from ...contract.game import Game
from .content import DEFAULT_MAP
from .lessons import FIRST_SEED, HELD_OUT, SIZES, TRAINING, Demo
from .match import Match


class OpenArena(Match):
    profile_file = "openarena"
    default_map = DEFAULT_MAP
    bench_maps, bench_seconds = ",".join(HELD_OUT), 45
    bench_sizes: ClassVar = [(320, 240)]
    lesson_counts: ClassVar = {"digits": len(TRAINING), "detector": 2 * len(TRAINING)}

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
        return Demo(TRAINING[number % len(TRAINING)], SIZES[number % len(SIZES)], 20, FIRST_SEED)
