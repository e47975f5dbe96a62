import contextlib
import io
import json
import random

import av
import numpy as np
import pytest
from helpers import arena
from PIL import Image
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

import framebot
from framebot.lab.bench.footage import open_footage
from framebot.vision.detect.choice import open_finder

SHORT = ("--map", "hall.txt", "--episodes", 1, "--seconds", 3, "--size", "160x120")
MINE = """
import random
def nothing(frame): return []
def broken(frame): return 1 / 0
def red(frame):
    rng = random.Random(int(frame.color[0, 0, 0]))
    return [("foe", [10 + rng.gauss(0, 4), 10, 20.5, 20 + rng.gauss(0, 4)], rng.random()) for _ in range(3)]
"""


@pytest.fixture
def hall(tmp_path):
    (tmp_path / "hall.txt").write_text(".........\nS...H.E.G\n...M..E..")
    (tmp_path / "mine.py").write_text(MINE)


def pictures(folder, names):
    for number, name in enumerate(names):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(np.full((48, 64, 3), 9 * number, np.uint8)).save(folder / name)


def boxes(path, **options):
    samples = open_footage(path, **options).part(slice(None))
    return [[(seen.kind, *np.round(seen.box, 2)) for seen in sample.labels.objects] for sample in samples]


def test_both_exports_read_back_alike_and_train_a_detector(cli, tmp_path, hall):
    counts = [
        cli("dataset", form, "--format", form, "--every", 2, *SHORT, "--json").json["frames"]
        for form in ("coco", "yolo")
    ]
    assert counts == [45, 45] and boxes(tmp_path / "coco") == boxes(tmp_path / "yolo")
    cli("train", "detector", "--frames", "yolo", "--out", "own.npz", "--workers", 1)
    detectors = [word for name in ("ours", "own.npz", "mine:nothing") for word in ("--detector", name)]
    rows = cli("bench", "perception", "--frames", "coco", *detectors, "--out", "race", "--json").json["detectors"]
    assert [row["ap50_by_kind"]["enemy"] > 0.7 for row in rows] == [True, True, False]
    assert (tmp_path / "race/detectors.png").read_bytes().startswith(b"\x89PNG")
    assert (
        cli("bench", "perception", "--frames", "yolo", "--json").json["sizes"][0]["accuracy"]["enemies"]["recall"] > 0.7
    )


def test_average_precision_is_that_of_pycocotools(cli, tmp_path, hall):
    rng, names = random.Random(0), [f"{n}.png" for n in range(20)]
    pictures(tmp_path / "set", names)
    marks = [
        {
            "id": n + 1,
            "image_id": n % 18,
            "category_id": 7,
            "bbox": [rng.uniform(4, 16), 10.5, 20, 20],
            "area": 400,
            "iscrowd": int(n == 3),
        }
        for n in range(30)
    ]
    images = [{"id": n, "file_name": name} for n, name in enumerate(names)]
    content = {"info": {}, "images": images, "annotations": marks, "categories": [{"id": 7, "name": "Foe"}]}
    (file := tmp_path / "set/result.json").write_text(json.dumps(content))
    [row] = cli("bench", "perception", "--frames", "set", "--detector", "mine.py:red", "--json").json["detectors"]
    finder = open_finder("mine.py:red", framebot.Profile.load("arena"))
    samples = enumerate(open_footage(tmp_path / "set").part(slice(None)))
    found = [
        {"image_id": n, "category_id": 7, "bbox": list(f.box), "score": f.score}
        for n, s in samples
        for f in finder(s.frame)
    ]
    with contextlib.redirect_stdout(io.StringIO()):
        scoring = COCOeval(truth := COCO(str(file)), truth.loadRes(found), "bbox")
        scoring.evaluate(), scoring.accumulate(), scoring.summarize()
    assert 0.1 < row["ap50"] == pytest.approx(scoring.stats[1])


