"""`brain` and `train weights`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ..contract import InputError
from ..contract.storage import keep_apart, write_atomically
from . import options as o
from .output import Output, say
from .training import FIRST_SEED, Hidden

if TYPE_CHECKING:
    from ..agent.learning.brain import Brain
    from ..agent.learning.matrix import WeightMatrix

MAX_LESSONS = 40


def brain(
    file: Annotated[Path, Argument(help="What `run --brain` wrote; or a rule set, for its trained weights.")],
    without: Annotated[str | None, Option(help="Leave out its weights, or its levels.")] = None,
    out: Annotated[Path | None, Option(help="Write the brain, less what --without names, to another file.")] = None,
    csv: o.Csv = None,
    picture: Annotated[Path | None, Option(help="Write the matrix as a PNG.")] = None,
    diagram: Annotated[Path | None, Option(help="Write the influence diagram as BIFXML.")] = None,
    as_json: o.Json = False,
) -> None:
    """Show what a brain has learned."""
    from ..agent.learning.brain import TRAINED, Brain, claim
    from ..agent.learning.lessons import lessons
    from ..agent.rulebook.sources import shipped
    from ..agent.strategy.bifxml import save_diagram
    from ..lab.report.spreadsheet import write_csv

    folder = file if file.exists() else shipped().get(file.as_posix(), file)
    output, learned = Output(as_json), Brain.load(file := folder / TRAINED if folder.is_dir() else file)
    learned = learned.without(without) if without else learned
    keep_apart({"--csv": csv, "--picture": picture, "--diagram": diagram, "--out": out}, [file])
    if diagram:
        if not learned.diagram:
            raise InputError(f"{file}: this brain has no diagram; it gets one by playing with --chooser diagram")
        save_diagram(learned.diagram, diagram)
    if learned.diagram:
        output.line(
            f"Its diagram has {len(learned.diagram.nodes)} nodes, and has learned from {learned.diagram.cases} cases."
        )
    matrix, told = learned.matrix, lessons(learned.matrix)
    _show_weights(output, matrix, weights := dict(sorted(matrix.table().items())), learned.episodes)
    for text in [lesson.text for lesson in told[:MAX_LESSONS]] or ["No plan is known to beat another yet."]:
        output.line(text)
    levels = _show_levels(output, learned)
    if csv:
        write_csv(csv, [["situation", *matrix.priorities], *([key, *row.values()] for key, row in weights.items())])
    if picture:
        from ..lab.report import plots

        write_atomically(picture, plots.png(plots.matrix_picture(matrix)))
    if out:
        with claim(out):
            learned.save(out)
    counts = ("runs", "success", "neutral", "failure", "grade")
    cells = {
        key: {plan: {name: getattr(cell, name) for name in counts} for plan, cell in column.items() if cell.runs}
        for key, column in sorted(matrix.cells.items())
    }
    shown = {"episodes": learned.episodes, "weights": weights, "cells": cells, "levels": levels}
    output.data(shown | {"lessons": [t._asdict() for t in told], "cases": learned.diagram and learned.diagram.cases})


def _show_weights(output: Output, matrix: "WeightMatrix", weights: dict[str, dict[str, float]], episodes: int) -> None:
    from ..agent.learning.lessons import contests

    def shown(situation: str, plan: str) -> str:
        cell = matrix.cell(situation, plan)
        runs = f" {cell.runs}:{cell.success}/{cell.neutral}/{cell.failure}" * bool(cell.runs)
        return f"{weights[situation][plan]:.2f}{runs}" if matrix.tried(situation, plan) else ""

    for plans in contests(matrix):
        rows = [[key, *cells] for key in sorted(matrix.columns) if any(cells := [shown(key, plan) for plan in plans])]
        if rows:
            output.table(f"Weights after {episodes} episodes", ["situation", *plans], rows)
    output.line("Each cell is its weight, then runs:successes/neutral/failures.")


def _show_levels(output: Output, learned: "Brain") -> list[dict[str, Any]]:
    from ..world.floors import CELL

    levels = [
        {
            "visits": level.visits,
            "floor_m2": round(len(level.floors) * CELL**2),
            "tiles_stood_on": len(level.tiles),
            "things": len(level.things),
            "goal_known": any(thing.kind == "goal" for thing in level.things),
        }
        for level in learned.levels
    ]
    titles = ("level", "visits", "floor, m2", "tiles stood on", "things", "goal known")
    if levels:
        output.table("Levels, most recent first", titles, [(n, *level.values()) for n, level in enumerate(levels, 1)])
    return levels


def weights(
    out: Annotated[Path | None, Option(help="Where to write. Default: trained.npz in the rule set's folder.")] = None,
    game: o.Game = "arena",
    map: Annotated[str | None, Option(help="As for run. Default: a generated map for each episode.")] = None,
    mode: o.Mode = "goal",
    rules: o.Rules = None,
    brain: Annotated[Path | None, Option(help="A brain to go on from. Default: none.")] = None,
    episodes: Annotated[int | None, Option(min=1, max=1_000_000, help="Default: one a map, or 48.")] = None,
    round: Annotated[int, Option(min=1, max=10_000, help="Episodes that are played at once, then merged.")] = 8,
    seconds: o.Seconds = None,
    seed: o.Seed = FIRST_SEED,
    size: o.Size = "320x240",
    no_depth: o.NoDepth = False,
    plugins: o.Plugins = None,
    combat: o.Combat = "scripted",
    opponent: o.Opponent = "builtin",
    skill: o.Skill = None,
    iwad: o.Iwad = None,
    team: o.Team = 1,
    opponents: o.Opponents = None,
    workers: o.Workers = o.CORES,
    scheduler: o.Scheduler = None,
    headless: Hidden = True,
    as_json: o.Json = False,
) -> None:
    """A rule set's weights, by playing on every core or a cluster. Any number of workers gives the same brain."""
    from ..agent.learning.brain import NONE, TRAINED, Brain, claim
    from ..agent.learning.lessons import SURE, lessons
    from ..agent.rulebook.sources import find
    from ..lab.authoring.compare import sound_rules
    from ..lab.parallel import Pool
    from ..lab.train.weights import train, training_maps

    episodes = episodes or (None if ".." in (map or "") else 48)
    map = map or training_maps(game, mode, episodes or 1)
    settings, output, scores = o.settings_from(locals(), brain=None), Output(as_json), list[float]()
    files, out = sound_rules(settings), out or find(settings.rule_set) / TRAINED
    pupil = Brain.load(brain) if brain and str(brain) != NONE else Brain()
    if out.exists() and Brain.load(out).levels and out.resolve() != (brain and brain.resolve()):
        raise InputError(f"{out}: its remembered levels would be lost; go on from it with --brain, or name a new file")
    rounds = math.ceil(len(settings.schedule()) / round)
    with claim(out), Pool(min(workers, round), scheduler) as pool:
        for number, results in enumerate(train(settings, files, pupil, pool, round), 1):
            pupil.save(out)
            scores += [result.score for result in results]
            say(f"Round {number} of {rounds}: mean score {sum(scores[-len(results) :]) / len(results):.2f}")
    for lesson in [lesson for lesson in lessons(pupil.matrix) if lesson.sureness >= SURE][:MAX_LESSONS]:
        output.line(lesson.text)
    output.line(f"Trained on {len(scores)} episodes: {out}")
    output.data({"model": str(out), "samples": len(scores), "scores": scores})
