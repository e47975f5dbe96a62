"""Doors, switches and walls at close quarters, in Doom."""

import math

import numpy as np
import pytest
from halls import hall

import framebot
from framebot import Controls
from framebot.lab.bench.scoring import Drift

BLUE_DOOR, BLUE_KEY = 26, 5


def doom(tmp_path, seconds=30, **level):
    path = hall(tmp_path / "hall.wad", **{"things": ()} | level)
    return framebot.make_game("doom", map=str(path), seconds=seconds, labels=False)


def watch(game, perception, controls, ticks):
    for _ in range(ticks):
        frame = game.step(controls)
        percepts = perception.see(frame, controls)
    return frame, percepts


@pytest.mark.parametrize(
    ("y", "action", "answer"),
    [(-192, 1, (True, False, True)), (-96, 1, (True, True, False)), (-320, 1, (False,) * 3), (-192, 26, (False,) * 3)],
    ids=["door", "switch", "wall", "locked door"],
)
def test_the_picture_tells_what_a_press_did(tmp_path, y, action, answer):
    with doom(tmp_path, start=(594, y, 0), action=action, lamp=True) as game:
        perception = framebot.Perception(game.profile)
        perception.see(game.reset(0))
        watch(game, perception, Controls(), 20)
        watch(game, perception, Controls(use=True), 1)
        watch(game, perception, Controls(), 12)
    assert (perception.stir.answered, perception.stir.flipped, perception.stir.going) == answer


def test_a_locked_door_leaves_no_letters_in_the_view(tmp_path):
    with doom(tmp_path, start=(594, -192, 0), action=BLUE_DOOR) as game:
        game.reset(0)
        game.engine.call("command", "give Shell")
        game.hold(Controls(), 20)
        game.step(Controls(use=True))
        assert np.isfinite(game.hold(Controls(), 5).depth[40:120]).all()


def test_a_body_that_slides_along_a_wall_keeps_its_place(tmp_path):
    with doom(tmp_path, start=(64, -120, 60)) as game:
        perception = framebot.Perception(game.profile)
        perception.see(game.reset(0))
        start = game.truth().pose
        _, percepts = watch(game, perception, Controls(forward=1, run=True), 70)
        gone = math.dist(start[:2], game.truth().pose[:2])
    assert gone > 9
    assert math.hypot(*percepts.pose[:2]) == pytest.approx(gone, rel=0.15)
    assert abs(percepts.height) < 0.4


def test_a_slip_before_a_wall_is_mended_once_the_room_shows(tmp_path):
    with doom(tmp_path, start=(500, -60, 90)) as game:
        perception = framebot.Perception(game.profile)
        perception.see(game.reset(0))
        estimator, drift = perception.estimator, Drift.from_pose(game.truth().pose)
        watch(game, perception, Controls(turn=1), 104)
        watch(game, perception, Controls(forward=1), 25)
        estimator.eye = estimator.eye._replace(y=estimator.eye.y + 1.5)
        estimator._last = (estimator._last[0], estimator.eye)
        _, percepts = watch(game, perception, Controls(turn=-1, run=True), 18)
        drift.add(game.truth().pose, percepts.pose)
    assert drift.largest_error < 0.5


@pytest.mark.parametrize(
    "level",
    [
        {"look": "STARTAN3", "recess": 48},
        {"action": BLUE_DOOR, "things": [(32, -32, 0, BLUE_KEY)], "start": (500, -192, 0)},
    ],
    ids=["a door that looks like its wall", "a key behind the start"],
)
def test_the_general_rules_get_through(tmp_path, level):
    with doom(tmp_path, **level) as game:
        bot, frame = framebot.Bot(game.profile, "doom/general"), game.reset(0)
        while not game.finished:
            frame = game.step(bot.act(frame))
        assert game.truth().success
