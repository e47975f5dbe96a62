"""`teach hud`: learns a number's digits from its box, and from what it says in a few pictures."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...contract import InputError
from ...contract.errors import unknown
from ...contract.storage import read_json, write_json
from ...contract.things import NUMBERS, Box
from ...vision.hud.glyphs import Font, GlyphModel, greys, inked, spelled
from ..bench.captures import read_color
from .folder import Folder
from .sheet import draw_sheet

FORMAT, KIND, MODEL = 1, "list of typed values", "digits.npz"
SURVEYED, CONTRAST = 60, 60
"""Pictures by which a font is judged; and the least by which digits stand out."""


class Typed(NamedTuple):
    box: Box
    values: dict[int, str]
    """By the picture's number."""
    hides_zero: bool = False


class Progress(NamedTuple):
    read: int
    pictures: int
    missing: list[int]
    """Digits."""
    sheet: Path


def read_typed(path: Path) -> dict[str, Typed]:
    with read_json(path, KIND, FORMAT) as fields:
        return {
            name: Typed(
                Box(*map(int, box)), {int(n): str(int(text)).zfill(len(text)) for n, text in own.items()}, hides
            )
            for name, (box, own, hides) in fields["numbers"].items()
        }


def teach_number(
    folder: Folder, name: str, box: Box | None, values: Mapping[int, str], hides_zero: bool | None
) -> Progress:
    """Values add to those typed before. Numbers whose digits are alike in height lend them to each other."""
    typed = read_typed(path) if (path := folder.path / "typed.json").exists() else {}
    (width, height), pictures = folder.profile.hud.reference, folder.numbered()
    if name not in NUMBERS:
        raise InputError(unknown("number", name, NUMBERS))
    if not (box := box or (typed[name].box if name in typed else None)):
        raise InputError(f"say where {name} is, as in --box 40,210,45,20: left, top, width and height in the pictures")
    if min(box) < 0 or min(box[2:]) < 4 or box.x + box.width > width or box.y + box.height > height:
        raise InputError(f"--box: it must lie within the pictures' {width} x {height} pixels, with sides of 4 or more")
    before = typed.get(name, Typed(box, {}))
    typed[name] = Typed(box, before.values | dict(values), before.hides_zero if hides_zero is None else hides_zero)
    if absent := [number for own in typed.values() for number in own.values if number not in pictures]:
        raise InputError(f"{folder.pictures}: it has no {absent[0]}.png")
    colors = {number: read_color(path) for number, path in pictures.items()}
    fitted = {own: _fit(own, typed[own], colors) for own in typed if typed[own].values}
    fonts = {own: _borrowing(font, [other for _, other in fitted.values()]) for own, (_, font) in fitted.items()}
    if fonts:
        GlyphModel(fonts).save(folder.path / MODEL)
        places = {
            own: {"anchor": 0, "x": at.x, "y": at.y, "size": list(at[2:]), "hides_zero": typed[own].hides_zero}
            for own, (at, _) in fitted.items()
        }
        folder.edit({"digits": MODEL, "hud.numbers": places})
    write_json(path, KIND, FORMAT, {"numbers": typed})
    font = fonts.get(name)
    readings = {
        n: spelled(_cut(color, fitted[name][0]), font, typed[name].hides_zero) if font else None
        for n, color in colors.items()
    }
    draw_sheet(sheet := folder.path / f"{name}.png", {n: _cut(color, box) for n, color in colors.items()}, readings)
    missing = [digit for digit in range(10) if not (font and font.widths[digit])]
    return Progress(sum(value is not None for value in readings.values()), len(readings), missing, sheet)


def _cut(color: np.ndarray, box: Box) -> np.ndarray:
    return color[box.y : box.y + box.height, box.x : box.x + box.width]


