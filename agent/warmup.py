"""Kernels compile or load on first use, which a game in real time would not wait for."""

import numpy as np

from ..contract import Frame, Profile
from ..vision.camera import camera_for
from ..vision.perception import Perception
from ..vision.routes import TO_FRONTIER, TO_PLACE, Search, floor_along, is_frontier, look_ahead, room_along
from ..vision.tracking import pair_tracks

HEIGHT, WIDTH = 120, 160


def warm_up(profile: Profile) -> None:
    """Look at a bare floor, a wall and a post, and plan a way across."""
    camera, perception = camera_for(profile, HEIGHT, WIDTH, HEIGHT), Perception(profile)
    floor = camera.eye * camera.focal_down / np.maximum(np.arange(HEIGHT) - camera.horizon, 0.1)
    depth = np.tile(np.minimum(floor, 8.0)[:, None], WIDTH).astype(np.float32)
    depth[55:85, 70:78] = 4.0
    for tick in range(4):
        perception.see(Frame(np.full((HEIGHT, WIDTH, 3), 90, np.uint8), depth, tick / profile.motion.tick_rate))
    search, layers = Search(perception.grid, (0.0, 0.0), TO_PLACE, (3.0, 0.0)), perception.grid.layers
    search.advance()
    search.length_to((1.0, 0.0))
    search.route()
    look_ahead(layers, np.zeros((3, 2)), 0, 0.0, 0.0, False)
    room_along(layers, 0.0, 0.0, 1.0, 0.0)
    floor_along(layers, 0.0, 0.0, 1.0, 0.0)
    is_frontier(layers, 0.0, 0.0, TO_FRONTIER)
    pair_tracks(np.zeros((1, 4)), np.zeros((1, 3)))
