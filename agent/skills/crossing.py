"""Taking the links of a route that are more than a walk, and working doors, switches and lifts."""

import math
from collections.abc import Generator
from dataclasses import replace

from ...contract import Controls
from ...contract.things import wrap
from ...world.atlas import STAND_OFF, THICKNESS
from ...world.geometry import Placement, inverse, placed
from ...world.links import DOOR, JUMP, LIFT, PAD, TELEPORT, WALK, Link
from .body import Body

SWITCH = "switch"
GIVES_WAY = {DOOR: 1.3, LIFT: 3.0, SWITCH: 0.15}
"""Seconds after a push within which each has moved, if it is going to."""
LINING_UP, PASSING, RIDING, FLYING = 2.5, 1.2, 7.0, 5.0
"""Seconds."""
GIVE, GUESSED_GIVE = 0.4, 0.9
"""Metres by which a wall must seem to recede, to have opened; and the same without depth."""
LIFT_WAITS = 4.5
"""Seconds within which a lift begins to rise."""
ASIDE = 38.0
"""Degrees."""
RAIL, SHAFT, CLOSET = 4.0, 1.4, 5.0
"""Metres: along which one leap stands for others; and past a door, within which a wall is a lift's, or may well hold a
switch."""
Attempt = Generator[Controls, None, bool | None]
"""Whether it worked; None if it could not be tried."""


def cross(body: Body, link: Link) -> Attempt:
    """Go from a link's start to its end, and record how that went."""
    journeys = body.perception.journeys.count
    worked = yield from _WAYS.get(link.kind, _leap)(body, link)
    if worked is not None and not (link.kind in (TELEPORT, PAD) and body.perception.journeys.count > journeys):
        link.tries.note(worked, body.map.era)
    return worked


def _line(link: Link) -> tuple[Placement, float]:
    dx, dy = link.end[0] - link.start[0], link.end[1] - link.start[1]
    return (*link.start[:2], math.atan2(dy, dx)), math.hypot(dx, dy)


def push(body: Body, link: Link) -> Attempt:
    """Stand before a link's wall, press use, and watch it. An open door is not pushed, since that would shut it."""
    (line, length), reach = _line(link), body.profile.motion.use_reach
    heading, stand = math.degrees(line[2]), min(STAND_OFF + 0.55 - reach, 0.0)
    face, waited, give = None, 0.0, GIVE if body.perception.profile.depth else GUESSED_GIVE
    while waited < (LINING_UP if face is None else GIVES_WAY[link.kind]):
        on, aside = placed(inverse(line), *body.here)
        off, time = abs(wrap(heading - body.pose.yaw)), body.percepts.time
        square, wall = off < 12 and abs(aside) < 0.25 + waited / 4, on + body.perception.wall_ahead()
        clear = (
            link.kind == DOOR and wall > length + 0.2 if face is None else link.kind != SWITCH and wall > face + give
        )
        if (
            square
            and clear
            and (face is None or _has_room(body, link.kind, face - on) or waited > GIVES_WAY[link.kind] - 0.2)
        ):
            return True
        settled = time > body.notes.pushed_at + 1.0  # a second push would stop what the last set moving
        if press := square and face is None and on > stand - 0.3 and settled:
            face, waited, body.notes.pushed_at = min(wall, length), 0.0, time
        yield replace(body.approach(placed(line, stand, 0.0), heading), use=press, jump=False)
        if body.percepts.time - time > 0.5:  # a reflex took over
            return None
        waited += body.elapsed
    return None if face is None else link.kind == SWITCH


def press_around(body: Body, link: Link) -> Generator[Controls, None, None]:
    """A switch gives no sign that it was missed, so step up and press to either side of it too."""
    line, _ = _line(link)
    for aside in (ASIDE, 0.0, -ASIDE):
        heading = math.degrees(line[2]) + aside
        for tick in range(round(0.6 / body.elapsed)):
            press = tick > 0 and abs(wrap(heading - body.pose.yaw)) < 8
            yield replace(body.approach(placed(line, 0.0, 0.0), heading), use=press, jump=False)
            if press:
                break


def _has_room(body: Body, kind: str, metres: float) -> bool:
    """Whether a door so far ahead has risen above the head, or a lift has sunk to a step."""
    motion = body.profile.motion
    rise = (motion.height if kind == DOOR else motion.step_height) - body.profile.view.eye_height
    return body.perception.wall_ahead(rise / max(metres, 0.5)) > metres + 0.4


def _pass(body: Body, link: Link, short: float, seconds: float) -> Generator[Controls, None, bool]:
    """Go along a link until its end is `short` metres off."""
    line, length = _line(link)
    for _ in range(round(seconds / body.elapsed)):
        if (on := placed(inverse(line), *body.here)[0]) >= length - short:
            return True
        speed = min((length - on + 0.5) / body.profile.motion.lag, body.profile.motion.speed)
        yield body.steer(body.heading_to(placed(line, on + 1.2, 0.0)), speed, math.degrees(line[2]), daring=True)
    return False


