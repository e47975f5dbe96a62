"""What a player's controls do, and what a player picks up."""

import math

from ...contract.frame import Controls, clamp
from ...maps.level import centre
from . import tuning
from .combat import burn, fire
from .entities import Item, Player
from .terrain import cell_of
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
    _meet_the_floor(world, player)
    if controls.use:
        world.works.use(player)

    _wield(world, player, controls.weapon if player.ammo.get(controls.weapon or 0) else player.slot)
    if not player.ammo[player.slot]:
        _wield(world, player, best_weapon(player))
    if controls.fire and world.tick >= player.ready_at and player.ammo[player.slot]:
        weapon = tuning.WEAPONS[player.slot]
        player.ammo[player.slot] -= bool(weapon.capacity)
        fire(world, player, weapon)

    for item in world.items:
        if not -tuning.REACH < item.x - player.x < tuning.REACH:
            continue
        touching = math.hypot(item.x - player.x, item.y - player.y) < tuning.REACH and abs(item.z - player.z) < 1
        if touching and item.taken_at is None and player.health > 0 and _take(world, player, item):
            item.taken_at = player.picked_at = world.tick


def _meet_the_floor(world: World, player: Player) -> None:
    cell = cell_of(player.x, player.y)
    player.view_z = min(player.view_z + tuning.STEP_SPEED * tuning.TICK, player.z)
    player.pad = cell if cell == player.pad else None
    if player.z > world.terrain.floor_at(player.x, player.y):
        return
    if cell in world.pools and world.tick % tuning.HARM_TICKS == 0:
        burn(world, player, tuning.HARM)
    if cell in world.pads and not player.pad:
        player.pad = world.pads[cell]
        world.place(player, *centre(player.pad))
        player.z = player.view_z = world.terrain.floor_at(player.x, player.y)
        player.yaw, player.vx, player.vy = world.longest_view(player.x, player.y), 0.0, 0.0


def best_weapon(player: Player) -> int:
    """The highest tier that is loaded, or else the shield."""
    loaded = [slot for slot in tuning.TIERS if player.ammo.get(slot)]
    return max(loaded, default=tuning.SHIELD if tuning.SHIELD in player.ammo else player.slot)


def restock(world: World) -> None:
    """Pickups return, and in a match a weapon returns as the other tier. Dropped ones do not last."""
    if not (away := world.mode.respawn_ticks):
        return
    for item in list(world.items):
        if item.dropped_at is not None:
            if item.taken_at is not None or world.tick - item.dropped_at >= tuning.DROP_TICKS:
                world.items.remove(item)
        elif item.taken_at is not None and world.tick - item.taken_at >= away * (
            tuning.POWER_RETURNS if item.kind == "powerup" else 1
        ):
            item.taken_at = None
            if world.mode.match:
                item.slot = tuning.LAUNCHER + tuning.REPEATER - item.slot


def _wield(world: World, player: Player, slot: int | None) -> None:
    if slot and slot != player.slot:
        player.slot, player.ready_at = slot, max(player.ready_at, world.tick + SWITCH_TICKS)


def _take(world: World, player: Player, item: Item) -> bool:
    """Apply an item. One that would do no good stays where it is. In a match, a better weapon is taken in hand."""
    before, best, kind = (player.health, player.armor, dict(player.ammo)), best_weapon(player), item.kind
    if kind == "goal":
        player.at_goal = True
    elif item.colour:
        player.keys.add(item.colour)
    elif kind == "powerup":
        player.powered_until = world.tick + tuning.POWER_TICKS
    elif kind == "health":
        player.health = min(player.health + tuning.PICKUP_AMOUNTS[kind], tuning.MAX_HEALTH)
    elif kind == "armor":
        player.armor = min(player.armor + tuning.PICKUP_AMOUNTS[kind], tuning.MAX_ARMOR)
    else:
        for slot in [item.slot] if kind == "weapon" else [slot for slot in player.ammo if slot in tuning.TIERS]:
            weapon = tuning.WEAPONS[slot]
            player.ammo[slot] = min(player.ammo.get(slot, 0) + weapon.box, weapon.capacity)
        if world.mode.match and best_weapon(player) != best:
            _wield(world, player, best_weapon(player))
    return kind in ("powerup", "key") or before != (player.health, player.armor, player.ammo)
