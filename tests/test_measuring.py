import json
import shutil
from types import SimpleNamespace

import pytest
from helpers import write

import framebot
from framebot import Box
from framebot.lab.bench.scoring import match
from framebot.vision.percepts import CUSTOM

SHORT = ("--map", "gen:8000", "--episodes", 1, "--seconds", 4)


def test_scoring_pairs_boxes_once_and_ignores_the_small():
    def things(*boxes):
        return [SimpleNamespace(kind="enemy", box=Box(*box)) for box in boxes]

    real, far, small = (0, 0, 10, 20), (50, 0, 10, 20), (90, 0, 4, 11)
    outcome = match(things(real, (1, 0, 10, 20), (55, 0, 10, 20)), things(real, far, small), ["enemy"])
    assert outcome == ([real], [far], [(1, 0, 10, 20), (55, 0, 10, 20)])


def test_the_benchmark_writes_its_files_shows_plugins_and_compares(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(CUSTOM, "Glare", None)
    write(tmp_path, {"mine.py": "import framebot\nframebot.perception('Glare')(lambda frame, _: frame.color.mean())"})
    options = ("bench", "perception", *SHORT, "--size", "320x240,400x300", "--plugin", "mine.py")
    result = cli(*options, "--out", "o", "--json").json
    assert [entry["size"] for entry in result["sizes"]] == ["320x240", "400x300"]
    assert list(result["sizes"][0]["latency_ms"]["Glare"]) == ["p50", "p95", "p99", "max"]
    assert {path.name for path in (tmp_path / "o").iterdir()} == {"perception.json", "latency.png", "failures.png"}
    assert "Glare p50, ms" in cli(*options, "--against", "o/perception.json").out


def test_saved_frames_score_as_the_game_did_and_labels_are_optional(cli, tmp_path):
    cli("run", *SHORT, "--save-frames", "f")
    [live] = cli("bench", "perception", *SHORT, "--size", "320x240", "--json").json["sizes"]
    [saved] = cli("bench", "perception", "--frames", "f", "--json").json["sizes"]
    assert all(saved["accuracy"][part] == live["accuracy"][part] for part in ("hud", "pose", "enemies"))
    header, *lines = map(json.loads, (tmp_path / "f/frames.jsonl").read_text().splitlines())
    bare = [{key: line[key] for key in ("color", "depth", "time")} for line in lines]
    (tmp_path / "f/frames.jsonl").write_text("\r\n\r\n".join(map(json.dumps, [header, *bare])), encoding="utf-8-sig")
    [unlabelled] = cli("bench", "perception", "--frames", "f", "--json").json["sizes"]
    assert (unlabelled["frames"], unlabelled["accuracy"]["hud"]["right"]) == (120, None)
    (tmp_path / "f/000003.npy").unlink()
    assert "000003.npy" in cli("bench", "perception", "--frames", "f", status=2).err


def test_the_speed_benchmark_gives_ratios(cli, needs, monkeypatch):
    from framebot.games.doom import scenarios

    monkeypatch.setattr("framebot.lab.bench.speed.TICKS", 60)
    needs(works=scenarios.stock)
    contenders = cli("bench", "speed", "--rounds", 1, "--json").json["contenders"]
    doom, arena = contenders["ViZDoom step"], contenders["arena step"]
    assert arena["rate_ratio"] == pytest.approx(arena["per_second"] / doom["per_second"])
    assert contenders["whole loop, served"].keys() == contenders["whole loop"].keys()


def test_training_makes_models_that_work(cli, tmp_path):
    shutil.copy(framebot.Profile.shipped()["arena"], tmp_path)
    shutil.copy(framebot.Profile.load("arena").sight, tmp_path)
    for model in ("digits", "detector"):
        cli("train", model, "--profile", "profile.toml", "--lessons", 24)
    options = ("--size", "320x240", "--profile", "profile.toml", "--seconds", 20, "--json")
    scores = cli("bench", "perception", *SHORT, *options).json["sizes"][0]["accuracy"]
    assert scores["hud"]["right"] > 0.95
    assert scores["enemies"]["recall"] > 0.7


def test_explore1_rises_and_then_falls_behind_the_dummies():
    from framebot.lab.experiments.thesis import _test_2
    from framebot.lab.run.settings import Settings

    run = _test_2(Settings(map="hall", mode="survive", episodes=1, seconds=150))
    assert run["peak"] > 3
    assert run["final"]["Explore1"] < min(run["final"]["Dummy1"], run["final"]["Dummy2"])


@pytest.mark.parametrize(
    ("name", "key"),
    [("detection", "false"), ("dummies", "test_2"), ("goal", "reached"), ("maps", "summary"), ("recall", "summary")],
)
def test_an_experiment_gives_its_data_and_plot(cli, tmp_path, monkeypatch, name, key):
    from framebot.lab.experiments import thesis

    monkeypatch.setattr(thesis, "TEST_2_SECONDS", 5)
    write(tmp_path, {"m.txt": "S.E.G"})
    data = cli("experiment", name, "--map", "m.txt", "--episodes", 2, "--workers", 1, "--json").json
    assert json.loads((tmp_path / f"results/{name}.json").read_text())[key] == data[key]
    assert (tmp_path / data["plot"]).read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("name", ["rbot", "fading", "opponents", "teamwork", "combat", "traces", "trainer", "ladder"])
def test_a_match_experiment_gives_its_table_and_plot(cli, tmp_path, monkeypatch, name):
    monkeypatch.setattr("framebot.lab.experiments.fighters.TRAINER_GENERATIONS", 2)
    shown = cli("experiment", name, "--episodes", 2, "--seconds", 0.2, "--workers", 1, "--json")
    assert "95%" in shown.err
    assert (tmp_path / shown.json["plot"]).read_bytes().startswith(b"\x89PNG")


def test_a_loss_from_fading_has_its_interval_below_zero(cli, monkeypatch):
    shares = iter([0.6, 0.7, 0.4, 0.51])
    monkeypatch.setattr("framebot.lab.experiments.rbot._adapt", lambda job: [(0.0, next(shares))] * 3)
    shown = cli("experiment", "fading", "--episodes", 2, "--seconds", 0.2, "--workers", 1, "--json")
    assert {"-19.50", "(-25.85", "-13.15)"} <= set(shown.err.split())
