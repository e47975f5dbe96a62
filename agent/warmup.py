"""Kernels compile or load on first use, which a game in real time would not wait for."""

import numpy as np

from ..contract import Frame, Profile
from ..navigation.following import Follower
from ..navigation.ground import ANY, floor_along, give_up_on, is_standable, last_seen, room_along, unseen_at
from ..navigation.panels import jambs_of, unknown_panels, walls_round
from ..navigation.routes import Search, Wish
from ..vision.camera import camera_for
from ..vision.detect.tracking import pair_tracks
from ..vision.perception import Perception
from ..world.floors import feel, floor_near, forget_felt

HEIGHT, WIDTH = 120, 160


def warm_up(profile: Profile) -> None:
    """Look at a bare floor, a wall and a post, and plan a way across."""
    camera, perception = camera_for(profile, HEIGHT, WIDTH, HEIGHT), Perception(profile)
    floor = camera.eye * camera.focal_down / np.maximum(np.arange(HEIGHT) - camera.horizon, 0.1)
    depth = np.tile(np.minimum(floor, 8.0)[:, None], WIDTH).astype(np.float32)
    depth[55:85, 70:78] = 4.0
    color = np.random.default_rng(0).integers(60, 120, (HEIGHT, WIDTH, 3), np.uint8)  # with corners to follow
    for tick in range(4):
        perception.see(
            Frame(
                color,
                depth if profile.depth else None,
                tick / profile.motion.tick_rate,
            )
        )
    world, start = perception.world, (0.0, 0.0, 0.0)
    search, columns = Search(world, start, Wish((3.0, 0.0, 0.0))), world.floors.columns
    search.advance()
    search.lengths_to(np.zeros((1, 3)), 0.5)
    if route := search.route():
        Follower(world, route).aim(start)
    room_along(columns, start, 1.0, 0.0, ANY)
    floor_along(columns, start, 1.0, 0.0)
    unseen_at(columns, *start)
    is_standable(columns, *start, 0.0)
    floor_near(columns, *start, 0.5)
    feel(columns, *start, 0.0, 1)
    forget_felt(columns)
    last_seen(columns, *start)
    give_up_on(columns, *start, 1)
    jambs_of(columns, *start, 0.0)
    walls_round(columns, *start)
    unknown_panels(world.floors, [])
    world.tiles.around(perception.tile)
    pair_tracks(np.zeros((1, 4)), np.zeros((1, 3)))
