"""The protocol that a game's adapter fulfils."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Protocol, Self

from .errors import InputError
from .frame import Controls, Frame
from .profile import Profile
from .truth import Truth


class Game(Protocol):
    """A game that advances one tick at a time. Subclass it to inherit all but the first five members."""

    profile: Profile

    @property
    def finished(self) -> bool:
        """Whether the episode is over."""

    def reset(self, seed: int = 0) -> Frame:
        """Begin an episode and return player 0's first frame."""

    def step_all(self, controls: Mapping[int, Controls]) -> dict[int, Frame]:
        """Advance one tick. Players left out rest; each player named gets a frame."""

    def truth(self, player: int = 0) -> Truth:
        """The state behind that player's latest frame."""

    version: str = "1"
    """Changes whenever the same controls would play out differently; recordings carry it."""
    realtime: bool = False
    """Whether it runs by the clock. A step then gives the newest frame, and no run can be repeated."""
    place: str | None = None
    """The level being played, where one map stands for several in turn."""
    obedient: ClassVar[bool] = True
    """False for a recording, which takes no notice of controls."""
    profile_file: ClassVar[str | Path] = ""
    """For the commands that need a profile and open no game."""
    default_map: ClassVar[str] = ""
    bench_maps: ClassVar[str | None] = None
    bench_sizes: ClassVar[list[tuple[int, int]]] = [(320, 240), (640, 480), (1280, 720)]
    bench_seconds: ClassVar[float | None] = None
    """What `bench perception` plays, and for how long, unless told otherwise."""
    held_out_maps: ClassVar[str | None] = None
    """Levels left out of training, for a second figure, if `bench_maps` were trained on."""
    lesson_counts: ClassVar[Mapping[str, int]] = {"digits": 40, "detector": 200, "sight": 400}

    @classmethod
    def expand(cls, map: str) -> list[str]:
        """The maps that one `--map` stands for."""
        return [map]

    @classmethod
    def carries_over(cls, map: str) -> bool:
        """Whether each episode on this map starts from how the last one ended, so that they must be played in turn."""
        return False

    @classmethod
    def map_for(cls, mode: str) -> str:
        """The default map."""
        return cls.default_map

    @classmethod
    def rules_for(cls, map: str, mode: str) -> str:
        """The default rule set: a shipped one's name, or a folder."""
        return mode

    @classmethod
    def labelled(cls, **options: Any) -> "Game | None":
        """What `bench perception` watches, if play itself has no labels. It gets `map`, `size` and `seconds`."""
        return None

    @classmethod
    def lesson(cls, number: int, more: Sequence[str] = ()) -> "Game":
        """The `number`th of an endless series of short games to train on. `more` maps come only if a user names any."""
        raise InputError(f"{cls.__name__} has no lessons to train on; its adapter must define lesson()")

    def step(self, controls: Controls) -> Frame:
        """The one-player form of `step_all`."""
        return self.step_all({0: controls})[0]

    def frame(self, player: int) -> Frame:
        """What a player sees now. Only a game for several needs it, to give the others their first frame."""
        raise InputError(f"{type(self).__name__} is for one player")

    def hold(self, controls: Controls, ticks: int) -> Frame:
        """Up to so many steps, for the last frame alone."""
        frame = self.step(controls)
        for _ in range(ticks - 1):
            if not self.finished:
                frame = self.step(controls)
        return frame

    def close(self) -> None:
        """Release all that the game holds. Safe to call twice."""
        return

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
