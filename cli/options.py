"""Options, spelled the same wherever they apply."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Context, Option

from ..contract import InputError

if TYPE_CHECKING:
    from ..lab.run.settings import Settings

CORES = min(os.cpu_count() or 1, 256)
WORKERS = min(CORES, 4)

Game = Annotated[
    str, Option(help="arena, doom, openarena, window, tcp://HOST:PORT, an adapter's .py file, or a registered game.")
]
Map = Annotated[
    str | None,
    Option(
        help="Arena: a name, a file, gen:SEED, horde:SEED, quest:SEED or gen:100..129. OpenArena: a stock map."
        " Doom: a scenario, a .cfg file, FILE.wad[:MAP], freedoom2:map01 or freedoom2:map01..map05."
    ),
]
Mode = Annotated[str, Option(help="goal, survive, deathmatch, spar, domination, defend or judge.")]
Rules = Annotated[str | None, Option(help="A shipped rule set's name, or a folder. Default: the one for the mode.")]
Brain = Annotated[
    Path | None,
    Option(help="Loaded if it exists, and saved after every episode. none: start from the rules' priorities."),
]
Without = Annotated[str | None, Option(help="Start without the brain's weights, or without its levels.")]
Csv = Annotated[Path | None, Option(help="Write a CSV file.")]
Frozen = Annotated[bool, Option("--frozen", help="Every episode starts from the same brain, and no weight changes.")]
Independent = Annotated[
    bool, Option("--independent", help="Every episode starts from the same brain, learns, and forgets.")
]
Episodes = Annotated[int | None, Option(min=1, max=1_000_000, help="Default: 3, or one for each map of a range.")]
Seconds = Annotated[float | None, Option(help="The limit on each episode, in game time.")]
Seed = Annotated[int, Option(min=0, max=2**31 - 1, help="Episode i, from 0, uses this seed plus i.")]
Renderer = Annotated[str, Option(help="raycast or opengl.")]
Size = Annotated[str, Option(help="The frame's WIDTHxHEIGHT.")]
NoDepth = Annotated[bool, Option("--no-depth", help="From colour alone.")]
DETECTORS = "ours, a cascade's .npz, a YOLO .onnx, module:callable or file.py:callable."
Detector = Annotated[str | None, Option(help=f"What finds things: {DETECTORS}")]
Names = Annotated[
    list[str] | None,
    Option("--name", metavar="THEIRS=OURS", help="What a class of a detector or of labels is, such as person=enemy."),
]
Labels = Annotated[Path | None, Option(help="A COCO file or a YOLO folder for --frames, if they lie elsewhere.")]
Textures = Annotated[int | None, Option(min=0, help="A seed for the arena's art. Default: one from the map.")]
Profile = Annotated[Path | None, Option(help="A profile file to use in place of the game's own.")]
Plugins = Annotated[list[Path] | None, Option("--plugin", help="A Python file that registers skills or perceptions.")]
Workers = Annotated[int, Option(min=1, max=256, help="Processes to play on.")]
Scheduler = Annotated[str | None, Option(help="A Dask scheduler's address, to play on its workers.")]
Token = Annotated[str, Option(envvar="FRAMEBOT_TOKEN", help="The secret that a server asks of its clients.")]
Chooser = Annotated[str, Option(help="What picks plans: matrix, diagram, random, or a diagram's file.")]
Combat = Annotated[str, Option(help="How bots fight: scripted, limited, evolved, ladder:LEVEL, or a model's file.")]
Fading = Annotated[float, Option(min=0.5, max=1, help="What a row of the diagram keeps at each new case.")]
Opponent = Annotated[str, Option(help="builtin, or the rule set of framebots to play against.")]
Skill = Annotated[
    int | None, Option(min=1, max=5, help="The arena's opponent's, to 3; or the game's own. Default: 2, and 3 in Doom.")
]
Iwad = Annotated[Path | None, Option(help="Doom's game file. Default: Freedoom's.")]
Style = Annotated[str, Option(help="The built-in opponent's: balanced, raider, guard or loner.")]
Team = Annotated[int, Option(min=1, max=8, help="Players on your side.")]
Opponents = Annotated[int | None, Option(min=0, max=15, help="Default: as many as --team.")]
Cooperation = Annotated[bool, Option(help="Whether your side's bots have a radio.")]
Loss = Annotated[float, Option(min=0, max=1, help="The share of radio messages that is lost.")]
Headless = Annotated[bool, Option("--headless", help="No window, as fast as possible. Implied without a display.")]
Speed = Annotated[float, Option(min=0.01, max=1000, help="Times real time, in the window or with --realtime.")]
Out = Annotated[Path | None, Option(help="A new folder for the recording and its HTML report.")]
Video = Annotated[Path | None, Option(help="Write an MP4 of the viewer.")]
Json = Annotated[bool, Option("--json", help="One JSON object on standard output.")]


def given(context: Context, option: str) -> bool:
    """Whether the user has spelled an option out."""
    return getattr(context.get_parameter_source(option), "name", "") != "DEFAULT"


def parse_size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*(\d{1,9})\s*x\s*(\d{1,9})\s*", text, re.IGNORECASE)):
        raise InputError(f"--size {text}: write it as WIDTHxHEIGHT, such as 320x240")
    return int(match[1]), int(match[2])


def parse_names(pairs: list[str] | None) -> dict[str, str]:
    split = [[side.strip().lower() for side in pair.rsplit("=", 1)] for pair in pairs or ()]
    if wrong := [pair for pair, sides in zip(pairs or (), split, strict=True) if len(sides) < 2 or not all(sides)]:
        raise InputError(f"--name {wrong[0]}: write it as THEIRS=OURS, such as person=enemy")
    return {sides[0]: sides[1] for sides in split}


def load_plugins(paths: list[Path] | None) -> tuple[Path, ...]:
    from ..contract.imports import import_file

    for path in paths or ():
        import_file(path)
    return tuple(paths or ())


def settings_from(arguments: dict[str, Any], **others: Any) -> "Settings":
    """From those of a command's arguments that are named as settings are."""
    from ..lab.run.settings import Settings

    given = {name: value for name, value in arguments.items() if name in Settings.model_fields}
    given |= {"size": parse_size(given["size"])} if isinstance(given.get("size"), str) else {}
    given |= {"depth": False} if arguments.get("no_depth") else {}
    given["names"], given["command"] = parse_names(given.get("names")), tuple(given.get("command") or ())
    given["plugins"] = load_plugins(given.get("plugins"))
    return Settings(**given | others)
