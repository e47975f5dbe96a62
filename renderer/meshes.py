"""A stage as triangles."""

import numpy as np

from .art.textures import HEIGHT, TEXELS_PER_METRE, WIDTH
from .scene import CELL, SIDE_SHADE, Relief, Stage

CHUNK = 16
"""Cells along the side of a piece of the mesh that is drawn or skipped as a whole."""
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)], np.float32)
X, Y, Z, U, V, TEXTURE, LIGHT, HEIGHT_OF, FOOT_OF, EDGE_OF, SIDE_OF = range(11)
"""Columns of a vertex. The last four are indices: of its height, of its face's foot, of the height at which its texture
begins, and of the cell whose side it shows. A level face has -1 for the last two."""


class Mesh:
    """All faces but a flat stage's floor and ceiling. They wind anticlockwise."""

    def __init__(self, stage: Stage) -> None:
        self._stage, self._count = stage, stage.walls.size
        self._cells = np.arange(self._count).reshape(stage.walls.shape)
        solid, (floors, ceilings) = stage.walls > 0, stage.relief.heights
        y, x = np.nonzero(stage.crates if stage.flat else ~solid)
        faces = [self._level(y, x, 0)]
        faces += [] if stage.flat else [self._level(y, x, 1)[:, ::-1]]
        for way in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            wall, moves, floor, ceiling = (
                np.roll(grid, (-way[1], -way[0]), (0, 1)) for grid in (solid, stage.movers, floors, ceilings)
            )
            parts = {"wall": wall, "lower": ~wall & (floor > floors), "upper": ~wall & (ceiling < ceilings)}
            for part, where in parts.items():
                either_moves = (moves | stage.movers) & ~wall & (part != "wall")
                y, x = np.nonzero(~solid & (where | either_moves))
                faces.append(self._side(y, x, way, part))
        quads = np.concatenate(faces)
        places = quads[:, 0, :2] // (CHUNK * CELL)
        chunks, owner, sizes = np.unique(places, axis=0, return_inverse=True, return_counts=True)
        table = quads[np.argsort(owner, kind="stable")].reshape(-1, SIDE_OF + 1)
        self._vertices, self._indices = table[:, :HEIGHT_OF].astype(np.float32), table[:, HEIGHT_OF:].astype(int).T
        self.centres = (chunks + 0.5) * CHUNK * CELL
        """Of each chunk, in metres."""
        self.starts = len(_CORNERS) * np.cumsum([0, *sizes])
        """Each chunk's first vertex, then the number of vertices."""

    def vertices(self, relief: Relief) -> np.ndarray:
        """float32 rows of the first seven columns."""
        bases = self._stage.relief.heights[0] * (not self._stage.flat)  # a crate does not raise the wall behind it
        heights = np.concatenate([relief.heights.ravel(), bases.ravel()])
        (own, foot, edge, side), table = self._indices, self._vertices
        table[:, Z] = np.maximum(heights[own], heights[foot])
        table[:, V] = np.where(edge < 0, table[:, V], (heights[edge] - table[:, Z]) * TEXELS_PER_METRE + 8 * HEIGHT)
        table[:, TEXTURE] = np.where(side < 0, table[:, TEXTURE], relief.sides.ravel()[side])
        return table

    def _side(self, y: np.ndarray, x: np.ndarray, way: tuple[int, int], part: str) -> np.ndarray:
        """The faces that the open cells (x, y) see towards `way`."""
        (dx, dy), (rightwards, up) = way, _CORNERS.T - [[0.5], [0]]
        east, north = 0.5 + dx / 2 + dy * rightwards, 0.5 + dy / 2 - dx * rightwards
        here, there, ceiling = self._cells[y, x, None], self._cells[y + dy, x + dx, None], self._count
        low, high, edge = {
            "wall": (here, here + ceiling, here + 2 * ceiling),
            "lower": (here, there, there),
            "upper": (there + ceiling, here + ceiling, there + ceiling),
        }[part]
        light = self._stage.light[y, x, None] * (1.0 if dx else SIDE_SHADE)
        place = ((x[:, None] + east) * CELL, (y[:, None] + north) * CELL, 0)
        columns = (*place, (north if dx else east) * WIDTH, 0, 0, light, np.where(up, high, low), low, edge, there)
        return np.stack(np.broadcast_arrays(*columns), axis=-1)

    def _level(self, y: np.ndarray, x: np.ndarray, layer: int) -> np.ndarray:
        (east, north), stage = _CORNERS.T, self._stage
        place = ((x[:, None] + east) * CELL, (y[:, None] + north) * CELL, 0)
        look = ((stage.ceilings if layer else stage.floors)[y, x, None], stage.light[y, x, None])
        own = self._cells[y, x, None] + layer * self._count
        columns = (*place, east * WIDTH, north * WIDTH, *look, own, own, -1, -1)
        return np.stack(np.broadcast_arrays(*columns), axis=-1)
