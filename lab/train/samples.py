"""Labelled frames from a scripted player who reads Truth. For training only."""

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from ... import games
from ...contract import Controls, Frame, InputError, Profile
from ...contract.things import KINDS, Box, Object
from ...contract.truth import Truth
from ...vision.detect.cascade import find_things
from ...vision.detect.choice import still_sight
from ...vision.detect.detector import NOTHING, Sight
from ...vision.detect.features import all_features, outline_features
from ...vision.detect.sprites import TOO_FAR
from ...vision.eye import Eye
from ...vision.hud.digits import BLANK
from ...vision.hud.overlay import ICON
from ..bench.degrade import coarse_depth, rough_depth
from ..bench.footage import Footage

PART = 200
TICKS_APART = (1, 2, 5, 8)
"""Uneven, or the frames just after a shot would never be seen."""
BACKGROUND_SHARE = 0.15
"""Most candidates are scraps of crate and wall; this many of them are kept."""
ROUGHLY = 0.2
"""Without depth, outlines are cut and run together. So a thing's best candidate stands for it from this overlap."""


def tour(game_name: str, number: int, levels: Sequence[str] = ()) -> Iterator[tuple[Frame, Truth]]:
    """Roam one lesson, fighting now and then."""
    rng = random.Random(number)
    with games.adapter(game_name).lesson(number, *[levels] * bool(levels)) as game:
        frame, turn = game.reset(number), 0.0
        while not game.finished:
            truth = game.truth()
            yield frame, truth
            enemies = [seen for seen in truth.objects if seen.kind == "enemy"]
            assert frame.depth is not None
            ahead = frame.depth[frame.depth.shape[0] * 2 // 5, frame.depth.shape[1] // 2]
            if enemies and number % 3:
                bearing = min(enemies, key=lambda seen: seen.distance).bearing
                controls = Controls(
                    rng.uniform(-0.5, 1),
                    rng.uniform(-1, 1),
                    bearing / 35,
                    fire=abs(bearing) < 10,
                    weapon=rng.choice((5, 5, 1) if "score" in truth.board else (1, 2)),
                )
            else:
                turn = math.copysign(0.8, turn) if ahead < 2.5 else rng.gauss(0, 0.3)
                controls = Controls(1.0, rng.uniform(-0.5, 0.5), turn, fire=rng.random() < 0.05, use=True)
            frame = game.hold(controls, rng.choice(TICKS_APART))


def spoilt(frame: Frame, number: int, profile: Profile) -> Frame:
    """Of seven lessons, one has coarse depth and two have rough depth, if the game's own is fine and level."""
    assert frame.depth is not None
    if number % 7 > 2 or profile.view.tilts or not (np.diff(np.unique(frame.depth[::8, ::8])) < 0.05).any():
        return frame
    return rough_depth(frame) if number % 7 else coarse_depth(frame)


def digit_samples(game_name: str, profile: Profile, small: bool, number: int) -> tuple[np.ndarray, list[int]]:
    """Measures of the HUD's large or small digits in one lesson, and the digits they show."""
    counts, digits, eye = [], [], Eye(profile)
    for frame, truth in tour(game_name, number):
        color = eye.accept(frame)
        cells, shown = iter(eye.hud.measure(color, small)), vars(truth) | dict(truth.board)
        for name, place in (pair for pair in profile.hud.numbers.items() if pair[1].small == small):
            own, value = [next(cells) for _ in range(place.digits)], shown.get(name)
            if name not in ("health", "armor", "ammo", *truth.board):
                continue
            counts += own
            text = "" if value is None or (value == 0 and place.hides_zero) else str(value)
            text = text.rjust(place.digits, "0" if profile.hud.padded else " ")[-place.digits :]
            if place.icon:
                digits += [BLANK if value is None else ICON + value] * place.digits
            else:
                digits += [BLANK if digit == " " else int(digit) for digit in text]
    return np.array(counts), digits


def detector_samples(game_name: str, profile: Profile, number: int) -> tuple[np.ndarray, list[str]]:
    """Features of the candidates in one lesson, and their true classes."""

    def views() -> Iterator[tuple[Sight, Sequence[Any]]]:
        for count, (frame, truth) in enumerate(tour(game_name, number)):
            if truth.health != 0 or not count:  # the dead do not look
                bob = truth.find_shown().bob if truth.find_shown and profile.view.bob and not profile.depth else 0.0
                yield still_sight(spoilt(frame, number, profile), profile, Eye(profile), bob), truth.objects

    return _samples(views(), profile, random.Random(number))


def footage_samples(footage: Footage, profile: Profile, number: int) -> tuple[np.ndarray, list[str]]:
    """The same, from one part of a dataset. Frames without labels, and classes that are no kind, teach nothing."""

    def views() -> Iterator[tuple[Sight, Sequence[Any]]]:
        for frame, _, labels, _ in footage.part(slice(number * PART, (number + 1) * PART)):
            if frame.depth is None and profile.depth:
                raise InputError("some of these frames have no depth; train with --no-depth")
            if labels.objects is not None:
                yield still_sight(frame, profile, Eye(profile)), [o for o in labels.objects if o.kind in KINDS]

    return _samples(views(), profile, random.Random(number))


def _samples(
    views: Iterable[tuple[Sight, Sequence[Any]]], profile: Profile, rng: random.Random
) -> tuple[np.ndarray, list[str]]:
    tables: list[np.ndarray] = []
    names, models = [], profile.view.things == "models"
    for sight, objects in views:
        (depth, grain, error, guessed), camera, chosen = sight.range, sight.camera, []
        found, clues = find_things(sight, profile.view)
        boxes = [Box(left, top, right - left, bottom - top) for left, top, right, bottom, _ in found.boxes.tolist()]
        for k, (box, z) in enumerate(zip(boxes, found.depths, strict=True)):
            rough = models or (z >= TOO_FAR and profile.view.outlined)
            slack = math.inf if guessed else 1 + 0.3 * z if rough else 0.1 + 3 * grain + 0.12 * z * error.any()
            near = [seen for seen in objects if abs(_depth_of(seen, z) - z) < slack]
            seen = max(near, key=lambda seen: box.overlap(seen.box), default=None)
            overlap = box.overlap(seen.box) if seen else 0.0
            best = seen and guessed and overlap >= max(ROUGHLY, *(other.overlap(seen.box) for other in boxes))
            if seen and (overlap >= 0.4 or best):
                chosen.append(k)
                names.append(f"{seen.kind}:{seen.species}" if seen.species else seen.kind)
            elif overlap < (0.3 if profile.view.outlined else 0.1) and rng.random() < (
                1.0 if box.width > 3 or models else BACKGROUND_SHARE
            ):
                chosen.append(k)
                names.append(NOTHING)
        rows, outline = np.array(chosen, np.int64), outline_features(depth, found, camera)
        tables.append(np.hstack([all_features(sight.color, found, camera, outline, rows, True), clues[rows]]))
    return np.concatenate(tables) if tables else np.zeros((0, 0), np.float32), names


def _depth_of(seen: Any, otherwise: float) -> float:
    """A plain box has none."""
    return seen.distance * math.cos(math.radians(seen.bearing)) if isinstance(seen, Object) else otherwise
