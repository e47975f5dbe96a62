"""Boxes as COCO and YOLO files hold them, laid out as CVAT, Label Studio, Roboflow and Ultralytics export them."""

import json
import math
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import yaml
from pydantic import BaseModel, ConfigDict

from ...contract import InputError
from ...contract.errors import cause
from ...contract.things import Box
from ...vision.detect.boxes import renamed
from .captures import LabelledObject

MAX_BYTES = 1 << 30
CLASS_LISTS = ("classes.txt", "obj.names", "_darknet.labels")


class Marks(NamedTuple):
    """One picture's."""

    objects: list[LabelledObject]
    shares: bool = False
    """Whether boxes are in shares of the picture's sides."""

    def in_pixels(self, width: int, height: int) -> list[LabelledObject]:
        sides = (width, height) * 2 if self.shares else (1,) * 4
        boxes = (Box(*(a * b for a, b in zip(seen.box, sides, strict=True))) for seen in self.objects)
        return [seen.model_copy(update={"box": box}) for seen, box in zip(self.objects, boxes, strict=True)]


class _Loose(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)


class _Named(_Loose):
    id: str
    name: str = ""
    file_name: str = ""


class _Annotation(_Loose):
    image_id: str
    category_id: str
    bbox: tuple[float, float, float, float]
    iscrowd: bool = False
    species: str | None = None


class _Coco(_Loose):
    images: list[_Named]
    annotations: list[_Annotation]
    categories: list[_Named]


def read_coco(path: Path, names: Mapping[str, str]) -> dict[PurePosixPath, Marks] | None:
    """By each picture's name as the file gives it. None for JSON of another kind."""
    try:
        if not (isinstance(content := json.loads(_text(path)), dict) and "annotations" in content):
            return None
        coco = _Coco.model_validate(content)
    except ValueError as error:
        raise error if isinstance(error, InputError) else InputError(f"{path}: {cause(error)}") from error
    classes, marks = {c.id: c.name for c in coco.categories}, {image.id: Marks([]) for image in coco.images}
    for number, mark in enumerate(coco.annotations, 1):
        if mark.image_id not in marks or mark.category_id not in classes or min(mark.bbox[2:]) < 0:
            raise InputError(f"{path}: annotation {number} has an unlisted image or category, or a size below 0")
        seen = _object(renamed(classes[mark.category_id], names), mark.bbox)
        marks[mark.image_id].objects.append(
            seen.model_copy(update={"species": seen.species or mark.species, "crowd": mark.iscrowd})
        )
    return {PurePosixPath(image.file_name.replace("\\", "/")): marks[image.id] for image in coco.images}


def read_classes(files: Iterable[Path]) -> list[str]:
    """From the first of these that lists YOLO's classes."""
    for path in files:
        if path.name.lower() in CLASS_LISTS:
            return [line.strip() for line in _text(path).splitlines() if line.strip()]
        if path.suffix.lower() in (".yaml", ".yml"):
            try:
                listed = content.get("names") if isinstance(content := yaml.safe_load(_text(path)), dict) else None
            except yaml.YAMLError as error:
                raise InputError(f"{path}: {' '.join(str(error).split())}") from error
            if isinstance(listed, dict):
                if set(map(str, listed)) != set(map(str, range(len(listed)))):
                    raise InputError(f"{path}: names must number the classes from 0, with none left out")
                return [str(listed[k]) for k in sorted(listed, key=int)]
            if isinstance(listed, list):
                return list(map(str, listed))
    return []


def read_yolo(path: Path, classes: list[str], names: Mapping[str, str]) -> Marks:
    """A line is a class, then a centre and a size, or the corners of an outline. With no classes listed, 0 is enemy."""
    marks = Marks([], shares=True)
    for number, line in enumerate(_text(path).splitlines(), 1):
        if not (words := line.split()):
            continue
        try:
            kind, *values = map(float, words)
            if kind % 1 or not 0 <= kind < (len(classes) or math.inf):
                raise ValueError(f"class {words[0]} is not among the {len(classes)} that are listed")
            if len(values) < 4 or (len(values) > 5 and len(values) % 2) or not all(-0.5 < v < 1.5 for v in values):
                raise ValueError("a line is a class, then x, y, width and height in shares of the picture, from 0 to 1")
        except ValueError as error:
            raise InputError(f"{path}:{number}: {error}") from error
        x, y, width, height = values[:4]
        box = (x - width / 2, y - height / 2, width, height)
        if len(values) > 5:
            xs, ys = values[::2], values[1::2]
            box = (min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))
        name = classes[int(kind)] if classes else str(int(kind))
        marks.objects.append(_object(renamed(name, names if classes else {"0": "enemy", **names}), box))
    return marks


def _object(name: str, box: tuple[float, ...]) -> LabelledObject:
    """Unlike a frame's own boxes, these keep their fractions."""
    kind, _, species = name.partition(":")
    return LabelledObject.model_construct(kind=kind, box=Box._make(box), species=species or None, crowd=False)


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"a file of labels has at most {MAX_BYTES >> 20} MB")
        return path.read_text(encoding="utf-8-sig")
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {cause(error)}") from error
