"""`experiment`, `bench` and `dataset`."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from ..contract import InputError
from ..contract.errors import unknown
from ..contract.storage import fresh_folder, write_atomically
from . import options as o
from .output import Output, progress, say

bench = typer.Typer(help="Measure perception and speed.", no_args_is_help=True)
_EXPERIMENTS = (
    "learning; detection, dummies, goal; maps, recall, rough, doom, exits, sight, openarena, sparring;"
    " rbot, fading, opponents, teamwork; combat, traces; trainer, ladder."
)
_WITHOUT_DEPTH = ("exits", "maps", "recall", "sight")
Results = Annotated[Path | None, Option("--out", help="A folder for the JSON and the plots.")]


def experiment(
    name: Annotated[
        str,
        Argument(help=_EXPERIMENTS),
    ],
    map: Annotated[str | None, Option(help="The maps to use in place of the experiment's own.")] = None,
    episodes: Annotated[
        int | None, Option(min=2, max=10_000, help="Repeats, in place of the experiment's own.")
    ] = None,
    seconds: o.Seconds = None,
    skill: Annotated[int | None, Option(min=1, max=5, help="The game's, for exits, openarena and sparring.")] = None,
    only: Annotated[list[str] | None, Option(help="Learning: survive, deathmatch, doom. OpenArena: random.")] = None,
    seed: o.Seed = 0,
    renderer: o.Renderer = "raycast",
    no_depth: o.NoDepth = False,
    workers: o.Workers = o.WORKERS,
    scheduler: o.Scheduler = None,
    headless: Annotated[bool, Option("--headless", hidden=True)] = True,
    out: Results = None,
    as_json: o.Json = False,
) -> None:
    """Repeat an experiment: a table, and a plot in results/ or --out."""
    from ..lab.experiments import EXPERIMENTS
    from ..lab.experiments.conditions import Conditions
    from ..lab.parallel import Pool
    from ..lab.report import plots

    if name not in EXPERIMENTS:
        raise InputError(unknown("experiment", name, EXPERIMENTS))
    if no_depth and name not in _WITHOUT_DEPTH:
        raise InputError(f"--no-depth is for the experiments {', '.join(_WITHOUT_DEPTH)}")
    (out := out or Path("results")).mkdir(parents=True, exist_ok=True)
    with Pool(workers, scheduler, progress) as pool:
        findings, output = (
            EXPERIMENTS[name](
                Conditions(map, episodes, seed, renderer, pool, seconds, skill, not no_depth, only or ())
            ),
            Output(as_json),
        )
    for table in findings.tables:
        output.table(*table)
    data = {"kind": "experiment", "format": 1, "experiment": name, "plot": str(out / f"{name}.png"), **findings.data}
    write_atomically(out / f"{name}.png", plots.png(findings.figure))
    write_atomically(out / f"{name}.json", json.dumps(data, indent=1).encode())
    for file, write in findings.files.items():
        write(out / f"{name}-{file}")
    say(f"Plot: {out / name}.png")
    output.data(data)


@bench.command()
def perception(
    context: typer.Context,
    game: o.Game = "arena",
    map: Annotated[str | None, Option(help="As for run. Default: some of the game's own.")] = None,
    mode: o.Mode = "goal",
    size: Annotated[list[str] | None, Option(help="Repeat for several. Default: 320x240, and up to 1280x720.")] = None,
    renderer: o.Renderer = "raycast",
    no_depth: o.NoDepth = False,
    episodes: o.Episodes = None,
    seconds: o.Seconds = None,
    seed: o.Seed = 0,
    degrade: Annotated[
        bool, Option("--degrade", help="Quantise depth as Doom's, and drop one frame in three.")
    ] = False,
    frames: Annotated[
        Path | None, Option(help="In place of a game: a video, a folder of pictures, or a capture.")
    ] = None,
    labels: o.Labels = None,
    detectors: Annotated[
        list[str] | None, Option("--detector", help=f"Time and score only this; repeat for several: {o.DETECTORS}")
    ] = None,
    names: o.Names = None,
    profile: o.Profile = None,
    plugins: o.Plugins = None,
    against: Annotated[Path | None, Option(help="An earlier perception.json to compare with.")] = None,
    out: Results = None,
    as_json: o.Json = False,
) -> None:
    """Each perception's latency beside its accuracy against Truth."""
    from ..games import adapter
    from ..lab.bench import perception as lab
    from ..lab.bench import presenting
    from ..lab.bench.footage import open_footage
    from ..lab.bench.played import played
    from ..vision.detect.choice import open_finder

    earlier, output = lab.read_result(against) if against else None, Output(as_json)
    own = {"map": map or adapter(game).bench_maps, "seconds": seconds or adapter(game).bench_seconds}
    settings = o.settings_from(locals(), size=(320, 240), **own)
    if out:
        out.mkdir(parents=True, exist_ok=True)
    if labels and not frames:
        raise InputError("--labels are those of --frames")
    footage, held_out = open_footage(frames, labels, settings.names) if frames else None, None
    named = o.given(context, "game")
    eyes = lab.profile_for(footage, profile, game if named else None) if footage is not None else settings.own_profile()
    if detectors:
        first = o.parse_size(size[0].split(",")[0]) if size else settings.size
        samples = (
            played(settings.model_copy(update={"size": first}), 3) if footage is None else footage.part(slice(None))
        )
        samples = (sample.without_depth() if no_depth else sample for sample in samples)
        _race([open_finder(name, eyes, settings.names) for name in detectors], samples, output, out)
        return
    if footage is not None:
        cards = [lab.on_footage(footage, eyes, degrade, not no_depth, progress)]
    else:
        sizes = [o.parse_size(one) for text in size for one in text.split(",")] if size else adapter(game).bench_sizes
        cards = [lab.on_game(settings.model_copy(update={"size": one}), degrade, progress) for one in sizes]
        if unseen := not map and adapter(game).held_out_maps:
            held_out = lab.on_game(settings.model_copy(update={"map": unseen, "size": sizes[0]}), degrade, progress)
    source = settings.model_dump(
        mode="json", include={"game", "map", "mode", "renderer", "seed", "seconds", "episodes", "depth"}
    )
    result = lab.result(cards, ({"frames": str(frames)} if frames else source) | {"degraded": degrade}, held_out)
    for table in presenting.tables(result, earlier):
        output.table(*table)
    output.line(presenting.machine_line(result["machine"]))
    if out:
        presenting.write(out, result, cards)
        say(f"JSON, plots and the worst failures: {out}")
    output.data(result)


