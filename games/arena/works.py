"""Doors, gates, switches and lifts: what moves in a level, and what sets it moving."""

from ...maps.level import COLOURS, DOORS, LIFT, SWITCH, Level
from ...renderer.art.textures import SWITCH_PRESSED
from ...renderer.scene import Relief
from . import tuning
from .entities import Player
from .terrain import Cell, Terrain


def in_world(cell: Cell) -> Cell:
    return cell[0] + 1, cell[1] + 1


class Works:
    """Doors and gates stay open. A lift rests at its top; used, it comes down to its lowest neighbour for a while."""

    def __init__(self, level: Level, terrain: Terrain, relief: Relief) -> None:
        """Puts the terrain back as `relief` has it."""
        self.level, self.terrain, self._rest, self.relief = level, terrain, relief, relief
        kinds = DOORS + SWITCH + LIFT
        self._parts = {in_world(cell): (kind, mark) for kind in kinds for cell, mark in level.labelled(kind).items()}
        self._opening: set[Cell] = set()
        self._lifts: dict[Cell, int] = {}
        """For each that is not at rest, the ticks that it has still to wait below."""
        for (x, y), (kind, _) in self._parts.items():
            if kind != SWITCH:
                terrain.floors[y][x], terrain.ceilings[y][x] = relief.heights[:, y, x].tolist()

    def use(self, player: Player) -> None:
        _, cell = self.terrain.strike(player.x, player.y, player.yaw, tuning.USE_REACH, True, player.z)
        if cell not in self._parts or not cell:
            return
        kind, mark = self._parts[cell]
        if kind == "+" or (kind == "X" and COLOURS[mark] in player.keys):
            self._opening.add(cell)
        elif kind == LIFT:
            self._lifts[cell] = tuning.LIFT_WAIT_TICKS
        elif kind == SWITCH:
            self._opening.update(map(in_world, self.level.gates(mark)))
            self.relief = self.relief._replace(sides=self.relief.sides.copy())
            self.relief.sides[cell[::-1]] = SWITCH_PRESSED

    def run(self) -> None:
        if not (self._opening or self._lifts):
            return
        floors, ceilings, heights = self.terrain.floors, self.terrain.ceilings, self.relief.heights.copy()
        for x, y in sorted(self._opening):
            top = floors[y][x] + tuning.DOOR_HEIGHT
            ceilings[y][x] = heights[1, y, x] = min(ceilings[y][x] + tuning.DOOR_SPEED * tuning.TICK, top)
            self._opening -= {(x, y)} if ceilings[y][x] == top else set()
        for (x, y), wait in list(self._lifts.items()):
            top, stride = float(self._rest.heights[0, y, x]), tuning.LIFT_SPEED * tuning.TICK
            bottom = min(top, floors[y][x + 1], floors[y][x - 1], floors[y + 1][x], floors[y - 1][x])
            floors[y][x] = heights[0, y, x] = (
                max(floors[y][x] - stride, bottom) if wait else min(floors[y][x] + stride, top)
            )
            self._lifts[x, y] -= bool(wait) and floors[y][x] == bottom
            if not wait and floors[y][x] == top:
                del self._lifts[x, y]
        self.relief = self.relief._replace(heights=heights)
