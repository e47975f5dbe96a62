"""Colours from seeds, and packed pixels."""

import colorsys

import numpy as np

Range = tuple[float, float]
KEY_COLOURS = {"blue": (30, 70, 255), "yellow": (255, 225, 20), "red": (245, 25, 25)}


def any_hue(rng: np.random.Generator, saturation: Range, value: Range) -> np.ndarray:
    """RGB in 0..255. Every hue is as likely, so that none marks a kind of thing."""
    return 255 * np.array(colorsys.hsv_to_rgb(rng.random(), rng.uniform(*saturation), rng.uniform(*value)))


def pack(rgb: np.ndarray, opaque: np.ndarray | bool = True) -> np.ndarray:
    """Packed pixels from RGB in 0..255."""
    rgba = np.empty((*rgb.shape[:-1], 4), np.uint8)
    rgba[..., :3] = np.clip(rgb, 0, 255)
    rgba[..., 3] = np.where(opaque, 255, 0)
    return rgba.view(np.uint32)[..., 0]
