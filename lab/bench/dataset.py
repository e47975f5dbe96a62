"""Writes frames, their depth and their boxes as a COCO or a YOLO dataset."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from PIL import Image

from ...contract.storage import write_atomically, write_json, writing
from ...contract.things import FIXTURES, KINDS
from .captures import Sample
from .footage import ABOUT, FORMAT

LAYOUTS = ("coco", "yolo")


def export(folder: Path, samples: Iterable[Sample], layout: str, profile: str, species: Sequence[str] = ()) -> int:
    """Returns the number of frames. Classes are the kinds, in a fixed order, then any `species` (as `kind:species`).

    What has been written is indexed even if the frames break off.
    """
    classes = [*(kind for kind in KINDS if kind not in FIXTURES), *species]
    images: list[dict[str, Any]] = []
    marks: list[dict[str, Any]] = []
    times = {}
    try:
        for number, (frame, _, labels, _) in enumerate(samples):
            stem, (height, width), lines = f"{number:06}", frame.color.shape[:2], []
            with writing(path := _place(folder / "images" / f"{stem}.png")):
                Image.fromarray(frame.color).save(path, compress_level=3)
            if frame.depth is not None:
                with writing(path := _place(folder / "depth" / f"{stem}.npy")):
                    np.save(path, frame.depth)
            for seen in labels.objects or ():
                name = full if (full := f"{seen.kind}:{seen.species}") in classes else seen.kind
                classes += [name] * (name not in classes)
                x, y, across, down = map(int, seen.box)
                shares = ((x + across / 2) / width, (y + down / 2) / height, across / width, down / height)
                lines.append(f"{classes.index(name)} {' '.join(f'{share:.6f}' for share in shares)}\n")
                marks.append(
                    {"id": len(marks) + 1, "image_id": number + 1, "category_id": classes.index(name) + 1}
                    | {"bbox": [x, y, across, down], "area": across * down, "iscrowd": 0, "species": seen.species}
                )
            if layout == "yolo" and labels.objects is not None:
                with writing(path := _place(folder / "labels" / f"{stem}.txt")):
                    path.write_text("".join(lines), encoding="utf-8")
            times[stem] = frame.time
            if labels.objects is not None:
                images.append({"id": number + 1, "file_name": f"images/{stem}.png", "width": width, "height": height})
    finally:
        if times:
            write_json(folder / ABOUT, "dataset", FORMAT, {"profile": profile, "times": times})
            _index(folder, layout, classes, images, marks)
    return len(times)


def _index(folder: Path, layout: str, classes: list[str], images: list[Any], marks: list[Any]) -> None:
    if layout == "yolo":
        about = {"train": "images", "val": "images", "nc": len(classes), "names": dict(enumerate(classes))}
        write_atomically(folder / "data.yaml", yaml.safe_dump(about, sort_keys=False).encode())
        return
    categories = [{"id": k, "name": name, "supercategory": name.partition(":")[0]} for k, name in enumerate(classes, 1)]
    content = {"info": {}, "licenses": [], "images": images, "annotations": marks, "categories": categories}
    write_atomically(folder / "annotations.json", json.dumps(content).encode())


def _place(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
