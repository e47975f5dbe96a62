"""Points, scores, respawns and endings."""

import math

from . import tuning
from .entities import Player
from .world import World


def run_match(world: World) -> None:
    for point in world.points:
        touching = {
            player.side
            for player in world.players
            if player.health > 0 and math.hypot(player.x - point.x, player.y - point.y) < tuning.POINT_REACH
        }
        if len(touching) == 1:
            [point.side] = touching
        if point.side is not None:
            world.scores[point.side] += tuning.POINT_RATE * tuning.TICK
    for player in world.players if world.mode.revive_ticks else ():
        if player.health <= 0 and world.tick - player.hurt_at >= (world.mode.revive_ticks or 0):
            world.spawn(player, *_spawn_for(world, player))
            world.add_body(player)


def _spawn_for(world: World, player: Player) -> tuple[float, float]:
    """One of the half that lies farthest from any foe."""
    foes = [(foe.x, foe.y) for foe in world.foes(player)]
    ranked = sorted(world.spawns, key=lambda spawn: -min((math.dist(spawn, foe) for foe in foes), default=0))
    return world.rng.choice(ranked[: (len(ranked) + 1) // 2] if foes else ranked)


def ending(world: World, last_tick: int) -> str | None:
    if any(player.at_goal for player in world.players):
        return "goal"
    if world.base:
        attackers = [player.health for player in world.players if player.side]
        if world.base.health <= 0 or (attackers and not any(attackers)):
            return "repelled" if world.base.health else "base lost"
    elif not world.mode.match and all(player.health <= 0 for player in world.players):
        return "died"
    return "time" if world.tick >= last_tick else None


def standing(world: World, player: Player, over: str | None) -> tuple[bool, float, float | None]:
    """Whether a player has won, their score, and the best of the other sides'."""
    if "G" in world.mode.needs:
        return player.at_goal, float(player.at_goal), None
    if not world.mode.match:
        lived = world.tick if player.health > 0 else player.hurt_at
        return over == "time" and player.health > 0, lived / tuning.TICK_RATE, None
    own, rival = scores(world, player)
    won = (world.base.health > 0) != bool(player.side) if world.base else own > rival
    return won and over is not None, own, rival


def scores(world: World, player: Player) -> tuple[float, float]:
    """Round a base, what is left of it counts for the defender, and the rest for the attacker."""
    sides = {0: world.base.health, 1: world.base.taken} if world.base else world.scores
    rivals = [score for side, score in sides.items() if side != player.side]
    return round(float(sides[player.side]), 6), round(float(max(rivals, default=0)), 6)


def board(world: World, player: Player) -> dict[str, int]:
    """What the HUD shows besides health, armour and ammunition."""
    numbers = {"weapon": player.slot}
    if world.mode.match:
        own, rival = scores(world, player)
        numbers |= {"score": int(own), "rival_score": int(rival), "kills": player.kills}
    if world.points:
        sides = [point.side for point in world.points if point.side is not None]
        numbers |= {"held": sides.count(player.side), "rival_held": len(sides) - sides.count(player.side)}
    return {name: min(max(value, 0), 999) for name, value in numbers.items()}
