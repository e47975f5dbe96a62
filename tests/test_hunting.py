"""What a body needs among pits, water and players, on rooms made of boxes."""

import math
from itertools import islice, product
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from test_solid import PROFILE, ROOM, WALLS, mapped, route_to, view

import framebot
from framebot import Controls, Frame
from framebot.agent.beliefs.knowledge import WorldModel
from framebot.agent.skills.aiming import aim, better_slot, weapon_in
from framebot.agent.skills.crossing import cross
from framebot.agent.skills.roaming import scramble
from framebot.contract.things import Box, Object, Pose
from framebot.lab.bench.scoring import Drifts
from framebot.navigation import rounds
from framebot.navigation.landing import steer_down
from framebot.navigation.leaps import find_leaps
from framebot.navigation.routes import Search, Wish
from framebot.navigation.swimming import way_ashore
from framebot.vision.camera import Viewpoint, camera_for, unproject
from framebot.vision.detect.candidates import Candidates
from framebot.vision.detect.detector import Detections
from framebot.vision.detect.tracking import Track, Tracker
from framebot.vision.hud.layout import HudLayout
from framebot.vision.hud.tally import Tally
from framebot.vision.percepts import Percepts
from framebot.world import floors
from framebot.world.atlas import World
from framebot.world.levels import KnownLevel
from framebot.world.links import DROP, Link
from framebot.world.plan import WATER, plan_of
from framebot.world.things import Thing


def paved(*slabs):
    """A slab is west, south, east, north and height."""
    world = World(floors.Build.of(PROFILE))
    rows = [(x, y, z, -1) for w, s, e, n, z in slabs for x in np.arange(w, e, 0.25) for y in np.arange(s, n, 0.25)]
    KnownLevel(np.array(rows), np.zeros((0, 5)), np.zeros((0, 10)), np.zeros((0, 2))).lay_under(world.floors, 1)
    return world


def holding(*slots):
    bot = framebot.Bot(PROFILE, "openarena")
    bot.act(view(ROOM))
    for tick, slot in enumerate(slots, 1):
        bot.body.knowledge.world.revise(Percepts(tick, weapon=slot, ammo=10), Controls())
    return bot.body


@pytest.mark.parametrize(
    ("below", "speed", "forward"), [(2.0, 0.0, -1), (2.0, 10.0, -1), (0.7, 10.0, 1), (0.7, 0.0, 0)]
)
def test_a_body_that_stands_beyond_an_edge_steps_back_unless_there_is_floor_just_below(below, speed, forward):
    bot = framebot.Bot(PROFILE, "openarena")
    bot.act(view([]))
    bot.perception.world.floors = paved((-6, -6, -0.5, 6, 0), (-0.5, -6, 6, 6, -below)).floors
    bot.perception.world.floors.columns.floors[..., floors.WEIGHT] *= 100  # as if seen
    assert bot.body.steer(0.0, speed).forward == forward


@pytest.mark.parametrize(("boxes", "lowered"), [(ROOM, False), ([((-5, -6, -1), (3.2, 6, 0))], True)])
def test_it_looks_down_where_the_sky_fills_the_view(boxes, lowered):
    bot = framebot.Bot(PROFILE, "openarena")
    for tick in range(3):
        bot.perception.see(view(boxes, x=0.01 * tick, pitch=-8, time=tick / 40))
    assert (bot.body.steer().look < -0.25) == lowered


@pytest.mark.parametrize(("run_out", "slowed"), [(1.5, True), (12, False)])
def test_it_slows_at_the_head_of_steep_stairs_that_end_near_an_edge(run_out, slowed):
    bot = framebot.Bot(PROFILE, "openarena")
    bot.act(view([]))
    stairs = [(1 + k / 2, -3, 1.5 + k / 2, 3, -(k + 1) / 2) for k in range(6)]
    bot.perception.world.floors = paved((-3, -3, 1, 3, 0), *stairs, (4, -3, 4 + run_out, 3, -3)).floors
    bot.body.knowledge.world.revise(Percepts(0.025, velocity=(10.0, 0.0)), Controls(1))
    assert (bot.body.steer(0.0, 10.0).forward < 1) == slowed


