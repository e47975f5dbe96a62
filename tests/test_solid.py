"""Vision in true 3D, on rooms made of boxes."""

import math

import numpy as np
import pytest

import framebot
from framebot import Controls, Frame
from framebot.agent.beliefs.knowledge import WorldModel
from framebot.agent.beliefs.statues import Statues
from framebot.contract.things import Box, Object
from framebot.navigation.ground import floor_along
from framebot.navigation.routes import Errand, Search, Wish
from framebot.vision.detect.cascade import find_things
from framebot.vision.eye import Eye
from framebot.vision.percepts import Percepts
from framebot.world.floors import UNKNOWN, floor_near, ground_at

STOCK = framebot.Profile.load("openarena")
BY_COLOUR = STOCK.view.model_copy(update={"hazards": (((150, 0, 0), (255, 150, 30)),)})
PROFILE = STOCK.model_copy(update={"sight": None, "view": BY_COLOUR})
"""The game's sight model knows nothing of painted boxes."""
EYE, WIDTH, HEIGHT = PROFILE.view.eye_height, 320, 240
WALLS = [((14, -9, -9), (15, 9, 9)), ((-5, 5, -9), (15, 6, 9)), ((-5, -6, -9), (15, -5, 9)), ((-5, -9, -9), (-4, 9, 9))]
ROOM = [*WALLS, ((-5, -6, -1), (15, 6, 0)), ((-5, -6, 8), (15, 6, 9))]
LAVA = (230, 90, 0)


def view(boxes, x=0.0, y=0.0, z=0.0, yaw=0.0, pitch=0.0, time=0.0, ball=None):
    """A box is two corners and perhaps a colour."""
    yaw, pitch = math.radians(yaw), math.radians(pitch)
    ahead = np.array([math.cos(pitch) * math.cos(yaw), math.cos(pitch) * math.sin(yaw), math.sin(pitch)])
    left, eye = np.array([-math.sin(yaw), math.cos(yaw), 0]), np.array([x, y, z + EYE])
    up, across = (np.array([HEIGHT - 1, WIDTH - 1]) / 2 - np.moveaxis(np.indices((HEIGHT, WIDTH)), 0, 2)).T / (
        WIDTH / 2
    )
    rays = ahead + across.T[..., None] * left + up.T[..., None] * np.cross(ahead, left) + 1e-12
    depth, color = np.full((HEIGHT, WIDTH), np.inf), np.full((HEIGHT, WIDTH, 3), 70, np.uint8)
    by_axis = np.moveaxis(rays, 2, 0).copy()
    for low, high, *paint in boxes:
        near, far = ((corner - eye)[:, None, None] / by_axis for corner in (low, high))
        enters, leaves = np.minimum(near, far).max(axis=0), np.maximum(near, far).min(axis=0)
        hit = (enters > 0) & (enters < leaves) & (enters < depth)
        depth[hit], color[hit] = enters[hit], paint[0] if paint else 70
    if ball:
        a, b, c = (rays**2).sum(axis=2), rays @ (ball - eye), ((ball - eye) ** 2).sum() - 0.5**2
        hit = b * b > a * c
        depth[hit] = ((b - np.sqrt(np.abs(b * b - a * c))) / a)[hit]
    return Frame(color, np.where(np.isfinite(depth), depth, np.nan).astype(np.float32), time)


def mapped(boxes, **pose):
    perception = framebot.Perception(PROFILE)
    for tick in range(4):
        perception.see(view(boxes, time=tick / 40, **pose))
    return perception.world


def route_to(world, place, start=(0, 0, 0)):
    search = Search(world, start, Wish(errands=[Errand((*place, math.nan), within=0.3)]))
    search.advance(100_000)
    return search.route()


def walkable(world, place, start=(0, 0, 0)):
    return (route := route_to(world, place, start)) is not None and not route.links


def test_a_curved_thing_is_a_candidate_and_the_planes_round_it_are_not():
    found, _ = find_things(Eye(PROFILE).look(view(ROOM, pitch=-15, ball=(6, 0, 0.5))), PROFILE.view)
    [(left, top, right, bottom, _)] = [box for box in found.boxes.tolist() if box[4] > 40]
    assert (right - left, bottom - top) == pytest.approx((27, 27), abs=3)
    assert (left + right) / 2 == pytest.approx(160, abs=1)


