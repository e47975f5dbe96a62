"""Getting on through a level: by its doors, switches, lifts and teleports."""

import math
from collections.abc import Generator
from typing import Any

from ...contract import Controls
from ...contract.things import FIXTURES
from ...navigation.doubts import clear_trail, start_over
from ...navigation.ground import give_up_on
from ...navigation.routes import FRONTIER, STALE, Errand, Route, Wish
from ...world.floors import CELL, forget_felt
from ...world.links import DOOR, DROP, TELEPORT
from . import leads
from .body import Body
from .crossing import step_off
from .exploring import end_of, find_frontier, inspect, look_in, look_round, see_past
from .notes import Headway, Notes
from .pushing import SWITCH
from .registry import Result, Steps, skill
from .running import Shoot
from .travel import thing_at
from .trips import find_route, forget_here, go_back
from .working import seek_gaps, try_lead

HOPELESS = 500.0
"""A price so high that the map is likelier to be wrong than the lead right."""
WIDELY, SHUT_IN = 2.0, 8.0
"""By which prices are multiplied once nothing is likely; and metres within which it is walled in at one place."""
OFF_THE_WAY = 110.0
"""The cost of a frontier from which a search for what a switch opened comes first."""
GAP_SECONDS, LAST_LOOKS = 15.0, 3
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
    return (yield from try_lead(body, thing, route, shoot)) if route else (False, "no route")


@skill(timeout=30)
def open_door(body: Body, *, shoot: Shoot = False) -> Steps:
    """Pushes the likeliest untried door or switch. Succeeds if it gives way; else "solid" or "nothing left"."""
    for find in (
        lambda: leads.likely(body.map),
        lambda: leads.glimpsed(body.map) + leads.unlikely(body.map, body.notes),
    ):
        found = [
            lead for lead in find() if lead.thing.kind in (DOOR, SWITCH) and lead.thing.tries.hopeful(body.map.era)
        ]
        found = [lead for lead in found if lead.thing.kind == DOOR or not lead.thing.tries.count]
        if found and (route := (yield from find_route(body, Wish(errands=[lead.errand for lead in found])))):
            return (yield from try_lead(body, found[route.goal].thing, route, shoot))
    yield body.steer()
    return False, "nothing left"


@skill(timeout=30)
def advance(body: Body, *, shoot: Shoot = False) -> Steps:
    """Goes to the likeliest key, switch, door, frontier, lift or teleport; then to what it may have missed."""
    yield from step_off(body)
    if body.notes.headway.has_stalled(body.map, body.percepts.time):
        yield from _start_over(body)
    world, notes, found = body.map, body.notes, leads.likely(body.map)
    if (first := leads.pressing(world, found)) and (route := (yield from _insist(body, first))):
        return (yield from try_lead(body, first[route.goal].thing, route, shoot))
    found += leads.glimpsed(world) + leads.ledges(world)
    found += [lead for lead in leads.through_gaps(world, notes) if lead.price < leads.GAP]
    recesses = leads.bare_walls(world, notes, leads.RECESS) if body.profile.motion.use_shows else []
    later, priced = found, leads.wearied(world, notes, found + recesses)
    found = leads.within_reach(world, [lead for lead in priced if lead.is_likely])
    unseen = leads.unseen_walls(world, notes)
    walls = [look for look in unseen if look.price < leads.RECESS]
    wish = Wish(errands=_errands(found, walls), frontier=leads.FRONTIER, drops=2.0)
    route, stale = (yield from find_frontier(body, wish)), leads.stale_price(world, notes, body.percepts.time)
    if stale < leads.DOUBTFUL and (not route or route.cost > (OFF_THE_WAY if route.goal == FRONTIER else stale)):
        route = yield from find_route(body, wish._replace(stale_before=notes.sweep_from, stale=stale))
    kind = found[route.goal].thing.kind if route and 0 <= route.goal < len(found) else None
    leaving = route and (_leads_away(route) or kind == TELEPORT)
    if (
        leaving
        and notes.last_looks < LAST_LOOKS
        and (looked := (yield from _before_leaving(body, priced, unseen, shoot)))
    ):
        return looked
    notes.last_looks *= bool(leaving)
    if not route or not leads.is_worth(route):
        if body.percepts.time > notes.gaps_at + GAP_SECONDS:
            yield from seek_gaps(body)
        found = leads.within_reach(world, later + leads.unlikely(world, notes) + leads.through_gaps(world, notes))
        found, walls = leads.wearied(world, notes, found), unseen
        route = yield from _search_widely(body, _errands(found, walls), stale)
    if not route or (route.cost > HOPELESS + len(route.points) and body.percepts.time > notes.erased_at + GAP_SECONDS):
        yield from _break_out(body)
        return False, "nothing left"
    notes.pursuing = "frontier" if route.goal == FRONTIER else "second look"
    if route.goal == FRONTIER:
        return (yield from see_past(body, route, shoot, None))
    if route.goal >= len(found):
        notes.pursuing = "unseen wall"
        return (yield from inspect(body, walls[route.goal - len(found)].wall, route, shoot))
    if route.goal != STALE:
        return (yield from try_lead(body, found[route.goal].thing, route, shoot))
    ok, reason = yield from look_in(body, route, shoot, notes.sweep_from)
    give_up_on(world.floors.columns, *end_of(route), world.frame)
    return ok, reason


