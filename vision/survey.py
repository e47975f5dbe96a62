"""Pose and map for a game with a level view and upright walls."""

import numpy as np

from ..contract import Controls, Profile
from ..contract.things import Object
from .grid import Grid
from .mapping import map_frame
from .odometry import Odometer
from .scan import drop_screens, take_scan
from .sight import Sight
from .tracking import Track


class Survey:
    def __init__(self, profile: Profile, grid: Grid) -> None:
        self.odometer, self._grid, self._step_height = Odometer(profile), grid, profile.motion.step_height

    def locate(self, sight: Sight, passable: np.ndarray, controls: Controls | None, elapsed: float) -> None:
        """`passable[owner]` marks the pixels of objects."""
        color, depth, camera, grain, surfaces, found = sight
        self._scan = take_scan(color, depth, surfaces, found.owner, passable, camera, grain)
        drop_screens(self._scan, self._grid.layers, self.odometer.pose)
        self.odometer.update(self._scan, self._grid.layers, camera, grain, controls, elapsed)

    def map(self, sight: Sight, passable: np.ndarray, flashing: bool, number: int) -> None:
        map_frame(self._grid, sight, passable, self._scan, self.odometer.pose, self._step_height, flashing, number)

    def belongs(self, seen: Object, track: Track) -> bool:
        """Whether an object has a place on the map."""
        return True
