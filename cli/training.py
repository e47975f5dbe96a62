"""`train`: each command rebuilds a shipped model, or makes a user's own at `--out`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from ..contract import InputError
from . import options as o
from .output import Output, progress, say

if TYPE_CHECKING:
    from ..contract import Profile

train = typer.Typer(help="Rebuild a shipped model, or make your own.", no_args_is_help=True)
Model = Annotated[Path | None, Option("--out", help="Where to write. Default: the file that the profile names.")]
Lessons = Annotated[int | None, Option(min=1, help="How many short games to learn from.")]
Generations = Annotated[int, Option(min=1, max=10_000)]
Games = Annotated[int, Option("--episodes", min=1, max=10_000, help="Games in each generation.")]
Hidden = Annotated[bool, Option("--headless", hidden=True)]
FIRST_SEED = 1_000_000


def destination(out: Path | None, model: str, profile: "Profile | None" = None) -> Path:
    from ..contract import Profile

    out = out or (profile or Profile.load("arena")).model(model)
    if out.is_dir() or not out.resolve().parent.is_dir():
        raise InputError(f"{out}: name a file in a folder that exists")
    return out


def report(as_json: bool, out: Path, samples: int, what: str, **more: Any) -> None:
    output = Output(as_json)
    output.line(f"Trained on {samples:,} {what}: {out} ({out.stat().st_size / 1024:.0f} KB)")
    output.data({"model": str(out), "samples": samples, **more})


@train.command("digits", help="The model that reads the HUD, from rendered frames.")
@train.command("detector", help="The cascade, from rendered frames.")
def eyes(
    context: typer.Context,
    levels: Annotated[list[str] | None, Argument(help="For Doom's detector: more levels to learn from.")] = None,
    game: o.Game = "arena",
    profile: o.Profile = None,
    out: Model = None,
    lessons: Lessons = None,
    steps: Annotated[
        int, Option(min=0, max=1_000_000, help="For the detector: end in a network that learns from so many batches.")
    ] = 0,
    frames: Annotated[
        Path | None, Option(help="For the detector: a COCO or YOLO dataset, in place of the game.")
    ] = None,
    labels: o.Labels = None,
    names: o.Names = None,
    no_depth: o.NoDepth = False,
    workers: o.Workers = o.WORKERS,
    scheduler: o.Scheduler = None,
    as_json: o.Json = False,
) -> None:
    from ..contract import Profile
    from ..games import profile_of
    from ..lab.parallel import Pool
    from ..lab.train import eyes as trainers

    model, chosen = context.info_name or "", Profile.load(profile) if profile else profile_of(game)
    if model == "digits" and (levels or steps):
        raise InputError("levels and --steps are for `train detector`")
    if frames and levels:
        raise InputError("--frames takes the place of levels")
    if frames:
        from ..lab.bench.footage import open_footage
        from ..lab.bench.perception import profile_for

        if model == "digits" or not out:
            raise InputError("--frames is for `train detector`, and needs --out")
        footage = open_footage(frames, labels, o.parse_names(names))
        chosen = profile_for(footage, profile, game if o.given(context, "game") else None)
        chosen = chosen.without_depth() if no_depth else chosen
        with Pool(workers, scheduler, progress) as pool:
            report(
                as_json,
                out,
                trainers.train_detector_on(footage, chosen, destination(out, model), pool, steps),
                "samples",
            )
        return
    chosen = chosen.without_depth() if no_depth else chosen
    detector = partial(trainers.train_detector, levels=levels or (), steps=steps)
    trainer, out = trainers.train_digits if model == "digits" else detector, destination(out, model, chosen)
    with Pool(workers, scheduler, progress) as pool:
        report(as_json, out, trainer(game, chosen, out, lessons, pool), "samples")


@train.command()
def sight(
    levels: Annotated[list[str] | None, Argument(help="Doom: WAD files to learn from, besides Freedoom's.")] = None,
    game: o.Game = "arena",
    profile: o.Profile = None,
    frames: Annotated[Path | None, Option(help="A folder of captured frames with depth, in place of the game.")] = None,
    out: Annotated[Path | None, Option(help="Where to write. Default: GAME-sight.onnx or GAME-colour.onnx.")] = None,
    lessons: Lessons = None,
    steps: Annotated[int, Option(min=1, help="How many batches to learn from.")] = 8000,
    batch: Annotated[int, Option(min=2, max=4096, help="Parts of views in each.")] = 24,
    no_depth: o.NoDepth = False,
    workers: o.Workers = o.WORKERS,
    as_json: o.Json = False,
) -> None:
    """The network that says what each pixel shows, and with --no-depth how far off it is. It resumes if stopped."""
    from ..contract import Profile
    from ..games import profile_of
    from ..lab.parallel import Pool
    from ..lab.train.sight.fitting import Effort, train_sight

    chosen = Profile.load(profile) if profile else profile_of(game)
    chosen = chosen.without_depth() if no_depth else chosen
    if frames and (levels or lessons):
        raise InputError("--frames takes the place of levels and --lessons")
    out = destination(out or Path(f"{chosen.name}-{'colour' if no_depth else 'sight'}.onnx"), "sight")
    with Pool(workers, progress=progress) as pool:
        report(
            as_json,
            out,
            train_sight(game, chosen, out, frames or levels or (), Effort(lessons, steps, batch), pool),
            "views",
        )


@train.command()
def textures(
    model: Annotated[Path, Argument(help="A sight model for Doom.")],
    out: Annotated[Path, Option(help="Where to write it, with the new network in it.")],
    iwad: Annotated[Path | None, Option(help="A game file whose textures to learn. Default: Freedoom's.")] = None,
    steps: Annotated[int, Option(min=1, help="How many batches to learn from.")] = 30_000,
    as_json: o.Json = False,
) -> None:
    """The network that knows Doom's doors, switches and teleports by their textures."""
    from ..lab.train.textures.fitting import train_textures

    report(as_json, out, train_textures(model, destination(out, "sight"), iwad, steps, progress), "strips")


