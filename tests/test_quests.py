"""Heights, doors, keys, switches, lifts, teleports and harmful floor: in the arena, and in the bot's map."""

import math

import numpy as np
import pytest
from helpers import Match, arena, play, rule, write

import framebot
from framebot import Controls, maps
from framebot.lab.bench.degrade import rough_depth
from framebot.maps.shortest import shortest_walk
from framebot.world.geometry import submap_of

HURDLES = {
    "door": "S..+..G",
    "key": "K...S..X..G",
    "red key": "..K\n.##\n...\n##S..X.G\n[pairs]\n..R\n.\n.\n.....R",
    "switch": "!...S..=..G",
    "stairs": "S.....G\n[heights]\n0012333",
    "drop": "S.....G\n[heights]\n7770000",
    "lift": "S..^..G\n[heights]\n0007777",
    "teleport": "S..T#T..G",
}


def run_on(text, ticks, **controls):
    """With the player put to face east."""
    with arena(text) as game:
        game.reset(0)
        for _ in range(ticks):
            if not game.finished:
                game.step(Controls(turn=-game.truth().pose.yaw / 7, **controls))
        return game.truth()


@pytest.mark.parametrize(
    ("text", "use", "passes"),
    [
        ("S.+.G", False, False),
        ("S.+.G", True, True),
        ("S.X.G#K", True, False),
        ("SKX.G", True, True),
        ("S.=.G!", True, False),
        ("S...G\n[heights]\n00123", False, True),
        ("S...G\n[heights]\n00222", False, False),
        ("S...G\n[heights]\n99000", False, True),
        ("S.^.G\n[heights]\n00777", False, False),
        ("S.^.G\n[heights]\n00777", True, True),
        ("S.T#T.G", False, True),
    ],
)
def test_what_lets_a_player_pass(text, use, passes):
    assert run_on(text, 300, forward=1, use=use).success == passes


def test_harmful_floor_hurts():
    assert run_on("S~~~~G", 90, forward=1).health < run_on("S....G", 90, forward=1).health


@pytest.mark.parametrize("seed", range(8))
def test_a_quest_can_be_finished_and_survives_its_own_text(seed):
    level = maps.load(f"quest:{seed}")
    assert shortest_walk(level, level.find("S")[0], level.find("G"))
    assert not level.flat
    assert maps.parse(level.text.replace("\n", "  \r\n\r\n").lower(), level.name) == level


@pytest.mark.parametrize("hurdle", HURDLES)
def test_the_goal_rules_get_past(hurdle):
    with arena(HURDLES[hurdle], seconds=45) as game:
        assert play(game, framebot.Bot(game.profile)).success


def test_the_goal_rules_finish_a_quest_and_know_it_the_next_time(cli):
    options = ("run", "--map", "quest:8000", "--episodes", 1, "--brain", "b.npz", "--json")
    assert cli(*options).json["episodes"][0]["success"]
    assert cli(*options, "--seconds", 12).json["episodes"][0]["recognised"]


def test_harmful_floor_is_gone_round():
    with arena("..........\n..........\nS..~~~~..G\n...~~~~...", seconds=20) as game:
        truth = play(game, framebot.Bot(game.profile))
    assert truth.success
    assert truth.health >= 95 > run_on("S..~~~~..G", 150, forward=1).health  # it may graze the rim


def test_a_locked_door_is_pushed_before_it_is_given_up_and_again_after_the_key(tmp_path):
    body = """
      Await("search", "door") Await("wait", 1)
      Log(select(2, Await("operate", "door")), Recall("door")[1].tries, Recall("door")[1].species)
      Await("search", "key") Await("wait", 0.5) Await("collect", "key")
      Log(Query("Keys").blue, select(2, Await("open_door")))
      Await("wait", 99)"""
    match = Match(tmp_path, {"plans/Plan.lua": rule(body=body)}, "K..S..X..").run(600)
    assert [line.split() for line in match.reasons("log")] == [["solid", "1", "blue"], ["true", "opened"]]


def test_a_key_that_cannot_be_reached_is_not_marked_gone(tmp_path):
    body = 'Await("search", "key") Await("wait", 1) Await("collect", "key", { timeout = 8 }) Log(#Recall("key"))'
    match = Match(tmp_path, {"plans/Plan.lua": rule(body=body)}, "S..CK").run(400)
    assert match.reasons("log")[0] == "1"


def test_a_teleport_starts_a_submap_which_is_merged_when_the_place_is_known():
    text = "S......2..\n.T.........\n..3..#....T\n......4...\n5....6....."
    with arena(text, seconds=40) as game:
        bot, frame, submaps = framebot.Bot(game.profile), game.reset(0), set()
        while not game.finished:
            frame = game.step(bot.act(frame))
            submaps.add(submap_of(*bot.percepts.pose[:2]))
    world = bot.perception.world
    assert len(submaps) > 1
    assert world.shifts
    assert any(submap_of(*link.start[:2]) == submap_of(*link.end[:2]) for link in world.stored_links)


def test_a_lift_raises_the_bot_and_drags_it_nowhere():
    with arena(HURDLES["lift"], seconds=30) as game:
        bot, frame = framebot.Bot(game.profile), game.reset(0)
        start = game.truth().pose
        while not game.finished:
            here, frame = game.truth().pose, game.step(bot.act(frame))
    assert bot.percepts.height == pytest.approx(2.1, abs=0.3)
    assert math.hypot(*bot.percepts.pose[:2]) == pytest.approx(math.dist(start[:2], here[:2]), abs=0.2)


def test_a_scrolling_wall_does_not_drag_a_bot_that_stands_before_it():
    perception, rng = framebot.Perception(framebot.Profile.load("arena")), np.random.default_rng(0)
    wall = np.repeat(np.repeat(rng.integers(40, 200, (30, 40, 3), np.uint8), 8, 0), 8, 1)
    for tick in range(90):
        frame = framebot.Frame(np.roll(wall, 2 * tick, axis=1), np.full((240, 320), 1.2, np.float32), tick / 30)
        pose = perception.see(frame, Controls()).pose
    assert math.hypot(*pose[:2]) < 0.15


def test_the_goal_is_found_on_rough_depth():
    with framebot.make_game(map="crates") as game:
        bot, frame = framebot.Bot(game.profile), game.reset(0)
        start = game.truth().pose
        while not game.finished:
            here, frame = game.truth().pose, game.step(bot.act(rough_depth(frame)))
        assert game.truth().success
    assert math.hypot(*bot.percepts.pose[:2]) == pytest.approx(math.dist(start[:2], here[:2]), abs=0.5)


def test_a_set_takes_common_rules_by_name_and_its_own_file_wins(cli, tmp_path):
    listing = "\ufeff# shared\r\nReflexes/unstick.lua  \r\n\r\nreflexes/LookBehind.lua\r\n"
    files = {"plans/Plan.lua": rule(), "common.txt": listing, "reflexes/LookBehind.lua": rule("Own", ruletype=1)}
    bot = framebot.Bot(framebot.Profile.load("arena"), write(tmp_path / "set", files))
    assert {rule.name for rule in bot.book.rules.values()} == {"Plan", "Own", "Unstick"}
    write(tmp_path / "set", {"common.txt": "reflexes/Unstik.lua"})
    assert "did you mean 'reflexes/Unstick.lua'" in cli("check", "set", "--json", status=2).json["faults"][0]
