"""Moving on when the map offers no route."""

import math
from dataclasses import replace

import numpy as np

from ...contract.things import wrap
from ...navigation.swimming import way_ashore
from .body import Body
from .registry import Steps, skill

RETHINK, STRANDED, ASHORE = 0.25, 1.0, 1.5
"""Seconds between a swimmer's searches, and without headway; and metres from a shore that it should climb."""
LEAST_LEAP, RUNNING, SLOWED = 1.5, 0.8, 0.25
"""Seconds; and the shares of top speed that no swimmer reaches, and under which a wall is in the way."""


@skill(timeout=2)
def wander(body: Body) -> Steps:
    """Runs some way that has room, to its end."""
    heading = max(range(0, 360, 20), key=lambda h: body.room(h, 12.0) + body.rng.uniform(0, 4))
    for _ in range(0 if body.room(heading, 2.0) >= 2 else 24):
        yield body.steer(face=body.aim_yaw + 15)
    while body.room(heading, 1.5) > 1.4:
        yield body.steer(heading, math.inf, heading)
        if body.knowledge.world.now.stuck > 0.8:
            return False, "blocked"
    return True, "done"


@skill(timeout=12)
def scramble(body: Body) -> Steps:
    """Swims ashore, or else leaps off until it runs freely. Fails near a "hazard", or at an "enemy"."""
    if body.knowledge.world.now.swimming:
        return (yield from _swim(body))
    top, start = body.profile.motion.speed, body.percepts.time
    heading, side, slowed, running = body.rng.uniform(0, 360), body.rng.choice((-1, 1)), 0.0, 0.0
    while running < 0.3 or body.percepts.time - start < LEAST_LEAP:
        if body.gait.near_deadly_floor:
            return False, "hazard"
        if body.knowledge.world.now.enemies:
            return False, "enemy"
        share = body.knowledge.world.now.speed / top
        slowed, running = (slowed + body.elapsed) * (share < SLOWED), (running + body.elapsed) * (share > RUNNING)
        if slowed > 0.4:
            heading, slowed = wrap(heading + side * body.rng.uniform(45, 110)), 0.0
        yield replace(body.steer(face=heading, pitch=0.0), forward=1.0, strafe=0.0, jump=True)
    return True, "free"


def _swim(body: Body) -> Steps:
    failed, due, aim = body.notes.shores, 0.0, (math.nan, math.nan)
    while body.knowledge.world.now.swimming:
        if body.knowledge.world.now.enemies:
            return False, "enemy"
        if (time := body.percepts.time) >= due:
            aim, shore = way_ashore(body.map.floors.columns, body.spot, np.reshape(failed[-20:], (-1, 2)))
            due, near = time + RETHINK, math.dist(body.here, shore) < ASHORE
            if (stuck := body.knowledge.world.now.stuck > STRANDED) or (near and body.rng.random() < RETHINK / 2):
                failed += [shore] * (shore[0] == shore[0])
            if stuck or math.isnan(aim[0]):
                aim, due = body.along(body.rng.uniform(0, 360), 10.0), time + 2 * RETHINK
            heading = body.heading_to(aim)
        yield replace(body.steer(face=heading, pitch=0.0), forward=1.0, strafe=0.0, jump=True)
    return True, "free"
