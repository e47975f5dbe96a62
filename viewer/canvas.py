"""Colours, text and pictures on a pygame surface."""

import importlib.util
import os
from functools import lru_cache
from pathlib import Path

import numpy as np

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # standard output may be JSON
import pygame

Colour = tuple[int, int, int]
BACKGROUND, PANEL, INK, DIM = (16, 18, 23), (28, 31, 39), (228, 230, 235), (140, 147, 162)
GOOD, BAD, ACCENT, WARM = (96, 205, 130), (244, 98, 92), (100, 180, 255), (255, 200, 90)
KIND_COLOURS = {
    "enemy": BAD,
    "goal": WARM,
    "health": GOOD,
    "armor": ACCENT,
    "ammo": (235, 160, 240),
    "weapon": INK,
    "mate": ACCENT,
    "base": ACCENT,
    "powerup": (255, 140, 40),
    "key": (250, 250, 120),
    "door": (190, 140, 90),
    "switch": (170, 130, 255),
    "lift": (90, 200, 200),
    "teleport": (255, 120, 190),
    "exit": WARM,
    "prop": DIM,
}
OWNER_COLOURS = {"ours": ACCENT, "theirs": BAD, "free": INK}


@lru_cache(maxsize=8)
def _font(size: int, file: str | None = None) -> pygame.font.Font:
    """By default DejaVu Sans, which matplotlib ships."""
    pygame.font.init()
    spec = importlib.util.find_spec("matplotlib")
    assert spec
    return pygame.font.Font(file or Path(spec.origin or "").parent / "mpl-data/fonts/ttf/DejaVuSans.ttf", size)


@lru_cache(maxsize=512)
def lettering(text: str, size: int, colour: Colour) -> pygame.Surface:
    return _render(text[:300], size, colour)


def _render(text: str, size: int, colour: Colour, width: int = 0) -> pygame.Surface:
    file = None
    if None in _font(size).metrics(text.replace("\n", " ")):
        from ..lab.report.lettering import USUAL, font_with, legible  # slow to import

        text = legible(text)
        file = next(
            (font.fname for c in text if not c.isascii() and (font := font_with(c)) and font.name != USUAL), None
        )
    return _font(size, file).render(text, True, colour, wraplength=width)


def write(surface: pygame.Surface, text: str, size: int, colour: Colour, **place: tuple[float, float]) -> pygame.Rect:
    """`place` is one of a rectangle's anchors, such as `topleft=(0, 0)`."""
    image = lettering(text, size, colour)
    return surface.blit(image, image.get_rect(**place))


def paragraph(surface: pygame.Surface, text: str, size: int, colour: Colour, top: int) -> int:
    """Write wrapped text, and return where it ends."""
    image = _render(text[:400], size, colour, max(surface.get_width() - 16, 50))
    return surface.blit(image, (8, top)).bottom


def picture(surface: pygame.Surface, rgb: np.ndarray) -> pygame.Rect:
    """Show an image as large as fits, and return where it lies."""
    image = pygame.image.frombuffer(np.ascontiguousarray(rgb).data, rgb.shape[1::-1], "RGB")
    place = image.get_rect().fit(surface.get_rect())
    surface.blit(pygame.transform.scale(image, place.size), place)
    return place