@train.command()
def strategy(
    map: o.Map = None,
    rules: o.Rules = None,
    chooser: Annotated[Path | None, Option(help="A diagram to start from. Default: Rbot's, untrained.")] = None,
    generations: Generations = 4,
    episodes: Games = 10,
    seconds: o.Seconds = None,
    skill: o.Skill = None,
    style: o.Style = "balanced",
    fading: o.Fading = 1.0,
    seed: o.Seed = FIRST_SEED,
    workers: o.Workers = o.WORKERS,
    scheduler: o.Scheduler = None,
    out: Model = None,
    cases: Annotated[Path | None, Option(help="Write the cases as CSV.")] = None,
    headless: Hidden = True,
    as_json: o.Json = False,
) -> None:
    """The influence diagram, from games of domination."""
    from ..agent.strategy.bifxml import load_diagram, save_diagram
    from ..agent.strategy.rbot import untrained
    from ..lab.parallel import Pool
    from ..lab.report.statistics import estimate
    from ..lab.run.settings import Settings
    from ..lab.train.strategy import games as lab
    from ..lab.train.strategy.cases import write_cases

    out, cases = destination(out, "diagram"), cases and destination(cases, "cases")
    whole = Settings(map=map, mode="domination", rules=rules, seconds=seconds, skill=skill, style=style, seed=seed)
    rounds, played, shares = lab.rounds_of(whole, generations, episodes), [], []
    with Pool(workers, scheduler, progress) as pool:
        for latest, diagram in lab.generations(pool, rounds, load_diagram(chooser) if chooser else untrained(), fading):
            played += latest
            shares.append(estimate([game.result.share for game in latest]))
            say(f"Generation {len(shares) - 1}: {shares[-1]} of the points")
            save_diagram(diagram, out)
    logged = [case for game in played for case in game.cases]
    if cases:
        write_cases(cases, logged)
    report(as_json, out, len(logged), "cases", shares=[share._asdict() for share in shares])


@train.command()
def opponent(
    map: o.Map = None,
    episodes: Annotated[int, Option(min=1, max=10_000, help="Games of each of four kinds.")] = 8,
    seconds: o.Seconds = 150,
    seed: o.Seed = FIRST_SEED,
    workers: o.Workers = o.WORKERS,
    scheduler: o.Scheduler = None,
    out: Model = None,
    as_json: o.Json = False,
) -> None:
    """The opponent model, from watching the built-in opponent."""
    from ..agent.strategy.opponent import OpponentModel
    from ..lab.parallel import Pool
    from ..lab.run.settings import Settings
    from ..lab.train.strategy import games as lab

    out, sightings = destination(out, "opponent"), []
    rounds = lab.rounds_of(
        Settings(map=map, mode="domination", seconds=seconds, seed=seed), len(lab.MEETINGS), episodes
    )
    with Pool(workers, scheduler, progress) as pool:
        for games, kind in zip(rounds, lab.MEETINGS.values(), strict=True):
            played = lab.play_games(pool, [game.model_copy(update=kind) for game in games], None)
            sightings += [sighting for game in played for sighting in game.sightings]
    OpponentModel.fit(sightings).save(out)
    report(as_json, out, len(sightings), "sightings")


@train.command()
def structure(
    cases: Annotated[list[Path], Argument(help="CSV files from `train strategy --cases` or `run --out`.")],
    out: Annotated[Path, Option(help="The diagram to write.")],
    require: Annotated[list[str] | None, Option(help="An arc that must be there, as FROM:TO.")] = None,
    forbid: Annotated[list[str] | None, Option(help="An arc that must not.")] = None,
    as_json: o.Json = False,
) -> None:
    """A diagram whose arcs the PC algorithm finds in logged cases."""
    from ..agent.strategy.bifxml import save_diagram
    from ..lab.train.strategy.cases import read_cases
    from ..lab.train.strategy.structure import learn_structure, parse_arc

    if destination(out, "diagram").resolve() in [path.resolve() for path in cases]:
        raise InputError(f"{out}: the diagram would overwrite its own cases")
    required, forbidden = ([parse_arc(text) for text in texts or ()] for texts in (require, forbid))
    diagram = learn_structure([case for path in cases for case in read_cases(path)], required, forbidden)
    save_diagram(diagram, out)
    parents = {name: node.parents for name, node in diagram.nodes.items() if node.parents}
    Output(as_json).table("Arcs", ("node", "parents"), [(name, ", ".join(own)) for name, own in parents.items()])
    report(as_json, out, diagram.cases, "cases", parents=parents)
