"""Finding a route and following it, through whatever links it has."""

import math
from collections.abc import Callable, Generator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...contract import Controls
from ...navigation.doubts import clear_trail
from ...navigation.following import Follower
from ...navigation.routes import Errand, Route, Search, Wish
from ...world.floors import CELL, feel, forget_felt
from ...world.geometry import Point, Spot, placed
from ...world.levels import erase
from .body import Body
from .crossing import cross
from .gaze import look_aside
from .registry import Result, Steps
from .running import Shoot, run_at

PATIENCE, MOST_BUMPS = 2.5, 4
"""Seconds without getting further along a route."""
BUMP_SECONDS, SLIDING = 0.55, 1.2
"""Seconds without moving, and without getting further, after which something unseen is in the way."""
DOUBT_SECONDS, DOUBTED = 6.0, 3.0
"""Between two doubts of the map; and metres round the body that may be forgotten."""
DETOUR = 6.0
"""Metres by which a route may grow, beyond half as much again, and still be about the same."""
FATAL = 4000.0
"""Metres for each of deadly floor. No way is taken that costs as much as one step on it."""
HARM_METRES = 1.5
"""Of detour, for each metre of floor that takes one point of health a second."""


class Trip(NamedTuple):
    place: Spot
    over: Callable[[], Result | None]
    shoot: Shoot = False
    avoid: str | None = None
    route: Route | None = None
    """One that has been found already. Any that replaces it keeps to known floor as well."""
    curious: bool = False
    """Whether to look aside on the way."""
    optional: bool = False
    """Whether to give up if the way turns out much longer, since something else is then likely to be nearer."""


def doubt_map(body: Body) -> bool:
    """There is no way, so perhaps the map is wrong. Returns whether it has changed."""
    if body.percepts.time < body.notes.doubted_at + DOUBT_SECONDS:
        return False
    notes, changed = body.notes, clear_trail(body.map)
    if changed and notes.trail_was_blocked and body.percepts.time < notes.doubted_at + 2 * DOUBT_SECONDS:
        forget_here(body)  # what blocked it has come back, so the place itself has slipped
    notes.doubted_at, notes.trail_was_blocked = body.percepts.time, changed
    return changed


def forget_here(body: Body) -> None:
    (x, y), body.notes.erased_at = body.here, body.percepts.time
    erase(body.map.floors.columns, x - DOUBTED, y - DOUBTED, x + DOUBTED, y + DOUBTED, False)


def go_back(body: Body, metres: float) -> Generator[Controls, None, None]:
    """Along the trail, whatever the map says and leaving out its loops, until so far away or held up."""
    trail, start, motion = np.array(body.map.trail, float).reshape(-1, 3), body.here, body.profile.motion
    index, waited = len(trail) - 1, 0.0
    while index > 0 and waited < PATIENCE and math.dist(body.here, start) < metres:
        [reached] = np.nonzero(np.linalg.norm(trail[:index] - body.spot, axis=1) < 2 * motion.radius)
        index, waited = (int(reached[0]), 0.0) if len(reached) else (index, waited + body.elapsed)
        heading = body.heading_to((float(trail[max(index - 1, 0), 0]), float(trail[max(index - 1, 0), 1])))
        yield body.steer(heading, motion.speed / 2, heading)


def search_for(body: Body, wish: Wish, start: Spot | None = None) -> Generator[Controls, None, Search]:
    """Spread a search over as many ticks as it needs, keeping up speed for the first few."""
    harm = HARM_METRES * body.profile.motion.harm_rate
    if body.gait.deadly and not body.knowledge.world.now.on_harm:
        harm, wish = FATAL, wish._replace(most=min(wish.most, FATAL * CELL))
    search = Search(body.map, start or body.spot, wish._replace(harm=harm, wary=body.gait.wary, firm=body.firm))
    for tick in range(1 << 30):
        if search.advance():
            break
        if body.gait.wary:  # blind controls would not mind the edges
            course = math.degrees(math.atan2(*body.percepts.velocity[::-1]))
            yield body.steer(course, body.knowledge.world.now.speed)
        else:
            yield replace(body.sent, turn=0.0, look=0.0, fire=False, use=False) if tick < 3 else body.steer()
    return search


