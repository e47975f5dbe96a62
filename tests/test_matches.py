import math

import pytest
from helpers import arena, play

import framebot
from framebot import Controls
from framebot.games.arena import tuning
from framebot.games.arena.combat import hurt
from framebot.lab.bench import perception as bench
from framebot.lab.parallel import quietly
from framebot.lab.run.settings import Settings

FACING = "S....S"


def duel(text=FACING, mode="deathmatch", **options):
    game = arena(text, mode=mode, players=2, **options)
    game.reset(0)
    return game


def shoot(game, ticks, **controls):
    """Player 0 turns to the other and fires."""
    for _ in range(ticks):
        bearing = sum(seen.bearing for seen in game.truth().objects if seen.kind in ("enemy", "mate"))
        game.step_all({0: Controls(turn=bearing / 7, fire=abs(bearing) < 1, **controls)})


def put(game, seat, thing):
    game.world.place(game.world.players[seat], thing.x, thing.y)
    game.step_all({})


def test_a_point_scores_for_whoever_touched_it_last():
    game = duel("S.D.D.D.S", "domination")
    put(game, 0, game.world.points[0])
    game.hold(Controls(), 149)
    assert (game.truth().score, game.truth().opponent_score) == (1, 0)
    put(game, 1, game.world.points[0])
    assert game.truth().board["held"] == 1, "two sides on a point leave it as it is"
    put(game, 0, game.world.points[1])
    assert (game.truth(1).board["held"], game.truth(1).board["rival_held"]) == (1, 1)


def test_a_killed_player_drops_a_weapon_and_comes_back():
    game = duel()
    while not game.truth().kills:
        shoot(game, 1)
    assert (game.truth().score, game.truth(1).deaths, game.truth(1).health) == (1, 1, 0)
    assert "dropped" in [seen.species for seen in game.truth().objects]
    game.hold(Controls(), 90)
    assert (game.truth(1).health, game.finished) == (100, False)


def test_in_a_sparring_bout_a_kill_scores_and_no_one_falls():
    game = duel(mode="spar")
    while not game.truth().kills:
        shoot(game, 1)
    assert (game.truth().score, game.truth(1).deaths, game.truth(1).health) == (1, 0, 100)


def test_team_mates_look_different_and_cannot_hurt_each_other():
    game = duel(teams=(0, 0))
    shoot(game, 60)
    assert [seen.kind for seen in game.truth().objects] == ["mate"]
    assert game.truth(1).health == 100 > game.truth().ammo


def test_a_weapon_is_taken_in_hand_and_returns_as_the_other_tier():
    game = duel("S.W.S")
    put(game, 0, game.world.items[0])
    assert game.truth().board["weapon"] == tuning.REPEATER
    game.hold(Controls(), 601)
    game.step(Controls(weapon=tuning.LAUNCHER))
    assert game.truth().board["weapon"] == tuning.LAUNCHER


def test_the_power_up_doubles_damage_and_the_shield_halves_it_from_the_front():
    game = duel("S.U.S")
    mine, theirs = game.world.players
    put(game, 0, game.world.items[0])
    game.step_all({1: Controls(weapon=tuning.SHIELD)})
    for direction, health in ((theirs.yaw, 80), (theirs.yaw + math.pi, 70)):
        hurt(game.world, theirs, 10, direction, mine)
        assert theirs.health == health


@pytest.mark.parametrize(("slot", "dead", "score"), [(tuning.JUDGE_HUMAN, 1, 10), (tuning.JUDGE_BOT, 0, -10)])
def test_a_verdict_kills_whoever_it_proves_wrong_and_counts_once(slot, dead, score):
    game = duel(mode="judge", people=[1])
    shoot(game, 300, weapon=slot)
    assert game.truth().verdicts == ((0, 1, slot == tuning.JUDGE_HUMAN),)
    assert (game.truth().score, game.truth(dead).deaths, game.truth(1 - dead).deaths) == (score, 1, 0)


@pytest.mark.parametrize("skill", [2, 3])
def test_each_skill_beats_the_one_below(skill):
    options = {"players": 0, "opponents": 2, "skill": (skill, skill - 1), "size": (16, 16), "seconds": 400}
    with framebot.make_game(map="duel", mode="deathmatch", **options) as game:
        while not game.finished:
            game.step_all({})
        assert game.truth().kills > 1.3 * game.truth().deaths > 0


@pytest.mark.parametrize("name", ["citadel", "foundry", "gen:8000"])
def test_the_opponent_takes_every_point_from_an_idle_player(name):
    with framebot.make_game(map=name, mode="domination", size=(16, 16)) as game:
        game.hold(Controls(), 45 * 30)
        assert game.truth().board["rival_held"] == 3


def test_an_undefended_base_is_lost():
    with framebot.make_game(mode="defend", size=(16, 16)) as game:
        game.hold(Controls(), 360)
        assert (game.truth().ending, game.truth().success, game.truth().score) == ("base lost", False, 0)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"mode": "domination"}, r"three points \(D\), and the map has none"),
        ({"mode": "deathmatch", "skill": 4}, "skill"),
        ({"mode": "deathmatch", "style": "gaurd"}, "did you mean 'guard'"),
        ({"mode": "deathmatch", "opponents": 2, "style": ["guard"]}, "one for each"),
        ({"opponents": 1}, "modes"),
        ({"mode": "deathmatch", "teams": (0,)}, "teams"),
        ({"mode": "defend"}, "a base"),
    ],
)
def test_a_match_that_cannot_be_played_is_refused(options, cause):
    with pytest.raises(framebot.InputError, match=cause):
        arena(FACING, **options)


def test_the_scoreboard_points_and_mates_are_seen():
    settings = Settings(map="gen:8001", mode="domination", team=2, episodes=1, seconds=40)
    scores = bench.on_game(settings, False, quietly).summary()["accuracy"]
    assert (scores["hud"]["right"], scores["hud"]["count"]) == (1, 1200 * 9)
    assert min(scores["points"]["precision"], scores["points"]["recall"]) > 0.9
    assert scores["pose"]["drift"] < 0.01


def test_after_a_death_the_bot_finds_its_points_again():
    with framebot.make_game(mode="domination", opponents=0) as game:
        bot, frame = framebot.Bot(game.profile, "domination"), game.reset(0)
        while bot.percepts.held != 3:
            frame = game.step(bot.act(frame))
        me = game.world.players[0]
        hurt(game.world, me, 999, 0.0, me)
        for _ in range(12 * 30):
            frame = game.step(bot.act(frame))
        assert game.truth().deaths == 1
        assert [point["species"] for point in bot.body.knowledge.mental.recall("point")] == ["ours"] * 3


def test_the_bot_outfights_skill_2():
    with framebot.make_game(mode="deathmatch", seconds=60) as game:
        truth = play(game, framebot.Bot(game.profile, "deathmatch"))
    assert truth.kills >= max(2 * truth.deaths, 2)
