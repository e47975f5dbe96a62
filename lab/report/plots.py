"""One look for every plot."""

import io
import itertools
import math
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.text import Text

from ...agent.learning.lessons import contests
from ...agent.learning.matrix import LEAST, MOST, WeightMatrix
from ...contract.things import Box
from .lettering import families, legible
from .statistics import Estimate

matplotlib.rcParams.update(
    {
        "text.parse_math": False,  # users' names stay text
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.grid": True,
        "grid.alpha": 0.25,
        "axes.axisbelow": True,
        "axes.titlelocation": "left",
        "legend.frameon": False,
        "font.size": 10,
    }
)


def figure(columns: int = 1, rows: int = 1, width: float = 5.5, height: float = 3.6) -> tuple[Figure, list[Any]]:
    made = Figure(figsize=(columns * width, rows * height), layout="constrained")
    return made, list(made.subplots(rows, columns, squeeze=False).flat)


def png(made: Figure) -> bytes:
    buffer = io.BytesIO()
    for axis in (axis for axes in made.axes for axis in (axes.xaxis, axes.yaxis)):
        if (names := [label.get_text() for label in axis.get_ticklabels()]) != list(map(legible, names)):
            axis.set_ticks(axis.get_ticklocs(), list(map(legible, names)))
    for text in made.findobj(Text):
        if not text.get_text().isascii():
            text.set(text=legible(text.get_text()), fontfamily=families(text.get_text()))
    made.savefig(buffer, format="png", dpi=100, metadata={"Software": None})
    return buffer.getvalue()


class Still(NamedTuple):
    color: np.ndarray
    caption: str
    boxes: dict[str, list[Box]]
    """By the colour to outline them in."""


def sheet(title: str, stills: list[Still]) -> Figure:
    made, panels = figure(4, max(math.ceil(len(stills) / 4), 1), width=3.4, height=3.0)
    made.suptitle(title)
    for axes in panels:
        axes.set_axis_off()
    for axes, still in zip(panels, stills, strict=False):
        axes.imshow(still.color)
        axes.set_title(still.caption, fontsize=9)
        for colour, boxes in still.boxes.items():
            for x, y, width, height in boxes:
                axes.add_patch(
                    Rectangle((x - 2, y - 2), width + 3, height + 3, fill=False, color=colour, linewidth=1.5)
                )
    return made


def intervals(axes: Any, estimates: dict[str, Estimate], label: str, even: float | None = None) -> None:
    """A bar for each, with its 95% interval."""
    means = [value.mean for value in estimates.values()]
    spread = np.abs([[0 if end is None else end - mean for end in ends] for mean, *ends in estimates.values()]).T
    axes.barh(list(estimates), means, xerr=spread, capsize=3, height=0.65)
    if even is not None:
        axes.axvline(even, color="gray", linewidth=0.8)
    axes.invert_yaxis()
    axes.set_xlabel(label)


def weight_axis(axes: Any) -> None:
    axes.set_yscale("log")
    axes.set_yticks([LEAST, 0.5, 1, 2, MOST], [f"{tick:g}" for tick in (LEAST, 0.5, 1, 2, MOST)])
    axes.minorticks_off()
    axes.set_ylabel("weight")


def matrix_picture(matrix: WeightMatrix, most_rows: int = 60) -> Figure:
    """A panel for each group of rivals. A cell that was never tried is blank."""
    groups = [
        (plans, [key for key in sorted(matrix.columns) if any(matrix.tried(key, plan) for plan in plans)][:most_rows])
        for plans in contests(matrix)
    ]
    groups = [group for group in groups if group[1]] or [([], [])]
    heights = [1.2 + 0.42 * len(situations) for _, situations in groups]
    made = Figure(figsize=(4.5 + 1.1 * max(len(plans) for plans, _ in groups), sum(heights)), layout="constrained")
    made.suptitle("Weights, and runs: successes / neutral / failures", x=0.01, ha="left")
    panels = made.subplots(len(groups), squeeze=False, height_ratios=[max(len(rows), 1) for _, rows in groups]).flat
    for axes, (plans, situations) in zip(panels, groups, strict=True):
        favours = np.full((len(situations), len(plans)), np.nan)
        for (row, situation), (column, plan) in itertools.product(enumerate(situations), enumerate(plans)):
            if matrix.tried(situation, plan):
                weight, cell = matrix.weight(situation, plan), matrix.cell(situation, plan)
                runs = f"\n{cell.runs}: {cell.success}/{cell.neutral}/{cell.failure}" * bool(cell.runs)
                axes.text(column, row, f"{weight:.2f}{runs}", ha="center", va="center", fontsize=8)
                favours[row, column] = matrix.favour(plan, weight)
        if favours.size:
            axes.imshow(favours, cmap="RdYlGn", vmin=-1.4, vmax=1.4, aspect="auto")
        axes.set_xticks(range(len(plans)), plans, rotation=20, ha="right")
        axes.set_yticks(range(len(situations)), situations)
        axes.grid(False)
    return made
