"""Kernels compile or load on first use, which a game in real time would not wait for."""

from collections import deque
from collections.abc import Callable

import numpy as np

from ..contract import Controls, Frame, Profile
from ..contract.kernels import is_cached
from ..navigation.doubts import clear_trail
from ..navigation.following import Follower
from ..navigation.gaps import find_gaps
from ..navigation.ground import (
    ANY,
    floor_along,
    footing_near,
    give_up_on,
    is_standable,
    last_seen,
    room_along,
    unseen_at,
)
from ..navigation.landing import steer_down
from ..navigation.leaps import find_leaps
from ..navigation.panels import jambs_of, settings_of, unknown_panels, walls_round
from ..navigation.rounds import nooks, prospects
from ..navigation.routes import Search, Wish
from ..navigation.sight import sight_along
from ..navigation.swimming import way_ashore
from ..vision.camera import LEVEL, Viewpoint, camera_for
from ..vision.detect import bearings
from ..vision.detect.candidates import Candidates
from ..vision.detect.fixtures import Surfaces
from ..vision.detect.surfaces import find_loose_in_steps
from ..vision.detect.tracking import cheapest_pairs, pair_tracks, places_of, weigh
from ..vision.hud.glyphs import Font, spelled
from ..vision.mapping.fixtures import buried, in_plain_view
from ..vision.mapping.sweep import Surveyor
from ..vision.mapping.things import plainly_empty
from ..vision.observation import Observation, Readout, Scenery
from ..vision.perception import Perception
from ..vision.pose.contact import shows_wall, slide
from ..vision.pose.estimator import PoseEstimator
from ..vision.pose.picture import Before, Shot, likeness
from ..vision.pose.regaining import Regainer
from ..vision.pose.scan import take_scan
from ..vision.range.mending import straighten
from ..world.atlas import World
from ..world.floors import Build, feel, floor_near, forget_felt, ground_at, mark_floor, wetness
from ..world.levels import KnownLevel, erase
from ..world.links import DROP, Link
from ..world.matching import propose, rise_between
from .skills.gaze import unknown_round

HEIGHT, WIDTH, START = 120, 160, (0.0, 0.0, 0.0)


def warm_up(profile: Profile) -> None:
    """Look at a bare floor, a wall and a post, and plan a way across."""
    perception, scenery = Perception(profile), _room(profile)
    for tick, controls in enumerate((Controls(), Controls(), None, None, Controls(turn=0.1))):
        frame = Frame(scenery.color, scenery.depth if profile.depth else None, tick / profile.motion.tick_rate)
        perception.see(frame, controls)
    nothing = Candidates(np.zeros((0, 5), np.int64), np.zeros(0, np.float32), scenery.owner)
    places_of(nothing, np.zeros(0, np.int64), scenery.camera, perception.estimator.eye)
    weigh(np.zeros(1), np.zeros(1), np.zeros(1), np.zeros(1, np.int64))
    pair_tracks(np.zeros((1, 4)), np.zeros((1, 3)))
    if profile.view.tilts:
        shot, eye = Shot(_seen(scenery), LEVEL), Viewpoint(0.0, 0.0, 0.0, 0.0)
        likeness(shot.points[-1], shot.pictures[-1], Before(scenery, eye), (0.0, 0.0, 0.0, 0.0))
    if not profile.depth:
        _warm_up_bearings()
        _read_a_digit()
    elif not profile.view.tilts:
        _see_poor_depth(profile)
    for part in PARTS:
        part(profile)


def _survey(profile: Profile) -> tuple[World, Scenery]:
    world, scenery, eye = World(Build.of(profile)), _room(profile), Viewpoint(*START, 0.0)
    world.frame = 1
    Surveyor(profile, world).map(_seen(scenery), eye, take_scan(scenery, eye.tilt))
    return world, scenery


def _find_a_way(profile: Profile) -> None:
    world = World(Build.of(profile))
    search = Search(world, START, Wish((3.0, 0.0, 0.0)))
    search.advance()
    unknown_round(world.floors.columns, world.inspected, START, True, 0.0)
    unseen_at(world.floors.columns, *START, 0.0)
    if route := search.route():
        Follower(world, route).aim(START)


def _keep_pose(profile: Profile) -> None:
    estimator, seen = PoseEstimator(profile, World(Build.of(profile))), _seen(_room(profile))
    for tick in range(2):
        estimator.update(seen._replace(time=tick / profile.motion.tick_rate), Controls())


