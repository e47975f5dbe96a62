"""Labelled views for the sight network."""

import random
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ....contract import InputError, Profile
from ....contract.kernels import kernel
from ....contract.storage import read_archive, write_archive
from ....contract.things import HARM, PLAIN, is_surface
from ....vision.detect.network import Sampling, features
from ....vision.eye import Eye
from ..samples import spoilt, tour

FORMAT, KIND = 2, "lesson for sight"
KEPT, KEPT_IF_BARE = 0.7, 0.35
"""The share of frames that is kept, and of those that show only plain surfaces."""
STEPS = 40.0
"""Inputs are kept as whole numbers, so many to 1."""
_WORTH = {PLAIN: 0.0, HARM: 0.0, "door": 0.5, "effect": 0.3, "corpse": 0.5, "prop": 0.7, "enemy": 2.0, "key": 3.0}
"""How much more a cell of each kind counts, at 4 m. The farther, the fewer its cells, and the more each counts."""


class Course(NamedTuple):
    """What the lessons are made from."""

    game: str
    profile: Profile
    levels: tuple[str, ...]
    focal: float
    folder: Path

    def path(self, number: int) -> Path:
        return self.folder / f"lesson-{number:05}.{FORMAT}.npz"


class Lesson(NamedTuple):
    names: list[str]
    views: tuple[np.ndarray, ...]
    """Inputs by channel; then each cell's index among the names, its weight, and which of its samples show things."""


def prepare(course: Course, number: int) -> None:
    """Play one lesson, unless an earlier run has. Unless the network is to outline them, all things have one name."""
    if course.path(number).exists():
        return
    rng, eye, names, views = random.Random(number), Eye(course.profile), [PLAIN], list[tuple[np.ndarray, ...]]()
    for frame, truth in tour(course.game, number, course.levels):
        if not truth.find_shown:
            raise InputError(f"the lessons of {course.game} do not say what each pixel shows (Truth.find_shown)")
        if (luck := rng.random()) > KEPT and views:
            continue
        frame = spoilt(frame, number, course.profile)
        color, shown = eye.accept(frame), truth.find_shown()
        rows = round(2 * eye.camera.horizon + 1)
        whole = len(shown.pixels) == rows and not (course.profile.hud.bar and rows == len(color))
        if whole and (luck < KEPT_IF_BARE or shown.pixels.any() or not views):
            sampling = Sampling.of(shown.pixels.shape, eye.camera, course.focal)
            own = [name if is_surface(name) or course.profile.view.outlined else "thing" for name in shown.names]
            labels, depth = sampling.pick(shown.pixels), sampling.pick(eye.look(frame).range.depth)
            names += sorted({own[k] for k in np.flatnonzero(np.bincount(labels.ravel()))} - set(names))
            labels = np.array([names.index(name) if name in names else 0 for name in own], np.uint8)[labels]
            worth = np.array([_WORTH.get(name.partition(":")[0], 1.0) for name in names], np.float32)
            classes, weights, things = _targets(labels, depth, np.array([not is_surface(n) for n in names]), worth)
            inputs = np.rint(features(sampling.blend(color[:rows]), depth, sampling.rises) * STEPS).astype(np.int8)
            views.append((inputs, classes, weights.astype(np.float16), things))
    arrays = {str(k): np.stack(images) for k, images in enumerate(zip(*views, strict=True))}
    write_archive(course.path(number), KIND, FORMAT, {"names": names}, arrays)


def load(course: Course, number: int) -> Lesson:
    with read_archive(course.path(number), KIND, FORMAT) as (header, arrays):
        return Lesson(header["names"], tuple(arrays.values()))


@kernel
def _targets(
    labels: np.ndarray, depth: np.ndarray, is_thing: np.ndarray, worth: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A cell is named for a thing in it, if there is any."""
    shape = (len(labels) // 2, labels.shape[1] // 2)
    classes, weights = np.zeros(shape, np.uint8), np.ones(shape, np.float32)
    things = np.zeros((*shape, 4), np.bool_)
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
