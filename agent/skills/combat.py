"""Fighting, dodging and fleeing."""

import math
from collections.abc import Generator
from typing import Any

from ...contract import Controls
from ...contract.profile import Weapon
from ...contract.things import Object, place_of, wrap
from ...vision.pose.movers import ON_PAD
from ...world.geometry import Point, Spot, inverse, placed
from ..beliefs.barrels import BLAST
from .aiming import LONG_FLIGHT, aim, better_slot, line_up, prop_in_line, weapon_in
from .body import Body
from .registry import Result, Steps, skill
from .running import round_things
from .trips import Trip, travel

LOST_SECONDS, GLIMPSE, ALIVE = 0.4, 0.11, 3.5
"""Among polygons, what was not seen for so many seconds to move at so many metres a second is not pursued."""
BITING = 3.5
"""Metres within which a monster is about to strike."""


@skill(timeout=10)
def fight(
    body: Body,
    target: Any = None,
    *,
    keep: float = 5.0,
    weapon: int | None = None,
    move: bool | str | float | dict[str, Any] = True,
    range: float = math.inf,
    shots: float = math.inf,
    pursue: float = 0.0,
) -> Steps:
    """Shoots an enemy (or the nearest) within `range`, circling `keep` metres off unless `move` is false, "approach", "weave", a place to run at, or degrees to the left of the enemy to run. Unless `move` is false, it steps out from behind a prop. Goes after a hidden one for `pursue` seconds. Ends "killed", "fired" (after `shots`), "lost" or "no ammo"."""  # noqa: E501
    wanted, kills = target.get("id") if isinstance(target, dict) else None, body.percepts.kills
    controls = set(body.profile.motion.controls)
    side, unseen, place = body.rng.choice((-90, 90)), 0.0, body.locate(target)
    own_way, watched_for = not isinstance(move, bool | str), 0.0 if target is None else math.inf
    height = math.nan
    course, steps_aside = (0.0, 0.0), move and "strafe" in controls and not own_way
    while unseen < LOST_SECONDS:
        gun, tactic = weapon_in(body, weapon), body.tactic if move is True else None
        if shots <= 0 and body.percepts.time >= body.trigger.fired_at + gun.windup:
            return True, "fired"
        if body.percepts.ammo == 0 and not (body.percepts.rounds and body.knowledge.world.arms.loaded()):
            return False, "no ammo"
        scored = kills is not None and (body.percepts.kills or 0) > kills
        if scored or any(seen.id == wanted and seen.kind == "corpse" for seen in body.percepts.objects):
            return True, "killed"
        enemies = body.knowledge.world.now.enemies
        enemy = next((seen for seen in enemies if seen.id == wanted), None)
        if enemies and (enemy is None or enemies[0].distance < min(3.0, enemy.distance - 1)):
            enemy = enemies[0]
        if enemy is None:
            if place is None:
                return False, "no target"
            if pursue > 0 and body.gait.looks and watched_for < GLIMPSE < unseen:
                break
            if pursue > 0 and not body.knowledge.world.now.swimming and unseen > LOST_SECONDS / 3:
                unseen = 0.0 if (yield from _pursue(body, (*place, height), course, pursue)) else math.inf
                continue
            facing = body.heading_to(place)
            screened = steps_aside and _behind_prop(body, place)
            watched = abs(wrap(facing - body.pose.yaw)) < 40 or "turn" not in controls
            unseen += body.elapsed * watched * (0.3 if screened else 1)
            way = tactic.move(body, None, gun, facing) if tactic else None
            way = round_things(body, place, None) if screened and not tactic else way
            way = _own_way(body, move, place, facing) if own_way else way
            yield body.steer(way or 0.0, 0.0 if way is None else math.inf, facing, pitch=body.percepts.pitch)
            continue
        wanted, unseen, place = enemy.id, 0.0, place_of(enemy, body.pose)
        height = _footing(body, enemy)
        watched_for += body.elapsed * (math.hypot(*enemy.velocity or (0.0, 0.0)) > ALIVE)
        last_shot, course = body.trigger.fired_at, enemy.velocity or (0.0, 0.0)
        if enemy.distance > range:
            way = _own_way(body, move, place, body.heading_to(place)) if own_way else None
            pace = 0.0 if way is None else math.inf
            action = body.steer(way or 0.0, pace, body.heading_to(place), pitch=enemy.elevation)
        elif "turn" not in controls:
            action = line_up(body, enemy, gun)
        else:
            _, towards, fire, pitch = aim(body, enemy, gun, tactic.target(body, enemy, gun) if tactic else None)
            if not _may_sidestep(body, towards + side, place) or body.rng.random() < body.elapsed:
                side = -side
            if tactic or own_way:
                facing = body.heading_to(place)
                way = tactic.move(body, enemy, gun, facing) if tactic else _own_way(body, move, place, towards)
                heading, pace = (0.0, 0.0) if way is None else (way, math.inf)
            elif steps_aside and _behind_prop(body, place):
                heading, pace = round_things(body, place, None), math.inf
            elif move == "approach" or (steps_aside and enemy.distance > _range(gun) and not body.gait.wary):
                heading, pace = towards, math.inf
            elif move == "weave":
                heading, pace = towards + body.weave() * (70 if enemy.distance > keep else 100), math.inf
            else:
                heading, pace = _footwork(body, enemy, towards, side, keep) if steps_aside else (0, 0)
            if steps_aside and (away := _from_barrels(body, place)) is not None:
                heading, pace = away, math.inf
            heading = _off_pads(body, heading, towards)
            action = body.steer(
                heading, pace, towards, fire, int(weapon) % 256 if weapon else better_slot(body, enemy.distance), pitch
            )
        shots -= body.trigger.fired_at != last_shot
        yield action
    return False, "lost"


