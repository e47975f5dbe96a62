"""`teach play`: measures a game by moving in it, and records it."""

import random
import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ...contract import Controls, Frame, InputError, Profile
from ...contract.game import Game
from ...contract.storage import fresh_folder, writing
from ...games import make_game
from ...vision.detect.choice import still_sight
from ...vision.eye import Eye
from ..bench.captures import Capture, CaptureWriter, Labels
from .folder import Folder
from .gait import measure_gait
from .hands import Hands
from .roaming import roam
from .stereo import sidesteps
from .turning import Turning, measure_turning

PICTURE_SECONDS, SPARE_SECONDS = 1.0, 600.0
NETWORK = "colour.onnx"
Say = Callable[[str], None]


def begin(folder: Folder, keys: Mapping[str, str], start: Sequence[str | float]) -> None:
    """Until `teach sight`, range is guessed by the network that knows Doom."""
    changes: dict[str, Any] = {f"window.keys.{name}": key for name, key in keys.items()}
    changes |= {"window.start": list(start)} if start else {}
    changes |= {"window.count": None, "motion.mouse": False} if "turn_left" in keys else {}
    if not folder.file.exists():
        fresh_folder(folder.path)
        changes |= {"name": folder.path.resolve().name, "colour.sight": NETWORK}
    folder.edit(changes)
    if not (folder.path / NETWORK).exists():
        shutil.copyfile(Profile.load("doom").without_depth().model("sight"), folder.path / NETWORK)


def play(folder: Folder, command: Sequence[str], seconds: float, say: Say) -> None:
    blank = Frame(np.zeros((240, 320, 3), np.uint8), None, 0.0)
    _room(blank, folder.profile.without_depth())  # a first use compiles, and the game would not wait
    with make_game("window", command=command, profile=folder.file, seconds=seconds + SPARE_SECONDS) as game:
        learn_from(game, folder, seconds, say)


def learn_from(game: Game, folder: Folder, seconds: float, say: Say) -> None:
    """A game is measured once. Later visits only record."""
    hands = Hands(game)
    try:
        if turning := None if folder.measured else _turning(hands, say):
            folder.edit(_by_turning(turning, folder.profile, hands.frame))
    except InputError as error:
        Image.fromarray(hands.frame.color).save(shown := folder.path / "failed.png")
        raise InputError(f"{error}. {shown} is what the game showed") from error
    say(f"Roaming for {seconds:.0f} s")
    profile, recording = folder.profile.without_depth(), folder.next_recording()
    hands.watch, rate = _Recorder(folder, recording, profile), turning.rate if turning else profile.motion.turn_rate
    roam(hands, rate, lambda frame: _room(frame, profile), seconds, random.Random(recording.name))
    game.close()
    if turning:
        say("Measuring the pace")
        late = turning.delay - 2 / turning.frames_a_second
        gait, eye = measure_gait(sidesteps(Capture(recording)), turning.fixed, late), profile.view.eye_height
        changes = {"motion.speed": round(gait.speed * eye * profile.view.stretch, 2), "motion.lag": round(gait.lag, 3)}
        folder.edit(changes | ({"view.bob": round(gait.bob * eye, 3), "view.stride": gait.stride} if gait.bob else {}))
        folder.keep_fixed(turning.fixed)


def _turning(hands: Hands, say: Say) -> Turning:
    say("Turning on the spot")
    return measure_turning(hands)


def _by_turning(turning: Turning, profile: Profile, frame: Frame) -> dict[str, Any]:
    (height, width), motion, pace = frame.color.shape[:2], profile.motion, round(turning.frames_a_second)
    changes: dict[str, Any] = {
        "view.fov": round(turning.fov, 1),
        "hud.reference": [width, height],
        "hud.bar": height - len(turning.fixed) or None,
        "window.size": [width, height],
        "motion.tick_rate": max(pace, 1),
        "motion.input_lag": round(turning.delay * pace),
        "motion.latency": round(turning.delay, 3),
    }
    if profile.window and profile.window.count:
        return changes | {"window.count": profile.window.count * turning.rate / motion.turn_rate}
    return changes | {"motion.turn_rate": round(turning.rate, 1)}


def _room(frame: Frame, profile: Profile) -> float:
    depth = still_sight(frame, profile, Eye(profile)).range.depth
    rows, columns = depth.shape
    return float(np.median(np.nan_to_num(depth[rows // 2, columns * 3 // 8 : columns * 5 // 8], nan=1.0)))


class _Recorder:
    """Keeps the frames of sidesteps, with one that ends each, and a picture now and then."""

    def __init__(self, folder: Folder, recording: Path, profile: Profile) -> None:
        self._writer, self._pictures = CaptureWriter(recording, profile, "jpg"), folder.pictures
        self._number, self._due, self._strafing = max(folder.numbered(), default=0), 0.0, False
        self._pictures.mkdir(exist_ok=True)

    def __call__(self, frame: Frame, controls: Controls) -> None:
        if controls.strafe or self._strafing:
            self._writer.add(frame, controls, Labels())
        self._strafing = bool(controls.strafe)
        if frame.time >= self._due:
            self._number, self._due = self._number + 1, frame.time + PICTURE_SECONDS
            with writing(path := self._pictures / f"{self._number}.png"):
                Image.fromarray(frame.color).save(path, compress_level=1)
