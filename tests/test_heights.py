"""Lifts, ledges and holes."""

import numpy as np
import pytest
from halls import shaft

import framebot
from framebot import Controls
from framebot.navigation.gaps import find_gaps
from framebot.navigation.routes import Errand, Search, Wish
from framebot.world.atlas import World
from framebot.world.floors import CELL, WEIGHT, Build
from framebot.world.levels import KnownLevel


def doom(tmp_path, **level):
    return framebot.make_game("doom", map=str(shaft(tmp_path / "shaft.wad", **level)), seconds=25, labels=False)


def test_a_lift_that_starts_while_a_wall_fills_the_view_is_followed_all_the_way(tmp_path):
    script = [(Controls(), 20), (Controls(use=True), 1), (Controls(), 35), (Controls(forward=1), 16), (Controls(), 140)]
    with doom(tmp_path, start=(590, -192, 0)) as game:
        perception = framebot.Perception(game.profile)
        perception.see(game.reset(0))
        for controls in (controls for controls, ticks in script for _ in range(ticks)):
            percepts = perception.see(game.step(controls), controls)
    assert percepts.height == pytest.approx(4.0, abs=0.5)


def test_a_deep_lift_is_left_before_it_sinks_again(tmp_path):
    with doom(tmp_path) as game:
        bot, frame = framebot.Bot(game.profile, "doom/general"), game.reset(0)
        while not game.finished:
            frame = game.step(bot.act(frame))
        assert game.truth().success and frame.time < 14


@pytest.mark.parametrize(("ledge", "reach", "found"), [(1.3, 1.7, True), (1.3, 0.0, False), (2.5, 1.7, False)])
def test_what_lies_on_a_ledge_is_reached_from_beside_it(ledge, reach, found):
    x, y = (axis.ravel() * CELL for axis in np.mgrid[-8:28, -8:8])
    floors, world = np.column_stack([x, y, ledge * (x > 4), 0 * x]), World(Build())
    KnownLevel(floors, np.zeros((0, 5)), np.zeros((0, 10)), np.zeros((0, 2))).lay_under(world.floors, 1)
    search = Search(world, (0.0, 0.0, 0.0), Wish(errands=[Errand((9, 9, 0.0)), Errand((4.7, 0, ledge), 0, 1, reach)]))
    assert search.advance()
    assert (route.goal if (route := search.route()) else None) == (1 if found else None)


def test_an_unmarked_lift_is_tried_where_higher_floor_lies_out_of_reach():
    x, y = (axis.ravel() * CELL for axis in np.mgrid[-8:28, -8:8])
    floors, world = np.column_stack([x, y, 2.0 * (x > 4), 0 * x]), World(Build(storey=np.inf))
    KnownLevel(floors, np.zeros((0, 5)), np.zeros((0, 10)), np.zeros((0, 2))).lay_under(world.floors, 1)
    world.floors.columns.floors[..., WEIGHT] *= 3
    search = Search(world, (0.0, 0.0, 0.0), Wish())
    assert search.advance()
    [lift] = find_gaps(world.floors.columns, search.reached)
    assert (lift.kind, lift.x, lift.z, abs(lift.facing)) == ("lift", pytest.approx(4.2, abs=0.2), 0, np.pi)
