"""`run`, `play` and `replay`."""

import math
import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..contract import InputError
from ..contract.storage import keep_apart
from . import options as o
from .output import Output, progress, say

if TYPE_CHECKING:
    from ..lab.run.settings import Settings


def run(
    command: Annotated[
        list[str] | None, typer.Argument(help="With --game window, after --: what starts the game.")
    ] = None,
    game: o.Game = "arena",
    map: o.Map = None,
    mode: o.Mode = "goal",
    rules: o.Rules = None,
    brain: o.Brain = None,
    without: o.Without = None,
    frozen: o.Frozen = False,
    independent: o.Independent = False,
    episodes: o.Episodes = None,
    seconds: o.Seconds = None,
    seed: o.Seed = 0,
    renderer: o.Renderer = "raycast",
    size: o.Size = "320x240",
    no_depth: o.NoDepth = False,
    textures: o.Textures = None,
    profile: o.Profile = None,
    detector: o.Detector = None,
    names: o.Names = None,
    plugins: o.Plugins = None,
    chooser: o.Chooser = "matrix",
    combat: o.Combat = "scripted",
    opponent: o.Opponent = "builtin",
    skill: o.Skill = None,
    iwad: o.Iwad = None,
    style: o.Style = "balanced",
    team: o.Team = 1,
    opponents: o.Opponents = None,
    cooperation: o.Cooperation = True,
    opponent_cooperation: Annotated[bool, typer.Option(help="Whether opposing framebots have one.")] = True,
    loss: o.Loss = 0.0,
    fading: o.Fading = 1.0,
    traces: Annotated[
        Path | None, typer.Option(help="A folder of traces from `play`, to explore and get unstuck by.")
    ] = None,
    workers: o.Workers = 1,
    scheduler: o.Scheduler = None,
    token: o.Token = "",
    headless: o.Headless = False,
    realtime: Annotated[bool, typer.Option("--realtime", help="The game does not wait for the bot.")] = False,
    speed: o.Speed = 1.0,
    out: o.Out = None,
    video: o.Video = None,
    save_frames: Annotated[Path | None, typer.Option(help="A new folder for every frame, with its labels.")] = None,
    as_json: o.Json = False,
) -> None:
    """The bot plays. With no options: three episodes on a shipped map, in which it learns the way."""
    os.environ["FRAMEBOT_TOKEN"] = token  # never among the settings, which are saved with results
    if frozen and independent:
        raise InputError("choose --frozen or --independent, not both")
    settings = o.settings_from(locals())
    if workers == 1 and not scheduler:
        from .session import compiling_ahead

        with compiling_ahead():
            _watch(settings, Output(as_json), headless, speed, out, video, save_frames, realtime=realtime)
    elif settings.keeps_learning:
        raise InputError(
            "--workers and --scheduler need --frozen or --independent; `framebot train weights` learns on many at once"
        )
    elif out or video or save_frames or realtime:
        raise InputError("--out, --video, --save-frames and --realtime need --workers 1 and no --scheduler")
    else:
        _spread(settings, workers, scheduler, Output(as_json))