@pytest.mark.parametrize(
    ("picture", "files"),
    [
        (
            "obj_train_data/a.PNG",
            {"obj.names": "x\nImp", "train.txt": "a.PNG", "obj_train_data/a.txt": "1 .5 .5 .25 .5"},
        ),
        ("images/a.jpg", {"classes.txt": "x \n\nimp", "notes.json": "{}", "labels/a.txt": "\n1 .5 .5 .25 .5 \n"}),
        (
            "train/images/a.rf.1.jpg",
            {
                "data.yaml": "names: [x, imp]",
                "README.roboflow.txt": "Hi",
                "train/labels/a.rf.1.txt": "1 .375 .25 .625 .25 .5 .75",
            },
        ),
        (
            "images/default/a.png",
            {
                "annotations/instances_default.json": '{"categories": [{"id": 1, "name": "imp"}], "images": [{"id": 1,'
                ' "file_name": "a.png"}], "annotations": [{"image_id": 1, "category_id": 1, "bbox": [24, 12, 16, 24]}]}'
            },
        ),
    ],
)
def test_labelling_tools_exports_are_read_as_people_save_them(tmp_path, picture, files):
    pictures(tmp_path, [picture])
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert boxes(tmp_path, names={"imp": "enemy"}) == [[("enemy", 24, 12, 16, 24)]]


def test_a_released_dataset_opens(samples):
    [first] = open_footage(samples / "dataset-1").part(slice(None))
    assert first.frame.depth.shape == (48, 64) and "health" in [seen.kind for seen in first.labels.objects]


def test_a_video_is_timed_without_depth_or_labels(cli, tmp_path, hall):
    with av.open(str(tmp_path / "clip.mp4"), "w") as video:
        stream = video.add_stream("libx264", 30, width=64, height=48)
        for _ in range(5):
            video.mux(stream.encode(av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8))))
        video.mux(stream.encode(None))
    [row] = cli("bench", "perception", "--frames", "clip.mp4", "--detector", "mine:red", "--json").json["detectors"]
    assert (row["frames"], row["ap50"]) == (5, None)
    assert "not a video" in cli("bench", "perception", "--frames", "hall.txt", status=2).err


def test_faulty_labels_and_detectors_are_named(cli, tmp_path, hall):
    pictures(tmp_path / "set", ["a.png"])
    words = ("bench", "perception", "--frames", "set", "--detector")
    assert "mine.py:4: ZeroDivisionError" in cli(*words, "mine:broken", status=2).err
    assert "module:callable" in cli(*words, "yolo", status=2).err
    (tmp_path / "set/a.txt").write_text("\n0 32 24 16 24")
    assert "a.txt:2: a line is a class" in cli(*words, "ours", status=2).err


@pytest.mark.parametrize("layout", ["v5", "v8", "whole"])
def test_each_yolo_layout_gives_the_box_in_the_frames_pixels(samples, layout):
    """Each sample takes 64 x 64, and always answers with a box of 16 x 8 in its middle, and a fainter twin."""
    finder = open_finder(samples / f"yolo-{layout}.onnx", framebot.Profile.load("arena"), {"person": "enemy"})
    [(kind, box, score)] = finder(framebot.Frame(np.zeros((120, 256, 3), np.uint8), None, 0.0))
    assert (kind, box, score) == ("enemy", pytest.approx((96, 44, 64, 32)), pytest.approx(0.9))


def test_the_bot_sees_only_what_its_detector_tells_it(cli, samples, hall):
    game = arena("S...E")
    frame, [true] = game.reset(0), game.truth().objects
    [seen] = (
        framebot.Perception(game.profile, detector=lambda _: [{"kind": "health", "box": true.box}]).see(frame).objects
    )
    assert (seen.kind, seen.box, seen.distance) == ("health", true.box, pytest.approx(true.distance, abs=0.1))
    kills = [
        cli("run", *SHORT, "--detector", name, "--json").json["episodes"][0]["kills"]
        for name in ("ours", "mine:nothing")
    ]
    assert kills[0] > kills[1] == 0
    assert "--name car=enemy" in cli("run", *SHORT, "--detector", samples / "yolo-v8.onnx", status=2).err
