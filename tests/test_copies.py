import copy
import pickle

import gymnasium
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

import framebot

WAYS = [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))]


def go(game, bot, frame, ticks):
    sent = []
    for _ in range(ticks):
        sent.append(bot.act(frame))
        frame = game.step(sent[-1])
    return sent, game.truth(), frame


@pytest.mark.parametrize("duplicate", WAYS)
@pytest.mark.parametrize(("map", "mode"), [("quest:3", "goal"), ("citadel", "domination")])
def test_a_game_and_its_bot_go_on_alike_in_a_copy(duplicate, map, mode):
    game = framebot.make_game(map=map, mode=mode, size=(160, 120))
    *_, frame = go(game, bot := framebot.Bot(game.profile, mode), game.reset(0), 60)
    twins = duplicate((game, bot))
    sent, truth, _ = go(game, bot, frame, 60)
    assert go(*twins, frame, 60)[:2] == (sent, truth) and len(set(sent)) > 10


@pytest.mark.parametrize("duplicate", WAYS)
def test_a_bot_that_has_walked_far_can_be_copied(duplicate):
    bot = framebot.Bot(framebot.Profile.load("arena"))
    for x in range(3000):
        bot.perception.world.tiles.visit(x, 0, 0.0)
    tiles = duplicate(bot).perception.world.tiles
    assert [tile and tile.x for tile in tiles.neighbours(tiles.tiles[1500])] == [None, 1501, None, 1499]


@pytest.mark.parametrize("duplicate", WAYS)
def test_an_environment_goes_on_alike_in_a_copy(duplicate, renderer):
    env = gymnasium.make("framebot/Arena-v0", mode="deathmatch", size=(32, 24), renderer=renderer)
    env.reset(seed=1), env.step([1, 0, 1, 0, 0])
    views = [[each.step([1, 1, 3, 1, 0])[0]["color"] for _ in range(20)] for each in (duplicate(env), env)]
    assert (views[0][-1] == views[1][-1]).all() and (views[0][0] != views[0][-1]).any()


def test_matches_pass_pettingzoos_own_tests():
    def make():
        return framebot.parallel_env(size=(32, 24), seconds=1)

    parallel_api_test(make(), 50), parallel_seed_test(make, 10)
    assert [info["side"] for info in make().reset()[1].values()] == [0, 1, 0, 1]
