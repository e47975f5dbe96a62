"""Adds up the latency and accuracy of one series of frames."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...contract.things import NUMBERS, Box
from ...vision.detect.cascade import STAGES
from ...vision.observation import Observation
from ...vision.percepts import Percepts
from .captures import Sample
from .scoring import GROUPS, RANGE_BINS, Drifts, match, median_error, range_errors, share

FAILURES = 12
WHOLE, ACT = "all perception", "Bot.act"


class Failure(NamedTuple):
    weight: float
    caption: str
    color: np.ndarray
    box: Box | None


def spread(seconds: Sequence[float]) -> dict[str, float]:
    """In milliseconds."""
    values = (1000 * np.percentile(seconds, (50, 95, 99, 100))).tolist()
    return dict(zip(("p50", "p95", "p99", "max"), values, strict=True))


class Scorecard:
    def __init__(self, warm_up_seconds: float) -> None:
        self.warm_up_seconds, self.size = warm_up_seconds, ""
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.counts: Counter[str] = Counter()
        self.range_errors = np.zeros(RANGE_BINS, int)
        self.drifts = Drifts()
        self.failures: dict[tuple[str, int, int], Failure] = {}
        """The worst of each kind in each second, so that one mistake does not fill the sheet."""
        self.begin("")

    def begin(self, name: str) -> None:
        """A new episode."""
        self._name = name
        self.counts["episodes"] += 1
        self.drifts.cut()

    def add(self, sample: Sample, percepts: Percepts, seen: Observation | None = None) -> None:
        labels, counts = sample.labels, self.counts
        self.size = "{1}x{0}".format(*sample.frame.color.shape)
        for stage, seconds in (*percepts.timings.items(), (WHOLE, sum(percepts.timings.values()))):
            self.seconds[stage].append(seconds)
        counts.update(dict(zip(STAGES, percepts.cascade, strict=True)))
        if seen and seen.things and any(percepts.cascade):
            counts["named"] += int(np.count_nonzero(seen.things.logits.argmax(axis=1)))
        for name in NUMBERS:
            if (true := getattr(labels, name, labels.board.get(name))) is not None:
                read = getattr(percepts, name)
                counts["right" if read == true else "unread" if read is None else "wrong"] += 1
                if read != true:
                    self._fail(sample, f"{name} {true} read as {read}", None, 30 if read is None else 1e9)
        if labels.health == 0:  # the dead read the HUD and no more, and come back elsewhere
            self.drifts.cut()
            return
        for group, kinds in GROUPS.items() if labels.objects is not None else ():
            for outcome, boxes in match(percepts.objects, labels.objects or (), kinds)._asdict().items():
                counts[f"{group} {outcome}"] += len(boxes)
                for box in boxes if outcome != "found" else ():
                    self._fail(sample, f"{group}: {outcome}", box, box.width * box.height)
        if seen and sample.true_depth is not None and seen.time == sample.frame.time:
            self.range_errors += range_errors(seen.scenery.depth, sample.true_depth)
        if labels.pose:
            self.drifts.add(labels.pose, percepts.pose)

    def _fail(self, sample: Sample, what: str, box: Box | None, weight: float) -> None:
        key = (what[:6], self.counts["episodes"], int(sample.frame.time))
        if key not in self.failures or self.failures[key].weight < weight:
            caption = f"{what}\n{self._name} at {sample.frame.time:.2f} s"
            self.failures[key] = Failure(weight, caption, sample.frame.color, box)
            self.failures = dict(sorted(self.failures.items(), key=lambda item: -item[1].weight)[:FAILURES])

    def summary(self) -> dict[str, Any]:
        counts, frames = self.counts, len(self.seconds[WHOLE])
        numbers = counts["right"] + counts["unread"] + counts["wrong"]
        drifts = self.drifts.telling()
        accuracy: dict[str, dict[str, Any]] = {
            "hud": {
                "count": numbers,
                "right": share(counts["right"], numbers),
                "wrong": share(counts["wrong"], numbers),
            },
            "pose": {
                "count": len(drifts),
                "drift": max((drift.largest_error / drift.path for drift in drifts), default=None),
                "paths": [{"metres": drift.path, "largest_error": drift.largest_error} for drift in self.drifts.all],
            },
            "range": {"count": int(self.range_errors.sum()), "error": median_error(self.range_errors)},
            "tiles": {"count": counts["tiles"], "right": share(counts["tiles right"], counts["tiles"])},
        }
        for group in GROUPS:
            found, missed, false = (counts[f"{group} {outcome}"] for outcome in ("found", "missed", "false"))
            precision, recall = share(found, found + false), share(found, found + missed)
            accuracy[group] = {"count": found + missed, "precision": precision, "recall": recall}
        cascade = {
            stage: {
                "entering": counts[stage] / frames,
                "rejected": share(counts[stage] - counts[following], counts[stage]),
                "mean_ms": 1000 * float(np.mean(self.seconds[stage])),
            }
            for stage, following in zip(STAGES, (*STAGES[1:], "named"), strict=True)
            if stage in self.seconds
        }
        return {
            "size": self.size,
            "frames": frames,
            "warm_up_seconds": self.warm_up_seconds,
            "mean_ms": 1000 * float(np.mean(self.seconds[WHOLE])),
            "latency_ms": {stage: spread(seconds) for stage, seconds in self.seconds.items()},
            "accuracy": accuracy,
            "cascade": cascade,
        }
