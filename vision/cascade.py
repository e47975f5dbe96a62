"""The detector: three boosted stages, each dearer than the last and given fewer candidates."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..contract.storage import read_archive, write_archive
from .camera import Camera
from .candidates import Candidates
from .features import ALL_FEATURES, OUTLINE_FEATURES, all_features, outline_features
from .forest import Forest, checked, fit_forest, score
from .stopwatch import Stopwatch

FORMAT = 1
STAGES = ("outline", "appearance", "identity")
NOTHING = "nothing"
KEEP = 0.999
"""The share of real objects in training that each rejecting stage lets through."""


class Verdict(NamedTuple):
    survivors: np.ndarray
    """Rows of the candidates that reached the last stage."""
    logits: np.ndarray
    """For each of them, a score for every class."""
    counts: tuple[int, int, int]
    """How many candidates entered each stage."""


@dataclass(frozen=True)
class Cascade:
    classes: tuple[str, ...]
    """`NOTHING`, then each `kind` or `kind:species`."""
    forests: tuple[Forest, ...]
    thresholds: tuple[float, ...]

    @classmethod
    def fit(cls, table: np.ndarray, names: list[str], rounds: int = 140) -> "Cascade":
        """`table` holds `all_features` of candidates, and `names` their true classes."""
        classes = (NOTHING, *sorted(set(names) - {NOTHING}))
        labels = np.array([classes.index(name) for name in names])
        forests, thresholds = [], []
        for columns, trees in ((OUTLINE_FEATURES, 12), (ALL_FEATURES, 24)):
            forest = fit_forest(table[:, :columns], labels > 0, outputs=1, rounds=trees, leaves=24)
            scores = score(forest, table)[:, 0]
            forests.append(forest)
            thresholds.append(float(np.quantile(scores[labels > 0], 1 - KEEP)))
            table, labels = table[scores >= thresholds[-1]], labels[scores >= thresholds[-1]]
        forests.append(fit_forest(table, labels, outputs=len(classes), rounds=rounds, leaves=40))
        return cls(classes, tuple(forests), tuple(thresholds))

    def judge(
        self, color: np.ndarray, depth: np.ndarray, found: Candidates, camera: Camera, watch: Stopwatch
    ) -> Verdict:
        outline = outline_features(depth, found, camera)
        chosen = np.flatnonzero(score(self.forests[0], outline) >= self.thresholds[0])
        watch.lap("outline")
        table = all_features(color, found, camera, outline, chosen)
        passed = score(self.forests[1], table)[:, 0] >= self.thresholds[1]
        watch.lap("appearance")
        logits = score(self.forests[2], table[passed])
        watch.lap("identity")
        return Verdict(chosen[passed], logits, (len(outline), len(chosen), len(logits)))

    @classmethod
    def load(cls, path: Path) -> "Cascade":
        with read_archive(path, "detector", FORMAT) as (header, arrays):
            forests = tuple(
                checked(Forest(*(arrays[f"{stage}.{name}"] for name in Forest._fields)), features)
                for stage, features in zip(STAGES, (OUTLINE_FEATURES, ALL_FEATURES, ALL_FEATURES), strict=True)
            )
            return cls(tuple(header["classes"]), forests, tuple(header["thresholds"]))

    def save(self, path: Path) -> None:
        arrays = {
            f"{stage}.{name}": array
            for stage, forest in zip(STAGES, self.forests, strict=True)
            for name, array in forest._asdict().items()
        }
        write_archive(path, "detector", FORMAT, {"classes": self.classes, "thresholds": self.thresholds}, arrays)
