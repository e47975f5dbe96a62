"""The built-in opponent: a state machine that runs errands, and breaks off to fight."""

import math
import random

from ....contract.frame import Controls
from .. import tuning
from ..entities import Player
from ..players import best_weapon
from ..world import World
from . import errands, legs
from .errands import Errand
from .eyes import Eyes

CHASE_TICKS = 3 * tuning.TICK_RATE
RANGES = {tuning.RIFLE: 6.0, tuning.LAUNCHER: 6.0, tuning.REPEATER: 7.0, tuning.SHIELD: 0.0}
"""The distance that it tries to fight at."""
TRIGGER = math.radians(6)


class Opponent:
    def __init__(self, world: World, me: Player, skill: int, style: str, team: list["Opponent"]) -> None:
        self.me, self._world, self._style, self._team = me, world, tuning.STYLES[style], team
        self._rng = random.Random(world.rng.random())
        self._skill, self._life = tuning.SKILLS[skill], -1
        self.strategy = "Roam"
        self.errand: Errand | None = None

    def controls(self) -> Controls:
        world, me = self._world, self.me
        if self._life != me.deaths:
            self._life, self._eyes, self.errand = me.deaths, Eyes(world, me, self._skill, self._rng), None
            self._side, self._corner, self._goal = 1, (me.x, me.y), (me.x, me.y)
        eyes = self._eyes
        eyes.look()
        errand = self._review()
        self.strategy, heading, face = errand.strategy, self._towards(errand.place), None
        left = math.dist((me.x, me.y), errand.place)
        if errand.watch and left < (2.5 if errand.strategy == "Camp" else 0.7):
            heading, face = self._keep_watch(errand)
        lately = world.tick - eyes.clue_at
        if eyes.clue and lately < CHASE_TICKS and self._breaks_off(errand, left):
            self.strategy = "Hunt"
            heading = self._footwork(eyes.foe) if eyes.foe else self._towards(eyes.clue)
        if eyes.foe:
            face = eyes.aim()
        elif eyes.clue and lately < CHASE_TICKS / 3:
            face = legs.bearing(me, eyes.clue)
        face = face if face is not None else me.yaw if heading is None else heading
        fire = eyes.ready and abs(math.remainder(face - me.yaw, math.tau)) < TRIGGER
        return legs.controls(me, heading and legs.round_bodies(world, me, heading), face, fire, self._weapon())

    def _review(self) -> Errand:
        world, me, errand = self._world, self.me, self.errand
        if errand is None or not errand.holds(world, me):
            taken = [m.errand.place for m in self._team if m is not self and m.me.side == me.side and m.errand]
            errand = self._supplies() or errands.objective(world, me, self._style, taken, self._rng)
        elif world.tick % 15 == 0:
            errand = self._supplies() or errand
        self.errand = errand
        return errand

    def _supplies(self) -> Errand | None:
        return errands.supplies(self._world, self.me, 1.0 if self._world.points else 2.0)

    def _breaks_off(self, errand: Errand, left: float) -> bool:
        """A guard fights from its post until it is hurt, and no one turns back when nearly there or half dead."""
        me = self.me
        if errand.watch:
            return self._world.tick - me.hurt_at < tuning.TICK_RATE and me.health < 70
        if self._world.points:  # time is score: only a fight that is near and can be won is worth it
            foe = self._eyes.foe
            near = foe is not None and math.hypot(foe.x - me.x, foe.y - me.y) < 10 and foe.health <= me.health
            return self._style.duels and near and left > 8
        return self._style.duels and left > (14 if me.health < 30 else 5)

    def _towards(self, place: legs.Place) -> float | None:
        me = self.me
        if self._world.tick % 4 == 0 or place != self._goal:
            self._goal, self._corner = place, legs.next_corner(self._world, me, place)
        return legs.bearing(me, self._corner) if math.dist((me.x, me.y), place) > 0.4 else None

    def _keep_watch(self, errand: Errand) -> tuple[float | None, float]:
        """An ambusher stands and stares. A camper circles its spot, looking about."""
        towards = legs.bearing(self.me, errand.watch or errand.place)
        if errand.strategy == "Ambush":
            return None, towards
        gap = math.dist((self.me.x, self.me.y), errand.place)
        return towards + math.pi / 2 + 0.6 * (1.3 - gap), self.me.yaw + 0.07

    def _footwork(self, foe: Player) -> float | None:
        """Strafe, changing sides without warning, while closing to the weapon's range."""
        world, me = self._world, self.me
        towards, excess = legs.bearing(me, (foe.x, foe.y)), math.hypot(foe.x - me.x, foe.y - me.y) - RANGES[me.slot]
        if excess > 8 or not RANGES[me.slot]:
            return self._towards((foe.x, foe.y))
        angle = math.pi / 2 - max(min(excess / 5, 0.8), -0.8)
        walled = world.terrain.ray(me.x, me.y, towards + self._side * angle, 0.9, low=True) < 0.9
        if walled or self._rng.random() < 0.05:
            self._side = -self._side
        return towards + self._side * angle

    def _weapon(self) -> int:
        """The best it has, but no rockets from very near or far."""
        me, foe, best = self.me, self._eyes.foe, best_weapon(self.me)
        if best == tuning.LAUNCHER and foe and me.ammo[tuning.RIFLE]:
            slack = 1.0 if me.slot == best else 0.0
            return best if 3 - slack < math.hypot(foe.x - me.x, foe.y - me.y) < 9 + slack else tuning.RIFLE
        return best
