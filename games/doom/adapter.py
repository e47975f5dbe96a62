"""What the command line knows of Doom: its maps, their rule sets, and its lessons."""

from pathlib import Path
from typing import ClassVar

from ...contract.game import Game
from .game import Scenario
from .lessons import Lesson
from .scenarios import DEFAULT, OWN_RULES


class Doom(Scenario):
    default_map = DEFAULT
    bench_maps = "defend_the_center,defend_the_line,deadly_corridor,my_way_home,health_gathering_supreme,deathmatch"
    held_out_maps = "freedoom2:map01,freedoom2:map02,freedoom2:map03"
    bench_seconds = 40
    lesson_counts: ClassVar = {"digits": 22, "detector": 176}

    @classmethod
    def expand(cls, map: str) -> list[str]:
        return [map] if Path(map).is_file() else [name.strip() for name in map.split(",")]

    @classmethod
    def rules_for(cls, map: str, mode: str) -> str:
        return f"doom/{map.lower() if map.lower() in OWN_RULES else 'general'}"

    @classmethod
    def lesson(cls, number: int) -> Game:
        return Lesson(number)
