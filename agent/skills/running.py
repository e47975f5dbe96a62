"""One tick of running at a point: round whatever stands there, and firing on the way."""

import cmath
import math

from ...contract import Controls
from ...contract.things import wrap
from ...world.geometry import Point
from .aiming import aim, better_slot, ready_slot, weapon_in
from .body import Body
from .lookout import look_out
from .shunning import BERTH, keep_off

SHOOTING_RANGE, REPORTED_RANGE = 14.0, 18.0
WEAVE = 1.3
"""Sideways pull for each unit of pull along the way."""
RESOLVE = 0.4
"""Seconds for which it keeps to the longer way round a thing."""
Shoot = bool | str
"""True fires at what is roughly ahead; "around" turns to any enemy, or to whoever hits, and weaves on."""


def run_at(
    body: Body, towards: Point, shoot: Shoot, avoid: str | None, onward: float = 0.0, gaze: float | None = None
) -> Controls:
    """Run at a point, no faster than the body can turn off at it. `onward` is the cosine of that turn."""
    motion, distance = body.profile.motion, math.dist(body.here, towards)
    face, heading = body.heading_to(towards), round_things(body, towards, avoid)
    speed = (distance + 0.7 + 2 * onward) / (1.5 * motion.lag)
    if "strafe" not in motion.controls:
        turning = abs(wrap(heading - body.pose.yaw)) / motion.turn_rate
        face, speed = heading, min(speed, distance / (1.5 * turning + 0.01))
    enemies, around = body.knowledge.world.now.enemies, shoot == "around"
    if shoot and enemies and body.percepts.ammo != 0 and (around or enemies[0].distance < SHOOTING_RANGE):
        _, at, fire, pitch = aim(body, enemies[0], weapon_in(body, None))
        if around and speed >= motion.speed:
            heading = _weaving(body, heading, at)
        if around or abs(wrap(at - face)) < 70:
            return body.steer(heading, speed, at, fire, better_slot(body, enemies[0].distance), pitch)
    enemy = threat(body) if around else None
    gaze = look_out(body, heading) if body.profile.ready_range and gaze is None else gaze
    face = next(way for way in (enemy, gaze, face) if way is not None)
    return keep_off(body, body.steer(heading, speed, face, weapon=ready_slot(body)), _shunned(body, avoid))


def _shunned(body: Body, species: str | None) -> list[Point]:
    return [(t.x, t.y) for t in body.map.things.present() if t.species == species] if species else []


def threat(body: Body) -> float | None:
    """The heading to an enemy that the bot or a team-mate has just seen, or else to whoever has just hit it."""
    now = body.knowledge.world.now
    for enemy in reversed(body.map.things.present("enemy")):
        near = not enemy.told or (enemy.route or math.inf) < REPORTED_RANGE
        if now.percepts.time - (enemy.seen_at or 0) < min(0.7 if enemy.told else 0.4, now.since_hurt) and near:
            return body.heading_to((enemy.x, enemy.y))
    if now.since_hurt > 0.9:
        return None
    return body.pose.yaw + 90 if now.hurt_from is None else now.hurt_from


def _weaving(body: Body, heading: float, enemy: float) -> float:
    """Bend a heading to one side of the line of fire, then the other, sooner than an aim can follow."""
    side = body.weave()
    across, along = cmath.rect(WEAVE, math.radians(enemy + 90 * side)), cmath.rect(1.0, math.radians(heading))
    bent = math.degrees(cmath.phase(along + across))
    return bent if body.room(bent, 1.0) > 0.6 else heading


def round_things(body: Body, towards: Point, avoid: str | None) -> float:
    """The heading to a point, bent round bodies and pickups to avoid, which are not on the map."""
    motion, heading = body.profile.motion, body.heading_to(towards)
    things = [
        (seen.distance, body.pose.yaw + seen.bearing, 2.3 * motion.radius)
        for seen in body.percepts.objects
        if seen.kind in ("enemy", "mate", "prop", "base")
    ]
    shunned = _shunned(body, avoid)
    things += [(math.dist(body.here, place), body.heading_to(place), BERTH * motion.reach) for place in shunned]
    for distance, direction, berth in sorted(things):
        if 0 < distance < min(3.1 * berth, math.dist(body.here, towards) + 0.5):
            clearance, off = math.degrees(math.asin(min(berth / distance, 1.0))), wrap(heading - direction)
            if abs(off) < clearance:
                return direction + clearance * _side(body, direction, distance, berth, math.copysign(1, off))
    return heading


def _side(body: Body, direction: float, distance: float, berth: float, shorter: float) -> float:
    """The shorter way round a thing, unless the other has more room. It keeps to that, or it would dither."""
    side, chosen_at = body.notes.long_way
    if body.percepts.time < chosen_at + RESOLVE:
        return side
    place = body.along(direction, distance)
    near, far = (body.room(direction + 90 * way, berth, place) for way in (shorter, -shorter))
    if near > far - 0.3 * berth:
        return shorter
    body.notes.long_way = -shorter, body.percepts.time
    return -shorter
