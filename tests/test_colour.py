"""Play without depth."""

import json
from dataclasses import replace

import numpy as np
import pytest
from helpers import CORNER, arena, play

import framebot
from framebot import Controls
from framebot.lab.bench.captures import Capture
from framebot.lab.bench.scoring import median_error, range_errors
from framebot.lab.train.sight import examples, targets
from framebot.vision.detect.network import BREAK, DEPTH, DOUBT, HEIGHT, LEVEL, SHAPES, USUAL, VOID
from framebot.vision.eye import Eye
from framebot.vision.pose.stride import Stride
from framebot.vision.range.standing import stand


def test_a_game_without_depth_keeps_it_for_truth_alone():
    with arena(depth=False) as game, arena() as whole:
        frame = game.reset(0)
        assert frame.depth is game.step(Controls()).depth is game.hold(Controls(), 2).depth is None
        assert np.array_equal(frame.color, whole.reset(0).color)
        assert game.truth().depth.shape == (240, 320)
        assert (game.profile.depth, whole.profile.depth) == (False, True)


def test_a_profile_without_colour_models_says_so():
    with pytest.raises(framebot.InputError, match="cannot be played without depth"):
        framebot.Perception(framebot.Profile.load("openarena")).see(
            framebot.Frame(np.zeros((240, 320, 3), "u1"), None, 0)
        )


def test_an_experiment_that_needs_depth_refuses_to_go_without(cli):
    assert "--no-depth is for" in cli("experiment", "rough", "--no-depth", status=2).err


def test_the_floor_line_corrects_a_loose_guess_at_a_wall():
    game = arena()
    eye = Eye(game.profile)
    eye.accept(game.reset(0))
    camera, shapes = eye.camera, np.full((SHAPES, 60, 80), -9, np.float32)
    first_floor_row = 80  # of samples; so the wall stands where the floor is at pixel row 159.5
    shapes[LEVEL:BREAK, first_floor_row // 2 :] = 9
    shapes[DEPTH], shapes[HEIGHT], shapes[DOUBT] = np.log(7.2 / USUAL), 0.05, np.log(0.15)
    assert (shapes[VOID] < 0).all()
    depth, error = stand(shapes, np.full((4, 60, 80), -9, np.float32), (240, 320), 2.0, camera, camera.eye)
    assert depth[:, 120] == pytest.approx(camera.eye * camera.focal / 40, rel=0.01)
    assert error.max() < 0.03


@pytest.mark.parametrize("phase", [0.0, 2.0, -2.5])
def test_the_phase_of_the_stride_is_found_by_watching(phase):
    profile = framebot.Profile.load("doom")
    stride, times = Stride(profile), np.arange(0, 3, 2 / 35)
    heights = profile.view.bob * np.sin(2 * np.pi * times / profile.view.stride + phase)
    for k in range(1, len(times)):
        stride.note((times[k - 1], 15.0), (times[k], 15.0), heights[k] - heights[k - 1])
    assert stride.height(times[-1], 15.0) == pytest.approx(heights[-1], abs=0.02)
    assert stride.height(times[-1], 0.0) == 0


@pytest.mark.parametrize(
    ("name", "level"), [("arena", "gen:8000"), ("doom", "freedoom2:map01"), ("doom", "my_way_home")]
)
def test_range_and_hud_come_from_colour_even_with_the_usual_profile(name, level):
    with framebot.make_game(name, map=level) as game:
        eyes, frame, errors, turn = framebot.Perception(game.profile), game.reset(0), 0, Controls(turn=0.6)
        for _ in range(20):
            percepts = eyes.see(replace(frame, depth=None), turn)
            errors += range_errors(eyes.sight.scenery.depth, frame.depth)
            health, frame = game.truth().health, game.hold(turn, 4)
    assert percepts.health == health
    assert median_error(errors) < 0.08


def test_the_bot_finds_a_goal_round_a_corner():
    with arena(CORNER, depth=False, seconds=40) as game:
        assert play(game, framebot.Bot(game.profile)).success


def test_the_bot_shoots_in_doom():
    with framebot.make_game("doom", map="basic", depth=False) as game:
        bot = framebot.Bot(game.profile, "doom/basic")
        assert np.mean([play(game, bot, seed).score for seed in range(4)]) > 50


def test_a_run_without_depth_is_recorded_shown_captured_and_benchmarked(cli, tmp_path):
    cli("run", "--no-depth", "--seconds", 1, "--episodes", 1, "--out", "r", "--video", "v.mp4", "--save-frames", "f")
    assert cli("replay", "r", "--json").json["identical"]
    assert json.loads((tmp_path / "r/run.json").read_text())["settings"]["depth"] is False
    assert {sample.frame.depth for sample in Capture(tmp_path / "f")} == {None}
    words = (
        "bench",
        "perception",
        "--no-depth",
        "--map",
        "gen:8000",
        "--episodes",
        1,
        "--seconds",
        2,
        "--size",
        "320x240",
    )
    assert 0 < cli(*words, "--json").json["sizes"][0]["accuracy"]["range"]["error"] < 0.08


def test_captured_frames_make_lessons_whose_targets_are_the_true_range(cli, tmp_path):
    cli("run", "--map", "hall", "--mode", "survive", "--seconds", 1, "--episodes", 1, "--save-frames", "f")
    course = examples.Course(
        "arena", framebot.Profile.load("arena").without_depth(), (), 80.0, tmp_path, tmp_path / "f"
    )
    examples.prepare(course, 0)
    lesson = examples.load(course, 0)
    view = np.array(lesson.views[0])
    depth = ((view[..., examples.COARSE] * 256.0 + view[..., examples.FINE]) / examples.PER_METRE).astype(np.float32)
    wanted, weights = targets.shape_targets(view, depth, lesson.rises, 1.5)
    assert np.median(wanted[40:, :, HEIGHT][weights[40:, :, HEIGHT] > 0]) == pytest.approx(0, abs=0.01)
    assert np.median(USUAL * np.exp(wanted[30, :, DEPTH]) / depth[60, ::2]) == pytest.approx(1, abs=0.02)


def test_train_sight_writes_a_model_of_its_own(cli, tmp_path):
    pytest.importorskip("torch")
    cli("train", "sight", "--no-depth", "--lessons", 2, "--steps", 2, "--batch", 2, "--workers", 1)
    assert [path.name for path in tmp_path.iterdir()] == ["arena-colour.onnx"]
    assert cli("check", "arena-colour.onnx", "--json").json["kind"] == "sight model"
