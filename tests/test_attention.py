"""Which frames are looked at, and how things are followed from guessed ranges."""

import math

import numpy as np
import pytest

import framebot
from framebot.contract import Controls, Profile
from framebot.contract.things import Box
from framebot.vision.attention import Attention, Outlook
from framebot.vision.detect import bearings

DOOM, DEPTH, TIC = Profile.load("doom"), np.full((208, 320), 5.0, np.float32), 1 / 35


def looks(attention, yaw=lambda tic: 0.0):
    return [tic for tic in range(13) if attention.look_due(tic * TIC, DEPTH, Outlook(yaw(tic)))]


def test_close_looks_come_sooner_in_a_turn_in_danger_and_in_a_crowd():
    assert looks(Attention(DOOM)) == [0, 6, 12]
    assert looks(Attention(DOOM), lambda tic: 0.1 * tic) == [0, 4, 8, 12]
    (attention := Attention(DOOM)).note(0.0, True)
    assert looks(attention) == [0, 4, 8, 12]
    attention.note(0.2, False)
    assert len(looks(attention)) == 13


def test_a_new_scene_is_looked_at_at_once():
    attention = Attention(DOOM)
    assert attention.look_due(0.0, DEPTH, Outlook())
    assert attention.look_due(TIC, 2 * DEPTH, Outlook())


def test_only_one_foreseen_frame_is_blinked_at_and_none_where_looks_are_cheap():
    attention, foreseen = Attention(DOOM), Outlook(foreseen=True)
    assert attention.may_blink(TIC, foreseen)
    assert not attention.may_blink(2 * TIC, foreseen)
    assert not attention.may_blink(TIC, Outlook())
    assert not Attention(Profile.load("arena")).may_blink(TIC, foreseen)


def test_a_run_with_blinks_keeps_its_place():
    with framebot.make_game("doom", map="freedoom2:map01", labels=False) as game:
        perception, frame, start = framebot.Perception(game.profile), game.reset(0), game.truth().pose
        controls, blinks = None, 0
        for tic in range(50):
            percepts = perception.see(frame, controls)
            blinks, truth = blinks + (perception.sight.time != frame.time), game.truth().pose
            frame = game.step(controls := Controls(forward=float(tic > 5)))
    assert 10 < blinks <= 25
    assert math.hypot(*percepts.pose[:2]) == pytest.approx(math.dist(truth[:2], start[:2]), rel=0.05)


def follow(eyes, places, nature, scales):
    belief = None
    for eye, place, scale in zip(eyes, places, scales, strict=True):
        guess = tuple(np.add(eye, scale * np.subtract(place, eye)))
        seen = np.array(bearings.sighting(eye, guess, Box(150, 90, 8, 8), 160.0, 320))
        if belief is None:
            bearings.rouse(belief := bearings.first_belief(seen), seen, nature.speed, nature.closing)
        else:
            bearings.foretell(belief, 2 * TIC, nature.swerve, nature.wander)
            bearings.correct(belief, seen)
    return belief[0]


def test_a_range_that_jitters_gives_a_standing_enemy_next_to_no_speed():
    scales = np.random.default_rng(0).lognormal(0, 0.13, 30)
    x, y, vx, vy = follow([(0.0, 0.0)] * 30, [(10.0, 2.0)] * 30, bearings.NATURES["enemy"], scales)
    assert math.dist((x, y), (10, 2)) < 0.8
    assert math.hypot(vx, vy) < 2


def test_strafing_mends_a_range_that_is_always_guessed_too_long():
    eyes = [(0.0, 0.5 * k) for k in range(12)]
    x, y, *_ = follow(eyes, [(8.0, 3.0)] * 12, bearings.AT_REST, [1.3] * 12)
    assert math.dist((x, y), (8, 3)) < 0.75 * 0.3 * 8


def test_a_missile_s_course_is_found():
    places = [(15 - 0.6 * k, 3 - 0.15 * k) for k in range(15)]
    scales = np.random.default_rng(1).lognormal(0, 0.1, 15)
    x, y, vx, vy = follow([(0.0, 0.0)] * 15, places, bearings.NATURES["projectile"], scales)
    assert y - x * vy / vx == pytest.approx(-0.75, abs=0.2)


def test_a_sighting_far_along_the_ray_continues_a_track_and_one_beside_it_does_not():
    seen, behind, beside = (
        np.array(bearings.sighting((0.0, 0.0), place, Box(150, 90, 8, 8), 160.0, 320))
        for place in ((10.0, 0.0), (12.0, 0.0), (10.0, 1.0))
    )
    belief = bearings.first_belief(seen)
    costs = bearings.pairing_costs(belief[None], np.array([behind, beside]), np.zeros((2, 1), bool))
    assert np.isfinite(costs[:, 0]).tolist() == [True, False]
