"""The arena as a Gymnasium environment, with the bot's own view: colour, depth and nothing else."""

from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium import spaces

from ...contract import Controls, Frame
from . import tuning
from .game import Arena

FAR = 2000.0
TURNS = (0.0, 1.0, -1.0, 0.25, -0.25)
AXIS = (0.0, 1.0, -1.0)


def controls_of(action: Any) -> Controls:
    forward, strafe, turn, fire, slot = map(int, action)
    return Controls(AXIS[forward], AXIS[strafe], TURNS[turn], fire=bool(fire), weapon=slot or None)


class ArenaEnv(gymnasium.Env):
    """Takes the arena's options. Of a range of maps, each episode draws one. The reward is the change in score."""

    metadata: ClassVar = {"render_modes": ["rgb_array"], "render_fps": tuning.TICK_RATE}  # type: ignore[misc]

    def __init__(self, map: str | None = None, render_mode: str | None = None, **options: Any) -> None:
        self._maps = Arena.expand(str(map or Arena.map_for(options.get("mode", "goal"))))
        self.render_mode, self._options, self._depth = render_mode, options, options.pop("depth", True)
        # OpenGL waits for the first reset: a vector of environments makes one to look at, and then forks.
        later = options.get("renderer") == "opengl"
        first: dict[str, Any] = options | ({"renderer": "raycast"} if later else {})
        self.game = Arena(self._maps[0], **first)
        self._map, self._score = None if later else self._maps[0], 0.0
        self.observation_space, self.action_space = self.new_spaces()

    def new_spaces(self) -> tuple[spaces.Dict, spaces.MultiDiscrete]:
        shape = (frame := self.game.frame()).color.shape
        seen: dict[str, Any] = {
            "color": spaces.Box(0, 255, shape, np.uint8),
            "depth": spaces.Box(0, FAR, shape[:2], np.float32),
        }
        choices = [len(AXIS), len(AXIS), len(TURNS), 2, len(self.game.profile.weapons) + 1]
        return spaces.Dict({name: seen[name] for name in self.observe(frame)}), spaces.MultiDiscrete(choices)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        if (name := self._maps[self.np_random.integers(len(self._maps))]) != self._map:
            self.game.close()
            self._map, self.game = name, Arena(name, **self._options)
        frame = self.game.reset(int(self.np_random.integers(2**31)) if seed is None else seed)
        self._score = self.game.truth().score
        return self.observe(frame), {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        frame = self.game.step(controls_of(action))
        truth = self.game.truth()
        reward, self._score = truth.score - self._score, truth.score
        info = {"is_success": truth.success, "ending": truth.ending} if truth.ending else {}
        return self.observe(frame), reward, truth.ending not in (None, "time"), truth.ending == "time", info

    def render(self) -> Any:
        return self.game.frame().color if self.render_mode else None

    def close(self) -> None:
        self.game.close()

    def observe(self, frame: Frame) -> dict[str, np.ndarray]:
        if frame.depth is None or not self._depth:
            return {"color": frame.color}
        return {"color": frame.color, "depth": np.nan_to_num(frame.depth, nan=0.0).clip(0, FAR)}
