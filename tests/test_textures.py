"""Fixtures that are known by their textures."""

import math

import numpy as np
import pytest
from halls import hall

import framebot
from framebot.games.doom.swatches import swatches
from framebot.lab.train.textures.strips import Painter
from framebot.vision.detect.network import Network
from framebot.vision.detect.sheets import CELL, PLANES, ROWS
from framebot.vision.sensor import Sensor
from framebot.vision.stopwatch import Stopwatch


def sightings(tmp_path, **level):
    with framebot.make_game("doom", map=str(hall(tmp_path / "hall.wad", things=(), **level)), labels=False) as game:
        return Sensor(game.profile).observe(game.reset(0), Stopwatch()).surfaces.sightings


@pytest.mark.parametrize(
    ("look", "start"), [("BIGDOOR2", (260, -192, 0)), ("BIGDOOR4", (500, -330, 45)), ("BIGDOOR1", (540, -192, 10))]
)
def test_a_door_is_known_and_placed_from_afar_aslant_and_near(tmp_path, look, start):
    [door] = [seen for seen in sightings(tmp_path, look=look, start=start) if seen.kind == "door"]
    place = complex(door.ahead, door.left) * np.exp(1j * math.radians(start[2])) + complex(*start[:2]) / 32
    assert abs(place - complex(640, -192) / 32) < 0.6
    assert door.width == pytest.approx(4, abs=0.8)
    assert math.cos(door.facing + math.radians(start[2])) < -0.98


def test_a_door_that_is_clothed_as_a_wall_is_not_seen(tmp_path):
    assert not sightings(tmp_path, look="STARTAN3", start=(400, -192, 0))


def test_painted_strips_teach_what_the_shipped_network_knows():
    art = swatches(levels=["freedoom2:map07", "freedoom1:e2m1"])
    network = Network(framebot.Profile.load("doom").sight).textures
    planes, wanted, _ = Painter(art, seed=1).paint(30, 96)
    assert planes.shape[1:] == (PLANES, ROWS, 96 * CELL) and network.classes == art.names
    named, sure = np.array([network.read(strip).argmax(axis=0) for strip in planes]), wanted.max(axis=2) > 0.95
    for kind, least in (("plain", 0.95), ("door", 0.7), ("switch", 0.6)):
        own = sure & (wanted.argmax(axis=2) == art.names.index(kind))
        assert own.sum() > 30 and (named[own] == art.names.index(kind)).mean() > least


def test_train_textures_adds_to_a_copy_of_a_model(cli, tmp_path, samples):
    pytest.importorskip("torch")
    cli("train", "textures", samples / "sight-1.onnx", "--steps", 2, "--out", "both.onnx")
    before, after = Network(samples / "sight-1.onnx"), Network(tmp_path / "both.onnx")
    assert (before.textures, after.classes) == (None, before.classes)
    assert after.textures.read(np.zeros((PLANES, ROWS, 8 * CELL), np.float32)).sum() == pytest.approx(8)
    assert "not a framebot" in cli("train", "textures", samples / "yolo-v8.onnx", "--out", "x.onnx", status=2).err
