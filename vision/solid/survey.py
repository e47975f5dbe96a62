"""Pose and map for a game in true 3D."""

import math

import cv2
import numpy as np

from ...contract import Controls, Profile
from ...contract.things import Object
from ..camera import placed
from ..grid import CELL, Grid
from ..sight import Sight
from ..things import LASTING
from ..tracking import Track
from .cloud import take_cloud
from .odometry import SolidOdometer
from .terrain import CHEST, LAYERS, REACH, STEEPEST, Terrain, note, walk

WALK_EVERY = 3
"""Frames."""
HAZARD_RANGE, HAZARD_POINTS = 12.0, 40
"""So many points of hazardous floor within so many metres call for care."""
PEN, PEN_WALKS = 150, 20
"""A map that leaves so few cells to walk on, so many times running, is wrong."""
BUMP_SECONDS, BUMP_MEMORY = 0.8, 20.0
SAME_FLOOR = 1.6
"""Metres above a floor within which a thing lies on it."""


class SolidSurvey:
    def __init__(self, profile: Profile, grid: Grid) -> None:
        self.odometer, self._profile, self._grid = SolidOdometer(profile), profile, grid
        self._anchor, self._feet, self._pushed, self._since_bump = (0.0, 0.0), 0.0, 0.0, -math.inf
        self.hazard_frame = -math.inf
        """The last in which a hazard lay near."""
        self.daring = False
        """Whether safe drops count as floor."""
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._terrain = Terrain.empty(self._profile.motion.step_height, self._profile.view.eye_height)
        self._base = self.odometer.height - LAYERS // 2 * CELL
        """The height of the terrain's lowest layer."""
        self._penned = 0

    def locate(self, sight: Sight, passable: np.ndarray, controls: Controls | None, elapsed: float) -> None:
        self._cloud = take_cloud(sight.depth, sight.surfaces.kinds, sight.found.owner, passable, sight.camera)
        self.odometer.update(self._cloud, sight.camera, controls, elapsed)
        if self.odometer.lost:
            self._start_afresh()
        self._feel(controls or Controls(), elapsed)

    def _feel(self, controls: Controls, elapsed: float) -> None:
        """Note what stops the body, and forget it all after a while, since a corner may only have snagged it."""
        pose, motion = self.odometer.pose, self._profile.motion
        push = math.hypot(controls.forward, controls.strafe)
        self._pushed, self._since_bump = self._pushed + elapsed, self._since_bump + elapsed
        self._feet = min(self._feet, self.odometer.height)  # a body that is stopped hops
        if push < 0.5 or math.dist(pose[:2], self._anchor) > motion.radius:
            self._anchor, self._feet, self._pushed = pose[:2], self.odometer.height, 0.0
        elif self._pushed > BUMP_SECONDS:
            ahead = (motion.radius + 1.5 * CELL) / push
            place = placed(pose, ahead * controls.forward, ahead * controls.strafe)
            self._terrain.bump(*place, self._feet - self._base + CHEST)
            self._pushed = self._since_bump = 0.0
        if self._since_bump > BUMP_MEMORY:
            self._terrain.bumps[:], self._since_bump = 0, -math.inf

    def map(self, sight: Sight, passable: np.ndarray, flashing: bool, number: int) -> None:
        odometer, view, (x, y, _) = self.odometer, self._profile.view, self.odometer.pose
        if abs(layers := round((odometer.height - self._base) / CELL) - LAYERS // 2) > LAYERS // 4:
            self._terrain.shift(layers)
            self._base += layers * CELL
        hazards = self._hazards(sight.color)
        if np.count_nonzero(self._cloud.points[hazards, 0] < HAZARD_RANGE) >= HAZARD_POINTS:
            self.hazard_frame = number
        feet, grounded = odometer.height - self._base, odometer.grounded
        note(self._terrain, self._cloud, hazards, odometer.pose, feet + view.eye_height, feet, grounded, number)
        if number % WALK_EVERY == 1 or odometer.lost:
            self._grid.cover(x - REACH - 2, y - REACH - 2, x + REACH + 2, y + REACH + 2, spare=8.0)
            cells = walk(self._terrain, self._grid.layers, x, y, feet, self.daring)
            self._penned = self._penned + 1 if cells < PEN else 0
            if self._penned > PEN_WALKS:
                self._start_afresh()

    def _hazards(self, color: np.ndarray) -> np.ndarray:
        """Among the cloud's points. Only broad floors of the colour count, since digits and flames have it too."""
        (rows, columns, _), stride = self._cloud.points.shape, self._cloud.stride
        sampled, coloured = color[1::stride, 1::stride][:rows, :columns].copy(), np.zeros((rows, columns), np.uint8)
        for least, most in self._profile.view.hazards:
            coloured |= cv2.inRange(sampled, np.array(least), np.array(most)).view(np.uint8)
        return (cv2.blur(coloured, (21, 3)) > 150) & (self._cloud.normals[..., 2] > STEEPEST)

    def belongs(self, seen: Object, track: Track) -> bool:
        """A pickup above or below the floor that the grid shows is no place to go to."""
        if seen.kind not in LASTING:
            return True
        height = self.odometer.height + self._profile.view.eye_height
        height += seen.distance * math.tan(math.radians(seen.elevation)) - self._base
        floor = self._terrain.floor_at(track.x, track.y)
        return floor is not None and -CELL < height - floor < SAME_FLOOR
