"""What a built-in opponent notices, and how well it aims. This is all that its skill changes."""

import math
import random
from collections import deque

from .. import tuning
from ..entities import LONG_AGO, Player
from ..world import World
from .legs import Place, bearing

EARSHOT = 14.0
ERROR_MEMORY = 0.9
FORGET_TICKS = tuning.TICK_RATE
"""A foe who shows again this soon needs no new reaction."""


class Eyes:
    def __init__(self, world: World, me: Player, skill: tuning.Skill, rng: random.Random) -> None:
        self._world, self._me, self._skill, self._rng = world, me, skill, rng
        self.foe: Player | None = None
        """The one in sight."""
        self.clue: Place | None = None
        """Where a foe was last seen or heard, at `clue_at`."""
        self.clue_at = self._seen_at = self._noticed_at = LONG_AGO
        self._error = 0.0
        self._trail: deque[tuple[float, float, float, float]] = deque(maxlen=skill.reaction_ticks // 2 + 1)

    def look(self) -> None:
        world, me, before = self._world, self._me, self.foe
        self._error = self._error * ERROR_MEMORY + self._rng.gauss(0, math.sqrt(1 - ERROR_MEMORY**2))
        foes = sorted(world.foes(me), key=lambda foe: math.hypot(foe.x - me.x, foe.y - me.y) - 4 * (foe is before))
        self.foe = next(filter(self._sees, foes), None)
        if self.foe is not before:
            self._trail.clear()
        if foe := self.foe:
            if world.tick - self._seen_at > FORGET_TICKS:
                self._noticed_at = world.tick
            self._seen_at = world.tick
            self._trail.append((foe.x, foe.y, foe.vx, foe.vy))
        if noticed := self.foe or next(filter(self._hears, foes), None):
            self.clue, self.clue_at = (noticed.x, noticed.y), world.tick
        elif before and before.health <= 0:
            self.clue, self.clue_at = None, LONG_AGO

    @property
    def ready(self) -> bool:
        """Whether it has had time to react to the foe in sight."""
        return self.foe is not None and self._world.tick - self._noticed_at >= self._skill.reaction_ticks

    def aim(self) -> float:
        """At where the foe would be, had it kept on as it did a moment ago."""
        me, (x, y, vx, vy) = self._me, self._trail[0]
        seconds, speed = len(self._trail) * tuning.TICK, tuning.WEAPONS[me.slot].projectile_speed
        seconds += math.hypot(x - me.x, y - me.y) / speed if speed else 0.0
        place = (x + vx * seconds - me.vx * tuning.TICK, y + vy * seconds - me.vy * tuning.TICK)
        return bearing(me, place) + math.radians(self._skill.aim_error * self._error)

    def _sees(self, foe: Player) -> bool:
        me = self._me
        off = abs(math.degrees(math.remainder(bearing(me, (foe.x, foe.y)) - me.yaw, math.tau)))
        near = math.hypot(foe.x - me.x, foe.y - me.y) < self._skill.sight
        return near and off < self._skill.fov / 2 and self._world.terrain.clear(me.x, me.y, foe.x, foe.y)

    def _hears(self, foe: Player) -> bool:
        me, tick, distance = self._me, self._world.tick, math.hypot(foe.x - self._me.x, foe.y - self._me.y)
        hit = me.hurt_by is foe and tick - me.hurt_at <= 1
        return hit or distance < 2 or (tick - foe.fired_at <= 1 and distance < EARSHOT)
