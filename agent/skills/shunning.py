"""Keeps a body that slides as it turns from brushing against what it must not pick up."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

from ...contract import Controls
from ...vision.pose.motion import predict
from ...world.geometry import Point
from .body import Body

BERTH, AT_REST, HEEDED = 1.75, 1.35, 6.0
"""Reaches that are kept from one, since a body may be square; the same at rest, or it might never set off again; and
metres within which it matters."""
LEG, LEGS, PUSHED = 0.086, 8, 5
"""Seconds in each leg of a rehearsal; their number; and in how many of them an escape holds its keys."""
ESCAPES = (Controls(), Controls(forward=1.0, turn=1.0), Controls(forward=1.0, turn=-1.0))


def keep_off(body: Body, wanted: Controls, shunned: Sequence[Point]) -> Controls:
    """The controls most like those `wanted` after which the body can still stop or swerve in time."""
    if not (near := [place for place in shunned if math.dist(place, body.here) < HEEDED]):
        return wanted
    motion = body.profile.motion
    reaches = AT_REST + (BERTH - AT_REST) * min(math.hypot(*body.percepts.velocity) / motion.speed, 1.0)
    berths = [min(reaches * motion.reach, math.dist(place, body.here) - 0.01) for place in near]
    turns, forwards = (dict.fromkeys(keys) for keys in ((wanted.turn, 0.0, 1.0, -1.0), (wanted.forward, 0.0, 1.0)))
    best, most = wanted, -math.inf
    for turn, forward in itertools.product(turns, forwards):
        controls = replace(wanted, forward=forward, turn=turn)
        for escape in ESCAPES:
            path = _rehearse(body, controls, escape)
            spare = min(math.dist(at, place) - berth for place, berth in zip(near, berths, strict=True) for at in path)
            if spare >= 0:
                return controls
            best, most = (controls, spare) if spare > most + 0.01 else (best, most)
    return best


def _rehearse(body: Body, first: Controls, escape: Controls) -> list[Point]:
    pose, velocity = (*body.here, math.radians(body.pose.yaw)), body.percepts.velocity
    held, path = body.perception.estimator.turn_held, []
    for controls in (first, *[escape] * PUSHED, *[Controls()] * (LEGS - PUSHED)):
        pose, velocity, held = predict(body.profile.motion, pose, velocity, held, controls, LEG)
        path.append(pose[:2])
    return path
