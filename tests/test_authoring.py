import csv
import json
import re

import pytest
from helpers import CORNER, ROOT, Match, rule, write

from framebot.agent.lua.api import FUNCTIONS
from framebot.agent.rulebook import sources


def test_saving_adding_and_deleting_take_effect_and_keep_the_weights(tmp_path):
    match = Match(tmp_path, {"plans/a.lua": rule(body='Log("old")')}).run(30)
    learned = match.bot.brain.matrix.table()
    write(tmp_path, {"plans/a.lua": rule(body='Log("new") DoAction("wait", 1)')})
    assert match.run(30).reasons("log")[-1] == "new"
    assert match.bot.brain.matrix.table() == learned  # the new version has had no grade yet
    write(tmp_path, {"plans/b.lua": rule("Added", 'Log("added")')})
    (tmp_path / "plans/a.lua").unlink()
    assert set(match.run(45).reasons("log")[-10:]) == {"added"}


def test_a_broken_edit_is_shown_and_the_last_good_version_plays_on(tmp_path):
    match = Match(tmp_path, {"plans/a.lua": rule(body='Log("good")')}).run(2)
    write(tmp_path, {"plans/a.lua": rule(body="if then")})
    assert match.run(30).reasons("error") == ["plans/a.lua:4: unexpected symbol near 'then'"]
    assert match.decisions[-2].reason == "good" or match.decisions[-1].reason == "good"


def test_a_rule_set_aside_comes_back_when_edited(tmp_path):
    match = Match(tmp_path, {"plans/a.lua": rule(body="nothing()")}).run(20)
    assert match.events("Plan").count("start") == 3
    write(tmp_path, {"plans/a.lua": rule()})
    assert "success" in match.run(30).events("Plan")


def test_a_new_rule_set_says_how_to_run_it_in_its_own_game(cli):
    assert "run --rules a`" in cli("new", "a").out
    assert "run --game doom --rules b`" in cli("new", "b", "--from", "doom/general").out


def test_windows_files_and_editors_backups_change_nothing(tmp_path, cli):
    cli("new", "clean")
    cli("new", "messy")
    for path in (tmp_path / "messy").rglob("*.lua"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    write(tmp_path / "messy/plans", dict.fromkeys(("Explore.lua~", ".#Explore.lua", "#Explore.lua#", "a.lua.bak"), "?"))
    clean, messy = (cli("run", "--rules", name, "--seconds", 3, "--json").json for name in ("clean", "messy"))
    assert clean == messy


@pytest.mark.parametrize("name", sources.shipped())
def test_shipped_rule_sets_pass_check(cli, name):
    assert "no fault" in cli("check", name).out


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (rule(body="if"), "b.lua:4: unexpected symbol"),
        (rule().replace("priority", "priorty"), "b.lua:2: priority is missing; is 'priorty'"),
        (rule(priority='"high"'), "b.lua:2: priority must be a number"),
        (rule("First"), "duplicate rulename 'First'"),
        (rule(body='if false then Query("Helth") end'), "b.lua:4: unknown query 'Helth'; did you mean 'Health'?"),
        (rule(body='DoAction("explor")'), "did you mean 'explore'?"),
        (rule(body='DoAction("explore", { timout = 1 })'), "did you mean 'timeout'?"),
        (rule(post="if false then return 2 end return 1"), "b.lua:5: Post() must return a number from -1 to 1, not 2"),
        (rule(post='return Query("Health") > 0'), "not a boolean"),
        (rule(more='goals = "a"'), "b.lua:6: goals"),
    ],
)
def test_check_names_the_file_line_and_cause(cli, tmp_path, text, message):
    write(tmp_path / "set", {"plans/a.lua": rule("First"), "plans/b.lua": text})
    assert message in cli("check", "set", status=2).err
    assert message in cli("check", "set/plans/b.lua", status=2).err


def test_check_reads_maps_and_profiles(cli, tmp_path):
    write(tmp_path, {"good.txt": CORNER, "cut.txt": "S#G", "p.toml": "format = 9"})
    assert "no fault" in cli("check", "good.txt").out + cli("check", "arena").out
    assert "no way leads" in cli("check", "cut.txt", status=2).err
    assert "newer" in cli("check", "p.toml", status=2).err


def test_new_sets_up_editor_completion_and_never_overwrites(cli, tmp_path):
    cli("new", "mybot")
    assert all(f"function {name}(" in (tmp_path / "mybot/framebot.d.lua").read_text() for name in FUNCTIONS)
    assert json.loads((tmp_path / "mybot/.luarc.json").read_text())["runtime.version"] == "Lua 5.4"
    assert "already exists" in cli("new", "mybot", status=2).err


def test_the_reference_page_is_current(cli):
    assert cli("api").out == (ROOT / "docs/lua-api.md").read_text(encoding="utf-8")


def test_the_tutorials_examples_run(cli, tmp_path):
    page = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    cli("new", "mybot")
    files = dict(re.findall(r"`(mybot/\S+)`:\n\n```\w+\n(.*?)```", page, re.DOTALL))
    assert len(files) >= 3
    write(tmp_path, files)
    (tmp_path / "mybot/reflexes/PressOn.lua").unlink()
    cli("check", "mybot")
    assert f"{1 + sum(name.endswith('.toml') for name in files)} passed" in cli("test", "mybot").out


def test_a_trial_fails_when_the_outcome_differs(cli, tmp_path):
    write(
        tmp_path,
        {"idle/plans/a.lua": rule(), "idle/tests/t.toml": 'map = "crates"\nseconds = 1\nexpect.success = true'},
    )
    assert "success is False, not True" in cli("test", "idle", status=1).out


def test_compare_tells_which_set_is_better(cli, tmp_path):
    write(tmp_path, {"idle/plans/a.lua": rule(body='DoAction("wait", 99)'), "m.txt": "S...\n###.\n###G"})
    options = ("--map", "m.txt", "--episodes", 3, "--seconds", 8, "--csv", "c.csv", "--json")
    seconds = cli("compare", "idle", "goal", *options).json["measures"]["seconds"]
    assert seconds["low"] < seconds["difference"] < seconds["high"] < 0
    assert seconds["verdict"] == "B is better"
    assert [row["success_b"] for row in csv.DictReader((tmp_path / "c.csv").read_text().splitlines())] == ["1.0"] * 3
