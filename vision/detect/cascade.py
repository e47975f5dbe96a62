"""A detector of three boosted stages, each dearer than the last and given fewer candidates."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...contract import InputError
from ...contract.profile import View
from ...contract.storage import kept_while_unchanged, read_archive, write_archive
from ..stopwatch import Stopwatch
from .candidates import Candidates, find_candidates
from .detector import NOTHING, Detections, Sight
from .features import ALL_FEATURES, OUTLINE_FEATURES, all_features, outline_features
from .forest import Forest, checked, fit_forest, score
from .models import find_models
from .sprites import find_sprites
from .surfaces import find_loose, find_loose_in_steps

FORMAT = 2
STAGES = ("outline", "appearance", "identity")
DECISIVE = 7.0
"""Log-odds by which one class must lead for the last stage to stop early."""
KEEP = 0.999
"""The share of real objects in training that each rejecting stage lets through."""


def find_things(sight: Sight, view: View) -> tuple[Candidates, np.ndarray]:
    """The candidates, and a row of whatever clues their finder has to each."""
    (depth, grain, error, _), camera = sight.range, sight.camera
    if view.outlined:
        return find_sprites(sight)
    if view.things == "models":
        found = find_models(depth, camera)
    else:
        slack = 0.0 if grain else 3 * min(float(error.min()), 0.003)
        loose = find_loose_in_steps(depth, camera, grain) if grain else find_loose(depth, camera, slack)
        found = find_candidates(depth, loose, camera, grain, slack)
    return found, np.zeros((len(found.boxes), 0), np.float32)


@dataclass(frozen=True)
class Cascade:
    classes: tuple[str, ...]
    """`NOTHING`, then each `kind` or `kind:species`."""
    forests: tuple[Forest, ...]
    thresholds: tuple[float, ...]
    view: View
    clues: int = 0
    """How many the finder of candidates gave in training."""
    from_foot: bool = True

    @classmethod
    def fit(cls, table: np.ndarray, names: list[str], view: View) -> "Cascade":
        """`table` holds `all_features` and clues of candidates, and `names` their true classes."""
        classes = (NOTHING, *sorted(set(names) - {NOTHING}))
        labels = np.array([classes.index(name) for name in names])
        forests, thresholds = [], []
        for columns, trees in ((OUTLINE_FEATURES, 12), (table.shape[1], 24)):
            forest = fit_forest(table[:, :columns], labels > 0, outputs=1, rounds=trees, leaves=24)
            scores = score(forest, table, np.inf)[:, 0]
            forests.append(forest)
            thresholds.append(float(np.quantile(scores[labels > 0], 1 - KEEP)))
            table, labels = table[scores >= thresholds[-1]], labels[scores >= thresholds[-1]]
        rounds = 56 if view.outlined else 140  # the sight model's clues leave less to learn
        forests.append(fit_forest(table, labels, outputs=len(classes), rounds=rounds, leaves=40))
        return cls(classes, tuple(forests), tuple(thresholds), view, table.shape[1] - ALL_FEATURES)

    def detect(self, sight: Sight, watch: Stopwatch) -> Detections:
        (found, clues), camera = find_things(sight, self.view), sight.camera
        if clues.shape[1] != self.clues:
            raise InputError("the detector was trained with another sight model, or none; run `train detector`")
        watch.lap("candidates")
        outline = outline_features(sight.range.depth, found, camera)
        chosen = np.flatnonzero(score(self.forests[0], outline, np.inf) >= self.thresholds[0])
        watch.lap("outline")
        table = all_features(sight.color, found, camera, outline, chosen, self.from_foot)
        table = np.hstack([table, clues[chosen]]) if self.clues else table
        passed = score(self.forests[1], table, np.inf)[:, 0] >= self.thresholds[1]
        watch.lap("appearance")
        logits = score(self.forests[2], table[passed], DECISIVE)
        watch.lap("identity")
        return Detections(found, chosen[passed], logits, (len(outline), len(chosen), len(logits)))

    @staticmethod
    def load(path: Path, view: View) -> "Cascade":
        return _read(path, view)

    def save(self, path: Path) -> None:
        arrays = {
            f"{stage}.{name}": array
            for stage, forest in zip(STAGES, self.forests, strict=True)
            for name, array in forest._asdict().items()
        }
        header = {"classes": self.classes, "thresholds": self.thresholds, "clues": self.clues}
        write_archive(path, "detector", FORMAT, header, arrays)


@kept_while_unchanged
def _read(path: Path, view: View) -> Cascade:
    with read_archive(path, "detector", FORMAT) as (header, arrays):
        clues = int(header.get("clues", 0))
        forests = tuple(
            checked(Forest(*(arrays[f"{stage}.{name}"] for name in Forest._fields)), features)
            for stage, features in zip(STAGES, (OUTLINE_FEATURES, *[ALL_FEATURES + clues] * 2), strict=True)
        )
        from_foot = header["format"] > 1 or view.stepped
        return Cascade(tuple(header["classes"]), forests, tuple(header["thresholds"]), view, clues, from_foot)
