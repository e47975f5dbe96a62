import json
import os
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

import framebot
from framebot.cli import main

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")
os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests share out the cores already
os.environ.pop("DISPLAY", None)
os.environ.pop("WAYLAND_DISPLAY", None)


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    """Runs the command line in this process, from an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        monkeypatch.setattr(sys, "argv", ["framebot", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        assert (stop.value.code or 0) == status, err
        return SimpleNamespace(out=out, err=err, json=json.loads(out) if "--json" in words and out else None)

    return run


@pytest.fixture
def needs():
    """Skips for a missing program or library, except in CI."""

    def require(*programs, works=lambda: None):
        try:
            works()
            missing = [program for program in programs if not shutil.which(program)]
        except framebot.InputError as error:
            missing = [str(error)]
        if missing:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {missing}")

    return require


@pytest.fixture(params=["raycast", "opengl"])
def renderer(request, needs):
    needs(works=lambda: framebot.make_game(renderer=request.param).close())
    return request.param


@pytest.fixture
def samples():
    """Files as released versions wrote them."""
    return Path(__file__).parent / "samples"
