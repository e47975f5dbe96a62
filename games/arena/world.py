"""The arena's state, and how bodies move in it. Nothing here draws."""

import itertools
import math
import random
from collections.abc import Sequence

from ...contract.truth import Verdict
from ...maps.level import CELL, COLOURS, HARMFUL, KEY
from ...renderer.art.sprites import PROPS
from . import tuning
from .entities import LONG_AGO, Base, Body, Fighter, Item, Monster, Player, Point, Projectile, Prop
from .terrain import MARGIN
from .works import Works, in_world

ITEM_CELLS = {"H": "health", "A": "armor", "W": "weapon", "M": "ammo", "G": "goal", "U": "powerup"}


class World:
    def __init__(self, works: Works, mode: tuning.Mode, sides: Sequence[int], seed: int) -> None:
        """There is a player for each entry of `sides`."""

        def places(character: str) -> list[tuple[float, float]]:
            return [(x + MARGIN, y + MARGIN) for x, y in level.find(character)]

        self.works, self.terrain, self.mode, level = works, works.terrain, mode, works.level
        self.pads = {in_world(cell): in_world(other) for cell, other in level.teleports.items()}
        self.pools = set(map(in_world, level.labelled(HARMFUL)))
        self.rng = random.Random(f"world {seed}")
        self.tick = 0
        self.ids = itertools.count()
        self.spawns = places("S") + places("E") * bool(mode.revive_ticks)
        self.rng.shuffle(self.spawns)
        self.base: Base | None = None
        if "B" in mode.needs:
            self.base = Base(next(self.ids), *places("B")[0], 0.0, tuning.BASE_RADIUS, health=tuning.BASE_HEALTH)
        self.players: list[Player] = []
        for number, side in enumerate(sides):
            spawns = places("E") if self.base and side else self.spawns
            self.players.append(player := Player(next(self.ids), 0.0, 0.0, 0.0, tuning.PLAYER_RADIUS, side=side))
            self.spawn(player, *spawns[number % len(spawns)])
        self.points = [Point(next(self.ids), x, y) for x, y in places("D") if "DDD" in mode.needs]
        self.scores = dict.fromkeys(sides, 0.0)
        self.verdicts: list[Verdict] = []
        first = self.rng.randrange(len(tuning.SPECIES))
        self.monsters = [
            self.hatch(tuning.SPECIES[(first + n) % len(tuning.SPECIES)], home)
            for n, home in enumerate([] if mode.match else places("E"))
        ]
        self.items = [
            Item(next(self.ids), x, y, kind)
            for character, kind in ITEM_CELLS.items()
            if {"goal": "G" in mode.needs, "powerup": mode.match}.get(kind, True) and not self.base
            for x, y in places(character)
        ]
        for (x, y), mark in zip(places(KEY), level.labelled(KEY).values(), strict=True):
            self.items.append(Item(next(self.ids), x, y, "key", colour=COLOURS[mark]))
        for item in [item for item in self.items if item.kind == "weapon" and mode.match][::2]:
            item.slot = tuning.REPEATER
        decor = random.Random(level.checksum)  # props belong to the level, not to the episode
        self.props = [
            Prop(next(self.ids), x, y, decor.uniform(0, math.tau), tuning.PROP_RADIUS, decor.choice(PROPS))
            for x, y in places("P")
        ]
        self.projectiles: list[Projectile] = []
        self._by_cell: dict[tuple[int, int], list[Body]] = {}
        for thing in (*self.items, *self.points, *self.bodies()):
            thing.z = self.terrain.floor_at(thing.x, thing.y)
        for body in self.bodies():
            self.add_body(body)

    def spawn(self, player: Player, x: float, y: float) -> None:
        """Arm a player who is not yet a body, and face the longest view, roughly. A crowd stands round the centre."""
        if crowd := sum(p.health > 0 and p is not player and math.hypot(p.x - x, p.y - y) < 0.9 for p in self.players):
            x, y = x + 0.65 * math.cos(crowd * 2.4), y + 0.65 * math.sin(crowd * 2.4)
        yaw = self.longest_view(x, y)
        if self.base:
            yaw = math.atan2(self.base.y - y, self.base.x - x)
        yaw += math.radians(self.rng.uniform(-tuning.SPAWN_JITTER, tuning.SPAWN_JITTER))
        player.x, player.y, player.yaw, player.vx, player.vy = x, y, yaw, 0.0, 0.0
        player.z = player.view_z = self.terrain.floor_at(x, y)
        player.health, player.armor, player.powered_until, player.hurt_at = tuning.MAX_HEALTH, 0, 0, LONG_AGO
        player.ammo, player.slot = dict(self.mode.arms), next(iter(self.mode.arms))

    def longest_view(self, x: float, y: float) -> float:
        return max((k * math.pi / 2 for k in range(4)), key=lambda angle: self.terrain.ray(x, y, angle, 40.0, low=True))

    def foes(self, player: Player) -> list[Player]:
        return [other for other in self.players if other.side != player.side and other.health > 0]

    def hatch(self, species: tuning.Species, home: tuple[float, float]) -> Monster:
        yaw = self.rng.uniform(0, math.tau)
        monster = Monster(next(self.ids), *home, yaw, species.radius, species=species, home=home, waypoint=home)
        monster.health, monster.z = species.health, self.terrain.floor_at(*home)
        return monster

    def fighters(self) -> list[Fighter]:
        return [fighter for fighter in (*self.players, *self.monsters, self.base) if fighter and fighter.health > 0]

    def bodies(self) -> list[Body]:
        return [*self.fighters(), *self.props]

    def add_body(self, body: Body) -> None:
        self._cell_of(body).append(body)

    def remove_body(self, body: Body) -> None:
        self._cell_of(body).remove(body)

    def place(self, body: Body, x: float, y: float) -> None:
        if crosses := x // CELL != body.x // CELL or y // CELL != body.y // CELL:
            self.remove_body(body)
        body.x, body.y = x, y
        if crosses:
            self.add_body(body)

    def move(self, fighter: Fighter, wanted_x: float, wanted_y: float) -> None:
        """Accelerate towards a velocity, and slide along whatever is in the way."""
        fighter.vx += (wanted_x - fighter.vx) * tuning.GRIP
        fighter.vy += (wanted_y - fighter.vy) * tuning.GRIP
        x, y = fighter.x + fighter.vx * tuning.TICK, fighter.y + fighter.vy * tuning.TICK
        west, south = int(x / CELL - 0.5), int(y / CELL - 0.5)
        for cell in ((west, south), (west + 1, south), (west, south + 1), (west + 1, south + 1)):
            for other in self._by_cell.get(cell, ()):
                if other is not fighter:
                    gap, least = math.hypot(x - other.x, y - other.y), fighter.radius + other.radius
                    if 0 < gap < least:
                        x, y = other.x + (x - other.x) * least / gap, other.y + (y - other.y) * least / gap
        if (step := math.hypot(x - fighter.x, y - fighter.y)) > fighter.radius * 0.9:  # never through a wall
            share = fighter.radius * 0.9 / step
            x, y = fighter.x + (x - fighter.x) * share, fighter.y + (y - fighter.y) * share
        free, (x, y) = (x, y), self.terrain.slide(x, y, fighter.radius, fighter.z)
        fighter.collisions += free != (x, y) and not fighter.touching
        fighter.touching = free != (x, y)
        fighter.vx, fighter.vy = (x - fighter.x) * tuning.TICK_RATE, (y - fighter.y) * tuning.TICK_RATE
        fighter.walked += math.hypot(x - fighter.x, y - fighter.y)
        self.place(fighter, x, y)
        if not self.terrain.flat:
            fighter.vz -= tuning.GRAVITY * tuning.TICK
            floor, falling = self.terrain.support(x, y, fighter.radius, fighter.z), fighter.z + fighter.vz * tuning.TICK
            fighter.z, fighter.vz = (falling, fighter.vz) if falling > floor else (floor, 0.0)

    def _cell_of(self, body: Body) -> list[Body]:
        return self._by_cell.setdefault((int(body.x / CELL), int(body.y / CELL)), [])
