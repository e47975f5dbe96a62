"""A body that cannot strafe keeps off what it must not pick up."""

import math
from types import SimpleNamespace

import pytest

from framebot.agent.skills.shunning import keep_off
from framebot.contract import Controls, Profile
from framebot.contract.things import Pose
from framebot.vision.pose.motion import predict

DOOM = Profile.load("doom")


def nearest_in_a_run(poison, shunned, speed=9.0):
    pose, velocity, held, gaps = (0.0, 0.0, 0.0), (speed, 0.0), 0, []
    for _ in range(70):
        body = SimpleNamespace(
            profile=DOOM,
            here=pose[:2],
            pose=Pose(*pose[:2], math.degrees(pose[2])),
            percepts=SimpleNamespace(velocity=velocity),
            perception=SimpleNamespace(estimator=SimpleNamespace(turn_held=held)),
        )
        controls = keep_off(body, Controls(forward=1.0), shunned)
        pose, velocity, held = predict(DOOM.motion, pose, velocity, held, controls, 1 / 35)
        gaps.append(math.dist(pose[:2], poison))
    return min(gaps), pose[0]


@pytest.mark.parametrize("aside", [0.0, 0.6, -1.0])
def test_it_does_not_brush_poison_that_lies_in_its_way(aside):
    poison = (8.0, aside)
    assert nearest_in_a_run(poison, [])[0] < DOOM.motion.reach
    assert nearest_in_a_run(poison, [poison])[0] > math.sqrt(2) * DOOM.motion.reach


def test_poison_well_aside_does_not_slow_it():
    poison = (8.0, 3.0)
    assert nearest_in_a_run(poison, [poison]) == nearest_in_a_run(poison, [])


def test_at_rest_beside_poison_it_sets_off_past_it():
    poison = (0.5, 1.75)
    assert nearest_in_a_run(poison, [poison], speed=0.0)[1] > 5
