"""Scripted stand-ins for a person, in the arena's first seat. They read the true state."""

import math
import random
from typing import NamedTuple

from ...agent.bot import Bot
from ...contract import Controls, Frame
from ...contract.game import Game
from ...games.arena import tuning
from ...games.arena.game import Arena
from ...games.arena.rivals import legs
from .episode import PERSON, Move, Pilot, Watcher


class _Scripted(Pilot, Watcher):
    def __init__(self, seed: int) -> None:
        self._rng = random.Random(f"scripted {seed}")

    def begin(self, number: int, name: str, game: Game, bot: Bot) -> None:
        assert isinstance(game, Arena)
        self._game = game


class Tourist(_Scripted):
    """Runs alone from pickup to pickup, as the paper's players did, while the bot's vision looks on."""

    _left: tuple[legs.Place, ...] = ()

    def move(self, bot: Bot, frame: Frame) -> Move:
        world = self._game.world
        me = world.players[0]
        self._left = tuple(place for place in self._left if math.dist(place, (me.x, me.y)) > 0.8)
        if not self._left:
            places = [(item.x, item.y) for item in world.items] + world.spawns
            self._left = tuple(place for place in places if legs.route_length(world, me, place) < math.inf)
            self._left = tuple(self._rng.sample(self._left, len(self._left)))
        heading = legs.round_bodies(world, me, legs.bearing(me, legs.next_corner(world, me, self._left[0])))
        return Move(bot.act(frame, legs.controls(me, heading, heading)), PERSON)


class Strength(NamedTuple):
    aim_error: float
    """Degrees."""
    trigger: float
    """The chance in each tick that it fires when it could."""
    dodges: float
    """The chance that it sidesteps a given throw."""


STRENGTHS = {
    "weak": Strength(8.0, 0.07, 0.0),
    "fair": Strength(7.0, 0.09, 0.0),
    "strong": Strength(6.0, 0.11, 0.1),
    "expert": Strength(4.0, 0.2, 0.3),
}
"""The first three lie within the shipped ladder. The last is beyond it."""


class Attacker(_Scripted):
    """Closes on the base in `defend`, and throws at it or at a defender who is nearer."""

    def __init__(self, seed: int, strength: Strength) -> None:
        super().__init__(seed)
        self._strength, self._error, self._side, self._dodging = strength, 0.0, 1, 0

    def move(self, bot: Bot, frame: Frame) -> Move:
        world, rng, strength = self._game.world, self._rng, self._strength
        me, base = world.players[0], world.base
        assert base
        here, foes = (me.x, me.y), world.foes(me)
        if any(world.tick - foe.fired_at == 6 for foe in foes) and rng.random() < strength.dodges:
            self._side, self._dodging = -self._side, 12
        if world.tick - me.fired_at <= 1:
            self._error = math.radians(rng.gauss(0, strength.aim_error))
        target = min([base, *foes], key=lambda body: math.dist(here, (body.x, body.y)))
        flight = math.dist(here, (target.x, target.y)) / tuning.WEAPONS[me.slot].projectile_speed
        face = legs.bearing(me, (target.x + target.vx * flight / 2, target.y + target.vy * flight / 2)) + self._error
        heading = legs.bearing(me, (base.x, base.y)) if math.dist(here, (base.x, base.y)) > 6 else None
        if self._dodging:
            heading, self._dodging = face + self._side * math.pi / 2, self._dodging - 1
        aimed = abs(math.remainder(face - me.yaw, math.tau)) < 0.1
        controls: Controls = legs.controls(me, heading, face, aimed and rng.random() < strength.trigger)
        return Move(controls, PERSON)
