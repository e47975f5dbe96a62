"""Løland's small steps, measured by sight, and other short motions."""

import math
from collections.abc import Callable
from typing import Any

from ...contract import Controls
from ...contract.things import wrap
from .body import Body
from .registry import Steps, skill

STEP_LENGTH, STEP_ANGLE = 0.1, 5
MOVES = {"moveforward": 0, "movebackward": 180, "strafeleft": 90, "straferight": -90}
TURNS = {"rotateleft": 1, "rotateright": -1}
PATIENCE = 0.4
"""Seconds without progress before a step counts as blocked."""


def _mover(name: str, offset: float) -> Callable[..., Steps]:
    def move(body: Body, count: float = 1) -> Steps:
        yaw = body.pose.yaw
        target = body.along(yaw + offset, count * STEP_LENGTH)
        nearest, waited = math.inf, 0.0
        while waited < PATIENCE:
            yield body.approach(target, face=yaw)
            left = math.dist(body.here, target)
            if left < 0.015 and math.hypot(*body.percepts.velocity) < 0.15:
                break
            nearest, waited = (left, 0.0) if left < nearest - 0.01 else (nearest, waited + body.elapsed)
        return (True, "done") if math.dist(body.here, target) < STEP_LENGTH / 2 else (False, "blocked")

    move.__doc__ = f"Moves `count` steps {name.removeprefix('move').removeprefix('strafe')}."
    return move


def _turner(name: str, sign: int) -> Callable[..., Steps]:
    def rotate(body: Body, count: float = 1) -> Steps:
        return (yield from turn(body, sign * count * STEP_ANGLE))

    rotate.__doc__ = f"Turns `count` steps to the {name.removeprefix('rotate')}."
    return rotate


for _name, _offset in MOVES.items():
    skill(_name, timeout=60)(_mover(_name, _offset))
for _name, _sign in TURNS.items():
    skill(_name, timeout=60)(_turner(_name, _sign))


@skill()
def turn(body: Body, degrees: float) -> Steps:
    """Turns by an angle; positive is left."""
    nearest, waited = math.inf, 0.0
    motion = body.profile.motion
    finest = 0.51 * motion.rate_after(0) * body.elapsed if "turn" in motion.keys else 0.3
    while abs(degrees) > finest and waited < PATIENCE:
        before = body.pose.yaw
        yield body.steer(face=before + max(-90, min(90, degrees)))
        degrees -= wrap(body.pose.yaw - before)
        nearest, waited = (abs(degrees), 0.0) if abs(degrees) < nearest - 0.1 else (nearest, waited + body.elapsed)
    return (True, "done") if abs(degrees) < STEP_ANGLE / 2 else (False, "blocked")


@skill()
def face(body: Body, target: Any) -> Steps:
    """Turns to a target, or to a yaw given as a number."""
    if not isinstance(target, int | float):
        if (place := body.locate(target)) is None:
            return False, "no target"
        target = body.heading_to(place)
    return (yield from turn(body, wrap(target - body.pose.yaw)))


@skill()
def shoot(body: Body) -> Steps:
    """Holds the trigger for one tick."""
    yield Controls(fire=True)
    return True, "done"


@skill(timeout=math.inf)
def wait(body: Body, seconds: float = 0) -> Steps:
    """Rests for one tick, or that long."""
    until = body.percepts.time + seconds - 1e-6
    yield Controls()
    while body.percepts.time < until:
        yield Controls()
    return True, "done"


@skill()
def weapon(body: Body, slot: int) -> Steps:
    """Switches to the weapon in a slot, if the bot has it."""
    yield Controls(weapon=int(slot) % 256)
    return True, "done"
