"""What really is so. For scoring, training labels and tests; never for the bot."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .things import Object, Pose


class Verdict(NamedTuple):
    """One shot of the judging gun that told."""

    judge: int
    judged: int
    human: bool


class Shown(NamedTuple):
    """What each pixel of the view shows."""

    names: Sequence[str]
    """Each is `kind` or `kind:species`, and the first is plain."""
    pixels: np.ndarray
    """Indices of the names."""
    level: np.ndarray | None = None
    """Marks floors and ceilings, where depth is too coarse to tell."""
    bob: float = 0.0
    """Metres by which the eye is above its usual height."""


@dataclass(frozen=True)
class Truth:
    """One player's true state at one tick."""

    pose: Pose | None
    health: int | None
    armor: int | None
    """These three are None, and no objects are listed, in a game that tells nothing but the score."""
    ammo: int | None
    """None if the HUD shows none."""
    score: float
    find_objects: Callable[[], list[Object]] = field(default=list, repr=False, compare=False)
    """Labelling a frame is dear, so it waits until `objects` is read."""
    kills: int = 0
    deaths: int = 0
    success: bool | None = None
    ending: str | None = None
    """Why the episode ended, or None while it runs."""
    shortest_seconds: float | None = None
    """The shortest walk from the spawn to the goal at top speed."""
    opponent_score: float | None = None
    """The best of the other sides."""
    board: Mapping[str, int] = field(default_factory=dict)
    """The HUD's other numbers, by their names in the profile."""
    stats: Mapping[str, float] = field(default_factory=dict)
    """Running totals, such as damage dealt."""
    strategies: Mapping[int, str] = field(default_factory=dict)
    """What each built-in opponent is up to, by its object's id."""
    verdicts: Sequence[Verdict] = ()
    find_shown: Callable[[], Shown] | None = field(default=None, repr=False, compare=False)
    """In a lesson that `train sight` can learn from."""
    depth: np.ndarray | None = field(default=None, repr=False, compare=False)
    """The frame's, if it was withheld."""

    @cached_property
    def objects(self) -> list[Object]:
        """Everything with at least one pixel in the frame."""
        return self.find_objects()
