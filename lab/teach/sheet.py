"""A sheet of a number's boxes with what was read in each, for the user to check."""

from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from ...contract.storage import replacing

MOST_SHOWN, ACROSS, HIGH = 72, 8, 44
"""Boxes, in all and in a row; and the height of each."""


def draw_sheet(path: Path, boxes: Mapping[int, np.ndarray], readings: Mapping[int, int | None]) -> None:
    """One box for each value that was read, and those unread that differ most from the one before."""
    shown = list({value: number for number, value in readings.items() if value is not None}.values())[: MOST_SHOWN // 2]
    changes = {n: np.abs(boxes[n] - boxes[m].astype(int)).mean() for m, n in pairwise(boxes) if readings[n] is None}
    unread = sorted((n for n in changes if changes[n] > 1), key=lambda n: -changes[n])[: MOST_SHOWN - len(shown)]
    shown = sorted({*shown, *unread, next(iter(boxes))})
    rows, columns, _ = boxes[shown[0]].shape
    wide, gap = max(HIGH * columns // rows, 90), 22
    sheet = Image.new("RGB", (ACROSS * (wide + 6), -(-len(shown) // ACROSS) * (HIGH + gap)), "white")
    for k, number in enumerate(shown):
        left, top, value = k % ACROSS * (wide + 6), k // ACROSS * (HIGH + gap), readings[number]
        sheet.paste(Image.fromarray(boxes[number]).resize((HIGH * columns // rows, HIGH)), (left, top))
        text, fill = f"{number}={'?' if value is None else value}", "firebrick" if value is None else "black"
        ImageDraw.Draw(sheet).text((left, top + HIGH + 1), text, fill, font_size=15)
    with replacing(path) as partial:
        sheet.save(partial, "PNG")
