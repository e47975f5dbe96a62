"""Getting on through a level: by its doors, switches, lifts and teleports."""

import math
from collections.abc import Generator
from dataclasses import replace
from typing import Any

from ...contract import Controls
from ...contract.things import FIXTURES
from ...navigation.distances import stand_for
from ...navigation.doubts import clear_trail
from ...navigation.gaps import find_gaps
from ...navigation.panels import uninspected
from ...navigation.routes import FRONTIER, STALE, Route, Wish
from ...world.atlas import link_through
from ...world.floors import CELL, forget_felt, mark_floor
from ...world.levels import erase
from ...world.links import DOOR, DROP, LIFT, TELEPORT, WALK, Link
from ...world.things import Thing
from . import leads
from .body import Body
from .crossing import SWITCH, cross, press_around, push
from .exploring import find_frontier, inspect, look_in, look_round, see_past
from .registry import Result, Steps, skill
from .running import Shoot
from .travel import thing_at
from .trips import Trip, find_route, search_for, travel

NEAR = 1.3
"""Metres from its standing place at which a fixture's own manoeuvre takes over."""
DOUBTED, MISSED = 3.0, 0.5
GAP_SECONDS, LAST_LOOKS = 15.0, 2
FAR, NEARBY = 30.0, 12.0
"""Metres of route that lead away from a place; and of the place itself."""


@skill()
def use(body: Body) -> Steps:
    """Presses the use key for one tick."""
    yield Controls(use=True)
    return True, "done"


@skill(timeout=40)
def operate(body: Body, target: Any, *, shoot: Shoot = False) -> Steps:
    """Takes a door, a lift or a teleport, or presses a switch. Fails with "solid", or as `goto` does."""
    thing = (place := body.locate(target)) and thing_at(body, target, place)
    if not thing or thing.kind not in FIXTURES:
        return False, "no target"
    route = yield from find_route(body, Wish(errands=[leads.Lead(thing, 0.0).errand]))
    return (yield from _try(body, thing, route, shoot)) if route else (False, "no route")


@skill(timeout=30)
def open_door(body: Body, *, shoot: Shoot = False) -> Steps:
    """Pushes the likeliest untried door or switch. Succeeds if it gives way; else "solid" or "nothing left"."""
    for find in (lambda: leads.likely(body.map), lambda: leads.unlikely(body.map, body.notes)):
        found = [
            lead for lead in find() if lead.thing.kind in (DOOR, SWITCH) and lead.thing.tries.hopeful(body.map.era)
        ]
        found = [lead for lead in found if lead.thing.kind == DOOR or not lead.thing.tries.count]
        if found and (route := (yield from find_route(body, Wish(errands=[lead.errand for lead in found])))):
            return (yield from _try(body, found[route.goal].thing, route, shoot))
    yield body.steer()
    return False, "nothing left"


@skill(timeout=30)
def advance(body: Body, *, shoot: Shoot = False) -> Steps:
    """Goes to the likeliest key, switch, door, frontier, lift or teleport; then to what it may have missed."""
    world, notes, found = body.map, body.notes, leads.likely(body.map)
    found += [lead for lead in leads.through_gaps(world, notes) if lead.price < leads.GAP]
    wish = Wish(errands=[lead.errand for lead in found], frontier=leads.FRONTIER, drops=2.0)
    route = yield from find_frontier(body, wish)
    leaving = route and (_leads_away(route) or (route.goal >= 0 and found[route.goal].thing.kind == TELEPORT))
    if leaving and notes.last_looks < LAST_LOOKS and (looked := (yield from _look_before_leaving(body, shoot))):
        return looked
    notes.last_looks *= bool(leaving)
    if not route or (route.goal >= 0 and found[route.goal].price > leads.DOUBTFUL):
        if body.percepts.time > notes.gaps_at + GAP_SECONDS:
            yield from _seek_gaps(body)
        found += leads.unlikely(world, notes) + leads.through_gaps(world, notes)
        walls = uninspected(world, notes.scrutiny)
        notes.sweep_from = notes.sweep_from or world.frame
        errands = [*(lead.errand for lead in found), *map(leads.look_at, walls)]
        wish = Wish(errands=errands, stale_before=notes.sweep_from, stale=leads.STALE, beyond=5.0)
        route = yield from find_route(body, wish)
        if not route or (route.goal >= 0 and errands[route.goal].price > leads.AFRESH * (1 + notes.rounds)):
            _begin_afresh(body)
    if not route:  # the map has the body walled in, so what it says of this place is wrong
        x, y = body.here
        erase(world.floors.columns, x - DOUBTED, y - DOUBTED, x + DOUBTED, y + DOUBTED, False)
        return False, "nothing left"
    notes.pursuing = "frontier" if route.goal == FRONTIER else "second look"
    if route.goal == FRONTIER:
        return (yield from see_past(body, route, shoot, None))
    if route.goal >= len(found):
        return (yield from inspect(body, walls[route.goal - len(found)], route, shoot))
    if route.goal != STALE:
        return (yield from _try(body, found[route.goal].thing, route, shoot))
    ok, reason = yield from look_in(body, route, shoot)
    world.dead_ends.append(tuple(route.points[-1].tolist()))
    return ok, reason


def _leads_away(route: Route) -> bool:
    return len(route.points) * CELL > FAR or any(link.kind in (TELEPORT, DROP) for link in route.links.values())


def _look_before_leaving(body: Body, shoot: Shoot) -> Generator[Controls, None, Result | None]:
    """A wall that was never seen well is soon looked at now, and a long way back later."""
    walls = [wall for wall in uninspected(body.map, body.notes.scrutiny) if math.dist(wall[:2], body.here) < NEARBY]
    errands = [leads.look_at(wall) for wall in walls]
    route = (yield from find_route(body, Wish(errands=errands, most=NEARBY + 8))) if walls else None
    if not route:
        return None
    body.notes.pursuing, body.notes.last_looks = "last look", body.notes.last_looks + 1
    return (yield from inspect(body, walls[route.goal], route, shoot))


