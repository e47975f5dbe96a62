"""The arena as a `Game`."""

import math
import random
from collections.abc import Collection, Mapping, Sequence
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
from . import lessons, referee, tuning
from .combat import fly_projectiles
from .monsters import run_monsters
from .players import restock, run_player
from .rivals.opponent import Opponent
from .rivals.teacher import Teacher
from .terrain import MARGIN, Terrain
from .view import compose, make_stage, shown_pixels, visible_objects
from .works import Works
from .world import World

DEFAULT_MAP = tuning.MODES["goal"].map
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
    for cells, what in tuning.MODES[mode].needs.items():
        count = level.count(cells[0])
        if not count or (len(cells) > 1 and count != len(cells)):
            raise InputError(f"{level.name}: mode {mode} needs {what} ({cells[0]}), and the map has {count or 'none'}")
    return level


def _sides(mode: tuning.Mode, players: int, opponents: int, teams: Sequence[int] | None) -> list[int]:
    """For the players, then the built-in opponents."""
    if not (min(players, opponents) >= 0 and 1 <= players + opponents <= MAX_PLAYERS):
        raise InputError(f"the arena takes 1 to {MAX_PLAYERS} players, not {players + opponents}")
    if opponents and not mode.match:
        raise InputError("opponents play in the modes deathmatch, spar, domination, defend and judge")
    most = 2 if mode.teams else MAX_PLAYERS
    if teams is not None and (len(teams) != players + opponents or not set(teams) <= set(range(most))):
        raise InputError(f"teams needs a number from 0 to {most - 1} for each player and opponent")
    if teams is None and mode.teams:
        return [0] * players + [1] * opponents if opponents else [seat % 2 for seat in range(players)]
    return list(teams or range(players + opponents))


