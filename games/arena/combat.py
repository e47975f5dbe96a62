"""Shots, projectiles and damage."""

import math

from . import tuning
from .entities import Body, Entity, Fighter, Monster, Player, Projectile
from .world import World

BLAST_TICKS = 6
PROJECTILE_RADIUS = 0.15


def fire(world: World, shooter: Fighter, weapon: tuning.Weapon) -> None:
    shooter.fired_at, shooter.ready_at = world.tick, world.tick + weapon.delay_ticks
    yaw = shooter.yaw + math.radians(world.rng.gauss(0, weapon.spread))
    if weapon.projectile_speed:
        world.projectiles.append(Projectile(next(world.ids), shooter.x, shooter.y, yaw, weapon, shooter))
        return
    _, victim = _trace(world, shooter, shooter, yaw, weapon.reach, 0.0)
    if isinstance(victim, Fighter):
        hurt(world, victim, weapon.damage, yaw, shooter)


def fly_projectiles(world: World) -> None:
    for shot in world.projectiles:
        if shot.burst_at is None:
            step = shot.weapon.projectile_speed * tuning.TICK
            flown, victim = _trace(world, shot, shot.owner, shot.yaw, step + PROJECTILE_RADIUS, PROJECTILE_RADIUS)
            flown = max(flown - PROJECTILE_RADIUS, 0.0)
            shot.x, shot.y = shot.x + flown * math.cos(shot.yaw), shot.y + flown * math.sin(shot.yaw)
            if victim or flown < step - 1e-9:
                _burst(world, shot, victim)
    world.projectiles = [s for s in world.projectiles if s.burst_at is None or world.tick - s.burst_at < BLAST_TICKS]


def hurt(world: World, victim: Fighter, damage: int, direction: float, attacker: Fighter) -> None:
    if isinstance(victim, Monster):
        if not isinstance(attacker, Player):
            return
        victim.prey, victim.noticed_at = attacker, world.tick
    victim.vx += math.cos(direction) * damage * tuning.KNOCK_BACK
    victim.vy += math.sin(direction) * damage * tuning.KNOCK_BACK
    if isinstance(victim, Player):
        absorbed = min(victim.armor, int(damage * tuning.ARMOR_SHARE))
        victim.armor -= absorbed
        damage -= absorbed
    victim.health, victim.hurt_at = max(victim.health - damage, 0), world.tick
    if victim.health == 0:
        world.remove_body(victim)
        if isinstance(attacker, Player) and attacker is not victim:
            attacker.kills += 1


def _trace(
    world: World, start: Entity, owner: Fighter, yaw: float, limit: float, girth: float
) -> tuple[float, Body | None]:
    """How far a shot gets, and the body that stops it. Shots pass over crates."""
    reach, victim = world.terrain.ray(start.x, start.y, yaw, limit), None
    cos, sin = math.cos(yaw), math.sin(yaw)
    for body in world.bodies():
        dx, dy = body.x - start.x, body.y - start.y
        ahead, aside, radius = dx * cos + dy * sin, dx * sin - dy * cos, body.radius + girth
        if body is not owner and ahead > 0 and abs(aside) < radius:
            entry = max(ahead - math.sqrt(radius**2 - aside**2), 0.0)
            if entry < reach:
                reach, victim = entry, body
    return reach, victim


def _burst(world: World, shot: Projectile, victim: Body | None) -> None:
    shot.burst_at = world.tick
    for fighter in world.fighters():
        dx, dy = fighter.x - shot.x, fighter.y - shot.y
        gap = math.hypot(dx, dy)
        if fighter is victim:
            hurt(world, fighter, shot.weapon.damage, shot.yaw, shot.owner)
        elif gap < shot.weapon.splash and world.terrain.clear(shot.x, shot.y, fighter.x, fighter.y):
            damage = math.ceil(shot.weapon.damage * (1 - gap / shot.weapon.splash) / 2)
            hurt(world, fighter, damage, math.atan2(dy, dx), shot.owner)
