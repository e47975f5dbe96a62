"""Levels for training the arena's models. Their seeds lie apart from those used in tuning and reporting."""

import math
import random
from typing import Any

import numpy as np

from ... import maps
from ...maps.level import WORKS
from . import tuning
from .world import World

FIRST_SEED = 1_000_000
SIZES = ((320, 240),) * 6 + ((640, 480), (427, 320), (683, 384), (160, 120))
_MIXED = {"opponents": 7, "skill": 1, "teams": (0, 0, 0, 0, 1, 1, 1, 1)}
_ALONE: dict[str, Any] = {}
SETTINGS = (
    *[_ALONE] * 9, *[{"mode": "domination", **_MIXED}] * 2, {"mode": "judge", "opponents": 7, "skill": 1},
    {"mode": "defend", "opponents": 2, "teams": (0, 1, 1)},
)  # fmt: skip
WHISKED, SIGHT, WEAK = 0.35, 22.0, 30
"""The share of steps before which the player is moved; the most metres from what it then faces; and the health below
which it is then healed."""


def level(number: int) -> maps.Level:
    """A generated level with a look of its own, strewn with more of everything and with many spawns."""
    rng = random.Random(number)
    mode = SETTINGS[number % len(SETTINGS)].get("mode")
    quest = not mode and number % 3 != 1
    plain = maps.load(f"{'quest' if quest else 'gen'}:{FIRST_SEED + number}")
    cells = np.array([list(row) for row in plain.rows])
    if quest:  # players start near its works
        cells[cells == "S"] = "."
        works = np.argwhere(cells == rng.choice([kind for kind in WORKS if plain.count(kind)])).tolist()
        near = sorted(np.argwhere(cells == ".").tolist(), key=lambda cell: math.dist(cell, works[0]))[:12]
        for character, (row, column) in zip("SK", rng.sample(near, 2), strict=True):
            cells[row, column] = character
    if mode:  # players start round a point, so that they soon meet it and each other
        cells[np.isin(cells, list("SE"))] = "."
        centre = rng.choice(np.argwhere(cells == "D").tolist())
        near = sorted(np.argwhere(cells == ".").tolist(), key=lambda cell: math.dist(cell, centre))[:24]
        for character, (row, column) in zip("BSSSEEEEE", rng.sample(near, 9), strict=True):
            cells[row, column] = character
    for row, column in np.argwhere(cells == ".").tolist():
        if rng.random() < 0.16:
            cells[row, column] = rng.choice("PPPHAMWWUUC" if mode else "EEPPHAMWGK" if quest else "SSSEEEPPPPHAMWGC")
    pairs = tuple("".join(rng.choice("BYR") if cell in "KX" else "." for cell in row) for row in cells)
    return maps.Level(f"lesson {number}", tuple(map("".join, cells)), plain.heights, pairs)


def whisk(world: World, rng: random.Random) -> None:
    """Now and then, set the player down with something in view. Left alone, it meets few things and soon dies."""
    me, terrain = world.players[0], world.terrain
    others = [fighter for fighter in world.fighters() if fighter is not me]
    if me.health <= 0 or rng.random() > WHISKED:
        return
    thing = rng.choice(others if others and rng.random() < 0.75 else [*world.items, *world.props, me])
    angles = [rng.uniform(0, math.tau) for _ in range(8)]
    room, angle = max((terrain.ray(thing.x, thing.y, angle, SIGHT, z=thing.z), angle) for angle in angles)
    reach = room * rng.uniform(0.5, 0.95)
    x, y = thing.x + reach * math.cos(angle), thing.y + reach * math.sin(angle)
    if terrain.is_open(x, y) and all(math.hypot(x - near.x, y - near.y) > 1.5 for near in (*others, *world.items)):
        me.z = me.view_z = terrain.floor_at(x, y)
        world.place(me, *terrain.slide(x, y, me.radius, me.z))
        me.yaw = angle + math.pi + rng.gauss(0, 0.3)
        me.health = me.health if me.health > WEAK else rng.randint(WEAK, tuning.MAX_HEALTH)
