"""Frames from outside a game: a capture, a folder of pictures, or a video, with whatever depth and labels they have."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from ...contract import Frame, InputError
from ...contract.errors import cause
from ...contract.profile import Motion
from ...contract.storage import read_json
from .annotations import CLASS_LISTS, Marks, read_classes, read_coco, read_yolo
from .captures import INDEX, Capture, Labels, Sample, read_color, read_depth

ABOUT, FORMAT = "dataset.json", 1
PICTURES = (".png", ".jpg", ".jpeg")
RATE, MAX_FILES = 30.0, 1_000_000
Own = TypeVar("Own")


class Footage(Protocol):
    profile: str
    motion: Motion | None

    def __len__(self) -> int: ...

    def part(self, which: slice) -> Iterator[Sample]: ...


def open_footage(path: Path, labels: Path | None = None, names: Mapping[str, str] | None = None) -> Footage:
    for given in filter(None, (path, labels)):
        if not given.exists():
            raise InputError(f"{given}: no such file or folder")
    if (path / INDEX).exists() and not labels:
        return Capture(path)
    if path.is_dir() or path.suffix.lower() in PICTURES:
        return Pictures(path, labels, names or {})
    return Video(path, labels, names or {})


class Pictures:
    """In the order of the numbers in their names."""

    motion: Motion | None = None

    def __init__(self, folder: Path, labels: Path | None, names: Mapping[str, str]) -> None:
        files = _files(folder)
        own = [path for path in files if "depth" not in map(str.lower, path.relative_to(folder).parts[:-1])]
        self._paths = [path for path in own if path.suffix.lower() in PICTURES]
        if not self._paths:
            raise InputError(f"{folder}: it holds no PNG or JPEG file, and no {INDEX}")
        deep = [path for path in files if path.suffix.lower() == ".npy"] + sorted(set(files) - set(own))
        self._depths = _paired(self._paths, {PurePosixPath(path.as_posix()): path for path in deep})
        source = labels or folder
        marks = _marks(_files(source), names, source)
        self._marks = _paired(self._paths, marks.found)
        if marks.found and not self._marks:
            raise InputError(f"{source}: its labels are of {next(iter(marks.found)).name}, and of no picture here")
        self._unlisted = Marks([]) if marks.sparse else None
        self.profile, self._times = "arena", dict[str, float]()
        if (folder / ABOUT).is_file():
            with read_json(folder / ABOUT, "dataset", FORMAT) as about:
                self.profile, self._times = str(about["profile"]), {k: float(v) for k, v in about["times"].items()}

    def __len__(self) -> int:
        return len(self._paths)

    def part(self, which: slice) -> Iterator[Sample]:
        for number, path in list(enumerate(self._paths))[which]:
            name, depth = path, None
            try:
                color = read_color(path)
                if path in self._depths:
                    depth = read_depth(name := self._depths[path], color.shape[:2], 0.001 if _whole(name) else None)
            except (OSError, ValueError, EOFError) as error:
                raise InputError(f"{name}: {cause(error)}") from error
            frame = Frame(color, depth, self._times.get(path.stem, number / RATE))
            yield _sample(frame, self._marks.get(path, self._unlisted))


class Video:
    """Labels belong to the frame, counted from 0, whose number is the last in their name."""

    profile = "arena"
    motion: Motion | None = None

    def __init__(self, path: Path, labels: Path | None, names: Mapping[str, str]) -> None:
        import av

        self._path, marks = path, _marks(_files(labels) if labels else [], names, labels)
        numbered = ((re.findall(r"\d+", name.stem), own) for name, own in marks.found.items())
        self._marks = {int(numbers[-1]): own for numbers, own in numbered if numbers}
        self._unlisted = Marks([]) if marks.sparse else None
        try:
            with path.open("rb") as file, av.open(file, "r", options={"protocol_whitelist": "none"}) as video:
                self._rate = float(video.streams.video[0].average_rate or RATE)
                self._count = sum(packet.size > 0 for packet in video.demux(video=0))
        except (av.FFmpegError, IndexError) as error:
            raise InputError(f"{path}: not a video, a PNG or JPEG file, nor a folder of frames") from error

    def __len__(self) -> int:
        return self._count

    def part(self, which: slice) -> Iterator[Sample]:
        import av

        try:
            with self._path.open("rb") as file, av.open(file, "r", options={"protocol_whitelist": "none"}) as video:
                for number, picture in itertools.islice(enumerate(video.decode(video=0)), which.start, which.stop):
                    frame = Frame(np.ascontiguousarray(picture.to_ndarray(format="rgb24")), None, number / self._rate)
                    yield _sample(frame, self._marks.get(number, self._unlisted))
        except av.FFmpegError as error:
            raise InputError(f"{self._path}: the video is damaged: {cause(error)}") from error


class _Found(NamedTuple):
    found: dict[PurePosixPath, Marks]
    sparse: bool
    """Whether a picture that has no labels shows nothing."""


def _marks(files: list[Path], names: Mapping[str, str], source: Path | None) -> _Found:
    found: dict[PurePosixPath, Marks] = {}
    for path in (path for path in files if path.suffix.lower() == ".json"):
        found |= {path.parent.as_posix() / name: own for name, own in (read_coco(path, names) or {}).items()}
    if found:
        return _Found(found, False)
    lists = (*CLASS_LISTS, "train.txt", "val.txt", "valid.txt", "test.txt")
    texts = [p for p in files if p.suffix.lower() == ".txt" and not p.name.lower().startswith((*lists, "readme"))]
    around = [path for up in source.resolve().parents[:2] for path in up.glob("data.y*ml")] if source and texts else []
    beside = [path for name in CLASS_LISTS for path in source.resolve().parent.glob(name)] if source and texts else []
    classes = read_classes([*files, *beside, *around]) if texts else []
    return _Found({PurePosixPath(path.as_posix()): read_yolo(path, classes, names) for path in texts}, bool(texts))


def _paired(pictures: list[Path], others: Mapping[PurePosixPath, Own]) -> dict[Path, Own]:
    """By their stems. Where several pictures share one, the folders that both paths have in common decide."""
    by_stem, paired = defaultdict(list), {}
    for picture in pictures:
        by_stem[picture.stem.lower()].append(picture)
    for name, own in others.items():
        if alike := by_stem.get(name.stem.lower()):
            paired[max(alike, key=lambda picture: len(set(picture.parts) & set(name.parts)))] = own
    return paired


def _files(path: Path) -> list[Path]:
    found = list(itertools.islice(path.rglob("*"), MAX_FILES + 1)) if path.is_dir() else [path]
    if len(found) > MAX_FILES:
        raise InputError(f"{path}: a folder of frames holds at most {MAX_FILES:,} files")
    shown = (p for p in found if p.is_file() and not any(n.startswith((".", "__")) for n in p.relative_to(path).parts))
    return sorted(shown, key=lambda p: [int(w) if w.isdecimal() else w for w in re.split(r"(\d+)", str(p).lower())])


def _whole(depth: Path) -> bool:
    return depth.suffix.lower() != ".npy"


def _sample(frame: Frame, marks: Marks | None) -> Sample:
    objects = marks.in_pixels(*frame.color.shape[1::-1]) if marks else None
    return Sample(frame, None, Labels.model_construct(objects=objects))
