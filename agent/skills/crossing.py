"""Taking the links of a route that are more than a walk."""

import math
from collections.abc import Generator
from dataclasses import replace

from ...contract import Controls
from ...vision.pose.movers import ON_PAD
from ...world.atlas import STAND_OFF, THICKNESS
from ...world.geometry import inverse, placed
from ...world.links import DOOR, DROP, JUMP, LIFT, PAD, TELEPORT, WALK, Link
from .body import Body
from .gait import DOWN
from .pushing import DEEPEST, SWITCH, Attempt, push

PASSING, RIDING, FLYING = 1.2, 7.0, 5.0
"""Seconds."""
LIFT_WAITS = 4.5
"""Seconds within which a lift begins to rise."""
RAIL, SHAFT, CLOSET = 4.0, 1.4, 5.0
"""Metres: along which one leap stands for others; and past a door, within which a wall is a lift's, or may well hold a
switch."""


def cross(body: Body, link: Link) -> Attempt:
    """Go from a link's start to its end, and record how that went."""
    journeys = body.perception.journeys.count
    worked = yield from _WAYS.get(link.kind, _leap)(body, link)
    if worked is not None and not (link.kind in (TELEPORT, PAD) and body.perception.journeys.count > journeys):
        link.tries.note(worked, body.map.era)
    return worked


def _pass(body: Body, link: Link, short: float, seconds: float) -> Generator[Controls, None, bool]:
    """Go along a link until its end is `short` metres off."""
    line, length = link.line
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
        here = (*body.here, link.line[0][2])  # nothing was pushed, so it only lay farther on than it seemed
        start, end = ((*placed(here, depth + off, 0.0), link.start[2]) for off in (-STAND_OFF, THICKNESS))
        return (yield from _door(body, replace(link, start=start, end=end), False))
    if passed and first and SHAFT <= depth < CLOSET:
        heading = link.line[0][2]
        start, end = ((*placed((*body.here, heading), depth + off, 0.0), link.start[2]) for off in (-STAND_OFF, 1.0))
        yield from push(body, Link(SWITCH, start, end))
    if passed and 0 < depth < SHAFT:
        yield from _ride(body, link)
    return True


def _lift(body: Body, link: Link) -> Attempt:
    if not (came := (yield from push(body, link))):
        return came
    (line, length), since = link.line, placed(inverse(link.line[0]), *body.here)[0]
    short = min(max(length + SHAFT - since - body.perception.wall_ahead(), 0.45), 1.0)  # of a shallow one's far wall
    boarded = (yield from _pass(body, link, short, PASSING)) or placed(inverse(line), *body.here)[0] > STAND_OFF + 0.3
    return (boarded or (yield from _pass(body, link, short, PASSING))) and (yield from _ride(body, link))


def _ride(body: Body, link: Link) -> Attempt:
    """At the far side of the shaft, and off it at once: a lift may sink again under a body that crosses it."""
    (line, length), motion, perception = link.line, body.profile.motion, body.perception
    heading, far = math.degrees(line[2]), placed(inverse(line), *body.here)[0] + perception.wall_ahead()
    walled = length < far < length + DEEPEST
    stand, beyond = (max(far - SHAFT, length - 0.3), far + 1.5) if walled else (length - 0.3, length + 1.5)
    foot, top, rested = body.percepts.height, body.percepts.height, 0.0
    for _ in range(round(RIDING / body.elapsed)):
        yield body.approach(placed(line, stand, 0.0), heading)
        top, rested = (body.percepts.height, 0.0) if body.percepts.height > top + 0.1 else (top, rested + body.elapsed)
        emerged = walled and placed(inverse(line), *body.here)[0] + perception.wall_ahead() > far + 1.0
        if top == foot and rested > LIFT_WAITS:
            break
        if emerged or (top > foot + motion.step_height and rested > 0.25):
            off = replace(link, end=(*placed(line, beyond, 0.0), top))
            passed = yield from _pass(body, off, 0.3, (1.5 if emerged else 0.5) * PASSING)
            return passed or max(top, body.percepts.height) > foot + motion.step_height
    return False


