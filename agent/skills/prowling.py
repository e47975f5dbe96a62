"""Making the rounds of a level in search of an opponent."""

import math
from collections.abc import Generator
from functools import partial

import numpy as np

from ...contract import Controls
from ...navigation import rounds as r
from ...navigation.ground import LEAST_UNSEEN, MOST_UNSEEN
from ...navigation.leaps import find_leaps
from ...navigation.routes import Errand, Route, Search, Wish
from ...world.geometry import Spot
from ...world.links import DROP, JUMP, TELEPORT, Link
from ...world.things import Thing
from .body import Body
from .exploring import end_of, find_frontier, just_ahead, look_in, see_past
from .registry import Steps, skill
from .running import Shoot
from .trips import Trip, find_route, search_for, travel
from .working import try_lead

STALE_SECONDS, START, DROPS = 12.0, 20.0, 0.4
"""After which anyone may be anywhere; metres added to every way; and the share of their cost that drops have."""
FRONTIER, CARRIER, NOOK, UNTRODDEN = 220.0, 110.0, 45.0, 12.0
"""What each is worth, in square metres of stale floor. The last two may hold a door, a lift or a missed pad."""
LONELY, ALONE = 10.0, 15.0
"""Seconds without an enemy: after which it tries nooks; and that add as much again to the worth of those and pads."""
KNOCKING, RISING = 0.3, 1.5
"""Seconds that it pushes at the end of a nook; and metres a second that tell a lift."""
FRESH, BEYOND, LEAST_WAY = 0.2, 0.5, 7.0
"""The share of a fresh view that counts, and of the view from a frontier; and metres under which no way is chosen."""
BOREDOM, TIRING = 45.0, 4.0
"""Seconds back that it minds having been somewhere with no one to see; and the seconds there that halve its worth."""
HAUNT, LURE, LURES = 9.0, 0.2, ("weapon", "armor", "powerup")
"""Metres round a pickup that players want, or where one was seen; and the share that each adds to the worth."""
HOT, HOT_SECONDS, FLEEING = 4.0, 5.0, 3.0
"""Round an enemy that was just lost: the worth that is added, and how soon floor is stale. Then the metres a second
by which that circle grows."""
RESOLVE = 1.4
"""The factor in favour of where it was going."""


@skill(timeout=8)
def prowl(body: Body, *, shoot: Shoot = False) -> Steps:
    """Goes where it will see most for the way: unknown or stale floor, pads and teleports, and players' haunts."""
    world, notes = body.map, body.notes
    yield from _ride(body)
    flood = yield from search_for(body, Wish(drops=DROPS), just_ahead(body))
    _add_leaps(body, flood)
    quarry, alone = _quarry(body), _alone(body)
    frames = (HOT_SECONDS if quarry else STALE_SECONDS) / body.elapsed
    table = r.prospects(world.floors.columns, flood.reached, flood.costs, world.frame, frames)
    gains = _worth(body, table) / (table[:, r.COST] + START)
    carriers = [pad for pad in world.things.present(TELEPORT) if pad.sightings and not pad.tries.count]
    ways = flood.lengths_to(np.reshape([pad.spot for pad in carriers], (-1, 3)), 2.0).tolist()
    leads = [(CARRIER * pad.sureness / (way + START), pad) for pad, way in zip(carriers, ways, strict=True) if way >= 0]
    gain, pad = max(leads, key=lambda lead: lead[0], default=(0.0, None))
    nook, promise = _best_nook(body, flood) if alone > LONELY else (None, 0.0)
    promise *= promise > gains[table[:, r.UNSEEN] > 0].max(initial=0)
    if max(gain, promise) * (1 + alone / ALONE) > gains.max(initial=0):
        if pad and gain >= promise:
            return (yield from _try(body, pad, shoot))
        if nook is not None:
            return (yield from _knock(body, flood.route_to(int(nook[r.NODE])), math.degrees(nook[-1]), shoot))
    if not gains.any():
        notes.shores += [body.here] * body.profile.motion.swims  # it has come ashore in a dead end
        route = yield from find_frontier(body, Wish(frontier=0.0))
        return (yield from see_past(body, route, shoot, None)) if route else (False, "nowhere to go")
    best = table[gains.argmax()]
    route, notes.bound_for = flood.route_to(int(best[r.NODE])), (best[r.X], best[r.Y], best[r.Z])
    if best[r.UNSEEN]:
        return (yield from see_past(body, route, shoot, None))
    ok, reason = yield from look_in(body, route, shoot)
    if reason == "blocked":
        notes.failed.append(notes.bound_for)
    return ok, reason


