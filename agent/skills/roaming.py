"""Moving on when the map offers no route."""

import math
from dataclasses import replace

from ...contract.things import wrap
from .body import Body
from .registry import Steps, skill
from .swimming import swim

LEAST_LEAP, RUNNING, SLOWED = 1.5, 0.8, 0.25
"""Seconds; and the shares of top speed that no swimmer reaches, and under which a wall is in the way."""
ELBOW_ROOM, LEAP = 2.0, 4.0
"""Metres of floor without which it is stranded; and between two places of its trail that it did not walk."""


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
    """Swims ashore, or else leaps off until it runs freely. From a stone in lava it goes back the way it came. Fails near a "hazard", or at an "enemy"."""  # noqa: E501
    if body.knowledge.world.now.swimming:
        return (yield from swim(body))
    top, start = body.profile.motion.speed, body.percepts.time
    side, heading, slowed, running = body.rng.choice((-1, 1)), body.rng.uniform(0, 360), 0.0, 0.0
    while running < 0.3 or body.percepts.time - start < LEAST_LEAP:
        if body.gait.near_deadly_floor:
            return (yield from _back_out(body)) if _is_stranded(body) else (False, "hazard")
        if body.knowledge.world.now.enemies:
            return False, "enemy"
        share = body.knowledge.world.now.speed / top
        slowed, running = (slowed + body.elapsed) * (share < SLOWED), (running + body.elapsed) * (share > RUNNING)
        if slowed > 0.4:
            heading, slowed = wrap(heading + side * body.rng.uniform(45, 110)), 0.0
        yield replace(body.steer(face=heading, pitch=0.0), forward=1.0, strafe=0.0, jump=True)
    return True, "free"


def _is_stranded(body: Body) -> bool:
    return all(body.room(heading, ELBOW_ROOM) < ELBOW_ROOM - 0.1 for heading in range(0, 360, 20))


def _back_out(body: Body) -> Steps:
    """Whatever the map says, what bore it once will bear it again."""
    for x, y, _ in body.map.trail[::-1]:
        if math.dist(body.here, (x, y)) > LEAP:
            break
        if math.dist(body.here, (x, y)) <= body.profile.motion.radius:
            continue
        while math.dist(body.here, (x, y)) > body.profile.motion.radius:
            yield body.steer(body.heading_to((x, y)), body.profile.motion.speed / 2, daring=True)
        if not _is_stranded(body):
            return True, "free"
    return False, "hazard"