def _errands(found: list[leads.Lead], walls: list[leads.Look]) -> list[Errand]:
    return [*(lead.errand for lead in found), *(look.errand for look in walls)]


def _search_widely(body: Body, errands: list[Errand], stale: float) -> Generator[Controls, None, Route | None]:
    """Among the unlikely, price counts for more, or the body would try all of one room before the next."""
    notes, dearer = body.notes, [errand._replace(price=WIDELY * errand.price) for errand in errands]
    notes.sweep_from = notes.sweep_from or body.map.frame
    wish = Wish(errands=dearer, frontier=WIDELY * leads.FRONTIER, stale_before=notes.sweep_from, stale=WIDELY * stale)
    route = yield from find_route(body, wish)
    if not route or (route.goal >= 0 and errands[route.goal].price > leads.AFRESH + 60 * notes.rounds):
        _begin_afresh(body, closer=bool(route))
    return route


def _break_out(body: Body) -> Generator[Controls, None, None]:
    """The map has the body walled in, so what it says of this place is wrong. If it says so again, go back blindly."""
    again = math.dist(body.spot, body.notes.walled_in) < SHUT_IN
    body.notes.walled_in = body.spot
    forget_here(body)
    if again:
        yield from go_back(body, 1.5 * SHUT_IN)


def _insist(body: Body, found: list[leads.Lead]) -> Generator[Controls, None, Route | None]:
    """The body has been at each, so if the map has no way there, it is doubted."""
    wish = Wish(errands=[lead.errand for lead in found])
    if (route := (yield from find_route(body, wish))) or body.percepts.time < body.notes.insisted_at + GAP_SECONDS:
        return route
    body.notes.insisted_at = body.percepts.time
    return (yield from find_route(body, wish)) if clear_trail(body.map) else None


def _leads_away(route: Route) -> bool:
    return len(route.points) * CELL > FAR or any(link.kind in (TELEPORT, DROP) for link in route.links.values())


def _before_leaving(
    body: Body, found: list[leads.Lead], walls: list[leads.Look], shoot: Shoot
) -> Generator[Controls, None, Result | None]:
    """A doubtful lead, or a wall that was never seen well, is soon tried now, and a long way back later.

    A drop is left alone, since there may be no way back at all.
    """
    world, notes = body.map, body.notes
    found = [lead for lead in found if math.dist(lead.thing.spot[:2], body.here) < NEARBY]
    found = leads.within_reach(world, [k for k in found if k.price <= leads.DOUBTFUL and k.thing.kind != DROP])
    walls = [look for look in walls if math.dist(look.wall[:2], body.here) < NEARBY]
    errands = [errand._replace(price=max(errand.price - leads.RECESS, 0) / 3) for errand in _errands(found, walls)]
    route = (yield from find_route(body, Wish(errands=errands, most=NEARBY + 8))) if errands else None
    if not route:
        return None
    notes.pursuing, notes.last_looks = "last look", notes.last_looks + 1
    if route.goal < len(found):
        return (yield from try_lead(body, found[route.goal].thing, route, shoot))
    return (yield from inspect(body, walls[route.goal - len(found)].wall, route, shoot))


def _begin_afresh(body: Body, closer: bool) -> None:
    """What stopped the body may have been chance. Being shut in a lift is no reason to look `closer` at every wall."""
    world, notes = body.map, body.notes
    world.dead_ends.clear()
    forget_felt(world.floors.columns)
    notes.sweep_from = world.frame
    if closer:
        world.inspected[:] *= not notes.rounds
        notes.rounds = min(notes.rounds + 1, 4)


def _start_over(body: Body) -> Generator[Controls, None, None]:
    """A level is soon explored anew, and a map that has slipped may hide the way on for ever."""
    start_over(body.map)
    old, tried = body.notes, [panel for panel in body.notes.panels if panel.tries.count]
    headway = Headway(1.5 * old.headway.patience)
    body.notes = Notes(pursuing="a new start", journeys=old.journeys, panels=tried, headway=headway)
    yield from look_round(body)
