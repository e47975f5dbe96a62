"""`new`, `check`, `test`, `compare` and `api`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..contract import InputError
from ..contract.storage import fresh_folder, keep_apart
from . import options as o
from .output import Output, progress, say

Side = Annotated[
    list[str] | None, Option(metavar="NAME=VALUE", help="An option for this side alone, such as brain=none.")
]


def new(
    folder: Annotated[Path, Argument(help="A new folder.")],
    origin: Annotated[str, Option("--from", help="The rule set to start from.")] = "goal",
    adapter: Annotated[bool, Option("--game", help="Write a small game's adapter, as a .py file.")] = False,
) -> None:
    """Start a rule set to edit, or a game's adapter."""
    from ..lab.authoring.scaffold import new_game, new_rule_set

    if adapter:
        Output(False).line(f"Made {(file := new_game(folder))}. Start `framebot run --game {file}`, then edit it.")
        return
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
    out: Annotated[Path | None, Option(help="A new folder, for a recording of each seed that fails.")] = None,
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
    if out:
        fresh_folder(out)
    misses = {}
    for path in trials:
        misses[path.name] = found = run_trial(path, source, out)
        output.line("\n  ".join([f"{'FAIL' if found else 'pass'}  {path.name}", *found]))
    failed = sum(map(bool, misses.values()))
    output.line(f"{len(misses) - failed} passed, {failed} failed")
    output.data({"trials": misses})
    raise typer.Exit(int(failed > 0))


def compare(
    a: Annotated[str, Argument(help="A rule set, a brain file, or none for no brain.")],
    b: Annotated[str, Argument(help="Another, or the same.")],
    with_a: Side = None,
    with_b: Side = None,
    game: o.Game = "arena",
    map: Annotated[str | None, Option(help="As for run. Default: gen:100..129.")] = None,
    mode: o.Mode = "goal",
    rules: Annotated[str | None, Option(help="The rule set that brains play with.")] = None,
    brain: Annotated[Path | None, Option(help="The brain that rule sets start from; never written.")] = None,
    without: o.Without = None,
    frozen: o.Frozen = False,
    episodes: Annotated[
        int | None, Option(min=2, max=1_000_000, help="Pairs. Default: one a map, or 30 on one.")
    ] = None,
    seconds: o.Seconds = None,
    seed: o.Seed = 0,
    renderer: o.Renderer = "raycast",
    size: o.Size = "320x240",
    no_depth: o.NoDepth = False,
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
    csv: o.Csv = None,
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
    sides = [lab.side(name, own or [], settings) for name, own in ((a, with_a), (b, with_b))]
    read = [path for side in sides for path in (side.brain, side.chooser, side.combat, side.profile)]
    keep_apart({"--csv": csv}, [a, b, map, *read, *settings.plugins])
    a, b = (" ".join([name, *(own or [])]) for name, own in ((a, with_a), (b, with_b)))
    with Pool(workers, scheduler) as pool:
        plays = [lab.prepare(side, pool) for side in sides]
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


def api(
    luals: Annotated[bool, Option("--luals", help="Print LuaLS definitions, for editors.")] = False,
    plugins: o.Plugins = None,
) -> None:
    """Print the Lua API's reference."""
    from ..agent.lua import reference

    o.load_plugins(plugins)
    print(reference.definitions() if luals else reference.markdown(), end="")
