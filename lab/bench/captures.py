"""Captured frames in a folder: what `run --save-frames` writes and `bench perception --frames` reads."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image
from pydantic import BaseModel, ConfigDict

from ...agent.bot import Bot
from ...contract import Controls, Frame, InputError
from ...contract.errors import cause
from ...contract.game import Game
from ...contract.profile import Motion
from ...contract.storage import check_format
from ...contract.things import Box, Object, Pose
from ..run.episode import ControlValues, Move, Watcher, control_values
from ..run.recording import fresh_folder

FORMAT = 1
INDEX = "frames.jsonl"


class LabelledObject(BaseModel):
    kind: str
    box: Box
    species: str | None = None


class Labels(BaseModel):
    """Each may be left out; what is missing is not scored."""

    model_config = ConfigDict(extra="forbid")
    pose: Pose | None = None
    health: int | None = None
    armor: int | None = None
    ammo: int | None = None
    board: dict[str, int] = {}
    objects: list[LabelledObject] | None = None

    @classmethod
    def of(cls, truth: Any) -> "Labels":
        objects: list[Object] = truth.objects
        labelled = [LabelledObject(kind=seen.kind, box=seen.box, species=seen.species) for seen in objects]
        return cls(
            pose=truth.pose,
            health=truth.health,
            armor=truth.armor,
            ammo=truth.ammo,
            board=truth.board,
            objects=labelled if truth.pose else None,
        )


class _Line(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
    color: str
    depth: str
    time: float
    controls: ControlValues | None = None
    labels: Labels = Labels()


class Sample(NamedTuple):
    frame: Frame
    controls: Controls | None
    """Those sent since the frame before."""
    labels: Labels


class FrameSaver(Watcher):
    needs_labels = True

    def __init__(self, folder: Path) -> None:
        fresh_folder(folder)
        self._folder, self._count = folder, 0

    def begin(self, number: int, name: str, game: Game, bot: Bot) -> None:
        self._game = game
        self._sent: Any = None
        if number == 0:
            self._folder.mkdir(parents=True, exist_ok=True)
            header = {"kind": "frames", "format": FORMAT, "profile": game.profile.name}
            self._append(json.dumps(header | {"motion": game.profile.motion.model_dump()}))

    def tick(self, frame: Frame, move: Move) -> None:
        color, depth = f"{self._count:06}.png", f"{self._count:06}.npy"
        Image.fromarray(frame.color).save(self._folder / color, compress_level=1)
        np.save(self._folder / depth, frame.depth)
        labels = Labels.of(self._game.truth())
        self._append(
            _Line(color=color, depth=depth, time=frame.time, controls=self._sent, labels=labels).model_dump_json()
        )
        self._count, self._sent = self._count + 1, control_values(move.controls)

    def _append(self, line: str) -> None:
        with (self._folder / INDEX).open("a", encoding="utf-8") as index:
            index.write(line + "\n")


class Capture:
    def __init__(self, folder: Path) -> None:
        self._folder, self._lines, number = folder, [], 1
        try:
            text = (folder / INDEX).read_text(encoding="utf-8-sig")
            (number, first), *rest = [(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip()] or [
                (1, "{}")
            ]
            check_format(header := json.loads(first), "frames", FORMAT)
            self.profile = str(header.get("profile", "arena"))
            self.motion = Motion.model_validate(header["motion"]) if "motion" in header else None
            for number, line in rest:
                self._lines.append((number, _Line.model_validate_json(line)))
            if not rest:
                raise ValueError("it lists no frames")
        except (OSError, ValueError) as error:
            raise InputError(f"{folder / INDEX}:{number}: {cause(error)}") from error

    def __len__(self) -> int:
        return len(self._lines)

    def __iter__(self) -> Iterator[Sample]:
        for number, line in self._lines:
            name = line.color
            try:
                with Image.open(self._folder / name) as image:
                    color = np.array(image.convert("RGB"))
                name = line.depth
                depth = np.load(self._folder / name, allow_pickle=False)
                if depth.dtype.kind != "f" or depth.shape != color.shape[:2]:
                    raise ValueError(
                        f"depth must be floats in metres of shape {color.shape[:2]}, not {depth.dtype} {depth.shape}"
                    )
            except (OSError, ValueError, EOFError, AttributeError) as error:
                raise InputError(f"{self._folder / INDEX}:{number}: {name}: {cause(error)}") from error
            controls = Controls(*line.controls) if line.controls else None
            yield Sample(Frame(color, depth.astype(np.float32), line.time), controls, line.labels)
