"""What is painted over the scene: the weapon in hand, the HUD and flashes."""

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from ..contract.kernels import kernel
from ..contract.things import KEYS
from .art.hud import ICON_WIDTH, crosshair, gauge, key_icon
from .art.sprites import held_weapon

REFERENCE = (320, 240)
NUMBERS = {
    "health": (0.0, 22, -22, 3), "armor": (0.0, 90, -22, 3), "ammo": (1.0, -48, -22, 3), "weapon": (1.0, -88, -22, 1),
    "score": (0.0, 22, 4, 3), "held": (0.0, 90, 4, 1), "kills": (0.5, -12, 4, 3),
    "rival_held": (1.0, -88, 4, 1), "rival_score": (1.0, -48, 4, 3),
}  # fmt: skip
"""Each number's anchor, as a share of the width; its offsets in reference pixels; and its digits."""


class Overlay(NamedTuple):
    numbers: dict[str, int]
    weapon: str
    firing: bool = False
    sway: tuple[float, float] = (0.0, 0.0)
    """Reference pixels right and down."""
    flash: tuple[int, int, int] = (0, 0, 0)
    flash_strength: float = 0.0
    keys: Collection[str] = ()


class Painter:
    def __init__(self, size: tuple[int, int]) -> None:
        self._width, self._height = size
        self._scale = min(size[0] / REFERENCE[0], size[1] / REFERENCE[1])

    def paint(self, overlay: Overlay, pixels: np.ndarray, depth: np.ndarray) -> None:
        def put(image: np.ndarray, anchor: float, x: float, y: float, hides: bool = False) -> None:
            left, top = anchor * self._width + x * self._scale, self._height * (y < 0) + y * self._scale
            _blit(image, left, top, self._scale, hides, pixels, depth)

        gun = held_weapon(overlay.weapon, overlay.firing)
        put(gun, 0.5, overlay.sway[0] - gun.shape[1] / 2, overlay.sway[1] - gun.shape[0], hides=True)
        put(crosshair(), 0.5, -4, -self._height / 2 / self._scale - 4)
        for name, value in overlay.numbers.items():
            anchor, x, y, digits = NUMBERS[name]
            put(gauge(name, value, digits), anchor, x - ICON_WIDTH, y)
        for colour in overlay.keys:
            put(key_icon(colour), 0.0, 4 + 18 * KEYS.index(colour), -34)
        if overlay.flash_strength > 0:
            _tint(pixels.reshape(-1), *overlay.flash, int(overlay.flash_strength * 256))


@kernel
def _blit(
    image: np.ndarray, left: float, top: float, scale: float, hides: bool, pixels: np.ndarray, depth: np.ndarray
) -> None:
    rows, columns = image.shape
    first, last = max(math.ceil(left - 0.5), 0), min(math.ceil(left - 0.5 + columns * scale), pixels.shape[1])
    source = np.empty(max(last - first, 0), np.uint32)
    for column in range(first, last):
        source[column - first] = min(int((column + 0.5 - left) / scale), columns - 1)
    for row in range(max(math.ceil(top - 0.5), 0), min(math.ceil(top - 0.5 + rows * scale), pixels.shape[0])):
        line = image[min(int((row + 0.5 - top) / scale), rows - 1)]
        colours, depths = pixels[row, first:], depth[row, first:]
        for k in range(len(source)):
            texel = line[source[k]]
            if texel >> 24:
                colours[k] = texel
                if hides:
                    depths[k] = np.nan


@kernel
def _tint(pixels: np.ndarray, red: int, green: int, blue: int, strength: int) -> None:
    u32 = np.uint32
    keep, add_red_blue, add_green = u32(256 - strength), u32((red | blue << 16) * strength), u32(green * strength << 8)
    for k in range(len(pixels)):
        red_blue = u32(u32(u32(pixels[k] & u32(0xFF00FF)) * keep) + add_red_blue) >> u32(8)
        middle = u32(u32(u32(pixels[k] & u32(0xFF00)) * keep) + add_green) >> u32(8)
        pixels[k] = u32(red_blue & u32(0xFF00FF)) | u32(middle & u32(0xFF00))