def _race(finders: list[Any], samples: Iterable[Any], output: Output, out: Path | None) -> None:
    from ..lab.bench import detectors as lab
    from ..lab.bench import machine, presenting
    from ..lab.report import plots

    rows = lab.race(finders, progress(samples, None))
    result: dict[str, Any] = {"kind": lab.KIND, "format": lab.FORMAT, "machine": machine.describe(), "detectors": rows}
    output.table(*lab.table(rows))
    output.line(presenting.machine_line(result["machine"]))
    if out:
        write_atomically(out / "detectors.json", json.dumps(result, indent=1).encode())
        write_atomically(out / "detectors.png", plots.png(lab.figure(rows)))
        say(f"JSON and plot: {out}")
    output.data(result)


def dataset(
    folder: Annotated[Path | None, Argument(help="A new folder.")] = None,
    out: Annotated[Path | None, Option(help="The same.")] = None,
    layout: Annotated[str, Option("--format", help="coco or yolo.")] = "coco",
    every: Annotated[int, Option(min=1, help="Keep one frame in so many.")] = 10,
    species: Annotated[bool, Option("--species", help="A class for each species, and not only each kind.")] = False,
    game: o.Game = "arena",
    map: o.Map = None,
    mode: o.Mode = "goal",
    rules: o.Rules = None,
    episodes: o.Episodes = None,
    seconds: o.Seconds = None,
    seed: o.Seed = 0,
    renderer: o.Renderer = "raycast",
    size: o.Size = "320x240",
    textures: o.Textures = None,
    no_depth: o.NoDepth = False,
    skill: o.Skill = None,
    iwad: o.Iwad = None,
    headless: Annotated[bool, Option("--headless", hidden=True)] = True,
    as_json: o.Json = False,
) -> None:
    """Export frames of the bot's play, with depth and boxes, to train or test a detector on."""
    from ..lab.bench.dataset import LAYOUTS, export
    from ..lab.bench.played import played
    from ..vision.detect.choice import cascade_of

    if (layout := layout.lower()) not in LAYOUTS:
        raise InputError(unknown("format", layout, LAYOUTS))
    if not (folder := folder or out):
        raise InputError("name a new folder for the dataset")
    fresh_folder(folder)
    profile = (settings := o.settings_from(locals())).own_profile()
    kinds = sorted(name for name in cascade_of(None, profile).classes if ":" in name) if species else []
    count = export(folder, progress(played(settings, every), None), layout, profile.name, kinds)
    (output := Output(as_json)).line(f"{count:,} frames as {layout.upper()}: {folder}")
    output.data({"folder": str(folder), "frames": count})


@bench.command()
def speed(
    size: o.Size = "320x240",
    rounds: Annotated[int, Option(min=1, max=1000, help="Turns that each contender gets.")] = 12,
    seed: o.Seed = 0,
    out: Results = None,
    as_json: o.Json = False,
) -> None:
    """The arena, the bot and the whole loop, as ratios to ViZDoom's bare step."""
    from ..lab.bench import presenting
    from ..lab.bench import speed as lab

    result, output = lab.measure(o.parse_size(size), rounds, seed, progress), Output(as_json)
    output.table(*presenting.speed_table(result))
    for name, reason in result["skipped"].items():
        say(f"Left out {name}: {reason}", "yellow")
    output.line(
        f"Start to first frame: {result['start_seconds']:.2f} s. Peak memory of a run: {result['peak_mb']:.0f} MB."
    )
    output.line(presenting.machine_line(result["machine"]))
    if out:
        out.mkdir(parents=True, exist_ok=True)
        write_atomically(out / "speed.json", json.dumps(result, indent=1).encode())
    output.data(result)
