"""`teach`: a profile for a game that gives only a window."""

import re
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..contract import InputError
from . import options as o
from .output import Output, progress, say

teach = typer.Typer(help="Make a profile for a game from its window alone: play, hud, sight.", no_args_is_help=True)
Where = Annotated[Path, Argument(metavar="DIR", help="The folder of the profile.")]


@teach.command()
def play(
    path: Where,
    command: Annotated[list[str], Argument(help="After --, what starts the game on a level.")],
    seconds: Annotated[float, Option(min=10, max=3600, help="How long to roam and record.")] = 180,
    keys: Annotated[list[str] | None, Option("--key", metavar="CONTROL=KEY", help="Such as fire=Control_R.")] = None,
    start: Annotated[str, Option(help="Seconds to wait and keys to tap before play, such as '8 Return 2'.")] = "",
    as_json: o.Json = False,
) -> None:
    """Measure the game by moving in it, and record it. Run it again on other levels to record more."""
    from ..lab.teach import playing
    from ..lab.teach.folder import Folder

    steps = [float(word) if re.fullmatch(r"\d+(\.\d+)?", word) else word for word in start.split()]
    playing.begin(folder := Folder(path), _pairs(keys, r"(\w+)=(\w+)", "--key ", "fire=Control_R"), steps)
    playing.play(folder, command, seconds, say)
    profile, output = folder.profile, Output(as_json)
    motion, count = profile.motion, profile.window and profile.window.count
    found = {
        "field of view, degrees": profile.view.fov,
        "turn, degrees a count of the mouse" if count else "turn, degrees a second": count or motion.turn_rate,
        "speed, metres a second": motion.speed,
        "seconds to gather speed": motion.lag,
        "bob, metres": profile.view.bob,
        "input delay, seconds": motion.latency,
        "frames a second": motion.tick_rate,
        "rows of status bar": profile.hud.bar,
    }
    output.table(str(folder.file), ("measure", "value"), [(name, f"{value:.4g}") for name, value in found.items()])
    output.line(f"{folder.pictures} has {len(folder.numbered())} pictures. Next: `teach hud` and `teach sight`.")
    output.data({"profile": str(folder.file), "measures": found, "pictures": len(folder.numbered())})


@teach.command()
def hud(
    path: Where,
    number: Annotated[str, Argument(help="health, armor, ammo, score, or another of the HUD's numbers.")],
    values: Annotated[list[str] | None, Argument(help="What it says in some pictures: 12=100 is for 12.png.")] = None,
    box: Annotated[str | None, Option(metavar="LEFT,TOP,WIDTH,HEIGHT", help="Round its digits, in pixels.")] = None,
    hides_zero: Annotated[bool | None, Option(help="Whether an empty box means 0, as for a dead player.")] = None,
    as_json: o.Json = False,
) -> None:
    """Learn a number of the HUD. It draws a sheet of what it reads; type what is missing there, and run it again."""
    from ..contract.things import Box
    from ..lab.teach.digits import teach_number
    from ..lab.teach.folder import Folder

    if box and not re.fullmatch(r"(\s*\d{1,5}\s*,){3}\s*\d{1,5}\s*", box):
        raise InputError(f"--box {box}: write it as LEFT,TOP,WIDTH,HEIGHT, such as 40,210,45,20")
    typed = {int(n): text for n, text in _pairs(values, r"(\d{1,9})(?:\.png)?=(\d{1,9})", "", "12=100").items()}
    place, name = Box(*map(int, box.split(","))) if box else None, number.strip().lower()
    done, output = teach_number(Folder.played(path), name, place, typed, hides_zero), Output(as_json)
    missing = f" No value has had a {' or '.join(map(str, done.missing))} yet." * (0 < len(done.missing) < 10)
    output.line(f"{name} is read in {done.read} of {done.pictures} pictures.{missing} Check {done.sheet}.")
    output.data(done._asdict() | {"sheet": str(done.sheet)})


@teach.command()
def sight(
    path: Where,
    labels: Annotated[
        Path | None, Option(help="Boxes round things in the pictures: a COCO file or a YOLO folder.")
    ] = None,
    names: o.Names = None,
    steps: Annotated[int, Option(min=1, help="How many batches to learn from.")] = 2000,
    as_json: o.Json = False,
) -> None:
    """Learn range from the recorded motion, and things from boxes. It resumes if stopped."""
    from ..lab.parallel import Pool
    from ..lab.teach.folder import Folder
    from ..lab.teach.sight import teach_sight

    folder, output = Folder.played(path), Output(as_json)
    with Pool(progress=progress) as pool:
        taught = teach_sight(folder, labels, o.parse_names(names), steps, pool, say)
    output.line(f"Now: framebot run --game window --profile {folder.file} -- COMMAND")
    output.data({"profile": str(folder.file), **taught._asdict()})


def _pairs(words: list[str] | None, pattern: str, option: str, example: str) -> dict[str, str]:
    matches = {word: re.fullmatch(pattern, word.strip(), re.ASCII) for word in words or ()}
    if wrong := [word for word, match in matches.items() if not match]:
        raise InputError(f"{option}{wrong[0]}: write it like {example}")
    return {match[1]: match[2] for match in matches.values() if match}