def test_place_height_yaw_and_pitch_are_found_by_sight():
    perception = framebot.Perception(PROFILE)
    for k in range(16):
        percepts = perception.see(view(ROOM, 0.25 * k, -0.1 * k, 0.08 * k, 2.0 * k, -1.5 * k, k / 40))
    assert (*percepts.pose, percepts.height, percepts.pitch) == pytest.approx((3.75, -1.5, 30, 1.2, -22.5), abs=0.1)


def test_a_turn_that_shows_a_frame_late_is_not_sent_twice():
    perception = framebot.Perception(PROFILE)
    perception.see(view(ROOM))
    assert perception.see(view(ROOM, time=0.025), Controls(turn=0.5)).pose.yaw == pytest.approx(0, abs=0.1)
    assert perception.estimator.owed == pytest.approx(9)
    assert perception.see(view(ROOM, yaw=9, time=0.05), Controls()).pose.yaw == pytest.approx(9, abs=0.1)
    assert perception.estimator.owed == 0


def test_stairs_can_be_walked_and_a_ledge_of_their_height_cannot():
    stairs = [((4 + 0.5 * k, 0, 0), (14, 5, 0.25 * (k + 1))) for k in range(4)]
    assert walkable(mapped(ROOM + stairs), (6.5, 2))
    assert not walkable(mapped([*ROOM, ((4, -5, 0), (14, 5, 1.1))]), (6.5, 2))


@pytest.mark.parametrize(("rise", "tread"), [(0.5, 1.0), (0.5, 0.75), (0.25, 0.5)])
def test_stairs_that_climb_above_the_eye_can_be_walked(rise, tread):
    stairs = [((4 + tread * k, -5, 0), (14, 5, rise * (k + 1))) for k in range(round(4 / rise))]
    assert walkable(mapped(ROOM + stairs), (4 + 2.5 / rise * tread, 0))


def test_the_head_of_stairs_that_it_has_climbed_is_no_chasm():
    stairs = [((4 + k, -5, 0), (14, 5, 0.5 * (k + 1))) for k in range(5)]
    perception = framebot.Perception(PROFILE)
    climb = [(x, min(max(x - 3, 0) / 2, 2.5), 0) for x in np.arange(0, 12.5, 0.25)]
    for tick, (x, z, yaw) in enumerate(climb + [(12.25, 2.5, yaw) for yaw in range(0, 190, 10)]):
        percepts = perception.see(view(ROOM + stairs, x, 0, z, yaw, -8, tick / 40))
    assert percepts.pose[:2] == pytest.approx((12.25, 0), abs=0.3)
    assert walkable(perception.world, (2, 0), start=(12.25, 0, 2.5))


def test_the_floor_under_a_bridge_can_be_walked():
    assert walkable(mapped([*ROOM, ((4, -5, 2.5), (6, 5, 3))]), (8, 0))


@pytest.mark.parametrize("below", [[], [((3, -6, -1.3), (15, 6, -0.3), LAVA)]])
def test_a_chasm_or_lava_ends_the_floor(below):
    world = mapped([*WALLS, ((-5, -6, -2), (4, 6, 0)), *below], pitch=-10)
    assert walkable(world, (3, 0))
    assert 3.5 < floor_along(world.floors.columns, (2.5, 0.0, 0.0), 9.0, 0.0)[0] + 2.5 < 5.3


@pytest.mark.parametrize(("depth", "safe"), [(3, True), (7, False)])
def test_a_ledge_leads_down_if_the_fall_is_safe_and_never_up(depth, safe):
    perception = framebot.Perception(
        PROFILE.model_copy(update={"motion": PROFILE.motion.model_copy(update={"safe_drop": 5})})
    )
    boxes = [*WALLS, ((-5, -6, -9), (2, 6, 0)), ((2, -6, -9), (15, 6, -depth))]
    for tick in range(7):
        perception.see(view(boxes, pitch=-15 - tick, time=tick / 40))
    down = route_to(perception.world, (12, 0))
    assert [link.kind for link in down.links.values()] == ["drop"] if safe else down is None
    assert route_to(perception.world, (1.5, 0), start=(12, 0, -depth)) is None


