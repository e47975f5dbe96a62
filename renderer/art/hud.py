"""The HUD's digits and icons."""

from functools import cache, lru_cache

import cv2
import numpy as np

from .colour import KEY_COLOURS, pack

ICON_WIDTH = 18
_FONT = """
.###. ..#.. .###. ####. #..#. ##### .###. ##### .###. .###.
#...# .##.. #...# ....# #..#. #.... #.... ....# #...# #...#
#...# ..#.. ....# ....# #..#. ####. #.... ...#. #...# #...#
#...# ..#.. ..##. .###. ##### ....# ####. ..#.. .###. .####
#...# ..#.. .#... ....# ...#. ....# #...# ..#.. #...# ....#
#...# ..#.. #.... ....# ...#. #...# #...# ..#.. #...# ....#
.###. .###. ##### ####. ...#. .###. .###. ..#.. .###. .###.
"""
_ICONS = """
..##.. ###### .#..#. ...... ###### ###### .####. ##..## .####.
..##.. ###### ##.##. ###### ###### ###### ##..## ###### ######
###### ###### ##.##. ###### .####. .####. #....# .####. #.##.#
###### ###### ##.##. ###... ..##.. ..##.. #....# .####. ######
..##.. .####. ##.##. ##.... ..##.. ..##.. ##..## ###### .####.
..##.. ..##.. ##.##. ##.... .####. .####. .####. ##..## .#..#.
"""
_BLUE, _RED, _PALE = (110, 170, 235), (235, 70, 60), (215, 215, 205)
_ICON_COLOURS = {
    "health": _RED, "armor": _BLUE, "ammo": (235, 190, 80), "weapon": _PALE, "score": _BLUE, "rival_score": _RED,
    "held": _BLUE, "rival_held": _RED, "kills": _PALE,
}  # fmt: skip


def _outlined(sheet: str, index: int, colour: tuple[int, int, int]) -> np.ndarray:
    dots = np.array([[dot == "#" for dot in line.split()[index]] for line in sheet.strip().splitlines()], np.uint8)
    ink = np.pad(dots.repeat(2, axis=0).repeat(2, axis=1), 2)
    gleam = np.linspace(1.05, 0.85, len(ink))[:, None, None] * np.array(colour)
    return pack(np.where(ink[..., None], gleam, 12), cv2.dilate(ink, np.ones((5, 5), np.uint8)) > 0)


@cache
def _digit(character: str) -> np.ndarray:
    return _outlined(_FONT, int(character), (255, 226, 150))


@cache
def _icon(name: str) -> np.ndarray:
    return np.pad(_outlined(_ICONS, list(_ICON_COLOURS).index(name), _ICON_COLOURS[name]), ((1, 1), (0, 2)))


@lru_cache(maxsize=256)
def gauge(name: str, value: int, digits: int) -> np.ndarray:
    """An icon and a number, held within what its digits can show."""
    return np.hstack([_icon(name), *map(_digit, str(min(max(value, 0), 10**digits - 1)).zfill(digits))])


@cache
def key_icon(colour: str) -> np.ndarray:
    """On a dark plate."""
    ink = np.array([[dot == "#" for dot in line] for line in ("###...", "#.####", "###.#.")]).repeat(2, 0).repeat(2, 1)
    return pack(np.where(np.pad(ink, 2)[..., None], KEY_COLOURS[colour], 12))


@cache
def crosshair() -> np.ndarray:
    opaque = np.zeros((8, 8), bool)
    opaque[[0, -1], 3:5] = opaque[3:5, [0, -1]] = True
    return pack(np.full((8, 8, 3), 220), opaque)
