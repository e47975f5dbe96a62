import math

import numpy as np
import pytest
from helpers import CORNER, arena

import framebot
from framebot import Controls


def drive(game, seed, ticks=60, peek=False):
    frame = game.reset(seed)
    for tick in range(ticks):
        frame = game.step(Controls(forward=1, turn=math.sin(tick / 9), fire=tick % 2 == 0))
        if peek:
            assert game.truth().objects is not None
    return frame, game.truth()


def test_a_seed_fixes_the_episode_and_reading_truth_changes_nothing():
    with framebot.make_game(map="gen:1") as game:
        (frame, truth), (again, same), (_, other) = drive(game, 1), drive(game, 1, peek=True), drive(game, 2)
    assert truth == same
    assert np.array_equal(frame.color, again.color)
    assert truth.pose != other.pose


def test_a_player_has_momentum_and_slips():
    with arena() as game:
        covered = []
        for seed in (0, 1):
            game.reset(seed)
            start = game.truth().pose
            for _ in range(20):
                game.step(Controls(forward=1))
            released = game.truth().pose
            for _ in range(20):
                game.step(Controls())
            assert math.dist(released[:2], game.truth().pose[:2]) > 0.3
            covered.append(math.dist(start[:2], released[:2]))
    assert abs(covered[0] - covered[1]) > 0.005


def test_walls_stop_a_player_and_let_one_slide():
    with arena("S........") as game:
        game.reset(0)
        for _ in range(60):
            game.step(Controls(forward=1, strafe=1))
        x, y, _ = game.truth().pose
    assert y == pytest.approx(1.7)
    assert x > 3


def test_monsters_kill_an_idle_player():
    with arena("S..E\n..EE", seconds=60) as game:
        game.reset(0)
        while not game.finished:
            game.step(Controls())
        assert (game.truth().ending, game.truth().deaths, game.truth().health) == ("died", 1, 0)
        with pytest.raises(RuntimeError, match="reset"):
            game.step(Controls())


def test_a_shot_monster_leaves_a_corpse():
    with arena("S....E") as game:
        game.reset(0)
        while not game.truth().kills:
            bearing = sum(seen.bearing for seen in game.truth().objects if seen.kind == "enemy")
            game.step(Controls(turn=bearing / 10, fire=True))
        assert "corpse" in [seen.kind for seen in game.truth().objects]
        assert game.truth().ammo < 60


def test_players_have_views_of_their_own_and_see_each_other():
    with arena("S....S", players=2) as game:
        game.reset(0)
        frames = game.step_all({0: Controls(), 1: Controls()})
        assert not np.array_equal(frames[0].color, frames[1].color)
        assert [seen.species for seen in game.truth(1).objects] == ["player"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"text": "S..", "mode": "goal"}, "needs a goal"), ({"mode": "gaol"}, "did you mean 'goal'"),
     ({"seconds": 0}, "seconds"), ({"size": (8, 8)}, "16 to 4096"), ({"renderer": "vulkan"}, "renderer")],
)  # fmt: skip
def test_options_that_cannot_be_used_are_refused(options, cause):
    with pytest.raises(framebot.InputError, match=cause):
        arena(**{"text": CORNER, **options})


@pytest.mark.parametrize("level", ["gen:3@61", "quest:3"])
def test_leaving_out_what_cannot_be_seen_changes_no_pixel(monkeypatch, level):
    from framebot.games.arena import view

    with framebot.make_game(map=level, size=(96, 72)) as game:
        game.reset(0)
        me = game.world.players[0]
        for thing in game.world.items[:40]:
            me.x, me.y, me.yaw = thing.x + 0.7, thing.y - 0.6, thing.x * thing.y
            with monkeypatch.context() as patch:
                patch.setattr(view, "_sight_box", lambda *_: (0, 0, 1e9, 1e9))
                whole = game.frame()
            assert (game.frame().color == whole.color).all()
