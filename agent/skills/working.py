"""Going to one lead and trying it: a key, a sign, a door, a switch, a lift, a teleport, a ledge or a gap."""

import math
from collections.abc import Generator
from dataclasses import replace
from typing import Any

from ...contract import Controls
from ...contract.things import FIXTURES, wrap
from ...navigation.distances import stand_for
from ...navigation.doubts import clear_trail
from ...navigation.gaps import find_gaps
from ...navigation.routes import Route, Wish
from ...world.atlas import STAND_OFF, link_through
from ...world.floors import mark_floor
from ...world.links import DOOR, DROP, LIFT, TELEPORT, WALK, Link, Tries
from ...world.things import Thing
from . import leads
from .body import Body
from .crossing import cross
from .exploring import look_round
from .pushing import SWITCH, Attempt, goes_on, press_around, push
from .registry import Result, Steps
from .running import Shoot
from .trips import Trip, search_for, travel

NEAR = 1.3
"""Metres from its standing place at which a fixture's own manoeuvre takes over."""
MISSED = 0.5
"""Metres by which a fixture may turn out to lie elsewhere, and still have been pushed."""
EVIDENT = 0.65
"""The sureness from which a switch has worked if anything at all answers."""
SIZING_UP, TWINS = 0.25, 3.0
"""Seconds of looking at a fixture; and metres within which one in view is the same."""


def seek_gaps(body: Body) -> Generator[Controls, None, None]:
    notes, flood = body.notes, (yield from search_for(body, Wish()))
    tried, found = [gap for gap in notes.gaps if gap.tries.count], find_gaps(body.map.floors.columns, flood.reached)
    notes.gaps = tried + [gap for gap in found if not any(gap.is_at(other, 0.6) for other in tried)]
    notes.gaps_at = body.percepts.time


def try_lead(body: Body, thing: Thing, route: Route, shoot: Shoot) -> Steps:
    world, goal, locked = body.map, tuple(route.points[-1].tolist()), leads.is_locked(body.map, thing)

    def over() -> Result | None:
        if thing.refuted or thing.gone or (leads.is_locked(world, thing) and not locked):
            return False, "gone"
        gap = min(math.dist(body.spot, goal), math.dist(body.spot, stand_for(thing)))
        return (True, "arrived") if gap < NEAR + {TELEPORT: 0.3, "exit": 2.0}.get(thing.kind, 0.0) else None

    taken = thing.tries.successes
    body.notes.pursuing = "plain wall" if thing in body.notes.panels else "gap" if thing.kind == WALK else thing.kind
    ok, reason = yield from travel(body, Trip(goal, over, shoot, route=route, curious=True))
    if not ok and thing.kind == TELEPORT and thing.tries.successes > taken:
        return True, "opened"
    if ok and thing.id and thing.kind in (DOOR, SWITCH) and not body.perception.profile.depth:
        yield from _size_up(body, thing)
    aimed_at, worked = thing.spot, (yield from _work(body, thing)) if ok else None
    if worked is False and math.dist(aimed_at[:2], thing.spot[:2]) > MISSED:
        worked = yield from _work(body, thing)  # from in front, it has turned out to be elsewhere
    if not worked and reason != "gone":
        body.notes.fruitless += [(thing.spot, world.keyed)] * (1 if ok else 2)
    if worked is None:
        thing.missed += reason != "gone"
        if thing.missed % 2 == 0 and reason != "gone":  # twice it could not even be tried
            thing.tries.note(False, world.era)
        return False, "blocked" if ok else reason
    for guesses in (body.notes.panels, body.notes.gaps):
        if worked and thing.kind in (DOOR, LIFT) and thing in guesses:
            guesses.remove(thing)
            world.things.adopt(thing)
    if worked:
        world.dead_ends[:] = [spot for spot in world.dead_ends if math.dist(spot, thing.spot) > 4]
    return (True, "opened") if worked else (False, "solid")