def _from_barrels(body: Body, enemy: Point) -> float | None:
    """The way out of their blast, and out of line with them, since the enemy's shots set them off too."""
    if not (barrels := body.knowledge.world.barrels.near(body.here)):
        return None

    def safety(heading: float) -> float:
        end = body.along(heading, min(body.room(heading, 3.0), 3.0))
        line = inverse((*end, math.atan2(enemy[1] - end[1], enemy[0] - end[0])))
        places = (placed(line, *barrel) for barrel in barrels)
        clear = min(min(math.hypot(on, aside), BLAST + 1) + min(abs(aside) + (on < 0), 2.0) for on, aside in places)
        return clear + 0.3 * min(math.dist(end, enemy), 4.0)

    return max(range(0, 360, 30), key=safety)


def _off_pads(body: Body, heading: float, enemy: float) -> float:
    """Who steps off a teleport and back is carried out of the fight. So beside one, the way is never towards it."""
    for pad in (end for link in body.map.teleports for end in (link.start, link.end)):
        if (metres := math.dist(pad, body.spot)) < ON_PAD:
            away = body.heading_to(pad[:2]) + 180 if metres > ON_PAD / 4 else enemy
            return away + max(min(wrap(heading - away), 70), -70)
    return heading


def _own_way(body: Body, move: Any, place: Point, enemy: float) -> float | None:
    """The heading that a rule has asked for, or None once it is at its place. From behind a prop, it steps out."""
    if isinstance(move, int | float):
        way: float | None = enemy + wrap(move)
    else:
        goal = body.locate(move) or body.here
        way = round_things(body, goal, None) if math.dist(body.here, goal) > 0.4 else None
    if (way is None or body.room(way, 0.6) < 0.5) and (prop := _behind_prop(body, place)):
        aside = enemy + math.copysign(90, wrap(body.heading_to(place) - body.pose.yaw - prop.bearing))
        return aside if body.room(aside, 0.6) > 0.2 else round_things(body, place, None)
    return way


def _footing(body: Body, enemy: Object) -> float:
    """The height of its feet, where that tells one floor from another."""
    middle = body.percepts.height + enemy.distance * math.tan(math.radians(enemy.elevation))
    return middle + body.profile.view.eye_height - body.profile.motion.height / 2 if body.gait.looks else math.nan


def _pursue(body: Body, place: Spot, course: Point, seconds: float) -> Generator[Controls, None, bool]:
    """Run to where an enemy was, and look the way that it went. Returns whether one has shown, or fallen."""
    until, kills = body.percepts.time + seconds, body.percepts.kills

    def settled() -> bool:
        return bool(body.knowledge.world.now.enemies) or (body.percepts.kills or 0) > (kills or 0)

    def over() -> Result | None:
        ended = body.percepts.time > until or math.dist(body.here, place[:2]) < 1.2
        return (True, "") if ended or settled() else None

    yield from travel(body, Trip(place, over))
    heading, until = math.degrees(math.atan2(course[1], course[0])), min(body.percepts.time + 0.5, until)
    while not settled() and body.percepts.time < until and math.hypot(*course) > 1:
        yield body.steer(heading, math.inf if body.room(heading, 2.0) > 1.8 else 0.0, heading)
    return settled()


