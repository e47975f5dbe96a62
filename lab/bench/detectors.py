"""Several detectors on the same frames: the time that each takes, against its average precision."""

import contextlib
import io
from collections.abc import Iterable, Sequence
from time import perf_counter
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ...contract import InputError
from ...vision.detect.boxes import MAX_BOXES, Finder, Found
from ..report import plots
from ..report.tables import Table, percent
from .captures import LabelledObject, Sample
from .scorecard import spread

KIND, FORMAT, WARM_UP = "detector benchmark", 1, 3


def race(finders: Sequence[Finder], samples: Iterable[Sample]) -> list[dict[str, Any]]:
    """They take turns on each frame, so that a busy machine slows all alike. Frames without labels are only timed."""
    seconds: list[list[float]] = [[] for _ in finders]
    answers: list[list[list[Found]]] = [[] for _ in finders]
    truths = []
    for sample in samples:
        for finder, times, own in zip(finders, seconds, answers, strict=True):
            for _ in range(1 if times else 1 + WARM_UP):
                started, found = perf_counter(), finder(sample.frame)
            times.append(perf_counter() - started)
            own += [found] * (sample.labels.objects is not None)
        truths += [sample.labels.objects] if sample.labels.objects is not None else []
    if not seconds[0]:
        raise InputError("there is no frame to detect in")
    rows = []
    for finder, times, own in zip(finders, seconds, answers, strict=True):
        by_kind = average_precisions(truths, own)
        accuracy = {"ap50": float(np.mean(list(by_kind.values()))) if by_kind else None, "ap50_by_kind": by_kind}
        rows.append({"name": finder.name, "frames": len(times), "latency_ms": spread(times), **accuracy})
    return rows


def average_precisions(truths: Sequence[list[LabelledObject]], answers: Sequence[list[Found]]) -> dict[str, float]:
    """COCO's AP at an overlap of 0.5, for each kind that is labelled, whatever its species and size."""
    from pycocotools.coco import COCO
    from pycocotools.cocoeval import COCOeval

    kinds = sorted({seen.kind for objects in truths for seen in objects})

    def index(frames: Iterable[Iterable[tuple[str, Any, float, bool]]]) -> Any:
        rows = [(n, *row) for n, frame in enumerate(frames) for row in frame if row[0] in kinds]
        coco = COCO()
        coco.dataset = {
            "images": [{"id": n} for n in range(len(truths))],
            "categories": [{"id": k} for k in range(len(kinds))],
            "annotations": [
                {"id": k, "image_id": n, "category_id": kinds.index(kind), "bbox": list(box), "score": score}
                | {"area": box[2] * box[3], "iscrowd": int(crowd)}
                for k, (n, kind, box, score, crowd) in enumerate(rows, 1)
            ],
        }
        coco.createIndex()
        return coco

    if not kinds:
        return {}
    with contextlib.redirect_stdout(io.StringIO()):
        true = index(((seen.kind, seen.box, 1.0, seen.crowd) for seen in objects) for objects in truths)
        told = index(((f.kind.partition(":")[0], f.box, f.score, False) for f in found) for found in answers)
        scoring = COCOeval(true, told, "bbox")
        limits = scoring.params
        limits.iouThrs, limits.maxDets = np.array([0.5]), [MAX_BOXES]
        limits.areaRng, limits.areaRngLbl = limits.areaRng[:1], limits.areaRngLbl[:1]
        scoring.evaluate()
        scoring.accumulate()
    curves = scoring.eval["precision"][0, :, :, 0, 0].T
    return {kind: float(curve.mean()) for kind, curve in zip(kinds, curves, strict=True) if curve.min() >= 0}


def table(rows: Sequence[dict[str, Any]]) -> Table:
    lines = [
        (
            row["name"],
            *(f"{row['latency_ms'][rank]:.3f}" for rank in ("p50", "p99")),
            *map(percent, (row["ap50"], *row["ap50_by_kind"].values())),
        )
        for row in rows
    ]
    head = ("detector", "p50, ms", "p99, ms", "AP50", *rows[0]["ap50_by_kind"])
    return Table(f"{rows[0]['frames']:,} frames{', without labels' * (rows[0]['ap50'] is None)}", head, lines)


def figure(rows: Sequence[dict[str, Any]]) -> Figure:
    made, [axes] = plots.figure(width=7.5, height=4.2)
    scored = rows[0]["ap50"] is not None
    for number, row in enumerate(rows):
        times, height = [row["latency_ms"][rank] for rank in ("p50", "p99")], 100 * row["ap50"] if scored else number
        axes.plot(times, [height] * 2, "o-", markevery=[0], label=row["name"], clip_on=False)
    axes.set(title="Latency against accuracy", xscale="log", xlabel="ms a frame: median (dot) to p99")
    axes.set(ylabel="AP50, %", ylim=(0, 100)) if scored else axes.set(title="Latency", yticks=[])
    made.legend(loc="outside right upper")
    return made
