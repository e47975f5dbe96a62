import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pytest
from helpers import play

import framebot
from framebot import Controls
from framebot.games.doom import engine, scenarios
from framebot.games.doom.scenarios import OWN_RULES
from framebot.vision.eye import Eye


def family(leader):
    """The living processes of an engine's group."""
    fields = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            fields[int(path.parent.name)] = path.read_text().rpartition(")")[2].split()
        except OSError:
            continue
    return [pid for pid, (state, _, group, *_) in fields.items() if int(group) == leader and state != "Z"]


def gone(leader):
    return any(not family(leader) or time.sleep(0.1) for _ in range(200))


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """The working and temporary folder, which must end up empty."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    yield tmp_path
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("scenario", "episodes", "seconds", "least"),
    [
        ("basic", 6, 10, 70),
        ("defend_the_center", 1, 15, 5),
        ("defend_the_line", 1, 10, 8),
        ("health_gathering", 1, 18, 630),
        ("health_gathering_supreme", 1, 18, 630),
        ("take_cover", 1, 15, 525),
        ("predict_position", 8, 10, 0.3),
        ("deadly_corridor", 2, 30, 1000),
        ("my_way_home", 1, 60, 0.8),
    ],
)
def test_the_shipped_rules_play_each_scenario(cli, scenario, episodes, seconds, least):
    options = ("--episodes", episodes, "--seconds", seconds, "--independent", "--seed", 500, "--json")
    run = cli("run", "--game", "doom", "--map", scenario, *options).json
    assert np.mean([episode["score"] for episode in run["episodes"]]) >= least
    assert not any(tally["errors"] for tally in run["plans"].values())


@pytest.mark.parametrize("name", [*OWN_RULES, "general"])
def test_the_rule_sets_pass_check(cli, name):
    assert cli("check", f"doom/{name}", "--json").json["faults"] == []


def test_a_match_has_bots_and_repeats(cli):
    first, second = (
        cli("run", "--game", "doom", "--map", "cig", "--episodes", 1, "--seconds", 6, "--json").json for _ in range(2)
    )
    assert first == second


@pytest.mark.parametrize("size", ["320x240", "640x480"])
def test_vision_holds_against_the_labels(cli, size):
    options = ("--map", "defend_the_line,deadly_corridor", "--seconds", 8, "--seed", 600, "--size", size, "--json")
    scores = cli("bench", "perception", "--game", "doom", *options).json["sizes"][0]["accuracy"]
    assert scores["hud"]["right"] >= 0.995
    assert scores["enemies"]["precision"] >= 0.95
    assert scores["enemies"]["recall"] >= 0.9
    assert scores["pose"]["drift"] < 0.02


def test_a_frame_is_metric_and_unknown_under_the_weapon_and_the_bar(scratch):
    with framebot.make_game("doom", map="basic") as game:
        game.reset(0)
        frame = game.hold(Controls(), 10)
        [monster] = game.truth().objects
    x, y, width, height = monster.box
    ahead = monster.distance * np.cos(np.radians(monster.bearing))
    assert frame.depth[y + height // 2, x + width // 2] == pytest.approx(ahead, abs=0.3)
    assert np.isnan(frame.depth[208:]).all()
    assert np.isnan(frame.depth[190, 160])
    assert set(game.profile.motion.controls) == {"strafe", "fire"}


def test_episodes_are_the_same_on_any_number_of_workers_and_in_a_replay(cli):
    options = ("run", "--game", "doom", "--map", "basic", "--episodes", 4, "--independent", "--json")
    alone = cli(*options, "--out", "r").json["episodes"]
    assert len({episode["digest"] for episode in alone}) > 1
    assert cli(*options, "--workers", 2).json["episodes"] == alone
    assert cli("replay", "r", "--json").json["identical"]


def test_captured_frames_keep_the_scenarios_controls_and_the_viewer_draws_them(cli):
    options = ("--map", "deathmatch", "--episodes", 1, "--seconds", 2, "--save-frames", "f", "--video", "v.mp4")
    cli("run", "--game", "doom", *options)
    assert cli("bench", "perception", "--frames", "f", "--json").json["sizes"][0]["accuracy"]["pose"]["drift"] < 0.05
    assert Path("v.mp4").stat().st_size > 10_000


def test_a_users_scenario_loads_as_windows_saves_it(cli, tmp_path):
    stock = scenarios.stock()["basic"]
    (folder := tmp_path / "my levels").mkdir()
    (folder / "own.wad").write_bytes(stock.with_suffix(".wad").read_bytes())
    text = "doom_scenario_path = own.wad  \n\n" + stock.read_text().replace("doom_scenario_path", "#")
    (folder / "own.cfg").write_text(text, encoding="utf-8-sig", newline="\r\n")
    own, shipped = (
        cli("run", "--game", "doom", "--map", name, "--rules", "doom/basic", "--episodes", 1, "--json").json
        for name in ("my levels/own.cfg", "basic")
    )
    assert own["episodes"][0]["digest"] == shipped["episodes"][0]["digest"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("doom_scenario_path = absent.wad", "absent.wad"),
        ("availble_buttons = { ATTACK }", "availble_buttons"),
        ("", "no available_buttons"),
        ("game_args += -join 127.0.0.1", "offline"),
        ("doom_map = map77", "does the level exist"),
    ],
)
def test_a_bad_scenario_is_refused_with_its_cause(cli, tmp_path, monkeypatch, text, cause):
    if "map77" in text:
        monkeypatch.setattr(engine, "PATIENCE", 8)
    (tmp_path / "bad.cfg").write_text(text)
    assert cause in cli("run", "--game", "doom", "--map", "bad.cfg", status=2).err


@pytest.mark.parametrize(
    ("words", "cause"),
    [(("--map", "basik"), "did you mean 'basic'"), (("--size", "333x200"), "320x240"), (("--mode", "survive"), "mode")],
)
def test_options_that_doom_lacks_are_refused(cli, words, cause):
    assert cause in cli("run", "--game", "doom", *words, status=2).err


@pytest.mark.parametrize("victim", ["engine", "host"])
def test_a_dead_engine_is_an_error_and_leaves_nothing(scratch, victim):
    with framebot.make_game("doom") as game:
        game.reset(0)
        host = game.engine.process.pid
        os.kill(host if victim == "host" else next(pid for pid in family(host) if pid != host), signal.SIGKILL)
        with pytest.raises(OSError, match="engine stopped"):
            play(game, framebot.Bot(game.profile, "doom/general"))
    assert gone(host)


def test_killing_framebot_leaves_no_engine(scratch):
    program = "import framebot, os; g = framebot.make_game('doom'); print(g.engine.process.pid, flush=True)"
    program += "; os.kill(os.getpid(), 9)"
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, env=os.environ | {"TMPDIR": str(scratch)}
    )
    assert gone(int(done.stdout))


def test_the_experiment_sets_scores_beside_others_and_owns_up_to_depth(cli):
    result = cli("experiment", "doom", "--map", "basic", "--episodes", 3, "--workers", 1)
    assert all(words in result.out for words in ("Sample Factory", "depth", "random"))
    assert json.loads(Path("results/doom.json").read_text())["scores"]["basic"]["low"] > 0


def own_config(folder, *lines, buttons="MOVE_FORWARD"):
    import vizdoom

    shutil.copy(Path(vizdoom.scenarios_path, "defend_the_center.wad"), folder / "x.wad")
    (folder / "my.cfg").write_text("\n".join([f"available_buttons = {{ {buttons} }}", *lines]))
    return folder / "my.cfg"


def test_the_paths_in_a_config_count_from_its_folder(tmp_path):
    def walked(*lines):
        with framebot.make_game("doom", map=own_config(folder, *lines)) as game:
            game.reset(0)
            return game.hold(Controls(forward=1), 24).color[:150]

    (folder := tmp_path / "my games").mkdir()
    (folder / "own.ini").write_text(settings := "[Doom.Player]\nmovebob=0\n")
    plain = walked("doom_scenario_path = x.wad")
    assert np.array_equal(walked("game_args = -file x.wad"), plain)
    assert not np.array_equal(walked("doom_scenario_path = x.wad", "doom_config_path = own.ini"), plain)
    assert (folder / "own.ini").read_text() == settings
    with pytest.raises(framebot.InputError, match=r"y\.wad"):
        framebot.make_game("doom", map=own_config(folder, "game_args = -file y.wad"))


@pytest.mark.parametrize("run", [False, True])
def test_delta_buttons_move_as_keys_do(tmp_path, run):
    def place(buttons):
        with framebot.make_game(
            "doom", map=own_config(tmp_path, "doom_scenario_path = x.wad", buttons=buttons)
        ) as game:
            game.reset(0)
            game.hold(Controls(forward=-1, strafe=1, run=run), 20)
            return game.truth().pose

    by_keys = place("MOVE_BACKWARD MOVE_LEFT SPEED")
    assert place("MOVE_FORWARD_BACKWARD_DELTA MOVE_LEFT_RIGHT_DELTA SPEED") == pytest.approx(by_keys, abs=0.01)


@pytest.mark.parametrize(("scenario", "controls"), [("basic", Controls()), ("health_gathering", Controls(turn=1))])
def test_holding_past_the_end_counts_only_the_tics_played(scenario, controls):
    with framebot.make_game("doom", map=scenario) as game:
        frame = game.reset(0)
        while not game.finished:
            frame = game.step(controls)
        game.reset(0)
        assert game.hold(controls, 1000).time == frame.time


@pytest.mark.parametrize("size", [(320, 240), (320, 256), (640, 360), (1280, 1024)])
def test_the_camera_fits_every_shape_of_frame_with_depth_or_without(size):
    with framebot.make_game("doom", map="defend_the_center", size=size) as game:
        frame, eye, blind = game.reset(0), Eye(game.profile), Eye(game.profile)
        depth, camera = eye.look(frame).range.depth, eye.camera
        enemy = game.hold(Controls(turn=1), 12) and game.truth().objects[0]
    blind.accept(framebot.Frame(frame.color, None, 0.0))
    assert blind.camera == camera
    assert depth[int(camera.horizon * 0.8), size[0] // 2] == pytest.approx(25.05, abs=0.3)
    bearing = np.degrees(np.arctan((camera.middle + 0.5 - enemy.box.x - enemy.box.width / 2) / camera.focal))
    assert bearing == pytest.approx(enemy.bearing, abs=0.7)
