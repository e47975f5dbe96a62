"""Starts a rule set, or a game's adapter, for an author to edit."""

import json
from pathlib import Path

from ...agent.learning.brain import TRAINED
from ...agent.lua.reference import definitions
from ...agent.rulebook.sources import COMMON, SHIPPED, SITUATIONS, UNREADABLE, Folder, find
from ...contract import InputError
from ...contract.storage import fresh_folder, write_atomically

_EDITOR = {
    "runtime.version": "Lua 5.4",
    "runtime.path": ["lib/?.lua"],
    "diagnostics.disable": ["lowercase-global", "duplicate-set-field"],
}


def new_rule_set(folder: Path, origin: str) -> None:
    source = find(origin)
    fresh_folder(folder)
    trained = [source / TRAINED] * (source / TRAINED).is_file()
    files = {Path(SITUATIONS): (SHIPPED / SITUATIONS).read_bytes()}
    files |= {p.relative_to(source): p.read_bytes() for p in source.rglob("*") if p.suffix in (".lua", ".toml", ".txt")}
    files |= {Path(TRAINED): path.read_bytes() for path in trained}
    files.pop(Path(COMMON), None)  # the author gets copies, to edit
    files |= {
        Path(name): text.encode()
        for name, text in Folder(source).files.items()
        if Path(name) not in files and not text.startswith(UNREADABLE)
    }
    files[Path("framebot.d.lua")] = definitions().encode()
    files[Path(".luarc.json")] = json.dumps(_EDITOR, indent=2).encode()
    for name in ("plans", "reflexes", "lib", "tests", *(str(path.parent) for path in files)):
        (folder / name).mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        write_atomically(folder / path, content)


def new_game(path: Path) -> Path:
    """`path` is a Python file, or a folder for one. Returns the file."""
    if path.suffix.lower() != ".py":
        fresh_folder(path)
        path = path / f"{path.resolve().name}.py"
    if path.exists():
        raise InputError(f"{path}: it exists already; name a new file")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, Path(__file__).with_name("game.py.txt").read_bytes())
    return path
