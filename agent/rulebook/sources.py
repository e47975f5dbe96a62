"""The files of a rule set, and a watch on them."""

import hashlib
import json
import os
import re
import time
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Protocol

from ...contract.errors import InputError, cause, unknown

FOLDERS = ("plans", "reflexes", "team", "lib")
SITUATIONS, SETTINGS, COMMON = "situations.lua", "settings.lua", "common.txt"
MAX_FILE_BYTES = 256 << 10
MAX_FILES = 200
MAX_LIBRARY_CHARACTERS = 500_000
SHIPPED = Path(__file__).parents[2] / "rules"
POLL_SECONDS, POLL_TICKS = 0.25, 15

Files = dict[str, str]
"""Text by path within the set, such as `plans/Walker.lua`."""
UNREADABLE = "\0"
"""Stands before the cause, in place of the text of a file that cannot be read."""
STRAY = UNREADABLE + "not loaded: "
"""Stands before the advice for a file that was meant as a rule, but has not a rule's name or place."""
_MISNAMED = re.compile(r"([^.#~].*?)(\.lua)?(\.(txt|text|rtf|docx?|odt|lu|luac|lau))?\s*", re.IGNORECASE)


class Source(Protocol):
    files: Files

    def poll(self) -> bool:
        """Called every tick. Brings `files` up to date, and says if they changed."""


class Fixed:
    """A rule set that is never edited."""

    def __init__(self, files: Files) -> None:
        self.files = files

    def poll(self) -> bool:
        return False


@cache
def shipped() -> dict[str, Path]:
    folders = sorted({path.parent for name in ("plans", COMMON) for path in SHIPPED.rglob(name)} - {SHIPPED / "common"})
    return {folder.relative_to(SHIPPED).as_posix(): folder for folder in folders}


def find(rules: str | Path) -> Path:
    """The folder of a shipped set's name, or of a path."""
    folder = shipped().get(str(rules), Path(rules))
    if not folder.is_dir():
        raise InputError(f"{unknown('rule set', str(rules), shipped())} (or give a folder)")
    return folder


def digest(files: Files) -> str:
    return hashlib.sha256(json.dumps(files, sort_keys=True).encode()).hexdigest()[:16]


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            return f"{UNREADABLE}a rule file has at most {MAX_FILE_BYTES >> 10} KB"
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        return UNREADABLE + cause(error)


class Folder:
    """A rule set on disk."""

    def __init__(self, rules: str | Path) -> None:
        self.path = find(rules).resolve()
        self.files: Files = {}
        self._stamps: object = None
        self._ticks, self._polled = 0, time.monotonic()
        self._read()

    def poll(self) -> bool:
        self._ticks += 1
        if self._ticks % POLL_TICKS and time.monotonic() - self._polled < POLL_SECONDS:
            return False
        self._polled = time.monotonic()
        try:
            return self._read()
        except (OSError, InputError):  # caught in the middle of a move, or overfull: play on, and look again soon
            return False

    def _read(self) -> bool:
        stamps, strays = {}, dict[str, str]()
        for top in os.scandir(self.path):
            if top.name.lower() in (SITUATIONS, SETTINGS, COMMON):
                entries = {top.name.lower(): top}
            elif top.name.lower() in FOLDERS and top.is_dir():
                entries = {f"{top.name.lower()}/{e.name}": e for e in os.scandir(top.path) if _is_rule_file(e.name)}
            else:
                entries = {}
            strays |= dict(_strays(top))
            for name, entry in entries.items():
                if entry.is_file():
                    status = entry.stat()
                    stamps[name] = (entry.path, status.st_mtime_ns, status.st_ctime_ns, status.st_size)
        if (stamps, strays) == self._stamps:
            return False
        if len(stamps) > MAX_FILES:
            raise InputError(f"{self.path}: a rule set has at most {MAX_FILES} files")
        files = {name: read_text(Path(stamps[name][0])) for name in sorted(stamps)}
        files = dict(sorted((_common(files.pop(COMMON, "")) | files | strays).items()))
        changed, self.files, self._stamps = files != self.files, files, (stamps, strays)
        return changed


def _common(listing: str) -> Files:
    """The shipped common rules that a set names, one to a line. A file of its own takes the place of any."""
    if listing.startswith(UNREADABLE):
        return {COMMON: listing}
    root, names = (
        SHIPPED / "common",
        [name for line in listing.splitlines() if (name := line.partition("#")[0].strip())],
    )
    known = {path.relative_to(root).as_posix().lower(): path for path in root.glob("*/*.lua")} if names else {}
    files = {}
    for name in names:
        if path := known.get(name.lower()):
            files[path.relative_to(root).as_posix()] = read_text(path)
        else:
            choices = [path.relative_to(root).as_posix() for path in known.values()]
            files[COMMON] = UNREADABLE + unknown("common rule", name[:60], choices)
    return files


def _is_rule_file(name: str) -> bool:
    """Editors' backups and locks end otherwise (`x.lua~`, `x.lua.bak`) or begin oddly (`.#x.lua`, `._x.lua`)."""
    return name.lower().endswith(".lua") and not name.startswith((".", "#", "~")) and name.isprintable()


def _strays(top: os.DirEntry) -> Iterator[tuple[str, str]]:
    """In or of one entry of a set's folder."""
    name = top.name.lower()
    if not top.is_dir():
        if name not in (SITUATIONS, SETTINGS) and not name.endswith(".d.lua") and _meant_as_rule(top):
            own = next((known for known in (SITUATIONS, SETTINGS) if name.startswith(known[:-4])), None)
            yield top.name, STRAY + (f"name it {own}" if own else "a rule is a .lua file in plans/, reflexes/ or team/")
    elif name in FOLDERS:
        for entry in islice(os.scandir(top.path), MAX_FILES):
            if entry.is_dir() and entry.name[0] not in "._" and any(map(_meant_as_rule, os.scandir(entry.path))):
                yield f"{name}/{entry.name}", f"{STRAY}move its files up into {name}/, or begin its name with _"
            elif not _is_rule_file(entry.name) and _meant_as_rule(entry):
                yield f"{name}/{entry.name}", STRAY + "its name must end in .lua"
    elif close := get_close_matches(name, FOLDERS, 1, 0.8):
        yield top.name, f"{STRAY}name the folder {close[0]}"


def _meant_as_rule(entry: os.DirEntry) -> bool:
    if not (entry.is_file() and entry.name.isprintable() and (parts := _MISNAMED.fullmatch(entry.name))):
        return False
    return bool(parts[2]) or (
        "." not in parts[1] and bool(re.search(r"^\s*rulename\s*=", read_text(Path(entry)), re.M))
    )
