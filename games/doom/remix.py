"""A level made over for a lesson: other textures, other light, and more of every kind of thing."""

import math
import random
import re
from typing import Any

import numpy as np

from .faces import DOOR, HARMFUL, LOOKS, NO_SIDE
from .wads import Wad

MONSTERS = (3004, 9, 65, 3001, 3002, 58, 3006, 3005, 69, 3003, 68, 71, 66, 67, 64, 16, 7, 84)
COMMONER, SECOND_DOOM = (3004, 9, 3001, 3001, 3002, 3006), (65, 69, 68, 71, 66, 67, 64, 84, 82, 83)
ITEMS = (2001, 82, 2002, 2003, 2004, 2005, 2007, 2008, 2010, 2046, 2047, 2048, 2049, 17, 8, 2011, 2012, 2014, 2015)
RARER = (2018, 2019, 2013, 83, 2023, 2025, 5, 6, 13, 38, 39, 40, 5, 6, 13, 2035, 2035, 2028, 43, 54, 44, 46, 48)
REMAINS = (10, 15, 18, 19, 20, 21, 22, 24)
LIQUIDS = ("NUKAGE1", "LAVA1", "BLOOD1", "SLIME01", "SLIME05")
_KEPT_FLATS = re.compile(r"(NUKAGE|LAVA|BLOOD|SLIME0|GATE|F_SKY|DUMMY|[FS]WATER|RROCK0).*")
_KEPT_WALLS = re.compile(r"-|(MID|BRNSMAL|BRNBIG|.*SKY|AAS|.*GRATE|A-RAIL|A-VINE|WEB|PLAT1|DOOR|ZZZ).*")
_ALL_SKILLS, _CLEARANCE = 7, 28.0


class Plan:
    """Where in a level there is room to stand."""

    def __init__(self, level: Any) -> None:
        sides, barriers = [], []
        for line in level.linedefs:
            a, b = level.vertexes[line.vx_a], level.vertexes[line.vx_b]
            sectors = [level.sectors[level.sidedefs[s].sector] for s in (line.front, line.back) if s != NO_SIDE]
            gap = min(s.z_ceil for s in sectors) - max(s.z_floor for s in sectors)
            if len(sectors) < 2 or gap < 56 or abs(sectors[0].z_floor - sectors[1].z_floor) > 48:
                barriers.append((a.x, a.y, b.x, b.y))
            if sectors[0].z_ceil - sectors[0].z_floor >= 64:
                sides.append((a.x, a.y, b.x, b.y))
        self.sides, self._barriers = np.array(sides, float), np.array(barriers, float)

    def before(self, side: np.ndarray, most: float, rng: random.Random) -> tuple[float, float] | None:
        """Some place on the right of a line, with a clear view of its middle."""
        angle = math.atan2(side[3] - side[1], side[2] - side[0]) - math.pi / 2 + rng.uniform(-1, 1)
        way, start = np.array([math.cos(angle), math.sin(angle)]), (side[:2] + side[2:4]) / 2
        (ax, ay), (bx, by) = ((self._barriers[:, k : k + 2] - start).T for k in (0, 2))
        first, second = way[0] * ay - way[1] * ax, way[0] * by - way[1] * bx
        reach = ((ax * by - ay * bx) / (second - first + 1e-9))[(first > 0) != (second > 0)]
        room = min(reach[reach > 2].min(initial=math.inf) - _CLEARANCE, most)
        if room < 1.5 * _CLEARANCE or not (reach > 2).any():
            return None
        x, y = (start + way * rng.uniform(1.5 * _CLEARANCE, room)).tolist()
        return x, y


def remix(level: Any, game: Wad, rng: random.Random) -> None:
    """Changes an omgifol editor in place."""
    plan, first_doom = Plan(level), "MAP01" not in game.levels
    monsters = [kind for kind in (*MONSTERS, *COMMONER) if not (first_doom and kind in SECOND_DOOM)]
    items = [kind for kind in (*ITEMS, *RARER, *REMAINS) if not (first_doom and kind in SECOND_DOOM)]
    for thing in level.things:
        if thing.type in MONSTERS and rng.random() < 0.4:
            thing.type = rng.choice(monsters)
    for _ in range(min(len(plan.sides) // 10, 300)):
        if place := plan.before(plan.sides[rng.randrange(len(plan.sides))], 400, rng):
            kind = rng.choice(monsters if rng.random() < 0.3 else items)
            level.things.append(level.Thing(*map(round, place), 45 * rng.randrange(8), kind))
            level.things[-1].flags = _ALL_SKILLS
    if rng.random() < 0.6:
        _repaint(level, game, rng)


def _repaint(level: Any, game: Wad, rng: random.Random) -> None:
    def family(name: str) -> tuple[str, int] | None:
        if DOOR.fullmatch(name) or name.startswith("SW1"):  # of one width, or the picture would slide off its wall
            return "switch" if name.startswith("SW1") else "door", game.textures[name].width
        special = _KEPT_WALLS.fullmatch(name) or any(look.fullmatch(name) for look in LOOKS.values())
        return None if special else ("plain", 0)

    families = {name: family(name) for name in game.textures}
    kin = {one: [name for name in families if families[name] == one] for one in set(families.values())}
    walls = {name: rng.choice(kin[one]) for name, one in families.items() if one}
    plain = [name for name in game.lumps.flats if not _KEPT_FLATS.fullmatch(name)]
    flats, liquid, dimmer = {name: rng.choice(plain) for name in plain}, rng.choice(LIQUIDS), rng.randint(-32, 24)
    for line in level.linedefs:
        for side in (level.sidedefs[number] for number in (line.front, line.back) if number != NO_SIDE):
            for part in ("tx_up", "tx_low") if line.two_sided else ("tx_mid",):
                setattr(side, part, walls.get(name := getattr(side, part), name))
    for sector in level.sectors:
        sector.tx_floor = liquid if sector.type in HARMFUL else flats.get(sector.tx_floor, sector.tx_floor)
        sector.tx_ceil, sector.light = flats.get(sector.tx_ceil, sector.tx_ceil), max(sector.light + dimmer, 0)
