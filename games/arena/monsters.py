"""Monsters patrol until they notice a player, then chase and attack."""

import math

from . import tuning
from .combat import fire
from .entities import Monster
from .world import World

THINK_TICKS = 6
PATROL_RADIUS = 7.0
TURN_PER_TICK = math.radians(12)


def run_monsters(world: World) -> None:
    respawn = world.mode.respawn_ticks
    for number, monster in enumerate(world.monsters):
        if monster.health > 0:
            if (world.tick + number) % THINK_TICKS == 0:
                _think(world, monster)
            if monster.prey or monster.waypoint != (monster.x, monster.y):
                _act(world, monster)
        elif respawn and world.tick - monster.hurt_at >= respawn and _nearest_player(world, *monster.home) > 4:
            world.monsters[number] = world.hatch(monster.species, monster.home)
            world.add_body(world.monsters[number])


def _nearest_player(world: World, x: float, y: float) -> float:
    return min(math.hypot(player.x - x, player.y - y) for player in world.players)


def _think(world: World, monster: Monster) -> None:
    here = (monster.x, monster.y)
    if _nearest_player(world, *here) > tuning.DORMANT_BEYOND:
        monster.prey, monster.waypoint = None, here
        return
    _look(world, monster)
    if monster.prey:
        monster.waypoint = world.terrain.towards(*here, monster.prey.x, monster.prey.y)
    elif math.dist(here, monster.waypoint) < 0.9 or world.rng.random() < 0.03:
        exits = world.terrain.exits(*here) or [here]
        homeward = min(exits, key=lambda place: math.dist(place, monster.home))
        strayed = math.dist(here, monster.home) > PATROL_RADIUS
        monster.waypoint = homeward if strayed else world.rng.choice(exits)


def _look(world: World, monster: Monster) -> None:
    """Take the nearest player who is in sight, or shooting nearby, as prey."""
    monster.sees_prey = False
    for player in sorted(world.players, key=lambda p: math.hypot(p.x - monster.x, p.y - monster.y)):
        dx, dy = player.x - monster.x, player.y - monster.y
        distance = math.hypot(dx, dy)
        if player.health <= 0 or distance > tuning.SIGHT:
            continue
        heard = distance < tuning.HEARING and world.tick - player.fired_at <= THINK_TICKS
        alert = monster.prey or heard or distance < 3 or dx * math.cos(monster.yaw) + dy * math.sin(monster.yaw) > 0
        monster.sees_prey = bool(alert) and world.terrain.clear(monster.x, monster.y, player.x, player.y)
        if monster.sees_prey or heard:
            monster.prey, monster.noticed_at = player, world.tick
            return
    if world.tick - monster.noticed_at > tuning.MEMORY_TICKS:
        monster.prey = None


def _act(world: World, monster: Monster) -> None:
    species, prey = monster.species, monster.prey
    (x, y), speed = monster.waypoint, species.speed * (1.0 if prey else 0.45)
    if prey and monster.sees_prey:
        distance = math.hypot(prey.x - monster.x, prey.y - monster.y)
        if monster.strikes_at is None and world.tick >= monster.ready_at and distance < species.weapon.reach:
            monster.strikes_at = world.tick + species.wind_up_ticks
        if monster.strikes_at is not None or distance < species.keeps_off:
            x, y, speed = prey.x, prey.y, 0.0
    heading = math.atan2(y - monster.y, x - monster.x)
    monster.yaw += max(-TURN_PER_TICK, min(TURN_PER_TICK, math.remainder(heading - monster.yaw, math.tau)))
    if monster.strikes_at is not None and world.tick >= monster.strikes_at:
        monster.strikes_at = None
        fire(world, monster, species.weapon)
    world.move(monster, speed * math.cos(heading), speed * math.sin(heading))
