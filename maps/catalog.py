"""From the name of a map, as `--map` takes it, to its level."""

import re
from pathlib import Path

from .generator import generate
from .level import Level, MapError, parse

MAX_FILE_BYTES = 2 << 20
MAX_RANGE = 100_000
_GENERATED = re.compile(r"gen:(\d{1,18})(?:\.\.(\d{1,18}))?(@\d{1,9})?", re.IGNORECASE)


def shipped() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.txt"))}


def expand(spec: str) -> list[str]:
    """The names of the maps in a range such as `gen:100..129`; any other name stands for itself."""
    match = _GENERATED.fullmatch(spec)
    if not match or not match[2]:
        return [spec]
    first, last = int(match[1]), int(match[2])
    if not 0 <= last - first < MAX_RANGE:
        raise MapError(f"{spec}: a range runs upwards and holds at most {MAX_RANGE:,} maps")
    return [f"gen:{seed}{match[3] or ''}" for seed in range(first, last + 1)]


def load(spec: str | Path) -> Level:
    """A shipped name, a file, `gen:SEED`, or `gen:SEED@SIDE`."""
    name = str(spec)
    if name.lower().startswith("gen:"):
        match = _GENERATED.fullmatch(name)
        if not match or match[2]:
            raise MapError(f"{name}: one generated map is named gen:SEED or gen:SEED@SIDE, such as gen:7")
        return generate(int(match[1]), int(match[3][1:])) if match[3] else generate(int(match[1]))
    path = shipped().get(name.lower(), Path(name))
    try:
        if not path.is_file():
            raise MapError(f"{name}: no such map file; shipped maps are {', '.join(shipped())}, or use gen:SEED")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise MapError(f"{name}: a map file has at most {MAX_FILE_BYTES >> 20} MB and 512 x 512 cells")
        return parse(path.read_text(encoding="utf-8-sig"), name)
    except UnicodeDecodeError as error:
        raise MapError(f"{name}: not UTF-8 text; save it as UTF-8") from error
    except OSError as error:
        raise MapError(f"{name}: {error.strerror}") from error