def _carry(body: Body, link: Link) -> Attempt:
    """Step on a teleport or a pad. One that is stood on already must be left first."""
    journeys, place = body.perception.journeys, link.start[:2]
    count, heading = journeys.count, body.heading_to(place)
    for turn in (0, 180, 90) if math.dist(body.here, place) < 1 or link.tries.count else (0, 90):
        aim = placed((*place, math.radians(heading + turn)), 0.9 if turn == 0 else 1.7, 0.0)
        for target in (aim, place)[: 1 + bool(turn)]:
            for _ in range(round(0.8 / body.elapsed)):
                if body.perception.estimator.unsure or journeys.count > count or journeys.flying:
                    return (yield from _land(body, link, count))
                yield body.approach(target, heading, daring=math.dist(body.here, place) < ON_PAD)
                if math.dist(body.here, target) < 0.3:
                    break
    return False


def step_off(body: Body) -> Generator[Controls, None, None]:
    """From a teleport's pad no floor shows that is near enough to step to, so the only way would seem to be back."""
    link = next((link for link in body.map.teleports if math.dist(link.end, body.spot) < ON_PAD / 2), None)
    if link and body.notes.journeys < body.perception.journeys.count:
        body.notes.journeys, heading = body.perception.journeys.count, math.degrees(link.arrival)
        for _ in range(round(PASSING / body.elapsed)):
            if math.dist(link.end[:2], body.here) > ON_PAD:
                break
            yield body.steer(heading, body.profile.motion.speed / 2, heading)


def _land(body: Body, link: Link, count: int) -> Attempt:
    journeys = body.perception.journeys
    for _ in range(round((FLYING if journeys.flying else 0.5) / body.elapsed)):
        if journeys.count > count:
            return True
        heading = body.heading_to(link.end[:2]) if link.end != link.start else body.pose.yaw
        yield body.steer(heading, math.inf, heading, pitch=-20.0, daring=True) if journeys.flying else body.steer()
    return None


def _leap(body: Body, link: Link) -> Attempt:
    """A drop or a jump."""
    (line, length), motion = link.line, body.profile.motion
    heading, landed, flew, fall = math.degrees(line[2]), 0.0, False, link.start[2] - link.end[2]
    speed, early = motion.speed, 1.0 if fall < -motion.step_height else 0.0
    if body.gait.wary and fall > motion.step_height:  # so as to land on the floor that was seen
        speed = min(max((length + 0.5) * math.sqrt(motion.gravity / 2 / fall), 0.35 * speed), speed)
    for _ in range(round((1.0 if early else 3.0) / body.elapsed)):
        on, fallen = placed(inverse(line), *body.here)[0], link.start[2] - body.percepts.height
        there = abs(body.percepts.height - link.end[2]) < motion.step_height
        landed = (
            landed + body.elapsed if fallen > motion.step_height and abs(body.perception.estimator.climb) < 1 else 0
        )
        flying = body.gait.wary and body.perception.estimator.airborne
        if flew and not flying:  # it must not run on blindly
            link.end = body.spot if there or link.kind == DROP else link.end
            return there or (link.kind == DROP and not body.knowledge.world.now.swimming)
        if (flew := flying) and link.kind == DROP:
            yield body.steer(pitch=DOWN)
            continue
        if (there and on > min(length, 1.5) - 0.3) or landed > 0.25:
            link.end = (*body.here, link.end[2] if there else body.percepts.height)
            return True
        skipped = body.gait.wary and not flying and on > length  # over a narrow stairwell, say
        if skipped or body.knowledge.world.now.stuck > 0.5 or body.knowledge.world.now.swimming:
            break
        controls = body.steer(body.heading_to(placed(line, on + 1.5, 0.0)), speed, heading, daring=True)
        yield replace(controls, jump=link.kind == JUMP and -0.4 - early < on < 0.6)
    for other in body.map.stored_links:  # a rail that stops one leap stops those beside it
        if other is not link and other.kind == link.kind and math.dist(other.start, link.start) < RAIL:
            other.tries.note(bool(other.tries.successes), body.map.era)
    return False


def _squeeze(body: Body, link: Link) -> Attempt:
    """Through what the map takes for closed."""
    return (yield from _pass(body, link, 0.3, PASSING))


_WAYS = {WALK: _squeeze, DOOR: _door, LIFT: _lift, TELEPORT: _carry, PAD: _carry}