def play(
    game: o.Game = "arena",
    map: o.Map = None,
    mode: o.Mode = "goal",
    episodes: o.Episodes = 1,
    seconds: o.Seconds = None,
    seed: o.Seed = 0,
    renderer: o.Renderer = "raycast",
    size: o.Size = "320x240",
    textures: o.Textures = None,
    chooser: o.Chooser = "matrix",
    combat: o.Combat = "scripted",
    opponent: o.Opponent = "builtin",
    skill: o.Skill = None,
    iwad: o.Iwad = None,
    style: o.Style = "balanced",
    team: o.Team = 1,
    opponents: o.Opponents = None,
    traces: Annotated[
        Path | None, typer.Option(help="The folder to add your traces to. Default: traces, in --out if given.")
    ] = None,
    progress: Annotated[
        Path | None, typer.Option(help="Where --combat ladder:adaptive keeps your level. Default: with your settings.")
    ] = None,
    out: o.Out = None,
    video: o.Video = None,
    as_json: o.Json = False,
) -> None:
    """You play, with keyboard and mouse. Tab shows what the bot makes of your view."""
    from ..games import adapter
    from ..lab.run.settings import for_combat
    from ..lab.run.sides import BUILTIN
    from ..lab.run.tracing import Tracer

    if mode == "goal" and combat != "scripted":
        mode = "defend" if ":" in combat else "deathmatch"
    if combat.lower().endswith(":adaptive"):
        progress = progress or Path(typer.get_app_dir("framebot")) / "player.json"
    if opponent == BUILTIN and (mode == "judge" or (combat, chooser) != ("scripted", "matrix")):
        # Only framebots judge, or take --combat and --chooser.
        opponent = for_combat(adapter(game).rules_for(map or "", mode), combat)
    opponents = 3 if mode == "judge" and opponents is None else opponents
    tracer = Tracer(traces := traces or (out or Path()) / "traces", "person")
    settings = o.settings_from(locals(), person=True, traces=None)
    _watch(settings, Output(as_json), False, 1.0, out, video, None, more=[tracer])
    if tracer.traces:
        say(f"Traces: {traces}")


def replay(
    folder: Annotated[Path, typer.Argument(help="What `run --out` wrote.")],
    decisions: Annotated[bool, typer.Option("--decisions", help="List the decisions, and simulate nothing.")] = False,
    rule: Annotated[list[str] | None, typer.Option(help="With --decisions: only those of this rule.")] = None,
    episode: Annotated[
        list[int] | None, typer.Option(min=1, help="Only those of this episode, counted from 1.")
    ] = None,
    since: Annotated[float, typer.Option("--from", min=0, help="Only from this second of each episode.")] = 0.0,
    until: Annotated[float, typer.Option("--to", min=0, help="Only up to this one.")] = math.inf,
    plugins: o.Plugins = None,
    headless: o.Headless = False,
    speed: o.Speed = 1.0,
    video: o.Video = None,
    as_json: o.Json = False,
) -> None:
    """Replay a recorded run, and check that it comes out the same."""
    from ..lab.run.episode import summary
    from ..lab.run.recording import Recording
    from ..lab.run.replay import Replay
    from .session import interruptible, open_window, show_run, watching

    o.load_plugins(plugins)
    output, recording = Output(as_json), Recording(folder)
    keep_apart({"--video": video}, [path for path in folder.rglob("*") if path.suffix.lower() != ".mp4"])
    again, recorded = Replay(recording), recording.manifest.episodes
    decisions = decisions or bool(rule or episode or since or until < math.inf)
    if decisions or (obstacle := again.obstacle()):
        made = [(n, *decision[:5]) for n, decision in recording.select(rule or (), episode or (), since, until)]
        for number, time, layer, name, event, reason in made:
            output.line(f"{number} {time:7.2f} s  {layer:8} {name}: {event}: {reason}")
        show_run(output, recorded, recording.summary())
        if not decisions:
            say(f"These are the recorded decisions. The run cannot be simulated again: {obstacle}.", "yellow")
        output.data(recording.summary() | {"simulated": False, "decisions": made})
        return

    if window := open_window(headless, speed=speed):
        window.pilot = again
    with watching(len(recorded), video, window) as watchers, interruptible(again):
        results = list(again.results(watchers))
    told = summary(results, recording.manifest.rules_hash)
    cut_short = results[-1].ticks < recorded[len(results) - 1].ticks and results[-1].ending == "stopped"
    same = again.matches(results[:-1] if cut_short else results)
    show_run(output, results, told)
    output.data(told | {"simulated": True, "identical": same and not again.departure})
    if again.departure:
        say(
            f"From {again.departure} this bot would have chosen otherwise"
            " (another release, a missing --plugin, or a --detector).",
            "yellow",
        )
    output.line("The game played out as recorded." if same else "The game did NOT play out as recorded.")
    raise typer.Exit(int(not same))


