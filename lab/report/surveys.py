"""Draws the bot's own maps."""

import base64
import io
import math
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from ..run.survey import Sheet
from . import plots

_MARKS = {
    "door": ("s", "tab:cyan"),
    "switch": ("D", "tab:purple"),
    "lift": ("^", "tab:olive"),
    "teleport": ("o", "tab:pink"),
    "key": ("P", "tab:orange"),
    "exit": ("*", "tab:green"),
    "frontier": ("x", "tab:red"),
}
STRIDE = 6.0
"""Metres between two points of a path that are joined."""


def draw_sheets(sheets: Sequence[tuple[str, Sheet]]) -> Figure:
    """Each comes with its title. What is done with is drawn hollow."""
    columns = min(max(len(sheets), 1), 3)
    made, panels = plots.figure(columns, max(math.ceil(len(sheets) / 3), 1), width=11 / max(columns, 2), height=4.2)
    legend = {}
    for axes in panels:
        axes.set_axis_off()
    for axes, (title, sheet) in zip(panels, sheets, strict=False):
        picture = Image.open(io.BytesIO(base64.b64decode(sheet.picture)))
        axes.imshow(np.asarray(picture), extent=sheet.extent, interpolation="antialiased")
        path = np.reshape(sheet.path, (-1, 2))
        gaps = np.flatnonzero(np.hypot(*np.diff(path, axis=0).T) > STRIDE) + 1
        [legend["path"]] = axes.plot(*np.insert(path, gaps, np.nan, axis=0).T, linewidth=1)
        for mark in (mark for mark in sheet.marks if mark.kind in _MARKS):
            (shape, colour), fill = _MARKS[mark.kind], "none" if mark.state == "done" else "full"
            [legend[mark.kind]] = axes.plot(mark.x, mark.y, shape, color=colour, fillstyle=fill, markersize=6)
        axes.set_title(title, fontsize=10)
    made.legend(legend.values(), legend, loc="outside lower center", ncols=len(legend) or 1)
    return made
