"""Finds and reads a scenario's `.cfg`."""

import re
from pathlib import Path
from typing import NamedTuple

from ...contract import InputError
from ...contract.errors import cause, unknown
from ...contract.extras import require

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


def find(spec: str | Path) -> Config:
    """`spec` is a stock name or a file, and may end in a level: `freedoom2:map02`."""
    name, level = str(spec), ""
    if match := re.fullmatch(r"(.+):(map\d\d|e\dm\d)", name, re.IGNORECASE):
        name, level = match.groups()
    known = stock()
    path = known.get(name.lower(), Path(name))
    if not path.is_file():
        raise InputError(f"{unknown('scenario', name, known)} (or give a .cfg file)")
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"a .cfg file has at most {MAX_BYTES >> 20} MB")
        text = path.read_text(encoding="utf-8-sig")
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {cause(error)}") from error
    path = path.resolve()
    return Config(path, text, level.lower(), path.stem if path == known.get(path.stem, Path()).resolve() else None)


def check_size(size: tuple[int, int]) -> None:
    sizes = [name.removeprefix("RES_").lower() for name in require("vizdoom", "doom").ScreenResolution.__members__]
    if (wanted := f"{size[0]}x{size[1]}") not in sizes:
        raise InputError(f"Doom cannot draw {wanted}; choose from {', '.join(sizes)}")