def _door(body: Body, link: Link, again: bool = True) -> Attempt:
    """What passed for a door may be a lift: a low one that the eye sees over, or a tall one with a wall behind."""
    first, pushed_at = not link.tries.successes, body.notes.pushed_at
    if not (opened := (yield from push(body, link))):
        return opened
    passed, depth = (yield from _pass(body, link, 0.5, PASSING)), body.perception.wall_ahead()
    if not passed and pushed_at == body.notes.pushed_at and not body.knowledge.world.now.enemies:
        return (yield from _lift(body, replace(link, kind=LIFT)))
    if passed and again and pushed_at == body.notes.pushed_at and 0 < depth < 2 * SHAFT and first:
        here = (*body.here, _line(link)[0][2])  # nothing was pushed, so it only lay farther on than it seemed
        start, end = ((*placed(here, depth + off, 0.0), link.start[2]) for off in (-STAND_OFF, THICKNESS))
        return (yield from _door(body, replace(link, start=start, end=end), False))
    if passed and first and SHAFT <= depth < CLOSET:
        heading = _line(link)[0][2]
        start, end = ((*placed((*body.here, heading), depth + off, 0.0), link.start[2]) for off in (-STAND_OFF, 1.0))
        yield from push(body, Link(SWITCH, start, end))
    if passed and 0 < depth < SHAFT:
        yield from _ride(body, link)
    return True


def _lift(body: Body, link: Link) -> Attempt:
    if not (came := (yield from push(body, link))):
        return came
    return (yield from _pass(body, link, 0.45, 2 * PASSING)) and (yield from _ride(body, link))


def _ride(body: Body, link: Link) -> Attempt:
    line, length = _line(link)
    foot, top, rested = body.percepts.height, body.percepts.height, 0.0
    for _ in range(round(RIDING / body.elapsed)):
        yield body.approach(placed(line, length - 0.3, 0.0), math.degrees(line[2]))
        top, rested = (body.percepts.height, 0.0) if body.percepts.height > top + 0.1 else (top, rested + body.elapsed)
        if top == foot and rested > LIFT_WAITS:
            break
        if top > foot + body.profile.motion.step_height and rested > 0.25:
            beyond = (*placed(line, length + 1.5, 0.0), top)
            yield from _pass(body, replace(link, end=beyond), 0.3, 0.5 * PASSING)
            return True
    return False


def _carry(body: Body, link: Link) -> Attempt:
    """Step on a teleport or a pad. One that is stood on already must be left first."""
    journeys, place = body.perception.journeys, link.start[:2]
    count, heading = journeys.count, body.heading_to(place)
    for turn in (0, 180, 90) if math.dist(body.here, place) < 1 or link.tries.count else (0, 90):
        aim = placed((*place, math.radians(heading + turn)), 0.5 if turn == 0 else 1.7, 0.0)
        for target in (aim, place)[: 1 + bool(turn)]:
            for _ in range(round(0.8 / body.elapsed)):
                if body.perception.estimator.unsure or journeys.count > count or journeys.flying:
                    return (yield from _land(body, link, count))
                yield body.approach(target, heading)
    return False


def _land(body: Body, link: Link, count: int) -> Attempt:
    journeys = body.perception.journeys
    for _ in range(round((FLYING if journeys.flying else 0.5) / body.elapsed)):
        if journeys.count > count:
            return True
        heading = body.heading_to(link.end[:2])
        yield body.steer(heading, math.inf, heading, daring=True) if journeys.flying else body.steer()
    return None


def _leap(body: Body, link: Link) -> Attempt:
    """A drop or a jump."""
    (line, length), motion = _line(link), body.profile.motion
    heading, landed = math.degrees(line[2]), 0.0
    for _ in range(round(3 / body.elapsed)):
        on, fallen = placed(inverse(line), *body.here)[0], link.start[2] - body.percepts.height
        there = abs(body.percepts.height - link.end[2]) < motion.step_height
        landed = (
            landed + body.elapsed if fallen > motion.step_height and abs(body.perception.estimator.climb) < 1 else 0
        )
        if (there and on > min(length, 1.5) - 0.3) or landed > 0.25:
            link.end = (*body.here, link.end[2] if there else body.percepts.height)
            return True
        if body.knowledge.world.now.stuck > 0.5:
            break
        controls = body.steer(body.heading_to(placed(line, on + 1.5, 0.0)), motion.speed, heading, daring=True)
        yield replace(controls, jump=link.kind == JUMP and -0.4 < on < 0.6)
    for other in body.map.stored_links:  # a rail that stops one leap stops those beside it
        if other is not link and other.kind == link.kind and math.dist(other.start, link.start) < RAIL:
            other.tries.note(bool(other.tries.successes), body.map.era)
    return False


def _squeeze(body: Body, link: Link) -> Attempt:
    """Through what the map takes for closed."""
    return (yield from _pass(body, link, 0.3, PASSING))


_WAYS = {WALK: _squeeze, DOOR: _door, LIFT: _lift, TELEPORT: _carry, PAD: _carry}
