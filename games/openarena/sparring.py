"""A match that waits for the bot, and knows where it is. For tuning: only real-time matches are reported."""

import re

from ...contract import Controls, Frame
from ...contract.things import wrap
from ..injector.capture import Picture
from ..injector.xtest import XTest
from .content import UNITS
from .engine import Engine
from .match import FRAME, Match

_PLACE = re.compile(rb"^\((-?\d+) (-?\d+) (-?\d+)\) : (-?\d+)$", re.MULTILINE)
_ASKING = ("o", "p")
"""Keys that have the console print where the last frame was seen from. They take turns."""


class Sparring(Match):
    """The clock takes one step a frame. Controls show in the frame after next, as they do on a slow machine."""

    realtime = False

    def _opening(self) -> list[str]:
        """Only `devmap` allows a fixed clock."""
        clock = ["com_maxfps 0", f"fixedtime {FRAME}"]
        return [*(f"bind {key} viewpos" for key in _ASKING), f"devmap {self._map}", *clock]

    def reset(self, seed: int = 0) -> Frame:
        self.eyes: list[tuple[float, float, float, float]] = []
        """For each frame but the first and the last few: x, y and height in metres, and the yaw."""
        self._printed = 0
        return super().reset(seed)

    def _exchange(self, engine: Engine, xtest: XTest, controls: Controls) -> Picture:
        picture = engine.still()
        self._press(xtest, controls, _ASKING[picture.number % 2])
        xtest.sync()
        with engine.console.open("rb") as console:
            console.seek(self._printed)
            text = console.read().rpartition(b"\n")[0]
        self._printed += len(text)
        for x, y, z, yaw in (map(int, place) for place in _PLACE.findall(text)):
            self.eyes.append((x / UNITS, y / UNITS, z / UNITS, wrap(yaw)))
        engine.release()
        return picture

    def _clock(self) -> float:
        return (self._picture.number - self._first.number) * FRAME / 1000