def _fit(name: str, typed: Typed, colors: Mapping[int, np.ndarray]) -> tuple[Box, Font]:
    """Each way to stand out gives a rough font, which then finds its own ink. The best reader wins."""
    tried: list[tuple[int, float, int, list[int], list[int], Box, Font]] = []
    survey, texts = list(colors.values())[:: 1 + len(colors) // SURVEYED], list(typed.values.values())
    for marks in np.swapaxes([_roughly_inked(_cut(colors[number], typed.box)) for number in typed.values], 0, 1):
        if len(rows := np.flatnonzero(np.median((marks > 0.5).sum(axis=2), axis=0) >= 1)) < 4:
            continue
        box = typed.box._replace(y=typed.box.y + int(rows[0]), height=int(rows[-1] - rows[0]) + 1)
        boxes, font = [_cut(colors[n], box) for n in typed.values], _font(marks[:, rows[0] : rows[-1] + 1], texts)
        for _ in range(3):
            values = {number: spelled(color, font) for number, color in zip(typed.values, boxes, strict=True)}
            wrong = [number for number, value in values.items() if value not in (None, int(typed.values[number]))]
            unread = [number for number, value in values.items() if value is None]
            read = sum(spelled(_cut(color, box), font) is not None for color in survey) / len(survey)
            tried.append((len(wrong), len(unread) / len(values) - read, len(tried), wrong, unread, box, font))
            font = _font(np.array([inked(color, font) for color in boxes]), texts)
    if not tried:
        raise InputError(f"{name}: nothing stands out in its box, in the pictures whose values were typed")
    *_, wrong, unread, box, font = min(tried)
    wrong = wrong or _contradicted({n: _cut(colors[n], box) for n in typed.values}, typed.values, font)
    if wrong or 2 * len(unread) > len(texts):
        raise InputError(
            f"{name}: picture {(wrong or unread)[0]} does not read as {typed.values[(wrong or unread)[0]]} by the"
            " digits of the rest. Check the values, and that the box holds the digits and nothing else"
        )
    return box, font


def _contradicted(boxes: Mapping[int, np.ndarray], texts: Mapping[int, str], font: Font) -> list[int]:
    """Those that read as something else by the rest, which show all their digits too. The last typed comes first."""
    marks, found = {number: inked(color, font) for number, color in boxes.items()}, []
    for number, text in reversed(list(texts.items())):
        rest = [other for other in texts if other != number]
        if set(text) <= set("".join(texts[other] for other in rest)):
            others = _font(np.array([marks[other] for other in rest]), [texts[other] for other in rest])
            found += [number] * (spelled(boxes[number], others) not in (None, int(text)))
    return found


def _roughly_inked(color: np.ndarray) -> np.ndarray:
    planes = np.array(greys(color) + greys(255 - color)[1::3])
    low, high = np.quantile(planes, (0.3, 0.99), axis=(1, 2), keepdims=True)
    return np.clip(2 * (planes - low) / np.maximum(high - low, CONTRAST) - 0.5, 0, 1)


def _font(examples: np.ndarray, texts: Sequence[str]) -> Font:
    seen = defaultdict[int, list[np.ndarray]](list)
    for marks, text in zip(examples, texts, strict=True):
        for sign, (left, right) in zip(text, _split(marks, len(text)), strict=False):
            if (marks[:, left:right] > 0.5).any():
                seen[int(sign)].append(marks[:, left:right])
    glyphs, widths = np.zeros((10, *examples.shape[1:]), np.float32), np.zeros(10, np.int64)
    for digit, own in seen.items():
        widths[digit] = width = sorted(marks.shape[1] for marks in own)[len(own) // 2]
        glyphs[digit, :, :width] = np.mean([marks for marks in own if marks.shape[1] == width], axis=0)
    return Font(glyphs[..., : max(widths.max(), 1)], widths)


def _split(marks: np.ndarray, count: int) -> list[tuple[int, int]]:
    """Into so many runs of inked columns. Specks are dropped, and digits that touch part where they are thinnest."""
    amounts = marks.sum(axis=0)
    edges = np.flatnonzero(np.diff((marks > 0.5).any(axis=0), prepend=False, append=False)).reshape(-1, 2).tolist()
    runs = sorted(sorted(edges, key=lambda run: -amounts[run[0] : run[1]].sum())[:count])
    shares = [1] * len(runs)
    for _ in range(count - len(runs) if runs else 0):
        shares[max(range(len(runs)), key=lambda k: (runs[k][1] - runs[k][0]) / shares[k])] += 1
    parts: list[tuple[int, int]] = []
    for (left, right), share in zip(runs, shares, strict=True):
        pitch, columns = (right - left) / share, np.arange(left, right)
        pulls = [
            amounts[left:right] + (4 * (columns - left - k * pitch) / pitch) ** 2 * amounts.max() / 4
            for k in range(1, share)
        ]
        parts += pairwise([left, *(left + int(pull.argmin()) for pull in pulls), right])
    return parts


def _borrowing(font: Font, others: Sequence[Font]) -> Font:
    rows = font.glyphs.shape[1]
    alike = [font] + [
        other._replace(glyphs=other.glyphs[:, np.linspace(0, own - 1, rows).round().astype(int)])
        for other in others
        if abs((own := other.glyphs.shape[1]) - rows) <= rows // 12
    ]
    glyphs = np.zeros((10, font.glyphs.shape[1], max(other.glyphs.shape[2] for other in alike)), np.float32)
    widths = np.zeros(10, np.int64)
    for other in reversed(alike):
        for digit in np.flatnonzero(other.widths):
            glyphs[digit, :, : other.glyphs.shape[2]], widths[digit] = other.glyphs[digit], other.widths[digit]
    return Font(glyphs, widths)
