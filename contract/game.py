"""The protocol that a game's adapter fulfils."""

from collections.abc import Mapping
from typing import Protocol, Self

from .frame import Controls, Frame
from .profile import Profile
from .truth import Truth


class Game(Protocol):
    """A game that advances one tick at a time. Subclass it to inherit `step` and `with`."""

    profile: Profile
    version: str = "1"
    """Changes whenever the same controls would play out differently; recordings carry it."""

    @property
    def finished(self) -> bool:
        """Whether the episode is over."""

    def reset(self, seed: int = 0) -> Frame:
        """Begin an episode and return player 0's first frame."""

    def step_all(self, controls: Mapping[int, Controls]) -> dict[int, Frame]:
        """Advance one tick. Players left out rest; each player named gets a frame."""

    def truth(self, player: int = 0) -> Truth:
        """The state behind that player's latest frame."""

    def close(self) -> None:
        """Release all that the game holds. Safe to call twice."""

    def step(self, controls: Controls) -> Frame:
        """The one-player form of `step_all`."""
        return self.step_all({0: controls})[0]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