@pytest.mark.parametrize("stranded", [True, False])
def test_from_a_stone_in_lava_it_scrambles_back_the_way_it_came(stranded):
    bot = framebot.Bot(PROFILE, "openarena")
    bot.act(view([]))
    world = bot.perception.world
    world.floors = paved((-0.5 if stranded else -6, -0.5, 0.5, 0.5, 0), (-9, -3, -2, 3, 0)).floors
    world.trail[:] = [(x, 0.0, 0.0) for x in np.arange(-4, 0.1, 0.5)] + [(0.0, 0.0, 0.0)] * 200
    bot.perception.since_harm_seen = 0.0
    assert [controls.forward for controls in islice(scramble(bot.body), 1)] == [-1] * stranded


def test_on_stairs_with_no_wall_in_view_the_planes_hold_the_pose():
    stairs = [((2 + k / 2, -3, -1), (30, 3, k / 4 + 0.25)) for k in range(24)] + [((-5, -3, -1), (2, 3, 0))]
    perception = framebot.Perception(PROFILE)
    for tick in range(30):
        x = 0.004 * tick**2
        percepts = perception.see(view(stairs, x, z=max(x - 1.8, 0) / 2, pitch=-20, time=tick / 40), Controls())
    assert (percepts.pose.x, percepts.height) == pytest.approx((x, (x - 1.8) / 2), abs=0.1)


@pytest.mark.parametrize(("boxes", "pitch"), [([((-50, -50, -1), (50, 50, 0))], 0), (ROOM, -4)])
def test_a_slope_does_not_overrule_the_mouse_but_floor_and_walls_together_do(boxes, pitch):
    perception = framebot.Perception(PROFILE)
    for tick in range(80):  # ground that rises by 4 degrees looks like a floor from a view that is lowered by as much
        percepts = perception.see(view(boxes, pitch=-4, time=tick / 40), Controls())
    assert percepts.pitch == pytest.approx(pitch, abs=0.1)
    assert perception.journeys.count == 0


@pytest.mark.parametrize("known", [(), (2,)])
def test_without_controls_the_pose_follows_a_view_that_whirls_and_looks_steeply_down(known):
    def speckled(x, yaw, pitch, tick):
        frame = view(ROOM, x=x, yaw=yaw, pitch=pitch, time=tick / 20)
        tilt = (math.cos(math.radians(pitch)), math.sin(math.radians(pitch)), 1.0, 0.0)
        ahead, left, up = unproject(camera, tilt, *np.indices(frame.depth.shape)[::-1], frame.depth)
        flat = (ahead + 1j * left) * np.exp(1j * math.radians(yaw)) + x
        cells = np.floor(np.nan_to_num([flat.real, flat.imag, up]) * 3 + 0.37).astype(int) % 32
        return Frame(paint[tuple(cells)], frame.depth, frame.time)

    perception, camera = framebot.Perception(PROFILE), camera_for(PROFILE, 240, 320, 240)
    paint = np.random.default_rng(0).integers(20, 250, (32, 32, 32, 3), np.uint8)
    turns, pitches = np.cumsum([0, 18, 0, -15, 18, 18, 0, 17]), (0, -15, -30, -45, -60, -45, -30, -15)
    pitches = np.array(pitches) * (not known)  # those controls neither turn nor look
    for tick, (yaw, pitch) in enumerate(zip(turns, pitches, strict=True)):
        percepts = perception.see(speckled(0.4 * tick, yaw, pitch, tick), Controls(1) if tick in known else None)
        assert math.dist(percepts.pose[:2], (0.4 * tick, 0)) < 0.1
        assert (percepts.pose.yaw, percepts.pitch) == pytest.approx((yaw, pitch), abs=1)
    assert percepts.pose[:2] == pytest.approx((2.8, 0), abs=0.1)


