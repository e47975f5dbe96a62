"""The real game, on a private X server."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import framebot
from framebot import Controls
from framebot.games.injector.desktop import Desktop
from framebot.games.openarena import lessons
from framebot.games.openarena.lessons import Demo
from framebot.games.openarena.scores import Tally, read_causes, read_scores
from framebot.games.openarena.zones import read_layout
from framebot.lab.bench.scoring import match

LOG = r"""
  0:00 ClientUserinfoChanged: 0 n\Sarge\t\0\model\sarge
  0:00 ClientUserinfoChanged: 1 n\framebot\t\0\model\sarge
  0:09 Kill: 1 0 3: framebot killed Sarge by MOD_MACHINEGUN
  0:15 say: Sarge: Kill: 0 1 3: a boast
  0:21 Kill: 1022 1 16: <world> killed framebot by MOD_LAVA
  0:30 Kill: 1 0 3: framebot killed Sarge by MOD_MACHINEGUN
  0:41 Kill: 0 0 7: Sarge killed Sarge by MOD_ROCKET_SPLASH
100:52 Kill: 0 1 1: Sarge killed framebot by MOD_SHOTGUN
"""
PLAYER = """
import sys, framebot
game = framebot.make_game("openarena", map="oa_dm1", size=(160, 120), opponents=0, display=sys.argv[1])
game.reset()
game.step(framebot.Controls(forward=1))
print(game._engine.desktop.folder, flush=True)
sys.stdin.read()
"""


@pytest.fixture
def installed(needs):
    needs(works=lambda: framebot.make_game("openarena"))


def living_in(folder):
    """The processes whose command line or working folder names it."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if str(folder) in (process / "cmdline").read_text() + str((process / "cwd").readlink()):
                found.append(int(process.name))
        except OSError:
            continue
    return found


def eventually(condition):
    return any(condition() or time.sleep(0.1) for _ in range(200))


def test_the_score_is_kills_less_suicides():
    assert read_scores(LOG) == (Tally(kills=2, deaths=2, suicides=1), [Tally(kills=1, deaths=3, suicides=1)])
    assert read_scores(LOG)[0].frags == 1
    assert read_causes(LOG) == {"lava": 1, "shotgun": 1}


def test_in_sparring_the_game_waits_and_the_bot_keeps_its_place(installed, cli, tmp_path):
    words = ("--map", "oa_dm1", "--skill", 1, "--seconds", 5, "--workers", 1, "--out", "results", "--json")
    [played] = cli("experiment", "sparring", *words).json["matches"]
    assert played["frames_a_second"] == played["decisions_a_second"] == pytest.approx(1000 / 24)
    assert played["drift"] < 0.1
    assert (tmp_path / "results" / "sparring.png").exists()


def test_a_maps_file_tells_where_its_lava_and_teleporters_are(installed):
    zones, spots = read_layout("oa_dm4")
    assert {zone.name for zone in zones} == {"harm", "teleport"}
    lava = next(zone for zone in zones if zone.name == "harm")
    assert lava.holds(np.array([(lava.least + lava.most) / 2, lava.most + 10])).tolist() == [True, False]
    assert not lava.holds(spots).any()


def test_a_short_real_match(installed, cli, tmp_path):
    words = ("--map", "oa_dm1", "--skill", 1, "--seconds", 15, "--episodes", 1, "--out", "run", "--video", "run.mp4")
    result = cli("run", "--game", "openarena", *words, "--json").json
    [episode] = result["episodes"]
    assert episode["seconds"] >= 15
    assert episode["score"] == episode["kills"] - episode["stats"]["suicides"]
    assert episode["opponent_score"] is not None
    assert episode["stats"]["opponents"] == 1
    assert 0 < episode["stats"]["latency_p50_ms"] <= episode["stats"]["latency_p99_ms"]
    assert sum(tally["runs"] for tally in result["plans"].values()) > 2
    assert not any(tally["errors"] for tally in result["plans"].values())
    assert (tmp_path / "run.mp4").stat().st_size > 10_000
    assert "never plays out the same" in cli("replay", "run").err


