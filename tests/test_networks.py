"""The networks that a cascade may begin and end in."""

from itertools import islice

import numpy as np
import pytest
from helpers import arena

import framebot
from framebot.contract.storage import read_archive, write_archive
from framebot.contract.things import Box
from framebot.lab.bench.scoring import match
from framebot.lab.train.samples import tour
from framebot.lab.train.spotter import examples
from framebot.vision.camera import camera_for
from framebot.vision.detect import crops, spotting
from framebot.vision.detect.boxes import Found
from framebot.vision.detect.candidates import Candidates
from framebot.vision.detect.cascade import FORMAT, Cascade
from framebot.vision.detect.choice import open_finder
from framebot.vision.sensor import Sensor
from framebot.vision.stopwatch import Stopwatch

ARENA = framebot.Profile.load("arena")
CAMERA = camera_for(ARENA, 240, 320, 240)


def test_a_crop_shows_what_is_at_its_candidates_depth_and_nothing_beyond_the_frame():
    depth, owner = np.full((240, 320), 9, np.float32), np.zeros((240, 320), np.uint16)
    depth[100:140, :20], owner[100:120, :20] = 4, 1
    found = Candidates(np.array([[0, 100, 20, 120, 400]]), np.array([4], np.float32), owner)
    [crop] = crops._cut(np.full((240, 320, 3), 255, np.uint8), depth, 0.0, found, np.array([0]), CAMERA)
    assert not crop[:, :, :9].any() and (crop[:3, :, 10:] == 255).all()
    assert (crop[4:, 16, 16] > 250).all()
    assert crop[4, 26, 16] > 250 and crop[5, 26, 16] == 0  # the same depth, though no one has claimed it
    assert crop[3, 16, 30] > 200 and crop[4, 16, 30] == 0


def test_the_parts_of_a_thing_mend_to_one_box_and_only_a_guessed_range_changes():
    for guessed, metres in ((False, 5), (True, 10)):
        boxes = np.array([[50, 50, 70, 60, 90], [50, 70, 70, 90, 300], [300, 50, 320, 90, 500]])
        found, rows = Candidates(boxes, np.full(3, 5, np.float32), np.zeros((240, 320), np.uint16)), np.arange(3)
        answer = np.tile(np.array([0, 1, 0, 0, 0, 0, np.log(2)], np.float32), (3, 1))
        answer[:, 2:6] = [[0, 0, 0, 30], [0, -20, 0, 0], [0, 0, 50, 0]]
        answer[:, 2:6] *= crops.SIDE / crops.spans_of(found, rows, CAMERA)[:, None]
        assert crops._mend(found, rows, answer, CAMERA, guessed).tolist() == [False, True, True]
        assert boxes[1:, :4].tolist() == [[50, 50, 70, 90], [300, 50, 320, 90]]
        assert found.depths[1] == pytest.approx(metres)


def test_what_the_spotter_is_taught_reads_back_as_the_same_boxes_and_ranges():
    cells = np.full((32, 40, spotting.COLOURS + spotting.HINTS), 140, np.uint8)
    things = np.array([[10, 5, 16, 20, 1, 0.5, 1], [11, 9, 15, 16, 2, -0.5, 1], [36, 28, 44, 30, 0, 0, 1]], np.float32)
    wanted, _ = examples._targets(things, cells)
    wanted[:, spotting.ODDS] = 9 * wanted[:, spotting.ODDS] - 6
    boxes, depths, chances = spotting._peaks(wanted.reshape(-1, 16, 20), cells, 4.0, (128, 160))
    order = chances.argmax(axis=1).argsort()
    assert boxes[order, :4].tolist() == [[144, 112, 160, 120], [40, 20, 64, 80], [44, 36, 60, 64]]
    assert depths[order] == pytest.approx(5 * np.exp([0, 0.5, -0.5]), rel=1e-3)


def test_from_colour_alone_most_enemies_in_unseen_lessons_are_found_and_few_are_false():
    find, counts = open_finder(None, ARENA), np.zeros(3)
    for frame, truth in (pair for number in range(2000, 2150, 10) for pair in islice(tour("arena", number), 0, 80, 5)):
        answers = [one for one in find(framebot.Frame(frame.color, None, 0.0)) if one.score > 0.5]
        seen = [Found(one.kind.partition(":")[0], Box(*one.box)) for one in answers]
        counts += [len(boxes) for boxes in match(seen, truth.objects, ["enemy"])]
    found, missed, false = counts
    assert found > 60 and found > 2 * missed and found > 4 * false


def test_a_rejected_candidate_keeps_no_pixels_of_a_thing_or_they_would_be_mapped_as_wall():
    game = arena("......\nS.E...\n...E.G", size=(320, 240))
    color, shown = game.reset(0).color, game.truth().find_shown()
    scenery = Sensor(ARENA.without_depth()).observe(framebot.Frame(color, None, 0.0), Stopwatch()).scenery
    enemies = np.array([name.startswith("enemy") for name in shown.names])[shown.pixels]
    assert scenery.is_thing[scenery.owner][enemies].mean() > 0.7


@pytest.mark.parametrize("fault", ["classes", "spotter.network", "identity.network"])
def test_a_detector_whose_networks_do_not_fit_is_refused(cli, tmp_path, fault):
    with read_archive(ARENA.without_depth().model("detector"), "detector", FORMAT) as (header, arrays):
        header["classes"] += ["more"] * (fault == "classes")
        arrays[fault] = arrays["identity.network" if fault == "spotter.network" else "spotter.network"]
    write_archive(tmp_path / "odd.npz", "detector", FORMAT, header, arrays)
    assert "odd.npz: damaged" in cli("check", "odd.npz", status=2).err


def test_train_detector_with_steps_gives_networks_and_leaves_nothing_else(cli, tmp_path):
    pytest.importorskip("torch")
    cli("train", "detector", "--no-depth", "--lessons", 3, "--steps", 150, "--out", "own.npz", "--workers", 1)
    cascade = Cascade.load(tmp_path / "own.npz", ARENA.without_depth().view)
    assert cascade.spotter and isinstance(cascade.last, crops.CropNetwork)
    assert [path.name for path in tmp_path.iterdir()] == ["own.npz"]


def test_levels_and_steps_are_for_the_detector(cli):
    assert "are for `train detector`" in cli("train", "digits", "--steps", 5, "--out", "x.npz", status=2).err
    assert "place of levels" in cli("train", "detector", "a.wad", "--frames", ".", "--out", "x.npz", status=2).err
