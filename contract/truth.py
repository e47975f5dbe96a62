"""What really is so. For scoring, training labels and tests; never for the bot."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from .things import Object, Pose


@dataclass(frozen=True)
class Truth:
    """One player's true state at one tick."""

    pose: Pose
    health: int
    armor: int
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

    @cached_property
    def objects(self) -> list[Object]:
        """Everything with at least one pixel in the frame."""
        return self.find_objects()
