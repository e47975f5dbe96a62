"""Reads WAD files, to say what is wrong with one before the engine passes over it in silence."""

import re
import struct
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import Any

from ...contract import InputError
from ...contract.errors import cause, unknown
from ...contract.extras import require

LEVEL = r"map\d\d|e\dm\d"
MAX_BYTES = 512 << 20
MOST_MISSING = 0.1
"""The share of a level's textures that may be absent. Many good levels misspell one or two."""
PLAYER_START, MATCH_START = 1, 11


class Wad:
    def __init__(self, path: Path) -> None:
        self.path, self._omg = path, require("omg", extra="doom")
        try:
            with path.open("rb") as file:
                self.kind = file.read(4)
            if self.kind not in (b"IWAD", b"PWAD"):
                raise ValueError("not a WAD file: it begins with neither IWAD nor PWAD")
            if path.stat().st_size > MAX_BYTES:
                raise ValueError(f"a WAD file has at most {MAX_BYTES >> 20} MB")
            self.lumps = self._omg.WAD(str(path))
        except (OSError, ValueError, LookupError, struct.error) as error:
            raise InputError(f"{path}: {cause(error)}") from error

    @property
    def levels(self) -> list[str]:
        return sorted([*self.lumps.maps, *self.lumps.udmfmaps])

    def level(self, name: str) -> Any:
        """An omgifol editor."""
        try:
            if name in self.lumps.udmfmaps:
                return self._omg.UMapEditor(self.lumps.udmfmaps[name])
            return self._omg.MapEditor(self.lumps.maps[name])
        except Exception as error:  # its parsers raise whatever the damage leads to
            raise InputError(f"{self.path}: {name} is damaged ({cause(error)})") from error

    @cached_property
    def textures(self) -> dict[str, Any]:
        return dict(require("omg.txdef", extra="doom").Textures(self.lumps.txdefs).items())


def freedoom(number: int) -> Path:
    return Path(require("vizdoom", extra="doom").__file__).with_name(f"freedoom{number}.wad")


def game_file(path: Path) -> Wad:
    wad = Wad(path)
    if "PLAYPAL" not in wad.lumps.data or not wad.levels or not wad.textures:
        raise InputError(f"{path}: not a game file (an IWAD); give a file of levels to --map")
    return wad


def is_episodic(level: str) -> bool:
    """Whether it is named as in the first Doom."""
    return re.fullmatch(r"e\dm\d", level, re.IGNORECASE) is not None


def check_level(wad: Wad, name: str, game: Wad, starts: Collection[int] = (PLAYER_START,)) -> None:
    if name not in wad.levels:
        raise InputError(f"{wad.path}: {unknown('map', name, wad.levels)}")
    level = wad.level(name)
    if not any(thing.type in starts for thing in level.things):
        raise InputError(f"{wad.path}: {name} has no player start")
    advice = f"{name} needs another game file than {game.path.name}; name it with --iwad"
    if re.fullmatch(LEVEL, name, re.IGNORECASE) and is_episodic(name) != is_episodic(game.levels[0]):
        raise InputError(f"{wad.path}: {advice}")
    parts = ("tx_up", "tx_mid", "tx_low", "texturetop", "texturemiddle", "texturebottom")
    used = {(getattr(side, part, None) or "-").upper() for side in level.sidedefs for part in parts}
    known = {"-"}.union(*(names for one in (wad, game) for names in (one.textures, one.lumps.ztextures)))
    if len(missing := sorted(used - known)) > max(MOST_MISSING * len(used), 2) and "TEXTURES" not in wad.lumps.data:
        raise InputError(f"{wad.path}: {advice} (it lacks {', '.join(missing[:3])} and other textures)")
