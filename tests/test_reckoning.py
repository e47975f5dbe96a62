"""The pose from colour alone."""

import math
from collections import deque
from dataclasses import replace

import numpy as np
import pytest
from helpers import arena

import framebot
from framebot import Controls
from framebot.lab.bench.scoring import Drift
from framebot.vision.pose.flow import COLUMN, ERROR
from framebot.vision.pose.motion import Backlog
from framebot.vision.pose.odometry import fit_travel


def follow(game, profile, script, late=0, seed=0):
    """The game gets each control so many ticks after it is sent."""
    eyes, frame, sent, queue = framebot.Perception(profile), game.reset(seed), None, deque([Controls()] * late)
    drift = Drift.from_pose(game.truth().pose)
    for controls in [Controls()] * 10 + script + [Controls()] * 10:
        believed, true = eyes.see(frame, sent).pose, game.truth().pose
        drift.add(true, believed)
        queue.append(sent := controls)
        frame = game.step(queue.popleft())
    return drift, (believed.yaw + math.degrees(drift.start[2]) - true.yaw + 180) % 360 - 180


@pytest.mark.parametrize("push", [Controls(1, 0), Controls(-1, 0), Controls(1, 1), Controls(-1, -1)])
def test_running_into_walls_in_view_or_not_does_not_carry_the_pose_through_them(push):
    with framebot.make_game("doom", map="freedoom2:map01", skill=1, depth=False) as game:
        drift, _ = follow(game, game.profile, [replace(push, run=True)] * 120)
    assert drift.path < 30  # a free run would be 55 m
    assert drift.largest_error < 0.5 + 0.15 * drift.path


@pytest.mark.parametrize("seed", range(3))
def test_sight_makes_up_for_controls_that_slip(seed):
    with arena("S" + "." * 17 + "\n" + "." * 18, depth=False, opponents=0) as game:
        drift, _ = follow(game, game.profile, [Controls(1, 0)] * 180, seed=seed)
    assert drift.path > 20
    assert drift.largest_error < 0.04 * drift.path


def test_turns_that_come_late_leave_the_yaw_whole():
    with framebot.make_game("doom", map="freedoom2:map01", skill=1, depth=False) as game:
        motion = game.profile.motion.model_copy(update={"input_lag": 2, "mouse": True})
        script = [Controls(turn=turn) for turn in (1, 1, 1, -1, 0.3, 0, 1, 1, -0.6, -1, 1) * 6]
        _, off = follow(game, game.profile.model_copy(update={"motion": motion}), script, late=2)
    assert abs(off) < 2


def test_a_backlog_expects_the_lag_that_it_last_saw():
    backlog = Backlog(2)
    for radians in (0.1, 0.2):
        backlog.note(radians)
    assert backlog.settle(0.21) == 0.2
    backlog.note(-0.05)
    assert backlog.options == pytest.approx([-0.05, 0, -0.05, 0.15, 0.25])


def test_a_move_is_found_among_false_matches_and_rough_ranges():
    rng, move = np.random.default_rng(0), np.array([0.05, -0.2, 0.0, 0.04])
    points = rng.uniform((2, -2, -1.3), (7, 2, 1.5), (120, 3))
    then, matches = points + move[[0, 1, 3]], np.zeros((120, COLUMN + 1))
    matches[:, :3], matches[:, ERROR] = points * rng.lognormal(0, 0.08, (120, 1)), 0.08
    matches[:, 3:5] = then[:, 1:] / then[:, :1]
    matches[::3, 3:5] += rng.normal(0, 0.1, (40, 2))
    travel = fit_travel(matches, (0.6, 0.0, 0.0, 0.0), (0.25, 0.25, 0.001, 0.2), np.zeros(1), (1.0, 2.0))
    assert travel.move == pytest.approx(move, abs=0.015)
    assert travel.support > 60
