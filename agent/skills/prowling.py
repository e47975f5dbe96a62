"""Making the rounds of a level in search of an opponent."""

import numpy as np

from ...navigation import rounds as r
from ...navigation.ground import LEAST_UNSEEN, MOST_UNSEEN
from ...navigation.routes import Errand, Wish
from ...world.geometry import Spot
from ...world.links import TELEPORT
from ...world.things import Thing
from .body import Body
from .exploring import find_frontier, just_ahead, look_in, see_past
from .registry import Steps, skill
from .running import Shoot
from .trips import find_route, search_for
from .working import try_lead

STALE_SECONDS, START, DROPS = 12.0, 20.0, 0.4
"""After which anyone may be anywhere; metres added to every way; and the share of their cost that drops have."""
FRONTIER, CARRIER, UNTRODDEN = 220.0, 110.0, 12.0
"""What each is worth, in square metres of stale floor. An untrodden place may hold a lift, or a pad that was missed."""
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
    flood = yield from search_for(body, Wish(drops=DROPS), just_ahead(body))
    notes.met_at = (quarry.seen_at or 0.0) if (quarry := _quarry(body)) else notes.met_at
    frames = (HOT_SECONDS if quarry else STALE_SECONDS) / body.elapsed
    table = r.prospects(world.floors.columns, flood.reached, flood.costs, world.frame, frames)
    gains = _worth(body, table) / (table[:, r.COST] + START)
    carriers = [pad for pad in world.things.present(TELEPORT) if pad.sightings and not pad.tries.count]
    ways = flood.lengths_to(np.reshape([pad.spot for pad in carriers], (-1, 3)), 2.0).tolist()
    leads = [(CARRIER * pad.sureness / (way + START), pad) for pad, way in zip(carriers, ways, strict=True) if way >= 0]
    gain, pad = max(leads, key=lambda lead: lead[0], default=(0.0, None))
    if pad and gain > gains.max(initial=0):
        return (yield from _try(body, pad, shoot))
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


def _try(body: Body, pad: Thing, shoot: Shoot) -> Steps:
    if route := (yield from find_route(body, Wish(errands=[Errand(pad.spot, 0.0, 2.0)], drops=DROPS))):
        return (yield from try_lead(body, pad, route, shoot))
    pad.tries.note(False, body.map.era)
    return False, "no route"


def _quarry(body: Body) -> Thing | None:
    """An enemy that was lost a moment ago, and is no statue."""
    lost = (enemy for enemy in body.map.things.present("enemy") if enemy.has_run)
    return max(lost, key=lambda enemy: enemy.seen_at or 0.0, default=None)


def _worth(body: Body, table: np.ndarray) -> np.ndarray:
    world, notes, frontier = body.map, body.notes, table[:, r.UNSEEN] > 0

    def near(spots: list[Spot], metres: float) -> np.ndarray:
        """How many of them lie by each prospect."""
        apart = (table[:, None, :3] - np.reshape(spots, (-1, 3))) * (1, 1, 2)
        return ((apart**2).sum(axis=2) < metres**2).sum(axis=1)

    haunts = [thing.spot for thing in world.things.all if thing.kind in LURES] + world.haunts
    view = (table[:, r.STALE] + FRESH * table[:, r.VIEW]) * (1 + LURE * np.minimum(near(haunts, HAUNT), 6))
    trodden = near(world.trail[-3000:-12:3], 2.5)
    view += UNTRODDEN * (trodden == 0)
    lately = min(BOREDOM, body.percepts.time - notes.met_at)
    steps = (body.knowledge.mental.ago(ago) for ago in range(int(lately)))
    view /= 1 + near([(*then.percepts.pose[:2], then.percepts.height) for then in steps if then], HAUNT) / TIRING
    unseen = (FRONTIER + BEYOND * table[:, r.VIEW]) * (table[:, r.UNSEEN] / MOST_UNSEEN) ** 2
    worth = np.where(
        frontier, unseen * 0.5 ** (trodden + 2 * near(world.dead_ends, 3.0)), view * (table[:, r.COST] > LEAST_WAY)
    )
    worth *= (~frontier | (table[:, r.UNSEEN] > LEAST_UNSEEN)) * 0.3 ** near(notes.failed[-12:], 4.0)
    if quarry := _quarry(body):
        worth *= 1 + HOT * near([quarry.spot], HAUNT + FLEEING * (body.percepts.time - (quarry.seen_at or 0.0)))
    return worth * RESOLVE ** near([notes.bound_for], 5.0)
