"""Getting out of water: back along the bottom if the body walked in, or else over the surface to a shore."""

import math
from dataclasses import replace

import numpy as np

from ...contract import Controls
from ...navigation.routes import WET_COST, Errand, Route, Search, Wish
from ...navigation.swimming import CLIMB, way_ashore
from ...world.floors import floor_near
from .body import Body
from .registry import Steps

RETHINK, STRANDED, ASHORE = 0.25, 1.0, 1.5
"""Seconds between searches, and without headway; and metres from a shore that it should climb."""
BREATH, AHEAD, WORK = 35.0, 6, 40_000
"""Metres of bottom that it may follow; points of that route to look ahead; and nodes searched for it."""


def swim(body: Body) -> Steps:
    route, done = _way_back(body), 0
    failed, due, heading, diving = body.notes.shores, 0.0, body.pose.yaw, False
    while (now := body.knowledge.world.now).swimming:
        if now.enemies:
            return False, "enemy"
        if route and now.stuck < STRANDED:
            done += int(np.hypot(*(route.points[done : done + 2 * AHEAD, :2] - body.here).T).argmin())
            x, y, z = route.points[min(done + AHEAD, len(route.points) - 1)].tolist()
            yield _stroke(body, body.heading_to((x, y)), z < body.percepts.height - 0.3, z > body.percepts.height + 0.6)
            continue
        if (time := body.percepts.time) >= due:
            aim, shore = way_ashore(body.map.floors.columns, body.spot, np.reshape(failed[-20:], (-1, 2)))
            route, due, stuck, diving = None, time + RETHINK, now.stuck > STRANDED / 2, False
            if not math.isnan(shore[0]) and (stuck or math.dist(body.here, shore) < ASHORE) and body.rng.random() < 0.3:
                failed.append(shore)
            heading = (
                body.rng.uniform(0, 360) if math.isnan(aim[0]) or now.stuck > 2 * STRANDED else body.heading_to(aim)
            )
            if stuck or math.isnan(aim[0]):  # an arch may reach under the surface
                due, diving = time + 3 * RETHINK, stuck
        yield _stroke(body, heading, diving, not diving)
    return True, "free"


def _stroke(body: Body, heading: float, down: bool, up: bool) -> Controls:
    return replace(body.steer(face=heading, pitch=-35.0 * down), forward=1.0, strafe=0.0, jump=up)


def _way_back(body: Body) -> Route | None:
    """On foot, to where it last ran. If it stands on the bottom, all floor as low is marked as wet."""
    (x, y, z), columns, wading = body.spot, body.map.floors.columns, body.perception.wading
    bottom = floor_near(columns, x, y, z - 1.0, 2.5)[0]
    if z - bottom < 0.3:
        way_ashore(columns, (x, y, z + CLIMB + 0.1), np.zeros((0, 2)))
    search = Search(body.map, (x, y, bottom), Wish(errands=[Errand(wading.ashore)], most=BREATH * WET_COST))
    route = search.route() if search.advance(WORK) else None
    return route if route and not route.links else None