def test_a_blank_frame_between_two_like_rooms_is_a_teleport():
    perception, blank = framebot.Perception(PROFILE), np.full((240, 320), np.nan, np.float32)
    for tick in range(8):
        frame = view(ROOM, x=tick / 10, time=tick / 40)
        perception.see(Frame(frame.color, blank, frame.time) if tick == 5 else frame, Controls(1))
    assert len(perception.world.submaps) == 2
    assert len(perception.world.teleports) == 1


def test_floor_that_was_recalled_over_the_void_is_taken_away_on_sight():
    perception = framebot.Perception(PROFILE)
    KnownLevel.of(paved((0, -2, 8, 2, 0))).lay_under(perception.world.floors, 0)
    assert route_to(perception.world, (6, 0))
    perception.see(view([((-5, -6, -2), (3, 6, 0))], pitch=-10))
    assert floors.ground_at(perception.world.floors.columns, 5.0, 0.0, 0.0) == floors.EDGE


@pytest.mark.parametrize(("height", "links"), [(1.0, ["jump"]), (1.45, None)])
def test_a_ledge_is_jumped_on_to_if_it_is_low_enough(height, links):
    route = route_to(mapped([*WALLS, ((-5, -6, -1), (15, 6, 0)), ((3, -5, 0), (14, 5, height))], pitch=-10), (4.5, 0))
    assert (route and [link.kind for link in route.links.values()]) == links


@pytest.mark.parametrize(("speed", "push"), [(6.5, None), (9.5, 180)])
def test_a_flight_that_would_overshoot_is_braked(speed, push):
    columns = paved((4, -3, 8, 3, 0)).floors.columns
    way, room = steer_down(columns, (0.0, 0.0, 3.0), (speed, 0.0, 8.0), 10.0, 25.0)
    assert room > 0
    assert math.isnan(way) if push is None else math.cos(way) < 0


def test_a_swimmer_finds_the_low_shore_and_the_pool_is_shunned_even_after_a_death():
    world = paved((-4, -4, 4, 4, -5), (4, -4, 8, 8, 1), (-8, -4, -4, 8, 1), (-4, 4, 4, 8, 1))
    aim, shore = way_ashore(world.floors.columns, (2.0, 0.0, 0.0), np.zeros((0, 2)))
    assert aim[0] > 2.5
    assert 4 <= shore[0] < 5
    assert math.dist(way_ashore(world.floors.columns, (2.0, 0.0, 0.0), np.array([shore]))[1], shore) >= 2
    recalled = KnownLevel.of(world).columns
    assert WATER in plan_of(world.floors, 0, 0, 50).kinds
    assert floors.wetness(recalled, -2.0, 0.0, -5.0, False) > 0 >= floors.wetness(recalled, 6.0, 0.0, 1.0, False)


def test_a_hall_promises_a_wider_view_than_a_passage():
    world = paved((0, -1, 20, 1, 0), (20, -10, 40, 10, 0))
    flood = Search(world, (1.0, 0.0, 0.0), Wish())
    flood.advance(100_000)
    table = rounds.prospects(world.floors.columns, flood.reached, flood.costs, 51, 100.0)
    best = table[table[:, rounds.VIEW].argmax()]
    assert best[rounds.X] > 20
    assert best[rounds.STALE] == pytest.approx(best[rounds.VIEW] / 2)
    assert flood.route_to(int(best[rounds.NODE])).points[-1] == pytest.approx(best[:3])


def test_a_drop_is_given_up_once_its_end_is_passed_without_a_fall():
    bot, link = framebot.Bot(PROFILE, "openarena"), Link(DROP, (0.0, 0.0, 0.0), (3.0, 0.0, -4.0))
    bot.act(view(ROOM))
    steps, x = cross(bot.body, link), 0.0
    for _ in islice(steps, 60):
        bot.body.knowledge.world.revise(Percepts(x / 10, Pose(x := x + 0.25, 0.0, 0.0)), Controls(1))
    assert 3 < x < 3.6
    assert link.tries.failures == 1


def flooded(world):
    flood = Search(world, (0.0, 0.0, 0.0), Wish())
    flood.advance(100_000)
    return flood


