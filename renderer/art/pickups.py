"""Flat drawings of the things a player picks up."""

import numpy as np
from PIL import Image, ImageDraw

from .clay import BONE, CLOTH, GLOW, METAL, TRIM

Outline = list[tuple[int, int]]


def _box(left: int, bottom: int, right: int, top: int) -> Outline:
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


_VEST = [(-8, 0), (8, 0), (9, 15), (14, 18), (13, 25), (5, 27), (3, 22), (-3, 22), (-5, 27), (-13, 25), (-14, 18)]
_DRAWINGS: dict[str, list[tuple[Outline, int, int]]] = {
    # Polygons with their material and shade, in pixels right of and above the foot.
    "health": [
        (_box(-5, 18, 5, 22), METAL, 150),
        (_box(-13, 0, 13, 19), BONE, 125),
        (_box(-13, 16, 13, 19), BONE, 160),
        (_box(-7, 6, 7, 10), GLOW, 110),
        (_box(-2, 2, 2, 14), GLOW, 110),
    ],
    "armor": [
        ([*_VEST, (-9, 15)], TRIM, 135),
        (_box(-7, 12, -1, 19), TRIM, 180),
        (_box(1, 12, 7, 19), TRIM, 165),
        (_box(-8, 2, 8, 5), METAL, 130),
    ],
    "ammo": [
        *((_box(x, 10, x + 3, 18), BONE, 150) for x in (-8, -4, 0, 4)),
        (_box(-10, 0, 9, 12), CLOTH, 125),
        (_box(-10, 4, 9, 8), GLOW, 100),
    ],
    "weapon": [
        (_box(-8, 0, -4, 8), METAL, 120),
        (_box(6, 0, 9, 8), METAL, 120),
        (_box(-20, 7, 18, 15), METAL, 190),
        (_box(-13, 6, 2, 17), TRIM, 140),
        (_box(15, 5, 21, 17), TRIM, 120),
    ],
    "repeater": [
        (_box(-9, 0, -4, 8), METAL, 120),
        *((_box(-2, y, 21, y + 3), METAL, 190) for y in (6, 10, 14)),
        (_box(-20, 5, 1, 18), TRIM, 140),
        (_box(13, 5, 16, 18), GLOW, 110),
    ],
    "dropped": [
        ([(-2, 8), (3, 6), (14, 31), (11, 33)], METAL, 190),
        ([(-12, 0), (11, 0), (12, 12), (6, 19), (-8, 19), (-13, 12)], CLOTH, 130),
        (_box(-12, 9, 11, 12), TRIM, 160),
    ],
}
PICKUPS = tuple(_DRAWINGS)


def draw_pickup(kind: str, canvas: int) -> tuple[np.ndarray, np.ndarray]:
    """Material and shade, as `clay.mould` gives them."""
    image = Image.new("RGB", (canvas, canvas))
    for outline, material, shade in _DRAWINGS[kind]:
        points = [(canvas // 2 + x, canvas - 1 - y) for x, y in outline]
        edge = shade if material == GLOW else shade * 2 // 3
        ImageDraw.Draw(image).polygon(points, fill=(material, shade, 0), outline=(material, edge, 0))
    planes = np.asarray(image)
    return planes[..., 0], planes[..., 1]
