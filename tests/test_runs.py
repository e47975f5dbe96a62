import json
import subprocess
import sys

import av
import pytest
from helpers import ROOT, rule, write

from framebot.agent.bot import Bot

SHORT = ("run", "--map", "gen:8000..8001", "--seconds", 4, "--json")


def test_run_with_no_options_shows_that_the_bot_learns(cli):
    episodes = cli("run", "--json").json["episodes"]
    assert [episode["success"] for episode in episodes] == [True] * 3
    assert episodes[2]["seconds"] < 0.7 * episodes[0]["seconds"]


def test_the_same_seed_gives_the_same_run_in_any_process(cli, tmp_path):
    write(tmp_path, {"agent.py": "raise SystemExit('a file of the user')"})
    here = cli(*SHORT, "--independent").json
    there = subprocess.check_output(
        [sys.executable, ROOT / "main.py", *map(str, SHORT), "--independent", "--workers", "2"]
    )
    assert json.loads(there) == here != cli(*SHORT, "--independent", "--seed", 1).json


@pytest.mark.parametrize(
    ("options", "cause"),
    [(("--map", "nowhere"), "no such map"), (("--rules", "gaol"), "did you mean 'goal'"), (("--size", "big"), "WIDTHx"),
     (("--workers", 2), "--frozen or --independent"), (("--game", "chess"), "unknown game"),
     (("--brain", "no/b.npz"), "does not exist"), (("--plugin", "none.py"), "no such Python file")],
)  # fmt: skip
def test_a_mistake_gets_a_message_and_status_2(cli, options, cause):
    assert cause in cli("run", *options, status=2).err


def test_an_error_in_a_plugin_names_its_line(cli, tmp_path):
    write(tmp_path, {"mine.py": "x = 1\ny = x / 0\n"})
    assert "mine.py:2: ZeroDivisionError" in cli("run", "--plugin", "mine.py", status=2).err


def test_recording_changes_nothing_and_replays_exactly(cli, tmp_path):
    plain, recorded = cli(*SHORT).json, cli(*SHORT, "--out", "r", "--video", "v.mp4", "--seconds", 4).json
    replayed = cli("replay", "r", "--json").json
    assert plain == recorded
    assert replayed["identical"]
    assert replayed["episodes"] == plain["episodes"]
    with av.open(tmp_path / "v.mp4") as video:
        stream = video.streams.video[0]
        assert (stream.codec.name, stream.pix_fmt, stream.frames) == ("h264", "yuv420p", 240)
    assert "already exists" in cli(*SHORT, "--out", "r", status=2).err


def test_live_edits_are_replayed_and_the_report_keeps_text_as_text(cli, tmp_path, monkeypatch):
    write(tmp_path, {"set/plans/a.lua": rule("<script>$x^$", 'DoAction("rotateleft")')})
    act = Bot.act

    def edit_midway(bot, frame, override=None):
        if frame.time == 1:
            write(tmp_path, {"set/plans/a.lua": rule("Other", 'DoAction("moveforward")')})
        return act(bot, frame, override)

    with monkeypatch.context() as patch:
        patch.setattr(Bot, "act", edit_midway)
        recorded = cli(*SHORT, "--rules", "set", "--out", "r").json
    assert len(recorded["plans"]) == 2
    assert cli("replay", "r", "--json").json["identical"]
    report = (tmp_path / "r/report.html").read_text()
    assert "&lt;script&gt;" in report
    assert "<script>" not in report
    assert report.count("src=") == report.count('src="data:image/png') == 6


def test_a_recording_of_another_game_version_shows_its_decisions(cli, tmp_path):
    cli(*SHORT, "--out", "r")
    manifest = json.loads((tmp_path / "r/run.json").read_text())
    (tmp_path / "r/run.json").write_text(json.dumps(manifest | {"game_version": "0"}))
    shown = cli("replay", "r")
    assert "Explore: start" in shown.out
    assert "version 0 of the game" in shown.err


def test_the_bot_copes_with_a_game_that_does_not_wait(cli, monkeypatch):
    from framebot.lab.run import episode

    now, act = [0.0], Bot.act

    def slow(*arguments):
        now[0] += 0.06
        return act(*arguments)

    clock = type("Clock", (), {"monotonic": lambda: now[0], "sleep": lambda wait: now.append(now.pop() + wait)})
    monkeypatch.setattr(episode, "time", clock)
    monkeypatch.setattr(Bot, "act", slow)
    [result] = cli("run", "--map", "gen:8003", "--episodes", 1, "--realtime", "--out", "r", "--json").json["episodes"]
    assert result["success"]
    assert result["missed_frames"] > result["ticks"] / 3
    assert cli("replay", "r", "--json").json["identical"]
