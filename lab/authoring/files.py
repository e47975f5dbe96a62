"""For `check`: tells each kind of file that is no rule or map, and opens it as the command that takes it does."""

import json
import tomllib
import zipfile
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from ...contract import Frame, InputError, Profile
from ...contract.errors import cause
from ...contract.storage import MAX_JSON_BYTES

Opener = Callable[[Path], object]


def _later(module: str, name: str, *more: object) -> Opener:
    """Most kinds need slow imports, and one file needs only its own."""

    def load(path: Path) -> object:
        found: Any = import_module(f"...{module}", __package__)
        for part in name.split("."):
            found = getattr(found, part)
        return found(path, *more)

    return load


def open_profile(source: str | Path) -> None:
    """With every model that it names, and a look at a blank frame."""
    import numpy as np

    from ...vision.sensor import Sensor
    from ...vision.stopwatch import Stopwatch

    profile = Profile.load(source)
    for name, kind in {"diagram": "diagram", "opponent": "opponent model", "combat": "combat model"}.items():
        for path in filter(None, [getattr(profile, name), profile.ladder if name == "combat" else None]):
            proven = kind == "diagram" and source in Profile.shipped()
            (_later("agent.strategy.bifxml", "load_diagram", True) if proven else OPENERS[kind])(path)
    width, height = profile.hud.reference
    depth = np.full((height, width), 5, np.float32)
    depth[height - profile.hud.bar :] = np.nan
    for own in (profile, *([profile.without_depth()] if profile.colour else ())):
        Sensor(own).observe(Frame(np.zeros((height, width, 3), np.uint8), depth, 0.0), Stopwatch())


def _open_recording(path: Path) -> None:
    from ...agent.learning.brain import Brain
    from ..run.recording import BRAIN, Recording
    from ..run.replay import Replay

    Replay(recording := Recording(path if path.is_dir() else path.parent))
    Brain.load(recording.folder / BRAIN)
    for episode in range(len(recording.manifest.episodes)):
        deque(recording.ticks(episode), 0)


def _open_frames(path: Path) -> None:
    from ..bench.footage import open_footage

    deque(open_footage(path if path.is_dir() else path.parent).part(slice(None)), 0)


def _open_network(path: Path) -> None:
    """Or a YOLO detector."""
    try:
        _later("vision.detect.network", "Network")(path)
    except InputError as error:
        try:
            _later("vision.detect.yolo", "Yolo")(path)
        except InputError:
            raise error from None


def _open_doom(path: Path) -> None:
    from ...games import make_game

    make_game("doom", map=str(path)).close()


OPENERS: dict[str, Opener] = {
    "profile": open_profile,
    "trial": _later("lab.authoring.trials", "check_trial"),
    "brain": _later("agent.learning.brain", "Brain.load"),
    "trace": _later("agent.learning.traces", "Trace.load"),
    "folder of traces": _later("agent.learning.traces", "load_traces"),
    "diagram": _later("agent.strategy.bifxml", "load_diagram"),
    "opponent model": _later("agent.strategy.opponent", "OpponentModel.load"),
    "combat model": _later("agent.tactics.combat", "Combat.read"),
    "digit model": _later("vision.hud.digits", "DigitModel.load"),
    "digit model of an overlaid HUD": _later("vision.hud.overlay", "OverlayModel.load"),
    "digit model of a boxed HUD": _later("vision.hud.glyphs", "GlyphModel.load"),
    "list of typed values": _later("lab.teach.digits", "read_typed"),
    "detector": lambda path: _later("vision.detect.cascade", "Cascade.load", Profile.load("arena").view)(path),
    "sight model": _open_network,
    "table of cases": _later("lab.train.strategy.cases", "read_cases"),
    "player": _later("lab.run.standing", "load_level", 1 << 30),
    "perception benchmark": _later("lab.bench.perception", "read_result"),
    "plugin": _later("contract.imports", "import_file"),
    "recording": _open_recording,
    "folder of frames": _open_frames,
    "Doom level": _open_doom,
}
_BY_SUFFIX = {
    **dict.fromkeys((".bifxml", ".xmlbif", ".xml"), "diagram"),
    **dict.fromkeys((".cfg", ".wad"), "Doom level"),
    ".onnx": "sight model",
    ".csv": "table of cases",
    ".py": "plugin",
    ".jsonl": "folder of frames",
}
_BY_CONTENT = {
    "run.json": "recording",
    **dict.fromkeys(("frames.jsonl", "dataset.json"), "folder of frames"),
    "trace-*.npz": "folder of traces",
}


def kind_of(path: Path) -> str | None:
    """One of `OPENERS`, or None for a rule set or a map."""
    suffix = path.suffix.lower()
    if path.is_dir():
        return next((kind for name, kind in _BY_CONTENT.items() if any(path.glob(name))), None)
    if suffix == ".toml":
        with suppress(OSError, ValueError):
            if {"map", "expect"} & tomllib.loads(path.read_text(encoding="utf-8-sig")).keys():
                return "trial"
        return "profile"
    if suffix in (".json", ".npz") or zipfile.is_zipfile(path):
        if (kind := _own_word(path)) not in OPENERS:
            raise InputError(
                f"{path}: " + (f"no command reads a {kind} by its name" if kind else "not a framebot file")
            )
        return kind
    return _BY_SUFFIX.get(suffix)


def _own_word(path: Path) -> str | None:
    """What the file's header says that it is."""
    import numpy as np

    try:
        if path.suffix.lower() != ".json":
            with np.load(path, allow_pickle=False) as archive:
                return str(json.loads(archive["header"].tobytes())["kind"])
        if path.stat().st_size > MAX_JSON_BYTES:
            raise ValueError(f"a JSON file has at most {MAX_JSON_BYTES >> 20} MB")
        return str(json.loads(path.read_text(encoding="utf-8-sig"))["kind"])
    except (LookupError, TypeError):
        return None
    except Exception as error:  # zipfile, zlib and NumPy raise a dozen unrelated types for damaged bytes
        plain = path.suffix.lower() == ".json" or isinstance(error, OSError)
        raise InputError(f"{path}: {cause(error) if plain else 'damaged, or not a framebot file'}") from error
