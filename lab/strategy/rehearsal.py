"""Sightings to train the opponent model on, from two built-in players. With no frame drawn, they come far faster."""

import math

from ...agent.strategy.opponent import OpponentWatch
from ...contract.things import Box, Object, Pose, wrap
from ...games.arena.game import Arena
from ...maps import Level
from ...vision.grid import Grid
from ...vision.perception import Percepts
from ...vision.things import ThingMemory
from ..settings import Settings
from .games import Sighting


def rehearse(job: tuple[Settings, Level]) -> list[Sighting]:
    """What a perfect eye in the first player's head would make of the second."""
    settings, level = job
    game = Arena(level, settings.mode, (16, 16), settings.seconds, players=0, opponents=2, teams=(0, 1), skill=(3, 2))
    game.reset(settings.seed)
    world, memory, sightings = game.world, ThingMemory(Grid(), 0.0), []
    for kind, thing in [(item.kind, item) for item in world.items] + [("point", point) for point in world.points]:
        memory.recall(kind, thing.x, thing.y)
    (me, other), watch = world.players, OpponentWatch(memory, None)
    while not game.finished:
        game.step_all({})
        dx, dy, yaw = other.x - me.x, other.y - me.y, math.degrees(me.yaw)
        bearing = wrap(math.degrees(math.atan2(dy, dx)) - yaw)
        in_view = me.health and other.health and abs(bearing) < game.profile.view.fov / 2
        seen = [Object("enemy", Box(0, 0, 1, 1), math.hypot(dx, dy), bearing, "player")]
        percepts = Percepts(
            world.tick / game.profile.motion.tick_rate,
            Pose(me.x, me.y, yaw),
            objects=seen if in_view and world.terrain.clear(me.x, me.y, other.x, other.y) else [],
            rival_held=sum(point.side == other.side for point in world.points) if world.points else None,
        )
        watch.revise(percepts, me.hurt_at == world.tick)
        if watch.fresh:
            sightings.append((list(watch.slices), game.truth().strategies[other.id]))
    return sightings
