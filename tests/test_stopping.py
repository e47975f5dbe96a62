"""Runs that end badly, and files that might be lost."""

import gzip
import json
import os
import signal
import subprocess
import sys
import time
from functools import partial

import pytest
from helpers import ROOT, write

import framebot
from framebot.agent.learning.brain import claim
from framebot.contract.errors import GameLost
from framebot.games.arena.game import Arena

SHORT = ("run", "--map", "crates", "--seconds", 1, "--episodes", 1)
ENDLESS = ("run", "--mode", "survive", "--map", "empty.txt", "--seconds", "3000", "--headless")


def started(folder, *words, until):
    write(folder, {"empty.txt": "#####\n#S..#\n#####\n"})
    options = {"cwd": folder, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    heeding = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)  # the tests themselves may run under nohup
    process = subprocess.Popen([sys.executable, ROOT / "main.py", *words], preexec_fn=heeding, **options)
    while not until() and process.poll() is None:
        time.sleep(0.05)
    return process


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_a_signal_leaves_the_brain_the_recording_and_the_report(tmp_path, number):
    process = started(
        tmp_path, *ENDLESS, "--out", "d", "--brain", "d/b.npz", until=lambda: any(tmp_path.glob("d/*.gz"))
    )
    process.send_signal(number)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 128 + number
    assert framebot.Brain.load(tmp_path / "d/b.npz").episodes == 1
    assert json.loads((tmp_path / "d/run.json").read_text())["episodes"][0]["ending"] == "stopped"
    assert (tmp_path / "d/report.html").exists()


def test_ctrl_c_does_not_wait_for_the_episodes_of_workers(tmp_path):
    write(tmp_path, {"tell.py": "import os\nopen(f'{os.getpid()}.pid', 'w').close()"})
    words = (*ENDLESS, "--workers", "2", "--frozen", "--plugin", "tell.py")
    process = started(tmp_path, *words, until=lambda: len(list(tmp_path.glob("*.pid"))) > 1)
    os.killpg(process.pid, signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130


def test_a_lost_game_leaves_a_recording_that_replays_and_a_report_that_can_be_rebuilt(cli, tmp_path, monkeypatch):
    step = Arena.step_all

    def fail(game, controls):
        if game.world.tick == 9:
            raise GameLost("the server has gone")
        return step(game, controls)

    with monkeypatch.context() as patch:
        patch.setattr(Arena, "step_all", fail)
        assert "the brain is saved" in cli(*SHORT, "--out", "d", "--brain", "b.npz", status=1).err
    page = tmp_path / "d/report.html"
    assert "game lost" in page.read_text()
    page.unlink()
    cli("report", "d")
    assert "game lost" in page.read_text()
    assert cli("replay", "d", "--json").json["identical"]


@pytest.mark.parametrize("kept", [0, 5])
def test_a_log_that_is_emptied_or_cut_is_refused(cli, tmp_path, kept):
    cli(*SHORT, "--out", "d")
    log = tmp_path / "d/episode-000.jsonl.gz"
    log.write_bytes(gzip.compress(b"".join(gzip.decompress(log.read_bytes()).splitlines(True)[:kept])) * bool(kept))
    for command in ("replay", "check", "report"):
        assert f"holds {kept} of the episode's 30 ticks" in cli(command, "d", status=2).err


def test_no_output_overwrites_an_input_or_another_output(cli, tmp_path):
    cli(*SHORT, "--brain", "b.npz")
    os.link(tmp_path / "b.npz", tmp_path / "same.mp4")
    before = (tmp_path / "b.npz").read_bytes()
    for words in (
        (*SHORT, "--brain", "b.npz", "--video", "./b.npz"),
        (*SHORT, "--brain", "b.npz", "--video", "same.mp4"),
        (*SHORT, "--brain", "new.mp4", "--video", "new.mp4"),
        (*SHORT, "--video", "b.npz"),
        (*SHORT, "--out", "d", "--brain", "d/brain.npz"),
        ("compare", "goal", "b.npz", "--csv", "b.npz"),
        ("brain", "b.npz", "--csv", "x", "--picture", "x"),
    ):
        assert "would overwrite" in cli(*words, status=2).err
    assert (tmp_path / "b.npz").read_bytes() == before


def test_a_failed_write_names_its_file_and_keeps_the_earlier_one(cli, tmp_path, samples, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    write(tmp_path, {"w.csv": "earlier"})
    monkeypatch.setattr(os, "fsync", full)
    assert "w.csv: No space" in cli("brain", samples / "brain-2.npz", "--csv", "w.csv", status=1).err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_bot_keeps_off_a_brain_that_a_run_holds(tmp_path):
    profile, path = framebot.Profile.load("arena"), tmp_path / "b.npz"
    with claim(path):
        framebot.Bot(profile, brain=path, frozen=True)
        with pytest.raises(framebot.InputError, match="another run"):
            framebot.Bot(profile, brain=path)


def test_litter_does_not_make_a_folder_full(cli, tmp_path):
    write(tmp_path, {"d/.DS_Store": "", "e/Thumbs.db": ""})
    cli(*SHORT, "--out", "d", "--brain", "d/b.npz")
    cli("new", "e")
    assert (tmp_path / "d/b.npz").exists()
    assert (tmp_path / "e/plans").is_dir()
