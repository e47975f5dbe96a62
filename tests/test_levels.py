"""Whole Doom levels."""

import json
from pathlib import Path

import omg
import pytest
from halls import hall

import framebot
from framebot import Controls
from framebot.agent.beliefs.arms import Arms
from framebot.games.doom import wads


def save(path, level="MAP01", game=2, change=lambda editor: None):
    editor, wad = wads.Wad(wads.freedoom(game)).level(level), omg.WAD()
    change(editor)
    wad.maps[level] = editor.to_lumps()
    wad.to_file(str(path))
    return path


def without_start(editor):
    editor.things = [thing for thing in editor.things if thing.type != 1]


def with_strange_walls(editor):
    for number, side in enumerate(editor.sidedefs):
        side.tx_mid = f"NOSUCH{number % 50}"


def test_the_general_rules_finish_a_level_and_the_report_says_how(cli, tmp_path):
    options = ("--map", hall(tmp_path / "hall.wad"), "--episodes", 1, "--seconds", 40, "--out", "r", "--json")
    [episode] = cli("run", "--game", "doom", *options).json["episodes"]
    assert (episode["success"], episode["ending"]) == (True, "finished")
    assert episode["kills"] > 0
    assert all(words in Path("r/report.html").read_text() for words in ("own maps", "Advance: door", "Fight: fight"))


def test_the_experiment_tabulates_a_folder_of_levels(cli, tmp_path):
    (tmp_path / "levels").mkdir()
    save(tmp_path / "levels/One.WAD")
    shown = cli("experiment", "exits", "--map", "levels", "--seconds", 3, "--workers", 1).out
    [level] = json.loads(Path("results/exits.json").read_text())["levels"]
    assert "0 of 1 finished" in shown
    assert sum(level["spent"].values()) == pytest.approx(3, abs=0.1)


@pytest.mark.parametrize(
    ("make", "spec", "cause"),
    [
        (lambda path: path.write_text("<html>Not found</html>"), "x.wad", "not a WAD"),
        (lambda path: path.write_bytes(save(path).read_bytes()[:5000]), "x.wad", "x.wad"),
        (save, "x.wad:map02", "MAP01"),
        (lambda path: save(path, change=without_start), "x.wad", "start"),
        (lambda path: save(path, change=with_strange_walls), "x.wad", "--iwad"),
        (lambda path: path.write_text("<html>"), "x.cfg", "not a WAD"),
    ],
)
def test_a_level_that_cannot_be_played_is_refused_with_its_cause(cli, tmp_path, make, spec, cause):
    make(tmp_path / "x.wad")
    (tmp_path / "x.cfg").write_text("doom_scenario_path = x.wad\navailable_buttons = { ATTACK }")
    assert cause in cli("run", "--game", "doom", "--map", spec, "--seconds", 1, status=2).err


def test_a_users_own_game_file_is_played(cli, tmp_path):
    options = ("--map", save(tmp_path / "e.wad", "E1M1", 1), "--iwad", wads.freedoom(1), "--episodes", 1, "--json")
    assert cli("run", "--game", "doom", "--seconds", 1, *options).json["episodes"][0]["ticks"] == 35


def test_the_status_bar_tells_keys_weapons_and_rounds_and_they_imply_the_weapon_in_hand():
    with framebot.make_game("doom", map="freedoom2:map01", labels=False) as game:
        perception, arms = framebot.Perception(game.profile), Arms(game.profile.weapons)
        arms.revise(perception.see(game.reset(0)), Controls())
        assert arms.in_hand == 2
        game.engine.call("command", "give Shotgun", "give RedSkull", "give Cell 37")
        game.hold(Controls(), 5)
        arms.revise(percepts := perception.see(game.hold(Controls(weapon=3), 50)), Controls())
    assert (percepts.keys, percepts.weapons, arms.in_hand) == ({"red"}, {3}, 3)
    assert percepts.rounds == {"bullets": 50, "shells": 8, "rockets": 0, "cells": 37}


def test_a_death_starts_the_level_again_and_the_bot_knows_it():
    with framebot.make_game("doom", map="freedoom2:map01", seconds=20, labels=False) as game:
        bot, frame = framebot.Bot(game.profile, "doom/general"), game.reset(0)
        while not game.finished:
            if order := {340: "take health 30", 350: "kill"}.get(round(frame.time * 35)):
                game.engine.call("command", order)
            frame = game.step(bot.act(frame))
        assert (game.truth().deaths, frame.time) == (1, 20)
    assert bot.percepts.recognised


def test_a_campaign_keeps_weapons_and_health(tmp_path):
    def all_exits(editor):
        for line in editor.linedefs:
            line.action = 52 if line.two_sided else 0

    wad = omg.WAD(str(save(tmp_path / "two.wad", change=all_exits)))
    wad.maps["MAP02"] = wads.Wad(wads.freedoom(2)).level("MAP02").to_lumps()
    wad.to_file(str(tmp_path / "two.wad"))
    with framebot.make_game("doom", map=f"{tmp_path}/two.wad:map01..map02", seconds=20, labels=False) as game:
        game.reset(0)
        game.engine.call("command", "give Shotgun", "take health 23")
        while not game.finished:
            game.step(Controls(forward=1))
        assert game.truth().success
        game.reset(1)
        percepts = framebot.Perception(game.profile).see(game.hold(Controls(), 3))
        assert (game.place.endswith("map02"), percepts.health, percepts.weapons) == (True, 77, {3})


def test_the_sight_experiment_scores_things_and_fixtures(cli):
    cli("experiment", "sight", "--map", "freedoom2:map01", "--episodes", 2, "--workers", 1)
    scores = json.loads(Path("results/sight.json").read_text())["scores"]
    assert scores["monsters"]["precision"] > 80
    assert scores["monsters"]["recall"] > 55
    assert scores["door"]["count"] > 0
