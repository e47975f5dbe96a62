"""The arena's matches as a PettingZoo parallel environment."""

from typing import Any, ClassVar

from pettingzoo import ParallelEnv

from ...contract import InputError
from . import tuning
from .environment import ArenaEnv, controls_of


class ArenaTeams(ParallelEnv):
    """Each agent sees, acts and is rewarded as in `ArenaEnv`. A side shares its score. The dead stay, and return."""

    metadata: ClassVar = ArenaEnv.metadata | {"name": "framebot_arena_v0"}

    def __init__(
        self,
        map: str | None = None,
        mode: str = "domination",
        players: int = 4,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        if players < 1:
            raise InputError(f"an environment needs at least one player, not {players}")
        if mode in tuning.MODES and not tuning.MODES[mode].match:
            raise InputError(f"mode {mode} is no match; play it through Gymnasium")
        self._seats = ArenaEnv(map, render_mode, mode=mode, players=players, **options)
        self.render_mode, self.agents = render_mode, list[str]()
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        self.observation_spaces = {agent: self._seats.new_spaces()[0] for agent in self.possible_agents}
        self.action_spaces = {agent: self._seats.new_spaces()[1] for agent in self.possible_agents}

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Any]:
        self._seats.reset(seed=seed)
        game, self.agents = self._seats.game, list(self.possible_agents)
        self._scores = [game.truth(seat).score for seat in range(len(self.agents))]
        seen = {agent: self._seats.observe(game.frame(seat)) for seat, agent in enumerate(self.agents)}
        return seen, {agent: {"side": game.world.players[seat].side} for seat, agent in enumerate(self.agents)}

    def step(self, actions: dict[str, Any]) -> tuple[Any, Any, Any, Any, Any]:
        """An agent that is left out rests."""
        game, agents = self._seats.game, self.agents
        frames = game.step_all({seat: controls_of(actions.get(a, (0,) * 5)) for seat, a in enumerate(agents)})
        truths, before = [game.truth(seat) for seat in frames], self._scores
        self._scores, ending = [truth.score for truth in truths], truths[0].ending
        self.agents = [] if ending else agents
        told = [{"is_success": truth.success, "ending": ending} if ending else {} for truth in truths]
        return (
            {agent: self._seats.observe(frames[seat]) for seat, agent in enumerate(agents)},
            {agent: self._scores[seat] - before[seat] for seat, agent in enumerate(agents)},
            dict.fromkeys(agents, ending not in (None, "time")),
            dict.fromkeys(agents, ending == "time"),
            dict(zip(agents, told, strict=True)),
        )

    def render(self) -> Any:
        return self._seats.render()

    def close(self) -> None:
        self._seats.close()