def _alone(body: Body) -> float:
    """Seconds of this life since it saw an enemy run, up to `BOREDOM`."""
    first = body.knowledge.mental.ago(BOREDOM)
    return body.percepts.time - max(body.map.met_at, first.percepts.time) if first else 0.0


def _add_leaps(body: Body, flood: Search) -> None:
    motion = body.profile.motion
    for x, y, z, *end in find_leaps(body.map.floors.columns, flood.reached, float(motion.safe_drop)).tolist():
        link = Link(JUMP if end[2] > z - motion.step_height else DROP, (x, y, z), (end[0], end[1], end[2]))
        if link.is_within(motion):
            body.map.add_link(link)


def _best_nook(body: Body, flood: Search) -> tuple[np.ndarray | None, float]:
    """One that it has not been in, and its worth for the way."""
    table = r.nooks(body.map.floors.columns, flood.reached, flood.costs)
    table = table[_near(table, body.map.trail[:-12] + body.notes.knocked, 2.2) == 0]
    gains = NOOK / (table[:, r.COST] + START)
    return (table[gains.argmax()], float(gains.max())) if len(table) else (None, 0.0)


def _knock(body: Body, route: Route, outwards: float, shoot: Shoot) -> Steps:
    """Doors open and lifts rise for whoever comes up to them. It backs in, since a near wall is blinding."""
    end = end_of(route)
    trip = Trip(end, lambda: (True, "arrived") if math.dist(body.spot, end) < 1.2 else None, shoot, route=route)
    ok, reason = yield from travel(body, trip)
    body.notes.knocked.append(end)
    for _ in range(round(KNOCKING / body.elapsed) * ok):
        yield body.steer(outwards + 180, body.profile.motion.speed / 2, outwards)
    return ok, reason


def _ride(body: Body) -> Generator[Controls, None, None]:
    """Stay on a lift until it stops."""
    while (then := body.knowledge.mental.ago(0.2)) and not body.perception.journeys.flying:
        rise, run = body.percepts.height - then.percepts.height, math.dist(body.here, then.percepts.pose[:2])
        if rise < max(0.2 * RISING, run):
            break
        yield body.steer(face=body.pose.yaw + 30)


def _try(body: Body, pad: Thing, shoot: Shoot) -> Steps:
    if route := (yield from find_route(body, Wish(errands=[Errand(pad.spot, 0.0, 2.0)], drops=DROPS))):
        return (yield from try_lead(body, pad, route, shoot))
    pad.tries.note(False, body.map.era)
    return False, "no route"


def _quarry(body: Body) -> Thing | None:
    """An enemy that was lost a moment ago, and is no statue."""
    lost = (enemy for enemy in body.map.things.present("enemy") if enemy.has_run)
    return max(lost, key=lambda enemy: enemy.seen_at or 0.0, default=None)


def _near(table: np.ndarray, spots: list[Spot], metres: float) -> np.ndarray:
    """How many of them lie by each row's place."""
    apart = (table[:, None, :3] - np.reshape(spots, (-1, 3))) * (1, 1, 2)
    return ((apart**2).sum(axis=2) < metres**2).sum(axis=1)


def _worth(body: Body, table: np.ndarray) -> np.ndarray:
    world, notes, frontier = body.map, body.notes, table[:, r.UNSEEN] > 0
    near = partial(_near, table)
    haunts = [thing.spot for thing in world.things.all if thing.kind in LURES] + world.haunts
    view = (table[:, r.STALE] + FRESH * table[:, r.VIEW]) * (1 + LURE * np.minimum(near(haunts, HAUNT), 6))
    trodden = near(world.trail[-3000:-12:3], 2.5)
    view += UNTRODDEN * (trodden == 0)
    steps = (body.knowledge.mental.ago(ago) for ago in range(int(_alone(body))))
    view /= 1 + near([(*then.percepts.pose[:2], then.percepts.height) for then in steps if then], HAUNT) / TIRING
    unseen = (FRONTIER + BEYOND * table[:, r.VIEW]) * (table[:, r.UNSEEN] / MOST_UNSEEN) ** 2
    worth = np.where(
        frontier, unseen * 0.5 ** (trodden + 2 * near(world.dead_ends, 3.0)), view * (table[:, r.COST] > LEAST_WAY)
    )
    worth *= (~frontier | (table[:, r.UNSEEN] > LEAST_UNSEEN)) * 0.3 ** near(notes.failed[-12:], 4.0)
    if quarry := _quarry(body):
        worth *= 1 + HOT * near([quarry.spot], HAUNT + FLEEING * (body.percepts.time - (quarry.seen_at or 0.0)))
    return worth * RESOLVE ** near([notes.bound_for], 5.0)
