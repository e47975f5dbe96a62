"""Makes a game that would wait for its player run by the clock."""

import time
from collections.abc import Mapping

from ...contract import Controls, Frame
from ...contract.game import Game
from ...contract.truth import Truth


class Clocked(Game):
    """The ticks that a slow player misses are played with the controls last sent."""

    realtime = True

    def __init__(self, game: Game) -> None:
        self._game, self.profile, self.version = game, game.profile, game.version

    def reset(self, seed: int = 0) -> Frame:
        frame = self._game.reset(seed)
        self._start, self._ticks = time.monotonic(), 0
        self._held: Mapping[int, Controls] = {}
        return frame

    def step_all(self, controls: Mapping[int, Controls]) -> dict[int, Frame]:
        rate = self.profile.motion.tick_rate
        due = int((time.monotonic() - self._start) * rate)
        while self._ticks < due:
            frames, self._ticks = (
                self._game.step_all(dict.fromkeys(controls, Controls()) | {**self._held}),
                self._ticks + 1,
            )
            if self.finished:
                return {player: frames[player] for player in controls}
        self._held, self._ticks = controls, self._ticks + 1
        time.sleep(max(self._start + self._ticks / rate - time.monotonic(), 0))
        return self._game.step_all(controls)

    @property
    def finished(self) -> bool:
        return self._game.finished

    def frame(self, player: int) -> Frame:
        return self._game.frame(player)

    def truth(self, player: int = 0) -> Truth:
        return self._game.truth(player)

    def close(self) -> None:
        self._game.close()
