"""Fonts for users' names, in whatever script."""

from contextlib import suppress
from functools import cache

from matplotlib import font_manager

USUAL = "DejaVu Sans"


@cache
def _fonts() -> list[font_manager.FontEntry]:
    """With those installed since matplotlib made its list."""
    manager = font_manager.fontManager
    for path in sorted(set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}):
        with suppress(OSError, RuntimeError, ValueError):
            manager.addfont(path)
    fonts = [font for font in manager.ttflist if "Last Resort" not in font.name]
    return sorted(fonts, key=lambda font: (font.name != USUAL, font.style != "normal", font.weight != 400))


@cache
def font_with(letter: str) -> font_manager.FontEntry | None:
    """The usual font if it has the letter, or else one of the system's."""
    for font in _fonts():
        try:
            if font_manager.get_font(font.fname).get_char_index(ord(letter)):
                return font
        except (OSError, RuntimeError):  # it has been removed, or holds only pictures
            continue
    return None


def legible(text: str) -> str:
    """A letter that no font has is given by its number, so that names stay apart."""
    return "".join(letter if letter.isascii() or font_with(letter) else ascii(letter)[1:-1] for letter in text)


def families(text: str) -> list[str]:
    return list(dict.fromkeys([USUAL, *(font.name for c in text if not c.isascii() and (font := font_with(c)))]))
