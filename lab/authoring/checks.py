"""`check`: what is wrong with a rule file, a rule set, a map, or any other file that framebot reads."""

from pathlib import Path

from ... import maps
from ...agent.rulebook import sources
from ...agent.rulebook.checking import check_rules
from ...contract import InputError, Profile
from .files import OPENERS, kind_of, open_profile


def check(target: str, mode: str | None) -> tuple[str, list[str]]:
    """What the target was taken to be, and its faults."""
    path = Path(target)
    try:
        if target in Profile.shipped() and not path.exists():
            open_profile(target)
            return "profile", _rule_set(sources.find(target)) if target in sources.shipped() else []
        if path.exists() and (kind := kind_of(path)):
            OPENERS[kind](path)
            return kind, []
        if path.is_dir() or target in sources.shipped():
            return "rule set", _rule_set(sources.find(target))
        if ".lua" in path.name.lower():
            return "rule", _rule_file(path)
        if path.exists() or target.lower() in maps.shipped() or maps.is_generated(target):
            return "map", map_faults(target, mode)
    except InputError as error:
        return "file", [str(error)]
    return "file", [f"{target}: no such file or folder, and no shipped rule set, map or profile has that name"]


def _rule_set(folder: Path) -> list[str]:
    files = sources.Folder(folder).files
    faults = [f"{folder}/{fault}" for fault in check_rules(files, Profile.load("arena"))]
    empty = not any(name.startswith(("plans/", "reflexes/", "team/")) for name in files)
    return faults + [f"{folder}: no .lua file in plans/ or reflexes/"] * empty


def _rule_file(path: Path) -> list[str]:
    """A file inside a set is checked with that set's helpers and sub-goals."""
    if not path.is_file():
        return [f"{path}: no such file"]
    parent = path.resolve().parent
    if path.suffix.lower() != ".lua":
        return [f"{path}: not loaded: its name must end in .lua"]
    if (parent / "plans").is_dir() and path.name.lower() not in (sources.SITUATIONS, sources.SETTINGS):
        return [f"{path}: not loaded: a rule is a .lua file in plans/, reflexes/ or team/"]
    if parent.name.lower() in sources.FOLDERS:
        name, files = f"{parent.name.lower()}/{path.name}", sources.Folder(parent.parent).files
    elif path.name.lower() in (sources.SITUATIONS, sources.SETTINGS):
        name, files = path.name.lower(), sources.Folder(parent).files
    else:
        name, files = f"plans/{path.name}", {}
    faults = check_rules(files | {name: sources.read_text(path)}, Profile.load("arena"))
    own = [f"{path}:{fault.line or 1}: {fault.cause}" for fault in faults if fault.path == name]
    return own + [
        str(fault) for fault in faults if fault.path != name and (name in fault.cause or fault.path.startswith("lib/"))
    ]


def map_faults(target: str, mode: str | None) -> list[str]:
    from ...games.arena.game import load_level
    from ...maps.shortest import shortest_walk

    level = load_level(target, mode or "survive")  # which needs least
    if not (goals := level.find("G")) or mode not in (None, "goal"):
        return []
    return [
        f"{target}: no way leads to a goal from the spawn in row {len(level.rows) - int(y / maps.CELL)},"
        f" column {int(x / maps.CELL) + 1}"
        for x, y in level.find("S")[:16]
        if shortest_walk(level, (x, y), goals[:16]) is None
    ]
