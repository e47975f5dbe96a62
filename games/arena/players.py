"""What a player's controls do, and what a player picks up."""

import math

from ...contract.frame import Controls, clamp
from . import tuning
from .combat import fire
from .entities import Player
from .world import World

SLIP_MEMORY = 0.97
SWITCH_TICKS = 8


def run_player(world: World, player: Player, controls: Controls) -> None:
    kick = tuning.SLIP * math.sqrt(1 - SLIP_MEMORY**2)
    player.slip = pace, veer, spin = tuple(s * SLIP_MEMORY + world.rng.gauss(0, kick) for s in player.slip)
    player.yaw += math.radians(clamp(controls.turn) * tuning.TURN_RATE * tuning.TICK) * (1 + spin)
    forward, strafe = clamp(controls.forward), clamp(controls.strafe)
    speed = tuning.SPEED * min(math.hypot(forward, strafe), 1.0) * (1 - abs(pace))  # slip never adds speed
    heading = player.yaw + math.atan2(strafe, forward) + veer
    world.move(player, speed * math.cos(heading), speed * math.sin(heading))

    loaded = [slot for slot, rounds in player.ammo.items() if rounds]
    wanted = controls.weapon if controls.weapon in loaded else player.slot
    if wanted not in loaded and loaded:
        wanted = loaded[0]
    if wanted != player.slot:
        player.slot, player.ready_at = wanted, max(player.ready_at, world.tick + SWITCH_TICKS)
    if controls.fire and world.tick >= player.ready_at and player.ammo[player.slot]:
        player.ammo[player.slot] -= 1
        fire(world, player, tuning.WEAPONS[player.slot])

    for item in world.items:
        touching = (
            abs(item.x - player.x) < tuning.REACH and math.hypot(item.x - player.x, item.y - player.y) < tuning.REACH
        )
        if touching and item.taken_at is None and _take(player, item.kind):
            item.taken_at = player.picked_at = world.tick


def restock(world: World) -> None:
    if world.mode.respawn_ticks:
        for item in world.items:
            if item.taken_at is not None and world.tick - item.taken_at >= world.mode.respawn_ticks:
                item.taken_at = None


def _take(player: Player, kind: str) -> bool:
    """Apply an item. One that would do no good stays where it is."""
    before = (player.health, player.armor, dict(player.ammo))
    if kind == "goal":
        player.at_goal = True
    elif kind == "health":
        player.health = min(player.health + tuning.PICKUP_AMOUNTS[kind], tuning.MAX_HEALTH)
    elif kind == "armor":
        player.armor = min(player.armor + tuning.PICKUP_AMOUNTS[kind], tuning.MAX_ARMOR)
    else:
        for slot in [2] if kind == "weapon" else list(player.ammo):
            weapon = tuning.WEAPONS[slot]
            player.ammo[slot] = min(player.ammo.get(slot, 0) + weapon.box, weapon.capacity)
    return before != (player.health, player.armor, player.ammo)
