"""Every released format still opens. Add a sample for each new version, and never change an old one."""

import json

import numpy as np
import pytest
from helpers import arena
from PIL import Image

import framebot
from framebot.agent.learning.traces import load_traces
from framebot.agent.strategy.bifxml import load_diagram
from framebot.agent.strategy.opponent import OpponentModel
from framebot.agent.strategy.solving import expected_utilities
from framebot.agent.tactics.combat import Combat
from framebot.lab.bench.captures import Capture
from framebot.lab.bench.perception import read_result
from framebot.lab.run.standing import load_level
from framebot.lab.train.evolution import ladder
from framebot.lab.train.evolution.history import History
from framebot.lab.train.strategy.cases import read_cases
from framebot.vision.detect.choice import open_finder
from framebot.vision.detect.network import Network
from framebot.vision.eye import Eye
from framebot.vision.range.guessing import guess_sight


def test_brain_1(cli, samples):
    shown = cli("brain", samples / "brain-1.npz", "--json").json
    assert shown["episodes"] == 1
    assert shown["weights"]["enemy=no, goal=yes, health>=40"]["GoToGoal"] > 4
    played = cli("run", "--map", "crates", "--brain", samples / "brain-1.npz", "--frozen", "--episodes", 1, "--json")
    assert played.json["episodes"][0]["recognised"]


def test_brain_3(cli, samples):
    shown = cli("brain", samples / "brain-3.npz", "--json").json
    assert shown["cells"]["enemy=no, goal=no, health>=40"]["Explore"]["runs"] == 1402
    assert ("Restock", "Explore") in [(lesson["better"], lesson["worse"]) for lesson in shown["lessons"]]


def test_recording_3(cli, samples):
    shown = cli("replay", samples / "recording-3", "--decisions", "--json").json
    assert {"start", "action", "never ran"} <= {decision[4] for decision in shown["decisions"]}


def test_recording_1(cli, samples):
    shown = cli("replay", samples / "recording-1", "--decisions", "--json").json
    assert shown["episodes"][0]["ticks"] == 60
    assert shown["decisions"][0][3:5] == ["Explore", "start"]


def test_frames_1_with_profile_1_and_its_models(cli, samples):
    profile = samples / "profile-1/profile.toml"
    [entry] = cli("bench", "perception", "--frames", samples / "frames-1", "--profile", profile, "--json").json["sizes"]
    assert (entry["frames"], entry["accuracy"]["hud"]["right"], entry["accuracy"]["enemies"]["recall"]) == (1, 1, 1)
    assert framebot.Profile.load(profile).motion.speed == 5


def test_perception_result_1(samples):
    assert read_result(samples / "perception-1.json")["320x240"]["hud right, %"] == 100


def test_diagram_1_alone_and_in_brain_1_and_cases_1(samples):
    [case, *rest] = read_cases(samples / "cases-1.csv")
    for diagram in (
        load_diagram(samples / "diagram-1.bifxml"),
        framebot.Brain.load(samples / "brain-1-diagram.npz").diagram,
    ):
        utilities = expected_utilities(diagram, case | {"distDomination": "Near"})
        assert max(utilities, key=utilities.get) == "GetDomination"
    assert len(rest) == 19


def test_combat_models_1(samples):
    assert len(Combat.read(samples / "combat-1.json").network.links) == 21
    assert str(Combat.read(samples / "ladder-1.json").ladder[4]).startswith("012521048")


def test_opponent_model_1(samples):
    assert OpponentModel.load(samples / "opponent-1.json").predict([(0,) * 8] * 3) == "Ambush"


def test_trace_1_and_player_1(samples):
    [trace] = load_traces(samples / "traces-1")
    assert (trace.source, len(trace.pieces), load_level(samples / "player-1.json", 5)) == ("scripted", 1, 4)


def test_generation_1(samples):
    terms = json.loads((samples / "generation-1.json").read_text())["terms"]
    assert len(History(samples, terms, list[ladder.Member]).step("generation-1", list)) == 8


def test_overlaid_digit_model_1(samples):
    """The strip is of OpenArena's HUD."""
    profile = framebot.Profile.load("openarena").model_copy(update={"digits": samples / "digits-overlaid-1.npz"})
    color = np.pad(np.array(Image.open(samples / "hud-overlaid.png")), ((216, 0), (0, 0), (0, 0)))
    read = framebot.Perception(profile).read(framebot.Frame(color, np.ones((240, 320), np.float32), 0.0))
    assert [read[name] for name in ("health", "armor", "ammo", "weapon")] == [118, 10, 7, 7]


def test_brain_2_keeps_heights_links_and_fixtures(samples):
    [level] = framebot.Brain.load(samples / "brain-2.npz").levels
    assert np.ptp(level.floors[:, 2]) > 1.5
    assert {link.kind for link in level.links} == {"drop"}
    assert {"door", "goal"} <= {thing.kind for thing in level.things}


def test_recording_2_and_trace_2(cli, samples):
    assert cli("replay", samples / "recording-2", "--decisions", "--json").json["episodes"][0]["ticks"] == 35
    [trace] = load_traces(samples / "traces-2")
    assert (trace.source, len(trace.pieces), trace.level.floors.shape[1]) == ("scripted", 1, 4)


def test_digit_model_2_detector_2_and_sight_model_1(samples):
    names = {"digits": "digits-2.npz", "detector": "detector-2.npz", "sight": "sight-1.onnx"}
    profile = framebot.Profile.load("doom").model_copy(update={key: samples / name for key, name in names.items()})
    with framebot.make_game("doom", map="basic") as game:
        game.reset(0)
        percepts = framebot.Perception(profile).see(game.hold(framebot.Controls(), 10))
    assert (percepts.health, percepts.rounds["bullets"]) == (100, 50)
    assert [seen.kind for seen in percepts.objects] == ["enemy"]


def test_detector_3_with_both_networks(samples):
    game = arena("......\nS..E..\n.....G", size=(320, 240))
    frame = game.reset(0)
    [real] = [seen.box for seen in game.truth().objects if seen.kind == "enemy"]
    found = open_finder(samples / "detector-3.npz", game.profile)(framebot.Frame(frame.color, None, 0.0))
    assert any(one.kind.startswith("enemy") and real.overlap(type(real)(*one.box)) > 0.5 for one in found)


def test_sight_model_2_with_a_texture_network(samples):
    textures, strip = Network(samples / "sight-2-textures.onnx").textures, np.zeros((4, 32, 8), np.float32)
    strip[0, :, 4:] = 5  # to this one, whatever is red is a door
    assert textures.classes == ("plain", "door")
    assert textures.read(strip)[1] == pytest.approx([0.5, 1.0], abs=0.01)


def test_sight_model_2_and_frames_2(samples):
    [sample], network = Capture(samples / "frames-2"), Network(samples / "sight-2.onnx")
    eye = Eye(framebot.Profile.load("arena"))
    sight = guess_sight(network, eye.view(sample.frame), eye.camera, 0.0)
    assert (sample.frame.depth, network.classes, sight.range.depth.shape) == (None, ("plain", "enemy"), (48, 64))
