"""Getting to places over the map."""

import math
from typing import Any

from ...navigation.routes import Errand, Wish
from ...world.geometry import Point, Spot
from ...world.things import Thing
from .body import Body
from .registry import Result, Steps, skill
from .running import Shoot
from .trips import Trip, find_route, travel

_GAUGES = {"health": "health", "armor": "armor", "ammo": "ammo"}


@skill(timeout=120)
def goto(body: Body, target: Any, *, within: float = 0.3, shoot: Shoot = False) -> Steps:
    """Runs to a target by A*; `shoot` fires ahead, or "around". Fails with "no route", "blocked" or "gone"."""
    if (place := body.locate(target)) is None:
        return False, "no target"
    thing = thing_at(body, target, place)

    def over() -> Result | None:
        if math.dist(body.here, place) <= within:
            return True, "arrived"
        lost = thing and (thing.gone or thing not in body.map.things.all) and math.dist(body.here, place) > 1
        return (False, "gone") if lost else None

    trip = Trip(spot_of(place, thing), over, shoot)
    ok, reason = yield from travel(body, trip)
    if thing and reason == "no route":  # a guess may have put it in a wall, or drawn it as one
        if route := (yield from find_route(body, Wish(errands=[Errand(trip.place)]))):
            return (yield from travel(body, trip._replace(route=route)))
        thing.route = None
    return ok, reason


@skill(timeout=40)
def collect(body: Body, target: Any, *, shoot: Shoot = False, avoid: str | None = None) -> Steps:
    """Fetches a pickup, keeping off the species to `avoid`. Succeeds on the HUD's gain; "gone" if there is none."""
    if (place := body.locate(target)) is None:
        return False, "no target"
    thing = thing_at(body, target, place)
    gauge = _GAUGES.get(
        target if isinstance(target, str) else target.get("kind", "") if isinstance(target, dict) else ""
    )
    reading, reach = None, body.profile.motion.reach
    by_lamp = thing and thing.kind == "key" and thing.species in body.profile.hud.lamps

    def over() -> Result | None:
        nonlocal reading
        before, reading = reading, getattr(body.percepts, gauge) if gauge else None
        distance = math.dist(body.here, place)
        if thing and by_lamp:
            return (True, "collected") if thing.gone else None if thing in body.map.things.all else (False, "gone")
        if distance < 3 * reach and before is not None and reading is not None and reading > before:
            return True, "collected"
        if distance < 0.6 * reach:
            return (False, "gone") if gauge else (True, "collected")
        return (False, "gone") if thing and thing.gone and distance > 2 * reach else None

    ok, reason = yield from travel(body, Trip(spot_of(place, thing), over, shoot, avoid))
    if thing and reason in ("collected", "gone") and not by_lamp:
        thing.gone = True
    elif thing and reason == "no route":
        thing.route = None
    return ok, reason


def thing_at(body: Body, target: Any, place: Point) -> Thing | None:
    kind = target.get("kind") if isinstance(target, dict) else target
    things = [t for t in body.map.things.all if t.kind == kind != "enemy" and math.dist((t.x, t.y), place) < 0.9]
    return min(things, key=lambda t: (t.gone, math.dist((t.x, t.y), place)), default=None)


def spot_of(place: Point, thing: Thing | None = None) -> Spot:
    """Any floor there will do, unless the thing's is known."""
    return (*place, thing.z if thing else math.nan)
