import math
import random

import pytest
from helpers import arena, rule, write
from hypothesis import given
from hypothesis import strategies as st

import framebot
from framebot.agent.beliefs.radio import MAX_BYTES
from framebot.games.arena.combat import hurt
from framebot.world.geometry import inverse, placed
from framebot.world.landmarks import align

HALL = "##########\n#S....H.D#\n#......W.#\n#S...A.DM#\n#.......D#\n##########"
JOINT = rule("Joint", 'Log(Role()) DoAction("wait", 3)', more="function When() return #Mates() > 0 end")
FILES = {"plans/a.lua": rule("Alone", 'DoAction("wait", 0.5)'), "team/b.lua": JOINT}


class Pair:
    def __init__(self, folder, files, loss=0.0, teams=(0, 0)):
        self.game = arena(HALL, mode="domination", players=len(teams), teams=teams)
        radio = framebot.Radio(loss)
        self.bots = [framebot.Bot(self.game.profile, write(folder, files), seed=n, radio=radio) for n in range(2)]
        self.game.reset(0)
        self.frames, self.decisions = {seat: self.game.frame(seat) for seat in range(2)}, ([], [])

    def run(self, ticks):
        for _ in range(ticks):
            self.frames = self.game.step_all({seat: bot.act(self.frames[seat]) for seat, bot in enumerate(self.bots)})
            for decisions, bot in zip(self.decisions, self.bots, strict=True):
                decisions += bot.decisions
        return self

    def events(self, seat, name):
        return [(decision.event, decision.reason) for decision in self.decisions[seat] if decision.rule == name]


def test_messages_are_short_rate_limited_and_heard_on_a_later_frame():
    radio = framebot.Radio()
    one, other = radio.join(), radio.join()
    sent = [one.send(0, b"x" * (MAX_BYTES + 1)), one.send(0, b"a"), one.send(0.1, b"b"), one.send(0.25, b"c")]
    assert sent == [False, True, False, True]
    assert (other.receive(0), other.receive(0.25), one.receive(9)) == ([], [(0, b"a")], [])


@given(st.integers(0, 10**6), st.floats(-math.pi, math.pi))
def test_maps_are_aligned_by_the_landmarks_they_share(seed, angle):
    rng, true = random.Random(seed), (7.0, -3.0, angle)
    things = [(rng.choice("abc"), rng.uniform(0, 40), rng.uniform(0, 40)) for _ in range(16)]
    theirs = [(kind, *placed(inverse(true), x + rng.gauss(0, 0.03), y)) for kind, x, y in things[:12]]
    assert math.dist(placed(align(theirs, things[4:]), 20, 20), placed(true, 20, 20)) < 0.3
    assert align(theirs[:3], things) is None


def test_mates_place_each_other_and_hear_claims(tmp_path):
    pair = Pair(tmp_path, {"plans/a.lua": rule(body='Claim(Recall("weapon")[1]) DoAction("wait", 0.2)')}).run(45)
    bot = pair.bots[0]
    [mate], [weapon] = bot.body.knowledge.social.describe(bot.percepts), bot.body.knowledge.mental.recall("weapon")
    assert mate["distance"] == pytest.approx(4, abs=0.3)
    assert (mate["claim"]["x"], mate["claim"]["y"]) == pytest.approx((weapon["x"], weapon["y"]), abs=0.3)


def test_what_one_mate_sees_the_other_recalls(tmp_path):
    pair = Pair(tmp_path, {"plans/a.lua": rule()}, teams=(0, 0, 1))
    world = pair.game.world
    world.place(world.players[2], 3, 3)  # in the wall, out of sight
    pair.run(30)
    while abs(pair.bots[0].percepts.pose.yaw) < 170:
        turn = framebot.Controls(turn=1)
        pair.frames = pair.game.step_all(
            {0: pair.bots[0].act(pair.frames[0], turn), 1: pair.bots[1].act(pair.frames[1])}
        )
    world.place(foe := world.players[2], 12, 9)
    foe.vx = foe.vy = 0
    pair.run(20)
    me, [enemy] = world.players[0], pair.bots[0].body.knowledge.mental.recall("enemy")
    assert not pair.bots[0].body.knowledge.world.now.enemies
    assert enemy["distance"] == pytest.approx(math.hypot(foe.x - me.x, foe.y - me.y), abs=0.5)


@pytest.mark.parametrize("loss", [0, 0.4])
def test_a_joint_plan_is_agreed_with_different_roles_and_graded(tmp_path, loss):
    pair = Pair(tmp_path, FILES, loss).run(300)
    assert {next(reason for event, reason in pair.events(seat, "Joint") if event == "log") for seat in range(2)} == {
        "1",
        "2",
    }
    assert all(("success", "Post()") in pair.events(seat, "Joint") for seat in range(2))


def test_with_every_message_lost_each_plays_alone(tmp_path):
    pair = Pair(tmp_path, FILES, loss=1).run(60)
    assert (pair.events(0, "Joint"), pair.events(0, "Alone").count(("success", "Post()"))) == ([], 3)


def test_a_dead_mate_stalls_no_one(tmp_path):
    pair = Pair(tmp_path, FILES).run(30)
    mate = pair.game.world.players[1]
    hurt(pair.game.world, mate, 999, 0.0, mate)
    assert pair.run(15).events(0, "Joint")[-1][0] == "cut"
    assert pair.bots[0].intention.rule.name == "Alone"


def test_a_match_of_four_framebots_replays_from_its_recording_alone(cli, tmp_path):
    cli("new", "theirs", "--from", "domination")
    words = (
        "--mode",
        "domination",
        "--team",
        2,
        "--opponent",
        "theirs",
        "--episodes",
        1,
        "--seconds",
        5,
        "--loss",
        0.2,
    )
    [game] = cli("run", *words, "--out", "r", "--json").json["episodes"]
    (tmp_path / "theirs").rename(tmp_path / "moved")
    assert game["opponent_score"] is not None
    assert cli("replay", "r", "--json").json["identical"]
