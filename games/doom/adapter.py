"""What the command line knows of Doom: its maps, their rule sets, and its lessons."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

from ...contract import InputError
from ...contract.game import Game
from .campaign import Campaign, names_levels, names_range, read_tour
from .game import Scenario
from .scenarios import DEFAULT, OWN_RULES

HELD_OUT = tuple(f"freedoom{game}{number}" for game in ("2:map0", "1:e1m") for number in range(1, 6))


class Doom(Scenario):
    default_map = DEFAULT
    bench_maps = "defend_the_center,defend_the_line,deadly_corridor,my_way_home,health_gathering_supreme,deathmatch"
    held_out_maps = ",".join(HELD_OUT)
    bench_seconds = 40
    lesson_counts: ClassVar = {"digits": 40, "detector": 150, "sight": 520}

    def __new__(
        cls,
        map: str | Path = DEFAULT,
        size: tuple[int, int] = (320, 240),
        seconds: float | None = None,
        labels: bool = True,
        skill: int | None = None,
        iwad: str | Path | None = None,
    ) -> Any:
        return (Campaign if names_levels(map) else Scenario)(map, size, seconds, labels, skill, iwad)

    @classmethod
    def expand(cls, map: str) -> list[str]:
        if Path(map).is_dir() and map.lower() not in OWN_RULES:
            if not (files := sorted(str(path) for path in Path(map).iterdir() if path.suffix.lower() == ".wad")):
                raise InputError(f"{map}: this folder holds no .wad file")
            return files
        names = [map] if Path(map.rpartition(":")[0] or map).is_file() else [name.strip() for name in map.split(",")]
        return [name for name in names for _ in (read_tour(name).levels if names_range(name) else [name])]

    @classmethod
    def carries_over(cls, map: str) -> bool:
        return names_range(map)

    @classmethod
    def rules_for(cls, map: str, mode: str) -> str:
        return f"doom/{map.lower() if map.lower() in (*OWN_RULES, 'deathmatch') else 'general'}"

    @classmethod
    def lesson(cls, number: int, more: Sequence[str] = ()) -> Game:
        from .lessons import Lesson  # it loads kernels, which play does not need

        return Lesson(number, more)