def report(folder: Annotated[Path, typer.Argument(help="What `run --out` wrote.")]) -> None:
    """Write a recording's HTML report again."""
    from ..lab.report.page import write_report
    from ..lab.run.recording import Recording

    say(f"Report: {write_report(Recording(folder))}")


def _watch(
    settings: "Settings",
    output: Output,
    headless: bool,
    speed: float,
    out: Path | None,
    video: Path | None,
    save_frames: Path | None,
    realtime: bool = False,
    more: Sequence[Any] = (),
) -> None:
    from ..agent.learning.brain import claim
    from ..agent.rulebook.sources import Folder, digest, shipped
    from ..lab.bench.captures import FrameSaver
    from ..lab.report.judging import humanness
    from ..lab.run import runner
    from ..lab.run.episode import Hurried, Pilot, summary
    from ..lab.run.inputs import Inputs
    from ..lab.run.recording import Recorder
    from .session import interruptible, open_window, show_run, watching

    with settings.open_game(settings.schedule()[0]) as game:  # refuse a bad game before anything is made
        clocked = game.realtime
    source, inputs = Folder(settings.rule_set), Inputs.gather(settings)
    rules_hash, own = digest(source.files), settings.rule_set not in shipped()
    _warn_of_maps(settings)
    read = [*(value for _, value in settings if isinstance(value, Path)), *settings.plugins]
    keep_apart(
        {"--video": video}, [*read, settings.game, settings.detector, settings.map, settings.chooser, settings.combat]
    )
    keep_apart({"--brain": (kept := settings.brain_file), "--out": out, "--video": video})
    if out and kept and kept.resolve().parent == out.resolve():
        out.mkdir(parents=True, exist_ok=True)
    with claim(kept if settings.keeps_learning else None), ExitStack() as closing:
        brain = settings.starting_brain()
        savers: list[Any] = [
            out and Recorder(out, settings, source, brain, inputs),
            save_frames and FrameSaver(save_frames),
        ]
        window = open_window(headless, speed=speed, person=settings.person, paced=not (realtime or clocked))
        if settings.person and not window:
            raise InputError("play needs a display, and none was found")
        pilot = Hurried(speed) if realtime and not clocked else window or Pilot()
        if window:
            window.pilot = pilot
        closing.enter_context(interruptible(pilot))
        closing.callback(lambda: report(out) if out and (out / "run.json").exists() else None)
        with watching(len(settings.schedule()), video, *savers, *more, window, authoring=own) as watchers:
            results = list(runner.run(settings, source, brain, pilot, watchers, inputs))
    show_run(output, results, told := summary(results, rules_hash))
    if settings.mode == "judge":
        output.table(*humanness(results, settings.team + settings.rivals, [0] * settings.person))
    output.data(told)


def _warn_of_maps(settings: "Settings") -> None:
    from ..lab.authoring.checks import map_faults

    if settings.game == "arena" and Path(settings.map_spec).is_file():
        for fault in map_faults(settings.map_spec, settings.mode):
            say(f"warning: {fault}", "yellow")


def _spread(settings: "Settings", workers: int, scheduler: str | None, output: Output) -> None:
    from ..agent.rulebook.sources import Folder, digest
    from ..lab.parallel import Pool
    from ..lab.run.episode import summary
    from ..lab.run.runner import run_apart
    from .session import show_run

    files = Folder(settings.rule_set).files
    _warn_of_maps(settings)
    with Pool(workers, scheduler) as pool:
        results = list(progress(run_apart(settings, files, settings.starting_brain(), pool), len(settings.schedule())))
    show_run(output, results, told := summary(results, digest(files)))
    output.data(told)
