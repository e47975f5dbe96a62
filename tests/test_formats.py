"""Every released format still opens. Add a sample for each new version, and never change an old one."""

import framebot
from framebot.lab.bench.perception import read_result


def test_brain_1(cli, samples):
    shown = cli("brain", samples / "brain-1.npz", "--json").json
    assert shown["episodes"] == 1
    assert shown["weights"]["enemy=no, goal=yes, health>=40"]["GoToGoal"] > 4
    played = cli("run", "--map", "crates", "--brain", samples / "brain-1.npz", "--frozen", "--episodes", 1, "--json")
    assert played.json["episodes"][0]["recognised"]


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