def _behind_prop(body: Body, place: Point) -> Object | None:
    """In a passage too narrow to strafe in, two fighters could shoot at a statue for ever."""
    return prop_in_line(body, body.heading_to(place), math.dist(body.here, place), body.profile.motion.radius)


def _range(gun: Weapon) -> float:
    """Beyond this, a weapon is of little use."""
    return 0.0 if gun.reach else 0.8 * (gun.limit or LONG_FLIGHT * gun.projectile_speed) or math.inf


def _may_sidestep(body: Body, heading: float, enemy: Point) -> bool:
    """A body that fears a fall needs more room; and it keeps a roaming opponent in sight."""
    if not body.gait.wary:
        return body.room(heading, 1.0) >= 0.8
    return body.room(heading, 2.0) >= 1.6 and body.knowledge.world.in_sight(body.along(heading, 1.8), enemy)


def _footwork(body: Body, enemy: Object, towards: float, side: int, keep: float) -> tuple[float, float]:
    top = body.profile.motion.speed
    choices = [(towards + 1.6 * side, top), (towards + 180, top)] if enemy.distance < keep else []
    if body.gait.wary:
        ways = [towards + 0.35 * side, towards, towards - 0.35 * side] * (enemy.distance > 1.6 * keep)
        ways = [*(way for way, _ in choices), *ways, towards + side, towards - side]
        place = place_of(enemy, body.pose)
        return next(((way, top) for way in ways if _may_sidestep(body, way, place)), (0.0, 0.0))
    if enemy.distance < min(BITING, keep) and "forward" in body.profile.motion.controls:
        return _way_out(body, towards, side), math.inf
    choices.append((towards + side, 0.6 * top))
    return next((choice for choice in choices if body.room(choice[0], 1.0) >= 0.8), (0.0, 0.0))


def _way_out(body: Body, towards: float, side: int) -> float:
    """The heading that ends farthest from every enemy. If the map has none, it may be wrong about what is behind."""
    places = [place_of(enemy, body.pose) for enemy in body.knowledge.world.now.enemies]

    def clearance(heading: float) -> float:
        room = body.room(heading, 4.0)
        ends = (body.along(heading, share * room) for share in (0.3, 1.0))
        return sum(min(math.dist(end, place) for place in places) for end in ends)

    ways = [towards + 180 + math.copysign(off, side) * sign for off in (0, 30, 60, 90, 110) for sign in (-1, 1)]
    return max(ways, key=clearance)


@skill(timeout=6)
def search(body: Body, kind: str = "enemy", *, side: float = 1, within: float = math.inf) -> Steps:
    """Turns left, or right for a negative `side`, until a thing of this kind shows `within` so many metres."""
    while not any(seen.kind == kind and seen.distance <= within for seen in body.percepts.objects):
        yield body.steer(face=body.pose.yaw + math.copysign(90, side))
    return True, "found"


@skill(timeout=6)
def flee(body: Body, target: Any = "enemy", *, distance: float = 12.0) -> Steps:
    """Runs from a threat until it is `distance` metres off or behind a wall. Fails with "cornered"."""
    if (threat := body.locate(target)) is None:
        return False, "no target"
    heading = body.heading_to(threat) + 180
    while (gap := math.dist(body.here, threat)) < distance:
        if gap > 5 and body.room(body.heading_to(threat), gap) < gap / 2:
            return True, "hidden"
        ends = {h: body.along(h, body.room(h, 4.0)) for h in range(0, 360, 20)}
        heading = max(ends, key=lambda h: math.dist(ends[h], threat) - abs(wrap(h - heading)) / 120)
        if math.dist(ends[heading], threat) < gap + 0.2:
            return False, "cornered"
        yield body.steer(heading, math.inf, heading)
    return True, "far"


@skill(timeout=0.8)
def dodge(body: Body, target: Any, *, distance: float = 0.9) -> Steps:
    """Sidesteps the line from a target, towards the roomier side."""
    if (place := body.locate(target)) is None:
        return False, "no target"
    start, towards = body.here, body.heading_to(place)
    leftwards = placed((0.0, 0.0, -math.radians(towards)), *body.percepts.velocity)[1] >= 0
    heading = max((towards + 90, towards - 90)[:: 1 if leftwards else -1], key=lambda h: round(body.room(h, 2.0), 1))
    while math.dist(start, body.here) < distance:
        yield body.steer(heading, math.inf, towards)
    return True, "done"
