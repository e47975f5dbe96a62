"""From the name of a map, as `--map` takes it, to its level."""

import re
from pathlib import Path

from .generator import USUAL_SIDE, generate
from .level import Level, MapError, parse
from .quests import generate_quest

MAX_FILE_BYTES = 2 << 20
MAX_RANGE = 100_000
_GENERATED = re.compile(r"(gen|horde|quest):(\d{1,18})(?:\.\.(\d{1,18}))?(@\d{1,9})?", re.IGNORECASE)


def shipped() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.txt"))}


def is_generated(name: str) -> bool:
    return name.lower().startswith(("gen:", "horde:", "quest:"))


def expand(spec: str) -> list[str]:
    """The names of the maps in a range such as `gen:100..129`; any other name stands for itself."""
    match = _GENERATED.fullmatch(spec)
    if not match or not match[3]:
        return [spec]
    first, last = int(match[2]), int(match[3])
    if not 0 <= last - first < MAX_RANGE:
        raise MapError(f"{spec}: a range runs upwards and holds at most {MAX_RANGE:,} maps")
    return [f"{match[1].lower()}:{seed}{match[4] or ''}" for seed in range(first, last + 1)]


def load(spec: str | Path) -> Level:
    """A shipped name, a file, `gen:SEED`, `gen:SEED@SIDE`, `horde:SEED` or `quest:SEED`."""
    name = str(spec)
    if is_generated(name):
        match, quest = _GENERATED.fullmatch(name), name.lower().startswith("quest:")
        if not match or match[3] or (quest and match[4]):
            raise MapError(
                f"{name}: one generated map is named gen:SEED, gen:SEED@SIDE, horde:SEED or quest:SEED, such as gen:7"
            )
        side, horde = int(match[4][1:]) if match[4] else USUAL_SIDE, match[1].lower() == "horde"
        return generate_quest(int(match[2])) if quest else generate(int(match[2]), side, horde)
    path = shipped().get(name.lower(), Path(name))
    try:
        if not path.is_file():
            raise MapError(
                f"{name}: no such map file; shipped maps are {', '.join(shipped())}, or use gen:SEED or quest:SEED"
            )
        if path.stat().st_size > MAX_FILE_BYTES:
            raise MapError(f"{name}: a map file has at most {MAX_FILE_BYTES >> 20} MB and 512 x 512 cells")
        return parse(path.read_text(encoding="utf-8-sig"), name)
    except UnicodeDecodeError as error:
        raise MapError(f"{name}: not UTF-8 text; save it as UTF-8") from error
    except OSError as error:
        raise MapError(f"{name}: {error.strerror}") from error
