"""The self-contained HTML report of a recording."""

import base64
import math
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ... import maps
from ...agent.control.journal import OUTCOMES, Decision
from ...agent.learning.brain import Brain
from ...agent.learning.lessons import lessons
from ...contract.storage import write_atomically
from ...maps.level import CELL, DOORS, SWITCH, WALLS
from ..run.episode import Result
from ..run.recording import BRAIN, LEARNED, Recording
from ..run.survey import Survey
from . import plots
from .surveys import draw_sheets

MAX_MAPS, MAX_SITUATIONS, MAX_NOTES, MAX_LESSONS = 12, 6, 200, 20
_NOTED = ("error", "warning", "set aside", "loaded", "removed", "log", "relearn")
_MARKS = {
    "S": ("spawn", "o", "tab:blue"),
    "G": ("goal", "*", "tab:orange"),
    "E": ("monster", "x", "tab:red"),
    "H": ("health", "+", "tab:green"),
}


def write_report(recording: Recording) -> Path:
    weights: dict[str, dict[str, dict[float, float]]] = defaultdict(lambda: defaultdict(dict))
    uses: Counter[str] = Counter()
    notes: list[tuple[int, Decision]] = []
    surveys: dict[int, Survey] = {}
    paths, elapsed = [], 0.0
    episodes = recording.manifest.episodes
    grain = max(sum(result.seconds for result in episodes) / 1000, 0.01)
    for number, result in enumerate(episodes):
        path = []
        for tick in recording.ticks(number):
            if tick.true_place and number < MAX_MAPS:
                path.append(tick.true_place)
            if tick.survey and number < MAX_MAPS:
                surveys[number + 1] = tick.survey
            for decision in tick.decisions:
                if decision.situation is not None and decision.weight is not None:
                    uses[decision.situation] += 1
                    weights[decision.situation][decision.rule][(elapsed + decision.time) // grain * grain] = (
                        decision.weight
                    )
                if decision.event in _NOTED and len(notes) < MAX_NOTES:
                    notes.append((number + 1, decision))
        paths.append(path)
        elapsed += result.seconds

    summary = recording.summary()
    pictures = {
        "Scores": _scores(recording),
        "Weights over time": _weights({key: weights[key] for key, _ in uses.most_common(MAX_SITUATIONS)}, elapsed),
        "Plan outcomes": _outcomes(summary["plans"]),
    }
    learned = recording.folder / LEARNED
    matrix = Brain.load(learned if learned.exists() else recording.folder / BRAIN).matrix
    if matrix.columns:
        pictures["Weights at the end" if learned.exists() else "Weights at the start"] = plots.matrix_picture(matrix)
    if any(paths):
        pictures["Maps and paths"] = _paths(recording, paths[:MAX_MAPS])
    if sheets := [(f"Episode {number}", sheet) for number, survey in surveys.items() for sheet in survey.sheets]:
        pictures["The bot's own maps"] = draw_sheets(sheets[:MAX_MAPS])
    template = jinja2.Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"), autoescape=True)
    images = {title: base64.b64encode(plots.png(made)).decode() for title, made in pictures.items()}
    settings, told = recording.manifest.settings.model_dump(), lessons(matrix)[:MAX_LESSONS]
    page = template.render(run=summary, settings=settings, images=images, notes=notes, surveys=surveys, lessons=told)
    write_atomically(recording.folder / "report.html", page.encode())
    return recording.folder / "report.html"


def _scores(recording: Recording) -> Figure:
    episodes = recording.manifest.episodes
    numbers = range(1, len(episodes) + 1)
    made, (first, second) = plots.figure(2, height=3)
    if any(result.shortest_seconds for result in episodes):
        colours = ["tab:gray" if result.success is False else "tab:green" for result in episodes]
        first.bar(numbers, [result.seconds for result in episodes], color=colours)
        first.plot(numbers, [result.shortest_seconds or math.nan for result in episodes], "k_", markersize=18)
        first.set_title("Seconds (grey: failed; dash: shortest walk)")
    else:
        _bars(first, "Score", episodes, {"the bot": "score", "its opponent": "opponent_score"})
    _bars(second, "Kills and deaths", episodes, {"kills": "kills", "deaths": "deaths"})
    for axes in (first, second):
        axes.set_xlabel("episode")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    return made


def _bars(axes: Any, title: str, episodes: list[Result], fields: dict[str, str]) -> None:
    series = {label: [getattr(result, field) for result in episodes] for label, field in fields.items()}
    series = {label: values for label, values in series.items() if None not in values}
    width = 0.8 / len(series)
    for k, (label, values) in enumerate(series.items()):
        axes.bar(np.arange(len(values)) + 0.6 + (k + 0.5) * width, values, width, label=label)
    axes.set(title=title, ylim=(min(0, *map(min, series.values())), None if any(map(any, series.values())) else 1))
    if len(series) > 1:
        axes.legend(ncols=2, loc="lower right", bbox_to_anchor=(1, 1))


def _weights(situations: dict[str, dict[str, dict[float, float]]], seconds: float) -> Figure:
    made, panels = plots.figure(2, max(math.ceil(len(situations) / 2), 1), height=2.6)
    plans = sorted({plan for column in situations.values() for plan in column})
    for axes, (situation, column) in zip(panels, situations.items(), strict=False):
        lines = [
            axes.step(
                [*series, seconds],
                [*series.values(), list(series.values())[-1]],
                where="post",
                color=f"C{plans.index(plan)}",
            )[0]
            for plan, series in column.items()
        ]
        axes.set(title=situation, xlabel="game seconds", xlim=(0, seconds or 1))
        plots.weight_axis(axes)
        axes.legend(lines, list(column), fontsize=8)
    for axes in panels[len(situations) :]:
        axes.set_axis_off()
    return made


def _outcomes(plans: dict[str, dict[str, int]]) -> Figure:
    made, [axes] = plots.figure(width=11, height=1 + 0.3 * len(plans))
    left = np.zeros(len(plans))
    for outcome, colour in zip(OUTCOMES.values(), ("tab:green", "silver", "tab:red"), strict=True):
        counts = [tally[outcome] for tally in plans.values()]
        axes.barh(list(plans), counts, left=left, color=colour, label=outcome)
        left += counts
    axes.invert_yaxis()
    axes.legend()
    return made


def _paths(recording: Recording, paths: list[list[tuple[float, float]]]) -> Figure:
    made, panels = plots.figure(3, math.ceil(len(paths) / 3), width=3.67, height=3.8)
    for axes in panels:
        axes.set_axis_off()
    for number, (axes, path, result) in enumerate(zip(panels, paths, recording.manifest.episodes, strict=False), 1):
        if result.map in recording.manifest.maps:
            level = maps.parse(recording.manifest.maps[result.map])
            rows, columns = level.cells.shape
            shade = level.mask(WALLS + SWITCH) + 0.4 * level.mask("C" + DOORS) + level.floors / 15
            axes.imshow(
                shade, origin="lower", extent=(0, columns * CELL, 0, rows * CELL), cmap="Greys", vmin=-0.1, vmax=1.4
            )
            for cell, (name, marker, colour) in _MARKS.items():
                places = np.reshape(level.find(cell), (-1, 2)).T
                axes.plot(*places, marker, color=colour, markersize=12 if cell == "G" else 6, label=name)
        axes.plot(*np.transpose(path), linewidth=1.5, label="path")
        axes.set(title=f"{number}: {result.ending} at {result.seconds:.1f} s", aspect="equal")
    made.legend(*panels[0].get_legend_handles_labels(), loc="outside lower left", ncols=5)
    return made
