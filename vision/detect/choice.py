"""What `--detector` names."""

import importlib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ...contract import Frame, InputError, Profile
from ...contract.errors import blame
from ...contract.imports import import_file
from ...contract.things import KINDS
from ..eye import Eye
from ..range.guessing import guess_sight
from ..stopwatch import Stopwatch
from .boxes import Boxed, Finder, Found, renamed
from .cascade import Cascade
from .detector import Detector, Sight
from .network import Network

OURS = "ours"
Choice = str | Path | Callable[[Frame], Iterable[Any]] | None


def is_cascade(choice: Choice) -> bool:
    return not callable(choice) and (str(choice or OURS).lower() == OURS or str(choice).lower().endswith(".npz"))


def cascade_of(choice: Choice, profile: Profile) -> Cascade:
    own = not choice or str(choice).lower() == OURS
    return Cascade.load(profile.model("detector") if own else Path(str(choice)), profile.view)


def detector_for(choice: Choice, profile: Profile) -> Detector:
    """To play by."""
    if is_cascade(choice) and (choice or profile.detector):
        return cascade_of(choice, profile)
    finder = open_finder(choice, profile, plays=True) if choice else Finder("none", _nothing)
    return Boxed(finder, cascade_of(None, profile).classes if profile.detector else ())


def _nothing(frame: Frame) -> tuple[()]:
    return ()


def open_finder(
    choice: Choice, profile: Profile, names: Mapping[str, str] | None = None, plays: bool = False
) -> Finder:
    """`ours`, a cascade's file, an ONNX file, `module:callable`, `file.py:callable`, or a callable."""
    if callable(choice):
        return choice if isinstance(choice, Finder) else Finder(getattr(choice, "__name__", "callable"), choice, names)
    if is_cascade(choice):
        return Finder(str(choice or OURS), _Own(choice, profile), names)
    if (name := str(choice)).lower().endswith(".onnx"):
        from .yolo import Yolo

        if not Path(name).is_file():
            raise InputError(f"{name}: no such detector")
        model = Yolo(Path(name))
        if plays and not any(renamed(own, names or {}).partition(":")[0] in KINDS for own in model.names):
            raise InputError(
                f"{name}: none of its classes ({', '.join(model.names[:12])}) is a kind of thing that the bot knows;"
                f" say what they are, as in --name {model.names[0]}=enemy"
            )
        return Finder(name, model, names)
    module, _, member = name.rpartition(":")
    if not (module and member.isidentifier()):
        raise InputError(f"--detector {name}: give {OURS}, a .npz or .onnx file, module:callable or file.py:callable")
    return Finder(name, _callable(module, member), names)


def _callable(module: str, member: str) -> Callable[[Frame], Iterable[Any]]:
    """A module may be a file in the working folder."""
    file = Path(module if module.lower().endswith(".py") else f"{module}.py")
    try:
        loaded = import_file(file) if file.is_file() or file == Path(module) else importlib.import_module(module)
        found = getattr(loaded, member)
        found = found() if isinstance(found, type) else found
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"--detector {module}:{member}: {blame(error)}") from error
    if not callable(found):
        raise InputError(f"--detector {module}:{member}: that is no function, nor anything that can be called")
    return found


def still_sight(frame: Frame, profile: Profile, eye: Eye, bob: float = 0.0) -> Sight:
    """All that the cascade needs of a frame that stands alone."""
    if not profile.depth:
        return guess_sight(Network.load(profile.model("sight")), eye.view(frame), eye.camera, bob)
    sight = eye.look(frame)
    if not profile.view.outlined:
        return sight
    return sight._replace(reading=Network.load(profile.model("sight")).read(sight.color, sight.range.depth, eye.camera))


class _Own:
    """The cascade, with whatever it takes to find its candidates, and without tracking."""

    def __init__(self, choice: Choice, profile: Profile) -> None:
        self._choice, self._profile = choice, profile
        self._open: dict[bool, tuple[Profile, Eye, Cascade]] = {}

    def __call__(self, frame: Frame) -> list[Found]:
        if (blind := frame.depth is None) not in self._open:
            own = self._profile.without_depth() if blind else self._profile
            self._open[blind] = (own, Eye(own), cascade_of(self._choice, own))
        profile, eye, cascade = self._open[blind]
        sight = still_sight(Frame(frame.color, frame.depth, 0.0), profile, eye)
        found, survivors, logits, _ = cascade.detect(sight, Stopwatch())
        chances = np.exp(logits - logits.max(axis=1, keepdims=True))
        kinds, answers = np.array([name.partition(":")[0] for name in cascade.classes]), []
        for (left, top, right, bottom, _), own_chances in zip(found.boxes[survivors].tolist(), chances, strict=True):
            best = 1 + int(own_chances[1:].argmax())
            score = own_chances[kinds == kinds[best]].sum() / own_chances.sum()
            answers.append(Found(cascade.classes[best], (left, top, right - left, bottom - top), float(score)))
        return answers
