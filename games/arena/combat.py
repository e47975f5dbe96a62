"""Shots, projectiles and damage."""

import math

from ...contract.truth import Verdict
from . import tuning
from .entities import Base, Body, Entity, Fighter, Item, Monster, Player, Projectile
from .world import World

BLAST_TICKS = 6
PROJECTILE_RADIUS = 0.15


def fire(world: World, shooter: Fighter, weapon: tuning.Weapon) -> None:
    shooter.fired_at, shooter.ready_at = world.tick, world.tick + weapon.delay_ticks
    yaw = shooter.yaw + math.radians(world.rng.gauss(0, weapon.spread))
    if weapon.projectile_speed:
        world.projectiles.append(Projectile(next(world.ids), shooter.x, shooter.y, yaw, weapon, shooter, z=shooter.z))
        return
    _, victim = _trace(world, shooter, shooter, yaw, weapon.reach, 0.0)
    if not weapon.damage:
        if isinstance(victim, Player) and isinstance(shooter, Player):
            _judge(world, shooter, victim, weapon is tuning.WEAPONS[tuning.JUDGE_HUMAN])
    elif isinstance(victim, Fighter):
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
    if _spared(victim, attacker):
        return
    if isinstance(attacker, Player):
        damage *= tuning.POWER if world.tick < attacker.powered_until else 1
        if isinstance(victim, Monster):
            victim.prey, victim.noticed_at = attacker, world.tick
    if isinstance(victim, Player) and victim.slot == tuning.SHIELD and math.cos(direction - victim.yaw) < -0.5:
        damage = math.ceil(damage * tuning.SHIELD_SHARE)
    victim.vx += math.cos(direction) * damage * tuning.KNOCK_BACK
    victim.vy += math.sin(direction) * damage * tuning.KNOCK_BACK
    absorbed = 0
    if isinstance(victim, Player):
        absorbed = min(victim.armor, int(damage * tuning.ARMOR_SHARE))
        victim.armor -= absorbed
    lost = min(damage - absorbed, victim.health)
    victim.taken += lost + absorbed
    attacker.dealt += (lost + absorbed) * (attacker is not victim and victim is not world.base)
    victim.health, victim.hurt_at, victim.hurt_by = victim.health - lost, world.tick, attacker
    if victim.health == 0:
        if world.mode.mortal:
            _fell(world, victim)
        else:
            victim.health = tuning.MAX_HEALTH
        if isinstance(attacker, Player) and victim is not world.base:
            attacker.kills += attacker is not victim
            if not world.mode.teams:
                world.scores[attacker.side] += -1 if attacker is victim else 1


def burn(world: World, player: Player, damage: int) -> None:
    """What a floor does. Armour is no help."""
    lost = min(damage, player.health - (not world.mode.mortal))
    player.health, player.taken, player.hurt_at = player.health - lost, player.taken + lost, world.tick
    if player.health == 0:
        _fell(world, player)


def _spared(victim: Fighter, attacker: Fighter) -> bool:
    """No side hurts its own, though players can hurt themselves."""
    if not isinstance(attacker, Player):
        return not isinstance(victim, Player)
    if isinstance(victim, Base):
        return attacker.side == 0
    return isinstance(victim, Player) and victim is not attacker and victim.side == attacker.side


def _fell(world: World, victim: Fighter) -> None:
    victim.health, victim.hurt_at = 0, world.tick
    world.remove_body(victim)
    if isinstance(victim, Player):
        victim.deaths += 1
        if world.mode.match and victim.slot in tuning.TIERS:
            world.items.append(Item(next(world.ids), victim.x, victim.y, "weapon", None, victim.slot, world.tick))
            world.items[-1].z = world.terrain.floor_at(victim.x, victim.y)


def _judge(world: World, judge: Player, judged: Player, human: bool) -> None:
    """A right verdict kills the judged, and a wrong one the judge. A second on the same player does nothing."""
    if judged.id not in judge.judged and judged.side != judge.side:
        judge.judged.add(judged.id)
        world.verdicts.append(Verdict(world.players.index(judge), world.players.index(judged), human))
        right = human == judged.human
        world.scores[judge.side] += tuning.VERDICT_SCORE if right else -tuning.VERDICT_SCORE
        judge.kills += right
        _fell(world, judged if right else judge)


def _trace(
    world: World, start: Entity, owner: Fighter, yaw: float, limit: float, girth: float
) -> tuple[float, Body | None]:
    """How far a shot gets, and the body that stops it. Shots pass over crates, and over one's own base."""
    reach, victim = world.terrain.ray(start.x, start.y, yaw, limit, z=start.z), None
    cos, sin = math.cos(yaw), math.sin(yaw)
    for body in world.bodies():
        dx, dy = body.x - start.x, body.y - start.y
        ahead, aside, radius = dx * cos + dy * sin, dx * sin - dy * cos, body.radius + girth
        over = body is world.base and _spared(body, owner)
        if body is not owner and not over and ahead > 0 and abs(aside) < radius:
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
