"""The thesis's one-metre tiles, which plans reason about: a view of the floors."""

import math
from dataclasses import dataclass

from ..contract.kernels import kernel
from .floors import CELL, UNKNOWN, Columns, Floors, ground_at
from .geometry import Shift
from .walls import NORMAL_X, NORMAL_Y, X, Y, nearest_patch

NEIGHBOURS = ((0, 1), (1, 0), (0, -1), (-1, 0))
"""North, east, south, west."""
LABELS = ("unknown", "floor", "wall")


@dataclass(eq=False, slots=True)
class Tile:
    id: int
    x: int
    y: int
    """Of its centre."""
    z: float = 0.0
    """The height at which it was last stood on."""


class TileMap:
    """Holds the tiles stood on; what was only seen is read from the floors when asked for."""

    def __init__(self, floors: Floors) -> None:
        self._floors = floors
        self._by_place: dict[tuple[int, int], Tile] = {}
        self.tiles: list[Tile] = []
        """Indexed by id."""

    def visit(self, x: float, y: float, z: float) -> Tile:
        place = (round(x), round(y))
        if place not in self._by_place:
            self.tiles.append(Tile(len(self.tiles), *place))
            self._by_place[place] = self.tiles[-1]
        self._by_place[place].z = z
        return self._by_place[place]

    def move(self, shift: Shift) -> None:
        """Each keeps its id."""
        self._by_place.clear()
        for tile in self.tiles:
            x, y, tile.z = shift.spot((tile.x, tile.y, tile.z))
            tile.x, tile.y = round(x), round(y)
            self._by_place.setdefault((tile.x, tile.y), tile)

    def neighbours(self, tile: Tile) -> list[Tile | None]:
        """Those that have been stood on."""
        return [self._by_place.get((tile.x + dx, tile.y + dy)) for dx, dy in NEIGHBOURS]

    def seen_as(self, x: int, y: int, z: float = math.nan) -> str:
        """What the centre of a tile was seen to be."""
        return LABELS[_label(self._floors.columns, float(x), float(y), z)]

    def around(self, tile: Tile) -> list[str]:
        """Each neighbour, which is unknown until it has been stood on, or seen to be solid or walled off."""
        barred = _barred(self._floors.columns, tile.x, tile.y, float(tile.z))
        return [
            "floor" if link else "wall" if barred >> side & 1 else "unknown"
            for side, link in enumerate(self.neighbours(tile))
        ]


@kernel
def _barred(columns: Columns, x: int, y: int, z: float) -> int:
    """A bit for each side."""
    sides = 0
    for side, (dx, dy) in enumerate(NEIGHBOURS):
        barred = _label(columns, float(x + dx), float(y + dy), z) == 2
        for quarter in range(1, 5):
            barred |= ground_at(columns, x + dx * quarter / 4, y + dy * quarter / 4, z) < UNKNOWN
        sides |= barred << side
    return sides


@kernel
def _label(columns: Columns, x: float, y: float, z: float) -> int:
    ground, k, patches = ground_at(columns, x, y, z), nearest_patch(columns, x, y, z, 0.0, 0.0), columns.patches
    if k >= 0 and ground < 0:
        if (x - patches[k, X]) * patches[k, NORMAL_X] + (y - patches[k, Y]) * patches[k, NORMAL_Y] < 0:
            return 2
        return 0 if ground == UNKNOWN else 1
    if ground >= UNKNOWN:
        return 0 if ground == UNKNOWN else 1
    for dx, dy in NEIGHBOURS:  # a low obstacle's edge may or may not cover the centre
        if ground_at(columns, x + dx * CELL, y + dy * CELL, z) >= 0:
            return 0
    return 2
