"""Any game, with its depth withheld."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

from ..contract import Controls, Frame
from ..contract.game import Game
from ..contract.truth import Truth


class ColourAlone:
    """The depth goes to `Truth`, for scoring. All else is the game's own."""

    def __init__(self, game: Game) -> None:
        self._game, self.profile, self._depths = game, game.profile.without_depth(), dict[int, Any]()

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_game"), name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._game.close()

    def reset(self, seed: int = 0) -> Frame:
        return self._bare(0, self._game.reset(seed))

    def step_all(self, controls: Mapping[int, Controls]) -> dict[int, Frame]:
        return {player: self._bare(player, frame) for player, frame in self._game.step_all(controls).items()}

    def step(self, controls: Controls) -> Frame:
        return self._bare(0, self._game.step(controls))

    def hold(self, controls: Controls, ticks: int) -> Frame:
        return self._bare(0, self._game.hold(controls, ticks))

    def frame(self, player: int = 0) -> Frame:
        return self._bare(player, self._game.frame(player))

    def truth(self, player: int = 0) -> Truth:
        return replace(self._game.truth(player), depth=self._depths.get(player))

    def _bare(self, player: int, frame: Frame) -> Frame:
        self._depths[player] = frame.depth
        return replace(frame, depth=None)
