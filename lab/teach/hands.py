"""Works a game's controls by the clock, and keeps the frames that come."""

import math
from collections.abc import Callable

from ...contract import Controls, Frame, InputError
from ...contract.game import Game


class Hands:
    def __init__(self, game: Game) -> None:
        self._game, self.motion, self.frame = game, game.profile.motion, game.reset()
        self.watch: Callable[[Frame, Controls], None] = lambda *_: None

    def step(self, controls: Controls) -> Frame:
        if self._game.finished:
            raise InputError("the game ended while it was being watched; give it a level with no limit of time")
        self.frame = self._game.step(controls)
        self.watch(self.frame, controls)
        return self.frame

    def hold(self, controls: Controls, seconds: float) -> list[Frame]:
        """The frame before comes first."""
        frames = [self.frame, self.step(controls)]
        while self.frame.time - frames[0].time < seconds:
            frames.append(self.step(controls))
        return frames

    def rest(self, seconds: float) -> Frame:
        return self.hold(Controls(), seconds)[-1]

    def turn(self, effort: float) -> float:
        """`effort` is in seconds of full turn to the left. Returns what was spent."""
        ticks = math.ceil(abs(effort) * self.motion.tick_rate)
        if self.motion.mouse:
            for _ in range(ticks):
                self.step(Controls(turn=effort * self.motion.tick_rate / ticks))
            return effort
        share = math.copysign(1, effort) if "turn" in self.motion.keys else effort * self.motion.tick_rate / ticks
        frames = self.hold(Controls(turn=share), (ticks - 0.5) / self.motion.tick_rate)
        return share * (frames[-1].time - frames[0].time)
