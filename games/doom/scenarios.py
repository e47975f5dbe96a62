"""Finds and reads a scenario's `.cfg`."""

import filecmp
import re
import zipfile
from pathlib import Path
from typing import NamedTuple

from ...contract import InputError
from ...contract.errors import cause, unknown
from ...contract.extras import require
from . import wads

MAX_BYTES = 1 << 20
DEFAULT = "defend_the_center"
OWN_RULES = (
    "basic", "defend_the_center", "defend_the_line", "health_gathering", "health_gathering_supreme", "my_way_home",
    "take_cover", "predict_position", "deadly_corridor",
)  # fmt: skip


class Config(NamedTuple):
    path: Path
    text: str
    level: str
    """Empty for the one that the file names."""
    stock: str | None
    """Its name, if it came with ViZDoom."""


def stock() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(require("vizdoom", extra="doom").scenarios_path).glob("*.cfg"))}


def find(spec: str | Path, skill: int | None = None, iwad: str | Path | None = None) -> Config:
    """`spec` is a stock name or a file, and may end in a level: `mine.cfg:map02`."""
    name, level = str(spec), ""
    if match := re.fullmatch(rf"(.+):({wads.LEVEL})", name, re.IGNORECASE):
        name, level = match.groups()
    known = stock()
    path = known.get(name.lower(), Path(name))
    if not path.is_file():
        raise InputError(f"{unknown('scenario', name, known)} (or give a .cfg or .wad file)")
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"a .cfg file has at most {MAX_BYTES >> 20} MB")
        text = path.read_text(encoding="utf-8-sig")
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {cause(error)}") from error
    path = path.resolve()
    config = Config(path, text, level.lower(), path.stem if path == known.get(path.stem, Path()).resolve() else None)
    if iwad or not config.stock:
        _check_wads(config, iwad)
    return config._replace(text=text + overrides(skill, iwad))


def overrides(skill: int | None, iwad: str | Path | None) -> str:
    """Lines that outrank those before them."""
    if skill not in (None, *range(1, 6)):
        raise InputError(f"Doom's skill is 1 to 5, not {skill}")
    lines = [f"doom_skill = {skill}"] * bool(skill) + ([f"doom_game_path = {Path(iwad).resolve()}"] if iwad else [])
    return "".join(f"\n{line}" for line in lines)


def is_bare(config: Config) -> bool:
    """Whether its level is one of the nine that have rules of their own, whatever its files are called."""
    own = config.path.parent / _setting(config, "scenario_?path")
    known = (path.with_suffix(".wad") for name, path in stock().items() if name in OWN_RULES)
    return config.stock in OWN_RULES or (own.is_file() and any(filecmp.cmp(own, wad, False) for wad in known))


def _setting(config: Config, key: str) -> str:
    values = re.findall(rf"^[ \t]*doom_?{key}[ \t]*=[ \t]*(.*?)\s*$", config.text, re.IGNORECASE | re.MULTILINE)
    return values[-1] if values else ""


def _check_wads(config: Config, iwad: str | Path | None) -> None:
    """The engine passes over a file that is no WAD, and plays a level of the game file instead."""
    own, game = (config.path.parent / _setting(config, key) for key in ("scenario_?path", "game_?path"))
    level = (config.level or _setting(config, "map") or "map01").upper()
    base = Path(iwad) if iwad else game if game.is_file() else wads.freedoom(2 - ("freedoom1" in game.name.lower()))
    whole = wads.game_file(base)
    for word in " ".join(re.findall(r"^\s*game_?args\s*\+?=(.*)", config.text, re.IGNORECASE | re.MULTILINE)).split():
        if word.lower().endswith(".wad") and not zipfile.is_zipfile(config.path.parent / word):
            wads.Wad(config.path.parent / word)
    if own.is_file() and not zipfile.is_zipfile(own):
        wad = wads.Wad(own)
        wads.check_level(wad if wad.levels else whole, level, whole, (wads.PLAYER_START, wads.MATCH_START))


def check_size(size: tuple[int, int]) -> None:
    sizes = [name.removeprefix("RES_").lower() for name in require("vizdoom", "doom").ScreenResolution.__members__]
    if (wanted := f"{size[0]}x{size[1]}") not in sizes:
        raise InputError(f"Doom cannot draw {wanted}; choose from {', '.join(sizes)}")
