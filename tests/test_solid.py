"""Vision in true 3D, on rooms made of boxes."""

import math

import numpy as np
import pytest

import framebot
from framebot import Controls, Frame
from framebot.agent.beliefs.knowledge import WorldModel
from framebot.agent.beliefs.statues import Statues
from framebot.contract.things import Box, Object
from framebot.vision.percepts import Percepts
from framebot.vision.routes import TO_PLACE, Search
from framebot.vision.sight import Eye

PROFILE = framebot.Profile.load("openarena")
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
    for low, high, *paint in boxes:
        near, far = (low - eye) / rays, (high - eye) / rays
        enters, leaves = np.minimum(near, far).max(axis=2), np.maximum(near, far).min(axis=2)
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
    return perception.grid


def walkable(grid, place):
    search = Search(grid, (0.0, 0.0), TO_PLACE, place)
    search.advance(100_000)
    return search.route() is not None and all(grid.evidence_at(x, y) < 0 for x, y in search.route())


def test_a_curved_thing_is_a_candidate_and_the_planes_round_it_are_not():
    found = Eye(PROFILE).look(view(ROOM, pitch=-15, ball=(6, 0, 0.5))).found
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
    assert perception.odometer.owed == pytest.approx(9)
    assert perception.see(view(ROOM, yaw=9, time=0.05), Controls()).pose.yaw == pytest.approx(9, abs=0.1)
    assert perception.odometer.owed == 0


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
    assert all(perception.grid.evidence_at(x, 0) < 0 for x in np.arange(2, 12, 0.25))


def test_the_floor_under_a_bridge_can_be_walked():
    assert walkable(mapped([*ROOM, ((4, -5, 2.5), (6, 5, 3))]), (8, 0))


@pytest.mark.parametrize("below", [[], [((3, -6, -1.3), (15, 6, -0.3), LAVA)]])
def test_a_chasm_or_lava_ends_the_floor(below):
    grid = mapped([*WALLS, ((-5, -6, -2), (4, 6, 0)), *below], pitch=-10)
    assert walkable(grid, (3, 0))
    assert any(grid.evidence_at(x, 0) > 0 for x in np.arange(3.75, 5.3, 0.25))


@pytest.mark.parametrize(("depth", "daring", "open"), [(3, False, False), (3, True, True), (7, True, False)])
def test_only_a_daring_map_leads_over_a_ledge_and_only_over_a_safe_one(depth, daring, open):
    perception = framebot.Perception(PROFILE)
    perception.dare(daring)
    boxes = [*WALLS, ((-5, -6, -9), (2, 6, 0)), ((2, -6, -9), (15, 6, -depth))]
    for tick in range(7):
        perception.see(view(boxes, pitch=-15 - tick, time=tick / 40))
    assert walkable(perception.grid, (1, 0))
    assert (perception.grid.evidence_at(2.9, 0) < 0) == open


def test_a_teleporter_starts_a_new_map():
    perception, hall = framebot.Perception(PROFILE), [((-2, -1, -1), (3, 1, -0.9)), ((3, -9, -9), (4, 9, 9))]
    perception.see(view(ROOM))
    perception.see(view(hall, yaw=20, time=0.025), Controls())
    assert perception.odometer.lost
    assert perception.grid.evidence_at(8, 0) == 0


@pytest.mark.parametrize(("paint", "near"), [((LAVA,), True), ((), False)])
def test_lava_is_kept_in_mind_for_a_while(paint, near):
    perception = framebot.Perception(PROFILE)
    perception.see(view([*WALLS, ((-5, -6, -2), (4, 6, 0)), ((3, -6, -1.3), (15, 6, -0.3), *paint)]))
    for tick in range(1, 9):
        perception.see(view(ROOM, time=tick / 40))
    assert perception.near_hazard(1) == near
    assert not perception.near_hazard(0.1)


@pytest.mark.parametrize(("speed", "fired", "ignored"), [(0, 0.1, True), (0, 0, False), (6, 0.1, False)])
def test_what_stands_still_under_fire_is_taken_for_a_statue_until_it_runs(speed, fired, ignored):
    statues = Statues()
    for tick in range(20):
        enemy = Object("enemy", Box(150, 100, 20, 40), 10 + speed * tick / 10, 0, velocity=(speed, 0))
        left = statues.sift([enemy], Percepts(tick / 10), fired)
    assert left == ([] if ignored else [enemy])
    assert statues.sift([enemy._replace(velocity=(0, 8))], Percepts(2.0), 0)
    assert statues.sift([enemy], Percepts(60.0), 0)


@pytest.mark.parametrize(("speed", "push", "swimming"), [(5, 1, True), (10, 1, False), (0, 1, False), (5, 0, False)])
def test_pushing_on_at_half_speed_is_swimming_until_the_body_runs(speed, push, swimming):
    world = WorldModel(framebot.Perception(PROFILE))
    for tick in range(20):
        world.revise(Percepts(tick / 10, velocity=(speed, 0)), Controls(push))
    assert world.now.swimming == swimming
    world.revise(Percepts(2.0, velocity=(9, 0)), Controls(1))
    assert not world.now.swimming
