"""The record that every renderer draws. Lengths are metres; x is east and y north.

A packed pixel is a uint32 whose bytes in memory are red, green, blue and alpha.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from .art.sprites import SpriteSheet
from .overlay import Overlay, Painter

CELL = 2.0
WALL_HEIGHT = 3.0
EYE_HEIGHT = WALL_HEIGHT / 2
CRATE_HEIGHT = 0.875
FOV = 90.0
NEAR = 0.1
"""Sprites nearer than this are not drawn."""
FADE = 0.035
"""Light falls as 1 / (1 + FADE * depth)."""
SIDE_SHADE = 0.82
"""Faces that look north or south are this much darker."""


class Relief(NamedTuple):
    """What may change in a level. A change makes a new one."""

    heights: np.ndarray
    """float32, indexed [0 for the floor or 1 for the ceiling, y, x]. A crate's top is its cell's floor."""
    sides: np.ndarray
    """The texture of each cell's upright faces."""


@dataclass(frozen=True)
class Stage:
    """What stays put in a level. Grids are uint8, indexed [y, x], with walls all round the edge."""

    walls: np.ndarray
    """The texture of a wall; 0 where the cell is open."""
    crates: np.ndarray
    floors: np.ndarray
    ceilings: np.ndarray
    light: np.ndarray
    """0 is black and 255 full light."""
    textures: np.ndarray
    sheet: SpriteSheet
    relief: Relief
    """At the start."""
    movers: np.ndarray
    """The cells whose heights may change."""
    flat: bool
    """Whether it has nothing but walls and crates on one floor, which can be drawn faster."""


@dataclass(frozen=True)
class Scene:
    """One view of a stage."""

    x: float
    y: float
    yaw: float
    """Radians anticlockwise from east."""
    sprites: np.ndarray
    """float64 rows of x, y, height of the foot, image in the sheet, and 1 if it ignores light."""
    overlay: Overlay
    relief: Relief
    z: float = 0.0
    """The eye is `EYE_HEIGHT` above this."""


class Renderer(ABC):
    """Draws the level in its own way; the weapon, HUD and flash go on top in one shared way."""

    def __init__(self, stage: Stage, size: tuple[int, int]) -> None:
        self.stage = stage
        self.width, self.height = size
        self.focal = self.width / 2 / math.tan(math.radians(FOV / 2))
        self._painter = Painter(size)

    def __reduce__(self) -> tuple[type, tuple[Stage, tuple[int, int]]]:
        return type(self), (self.stage, (self.width, self.height))

    def draw(self, scene: Scene) -> tuple[np.ndarray, np.ndarray]:
        """New arrays of RGB colour and of depth, which is NaN on the weapon."""
        pixels, depth = self._draw_world(scene)
        self._painter.paint(scene.overlay, pixels, depth)
        return cv2.cvtColor(pixels.view(np.uint8).reshape(self.height, self.width, 4), cv2.COLOR_RGBA2RGB), depth

    def labels(self, scene: Scene) -> np.ndarray:
        """For each pixel, 1 + the row of the sprite that it shows, or 0. For Truth only."""
        labels = self._label_world(scene)
        hidden = np.zeros(labels.shape, np.float32)
        self._painter.paint(scene.overlay, np.empty(labels.shape, np.uint32), hidden)
        labels[np.isnan(hidden)] = 0
        return labels

    @abstractmethod
    def _draw_world(self, scene: Scene) -> tuple[np.ndarray, np.ndarray]:
        """Packed pixels, which may be reused for the next frame, and a new depth array."""

    @abstractmethod
    def _label_world(self, scene: Scene) -> np.ndarray:
        """As `labels`, before the weapon hides any."""

    @abstractmethod
    def close(self) -> None:
        """Release what the renderer holds."""