def _size_up(body: Body, thing: Thing) -> Generator[Controls, None, None]:
    """Guesses from afar and at a slant misplace a fixture, and may make two of it. A look from the front settles it."""
    since, facing = body.percepts.time, 0.0
    while facing < SIZING_UP and body.percepts.time < since + 4 * SIZING_UP:
        heading = body.heading_to(thing.spot[:2])
        facing += body.elapsed * (abs(wrap(heading - body.pose.yaw)) < 15)
        yield body.approach(thing.before(2 * STAND_OFF)[:2], heading)
    shown = [t for t in body.map.things.present(thing.kind) if (t.seen_at or 0) > body.percepts.time - SIZING_UP]
    other = min(shown, key=lambda t: math.dist(t.spot, thing.spot), default=thing)
    if math.dist(other.spot, thing.spot) < TWINS:
        thing.x, thing.y, thing.facing = other.x, other.y, other.facing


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
        yield from seek_gaps(body)
        for sign in {thing, *world.things.present("exit")}:
            if math.dist(sign.spot, thing.spot) < 2 * leads.BY_THE_SIGN:
                sign.tries.note(True, world.era)
        return True
    if thing.kind == TELEPORT:
        if (worked := (yield from cross(body, Link(TELEPORT, thing.spot, thing.spot, thing.tries)))) is False:
            mark_floor(world.floors.columns, *thing.spot, thing.width / 2 + 0.5, 0.0)
        return worked
    if thing.kind == WALK:
        squeeze = Link(WALK, thing.before(0.5), thing.before(-thing.weight - 0.5), thing.tries)
        if worked := (yield from cross(body, squeeze)):
            clear_trail(world)
        return worked
    if thing.kind == DROP:
        return (yield from cross(body, Link(DROP, thing.spot, (*thing.before(2.0)[:2], math.nan), thing.tries)))
    return (yield from _press(body, thing))


def _press(body: Body, thing: Thing) -> Attempt:
    """Whatever it was taken for, it may be a door, a lift or a switch, and may lie a little to one side."""
    world, stir, pushed_at = body.map, body.perception.stir, body.notes.pushed_at
    twins = [thing, *(other for other in world.things.present() if other is not thing and _one_face(thing, other))]
    ways = [other for other in twins if other.kind in (DOOR, LIFT) and (other is thing or not other.tries.count)]
    way = max(ways, key=lambda other: (other.kind == LIFT, other is thing), default=None)
    link = link_through(way) if way else replace(link_through(thing), kind=SWITCH)
    worked = yield from (cross if way else push)(body, link)
    if worked is None:
        return None
    answered = stir.answered if body.notes.pushed_at > pushed_at else False
    aside = not answered and (not way or (not worked and way.tries.count <= 2)) and thing not in body.notes.panels
    if aside:
        yield from press_around(body, link)
        answered = stir.answered
    if answered and (aside or not way) and (yield from goes_on(body)):
        way = way or replace(thing, id=0, kind=DOOR, tries=Tries())
        if (worked := (yield from cross(body, link_through(way)))) and way not in twins:
            way = world.things.adopt(way)
    if way and worked and way.kind == DOOR and body.spot[2] > way.z + 2 * body.profile.motion.step_height:
        world.things.adopt(replace(way, id=0, kind=LIFT, species=None, tries=replace(way.tries)))
        way.tries.note(True, world.era)  # it was a lift, and is no lead as a door
    for other in (other for other in ways if other is not way):
        other.tries.note(False, world.era)
    switches = [other for other in twins if other.kind == SWITCH]
    evident = any(switch.id and switch.sureness > EVIDENT for switch in switches)  # then a lamp may blink as well
    flipped = bool(switches) if answered is None else answered and (stir.flipped or evident)
    flipped = flipped and not (way and worked)
    if flipped and not any(switch.tries.successes for switch in switches):
        world.era, body.notes.sweep_from = world.era + 1, world.frame
        body.notes.switched = (body.percepts.time, len(world.floors.patches))
        switches = switches or [world.things.adopt(replace(thing, id=0, kind=SWITCH, species=None, tries=Tries()))]
    for switch in switches:
        switch.tries.note(flipped or bool(way and worked), world.era)
    return bool(worked) if thing in ways else flipped or bool(way and worked)


def _one_face(thing: Thing, other: Thing) -> bool:
    """One push serves both: the eye cannot always tell a door from a switch."""
    beside = other.kind in FIXTURES and math.dist(thing.spot, other.spot) < 1.0
    return beside and math.cos(thing.facing - other.facing) > 0.7
