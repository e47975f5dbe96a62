"""Where to point a weapon, and when to pull its trigger."""

import math
from typing import NamedTuple

from ...contract import Controls
from ...contract.profile import Weapon
from ...contract.things import Object, place_of, wrap
from ...vision.camera import inverse, placed
from ...vision.routes import room_along
from .body import Body, Point
from .steering import glide

LONG_FLIGHT, WATCH_SECONDS = 0.5, 0.9
"""A shot that flies this long is led by a course, watched for this long, and not by the last few frames."""
SWERVE = 1.2
"""Metres a second by which the end of a course may differ from the whole."""
WAVER, WAVER_SECONDS = (0.5, 0.08, 0.3, 0.2), 0.3
"""A limited aim's standard error in degrees: at rest, for each metre, and for each m/s of the bot and of its target."""


class Aim(NamedTuple):
    place: Point
    heading: float
    fire: bool


def weapon_in(body: Body, slot: int | None) -> Weapon:
    """The one in a slot, or else the one in hand."""
    slot = slot or body.percepts.weapon
    if slot is None and body.percepts.ammo is None:  # no ammunition shows for a weapon that needs none
        slot = next((weapon.slot for weapon in body.profile.weapons if weapon.reach), None)
    return next((weapon for weapon in body.profile.weapons if weapon.slot == slot), body.profile.weapons[0])


def better_slot(body: Body, enemy: Object) -> int | None:
    """The first weapon's, if the one in hand would blast the bot itself, be too slow to arrive, or fall short."""
    held = weapon_in(body, None)
    suits = not held.blast or held.blast + 1 < enemy.distance < held.projectile_speed * LONG_FLIGHT
    suits, first = suits and enemy.distance < (held.range or math.inf), body.profile.weapons[0].slot
    return None if suits or first in body.knowledge.world.empty else first


def aim(body: Body, enemy: Object, weapon: Weapon, at: Point | None = None) -> Aim:
    """Allows for both bodies' motion, and fires if the turn can get there before the shot leaves."""
    motion, own = body.profile.motion, body.percepts.velocity
    tick, wait = 1 / motion.tick_rate, _until_shot(body, weapon)
    (x, y), sure = (at, True) if at else _meeting(body, enemy, weapon, wait)
    heading = body.heading_to((x - own[0] * tick, y - own[1] * tick)) + _error(body, enemy)
    slack = math.degrees(math.atan2(_radius(body, enemy), enemy.distance))
    turnable = 0.9 * motion.rate_after(0) * max(wait, tick) * ("turn" in motion.controls)
    on_target = (
        sure and enemy.distance < (weapon.reach or math.inf) and abs(wrap(heading - body.aim_yaw)) < slack + turnable
    )
    if body.looks:
        clear = min(enemy.distance, body.perception.clear_ahead()) > weapon.blast
        on_target &= clear and abs(enemy.elevation - body.percepts.pitch) < slack + turnable
    return Aim((x, y), heading, _pull(body, weapon, on_target, slack))


def line_up(body: Body, enemy: Object, weapon: Weapon) -> Controls:
    """Aim by strafing, for a body that cannot turn."""
    motion, wait = body.profile.motion, max(_until_shot(body, weapon), body.elapsed)
    yaw = math.radians(body.pose.yaw)
    offset = placed(inverse((*body.here, yaw)), *_meeting(body, enemy, weapon, wait)[0])[1]
    speed, radius = placed((0.0, 0.0, -yaw), *body.percepts.velocity)[1], _radius(body, enemy)
    miss, key = min((abs(offset - glide(motion, speed, key, wait)), key) for key in (0.0, 1.0, -1.0))
    slack = math.degrees(math.atan2(radius, enemy.distance))
    return Controls(strafe=key, fire=_pull(body, weapon, miss < radius, slack))


def _error(body: Body, enemy: Object) -> float:
    """Degrees by which a limited aim is off."""
    if body.waver is None:
        return 0.0
    memory = math.exp(-body.elapsed / WAVER_SECONDS)
    body.waver = memory * body.waver + body.rng.gauss(0, math.sqrt(1 - memory**2))
    causes = (1.0, enemy.distance, math.hypot(*body.percepts.velocity), math.hypot(*enemy.velocity or (0, 0)))
    return body.waver * sum(rate * cause for rate, cause in zip(WAVER, causes, strict=True))


def _radius(body: Body, enemy: Object) -> float:
    """A shot is worth firing if it would pass this near the middle."""
    metres = enemy.box.width * enemy.distance * math.cos(math.radians(enemy.bearing)) / body.perception.camera.focal
    return max(0.95 * body.profile.motion.radius, min(0.35 * metres, 0.8))


def _until_shot(body: Body, weapon: Weapon) -> float:
    left = body.fired_at + weapon.windup - body.percepts.time
    return left if left > 0 else weapon.windup


def _meeting(body: Body, enemy: Object, weapon: Weapon, wait: float) -> tuple[Point, bool]:
    """Where the shot would meet the enemy, and whether it can be trusted to come there."""
    (x, y), (vx, vy) = place_of(enemy, body.pose), enemy.velocity or (0.0, 0.0)
    latency = body.profile.motion.latency
    if not weapon.projectile_speed:
        return (x + vx * latency, y + vy * latency), True
    long_flight, steady = enemy.distance / weapon.projectile_speed > LONG_FLIGHT, False
    if long_flight:
        whole, late = (
            body.knowledge.mental.courses("enemy", share * WATCH_SECONDS).get(enemy.id) for share in (1, 0.4)
        )
        if whole and late:
            x, y, vx, vy, seconds = whole
            steady = seconds > 0.6 * WATCH_SECONDS and math.dist(whole[2:4], late[2:4]) < SWERVE
    place = (x, y)
    for _ in range(2):
        seconds = wait + latency + math.dist(body.here, place) / weapon.projectile_speed
        place = (x + vx * seconds, y + vy * seconds)
    if not long_flight:
        return place, True
    way = math.dist((x, y), place)
    return place, steady and room_along(body.perception.grid.layers, x, y, *place) >= 0.99 * way


def _pull(body: Body, weapon: Weapon, on_target: bool, slack: float) -> bool:
    """Hold the trigger on a target wider than the scatter; on a smaller one, let the weapon settle between shots."""
    since = body.percepts.time - body.fired_at + 1e-6
    if on_target and since >= (weapon.settle if weapon.scatter > slack else weapon.delay):
        body.fired_at = body.percepts.time
        return True
    return on_target and (since < weapon.windup or weapon.scatter <= slack)