@pytest.mark.parametrize(
    ("gap", "z", "harm", "found"),
    [(0, -9, 0, True), (1.5, 0, 0, True), (0, -9, 1, False), (0, -30, 0, False), (3, -2, 0, False)],
)
def test_the_map_alone_shows_a_leap_to_safe_floor_that_is_near_enough(gap, z, harm, found):
    world = paved((-4, -4, 2, 4, 0), (2 + gap, -6, 14, 6, z))
    columns = world.floors.columns
    columns.floors[..., floors.WEIGHT] *= 100
    floors.mark_floor(columns, 8.0, 0.0, float(z), 6.0 * harm, float(harm))
    leaps = find_leaps(columns, flooded(world).reached, 18.0)
    assert bool(len(leaps)) == found
    assert all(to_x >= 2 + gap > x and to_z == z for x, _, _, to_x, _, to_z in leaps)


def test_the_end_of_a_niche_is_a_nook_and_a_corner_of_a_hall_is_none():
    world = paved((-6, -6, 6, 6, 0), (6, -1.5, 10, 1.5, 0))
    walls = [
        (-6.25, -6, -6, 6),
        (-6, -6.25, 6, -6),
        (-6, 6, 6, 6.25),
        (6, -6, 10, -1.5),
        (6, 1.5, 10, 6),
        (10, -2, 11, 2),
    ]
    for west, south, east, north in walls:
        for x, y in product(np.arange(west, east, 0.25), np.arange(south, north, 0.25)):
            floors.feel(
                world.floors.columns, x, y, 0.0, 0.0 if north - south > 3 and east - west < 2 else math.pi / 2, 1
            )
    flood = flooded(world)
    found = rounds.nooks(world.floors.columns, flood.reached, flood.costs)
    assert found[:, rounds.X].min() > 6
    assert np.cos(found[:, -1]).max() < -0.9, "it opens to the west"


def scoreboard(own, other, place=0, scene=40):
    color = np.full((240, 320, 3), scene, np.uint8)
    for box, score in ((place, own), (1 - place, other)):
        color[205:211, 283 + 20 * box + score] = 255
    cv2.rectangle(color, (280 + 20 * place, 202), (299 + 20 * place, 213), (200, 180, 90))
    return color


def test_only_a_change_of_its_own_score_while_it_lives_is_a_kill():
    tally, boxes = Tally(), HudLayout(PROFILE.hud, 240, 320, 240).tally
    shown = [(0, 0), (0, 0, 0, 110), (0, 1), (0, 2, 1), (1, 2, 1), (2, 2, 0)]
    assert [tally.follow(scoreboard(*board), boxes, True) for board in shown] == [False] * 4 + [True] * 2
    assert not tally.follow(scoreboard(1, 2, 1), boxes, False)
    assert not tally.follow(np.zeros((240, 320, 3), np.uint8), boxes, True)
    assert not tally.follow(scoreboard(1, 2, 1), boxes, True)
    assert tally.kills == 2


def test_the_player_in_its_sights_is_a_corpse_once_the_hud_counts_a_kill():
    perception, tracker = framebot.Perception(PROFILE), Tracker(("nothing", "enemy", "corpse"), True)
    perception.see(view(ROOM))
    boxes = np.array([[150, 100, 170, 140, 800], [20, 100, 40, 140, 800]])
    found = Candidates(boxes, np.array([8, 9], np.float32), perception.sight.scenery.owner)
    things = Detections(found, np.arange(2), np.array([[0, 20, 0]] * 2, np.float32), (2, 2, 2))

    def kinds(time, scored):
        seen = perception.sight._replace(time=time, things=things, hud=perception.sight.hud._replace(scored=scored))
        return [thing.kind for thing, _ in tracker.update(seen, Viewpoint(0.0, 0.0, 0.0, 0.0))]

    assert kinds(0.1, False) == ["enemy", "enemy"]
    assert kinds(0.2, True) == kinds(0.6, False) == ["corpse", "enemy"]


