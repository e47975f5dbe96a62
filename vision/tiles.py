"""The sparse map of one-metre tiles that plans reason about, over the finer grid."""

from dataclasses import dataclass, field

import numpy as np

from ..contract.kernels import kernel
from .grid import NORMAL_X, NORMAL_Y, Grid, Layers, X, Y, locate, nearest_patch

NEIGHBOURS = ((0, 1), (1, 0), (0, -1), (-1, 0))
"""North, east, south, west."""
LABELS = ("unknown", "floor", "wall")


@dataclass(eq=False, slots=True)
class Tile:
    id: int
    x: int
    y: int
    """Of its centre."""
    links: list["Tile | None"] = field(default_factory=lambda: [None] * 4, repr=False)


class TileMap:
    """Holds the tiles stood on; what was only seen is read from the grid when asked for."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._by_place: dict[tuple[int, int], Tile] = {}
        self.tiles: list[Tile] = []
        """Indexed by id."""

    def visit(self, x: float, y: float) -> Tile:
        place = (round(x), round(y))
        if place not in self._by_place:
            tile = self._by_place[place] = Tile(len(self.tiles), *place)
            self.tiles.append(tile)
            for side, (dx, dy) in enumerate(NEIGHBOURS):
                if neighbour := self._by_place.get((tile.x + dx, tile.y + dy)):
                    tile.links[side], neighbour.links[side ^ 2] = neighbour, tile
        return self._by_place[place]

    def seen_as(self, x: int, y: int) -> str:
        """What the centre of a tile was seen to be."""
        return LABELS[_label(self._grid.layers, float(x), float(y))]

    def around(self, tile: Tile) -> list[str]:
        """Each neighbour, which is unknown until it has been stood on, or seen to be solid or walled off."""
        barred = _barred(self._grid.layers, tile.x, tile.y)
        return [
            "floor" if link else "wall" if barred >> side & 1 else "unknown" for side, link in enumerate(tile.links)
        ]


@kernel
def _barred(layers: Layers, x: int, y: int) -> int:
    """A bit for each side."""
    sides = 0
    for side, (dx, dy) in enumerate(NEIGHBOURS):
        barred = _label(layers, float(x + dx), float(y + dy)) == 2
        for quarter in range(1, 5):
            row, column = locate(layers, x + dx * quarter / 4, y + dy * quarter / 4)
            barred |= row >= 0 and layers.evidence[row, column] > 0
        sides |= barred << side
    return sides


@kernel
def _label(layers: Layers, x: float, y: float) -> int:
    row, column = locate(layers, x, y)
    if row < 0:
        return 0
    evidence: np.int8 = layers.evidence[row, column]
    k = nearest_patch(layers, x, y, 0.0, 0.0)
    if k >= 0 and evidence >= 0:
        patch = layers.patches[k]
        if (x - patch[X]) * patch[NORMAL_X] + (y - patch[Y]) * patch[NORMAL_Y] < 0:
            return 2
        return 1 if evidence else 0
    if evidence <= 0:
        return 1 if evidence else 0
    for dx, dy in NEIGHBOURS:
        if layers.evidence[row + dy, column + dx] < 0:  # a low obstacle's edge, which may or may not cover the centre
            return 0
    return 2
