"""Labelled frames from a scripted player who reads Truth. For training only."""

import itertools
import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ... import games
from ...contract import Controls, Frame, InputError, Profile
from ...contract.things import KINDS, Box, Object
from ...contract.truth import Truth
from ...vision.detect.candidates import AREA, Candidates
from ...vision.detect.cascade import find_things
from ...vision.detect.choice import still_sight
from ...vision.detect.crops import MENDS, PLANES, SIDE, crops_of, spans_of
from ...vision.detect.detector import NOTHING, Sight
from ...vision.detect.features import all_features, outline_features
from ...vision.detect.spotting import Spotter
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
ROUGHLY, MENDABLE = 0.2, 0.06
"""Without depth, outlines are cut and run together. So a thing's best candidate stands for it from this overlap;
and from this one for a network, which mends boxes."""
Labelled = tuple[Callable[[], Sight], Sequence[Any]]
"""A view, which is dear and not always wanted, and the things in it."""
Views = Callable[[int], Iterable[Labelled]]
"""Those of the lesson or the part with that number."""


class Samples(NamedTuple):
    """A row for each candidate."""

    table: np.ndarray
    """Its features and clues."""
    names: list[str]
    crops: np.ndarray
    """Empty, unless they are for a network."""
    mends: np.ndarray
    """What the network should say of its box and its range."""

    @classmethod
    def joined(cls, parts: Iterable["Samples"]) -> "Samples":
        if not (filled := [part for part in parts if part.names]):
            return cls(np.zeros((0, 0), np.float32), [], _NO_CROPS, np.zeros((0, MENDS), np.float32))
        tables, names, crops, mends = map(list, zip(*filled, strict=True))
        filled.clear()
        return cls(_drained(tables), list(itertools.chain(*names)), _drained(crops), _drained(mends))


def _drained(parts: list[np.ndarray]) -> np.ndarray:
    """Joined, with each let go once it is copied, since crops may fill half the memory."""
    whole = np.empty((stop := sum(map(len, parts)), *parts[0].shape[1:]), parts[0].dtype)
    while parts:
        part = parts.pop()
        whole[stop - len(part) : stop], stop = part, stop - len(part)
    return whole


_NO_CROPS = np.zeros((0, PLANES, SIDE, SIDE), np.uint8)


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


def lesson_views(game_name: str, profile: Profile, levels: Sequence[str], number: int) -> Iterator[Labelled]:
    for count, (frame, truth) in enumerate(tour(game_name, number, levels)):
        if truth.health != 0 or not count:  # the dead do not look
            yield partial(_lesson_sight, frame, truth, number, profile), truth.objects


def _lesson_sight(frame: Frame, truth: Truth, number: int, profile: Profile) -> Sight:
    bob = truth.find_shown().bob if truth.find_shown and profile.view.bob and not profile.depth else 0.0
    return still_sight(spoilt(frame, number, profile), profile, Eye(profile), bob)


def footage_views(footage: Footage, profile: Profile, number: int) -> Iterator[Labelled]:
    """Of one part of a dataset. Frames without labels, and classes that are no kind, teach nothing."""
    for frame, _, labels, _ in footage.part(slice(number * PART, (number + 1) * PART)):
        if frame.depth is None and profile.depth:
            raise InputError("some of these frames have no depth; train with --no-depth")
        if labels.objects is not None:
            yield partial(still_sight, frame, profile, Eye(profile)), [o for o in labels.objects if o.kind in KINDS]


def detector_samples(views: Views, profile: Profile, network: bool, spotter: Spotter | None, number: int) -> Samples:
    """The candidates in one lesson or part, with their true classes."""
    rng = random.Random(number)
    sights = ((look(), objects) for look, objects in views(number))
    return Samples.joined(
        _samples(sight, find_things(sight, profile.view, spotter), objects, profile, network, rng)
        for sight, objects in sights
    )


def _samples(
    sight: Sight,
    things: tuple[Candidates, np.ndarray],
    objects: Sequence[Any],
    profile: Profile,
    network: bool,
    rng: random.Random,
) -> Samples:
    (depth, grain, error, guessed), camera, models = sight.range, sight.camera, profile.view.things == "models"
    (found, clues), chosen, names, mends = things, [], [], []
    boxes = [Box(left, top, right - left, bottom - top) for left, top, right, bottom, _ in found.boxes.tolist()]
    spans, enough = spans_of(found, np.arange(len(boxes)), camera), MENDABLE if network else ROUGHLY if guessed else 1
    pairs = []
    for box, z in zip(boxes, found.depths, strict=True):
        rough = models or (z >= TOO_FAR and profile.view.outlined)
        slack = math.inf if guessed else 1 + 0.3 * z if rough else 0.1 + 3 * grain + 0.12 * z * error.any()
        near = [seen for seen in objects if abs(depth_of(seen, z) - z) < slack]
        seen = max(near, key=lambda seen: box.overlap(seen.box), default=None)
        pairs.append((seen, box.overlap(seen.box) if seen else 0.0))
    for k, (box, z, (seen, overlap)) in enumerate(zip(boxes, found.depths, pairs, strict=True)):
        if seen and overlap >= min(0.4, max(enough, *(share for other, share in pairs if other is seen))):
            (x, y, width, height), farther = seen.box, depth_of(seen, z) / z if guessed else 1.0
            shifts = ((x, y, x + width, y + height) - found.boxes[k, :AREA]) * SIDE / spans[k]
            names.append(f"{seen.kind}:{seen.species}" if seen.species else seen.kind)
            mends.append((*shifts, math.log(max(farther, 0.1))))
        elif overlap < (0.3 if profile.view.outlined else 0.1) and rng.random() < (
            1.0 if box.width > 3 or models else BACKGROUND_SHARE
        ):
            names.append(NOTHING)
            mends.append((0.0,) * MENDS)
        else:
            continue
        chosen.append(k)
    rows, outline = np.array(chosen, np.int64), outline_features(depth, found, camera)
    table = np.hstack([all_features(sight.color, found, camera, outline, rows, True), clues[rows]])
    return Samples(table, names, crops_of(sight, found, rows) if network else _NO_CROPS, np.array(mends, np.float32))


def depth_of(seen: Any, otherwise: float) -> float:
    """A plain box has none."""
    return seen.distance * math.cos(math.radians(seen.bearing)) if isinstance(seen, Object) else otherwise
