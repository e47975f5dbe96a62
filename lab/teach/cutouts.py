"""Things, cut out of a few labelled pictures, and stood on the floor of views whose range is known."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from ...contract import Frame
from ...contract.things import KINDS, Box, is_surface
from ...vision.camera import Camera
from ..bench.captures import LabelledObject, Sample

HIGH, LEAST_SIDE, MARGIN = 64, 5, 8
"""Pixels: to a cutout's height; to a box's least side; and of scene round it."""
NEAREST, FARTHEST, MOST_THINGS, DECOYS = 1.5, 22.0, 3, 0.4
"""Metres; how many go into a view; and how often a piece of scenery does, lest any seam pass for a thing."""


class Cutout(NamedTuple):
    kind: str
    species: str | None
    color: np.ndarray
    mask: np.ndarray
    metres: float
    """Tall."""


def cut_out(samples: Iterable[Sample], camera: Camera, size: tuple[int, int]) -> list[Cutout]:
    """A class is as tall as most of its boxes would be if they stood on the player's own floor."""
    found, heights = [], defaultdict(list)
    for frame, _, labels, _ in samples:
        color, scale = cv2.resize(frame.color, size), np.tile(np.divide(size, frame.color.shape[1::-1]), 2)
        for thing in labels.objects or ():
            box, name = Box(*map(round, scale * thing.box)), (thing.kind, thing.species)
            if thing.kind in KINDS and not is_surface(thing.kind) and min(box[2:]) >= LEAST_SIDE:
                found.append((name, *_outline(color, box)))
                if camera.horizon + LEAST_SIDE < (foot := box.y + box.height) < 2 * camera.horizon:
                    heights[name].append(camera.eye * box.height / (foot - camera.horizon))
    tall = {name: float(np.clip(np.median(heights[name] or [camera.eye]), 0.3, camera.headroom)) for name, *_ in found}
    return [Cutout(*name, color, mask, tall[name]) for name, color, mask in found]


def _outline(color: np.ndarray, box: Box) -> tuple[np.ndarray, np.ndarray]:
    """By GrabCut; or an oval, where that finds next to nothing."""
    scale = HIGH / box.height
    wide, middle = max(round(box.width * scale), 4), np.add(box[:2], np.divide(box[2:], 2)) - 0.5
    size = (wide + 2 * MARGIN, HIGH + 2 * MARGIN)
    shift = np.subtract(size, 1) / 2 - scale * middle
    patch = cv2.warpAffine(color, np.c_[scale * np.eye(2), shift], size, borderMode=cv2.BORDER_REPLICATE)
    marks, inner = np.zeros(patch.shape[:2], np.uint8), np.s_[MARGIN:-MARGIN, MARGIN:-MARGIN]
    cv2.setRNGSeed(0)
    cv2.grabCut(
        patch, marks, (MARGIN, MARGIN, wide, HIGH), np.zeros((1, 65)), np.zeros((1, 65)), 3, cv2.GC_INIT_WITH_RECT
    )
    mask = cv2.morphologyEx(marks[inner] & 1, cv2.MORPH_CLOSE, np.ones((5, 5)))
    if mask.mean() < 0.25 or mask.any(axis=1).mean() < 0.8:
        mask = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (wide, HIGH))
    return patch[inner], mask.astype(np.float32)


def furnished(
    view: Frame, cutouts: Sequence[Cutout], camera: Camera, rng: np.random.Generator
) -> tuple[Frame, list[LabelledObject]]:
    assert view.depth is not None
    color, depth, things = view.color.copy(), view.depth.copy(), []
    floor = camera.eye * camera.focal_down / np.maximum(np.arange(len(depth)) - camera.horizon, 1e-3)[:, None]
    rows, columns = np.nonzero((np.abs(depth / floor - 1) < 0.1) & (floor > NEAREST) & (floor < FARTHEST))
    if not (cutouts and len(rows)):
        return view, []
    chances = floor[rows, 0] ** 2
    for spot in sorted(rng.choice(len(rows), rng.integers(1, MOST_THINGS + 1), p=chances / chances.sum())):
        cutout, z = cutouts[int(rng.integers(len(cutouts)))], float(floor[rows[spot], 0])
        high = cutout.metres * camera.focal_down / z * rng.lognormal(0, 0.04)
        size = (max(round(high * cutout.mask.shape[1] / HIGH * rng.lognormal(0, 0.1)), 2), max(round(high), 2))
        top, left = (
            rows[spot] - size[1] - (rng.random() < 0.15) * round(rng.uniform(0, high)),
            columns[spot] - size[0] // 2,
        )
        painted, mask = (_placed(part, size, left, top, depth.shape) for part in (cutout.color, cutout.mask))
        mask *= depth > z - 0.4
        if decoy := rng.random() < DECOYS / 2:
            painted = np.roll(view.color, rng.integers(depth.shape), (0, 1))
        light = rng.lognormal(0, 0.2) * rng.lognormal(0, 0.04, 3)
        color = (color + mask[..., None] * (painted * light - color)).clip(0, 255).astype(np.uint8)
        if not decoy and (box := Box(*cv2.boundingRect((mask > 0.5).astype(np.uint8)))).width:
            depth[mask > 0.5] = z
            things.append(LabelledObject(kind=cutout.kind, species=cutout.species, box=box))
    return Frame(color, depth, view.time), things


def _placed(part: np.ndarray, size: tuple[int, int], left: int, top: int, shape: tuple[int, ...]) -> np.ndarray:
    scaled = cv2.resize(part, size, interpolation=cv2.INTER_AREA if size[1] < HIGH else cv2.INTER_LINEAR)
    border = cv2.BORDER_REPLICATE if part.ndim == 3 else cv2.BORDER_CONSTANT
    return cv2.warpAffine(scaled, np.array([[1.0, 0, left], [0, 1, top]]), shape[::-1], borderMode=border)
