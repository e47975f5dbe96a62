"""Detectors that give plain boxes: a user's own, and ours seen from outside."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ...contract import Frame, InputError
from ...contract.errors import blame
from ...contract.things import FIXTURES, KINDS
from ..stopwatch import Stopwatch
from .candidates import Candidates
from .detector import NOTHING, Detections, Sight
from .sprites import TOO_FAR

CONFIDENT, MAX_BOXES, THICKNESS = 0.25, 100, 0.4
"""The score from which the bot believes a box; how many a frame; and metres by which a thing's depth may vary."""
_FORM = "each detection is (kind, (x, y, width, height), score), or has those three as keys or attributes"


class Found(NamedTuple):
    kind: str
    """Or `kind:species`."""
    box: tuple[float, float, float, float]
    """x, y, width and height, in pixels."""
    score: float = 1.0


class Finder:
    """A function from a `Frame` to its detections, whose answers are checked and renamed."""

    def __init__(
        self, name: str, find: Callable[[Frame], Iterable[Any]], names: Mapping[str, str] | None = None
    ) -> None:
        self.name, self._find, self._names = name, find, names or {}

    def __call__(self, frame: Frame) -> list[Found]:
        try:
            answers = self._find(frame)
            answers = [] if answers is None else list(answers)
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"detector {self.name}: {blame(error)}") from error
        return sorted(map(self._checked, answers), key=lambda found: -found.score)

    def _checked(self, answer: Any) -> Found:
        try:
            if isinstance(answer, Mapping):
                answer = (answer["kind"], answer["box"], answer.get("score", 1.0))
            elif hasattr(answer, "box"):
                answer = (answer.kind, answer.box, getattr(answer, "score", 1.0))
            kind, (x, y, width, height), score = Found(*answer)
            found = Found(
                renamed(str(kind), self._names), (float(x), float(y), float(width), float(height)), float(score)
            )
        except (TypeError, ValueError, LookupError, AttributeError) as error:
            raise InputError(f"detector {self.name}: {_FORM}; it gave {answer!r:.80}") from error
        if not all(map(math.isfinite, (*found.box, found.score))):
            raise InputError(f"detector {self.name}: a box and its score are finite numbers; it gave {answer!r:.80}")
        return found


def renamed(name: str, names: Mapping[str, str]) -> str:
    """`names` is keyed in lower case."""
    return names.get(name := name.strip().lower(), name)


class Boxed:
    """Lets the bot play by a `Finder`: each box gets its range, and its outline, from the scene's depth."""

    def __init__(self, finder: Finder, species: Iterable[str]) -> None:
        things = (kind for kind in KINDS if kind not in FIXTURES)
        self._finder, self.classes = finder, tuple(dict.fromkeys((NOTHING, *things, *species)))

    def detect(self, sight: Sight, watch: Stopwatch) -> Detections:
        assert sight.frame
        answers, depth, rows = self._finder(sight.frame), sight.range.depth, []
        watch.lap("detector")
        for name, (x, y, width, height), score in answers[:MAX_BOXES]:
            name = name if name in self.classes else name.partition(":")[0]
            left, right = (min(max(round(edge), 0), depth.shape[1]) for edge in (x, x + width))
            top, bottom = (min(max(round(edge), 0), depth.shape[0]) for edge in (y, y + height))
            if name in self.classes and score >= CONFIDENT and left < right and top < bottom:
                rows.append((_range_of(depth[top:bottom, left:right]), left, top, right, bottom, name))
        owner, boxes = np.zeros(depth.shape, np.uint16), np.zeros((len(rows), 5), np.int64)
        logits = np.zeros((len(rows), len(self.classes)))
        for k, (z, left, top, right, bottom, name) in enumerate(rows):
            own = np.abs(depth[top:bottom, left:right] - z) < THICKNESS + sight.range.grain
            owner[top:bottom, left:right][own] = k + 1
            boxes[k], logits[k, self.classes.index(name)] = (left, top, right, bottom, own.sum()), 10.0
        watch.lap("candidates")
        found = Candidates(boxes, np.array([row[0] for row in rows], np.float32), owner)
        return Detections(found, np.arange(len(rows)), logits)


def _range_of(depth: np.ndarray) -> float:
    """The middle of a box is mostly the thing, and the rest of it mostly lies behind."""
    middle = depth[tuple(slice(side // 4, side - side // 4) for side in depth.shape)]
    known = np.sort(middle[middle > 0])
    return float(known[len(known) * 3 // 10]) if len(known) else TOO_FAR
