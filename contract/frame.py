"""One tick's exchange: a `Frame` goes to the bot and `Controls` come back."""

import math
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Frame:
    """What a player sees. A game never changes the arrays after handing them over."""

    color: np.ndarray
    """uint8, height x width x 3, RGB, top row first."""
    depth: np.ndarray | None
    """float32, height x width: metres along the view axis, NaN where unknown. None if the game gives none."""
    time: float
    """Seconds since the episode began."""


@dataclass(frozen=True)
class Controls:
    """What a player's hands do until the next frame. Games clamp each axis to -1..1."""

    forward: float = 0.0
    strafe: float = 0.0
    """Positive is left."""
    turn: float = 0.0
    """Positive is left."""
    look: float = 0.0
    """Positive is up."""
    fire: bool = False
    use: bool = False
    jump: bool = False
    weapon: int | None = None
    """The slot to switch to."""
    run: bool = False
    """The game's run key, if it has one."""

    def __post_init__(self) -> None:
        if not math.isfinite(self.forward + self.strafe + self.turn + self.look):
            raise ValueError(f"controls must be finite numbers: {self}")


def clamp(axis: float) -> float:
    """Keep a control's axis within -1..1."""
    return -1.0 if axis < -1.0 else 1.0 if axis > 1.0 else axis