def _ask_the_map(profile: Profile) -> None:
    (world, scenery), start = _survey(profile), START
    world.add_link(Link(DROP, start, (1.0, 0.0, -1.0)))
    search, columns, eye = Search(world, start, Wish((3.0, 0.0, 0.0))), world.floors.columns, Viewpoint(*start, 0.0)
    search.advance()
    search.lengths_to(np.zeros((1, 3)), 0.5)
    plainly_empty(scenery, eye, 1.0, 0.0, 0.0)
    in_plain_view(scenery, eye, 1.0, 0.0, 0.0, 0.0)
    room_along(columns, start, 1.0, 0.0, ANY)
    floor_along(columns, start, 1.0, 0.0)
    is_standable(columns, *start, 0.0)
    floor_near(columns, *start, 0.5)
    feel(columns, *start, 0.0, 1)
    forget_felt(columns)
    ground_at(columns, *start)
    buried(columns, *start, 0.0, 1.0)
    Regainer().correction(take_scan(scenery, eye.tilt), columns, eye, True, 0.1)
    last_seen(columns, *start)
    give_up_on(columns, *start, 1)
    jambs_of(columns, *start, 0.0)
    settings_of(columns, np.zeros((0, 4)), np.zeros((0, 3)))
    walls_round(columns, *start)
    unknown_panels(world.floors, [])
    prospects(columns, search.reached, search.costs, 1, 1.0)
    nooks(columns, search.reached, search.costs)
    find_leaps(columns, search.reached, 1.0)
    find_gaps(columns, search.reached)
    way_ashore(columns, start, np.zeros((0, 2)))
    steer_down(columns, start, start, 1.0, 1.0)
    footing_near(columns, *start)
    wetness(columns, *start, False)
    sight_along(columns, *start, 1.0, 1.0)
    clear_trail(world)
    erase(columns, 0.0, 0.0, 0.0, 0.0, False)
    mark_floor(columns, *start, 0.0, 0.0)
    level = KnownLevel.of(world)
    rise_between(level.floors, level.columns, start)
    if len(level.patches):
        deque(propose(level.patches, level, columns))
        level.extended(level, (0, 0), start, 0.0)
    world.tiles.around(world.tiles.visit(*start))
    world.tiles.seen_as(0, 0)


PARTS: tuple[Callable[[Profile], object], ...] = (_survey, _find_a_way, _keep_pose, _ask_the_map)
"""What needs nothing detected, so that other processes can compile it meanwhile; in the order that play needs it."""


def warm_up_parts(share: slice) -> None:
    for part in PARTS[share]:
        part(Profile.load("arena"))


def _warm_up_bearings() -> None:
    belief = bearings.first_belief(seen := np.ones(bearings.ALONG + 1))
    bearings.rouse(belief, seen, 1.0, 0.0)
    bearings.foretell(belief, 0.1, 1.0, 1.0)
    bearings.correct(belief, seen)
    cheapest_pairs(bearings.pairing_costs(belief[None], seen[None], np.zeros((1, 1), np.bool_)))


def _read_a_digit() -> None:
    color, glyphs = np.zeros((8, 12, 3), np.uint8), np.zeros((10, 8, 2), np.float32)
    color[1:7, 5:7], glyphs[1, 1:7] = 255, 1.0
    spelled(color, Font(glyphs, 2 * (np.arange(10) == 1)))


def _see_poor_depth(profile: Profile) -> None:
    (world, scenery), eye = _survey(profile), Viewpoint(*START, 0.0)
    straighten(scenery.color, scenery.depth, scenery.camera)
    find_loose_in_steps(scenery.depth, scenery.camera, 0.2)
    shows_wall(scenery, 0.0, START)
    shot = Shot(_seen(scenery._replace(grain=0.2)), LEVEL)
    slide(world.floors.columns, shot, take_scan(scenery, LEVEL), (shot, eye), (*START, 0.0), (0.0, 0.0))


def is_first_use() -> bool:
    return not is_cached(floor_near)


def _seen(scenery: Scenery) -> Observation:
    return Observation(0.0, scenery, None, Surfaces(), Readout({}, frozenset(), False, np.zeros((0, 4))), 1, False)


def _room(profile: Profile) -> Scenery:
    camera = camera_for(profile, HEIGHT, WIDTH, HEIGHT)
    floor = camera.eye * camera.focal_down / np.maximum(np.arange(HEIGHT) - camera.horizon, 0.1)
    depth = np.tile(np.minimum(floor, 8.0)[:, None], WIDTH).astype(np.float32)
    depth[55:85, 70:78] = 4.0
    color = np.random.default_rng(0).integers(60, 120, (HEIGHT, WIDTH, 3), np.uint8)  # with corners to follow
    nobody = np.zeros(depth.shape, np.uint16), np.zeros(1, np.bool_)
    return Scenery(color, depth, 0.0, np.zeros(WIDTH), False, *nobody, camera)
