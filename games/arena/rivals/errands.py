"""What a built-in opponent does while it has no one to fight."""

import math
import random
from typing import NamedTuple

from ....maps.level import CELL
from .. import tuning
from ..entities import Item, Player, Point
from ..terrain import cell_of
from ..world import World
from .legs import MAX_STEPS, Place, route_length

GUARD_SECONDS = (5, 9)


class Errand(NamedTuple):
    strategy: str
    place: Place
    watch: Place | None = None
    """What a guard keeps an eye on."""
    until: float = math.inf
    guarded: tuple[Point, ...] = ()
    """The tick at which a guard leaves, and the points whose loss ends its watch sooner."""
    prize: Item | Point | None = None

    def holds(self, world: World, me: Player) -> bool:
        """False once it is done or pointless."""
        if isinstance(prize := self.prize, Item):
            return prize.taken_at is None and prize in world.items and _worth(me, prize) > 0
        if prize:
            return prize.side != me.side
        if self.watch:
            return world.tick < self.until and all(point.side == me.side for point in self.guarded)
        return math.dist((me.x, me.y), self.place) > 1


def supplies(world: World, me: Player, detour: float) -> Errand | None:
    """Fetch the pickup that is most worth the way to it; `detour` scales how far that may be."""

    def spare(item: Item) -> float:
        worth = detour * _worth(me, item)
        near = item.taken_at is None and math.hypot(item.x - me.x, item.y - me.y) < worth
        return worth - route_length(world, me, (item.x, item.y)) if near else 0.0

    item = max(world.items, key=spare, default=None)
    if item is None or spare(item) <= 0:
        return None
    return Errand("Roam", (item.x, item.y), prize=item)


def _worth(me: Player, item: Item) -> float:
    """In metres."""
    rounds = sum(me.ammo.get(slot, 0) for slot in tuning.TIERS)
    if item.kind == "health":
        return 30 if me.health < 40 else 8 if me.health <= 75 else 0
    if item.kind == "armor":
        return 8 if me.armor <= 50 else 0
    if item.kind == "weapon" and item.slot > tuning.RIFLE and not me.ammo.get(item.slot):
        return 14
    return 14 if item.kind == "powerup" else 40 if rounds < 10 else 6 if rounds < 40 else 0


def objective(world: World, me: Player, style: tuning.Style, taken: list[Place], rng: random.Random) -> Errand:
    """Take or guard a point, leaving those `taken` by team-mates; with no points, roam or lie in wait."""
    if not world.points:
        spots = [(item.x, item.y) for item in world.items if item.dropped_at is None] + world.spawns
        spot = rng.choice([spot for spot in spots if route_length(world, me, spot) < math.inf] or [(me.x, me.y)])
        if rng.random() < 0.2:
            return _guard(world, rng.choice(("Camp", "Ambush")), spot, rng)
        return Errand("Roam", spot)

    def nearest(points: list[Point]) -> Point:
        return min(
            points, key=lambda p: route_length(world, me, (p.x, p.y)) + 30 * style.shares * ((p.x, p.y) in taken)
        )

    own = [point for point in world.points if point.side == me.side]
    if rng.random() < style.guards[len(own)]:
        point = nearest(own)
        errand = _guard(world, rng.choice(("Camp", "Ambush")), (point.x, point.y), rng)
        return errand._replace(guarded=tuple(own))
    point = nearest([point for point in world.points if point not in own])
    return Errand("Roam", (point.x, point.y), prize=point)


def _guard(world: World, strategy: str, watch: Place, rng: random.Random) -> Errand:
    """A camper stays on the spot; an ambusher waits in a corner that overlooks it."""
    until, terrain, place = world.tick + rng.uniform(*GUARD_SECONDS) * tuning.TICK_RATE, world.terrain, watch
    if strategy == "Ambush":
        steps = terrain.steps_to(cell_of(*watch), MAX_STEPS)
        around = [((x + 0.5) * CELL, (y + 0.5) * CELL) for (x, y), count in steps.items() if 3 <= count <= 4]
        overlooking = [spot for spot in around if terrain.clear(*spot, *watch)] or [watch]
        place = min(overlooking, key=lambda spot: len(terrain.exits(*spot)) + rng.random())
    return Errand(strategy, place, watch, until)