@pytest.mark.parametrize(("speed", "kind"), [(0, "weapon"), (4, "weapon"), (10, "enemy")])
def test_a_weapon_that_runs_is_in_the_hands_of_a_player(speed, kind):
    perception, tracker = framebot.Perception(PROFILE), Tracker(("nothing", "enemy", "weapon"), True)
    perception.see(view(ROOM))
    for tick in range(10):
        depths = np.array([6 + speed * tick / 40], np.float32)
        found = Candidates(np.array([[155, 115, 165, 125, 100]]), depths, perception.sight.scenery.owner)
        things = Detections(found, np.arange(1), np.array([[0, 0, 20]], np.float32), (1, 1, 1))
        seen = perception.sight._replace(time=tick / 40, things=things)
        [(thing, _)] = tracker.update(seen, Viewpoint(0.0, 0.0, 0.0, 0.0))
    assert thing.kind == kind


@pytest.mark.parametrize(("metres", "slot"), [(3, 6), (15, 6), (30, 7)])
def test_of_the_weapons_that_it_has_held_it_takes_the_best_for_the_range(metres, slot):
    assert better_slot(holding(7, 6, 5, 2), metres) == slot


def test_a_rocket_is_led_aimed_at_the_feet_and_not_fired_from_near():
    body = holding(5)
    far, near = (Object("enemy", Box(150, 100, 20, 40), m, 0, velocity=(0, 4), elevation=-4) for m in (10, 3))
    shot = aim(body, far, weapon_in(body, None))
    assert shot.heading > 8
    assert shot.pitch < -7
    assert not aim(body, near._replace(velocity=(0, 0)), weapon_in(body, None)).fire


@pytest.mark.parametrize(("jolt", "bearing"), [((5, 0), 0), ((0, 5), 90), ((-4, -4), -135)])
def test_the_jolt_of_a_hit_tells_where_it_came_from_and_draining_health_is_no_hit(jolt, bearing):
    perception = framebot.Perception(PROFILE)
    world = WorldModel(perception)
    for tick, health in enumerate((110, 109)):
        world.revise(Percepts(tick / 40, health=health), Controls())
    assert world.now.since_hurt == math.inf
    perception.estimator.tilting.jolt = jolt
    world.revise(Percepts(0.05, health=90), Controls())
    assert world.now.hurt_from == pytest.approx(bearing)


def test_each_kind_of_pickup_comes_back_in_its_own_time():
    perception = framebot.Perception(PROFILE)
    things = perception.world.things
    things.all += [Thing(k, kind, -3.0, k, 0.0, gone=True, z=0.0) for k, kind in enumerate(("weapon", "armor"), 1)]
    for time in (0, 3, 6):
        perception.see(view(ROOM, time=time))
    assert [thing.kind for thing in things.present()] == ["weapon"]


@pytest.mark.parametrize(("stride", "haunts"), [(0.0, 0), (0.2, 1)])
def test_only_an_enemy_that_runs_makes_a_haunt(stride, haunts):
    perception = framebot.Perception(PROFILE)
    seen = SimpleNamespace(
        hud=SimpleNamespace(numbers={}, scored=False), things=True, frames=0, scenery=SimpleNamespace(guessed=False)
    )
    for tick in range(20):
        seen.time, jitter = tick / 40, 0.3 * (tick % 2)
        track = Track(7, 10 + jitter, stride * tick, seen.time, np.zeros(1), since=0.0, hits=tick + 1)
        perception.things.update([(Object("enemy", Box(150, 100, 20, 40), 10, 0), track)], seen, Viewpoint(0, 0, 0, 0))
    assert len(perception.world.things.present("enemy")) == 1
    assert len(perception.world.haunts) == haunts


def test_drift_is_counted_across_a_submap_and_anew_after_a_teleport():
    drifts = Drifts()
    for step in range(20):
        believed = Pose(1.1 * step, 0, 0) if step < 5 else Pose(4096, 1.1 * step, 90)
        drifts.add(Pose(step + 50 * (step >= 10), 3, 0), believed)
    assert [drift.path for drift in drifts.all] == [9, 9]
    assert [drift.largest_error for drift in drifts.all] == pytest.approx([0.4, 0.9], abs=0.35)
