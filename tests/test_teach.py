"""A profile from pictures alone. The arena stands in for a window, since its truth can judge the result."""

import json
import shutil

import numpy as np
import pytest
from helpers import arena
from PIL import Image, ImageDraw

import framebot
from framebot.lab.bench.captures import LabelledObject, Labels, Sample
from framebot.lab.teach import playing
from framebot.lab.teach.cutouts import cut_out, furnished
from framebot.lab.teach.folder import Folder
from framebot.lab.teach.hands import Hands
from framebot.lab.teach.parallax import ranged
from framebot.lab.teach.stereo import Sidestep
from framebot.lab.teach.turning import measure_turning
from framebot.vision.camera import camera_for

HALL = "#######\n#.....#\n#.1...#\n#..S..#\n#...2.#\n#.....#\n#######\n"
VALUES = [100, 57, 83, 246, 9, 190, 725, 368, 41, 7]


def test_playing_measures_the_game_and_leaves_a_profile_that_plays(cli, tmp_path):
    playing.begin(folder := Folder(tmp_path / "mine"), {"turn_left": "Left", "turn_right": "Right"}, [])
    with arena(HALL, seconds=99, depth=False) as game:
        playing.learn_from(game, folder, 12, lambda _: None)
    profile, true = folder.profile, game.profile
    assert profile.view.fov == pytest.approx(true.view.fov, abs=1) and profile.motion.tick_rate == 30
    assert profile.motion.turn_rate == pytest.approx(true.motion.turn_rate, rel=0.12)  # the arena's turns slip
    assert profile.motion.speed == pytest.approx(true.motion.speed, rel=0.15)
    assert "sets the metre" in folder.file.read_text() and len(folder.numbered()) >= 12
    assert cli("check", folder.file, "--json").json == {"kind": "profile", "faults": []}
    assert framebot.Perception(profile).see(arena(depth=False).reset()).health is None

    pytest.importorskip("torch")
    (tmp_path / "boxes").mkdir()
    (tmp_path / "boxes/classes.txt").write_text("brute")
    (tmp_path / "boxes/1.txt").write_text("0 0.5 0.55 0.1 0.3")
    before = (folder.path / "colour.onnx").read_bytes()
    assert "--name person=enemy" in cli("teach", "sight", "mine", "--labels", "boxes", status=2).err
    assert cli("teach", "sight", "mine", "--steps", 3, "--json").json["views"] >= 20
    assert (folder.path / "colour.onnx").read_bytes() != before and not list(folder.path.glob("*.training"))


def test_a_view_that_does_not_turn_is_told_what_to_try():
    with arena(HALL, seconds=99, size=(64, 48)) as game:
        game.step = lambda _, step=game.step: step(framebot.Controls())
        with pytest.raises(framebot.InputError, match=r"does not turn.*--start.*--key turn_left"):
            measure_turning(Hands(game))


def test_a_sidestep_gives_range_and_a_boxed_thing_is_stood_on_its_floor():
    with arena(HALL) as game:
        frames, profile = Hands(game).hold(framebot.Controls(strafe=1), 0.6), game.profile
    fixed = np.isnan(frames[0].depth)
    fixed[-26:] = True
    views, truth = list(ranged(Sidestep(frames, True, True), fixed, profile)), {f.time: f.depth for f in frames}
    assert len(views) >= 3 and all(np.nanmedian(np.abs(v.depth / truth[v.time] - 1)) < 0.06 for v in views)

    picture, camera = np.full((240, 320, 3), 60, np.uint8), camera_for(profile, 240, 320, 240)
    picture[100:180, 150:180] = (250, 0, 250)  # its foot is 4 m off, so it is 2 m tall
    labels = Labels(objects=[LabelledObject(kind="enemy", box=(149, 100, 32, 80))])
    cutouts = cut_out([Sample(framebot.Frame(picture, None, 0), None, labels)], camera, (320, 240))
    frame, things = furnished(views[0], cutouts, camera, np.random.default_rng(2))
    x, y, width, height = things[-1].box
    middle = (y + height // 2, x + width // 2)
    assert frame.color[middle][1] < 10 and height * frame.depth[middle] / camera.focal == pytest.approx(2, rel=0.15)


@pytest.fixture
def taught(tmp_path):
    """Yellow numbers, centred and unevenly spaced, over a scene that changes."""
    playing.begin(folder := Folder(tmp_path / "mine"), {}, [])
    folder.keep_fixed(np.zeros((240, 320), bool))
    folder.pictures.mkdir()
    for number, value in enumerate(VALUES, 1):
        scene = np.random.default_rng(number).integers(0, 150, (24, 32, 1), np.uint8).repeat(3, axis=2)
        picture = Image.fromarray(scene).resize((320, 240))
        ImageDraw.Draw(picture).text((60, 215), str(value), "gold", anchor="mm", font_size=22)
        picture.save(folder.pictures / f"{number}.png")
    return folder


def health_in(folder, number):
    frame = framebot.Frame(np.array(Image.open(folder.pictures / f"{number}.png")), None, 0)
    return framebot.Perception(folder.profile.without_depth()).read(frame)["health"]


def test_typed_values_teach_the_digits_and_the_rest_are_asked_for(cli, taught):
    first = cli("teach", "hud", "mine", "health", "--box", "35,200,50,30", "1=100", "2=57", "--json").json
    assert first["missing"] == [2, 3, 4, 6, 8, 9] and (health_in(taught, 9), health_in(taught, 10)) == (None, 7)
    assert "read in 10 of 10" in cli("teach", "hud", "mine", "Health", "3=83", "4.png=246", "5=9").out
    assert [health_in(taught, number) for number in range(1, 11)] == VALUES
    assert Image.open(taught.path / "health.png").width > 500


def test_a_mistake_in_teaching_is_named_and_changes_nothing(cli, taught):
    cli("teach", "hud", "mine", "health", "--box", "35,200,50,30", "1=100", "2=57", "3=83")
    kept = {path: path.read_bytes() for path in taught.path.glob("*.*")}
    for words, cause in {
        ("hud", "mine", "health", "10=5"): "does not read as",
        ("hud", "mine", "health", "99=5"): "no 99.png",
        ("hud", "mine", "health", "many"): "12=100",
        ("hud", "mine", "mana", "--box", "1,1,9,9"): "unknown number",
        ("hud", "mine", "ammo"): "--box",
        ("hud", "mine", "ammo", "--box", "300,200,50,30"): "within the pictures",
        ("hud", "other", "health"): "teach play",
        ("play", "mine", "--key", "dance=x", "--", "true"): "dance",
        ("play", ".", "--", "true"): "not empty",
    }.items():
        assert cause in cli("teach", *words, status=2).err
    assert kept == {path: path.read_bytes() for path in taught.path.glob("*.*")}


def test_a_taught_folder_of_format_1_opens(cli, samples, tmp_path):
    shutil.copy(samples / "sight-2.onnx", tmp_path)
    folder = Folder(shutil.copytree(samples / "taught-1", tmp_path / "mine"))
    typed = json.loads((folder.path / "typed.json").read_text())["numbers"]["health"][1]
    assert {number: str(health_in(folder, number)) for number in typed} == typed != {}
    assert cli("teach", "hud", "mine", "health", "--json").json["read"] == len(typed)
