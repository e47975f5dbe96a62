"""Labelled frames from a scripted player who reads Truth. For training only."""

import math
import random
from collections.abc import Iterator

import numpy as np

from .. import games
from ..contract import Controls, Frame, Profile
from ..contract.things import Box
from ..contract.truth import Truth
from ..vision.camera import camera_for, depth_grain
from ..vision.candidates import backdrop, find_candidates
from ..vision.cascade import NOTHING
from ..vision.features import all_features, outline_features
from ..vision.hud import HudLayout
from .degrade import coarse_depth

TICKS_APART = 4
BACKGROUND_SHARE = 0.15
"""Most candidates are scraps of crate and wall; this many of them are kept."""


def tour(game_name: str, number: int) -> Iterator[tuple[Frame, Truth]]:
    """Roam one lesson, fighting now and then."""
    rng = random.Random(number)
    with games.lesson(game_name, number) as game:
        frame, turn = game.reset(number), 0.0
        while not game.finished:
            truth = game.truth()
            yield frame, truth
            enemies = [seen for seen in truth.objects if seen.kind == "enemy"]
            ahead = frame.depth[frame.depth.shape[0] * 2 // 5, frame.depth.shape[1] // 2]
            if enemies and number % 3:
                bearing = min(enemies, key=lambda seen: seen.distance).bearing
                controls = Controls(
                    rng.uniform(-0.5, 1),
                    rng.uniform(-1, 1),
                    bearing / 35,
                    fire=abs(bearing) < 10,
                    weapon=rng.choice((1, 2)),
                )
            else:
                turn = math.copysign(0.8, turn) if ahead < 2.5 else rng.gauss(0, 0.3)
                controls = Controls(1.0, rng.uniform(-0.5, 0.5), turn, fire=rng.random() < 0.05, use=True)
            for _ in range(TICKS_APART):
                if not game.finished:
                    frame = game.step(controls)


def digit_samples(game_name: str, profile: Profile, number: int) -> tuple[np.ndarray, list[int]]:
    """Zone counts of the HUD's digits in one lesson, and the digits they show."""
    counts, digits = [], []
    for frame, truth in tour(game_name, number):
        counts.append(HudLayout(profile.hud, *frame.depth.shape).zone_counts(frame.color))
        for name, place in profile.hud.numbers.items():
            digits += [int(digit) for digit in f"{getattr(truth, name):0{place.digits}}"]
    return np.concatenate(counts), digits


def detector_samples(game_name: str, profile: Profile, number: int) -> tuple[np.ndarray, list[str]]:
    """Features of the candidates in one lesson, and their true classes. Every seventh lesson has coarse depth."""
    rng = random.Random(number)
    tables, names = [], []
    for frame, truth in tour(game_name, number):
        depth = coarse_depth(frame).depth if number % 7 == 0 else frame.depth
        camera = camera_for(profile, *depth.shape)
        grain = grain if (grain := depth_grain(depth)) > 0.05 else 0.0
        found = find_candidates(depth, backdrop(depth), camera, grain)
        chosen = []
        for k, ((left, top, right, bottom, _), z) in enumerate(zip(found.boxes.tolist(), found.depths, strict=True)):
            box = Box(left, top, right - left, bottom - top)
            near = [
                seen
                for seen in truth.objects
                if abs(seen.distance * math.cos(math.radians(seen.bearing)) - z) < 0.1 + grain
            ]
            overlap, seen = max(((box.overlap(seen.box), seen) for seen in near), default=(0.0, None))
            if seen and overlap >= 0.4:
                chosen.append(k)
                names.append(f"{seen.kind}:{seen.species}" if seen.species else seen.kind)
            elif overlap < 0.1 and rng.random() < (1.0 if box.width > 3 else BACKGROUND_SHARE):
                chosen.append(k)
                names.append(NOTHING)
        tables.append(
            all_features(frame.color, found, camera, outline_features(depth, found, camera), np.array(chosen, np.int64))
        )
    return np.concatenate(tables), names