class Arena(Game):
    version = "1"
    profile_file, default_map, bench_maps = "arena", DEFAULT_MAP, "gen:7000..7009"
    lesson_counts: ClassVar = {"digits": 120, "detector": 1600, "sight": 300}

    @classmethod
    def map_for(cls, mode: str) -> str:
        return tuning.MODES[mode].map if mode in tuning.MODES else DEFAULT_MAP

    @classmethod
    def rules_for(cls, map: str, mode: str) -> str:
        return {"judge": "ut2"}.get(mode, mode)

    @classmethod
    def expand(cls, map: str) -> list[str]:
        try:
            return list(maps.expand(map))
        except maps.MapError as error:
            raise InputError(str(error)) from error

    @classmethod
    def lesson(cls, number: int, more: Sequence[str] = ()) -> Game:
        if more:
            raise InputError("the arena generates its own lessons, and takes no levels to learn from")
        return Lesson(number)

    def __init__(
        self,
        map: str | Path | maps.Level | None = None,
        mode: str = "goal",
        size: tuple[int, int] = (320, 240),
        seconds: float | None = None,
        renderer: str = "raycast",
        players: int = 1,
        textures: int | None = None,
        health: int = tuning.MAX_HEALTH,
        opponents: int | None = None,
        skill: int | Sequence[int] = 2,
        style: str | Sequence[str] = "balanced",
        teams: Sequence[int] | None = None,
        people: Collection[int] = (),
    ) -> None:
        """`textures` seeds all the art; by default each level has a look of its own. Players start with `health`.

        In a match, a lone player gets one built-in opponent unless told otherwise. `people` are the players whom
        the judging gun takes for human.
        """
        self.level = load_level(map or self.map_for(mode), mode)
        self._mode = tuning.MODES[mode]
        seconds = self._mode.seconds if seconds is None else seconds
        if not 0 < seconds < math.inf:
            raise InputError(f"seconds must be a number above 0, not {seconds}")
        opponents = int(self._mode.match and players == 1) if opponents is None else opponents
        self._sides = _sides(self._mode, players, opponents, teams)
        self._skills = list(skill) if isinstance(skill, Sequence) else [skill] * max(opponents, 1)
        if set(self._skills) - set(tuning.SKILLS) or len(self._skills) < opponents:
            raise InputError("skill is 1, 2 or 3, or a list with one of them for each opponent")
        self._styles, self._people = [style] * max(opponents, 1) if isinstance(style, str) else list(style), people
        if strange := [name for name in self._styles if name not in tuning.STYLES]:
            raise InputError(unknown("style", strange[0], tuning.STYLES))
        if len(self._styles) < opponents:
            raise InputError("a list of styles needs one for each opponent")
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
        self.world = world = World(
            Works(self.level, self._terrain, self._renderer.stage.relief), self._mode, self._sides, seed
        )
        for seat, player in enumerate(world.players[: self._players]):
            player.health, player.human = self._health, seat in self._people
        team: list[Opponent] = []
        built_in = world.players[self._players :]
        for me, skill, style in zip([] if world.base else built_in, self._skills, self._styles, strict=False):
            team.append(Opponent(world, me, skill, style, team))
        self._rivals: Sequence[Opponent | Teacher] = team or [Teacher(world, me) for me in built_in]
        self._spawns = [(player.x - MARGIN, player.y - MARGIN) for player in self.world.players]
        self._shortest: dict[int, float | None] = {}

    def step_all(self, controls: Mapping[int, Controls]) -> dict[int, Frame]:
        world = self.world
        if self.finished:
            raise RuntimeError("the episode is over; call reset()")
        if strangers := [player for player in controls if player not in range(self._players)]:
            raise InputError(f"no player {strangers[0]}: this game has players 0 to {self._players - 1}")
        world.tick += 1
        moves = [(player, controls.get(seat, _REST)) for seat, player in enumerate(world.players[: self._players])]
        moves += [(rival.me, rival.controls()) for rival in self._rivals if rival.me.health > 0]
        for player, move in moves[:: 1 if world.tick % 2 else -1]:  # neither end always shoots first
            if player.health > 0:
                run_player(world, player, move)
        world.works.run()
        run_monsters(world)
        fly_projectiles(world)
        restock(world)
        referee.run_match(world)
        return {player: self.frame(player) for player in controls}

    def frame(self, player: int = 0) -> Frame:
        """What a player sees now."""
        scene, _ = compose(self.world, self.world.players[player], self._renderer.stage)
        return Frame(*self._renderer.draw(scene), self.world.tick / tuning.TICK_RATE)

    @property
    def finished(self) -> bool:
        return referee.ending(self.world, self._last_tick) is not None

    def truth(self, player: int = 0) -> Truth:
        world, me, ending = self.world, self.world.players[player], referee.ending(self.world, self._last_tick)
        success, score, opponent_score = referee.standing(world, me, ending)
        stats = {"damage_dealt": me.dealt, "damage_taken": me.taken, "collisions": me.collisions}
        view = compose(world, me, self._renderer.stage)
        return Truth(
            pose=Pose(me.x - MARGIN, me.y - MARGIN, wrap(math.degrees(me.yaw))),
            health=me.health,
            armor=me.armor,
            ammo=me.ammo[me.slot],
            score=score,
            find_objects=partial(visible_objects, self._renderer, *view),
            kills=me.kills,
            deaths=me.deaths,
            success=success,
            ending=ending,
            shortest_seconds=self._shortest_seconds(player),
            opponent_score=opponent_score,
            board=referee.board(world, me),
            stats=stats | ({"base_damage": world.base.taken} if world.base else {}),
            strategies={rival.me.id: rival.strategy for rival in self._rivals},
            verdicts=tuple(world.verdicts),
            find_shown=partial(shown_pixels, self._renderer, *view),
        )

    def _shortest_seconds(self, player: int) -> float | None:
        if "G" in self._mode.needs and player not in self._shortest:
            metres = shortest_walk(self.level, self._spawns[player], self.level.find("G"))
            self._shortest[player] = metres and (metres - tuning.REACH) / tuning.SPEED
        return self._shortest.get(player)

    def close(self) -> None:
        self._renderer.close()


class Lesson(Arena):
    def __init__(self, number: int) -> None:
        size, settings = lessons.SIZES[number % len(lessons.SIZES)], lessons.SETTINGS[number % len(lessons.SETTINGS)]
        super().__init__(lessons.level(number), size=size, seconds=12, **settings)
        self._rng = random.Random(number)

    def hold(self, controls: Controls, ticks: int) -> Frame:
        lessons.whisk(self.world, self._rng)
        return super().hold(controls, ticks)
