"""Fonts for users' names, in whatever script."""

from functools import cache

from matplotlib import font_manager

USUAL = "DejaVu Sans"


@cache
def font_with(letter: str) -> font_manager.FontEntry | None:
    """The usual font if it has the letter, or else one of the system's."""
    fonts = sorted(
        font_manager.fontManager.ttflist, key=lambda f: (f.name != USUAL, f.style != "normal", f.weight != 400)
    )
    for font in (font for font in fonts if "Last Resort" not in font.name):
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