def find_route(body: Body, wish: Wish, start: Spot | None = None) -> Generator[Controls, None, Route | None]:
    return (yield from search_for(body, wish, start)).route()


def travel(body: Body, trip: Trip) -> Steps:
    """Follow a route to a place, finding another when it is cut, until the trip is over."""
    wish, world = Wish(errands=[Errand(trip.place)]) if trip.route else Wish(trip.place), body.map
    follower, shifts, place = trip.route and Follower(world, trip.route), len(world.shifts), trip.place[:2]
    waited, nearest, bumps, bumped_at, allowed = 0.0, math.inf, 0, 0.0, math.inf
    left = follower.left if follower else math.inf
    journeys = body.perception.journeys.count
    while not (result := trip.over()):
        if len(world.shifts) > shifts or (trip.route and body.perception.journeys.count > journeys):
            return False, "no route"
        if body.gait.wary and body.perception.estimator.airborne:
            yield body.steer(pitch=-20.0)
            continue
        if not follower:
            route = yield from find_route(body, wish)
            if not route and not trip.route and (forget_felt(world.floors.columns) or doubt_map(body)):
                route = yield from find_route(body, wish)
            if not route or (trip.optional and len(route.points) > 1.5 * left + DETOUR / CELL):
                return False, "no route"
            follower, allowed = Follower(world, route), allowed if trip.route else math.inf
        aim, left, stuck = follower.aim(body.spot), follower.left, body.knowledge.world.now.stuck
        nearest, waited = (left, 0.0) if left < nearest or left > nearest + 12 else (nearest, waited + body.elapsed)
        allowed = min(allowed, _allowance(body, follower.route)) - body.elapsed
        if waited > PATIENCE or allowed < 0 or bumps > MOST_BUMPS:
            return False, "blocked"
        body.notes.route, bumped_at = follower.route.points[follower.done :, :2], min(bumped_at, stuck)
        if aim.link:
            bumps, follower, nearest = bumps + (not (yield from cross(body, aim.link))), None, math.inf
            journeys = body.perception.journeys.count
            yield replace(body.sent, turn=0.0, use=False)
        elif (stuck > bumped_at + BUMP_SECONDS or (waited > SLIDING and not aim.last)) and _feel_ahead(
            body, aim.point, bumps
        ):
            bumps, bumped_at, follower, nearest = bumps + 1, stuck, None, math.inf
        else:
            if aim.last and math.dist(body.here, place) < 0.7:
                yield body.approach(place)
            else:
                face = look_aside(body, body.heading_to(aim.point)) if trip.curious and body.gait.sidles else None
                yield run_at(body, place if aim.last else aim.point, trip.shoot, trip.avoid, aim.onward, face)
            follower = None if aim.broken else follower
    return result


def _allowance(body: Body, route: Route) -> float:
    """Seconds of running after which a route is taken to lead round in circles."""
    return 5 + 4 * len(route.points) * CELL / body.profile.motion.speed


def _feel_ahead(body: Body, towards: Point, bumps: int) -> bool:
    """Map what stops the body, the wider the oftener it has; unless that is someone who will move on."""
    if any(seen.kind in ("enemy", "mate") and seen.distance < 2 for seen in body.percepts.objects):
        return False
    heading = body.heading_to(towards)
    place = (*body.along(heading, body.profile.motion.radius + 0.15), math.radians(heading))
    for aside in range(-min(bumps, 2), min(bumps, 2) + 1, 2):
        x, y = placed(place, 0.0, 0.5 * aside)
        feel(body.map.floors.columns, x, y, body.spot[2], place[2], body.map.frame)
    return True
