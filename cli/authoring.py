"""`new`, `check`, `test`, `compare`, `brain` and `api`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..contract import InputError
from ..contract.storage import keep_apart, write_atomically
from . import options as o
from .output import Output, progress, say

Csv = Annotated[Path | None, Option(help="Write a CSV file.")]


def new(
    folder: Annotated[Path, Argument(help="A new folder.")],
    origin: Annotated[str, Option("--from", help="The rule set to start from.")] = "goal",
) -> None:
    """Start a rule set to edit."""
    from ..lab.authoring.scaffold import new_rule_set

    new_rule_set(folder, origin)
    game = origin.partition("/")[0]
    command = f"framebot run{f' --game {game}' if game in ('doom', 'openarena') else ''} --rules {folder}"
    Output(False).line(f"Made {folder}. Start `{command}`, then edit the files in {folder / 'plans'}.")


def check(
    path: Annotated[str, Argument(help="Any file or folder that framebot reads, or a shipped one's name.")],
    mode: Annotated[str | None, Option(help="Check that a map suits this mode.")] = None,
    plugins: o.Plugins = None,
    as_json: o.Json = False,
) -> None:
    """Check a plan, rule set, map or profile without playing."""
    from ..lab.authoring import checks

    o.load_plugins(plugins)
    output, (kind, faults) = Output(as_json), checks.check(path, mode)
    output.data({"kind": kind, "faults": faults})
    for fault in faults:
        say(fault, "red")
    if faults:
        raise typer.Exit(2)
    output.line(f"{path}: no fault found in this {kind}")


def test(
    rules: Annotated[str, Argument(help="The rule set.")],
    trials: Annotated[list[Path] | None, Argument(help="Default: every .toml in the set's tests/.")] = None,
    plugins: o.Plugins = None,
    as_json: o.Json = False,
) -> None:
    """Play a rule set on small maps, and exit with 1 unless each outcome is as expected."""
    from ..agent.rulebook.sources import Folder
    from ..lab.authoring.trials import run_trial

    o.load_plugins(plugins)
    output, source = Output(as_json), Folder(rules)
    if not (trials := trials or sorted(source.path.glob("tests/[!.]*.[tT][oO][mM][lL]"))):
        raise InputError(f"{rules}: no .toml file in tests/")
    misses = {}
    for path in trials:
        misses[path.name] = found = run_trial(path, source.files)
        output.line("\n  ".join([f"{'FAIL' if found else 'pass'}  {path.name}", *found]))
    failed = sum(map(bool, misses.values()))
    output.line(f"{len(misses) - failed} passed, {failed} failed")
    output.data({"trials": misses})
    raise typer.Exit(int(failed > 0))


def compare(
    a: Annotated[str, Argument(help="A rule set or a brain file.")],
    b: Annotated[str, Argument(help="Another.")],
    game: o.Game = "arena",
    map: Annotated[str | None, Option(help="As for run. Default: gen:100..129.")] = None,
    mode: o.Mode = "goal",
    rules: Annotated[str | None, Option(help="The rule set that brains play with.")] = None,
    brain: Annotated[Path | None, Option(help="The brain that rule sets start from; never written.")] = None,
    frozen: o.Frozen = False,
    episodes: Annotated[
        int | None, Option(min=2, max=1_000_000, help="Pairs. Default: one a map, or 30 on one.")
    ] = None,
    seconds: o.Seconds = None,
    seed: o.Seed = 0,
    renderer: o.Renderer = "raycast",
    size: o.Size = "320x240",
    plugins: o.Plugins = None,
    chooser: o.Chooser = "matrix",
    combat: o.Combat = "scripted",
    opponent: o.Opponent = "builtin",
    skill: o.Skill = None,
    style: o.Style = "balanced",
    team: o.Team = 1,
    opponents: o.Opponents = None,
    workers: o.Workers = 1,
    scheduler: o.Scheduler = None,
    headless: Annotated[bool, Option("--headless", hidden=True)] = True,
    csv: Csv = None,
    as_json: o.Json = False,
) -> None:
    """Did my change help? Play two rule sets or brains on the same maps and seeds."""
    from ..lab.authoring import compare as lab
    from ..lab.parallel import Pool
    from ..lab.report.spreadsheet import write_csv

    map = map or (lab.DEFAULT_MAPS if game == "arena" and mode != "defend" else None)
    settings = o.settings_from(locals(), episodes=episodes or (None if ".." in (map or "") else 30))
    if csv and not csv.resolve().parent.is_dir():
        raise InputError(f"{csv}: the folder {csv.parent} does not exist")
    keep_apart({"--csv": csv}, [a, b, brain, map, chooser, combat, *settings.plugins])
    with Pool(workers, scheduler) as pool:
        plays = [lab.prepare(side, settings, pool) for side in (a, b)]
        results = [list(progress(side, len(settings.schedule()))) for side in plays]
    first, second = ([lab.measures(result, settings) for result in side] for side in results)
    table, output = lab.differences(first, second), Output(as_json)
    head = ("measure", "A", "B", "B - A", "95% from", "to", "verdict")
    output.table(f"A = {a}, B = {b}, {len(first)} pairs", head, [(name, *row.values()) for name, row in table.items()])
    pairs = [
        {"map": result.map, "seed": result.seed}
        | {f"{name}_{side}": row[name] for name in x for side, row in (("a", x), ("b", y))}
        for result, x, y in zip(results[0], first, second, strict=True)
    ]
    if csv:
        write_csv(csv, [list(pairs[0]), *(list(pair.values()) for pair in pairs)])
    output.data({"format": 1, "a": a, "b": b, "measures": table, "pairs": pairs})


def brain(
    file: Annotated[Path, Argument(help="What `run --brain` wrote.")],
    csv: Csv = None,
    picture: Annotated[Path | None, Option(help="Write the matrix as a PNG.")] = None,
    diagram: Annotated[Path | None, Option(help="Write the influence diagram as BIFXML.")] = None,
    as_json: o.Json = False,
) -> None:
    """Show what a brain has learned."""
    from ..agent.learning.brain import Brain
    from ..agent.strategy.bifxml import save_diagram
    from ..lab.report.spreadsheet import write_csv
    from ..world.floors import CELL

    output, learned = Output(as_json), Brain.load(file)
    keep_apart({"--csv": csv, "--picture": picture, "--diagram": diagram}, [file])
    if diagram:
        if not learned.diagram:
            raise InputError(f"{file}: this brain has no diagram; it gets one by playing with --chooser diagram")
        save_diagram(learned.diagram, diagram)
    if learned.diagram:
        output.line(
            f"Its diagram has {len(learned.diagram.nodes)} nodes, and has learned from {learned.diagram.cases} cases."
        )
    weights = dict(sorted(learned.matrix.table().items()))
    head, rows = ["situation", *learned.matrix.priorities], [[key, *column.values()] for key, column in weights.items()]
    output.table(f"Weights after {learned.episodes} episodes", head, rows)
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
    output.table("Levels, most recent first", titles, [(n, *level.values()) for n, level in enumerate(levels, 1)])
    if csv:
        write_csv(csv, [head, *rows])
    if picture:
        from ..lab.report import plots

        write_atomically(picture, plots.png(plots.matrix_picture(learned.matrix)))
    output.data(
        {
            "episodes": learned.episodes,
            "weights": weights,
            "levels": levels,
            "cases": learned.diagram and learned.diagram.cases,
        }
    )


def api(
    luals: Annotated[bool, Option("--luals", help="Print LuaLS definitions, for editors.")] = False,
    plugins: o.Plugins = None,
) -> None:
    """Print the Lua API's reference."""
    from ..agent.lua import reference

    o.load_plugins(plugins)
    print(reference.definitions() if luals else reference.markdown(), end="")
