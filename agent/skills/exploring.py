"""Going to see what is not known yet, or has not been looked at lately."""

import math
from collections.abc import Callable, Generator

from ...contract import Controls
from ...contract.things import wrap
from ...navigation.ground import LEAST_UNSEEN, floor_along, last_seen, unseen_at
from ...navigation.panels import Stretch
from ...navigation.routes import Route, Wish
from ...world.geometry import Spot
from .body import Body
from .gait import DOWN
from .gaze import look_aside
from .registry import Result, Steps, skill
from .retracing import retrace, trace_ahead
from .running import Shoot
from .trips import Trip, doubt_map, find_route, travel

STALE_SECONDS, GLANCE = 20.0, 0.3
SHY = 1.5
"""Metres that a body which fears a fall keeps from the end of the known floor."""
FAR_POINTS = 16
"""A frontier that comes back after a route of this length was taken to clear it is not worth a third."""


@skill(timeout=15)
def explore(body: Body, *, shoot: Shoot = False, avoid: str | None = None, beyond: float = 0.0) -> Steps:
    """Follows a trace, or goes to see past the known floor, `beyond` so many metres. Fails with "nothing left"."""
    if trace_ahead(body) is not None and (yield from retrace(body, shoot=shoot))[0]:
        return True, "retraced"
    route = yield from find_frontier(body, Wish(frontier=0.0, beyond=float(beyond)))
    return (yield from see_past(body, route, shoot, avoid)) if route else (False, "nothing left")


@skill(timeout=8)
def descend(body: Body) -> Steps:
    """Explores, and counts the ledges that are safe to drop from as no hindrance. Fails with "nothing left"."""
    route = yield from find_route(body, Wish(frontier=0.0, drops=0.0))
    return (yield from see_past(body, route, False, None)) if route else (False, "nothing left")


@skill(timeout=20)
def patrol(body: Body, *, shoot: Shoot = False) -> Steps:
    """Goes to look at the nearest floor that it has not seen for a while, or at any if all is fresh."""
    now = body.map.frame
    for before in (max(now - round(STALE_SECONDS / body.elapsed), 1), now - 1, now + 1):
        if route := (yield from find_route(body, Wish(stale_before=before, beyond=4.0), just_ahead(body))):
            return (yield from look_in(body, route, shoot))
    body.map.dead_ends.clear()
    return False, "nowhere to go"


def end_of(route: Route) -> Spot:
    x, y, z = route.points[-1].tolist()
    return x, y, z


def look_in(body: Body, route: Route, shoot: Shoot, since: float = math.inf) -> Steps:
    """Follow a route to its end, or until the floor there has been seen `since` a frame."""
    end = end_of(route)

    def over() -> Result | None:
        if last_seen(body.map.floors.columns, *end) >= since:
            return True, "seen"
        return (True, "arrived") if math.dist(body.spot, end) < 1.5 else None

    return (yield from travel(body, Trip(end, over, shoot, route=route)))


def inspect(body: Body, wall: Stretch, route: Route, shoot: Shoot) -> Steps:
    """Follow a route until a stretch of wall has been seen well, and turn to it if need be."""
    end, world = end_of(route), body.map

    def seen() -> bool:
        return bool((world.inspected[wall.patches] >= 1 / body.notes.scrutiny).mean() > 0.7)

    def over() -> Result | None:
        gap = math.dist(body.spot, end)
        near = gap < 1.0 or (gap < 2.5 and body.room(body.heading_to(end[:2]), gap) > 0.9 * gap)
        return (True, "seen") if near or seen() else None

    ok, reason = yield from travel(body, Trip(end, over, shoot, route=route))
    facing = 0.0
    while ok and not seen() and facing < GLANCE and "turn" in body.profile.motion.controls:
        heading = body.heading_to(wall[:2])
        facing += body.elapsed * (1 if abs(wrap(heading - body.pose.yaw)) < 25 else 0.15)
        yield body.steer(face=heading)
    world.inspected[wall.patches] = 1.0
    return ok, reason


def see_past(body: Body, route: Route, shoot: Shoot, avoid: str | None) -> Steps:
    """Follow a route to a frontier until that is one no longer. If it still is at its end, look round."""
    edge, motion, notes = end_of(route), body.profile.motion, body.notes
    close = SHY if body.gait.wary else max(0.4, 0.35 * motion.speed * motion.lag)

    def seen() -> bool:
        return unseen_at(body.map.floors.columns, *edge, body.firm) < LEAST_UNSEEN

    def over() -> Result | None:
        if seen():
            return True, "seen"
        return (False, "dead end") if math.dist(body.spot, edge) < close else None

    ok, reason = yield from travel(body, Trip(edge, over, shoot, avoid, route, curious=True, optional=True))
    if reason == "dead end":
        yield from _peer(body, edge, seen) if body.gait.wary else look_round(body, seen)
        ok, reason = (True, "seen") if seen() else (ok, reason)
    again = (place := tuple(round(2 * axis) for axis in edge)) in notes.cleared
    cut = reason == "no route" and not body.perception.profile.depth  # guessed walls come and go
    if cut or (ok and len(route.points) > FAR_POINTS):
        notes.cleared.add(place)
    if again or not (ok or cut):
        body.map.dead_ends.append(edge)
    return ok, reason


def _peer(body: Body, edge: Spot, enough: Callable[[], bool]) -> Generator[Controls, None, bool]:
    for _ in range(round(GLANCE / body.elapsed)):
        if not enough():
            yield body.steer(face=body.heading_to(edge[:2]), pitch=DOWN)
    return True


def look_round(body: Body, enough: Callable[[], bool] = bool) -> Generator[Controls, None, bool]:
    """Turn on the spot to whatever is unknown and not hidden. Returns whether there was any."""
    ticks = 0
    while "turn" in body.profile.motion.controls and not enough() and (face := look_aside(body)) is not None:
        yield body.steer(face=face)
        if (ticks := ticks + 1) * body.elapsed * body.profile.motion.turn_rate > 400:
            break
    return ticks > 0


def find_frontier(body: Body, wish: Wish) -> Generator[Controls, None, Route | None]:
    """Before it believes that there is none, it looks round, and doubts what blocks the way that it came."""
    route = yield from find_route(body, wish, just_ahead(body))
    if not route and ((yield from look_round(body)) or doubt_map(body)):
        route = yield from find_route(body, wish)
    return route


def just_ahead(body: Body) -> Spot:
    """Searching from here favours what lies ahead, which saves turning."""
    motion, yaw = body.profile.motion, body.pose.yaw
    room = body.room(yaw, min(motion.speed * 63 / motion.turn_rate, 1.8)) - 0.3
    floor = floor_along(body.map.floors.columns, body.spot, *body.along(yaw, max(room, 0.0)))[0]
    return (*body.along(yaw, floor), body.spot[2])
