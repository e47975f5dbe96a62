"""A level, and its text form."""

import re
import zlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

CELL = 2.0
MAX_SIDE = 512
WALLS = "#123456789"
CELLS = WALLS + ".SGEHAWMUDBCP"


class MapError(ValueError):
    """A map that cannot be used."""


@dataclass(frozen=True)
class Level:
    """Rows of equal length, north first. In metres, the origin is the south-west corner."""

    name: str
    rows: tuple[str, ...]

    @property
    def text(self) -> str:
        return "\n".join(self.rows) + "\n"

    @property
    def checksum(self) -> int:
        """Of the walls alone, so that moving a spawn or a monster leaves the level's look as it was."""
        return zlib.crc32(re.sub(f"[^{WALLS}\n]", ".", self.text).encode())

    @cached_property
    def cells(self) -> np.ndarray:
        """Characters indexed [y, x], south first."""
        return np.array([list(row) for row in reversed(self.rows)])

    def mask(self, characters: str) -> np.ndarray:
        return np.isin(self.cells, list(characters))

    def find(self, character: str) -> list[tuple[float, float]]:
        """The centre of every such cell, in metres."""
        return [((x + 0.5) * CELL, (y + 0.5) * CELL) for y, x in np.argwhere(self.cells == character).tolist()]


def parse(text: str, name: str = "map") -> Level:
    """Read a map. Blank lines, trailing spaces and letter case make no difference."""
    rows: list[str] = []
    for number, line in enumerate(text.splitlines(), start=1):
        row = line.rstrip()
        if not row or row.lstrip().startswith(";"):
            continue
        if len(row) > MAX_SIDE or len(rows) == MAX_SIDE:
            raise MapError(f"{name}:{number}: a map has at most {MAX_SIDE} x {MAX_SIDE} cells")
        for column, character in enumerate(row, start=1):
            if character not in CELLS + CELLS.lower() + " ":
                raise MapError(f"{name}:{number}: unknown cell {character!r} in column {column}; cells are {CELLS}")
        rows.append(row.upper().replace(" ", "#"))
    if not rows:
        raise MapError(f"{name}: the map is empty")
    width = max(map(len, rows))
    return Level(name, tuple(row.ljust(width, "#") for row in rows))
