"""Paths that a player took, each with the map that our vision made of that player's frames."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...contract import InputError
from ...contract.storage import read_archive, write_archive
from ...world.levels import KnownLevel
from ...world.packing import LevelHeader, pack_levels, unpack_levels

FORMAT = 2
MAX_PAUSE, MAX_JUMP, MIN_LENGTH, SPACING = 0.5, 1.5, 5.0, 0.25
"""Seconds and metres between samples of one piece; metres of the shortest piece; metres between points kept."""
MAX_FILES = 500


class Trace(NamedTuple):
    """One life."""

    level: KnownLevel
    pieces: list[np.ndarray]
    """Rows of time, x and y in the level's frame."""
    source: str
    """`person` or `scripted`."""

    def save(self, path: Path) -> None:
        [level], arrays = pack_levels([self.level])
        arrays |= {f"piece.{n}": piece for n, piece in enumerate(self.pieces)}
        write_archive(
            path, "trace", FORMAT, {"source": self.source, "level": level, "pieces": len(self.pieces)}, arrays
        )

    @classmethod
    def load(cls, path: Path) -> "Trace":
        with read_archive(path, "trace", FORMAT) as (header, arrays):
            [level] = unpack_levels([LevelHeader.model_validate(header["level"])], arrays)
            pieces = [arrays[f"piece.{n}"].astype(float) for n in range(header["pieces"])]
            if not pieces or not all(p.shape[1:] == (3,) and len(p) > 1 and (np.abs(p) < 1e9).all() for p in pieces):
                raise ValueError("its pieces are not rows of time, x and y")
            return cls(level, pieces, str(header["source"]))


def split(samples: Sequence[tuple[float, float, float]]) -> list[np.ndarray]:
    """Cut one life's samples at every gap, drop the short pieces, and thin the rest."""
    table, pieces = np.array(samples, float).reshape(-1, 3), []
    steps = np.diff(table, axis=0)
    gaps = np.flatnonzero((steps[:, 0] > MAX_PAUSE) | (np.hypot(steps[:, 1], steps[:, 2]) > MAX_JUMP))
    for piece in np.split(table, gaps + 1):
        kept = list(piece[:1])
        for sample in piece[1:]:
            if np.hypot(*(sample - kept[-1])[1:]) >= SPACING:
                kept.append(sample)
        if len(kept) > 1 and np.hypot(*np.diff(kept, axis=0)[:, 1:].T).sum() >= MIN_LENGTH:
            pieces.append(np.array(kept))
    return pieces


def load_traces(folder: str | Path) -> list[Trace]:
    """Every `.npz` in a folder, or in its `traces/` if it is a recording."""
    inner = Path(folder) / "traces"
    paths = sorted((inner if inner.is_dir() else Path(folder)).glob("[!.]*.[nN][pP][zZ]"))
    if not 0 < len(paths) <= MAX_FILES:
        raise InputError(f"{folder}: needs 1 to {MAX_FILES} traces, and has {len(paths)}; `framebot play` records them")
    return [Trace.load(path) for path in paths]
