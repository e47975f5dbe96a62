"""What every detector is given, and what it gives back."""

from typing import NamedTuple, Protocol

import numpy as np

from ...contract import Frame
from ..camera import Camera
from ..range.source import Range
from ..stopwatch import Stopwatch
from .candidates import Candidates
from .network import Reading

NOTHING = "nothing"


class Sight(NamedTuple):
    color: np.ndarray
    """Without the status bar, as all the rest."""
    range: Range
    camera: Camera
    reading: Reading | None = None
    """The sight model's, if it ran on this frame."""
    loose: np.ndarray | None = None
    """Marks the pixels of things, if their range was guessed."""
    frame: Frame | None = None
    """The whole of it, for a user's detector."""


class Detections(NamedTuple):
    found: Candidates
    survivors: np.ndarray
    """Rows of the candidates that may be something."""
    logits: np.ndarray
    """For each of them, a score for every class."""
    counts: tuple[int, int, int] = (0, 0, 0)
    """How many candidates entered each stage of a cascade."""


class Detector(Protocol):
    @property
    def classes(self) -> tuple[str, ...]:
        """`NOTHING`, then each `kind` or `kind:species`."""

    def detect(self, sight: Sight, watch: Stopwatch) -> Detections:
        """Laps the stopwatch for each of its stages."""
