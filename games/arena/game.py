"""The arena as a `Game`."""

import math
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import ClassVar

from ... import maps
from ...contract import Controls, Frame, InputError, Profile
from ...contract.errors import unknown
from ...contract.game import Game
from ...contract.things import Pose, wrap
from ...contract.truth import Truth
from ...maps.shortest import shortest_walk
from ...renderer import make_renderer
from . import lessons, tuning
from .combat import fly_projectiles
from .monsters import run_monsters
from .players import restock, run_player
from .terrain import MARGIN, Terrain
from .view import compose, make_stage, visible_objects
from .world import World

DEFAULT_MAP = "foundry"
MAX_PLAYERS = 16
_REST = Controls()


def load_level(spec: str | Path | maps.Level, mode: str) -> maps.Level:
    """The level, once it is known to suit the mode."""
    if mode not in tuning.MODES:
        raise InputError(unknown("mode", mode, tuning.MODES))
    try:
        level = spec if isinstance(spec, maps.Level) else maps.load(spec)
    except maps.MapError as error:
        raise InputError(str(error)) from error
    for character, what in tuning.MODES[mode].needs.items():
        if character not in level.text:
            raise InputError(f"{level.name}: mode {mode} needs {what} ({character}), and the map has none")
    return level


class Arena(Game):
    version = "1"
    profile_file, default_map, bench_maps = "arena", DEFAULT_MAP, "gen:7000..7009"
    lesson_counts: ClassVar = {"digits": 120, "detector": 1500}

    @classmethod
    def expand(cls, map: str) -> list[str]:
        try:
            return list(maps.expand(map))
        except maps.MapError as error:
            raise InputError(str(error)) from error

    @classmethod
    def lesson(cls, number: int) -> Game:
        return cls(lessons.level(number), size=lessons.SIZES[number % len(lessons.SIZES)], seconds=12)

    def __init__(
        self,
        map: str | Path | maps.Level = DEFAULT_MAP,
        mode: str = "goal",
        size: tuple[int, int] = (320, 240),
        seconds: float | None = None,
        renderer: str = "raycast",
        players: int = 1,
        textures: int | None = None,
        health: int = tuning.MAX_HEALTH,
    ) -> None:
        """`textures` seeds all the art; by default each level has a look of its own. Players start with `health`."""
        self.level = load_level(map, mode)
        self._mode = tuning.MODES[mode]
        seconds = self._mode.seconds if seconds is None else seconds
        if not 0 < seconds < math.inf:
            raise InputError(f"seconds must be a number above 0, not {seconds}")
        if not 1 <= players <= MAX_PLAYERS:
            raise InputError(f"the arena takes 1 to {MAX_PLAYERS} players, not {players}")
        if not 1 <= health <= tuning.MAX_HEALTH or (textures or 0) < 0:
            raise InputError(f"health is 1 to {tuning.MAX_HEALTH}, and textures is a seed from 0 up")
        self._health = health
        self.profile = Profile.load("arena")
        self._players, self._last_tick = players, max(round(seconds * tuning.TICK_RATE), 1)
        self._terrain = Terrain(self.level)
        stage = make_stage(self.level, self.level.checksum if textures is None else textures)
        self._renderer = make_renderer(renderer, stage, size)
        self._begin(0)

    def reset(self, seed: int = 0) -> Frame:
        self._begin(seed)
        return self.frame()

    def _begin(self, seed: int) -> None:
        self.world = World(self.level, self._terrain, self._mode, self._players, seed)
        for player in self.world.players:
            player.health = self._health
        self._spawns = [(player.x - MARGIN, player.y - MARGIN) for player in self.world.players]
        self._shortest: dict[int, float | None] = {}

    def step_all(self, controls: Mapping[int, Controls]) -> dict[int, Frame]:
        world = self.world
        if self.finished:
            raise RuntimeError("the episode is over; call reset()")
        if strangers := [player for player in controls if player not in range(self._players)]:
            raise InputError(f"no player {strangers[0]}: this game has players 0 to {self._players - 1}")
        world.tick += 1
        for number, player in enumerate(world.players):
            if player.health > 0:
                run_player(world, player, controls.get(number, _REST))
        run_monsters(world)
        fly_projectiles(world)
        restock(world)
        return {player: self.frame(player) for player in controls}

    def frame(self, player: int = 0) -> Frame:
        """What a player sees now."""
        scene, _ = compose(self.world, self.world.players[player], self._renderer.stage.sheet.first)
        return Frame(*self._renderer.draw(scene), self.world.tick / tuning.TICK_RATE)

    @property
    def finished(self) -> bool:
        return self._ending() is not None

    def _ending(self) -> str | None:
        if any(player.at_goal for player in self.world.players):
            return "goal"
        if all(player.health <= 0 for player in self.world.players):
            return "died"
        return "time" if self.world.tick >= self._last_tick else None

    def truth(self, player: int = 0) -> Truth:
        world, me, ending = self.world, self.world.players[player], self._ending()
        if "G" in self._mode.needs:
            success, score = me.at_goal, float(me.at_goal)
        else:
            success = ending == "time" and me.health > 0
            score = (world.tick if me.health > 0 else me.hurt_at) / tuning.TICK_RATE
        return Truth(
            pose=Pose(me.x - MARGIN, me.y - MARGIN, wrap(math.degrees(me.yaw))),
            health=me.health,
            armor=me.armor,
            ammo=me.ammo[me.slot],
            score=score,
            find_objects=partial(
                visible_objects, self._renderer, *compose(world, me, self._renderer.stage.sheet.first)
            ),
            kills=me.kills,
            deaths=int(me.health <= 0),
            success=success,
            ending=ending,
            shortest_seconds=self._shortest_seconds(player),
        )

    def _shortest_seconds(self, player: int) -> float | None:
        if "G" in self._mode.needs and player not in self._shortest:
            metres = shortest_walk(self.level, self._spawns[player], self.level.find("G"))
            self._shortest[player] = metres and (metres - tuning.REACH) / tuning.SPEED
        return self._shortest.get(player)

    def close(self) -> None:
        self._renderer.close()
