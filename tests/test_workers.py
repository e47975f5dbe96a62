import json
import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest
from helpers import CORNER, rule, write

from framebot.lab.parallel import Pool

KILLER = """
import os, pathlib, signal, framebot

@framebot.skill()
def kill_first_worker(body):
    if os.getpid() != {pid} and not (mark := pathlib.Path({mark!r})).exists():
        mark.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    yield framebot.Controls(forward=1)
"""


def die_once(mark, job):
    if job == 3 and not mark.exists():
        mark.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return job * job


def test_a_killed_worker_loses_no_job(tmp_path):
    with Pool(2) as pool:
        assert pool.each(partial(die_once, tmp_path / "mark"), range(8)) == [n * n for n in range(8)]
    assert (tmp_path / "mark").exists()


def test_workers_end_with_a_parent_that_is_killed():
    script = "import os, time; from framebot.lab.parallel import Pool; pool = Pool(2); pool.each(time.sleep, [0])"
    killed = subprocess.run(
        [sys.executable, "-c", script + "; os.kill(os.getpid(), 9)"], capture_output=True, timeout=60
    )
    assert killed.returncode == -9, "the pipes close only when the workers have gone too"


def test_workers_that_always_die_are_given_up_on():
    with Pool(2) as pool, pytest.raises(OSError, match="died 4 times"):
        pool.each(os._exit, [1])


@pytest.fixture
def scheduler(tmp_path_factory):
    """A real one with two workers, in a folder of their own."""
    folder = tmp_path_factory.mktemp("cluster")
    dask, common = Path(sys.executable).with_name("dask"), ["--host", "127.0.0.1", "--scheduler-file", "s.json"]
    common += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    commands = [["scheduler", "--port", "0"], *[["worker", "--nthreads", "1", "--no-nanny"]] * 2]
    processes = [subprocess.Popen([dask, *c, *common], cwd=folder, stderr=subprocess.DEVNULL) for c in commands]
    try:
        while not ((folder / "s.json").exists() and (folder / "s.json").read_text().endswith("}")):
            assert processes[0].poll() is None
            time.sleep(0.1)
        yield json.loads((folder / "s.json").read_text())["address"]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gets_the_files_survives_a_kill_and_gives_the_local_result(cli, tmp_path, scheduler, monkeypatch):
    from framebot.agent.skills import SKILLS

    monkeypatch.setitem(SKILLS, "kill_first_worker", None)
    plugin = KILLER.format(pid=os.getpid(), mark=str(tmp_path / "mark"))
    plan = rule(body='Await("kill_first_worker") Await("explore")')
    write(tmp_path, {"map.txt": CORNER, "set/plans/a.lua": plan, "killer.py": plugin})
    words = ("run", "--map", "map.txt", "--rules", "set", "--plugin", "killer.py", "--frozen", "--seconds", 2, "--json")
    assert cli(*words, "--scheduler", scheduler).json == cli(*words).json
    assert (tmp_path / "mark").exists()


def test_a_scheduler_needs_episodes_that_do_not_learn(cli):
    assert "--frozen or --independent" in cli("run", "--scheduler", "tcp://127.0.0.1:1", status=2).err


def test_teams_do_not_depend_on_the_number_of_workers(cli):
    words = (
        "run",
        "--mode",
        "domination",
        "--team",
        2,
        "--loss",
        0.3,
        "--chooser",
        "diagram",
        "--independent",
        "--json",
    )
    words += ("--episodes", 2, "--seconds", 7)
    assert cli(*words).json == cli(*words, "--workers", 2).json
