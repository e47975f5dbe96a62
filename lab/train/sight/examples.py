"""Labelled views for the sight network. They lie on disk, and are read only as they are needed."""

import io
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ....contract import InputError, Profile
from ....contract.storage import read_json, write_atomically, write_json
from ....contract.things import PLAIN, is_surface
from ....contract.truth import Shown
from ....vision.detect.detector import Sight
from ....vision.detect.network import Sampling
from ....vision.eye import Eye
from ..samples import spoilt, tour
from .captured import Moment, captured

FORMAT, KIND = 3, "lesson for sight"
KEPT, KEPT_IF_BARE = 0.6, 0.35
"""The share of frames that is kept, and of those that show only plain surfaces."""
COLOUR, DETAIL, FLAT, THING, NAME, COARSE, FINE = 0, 3, 5, 6, 7, 8, 9
"""A sample's bytes: colour and detail; its shares of level surface and of thing; its class; and two of depth."""
PER_METRE = 512


class Course(NamedTuple):
    """What the lessons are made from."""

    game: str
    profile: Profile
    levels: tuple[str, ...]
    focal: float
    folder: Path
    frames: Path | None = None
    """Captured ones, in place of the game's lessons."""

    def path(self, number: int, suffix: str) -> Path:
        return self.folder / f"lesson-{number:05}.{FORMAT}.{suffix}"


class Lesson(NamedTuple):
    names: list[str]
    views: np.ndarray
    """Indexed [view, row, column, byte]."""
    rises: np.ndarray
    lifts: list[float]
    """For each view, the eye's height as a share of the usual."""
    showing: list[list[int]]
    """For each view, the names in it."""


def prepare(course: Course, number: int) -> None:
    """Play one lesson, unless an earlier run has. Unless the network is to outline them, all things have one name."""
    if course.path(number, "json").exists():
        return
    profile, rng, names, views, lifts = course.profile, random.Random(number), [PLAIN], list[np.ndarray](), []
    eye = Eye(profile)
    for frame, health, find_shown in captured(course.frames, number) if course.frames else _played(course, number):
        if (luck := rng.random()) > KEPT and views:
            continue
        sight, shown = eye.look(spoilt(frame, number, profile) if profile.depth else frame), find_shown()
        shown = shown._replace(pixels=shown.pixels[: len(sight.color)]) if course.frames else shown
        whole = len(shown.pixels) == len(sight.color) != len(frame.color) * bool(profile.hud.bar)
        if whole and health != 0 and (luck < KEPT_IF_BARE or shown.pixels.any() or not views):
            sampling = Sampling.of(shown.pixels.shape, sight.camera, course.focal)
            own = [name if is_surface(name) or profile.view.outlined else "thing" for name in shown.names]
            views.append(_view(sight, shown._replace(names=own), sampling, names))
            lifts.append(1 + shown.bob / sight.camera.eye)
    np.save(buffer := io.BytesIO(), np.array(views, np.uint8))
    write_atomically(course.path(number, "npy"), buffer.getvalue())
    showing = [np.flatnonzero(np.bincount(view[..., NAME].ravel())).tolist() for view in views]
    notes = {"names": names, "rises": sampling.rises.tolist() if views else [], "lifts": lifts, "showing": showing}
    write_json(course.path(number, "json"), KIND, FORMAT, notes)


def _played(course: Course, number: int) -> Iterator[Moment]:
    for frame, truth in tour(course.game, number, course.levels):
        if not truth.find_shown:
            raise InputError(f"the lessons of {course.game} do not say what each pixel shows (Truth.find_shown)")
        yield frame, truth.health, truth.find_shown


def _view(sight: Sight, shown: Shown, sampling: Sampling, names: list[str]) -> np.ndarray:
    """Adds to `names` those that are new."""
    labels, things = sampling.pick(shown.pixels), np.array([not is_surface(name) for name in shown.names])
    names += sorted({shown.names[k] for k in np.flatnonzero(np.bincount(labels.ravel())).tolist()} - set(names))
    table = np.array([names.index(name) if name in names else 0 for name in shown.names], np.uint8)
    level = _level(sight) if shown.level is None else shown.level
    shares = [sampling.blend(mask.astype(np.uint8) * 255) for mask in (level, things[shown.pixels])]
    depth = np.rint(np.nan_to_num(sampling.pick(sight.range.depth)).clip(0, 127) * PER_METRE).astype(np.uint16)
    pictures = (sampling.blend(sight.color), sampling.detail(sight.color))
    return np.dstack([*pictures, *shares, table[labels], *(part.astype(np.uint8) for part in divmod(depth, 256))])


def _level(sight: Sight) -> np.ndarray:
    """Up or down, a plumb surface keeps its depth, and a level one its depth times its rows from the horizon."""
    depth, reach = sight.range.depth, 8 if sight.range.grain else 1
    rows = np.abs(np.arange(len(depth)) - sight.camera.horizon)[:, None] + 1e-3

    def change(values: np.ndarray) -> np.ndarray:
        steps = np.nan_to_num(np.abs(np.log(values[reach:] / values[:-reach])), nan=9)
        steps = np.pad(steps, ((reach, reach), (0, 0)), constant_values=9)
        return np.minimum(steps[reach:], steps[:-reach])

    return change(depth * rows) < change(depth)


def load(course: Course, number: int) -> Lesson:
    with read_json(course.path(number, "json"), KIND, FORMAT) as notes:
        views = np.asarray(np.load(course.path(number, "npy"), mmap_mode="r"))
        return Lesson(notes["names"], views, np.array(notes["rises"], np.float32), notes["lifts"], notes["showing"])
