"""How a built-in player gets about."""

import math

from ....contract.frame import Controls, clamp
from ....maps.level import CELL
from .. import tuning
from ..entities import Player
from ..terrain import cell_of
from ..world import World

Place = tuple[float, float]
MAX_STEPS, LOOK_AHEAD, CLEARANCE = 120, 7, 0.4


def controls(me: Player, heading: float | None, face: float, fire: bool = False, weapon: int | None = None) -> Controls:
    """Run along `heading`, or stand, while turning to `face`."""
    full = math.radians(tuning.TURN_RATE * tuning.TICK)
    turn = clamp(math.remainder(face - me.yaw, math.tau) / full)
    off, pace = (0.0, 0.0) if heading is None else (heading - me.yaw - turn * full, 1.0)
    return Controls(pace * math.cos(off), pace * math.sin(off), turn, fire=fire, weapon=weapon)


def bearing(me: Player, place: Place) -> float:
    return math.atan2(place[1] - me.y, place[0] - me.x)


def route_length(world: World, me: Player, place: Place) -> float:
    return CELL * world.terrain.steps_to(cell_of(*place), MAX_STEPS).get(cell_of(me.x, me.y), math.inf)


def next_corner(world: World, me: Player, place: Place) -> Place:
    """The farthest point on the way to a place that a body can run straight at."""
    terrain, ahead = world.terrain, [(me.x, me.y)]
    steps = terrain.steps_to(cell_of(*place), MAX_STEPS)
    while len(ahead) <= LOOK_AHEAD and cell_of(*ahead[-1]) != cell_of(*place):
        exits = terrain.exits(*ahead[-1]) or [place]
        ahead.append(min(exits, key=lambda p: (steps.get(cell_of(*p), math.inf), math.dist(p, place))))
    if cell_of(*ahead[-1]) == cell_of(*place):
        ahead.append(place)
    return next((corner for corner in ahead[:1:-1] if _fits(world, me, corner)), ahead[1])


def round_bodies(world: World, me: Player, heading: float) -> float:
    for body in world.bodies():
        if body is not me and abs(body.x - me.x) < 1.5 and abs(body.y - me.y) < 1.5:
            off = math.remainder(heading - bearing(me, (body.x, body.y)), math.tau)
            berth = math.asin(min(0.7 / max(math.hypot(body.x - me.x, body.y - me.y), 0.1), 1.0))
            if abs(off) < berth:
                return heading + math.copysign(berth, off) - off
    return heading


def _fits(world: World, me: Player, place: Place) -> bool:
    angle, length = bearing(me, place), math.hypot(place[0] - me.x, place[1] - me.y)
    sides = [(me.x - side * math.sin(angle), me.y + side * math.cos(angle)) for side in (-CLEARANCE, CLEARANCE)]
    terrain = world.terrain
    return all(terrain.is_open(*side) and terrain.ray(*side, angle, length, low=True) >= length for side in sides)