def test_frames_are_true_controls_arrive_and_a_crash_of_the_game_leaves_nothing(installed):
    with framebot.make_game("openarena", map="oa_dm1", opponents=0) as game:
        perception, frame = framebot.Perception(game.profile), game.reset()
        folder, pid = game._engine.desktop.folder, game._engine._game.pid
        assert "net_enabled\x000" in Path(f"/proc/{pid}/cmdline").read_text()
        assert not np.isnan(frame.depth).all()
        first = perception.see(frame)
        assert 100 < first.health <= 125
        assert (first.ammo, first.weapon) == (100, 2)
        for controls in [Controls(turn=0.5, look=-0.2, fire=True)] * 5 + [Controls(fire=True)] * 20:
            last = perception.see(frame := game.step(controls), controls)
        assert (last.pose.yaw, last.pitch) == pytest.approx((45, -18), abs=1)
        assert last.ammo < 100

        time.sleep(1)
        assert game.step(Controls()).time > frame.time + 0.3
        os.kill(pid, signal.SIGKILL)
        with pytest.raises(ConnectionError, match="has exited"):
            game.hold(Controls(), 100)
    assert not folder.exists()
    assert not living_in(folder)


def test_a_crash_of_the_bot_releases_the_keys_and_leaves_nothing(installed, monkeypatch):
    with closing(Desktop((160, 120))) as own, closing(own.connect()) as server:
        monkeypatch.setenv("XAUTHORITY", str(own.authority))
        command = [sys.executable, "-P", "-c", PLAYER, own.display]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as player:
            folder = Path(player.stdout.readline().strip())
            assert eventually(lambda: any(server.query_keymap()))
            assert len(living_in(folder)) == 2
            player.kill()
        assert eventually(lambda: not (any(server.query_keymap()) or folder.exists() or living_in(folder)))


def test_on_a_demo_the_hud_and_the_detector_agree_with_its_labels(installed):
    right = frames = found = missed = false = 0
    differing = []
    with Demo("oa_dm1", seconds=16) as demo:
        perception, frame = framebot.Perception(demo.profile), demo.reset(3)
        while not demo.finished:
            percepts, truth = perception.see(frame), demo.truth()
            right, frames = right + (percepts.health == truth.health), frames + 1
            differing.append(np.mean(np.abs(frame.depth - demo._pictures[1].depth) > 0.01))
            pairs = match(percepts.objects, truth.objects, ("enemy", "health", "armor", "ammo", "weapon"))
            if truth.health:
                found, missed, false = (a + len(b) for a, b in zip((found, missed, false), pairs, strict=True))
            frame = demo.step(Controls())
    assert np.median(differing) < 0.1, "the two showings keep in step"
    assert right >= 0.9 * frames
    assert found >= max(missed, false)


def test_a_demo_that_is_shorter_than_was_asked_for_ends(installed, monkeypatch):
    record, frames = lessons.record, 0
    monkeypatch.setattr(lessons, "record", lambda name, seed, _, cast: record(name, seed, 30, cast))
    with Demo("oa_dm1", seconds=30) as demo:
        demo.reset(3)
        while not demo.finished:
            frames += bool(demo.step(Controls()))
    assert 10 < frames < 100


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("--map", "oa_dm1;quit"), "unknown OpenArena map"),
        (("--size", "640x360"), "4:3"),
        (("--mode", "defend"), "no mode"),
    ],
)
def test_what_the_game_cannot_play_is_refused(cli, words, cause):
    assert cause in cli("run", "--game", "openarena", *words, status=2).err


@pytest.mark.parametrize(("name", "package"), [("openarena", "openarena"), ("cc", "gcc"), ("Xvfb", "xvfb")])
def test_a_missing_program_gives_its_install_command(installed, cli, monkeypatch, tmp_path, name, package):
    which = shutil.which
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(shutil, "which", lambda wanted, **how: None if wanted == name else which(wanted, **how))
    assert f"apt-get install {package}" in cli("run", "--game", "openarena", status=2).err
