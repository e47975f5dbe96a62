"""A stage as triangles."""

from typing import NamedTuple

import numpy as np

from .art.textures import CRATE_SIDE, CRATE_TOP, TEXELS_PER_METRE, WIDTH
from .scene import CELL, CRATE_HEIGHT, SIDE_SHADE, WALL_HEIGHT, Stage

CHUNK = 16
"""Cells along the side of a piece of the mesh that is drawn or skipped as a whole."""
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)], np.float32)


class Mesh(NamedTuple):
    vertices: np.ndarray
    """float32 rows of x, y, z, u, v, texture and light. Faces wind anticlockwise."""
    centres: np.ndarray
    """Of each chunk, in metres."""
    starts: np.ndarray
    """Each chunk's first vertex, then the number of vertices."""


def upright_mesh(stage: Stage) -> Mesh:
    """Walls and crates."""
    solid, crates = stage.walls > 0, stage.crates > 0
    faces = [_tops(stage, *np.nonzero(crates))]
    for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        wall_beyond, crate_beyond = (np.roll(grid, (-dy, -dx), (0, 1)) for grid in (solid, crates))
        y, x = np.nonzero(~solid & wall_beyond)
        faces.append(_sides(stage, y, x, dx, dy, WALL_HEIGHT, stage.walls[y + dy, x + dx]))
        y, x = np.nonzero(~solid & ~crates & crate_beyond)
        faces.append(_sides(stage, y, x, dx, dy, CRATE_HEIGHT, CRATE_SIDE))
    quads = np.concatenate(faces)
    chunks, owner, sizes = np.unique(quads[:, 0, :2] // (CHUNK * CELL), axis=0, return_inverse=True, return_counts=True)
    vertices = quads[np.argsort(owner, kind="stable")].reshape(-1, 7).astype(np.float32)
    return Mesh(vertices, (chunks + 0.5) * CHUNK * CELL, len(_CORNERS) * np.cumsum([0, *sizes]))


def _sides(
    stage: Stage, y: np.ndarray, x: np.ndarray, dx: int, dy: int, height: float, texture: np.ndarray | int
) -> np.ndarray:
    """The faces that the open cells (x, y) see towards (dx, dy)."""
    rightwards, up = _CORNERS.T - [[0.5], [0]]
    east, north = 0.5 + dx / 2 + dy * rightwards, 0.5 + dy / 2 - dx * rightwards
    u, v = (north if dx else east) * WIDTH, (1 - up) * height * TEXELS_PER_METRE
    light = stage.light[y, x, None] * (1.0 if dx else SIDE_SHADE)
    columns = ((x[:, None] + east) * CELL, (y[:, None] + north) * CELL, up * height, u, v, np.c_[texture], light)
    return np.stack(np.broadcast_arrays(*columns), axis=-1)


def _tops(stage: Stage, y: np.ndarray, x: np.ndarray) -> np.ndarray:
    east, north = _CORNERS.T
    place = ((x[:, None] + east) * CELL, (y[:, None] + north) * CELL, CRATE_HEIGHT)
    return np.stack(
        np.broadcast_arrays(*place, east * WIDTH, north * WIDTH, CRATE_TOP, stage.light[y, x, None]), axis=-1
    )
