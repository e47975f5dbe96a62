"""A real window under Xvfb, and real key presses."""

import gzip
import json
import os
import subprocess
import sys
import time

import pytest

from framebot.agent.learning.traces import load_traces


class Screen:
    def __init__(self, display, folder):
        self._env, self._folder, self.process = os.environ | {"DISPLAY": display}, folder, None
        self.window = ""

    def start(self, *words):
        command = [sys.executable, "-m", "framebot.main", *words, "--episodes", "1", "--json"]
        command += [] if "--map" in words else ["--map", "hall"]
        self.process = subprocess.Popen(command, env=self._env, cwd=self._folder, stdout=subprocess.PIPE)
        self.until("framebot: ")
        self.xdo("windowfocus", "--sync", self.window)

    def xdo(self, *words):
        return subprocess.run(["xdotool", *words], env=self._env, capture_output=True, text=True).stdout.strip()

    def until(self, words):
        """Waits for the window's title, which gives its state. The pointer starts in the middle, as the window does."""
        for _ in range(1200):
            if not self.window:
                under = self.xdo("getmouselocation").rpartition(":")[2]
                self.window = under if "framebot" in self.xdo("getwindowname", under) else ""
            if words in (title := self.xdo("getwindowname", self.window)):
                return title
            assert self.process.poll() is None
            time.sleep(0.05)
        raise AssertionError(f"the title stayed '{title}'")

    def press(self, key, then):
        self.xdo("key", key)
        return self.until(then)

    def quit(self):
        self.xdo("key", "Escape")
        out, _ = self.process.communicate(timeout=60)
        assert self.process.returncode == 0
        return json.loads(out)


@pytest.fixture
def screen(needs, tmp_path):
    needs("Xvfb", "xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield (made := Screen(f":{server.stdout.readline().strip()}", tmp_path))
        if made.process:
            made.process.kill()
        server.terminate()


def test_pause_step_speed_resize_and_take_over(screen, renderer):
    screen.start("run", "--mode", "survive", "--renderer", renderer)
    paused = float(screen.press("space", "paused").split()[3])
    tick = round(paused * 30)
    screen.press("n", f"paused at {(tick + 1) / 30:.2f} s")
    for size in (("120", "90"), ("900", "700")):
        screen.xdo("windowsize", "--sync", screen.window, *size)
    screen.press("space", "speed 1x")
    screen.press("plus", "speed 2x")
    screen.press("t", "you play")
    assert screen.quit()["episodes"][0]["ending"] == "stopped"


def test_a_person_plays_with_keys_and_mouse_and_the_run_replays(screen, tmp_path, cli):
    screen.start("play", "--out", "r")
    screen.xdo("key", "w", "mousemove_relative", "40", "0", "mousemove_relative", "40", "0", "click", "1")
    screen.press("minus", "speed 0.5x")
    screen.press("minus", "speed 0.25x")
    screen.quit()
    with gzip.open(tmp_path / "r/episode-000.jsonl.gz", "rt") as log:
        forward, _, turn, _, fire, *_ = zip(
            *(line["controls"] for line in map(json.loads, log) if "by" in line), strict=True
        )
    assert (max(forward), any(fire)) == (1, True)
    assert any(turn)
    assert cli("replay", "r", "--json").json["identical"]


def test_a_person_faces_the_adaptive_ladder(screen, tmp_path):
    screen.start("play", "--combat", "ladder:adaptive", "--map", "bastion", "--seconds", "1", "--progress", "p.json")
    [lost] = json.loads(screen.process.communicate(timeout=60)[0])["episodes"]
    assert (lost["success"], lost["stats"]["level"]) == (False, 3)
    assert json.loads((tmp_path / "p.json").read_text())["level"] == 2


def test_play_records_a_trace(screen, tmp_path):
    screen.start("play", "--mode", "judge", "--opponents", "1", "--map", "gallery", "--seconds", "3")
    screen.xdo("keydown", "w")
    screen.process.communicate(timeout=60)
    [trace] = load_traces(tmp_path / "traces")
    assert (trace.source, len(trace.pieces)) == ("person", 1)


def test_play_without_a_display_says_so(cli):
    assert "needs a display" in cli("play", status=2).err
