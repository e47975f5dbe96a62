"""Pressing the use key at a wall, and watching what comes of it."""

import math
from collections.abc import Generator
from dataclasses import replace

from ...contract import Controls
from ...contract.things import wrap
from ...world.atlas import STAND_OFF
from ...world.geometry import inverse, placed
from ...world.links import DOOR, LIFT, Link
from .body import Body

SWITCH = "switch"
GIVES_WAY = {DOOR: 1.3, LIFT: 3.0, SWITCH: 0.15}
"""Seconds after a push within which each has moved, if it is going to."""
LINING_UP, SETTLING, MOVING = 2.5, 1.3, 0.3
"""Seconds: in which to get into place; to come to rest too; and after which what still changes is no switch."""
GIVE, GUESSED_GIVE = 0.4, 0.9
"""Metres by which a wall must seem to recede, to have opened; and the same without depth."""
DEEPEST = 5.0
"""Metres from where a lift is boarded to its far wall."""
ASIDE, STILL = 38.0, 0.55
"""Degrees; and metres a second."""
Attempt = Generator[Controls, None, bool | None]
"""Whether it worked; None if it could not be tried."""


def push(body: Body, link: Link) -> Attempt:
    """Stand before a link's wall, press use, and watch it. A second push would undo the first."""
    (line, length), stir, motion = link.line, body.perception.stir, body.profile.motion
    heading, usual = math.degrees(line[2]), min(STAND_OFF + 0.55 - motion.use_reach, 0.0)
    face, waited, give = None, 0.0, GIVE if body.perception.profile.depth else GUESSED_GIVE
    limit, doubted = LINING_UP, bool(motion.use_shows) and not link.tries.successes
    while waited < limit or (face is not None and (stir.awaited or (stir.going and link.kind != SWITCH))):
        on, aside = placed(inverse(line), *body.here)
        off, time = abs(wrap(heading - body.pose.yaw)), body.percepts.time
        square, wall = off < 12 and abs(aside) < 0.25 + waited / 4, on + body.perception.wall_ahead()
        if face is None:
            reached = wall - motion.use_reach + 0.55 if square and doubted and wall < length + 0.2 else usual
            stand = max(usual, reached)
            down = link.kind == LIFT and wall < length + DEEPEST and _has_room(body, LIFT, STAND_OFF - on)
            clear = (link.kind == DOOR or down) and wall > length + 0.2  # a line in the floor may have called the lift
        else:
            clear = link.kind != SWITCH and wall > face + give
            clear = clear and (_has_room(body, link.kind, face - on) or (waited > limit - 0.2 and not stir.going))
        if square and clear:
            return True
        if face is not None and doubted and stir.answered is False:
            return False
        placed_well = square and face is None and on > stand - 0.3
        if press := placed_well and time > body.notes.pushed_at + 1.0 * (stir.answered is not False):
            press = not doubted or waited > SETTLING or (_is_still(body) and not stir.going)
        if press or (placed_well and stir.going and time < body.notes.pushed_at + 1.0):
            face, waited, limit = min(wall, length), 0.0, GIVES_WAY[link.kind]
            body.notes.pushed_at = time if press else body.notes.pushed_at
        if doubted and (press or stir.awaited or (face is not None and waited < 0.1)):
            controls = Controls()
        elif doubted and square and -0.25 < on - stand < (0.45 if face is None else 1.0):
            controls = body.steer(face=heading if off > 6 and face is None else None)
        else:
            controls = body.approach(placed(line, stand, 0.0), heading)
        yield replace(controls, use=press, jump=False)
        if body.percepts.time - time > 0.5:  # a reflex took over
            return None
        waited += body.elapsed
    return None if face is None else link.kind == SWITCH


def press_around(body: Body, link: Link) -> Generator[Controls, None, None]:
    """Press to either side too, until something answers. Where nothing would show that, step up to be sure."""
    (line, _), stir, shows = link.line, body.perception.stir, body.profile.motion.use_shows
    for aside in (ASIDE, -ASIDE) if shows else (ASIDE, 0.0, -ASIDE):
        heading = math.degrees(line[2]) + aside
        for tick in range(round(0.8 / body.elapsed)):
            aimed = tick > 0 and abs(wrap(heading - body.aim_yaw)) < 8
            press = aimed and (not shows or _is_still(body))
            if shows and aimed:
                yield Controls(use=True) if press else body.steer()
            else:
                yield replace(body.approach(placed(line, -0.3 * bool(shows), 0.0), heading), use=press, jump=False)
            if press:
                break
        while stir.awaited:
            yield Controls()
        if stir.answered:
            body.notes.pushed_at = body.percepts.time
            return


def goes_on(body: Body) -> Generator[Controls, None, bool]:
    """Whether what has answered keeps moving."""
    for _ in range(round(MOVING / body.elapsed)):
        yield Controls()
    return body.perception.stir.going


def _is_still(body: Body) -> bool:
    turning = abs(body.sent.turn) > 0.02 or abs(body.perception.estimator.owed) > 0.2
    return body.knowledge.world.now.speed < STILL and not turning


def _has_room(body: Body, kind: str, metres: float) -> bool:
    """Whether a door so far ahead has risen above the head, or a lift has sunk to a step."""
    motion = body.profile.motion
    rise = (motion.height if kind == DOOR else motion.step_height) - body.profile.view.eye_height
    return body.perception.wall_ahead(rise / max(metres, 0.5)) > metres + 0.4
