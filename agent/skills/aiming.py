"""Where to point a weapon, and when to pull its trigger."""

import math
from typing import NamedTuple

from ...contract import Controls
from ...contract.profile import Weapon
from ...contract.things import Object, place_of, wrap
from ...navigation.ground import ANY, room_along
from ...world.geometry import Point, inverse, placed
from .body import Body
from .steering import glide

LONG_FLIGHT, WATCH_SECONDS = 0.5, 0.9
"""A shot that flies this long is led by a course, watched for this long, and not by the last few frames."""
WORTH_A_CHANGE, BARREL_BERTH = 1.4, 1.0
LEAST_IN_HAND = 2.0
"""Seconds for which a weapon that is of any use is kept, against an opponent whose range keeps changing."""
TO_THE_FEET = 0.75
"""Metres down from the middle of a player."""
BARREL_FUSE = 0.6
"""Seconds from a shot to the blast, in which the bot may run up to it."""
SWERVE = 1.2
"""Metres a second by which the end of a course may differ from the whole."""
WAVER, WAVER_SECONDS = (0.5, 0.08, 0.3, 0.2), 0.3
"""A limited aim's standard error in degrees: at rest, for each metre, and for each m/s of the bot and of its target."""


class Aim(NamedTuple):
    place: Point
    heading: float
    fire: bool
    pitch: float


def weapon_in(body: Body, slot: int | None) -> Weapon:
    """The one in a slot, or else the one in hand."""
    slot = slot or body.knowledge.world.now.weapon
    if slot is None and body.percepts.ammo is None:  # no ammunition shows for a weapon that needs none
        slot = next((weapon.slot for weapon in body.profile.weapons if weapon.reach), None)
    return next((weapon for weapon in body.profile.weapons if weapon.slot == slot), body.profile.weapons[0])


def better_slot(body: Body, *ranges: float, margin: float = WORTH_A_CHANGE) -> int | None:
    """That of a weapon that is known to be loaded and does clearly better at these ranges, if there is one."""
    arms, held = body.knowledge.world.arms, weapon_in(body, None)

    def worth(weapon: Weapon) -> float:
        return sum(_worth(weapon, metres) for metres in ranges)

    best, own = max(arms.loaded(), key=worth, default=held), 0.0 if body.percepts.ammo == 0 else worth(held)
    hasty = body.profile.ready_range and own > 1 and body.percepts.time < arms.changed_at + LEAST_IN_HAND
    return best.slot if worth(best) > margin * own and best is not held and arms.settled and not hasty else None


def ready_slot(body: Body) -> int | None:
    """The same for a meeting at any range, if the game expects them. With no one about, a change costs nothing."""
    ready = body.profile.ready_range
    return better_slot(body, 0.4 * ready, ready, 1.8 * ready, margin=1.1) if ready else None


def _worth(weapon: Weapon, metres: float) -> float:
    """Next to nothing if it would blast the bot itself, or be too slow to arrive."""
    if metres > (weapon.limit or math.inf) or (
        weapon.blast and not weapon.blast + 1 < metres < weapon.projectile_speed * LONG_FLIGHT
    ):
        return 0.01
    reach = weapon.reach or weapon.range or math.inf
    return (
        weapon.power * min(reach / metres, 1.0) if weapon.power else 1.0 if metres < (weapon.range or math.inf) else 0.1
    )


def aim(body: Body, enemy: Object, weapon: Weapon, at: Point | None = None) -> Aim:
    """Allows for both bodies' motion, and fires if the turn can get there before the shot leaves."""
    motion, own = body.profile.motion, body.percepts.velocity
    tick, wait = 1 / motion.tick_rate, _until_shot(body, weapon)
    (x, y), sure = (at, True) if at else _meeting(body, enemy, weapon, wait)
    ahead = tick + _backlog(body)
    heading = body.heading_to((x - own[0] * ahead, y - own[1] * ahead)) + _error(body, enemy)
    pitch = _pitch(body, enemy, weapon, math.dist(body.here, (x, y)))
    slack = math.degrees(math.atan2(_radius(body, enemy), enemy.distance))
    turnable = 0.9 * motion.rate_after(0) * max(wait, tick) * ("turn" in motion.controls)
    on_target = (
        sure
        and enemy.distance < (weapon.reach or weapon.limit or math.inf)
        and abs(wrap(heading - body.aim_yaw)) < slack + turnable
    )
    shield = prop_in_line(body, heading, enemy.distance, body.profile.prop_radius or 0.0)
    on_target &= not (shield or _barrel_near(body, heading))
    if body.gait.looks:
        clear = min(enemy.distance, body.perception.clear_ahead()) > weapon.blast
        on_target &= clear and abs(pitch - body.percepts.pitch) < slack + turnable
    return Aim((x, y), heading, _pull(body, weapon, on_target, slack), pitch)


