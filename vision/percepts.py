"""The blackboard: all that the perceptions have published about the latest frame."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..contract import Frame
from ..contract.things import Object, Pose


@dataclass(frozen=True)
class Percepts:
    time: float = 0.0
    pose: Pose = Pose(0.0, 0.0, 0.0)  # noqa: RUF009 (a tuple)
    """In the bot's own frame: it starts at the origin, facing east."""
    velocity: tuple[float, float] = (0.0, 0.0)
    health: int | None = None
    armor: int | None = None
    ammo: int | None = None
    objects: Sequence[Object] = ()
    """Nearest first."""
    recognised: bool = False
    """Whether this is a level known from an earlier visit."""
    custom: dict[str, Any] = field(default_factory=dict)
    """What each registered perception returned."""
    timings: dict[str, float] = field(default_factory=dict, compare=False)
    """Seconds spent in each stage."""
    cascade: tuple[int, int, int] = (0, 0, 0)
    """How many candidates entered each stage of the cascade."""
    weapon: int | None = None
    """The slot in hand. This and the rest are read from the HUD, and None where it does not show them."""
    score: int | None = None
    rival_score: int | None = None
    held: int | None = None
    rival_held: int | None = None
    kills: int | None = None
    height: float = 0.0
    """Metres above where the bot started."""
    pitch: float = 0.0
    """Degrees by which its aim is raised."""
    keys: frozenset[str] = frozenset()
    """The colours of those that the HUD shows."""
    weapons: frozenset[int] = frozenset()
    """The slots that it shows to be owned."""
    rounds: Mapping[str, int | None] = field(default_factory=dict)
    """Its counts of each kind of ammunition."""


CUSTOM: dict[str, Callable[[Frame, Percepts], Any]] = {}
"""Users' perceptions by name. A `Perception` runs those that are here when it is made."""
