"""Labelled views for the sight network, and batches of them."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ....contract import InputError, Profile
from ....contract.kernels import kernel
from ....contract.storage import read_archive, write_archive
from ....contract.things import HARM, PLAIN, is_surface
from ....vision.detect.network import Sampling, features, shades
from ....vision.eye import Eye
from ..samples import spoilt, tour

FORMAT, KIND = 1, "lesson for sight"
KEPT, KEPT_IF_BARE = 0.5, 0.15
"""The share of frames that is kept, and of those that show only plain surfaces."""
_WORTH = {PLAIN: 0.0, HARM: 0.0, "door": 0.7, "effect": 0.3, "corpse": 0.5, "prop": 0.7, "enemy": 1.6, "key": 3.0}
"""How much more a cell of each kind counts, at 4 m. The farther, the fewer its cells, and the more each counts."""


class Course(NamedTuple):
    """What the lessons are made from."""

    game: str
    profile: Profile
    levels: tuple[str, ...]
    focal: float
    folder: Path

    def path(self, number: int) -> Path:
        return self.folder / f"lesson-{number:05}.npz"


def prepare(course: Course, number: int) -> None:
    """Play one lesson, unless an earlier run has."""
    if course.path(number).exists():
        return
    rng, eye, names = random.Random(number), Eye(course.profile), [PLAIN]
    views: dict[str, list[np.ndarray]] = {"color": [], "depth": [], "labels": []}
    for frame, truth in tour(course.game, number, course.levels):
        if not truth.find_shown:
            raise InputError(f"the lessons of {course.game} do not say what each pixel shows (Truth.find_shown)")
        if (luck := rng.random()) > KEPT and views["color"]:
            continue
        frame = spoilt(frame, number, course.profile)
        color, shown = eye.accept(frame), truth.find_shown()
        rows = round(2 * eye.camera.horizon + 1)
        whole = len(shown.pixels) == rows and not (course.profile.hud.bar and rows == len(color))
        if whole and (luck < KEPT_IF_BARE or shown.pixels.any() or not views["color"]):
            sampling = Sampling.of(shown.pixels.shape, eye.camera, course.focal)
            names += sorted({name for name in shown.names if name not in names})
            views["color"].append(sampling.blend(color[:rows]))
            views["depth"].append(sampling.pick(eye.look(frame).range.depth).astype(np.float16))
            views["labels"].append(
                np.array([names.index(n) for n in shown.names], np.uint8)[sampling.pick(shown.pixels)]
            )
    arrays = {part: np.stack(images) for part, images in views.items()} | {"rises": sampling.rises}
    write_archive(course.path(number), KIND, FORMAT, {"names": names}, arrays)


class Examples:
    """All of a course's views. Unless the network is to outline them, every thing is of one class."""

    def __init__(self, course: Course, lessons: int) -> None:
        self._views: list[tuple[np.ndarray, ...]] = []
        self.classes = [PLAIN]
        for number in range(lessons):
            with read_archive(course.path(number), KIND, FORMAT) as (header, arrays):
                names = [n if is_surface(n) or course.profile.view.outlined else "thing" for n in header["names"]]
                present = [names[k] for k in np.flatnonzero(np.bincount(arrays["labels"].ravel()))]
                self.classes += sorted(set(present) - set(self.classes))
                table = np.array([self.classes.index(name) if name in present else 0 for name in names], np.uint8)
                views = zip(arrays["color"], arrays["depth"], table[arrays["labels"]], strict=True)
                self._views += [(*view, arrays["rises"]) for view in views]
        self._shape = np.min([labels.shape for _, _, labels, _ in self._views], axis=0)
        self._is_thing = np.array([not is_surface(name) for name in self.classes])
        self._worth = np.array([_WORTH.get(name.partition(":")[0], 1.3) for name in self.classes], np.float32)

    def __len__(self) -> int:
        return len(self._views)

    def batch(self, rng: np.random.Generator, size: int) -> Sequence[np.ndarray]:
        """Inputs, then the classes, weights and things that `model.loss` takes. Views are mirrored and relit."""
        rows = []
        for color, depth, labels, rises in (self._views[k] for k in rng.integers(len(self), size=size)):
            top, left = (rng.integers(spare + 1) for spare in labels.shape - self._shape)
            area = np.s_[top : top + self._shape[0], left : left + self._shape[1]]
            way = rng.choice((1, -1))
            color, depth, labels = (np.ascontiguousarray(image[area][:, ::way]) for image in (color, depth, labels))
            depth = depth.astype(np.float32)
            inputs = features(color, depth, rises[area[0]], shades(rng.lognormal(0, 0.15)))
            rows.append((inputs, *_targets(labels, depth, self._is_thing, self._worth)))
        return [np.stack(column) for column in zip(*rows, strict=True)]


@kernel
def _targets(
    labels: np.ndarray, depth: np.ndarray, is_thing: np.ndarray, worth: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A cell is named for a thing in it, if there is any."""
    shape = (len(labels) // 2, labels.shape[1] // 2)
    classes, weights = np.zeros(shape, np.int64), np.ones(shape, np.float32)
    things = np.zeros((*shape, 4), np.float32)
    for row in range(shape[0]):
        for column in range(shape[1]):
            for part in range(4):
                v, u = 2 * row + part // 2, 2 * column + part % 2
                things[row, column, part] = is_thing[labels[v, u]]
                if part == 0 or (is_thing[labels[v, u]] and not is_thing[classes[row, column]]):
                    metres = depth[v, u] if depth[v, u] < 24 else 24.0
                    classes[row, column] = labels[v, u]
                    weights[row, column] = 1 + worth[labels[v, u]] * metres / 4
    return classes, weights, things
