"""The attacker in `defend`: it plays a genome, and throws at the defender or the base, whichever is nearer."""

import math

from ....contract.frame import Controls
from ....contract.genome import TEACHER, Dancer
from .. import tuning
from ..entities import Player
from ..world import World
from . import legs
from .opponent import TRIGGER

THROW_RANGE = 12.0


class Teacher:
    strategy = "Hunt"

    def __init__(self, world: World, me: Player) -> None:
        assert world.base
        self.me, self._world, self._base = me, world, (world.base.x, world.base.y)
        self._dancer = Dancer(TEACHER, legs.bearing(me, self._base))

    def controls(self) -> Controls:
        world, me, here = self._world, self.me, (self.me.x, self.me.y)
        foe = min(world.foes(me), key=lambda foe: math.dist(here, (foe.x, foe.y)), default=None)
        thrown = foe is not None and world.tick - foe.fired_at == 1
        heading = self._dancer.move(world.tick * tuning.TICK, (foe.vx, foe.vy) if foe else None, thrown)
        target, distance = self._base, math.dist(here, self._base)
        if foe and (gap := math.dist(here, (foe.x, foe.y))) < distance:
            target, distance = self._dancer.target((foe.x, foe.y), gap / tuning.WEAPONS[me.slot].projectile_speed), gap
        face = legs.bearing(me, target)
        fire = distance < THROW_RANGE and abs(math.remainder(face - me.yaw, math.tau)) < TRIGGER
        return legs.controls(me, heading, face, fire)