def _backlog(body: Body) -> float:
    """Seconds for which earlier controls will still hold."""
    return len(body.perception.estimator.waiting) * body.elapsed


def _pitch(body: Body, enemy: Object, weapon: Weapon, metres: float) -> float:
    """A rocket that misses a body hurts no one, unless it is sent at the floor that the body stands on."""
    if not body.gait.looks:
        return enemy.elevation
    rise = enemy.distance * math.tan(math.radians(enemy.elevation)) - body.perception.estimator.climb * _backlog(body)
    return math.degrees(math.atan2(rise - TO_THE_FEET * (weapon.blast > 0 and rise < -0.3), metres))


def _barrel_near(body: Body, heading: float) -> bool:
    """Whether a shot might set off one whose blast would reach the bot, or another barrel that is near enough."""
    barrels, (x, y), (vx, vy) = body.knowledge.world.barrels, body.here, body.percepts.velocity
    near = barrels.near((x, y)) + barrels.near((x + vx * BARREL_FUSE, y + vy * BARREL_FUSE))
    return any(
        abs(math.radians(wrap(body.heading_to(barrel) - heading))) * math.dist(barrel, (x, y)) < BARREL_BERTH
        for first in near
        for barrel in barrels.near(first)
    )


def prop_in_line(body: Body, heading: float, metres: float, radius: float) -> Object | None:
    """One that is nearer than so many metres, and whose middle lies within `radius` of the line."""
    bearing = heading - body.pose.yaw
    props = (seen for seen in body.percepts.objects if seen.kind == "prop" and seen.distance < metres)
    return next((p for p in props if abs(math.radians(wrap(p.bearing - bearing))) * p.distance < radius), None)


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
    if body.trigger.waver is None:
        return 0.0
    memory = math.exp(-body.elapsed / WAVER_SECONDS)
    body.trigger.waver = memory * body.trigger.waver + body.rng.gauss(0, math.sqrt(1 - memory**2))
    causes = (1.0, enemy.distance, math.hypot(*body.percepts.velocity), math.hypot(*enemy.velocity or (0, 0)))
    return body.trigger.waver * sum(rate * cause for rate, cause in zip(WAVER, causes, strict=True))


def _radius(body: Body, enemy: Object) -> float:
    """A shot is worth firing if it would pass this near the middle."""
    metres = enemy.box.width * enemy.distance * math.cos(math.radians(enemy.bearing)) / body.perception.camera.focal
    return max(0.95 * body.profile.motion.radius, min(0.35 * metres, 0.8))


def _until_shot(body: Body, weapon: Weapon) -> float:
    left = body.trigger.fired_at + weapon.windup - body.percepts.time
    return left if left > 0 else weapon.windup


def _meeting(body: Body, enemy: Object, weapon: Weapon, wait: float) -> tuple[Point, bool]:
    """Where the shot would meet the enemy, and whether it can be trusted to come there."""
    (x, y), (vx, vy) = place_of(enemy, body.pose), enemy.velocity or (0.0, 0.0)
    latency = body.profile.motion.latency + _backlog(body)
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
    return place, steady and room_along(body.map.floors.columns, (x, y, math.nan), *place, ANY) >= 0.99 * way


def _pull(body: Body, weapon: Weapon, on_target: bool, slack: float) -> bool:
    """Hold the trigger on a target wider than the scatter; on a smaller one, let the weapon settle between shots."""
    since = body.percepts.time - body.trigger.fired_at + 1e-6
    if on_target and since >= (weapon.settle if weapon.scatter > slack else weapon.delay):
        body.trigger.fired_at = body.percepts.time
        return True
    return on_target and (since < weapon.windup or weapon.scatter <= slack)