def test_a_bridge_and_the_floor_under_it_are_both_kept():
    perception, boxes = framebot.Perception(PROFILE), [*ROOM, ((6, -5, 2.2), (9, 5, 2.5))]
    for tick, z in enumerate(np.arange(0, 3, 0.1)):
        perception.see(view(boxes, z=z, pitch=-10, time=tick / 40))
    heights = [floor_near(perception.world.floors.columns, 7.5, 0.0, z, 1.0)[0] for z in (0.5, 2.0)]
    assert heights == pytest.approx([0, 2.5], abs=0.15)


def test_a_teleporter_starts_a_submap_and_the_old_one_is_kept():
    perception, hall = framebot.Perception(PROFILE), [((-2, -1, -1), (3, 1, -0.9)), ((3, -9, -9), (4, 9, 9))]
    perception.see(view(ROOM))
    for tick in range(1, 16):
        pose = perception.see(view(hall, yaw=20, time=tick / 40), Controls()).pose
    world = perception.world
    assert len(world.submaps) == 2
    assert ground_at(world.floors.columns, pose.x + 8, pose.y, 0.0) == UNKNOWN
    assert walkable(world, (8, 0))


@pytest.mark.parametrize(("paint", "near"), [((LAVA,), True), ((), False)])
def test_lava_is_kept_in_mind_for_a_while(paint, near):
    perception = framebot.Perception(PROFILE)
    perception.see(view([*WALLS, ((-5, -6, -2), (4, 6, 0)), ((3, -6, -1.3), (15, 6, -0.3), *paint)]))
    for tick in range(1, 9):
        perception.see(view(ROOM, time=tick / 40))
    assert perception.since_harm_seen == (pytest.approx(0.2) if near else math.inf)


@pytest.mark.parametrize(("speed", "fired", "ignored"), [(0, 0.1, True), (0, 0, False), (6, 0.1, False)])
def test_what_stands_still_under_fire_is_taken_for_a_statue_until_it_runs(speed, fired, ignored):
    statues = Statues()
    for tick in range(20):
        enemy = Object("enemy", Box(150, 100, 20, 40), 10 + speed * tick / 10, 0, velocity=(speed, 0))
        left = statues.sift([enemy], Percepts(tick / 10), fired)
    assert left == ([] if ignored else [enemy])
    assert bool(statues.sift([enemy._replace(velocity=(0, 8))], Percepts(2.0), 0)) != ignored, "a jitter is no run"
    assert statues.sift([enemy._replace(distance=enemy.distance + 2)], Percepts(2.2), 0)
    assert statues.sift([enemy], Percepts(60.0), 0)


@pytest.mark.parametrize(("speed", "push", "swimming"), [(5, 1, True), (10, 1, False), (0, 1, False), (5, 0, False)])
def test_pushing_on_at_half_speed_is_swimming_until_the_body_runs(speed, push, swimming):
    perception = framebot.Perception(PROFILE)
    estimator, wading, columns = perception.estimator, perception.wading, perception.world.floors.columns
    estimator.velocity = (speed, 0)
    for _ in range(20):
        wading.follow(estimator, columns, Controls(push), 0.1)
    world = WorldModel(perception)
    world.revise(Percepts(2.0), Controls(push))
    assert world.now.swimming == swimming
    estimator.velocity = (9, 0)
    wading.follow(estimator, columns, Controls(1), 0.1)
    world.revise(Percepts(2.1), Controls(1))
    assert not world.now.swimming


def test_a_statue_is_hidden_from_every_belief_and_walls_count_as_mapped():
    perception = framebot.Perception(PROFILE)
    perception.see(view(ROOM))
    world, statue = WorldModel(perception), Object("enemy", Box(150, 100, 20, 40), 10, 0, id=1, velocity=(0, 0))
    for tick in range(20):
        world.revise(Percepts(tick / 10, objects=[statue]), Controls(fire=True))
    assert (world.now.enemies, world.seen("enemy"), world.now.percepts.objects) == ([], [], [])
    assert world.now.mapped > 20
