import math
from dataclasses import replace

import numpy as np
import pytest
from helpers import arena

import framebot
from framebot import Controls, Frame
from framebot.lab.bench import perception as bench
from framebot.lab.parallel import quietly
from framebot.lab.run.settings import Settings
from framebot.navigation.routes import Search, Wish


def accuracy(degrade=False, **options):
    settings = Settings(**{"map": "gen:8000..8002", "seconds": 25, **options})
    return bench.on_game(settings, degrade, quietly).summary()["accuracy"]


def test_vision_is_right_on_levels_it_was_not_trained_on(renderer):
    scores = accuracy(renderer=renderer)
    assert (scores["hud"]["right"], scores["hud"]["wrong"]) == (1, 0)
    assert scores["enemies"]["count"] > 100
    assert scores["enemies"]["precision"] >= 0.98
    assert min(scores["enemies"]["recall"], scores["pickups"]["precision"], scores["pickups"]["recall"]) >= 0.95
    assert scores["pose"]["drift"] < 0.005
    assert scores["tiles"]["right"] >= 0.98


def test_pose_holds_on_coarse_depth_with_dropped_frames():
    assert accuracy(degrade=True)["pose"]["drift"] < 0.02


def test_the_same_models_serve_a_wide_frame():
    scores = accuracy(size=(1280, 720), map="gen:8000", episodes=1, seconds=15)
    assert scores["hud"]["right"] == 1
    assert min(scores["enemies"]["precision"], scores["enemies"]["recall"]) >= 0.95
    assert scores["pose"]["drift"] < 0.005


@pytest.mark.parametrize("told", [None, Controls(forward=-1, turn=-1)])
def test_pose_comes_from_sight_whatever_it_is_told(told):
    with arena() as game:
        perception = framebot.Perception(game.profile)
        perception.see(game.reset(0))
        start = game.truth().pose
        for _ in range(45):
            pose = perception.see(game.step(Controls(forward=1, turn=0.05)), told).pose
        end = game.truth().pose
    assert math.hypot(*pose[:2]) == pytest.approx(math.dist(start[:2], end[:2]), abs=0.1)
    assert pose.yaw == pytest.approx(end.yaw - start.yaw, abs=0.5)


@pytest.mark.parametrize("paint", ["black", "white", "noise", "half a digit"])
def test_an_unreadable_number_is_none(paint):
    with arena() as game:
        frame = game.reset(0)
    color = frame.color.copy()
    if paint == "half a digit":
        color[218:228, 36:50] = 0
    else:
        color[210:, :70] = {"black": 0, "white": 255}.get(paint, np.random.default_rng(0).integers(0, 256, (30, 70, 3)))
    percepts = framebot.Perception(game.profile).see(replace(frame, color=color))
    assert (percepts.health, percepts.ammo) == (None, 60)


@pytest.mark.parametrize("depth", [np.nan, 0.0, -1.0, np.inf, 1e-9, 5.0, "noise"])
def test_senseless_depth_does_not_stop_the_bot(depth):
    bot, rng = framebot.Bot(framebot.Profile.load("arena")), np.random.default_rng(0)
    for tick in range(40):
        values = rng.uniform(0, 9, (120, 160)) if depth == "noise" else np.full((120, 160), depth)
        bot.act(Frame(rng.integers(0, 256, (120, 160, 3), np.uint8), values.astype(np.float32), tick / 30))
    assert all(map(math.isfinite, bot.percepts.pose))


def test_a_malformed_frame_is_refused():
    with pytest.raises(framebot.InputError, match="height x width x 3"):
        framebot.Perception(framebot.Profile.load("arena")).see(Frame(np.zeros((240, 320)), np.zeros((240, 320)), 0.0))


def test_a_tracked_enemy_keeps_its_id_and_has_a_velocity():
    with arena("S.......E") as game:
        perception, sightings = framebot.Perception(game.profile), []
        frame = game.reset(0)
        for _ in range(150):
            sightings += [seen for seen in perception.see(frame, Controls()).objects if seen.kind == "enemy"]
            frame = game.step(Controls())
    assert len({seen.id for seen in sightings}) == 1
    assert 1 < max(math.hypot(*seen.velocity) for seen in sightings) < 5


def test_a_search_spread_over_frames_finds_the_same_route():
    with arena() as game:
        perception = framebot.Perception(game.profile)
        perception.see(game.reset(0))
    whole, spread = (Search(perception.world, (0, 0, 0), Wish((6, 0, 0))) for _ in range(2))
    assert whole.advance(10**5)
    assert not spread.advance(5)
    while not spread.advance(5):
        pass
    assert np.array_equal(whole.route().points, spread.route().points)
