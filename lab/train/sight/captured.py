"""Lessons from captured frames. They need depth; their boxes, if they have any, become outlines by it."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from ....contract import Frame, InputError
from ....contract.things import PLAIN
from ....contract.truth import Shown
from ...bench.captures import LabelledObject
from ...bench.footage import open_footage

FRAMES, THICKNESS = 200, 0.3
"""To a lesson; and metres by which a thing's depth may vary."""
Moment = tuple[Frame, int | None, Callable[[], Shown]]
"""With the player's health."""


def count_lessons(folder: Path) -> int:
    return -(-len(open_footage(folder)) // FRAMES)


def captured(folder: Path, number: int) -> Iterator[Moment]:
    for frame, _, labels, _ in open_footage(folder).part(slice(number * FRAMES, (number + 1) * FRAMES)):
        if frame.depth is None:
            raise InputError(f"{folder}: the frame at {frame.time:g} s has no depth to learn from")
        yield frame, labels.health, partial(_outlined, frame.depth, labels.objects or [])


def _outlined(depth: np.ndarray, objects: list[LabelledObject]) -> Shown:
    names, pixels = [PLAIN], np.zeros(depth.shape, np.int32)
    for seen in objects:
        x, y, width, height = map(round, seen.box)
        area = np.s_[max(y, 0) : y + height, max(x, 0) : x + width]
        if (known := depth[area][depth[area] > 0]).size:
            pixels[area][np.abs(depth[area] - np.quantile(known, 0.3)) < THICKNESS] = len(names)
            names.append(":".join(filter(None, (seen.kind, seen.species))))
    return Shown(names, pixels)
