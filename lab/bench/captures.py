"""Captured frames in a folder: what `run --save-frames` writes and `bench perception --frames` reads."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageOps
from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, TypeAdapter

from ...agent.bot import Bot
from ...contract import Controls, Frame, InputError, Profile
from ...contract.errors import cause
from ...contract.game import Game
from ...contract.profile import Motion
from ...contract.storage import check_format, fresh_folder, writing
from ...contract.things import Box, Object, Pose
from ..run.episode import ControlValues, Move, Watcher, control_values

FORMAT = 2
INDEX = "frames.jsonl"
_SCALE: TypeAdapter[float | None] = TypeAdapter(PositiveFloat | None)


class LabelledObject(BaseModel):
    kind: str
    box: Box
    species: str | None = None
    crowd: bool = Field(default=False, exclude=True)
    """COCO's mark for a box that counts neither way."""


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
    depth: str | None = None
    time: float
    controls: ControlValues | None = None
    labels: Labels = Labels()


class Sample(NamedTuple):
    frame: Frame
    controls: Controls | None
    """Those sent since the frame before."""
    labels: Labels
    true_depth: np.ndarray | None = None
    """If the frame's was withheld."""

    def without_depth(self) -> "Sample":
        return self._replace(frame=replace(self.frame, depth=None), true_depth=self.frame.depth)


class CaptureWriter:
    def __init__(self, folder: Path, profile: Profile, suffix: str = "png") -> None:
        self._folder, self._count, self._suffix = folder, 0, suffix
        folder.mkdir(parents=True, exist_ok=True)
        header = {"kind": "frames", "format": FORMAT, "profile": profile.name}
        self._append(json.dumps(header | {"motion": profile.motion.model_dump()}))

    def add(self, frame: Frame, controls: Controls | None, labels: Labels) -> None:
        """`controls` are those sent since the frame before."""
        color, depth = f"{self._count:06}.{self._suffix}", None
        sent: Any = controls and control_values(controls)
        with writing(self._folder / color):
            Image.fromarray(frame.color).save(self._folder / color, compress_level=1, quality=95, subsampling=0)
        if frame.depth is not None:
            with writing(self._folder / (depth := f"{self._count:06}.npy")):
                np.save(self._folder / depth, frame.depth)
        self._append(_Line(color=color, depth=depth, time=frame.time, controls=sent, labels=labels).model_dump_json())
        self._count += 1

    def _append(self, line: str) -> None:
        with writing(self._folder / INDEX), (self._folder / INDEX).open("a", encoding="utf-8") as index:
            index.write(line + "\n")


class FrameSaver(Watcher):
    needs_labels = True

    def __init__(self, folder: Path) -> None:
        fresh_folder(folder)
        self._folder = folder

    def begin(self, number: int, name: str, game: Game, bot: Bot) -> None:
        self._game = game
        self._sent: Controls | None = None
        if number == 0:
            self._writer = CaptureWriter(self._folder, game.profile)

    def tick(self, frame: Frame, move: Move) -> None:
        self._writer.add(frame, self._sent, Labels.of(self._game.truth()))
        self._sent = move.controls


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
            self._scale = _SCALE.validate_python(header.get("depth_scale"))
            for number, line in rest:
                self._lines.append((number, _Line.model_validate_json(line)))
            if not rest:
                raise ValueError("it lists no frames")
        except (OSError, ValueError) as error:
            raise InputError(f"{folder / INDEX}:{number}: {cause(error)}") from error

    def __len__(self) -> int:
        return len(self._lines)

    def __iter__(self) -> Iterator[Sample]:
        return self.part(slice(None))

    def part(self, which: slice) -> Iterator[Sample]:
        for number, line in self._lines[which]:
            name, depth = line.color, None
            try:
                color = read_color(self._folder / name)
                if line.depth is not None:
                    depth = read_depth(self._folder / (name := line.depth), color.shape[:2], self._scale)
            except (OSError, ValueError, EOFError, AttributeError) as error:
                raise InputError(f"{self._folder / INDEX}:{number}: {name}: {cause(error)}") from error
            controls = Controls(*line.controls) if line.controls else None
            yield Sample(Frame(color, depth, line.time), controls, line.labels)


def read_depth(path: Path, shape: tuple[int, ...], scale: float | None) -> np.ndarray:
    if path.suffix.lower() == ".npy":
        depth = np.load(path, allow_pickle=False)
    else:
        with Image.open(path) as image:
            depth = np.array(image)
    if depth.shape != shape or depth.dtype.kind not in "fiu":
        raise ValueError(f"depth must be numbers of shape {shape}, not {depth.dtype} {depth.shape}")
    if depth.dtype.kind != "f" and not scale:
        raise ValueError(f'depth of {depth.dtype} needs a "depth_scale" on the first line: 0.001 for millimetres')
    return np.where(depth > 0, depth * np.float32(scale or 1), np.nan).astype(np.float32)


def read_color(path: Path) -> np.ndarray:
    with Image.open(path) as image:
        shallow = image.point(lambda value: value / 257) if image.mode.startswith("I") else image
        return np.array(ImageOps.exif_transpose(shallow).convert("RGB"))
