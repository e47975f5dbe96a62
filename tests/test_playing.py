import math
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from helpers import CORNER, Match, arena, play, rule

import framebot
from framebot import maps
from framebot.contract.things import wrap
from framebot.lab.run.episode import control_values

NO_GAME = """
import sys, numpy as np, framebot
frames = np.load(sys.argv[1])
bot = framebot.Bot(framebot.Profile.load("arena"), seed=3)
for tick, (color, depth) in enumerate(zip(frames["color"], frames["depth"])):
    print(bot.act(framebot.Frame(color, depth, tick / 30)))
assert not [name for name in sys.modules if name.startswith(("framebot.games", "framebot.maps", "framebot.renderer"))]
"""


def test_the_bot_finds_the_goal_and_then_knows_the_way(renderer):
    with framebot.make_game(map="gen:8003", renderer=renderer) as game:
        bot = framebot.Bot(game.profile)
        assert play(game, bot).success
        assert not bot.percepts.recognised
        again = play(game, bot, seed=1)
    assert again.success
    assert bot.percepts.recognised
    assert bot.percepts.time < 1.5 * again.shortest_seconds


def test_a_level_is_recognised_from_elsewhere_and_not_taken_for_another():
    level, bot, path = maps.generate(8004), framebot.Bot(framebot.Profile.load("arena")), []
    frame = (game := arena(level.text, textures=5)).reset(0)
    while not game.finished:
        frame = game.step(bot.act(frame))
        path.append(game.truth().pose)
    bot.end_episode(frame)
    (x, y, _), rows = path[len(path) // 2], [list(row) for row in level.text.replace("S", ".").split()]
    rows[-1 - int(y // maps.level.CELL)][int(x // maps.level.CELL)] = "S"  # in a part that it has seen
    assert math.dist((x, y), path[0][:2]) > 10
    assert play(arena("\n".join(map("".join, rows)), textures=5), bot).success
    assert bot.percepts.recognised
    play(arena(maps.generate(8005).text, textures=5, seconds=20), bot)
    assert [known.visits for known in bot.brain.levels] == [1, 2]


def test_recorded_frames_give_the_same_controls_in_a_process_with_no_game(tmp_path):
    with framebot.make_game(map="gen:8000", seconds=10) as game:
        bot, frames, controls = framebot.Bot(game.profile, seed=3), [game.reset(0)], []
        while not game.finished:
            controls.append(bot.act(frames[-1]))
            frames.append(game.step(controls[-1]))
    np.savez(tmp_path / "f.npz", color=[f.color for f in frames[:-1]], depth=[f.depth for f in frames[:-1]])
    printed = subprocess.check_output([sys.executable, "-c", NO_GAME, tmp_path / "f.npz"], text=True)
    assert printed.splitlines() == list(map(str, controls))
    assert len({tuple(control_values(move)) for move in controls}) > 100


def test_blacked_out_frames_make_it_fail():
    with arena(CORNER, seconds=30) as game:
        assert play(game, framebot.Bot(game.profile)).success
        bot, frame = framebot.Bot(game.profile), game.reset(0)
        while not game.finished:
            frame = game.step(bot.act(replace(frame, color=frame.color * 0, depth=frame.depth * np.nan)))
        assert not game.truth().success


@pytest.mark.parametrize("name", ["foundry", "crates", "catacombs", "gallery", "pit", "hall"])
def test_the_bot_finishes_every_shipped_map(name):
    with framebot.make_game(map=name) as game:
        assert play(game, framebot.Bot(game.profile)).success


def test_the_bot_survives_and_fights():
    with framebot.make_game(map="pit", mode="survive", seconds=40) as game:
        truth = play(game, framebot.Bot(game.profile, "survive"))
    assert truth.success
    assert truth.kills >= 3


def test_the_bot_goes_round_a_prop_that_shields_its_enemy():
    with arena("S..P.S", mode="deathmatch", players=2, seconds=10) as game:
        truth = play(game, framebot.Bot(game.profile, "deathmatch"))
    assert truth.kills >= 1
    assert truth.ammo > 40, "of 60 rounds, eight kill; the rest would have hit the prop"


@pytest.mark.parametrize(("pursue", "follows"), [(0, False), (6, True)])
def test_a_fighter_pursues_round_a_corner_only_if_told_to(tmp_path, pursue, follows):
    text = "########\n#S....E#\n######.#\n######.#\n######.#\n########\n"
    body = f'Await("search") Await("fight", {{ range = 0, pursue = {pursue} }}) Await("wait", 9)'
    match = Match(tmp_path, {"plans/Plan.lua": rule(body=body)}, text, mode="deathmatch", players=2, opponents=0)
    game, frame, start = match.game, match.frame, match.game.truth().pose
    for tick in range(200):
        turn = max(min(wrap(-90 - game.truth(1).pose.yaw) / 20, 1), -1)
        frame = game.step_all({0: match.bot.act(frame), 1: framebot.Controls(float(tick > 60), turn=turn)})[0]
    assert (math.dist(start[:2], game.truth().pose[:2]) > 6) == follows


def test_a_scramble_turns_from_walls_until_it_runs_freely(tmp_path):
    files = {"plans/Plan.lua": rule(body='Log(select(2, Await("scramble")))')}
    assert Match(tmp_path, files, seconds=13).run(380).reasons("log")[0] == "free"