def _seek_gaps(body: Body) -> Generator[Controls, None, None]:
    notes, flood = body.notes, (yield from search_for(body, Wish()))
    tried, found = [gap for gap in notes.gaps if gap.tries.count], find_gaps(body.map.floors.columns, flood.reached)
    notes.gaps = tried + [gap for gap in found if not any(gap.is_at(other, 0.6) for other in tried)]
    notes.gaps_at = body.percepts.time


def _begin_afresh(body: Body) -> None:
    """What stopped the body may have been chance, and what it looked at may have changed."""
    world, notes = body.map, body.notes
    world.dead_ends.clear()
    forget_felt(world.floors.columns)
    world.inspected[:] *= not notes.rounds
    notes.rounds, notes.sweep_from = min(notes.rounds + 1, 4), world.frame


def _try(body: Body, thing: Thing, route: Route, shoot: Shoot) -> Steps:
    world, goal, locked = body.map, tuple(route.points[-1].tolist()), leads.is_locked(body.map, thing)

    def over() -> Result | None:
        if thing.refuted or thing.gone or (leads.is_locked(world, thing) and not locked):
            return False, "gone"
        gap = min(math.dist(body.spot, goal), math.dist(body.spot, stand_for(thing)))
        return (True, "arrived") if gap < NEAR + {TELEPORT: 0.3, "exit": 2.0}.get(thing.kind, 0.0) else None

    body.notes.pursuing = "plain wall" if thing in body.notes.panels else "gap" if thing.kind == WALK else thing.kind
    ok, reason = yield from travel(body, Trip(goal, over, shoot, route=route, curious=True))
    aimed_at, worked = thing.spot, (yield from _work(body, thing)) if ok else None
    if worked is not None and (not worked or thing.kind == SWITCH) and math.dist(aimed_at[:2], thing.spot[:2]) > MISSED:
        worked = yield from _work(body, thing)  # from in front, it has turned out to be elsewhere
    if worked is None:
        thing.missed += reason != "gone"
        if thing.missed % 2 == 0 and reason != "gone":  # twice it could not even be tried
            thing.tries.note(False, world.era)
        return False, "blocked" if ok else reason
    if worked and thing.kind == DOOR and thing in body.notes.panels:
        body.notes.panels.remove(thing)
        world.things.adopt(thing)
    if worked:
        world.dead_ends[:] = [spot for spot in world.dead_ends if math.dist(spot, thing.spot) > 4]
    return (True, "opened") if worked else (False, "solid")


def _work(body: Body, thing: Thing) -> Any:
    world = body.map
    if thing.kind == "key":
        for _ in range(round(1.5 / body.elapsed)):
            if not thing.gone:
                yield body.approach((thing.x, thing.y), body.pose.yaw)
        thing.tries.note(thing.gone, world.era)
        return thing.gone
    if thing.kind == "exit":  # a sign, by which the way on will show
        yield from look_round(body)
        yield from _seek_gaps(body)
        for sign in {thing, *world.things.present("exit")}:
            if math.dist(sign.spot, thing.spot) < 2 * leads.BY_THE_SIGN:
                sign.tries.note(True, world.era)
        return True
    if thing.kind == TELEPORT:
        if (worked := (yield from cross(body, Link(TELEPORT, thing.spot, thing.spot, thing.tries)))) is False:
            mark_floor(world.floors.columns, *thing.spot, thing.width / 2 + 0.5, 0.0)
        return worked
    if thing.kind == WALK:
        way = Link(WALK, thing.before(0.5), thing.before(-thing.weight - 0.5), thing.tries)
        if worked := (yield from cross(body, way)):
            clear_trail(world)
        return worked
    if thing.kind == DROP:
        return (yield from cross(body, Link(DROP, thing.spot, (*thing.before(2.0)[:2], math.nan), thing.tries)))
    twins = [thing, *(other for other in world.things.present() if other is not thing and _one_face(thing, other))]
    ways = [other for other in twins if other.kind in (DOOR, LIFT) and (other is thing or not other.tries.count)]
    if way := max(ways, key=lambda other: (other.kind == LIFT, other is thing), default=None):
        worked = yield from cross(body, link_through(way))
        if worked and way.kind == DOOR and body.spot[2] > way.z + 2 * body.profile.motion.step_height:
            world.things.adopt(replace(way, id=0, kind=LIFT, species=None, tries=replace(way.tries)))
            way.tries.note(True, world.era)  # it was a lift, and is no lead as a door
        if worked is False and way.tries.count == 1:  # it may be a switch, or lie a little to one side
            yield from press_around(body, link_through(way))
        for other in (other for other in ways if other is not way and worked is not None):
            other.tries.note(False, world.era)
    else:
        worked = yield from push(body, replace(link_through(thing), kind=SWITCH))
        if worked:
            yield from press_around(body, link_through(thing))
    for switch in (other for other in twins if other.kind == SWITCH and worked is not None):
        if not (way and worked):
            world.era, body.notes.sweep_from = world.era + (not switch.tries.count), world.frame
        switch.tries.note(True, world.era)
    return worked if thing in ways or worked is None else True


def _one_face(thing: Thing, other: Thing) -> bool:
    """One push serves both: the eye cannot always tell a door from a switch."""
    beside = other.kind in FIXTURES and math.dist(thing.spot, other.spot) < 1.0
    return beside and math.cos(thing.facing - other.facing) > 0.7
