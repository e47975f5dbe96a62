"""A detector of three stages, each dearer than the last and given fewer candidates."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...contract import InputError
from ...contract.profile import View
from ...contract.storage import kept_while_unchanged, read_archive, write_archive
from ..stopwatch import Stopwatch
from .candidates import Candidates, find_candidates
from .crops import SIZES, CropNetwork
from .detector import NOTHING, Detections, Sight
from .features import ALL_FEATURES, OUTLINE_FEATURES, all_features, outline_features
from .forest import Forest, checked, fit_forest, score
from .models import find_models
from .spotting import Spotter, owners
from .sprites import find_sprites
from .surfaces import find_loose, find_loose_in_steps

FORMAT = 3
STAGES = ("outline", "appearance", "identity")
DECISIVE = 7.0
"""Log-odds by which one class must lead for the last stage to stop early."""
KEEP = 0.999
"""The share of real objects in training that each rejecting stage lets through."""
WORTH_A_LOOK = -3.0
"""Log-odds of being real that a candidate needs in any case to reach a network, which costs far more than trees."""
Trainer = Callable[[Sequence[str], np.ndarray], CropNetwork]
"""Given the classes, and the rows that reach the last stage."""


def find_things(sight: Sight, view: View, spotter: Spotter | None = None) -> tuple[Candidates, np.ndarray]:
    """The candidates, and a row of whatever clues their finder has to each."""
    (depth, grain, error, _), camera = sight.range, sight.camera
    if spotter and sight.loose is not None:
        return spotter.spot(sight)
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
    """The two that reject."""
    last: Forest | CropNetwork
    thresholds: tuple[float, ...]
    view: View
    clues: int = 0
    """How many the finder of candidates gave in training."""
    from_foot: bool = True
    spotter: Spotter | None = None

    @classmethod
    def fit(cls, table: np.ndarray, names: list[str], view: View, network: Trainer | None = None) -> "Cascade":
        """`table` holds `all_features` and clues of candidates, and `names` their true classes.

        `network` trains one in place of the last forest.
        """
        classes = (NOTHING, *sorted(set(names) - {NOTHING}))
        labels = np.array([classes.index(name) for name in names])
        forests, thresholds, rows = [], [], np.arange(len(names))
        for columns, trees in ((OUTLINE_FEATURES, 12), (table.shape[1], 24)):
            forest = fit_forest(table[:, :columns], labels > 0, outputs=1, rounds=trees, leaves=24)
            scores = score(forest, table, np.inf)[:, 0]
            forests.append(forest)
            least = WORTH_A_LOOK if network and columns > OUTLINE_FEATURES else -np.inf
            thresholds.append(max(float(np.quantile(scores[labels > 0], 1 - KEEP)), least))
            table, labels, rows = (part[scores >= thresholds[-1]] for part in (table, labels, rows))
        rounds = 56 if view.outlined else 140  # the sight model's clues leave less to learn
        last = network(classes, rows) if network else fit_forest(table, labels, len(classes), rounds, leaves=40)
        return cls(classes, tuple(forests), last, tuple(thresholds), view, table.shape[1] - ALL_FEATURES)

    def detect(self, sight: Sight, watch: Stopwatch) -> Detections:
        (found, clues), camera = find_things(sight, self.view, self.spotter), sight.camera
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
        survivors = chosen[passed]
        counts = (len(outline), len(chosen), len(survivors))
        if isinstance(self.last, Forest):
            logits = score(self.last, table[passed], DECISIVE)
        else:
            facts = np.hstack([outline[survivors, :SIZES], clues[survivors]])
            survivors, logits = self.last.name(sight, found, survivors, facts)
        if self.spotter and sight.loose is not None:  # or what was rejected would keep pixels of the things behind it
            found = found._replace(owner=owners(found.boxes, survivors[logits.argmax(axis=1) > 0], sight.loose))
        watch.lap("identity")
        return Detections(found, survivors, logits, counts)

    @staticmethod
    def load(path: Path, view: View) -> "Cascade":
        return _read(path, view)

    def save(self, path: Path) -> None:
        arrays = dict[str, np.ndarray]()
        for stage, part in zip(STAGES, (*self.forests, self.last), strict=True):
            own = part._asdict() if isinstance(part, Forest) else {"network": np.frombuffer(part.graph, np.uint8)}
            arrays |= {f"{stage}.{name}": array for name, array in own.items()}
        if self.spotter:
            arrays["spotter.network"] = np.frombuffer(self.spotter.graph, np.uint8)
        header = {"classes": self.classes, "thresholds": self.thresholds, "clues": self.clues}
        write_archive(path, "detector", FORMAT, header, arrays)


@kept_while_unchanged
def _read(path: Path, view: View) -> Cascade:
    with read_archive(path, "detector", FORMAT) as (header, arrays):
        classes, clues = tuple(header["classes"]), int(header.get("clues", 0))

        def forest(stage: str, features: int = ALL_FEATURES + clues) -> Forest:
            return checked(Forest(*(arrays[f"{stage}.{name}"] for name in Forest._fields)), features)

        graph, forests = arrays.get("identity.network"), (forest("outline", OUTLINE_FEATURES), forest("appearance"))
        last = forest("identity") if graph is None else CropNetwork(graph.tobytes())
        if isinstance(last, CropNetwork) and not last.fits(len(classes), clues):
            raise ValueError("its header does not fit its network")
        spotter = Spotter(arrays["spotter.network"].tobytes()) if "spotter.network" in arrays else None
        from_foot = header["format"] > 1 or view.stepped
        return Cascade(classes, forests, last, tuple(header["thresholds"]), view, clues, from_foot, spotter)
