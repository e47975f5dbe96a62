import errno
import os
import signal
import subprocess
import sys

import pytest
from helpers import ROOT
from hypothesis import given
from hypothesis import strategies as st

import framebot
from framebot import Brain
from framebot.agent.learning.matrix import WeightMatrix
from framebot.contract.storage import write_archive

QUICK = ("run", "--map", "crates", "--episodes", 1, "--brain", "b.npz")


@pytest.fixture
def running(tmp_path):
    """A long run that has saved its brain once."""
    command = [sys.executable, "-m", "framebot.main", *map(str, QUICK), "--episodes", "9999"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        while "Episode 2" not in process.stderr.readline():
            assert process.poll() is None
        yield process
        process.kill()


def test_a_brain_carries_the_level_to_the_next_run(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    first, second = (cli(*QUICK, "--json").json["episodes"][0] for _ in range(2))
    assert (first["recognised"], second["recognised"]) == (False, True)
    shown = cli("brain", "b.npz", "--csv", "b.csv", "--picture", "b.png")
    assert "enemy=no, goal=yes, health>=40" in shown.out
    assert "GoToGoal" in (tmp_path / "b.csv").read_text()
    assert (tmp_path / "b.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("flag", ["--frozen", "--independent"])
def test_frozen_and_independent_runs_leave_the_file(cli, tmp_path, flag):
    cli(*QUICK)
    before = (tmp_path / "b.npz").read_bytes()
    cli(*QUICK, flag)
    assert (tmp_path / "b.npz").read_bytes() == before


def test_a_damaged_or_newer_brain_is_refused_and_untouched(cli, tmp_path):
    write_archive(path := tmp_path / "b.npz", "brain", 99, {}, {})
    for content, cause in ((path.read_bytes(), "newer"), (path.read_bytes()[:-30], "damaged"), (b"", "damaged")):
        path.write_bytes(content)
        assert cause in cli(*QUICK, status=2).err
        assert path.read_bytes() == content


def test_a_full_disk_leaves_the_last_brain(cli, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    cli(*QUICK)
    monkeypatch.setattr(os, "fsync", full)
    assert "b.npz: No space left" in cli(*QUICK, status=1).err
    assert Brain.load(tmp_path / "b.npz").episodes == 1


def test_a_second_run_is_refused_until_the_first_is_killed(cli, running, tmp_path):
    assert "another run" in cli(*QUICK, status=2).err
    running.kill()
    running.wait()
    saved = Brain.load(tmp_path / "b.npz").episodes
    cli(*QUICK)
    assert Brain.load(tmp_path / "b.npz").episodes == saved + 1


def test_ctrl_c_saves_and_exits(running, tmp_path):
    running.send_signal(signal.SIGINT)
    out, err = running.communicate()
    assert running.returncode == 130
    assert "Traceback" not in err
    assert Brain.load(tmp_path / "b.npz").episodes == out.count("crates") >= 2


weights = st.dictionaries(st.text(max_size=8), st.floats(0, 1e6), max_size=4)


@given(weights, st.dictionaries(st.text(max_size=8), weights, max_size=4), st.integers(0, 10**9))
def test_any_brain_survives_a_round_trip(tmp_path_factory, priorities, columns, episodes):
    brain = Brain(WeightMatrix(priorities, columns), [], episodes)
    brain.save(path := tmp_path_factory.getbasetemp() / "round.npz")
    assert Brain.load(path) == brain


@given(st.data())
def test_a_changed_byte_is_refused_or_harmless(tmp_path_factory, data):
    original = ROOT / "tests/samples/brain-1.npz"
    content = bytearray(original.read_bytes())
    content[data.draw(st.integers(0, len(content) - 1))] ^= data.draw(st.integers(1, 255))
    (path := tmp_path_factory.getbasetemp() / "changed.npz").write_bytes(content)
    try:
        brain = Brain.load(path)
    except framebot.InputError as error:
        assert "changed.npz" in str(error)
    else:
        assert brain.matrix == Brain.load(original).matrix
        assert (brain.levels[0].patches == Brain.load(original).levels[0].patches).all()
