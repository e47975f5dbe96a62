"""A player's place on the ladder: one step up for a win and one down for a loss, which settles where half are won."""

from pathlib import Path

from ...contract.storage import read_json, write_json

FORMAT = 1


def next_level(level: int, won: bool, levels: int) -> int:
    return min(max(level + (1 if won else -1), 1), levels)


def load_level(path: Path, levels: int) -> int:
    with read_json(path, "player", FORMAT) as fields:
        if not isinstance(level := fields["level"], int) or level < 1:
            raise ValueError("level must be a whole number from 1 up")
        return min(level, levels)


def save_level(path: Path, level: int) -> None:
    path.resolve().parent.mkdir(parents=True, exist_ok=True)
    write_json(path, "player", FORMAT, {"level": level})
