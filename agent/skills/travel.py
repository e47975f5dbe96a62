"""Getting to places over the map."""

import math
from collections.abc import Callable, Generator
from dataclasses import replace
from typing import Any

import numpy as np

from ...contract import Controls
from ...contract.things import wrap
from ...vision.routes import TO_FRONTIER, TO_OPENING, TO_PLACE, TO_STALE, Search, is_frontier, look_ahead
from .body import Body, Point
from .registry import Result, Steps, skill
from .retracing import retrace, trace_ahead
from .running import Shoot, run_at

PATIENCE = 2.5
"""Seconds without getting further along a route."""
STALE_SECONDS = 20.0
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
        lost = thing and (thing.gone or thing not in body.perception.memory.things) and math.dist(body.here, place) > 1
        return (False, "gone") if lost else None

    return (yield from travel(body, place, over, shoot))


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

    def over() -> Result | None:
        nonlocal reading
        before, reading = reading, getattr(body.percepts, gauge) if gauge else None
        distance = math.dist(body.here, place)
        if distance < 3 * reach and before is not None and reading is not None and reading > before:
            return True, "collected"
        if distance < 0.6 * reach:
            return (False, "gone") if gauge else (True, "collected")
        return (False, "gone") if thing and thing.gone and distance > 2 * reach else None

    ok, reason = yield from travel(body, place, over, shoot, avoid=avoid)
    if thing and reason in ("collected", "gone", "no route"):
        thing.gone = True
    return ok, reason


@skill(timeout=15)
def explore(body: Body, *, shoot: Shoot = False, avoid: str | None = None, beyond: float = 0.0) -> Steps:
    """Follows a trace, or goes to see past the known floor, `beyond` so many metres. Fails with "nothing left"."""
    if trace_ahead(body) is not None and (yield from retrace(body, shoot=shoot))[0]:
        return True, "retraced"
    grid = body.perception.grid
    for kind in (TO_OPENING, TO_FRONTIER):
        search = Search(grid, _just_ahead(body), kind, avoid=body.dead_ends, beyond=float(beyond))
        if (route := (yield from find_route(body, search))) is not None:
            break
    else:
        return False, "nothing left"
    edge, motion = (route[-1, 0], route[-1, 1]), body.profile.motion
    close = max(0.4, 0.35 * motion.speed * motion.lag)

    def over() -> Result | None:
        if not is_frontier(grid.layers, *edge, kind):
            return True, "seen"
        return (False, "dead end") if math.dist(body.here, edge) < close else None

    ok, reason = yield from travel(body, edge, over, shoot, route, avoid)
    side = math.copysign(1, body.looked_round or wrap(body.heading_to(edge) - body.pose.yaw))
    while reason == "dead end" and abs(body.looked_round) < 300:
        body.looked_round += side * motion.turn_rate * body.elapsed
        yield body.steer(face=body.pose.yaw + 90 * side)
        ok, reason = (ok, reason) if is_frontier(grid.layers, *edge, kind) else (True, "seen")
    body.looked_round = 0.0
    if not ok:
        body.dead_ends.append(edge)
    return ok, reason


@skill(timeout=20)
def patrol(body: Body, *, shoot: Shoot = False) -> Steps:
    """Goes to look at the nearest floor that it has not seen for a while, or at any if all is fresh."""
    grid, now = body.perception.grid, body.perception.frames
    for before in (max(now - round(STALE_SECONDS / body.elapsed), 1), now - 1, now + 1):
        if (
            route := (yield from find_route(body, Search(grid, _just_ahead(body), TO_STALE, before=before, beyond=4.0)))
        ) is not None:
            break
    else:
        body.dead_ends.clear()
        return False, "nowhere to go"
    place = (route[-1, 0], route[-1, 1])
    return (
        yield from travel(
            body, place, lambda: (True, "arrived") if math.dist(body.here, place) < 1.5 else None, shoot, route
        )
    )


def thing_at(body: Body, target: Any, place: Point) -> Any:
    kind = target.get("kind") if isinstance(target, dict) else target
    things = [
        t for t in body.perception.memory.things if t.kind == kind != "enemy" and math.dist((t.x, t.y), place) < 0.9
    ]
    return min(things, key=lambda t: (t.gone, math.dist((t.x, t.y), place)), default=None)


def _just_ahead(body: Body) -> Point:
    """Searching from here favours what lies ahead, which saves turning."""
    most = body.profile.motion.speed * 63 / body.profile.motion.turn_rate
    room = body.room(body.pose.yaw, most) - 0.3
    while room > 0 and body.perception.grid.evidence_at(*body.along(body.pose.yaw, room)) >= 0:
        room -= 0.25
    return body.along(body.pose.yaw, max(room, 0.0))


def find_route(body: Body, search: Search) -> Generator[Controls, None, np.ndarray | None]:
    """Spread a search over as many ticks as it needs, keeping up speed for the first few."""
    for tick in range(1 << 30):
        if search.advance():
            break
        yield replace(body.sent, turn=0.0, look=0.0, fire=False) if tick < 4 else body.steer()
    return search.route()


def travel(
    body: Body,
    place: Point,
    over: Callable[[], Result | None],
    shoot: Shoot,
    route: np.ndarray | None = None,
    avoid: str | None = None,
) -> Steps:
    """Follow a route to a place, finding another when it is cut, until `over` gives a result."""
    done, waited, nearest = 0, 0.0, math.inf
    while not (result := over()):
        if route is None:
            route, done = (yield from find_route(body, Search(body.perception.grid, body.here, TO_PLACE, place))), 0
            if route is None:
                return False, "no route"
        done, ahead, cut = look_ahead(body.perception.grid.layers, route, done, *body.here, body.profile.view.solid)
        left = len(route) - done
        nearest, waited = (left, 0.0) if left < nearest or left > nearest + 12 else (nearest, waited + body.elapsed)
        if waited > PATIENCE:
            return False, "blocked"
        body.route = route[done:]
        if ahead == len(route) - 1 and math.dist(body.here, place) < 0.7:
            yield body.approach(place)
        else:
            yield run_at(body, place if ahead == len(route) - 1 else (route[ahead, 0], route[ahead, 1]), shoot, avoid)
        if cut or math.dist(body.here, route[done]) > 2.0:
            route = None
    return result
