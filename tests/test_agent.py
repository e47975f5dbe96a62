import math
import random

import pytest
from helpers import Match, rule
from hypothesis import given
from hypothesis import strategies as st

import framebot
from framebot.agent.learning import matrix
from framebot.agent.rulebook.rule import parse_goals
from framebot.agent.skills import SKILLS
from framebot.vision.percepts import CUSTOM

ONE_SITUATION = {"situations.lua": "situations = {}"}


def logs(tmp_path, body, ticks=150, **options):
    """What a plan logs in its first run."""
    files = {"plans/a.lua": rule(body=body + ' Await("wait", 100)')}
    match = Match(tmp_path, files, **options).run(ticks)
    assert match.reasons("error") == []
    return match.reasons("log")


def test_plans_are_drawn_by_weight_to_the_power_k():
    rng = random.Random(0)
    draws = [matrix.draw({"a": 1, "b": 2}, rng)[0] for _ in range(4000)]
    assert draws.count("b") / 4000 == pytest.approx(2**matrix.K / (1 + 2**matrix.K), abs=0.02)


def test_a_punished_plan_recovers():
    weights = matrix.WeightMatrix({"a": 1.0})
    for grade in [-1] * 500 + [1] * 12:
        weights.reinforce("s", "a", grade)
    assert weights.weight("s", "a") > 1 == weights.weight("new", "a")


def test_post_teaches_the_matrix(tmp_path):
    files = {"plans/a.lua": rule("Good"), "plans/b.lua": rule("Bad", post="return -1", priority=3)} | ONE_SITUATION
    match = Match(tmp_path, files).run(200)
    weights = match.bot.brain.matrix.table()["any"]
    assert weights["Good"] == matrix.MOST > 1 > weights["Bad"]


def test_a_situation_is_keyed_by_names_and_bins_whatever_their_order(tmp_path):
    health, side = '{ name = "hp", query = "Health", bins = { 30, 60 } }', '{ query = "East" }'
    for n, percepts in enumerate((f"{health}, {side}", f"{side}, {health}")):
        files = {"plans/a.lua": rule(), "situations.lua": f"situations = {{ {percepts} }}"}
        assert list(Match(tmp_path / str(n), files).run(3).bot.brain.matrix.columns) == ["East=unknown, hp>=60"]


def test_a_reflex_suspends_a_plan_which_then_resumes(tmp_path):
    reflex = rule(
        "Jolt",
        'state.done = true DoAction("wait", 0.2)',
        ruletype=1,
        more='function When() return Query("Time") > 0.1 and not state.done end',
    )
    match = Match(tmp_path, {"plans/a.lua": rule(body='DoAction("wait", 1)'), "reflexes/b.lua": reflex}).run(32)
    assert match.events("Plan")[:5] == ["start", "suspend", "resume", "action", "success"]


def test_a_plan_whose_when_turned_false_is_cut_and_not_graded(tmp_path):
    plan = rule(body='DoAction("wait", 5)', more='function When() return Query("Time") < 0.2 end')
    reflex = rule("Jolt", 'if Query("Time") > 0.1 and Query("Time") < 0.3 then DoAction("wait", 0.3) end', ruletype=1)
    match = Match(tmp_path, {"plans/a.lua": plan, "reflexes/b.lua": reflex}).run(30)
    assert match.events("Plan") == ["start", "suspend", "cut"]


def test_a_team_rule_takes_over_from_local_planning(tmp_path):
    team = rule("Team", 'DoAction("wait", 5)', more='function When() return Query("Time") > 0.1 end')
    match = Match(tmp_path, {"plans/a.lua": rule(body='DoAction("wait", 5)'), "team/b.lua": team}).run(10)
    assert (match.events("Plan"), match.bot.intention.rule.name) == (["start", "cut"], "Team")


def test_a_plan_during_which_the_bot_dies_fails(tmp_path):
    match = Match(tmp_path, {"plans/a.lua": rule(body='DoAction("wait", 999)')}, "S.EE", health=5).run(900)
    match.bot.end_episode(match.frame)
    assert [(d.event, d.reason) for d in match.bot.decisions] == [("failure", "died")]


def test_steps_are_measured_by_sight(tmp_path):
    body = """for _ = 1, 10 do DoAction("moveforward") end for _ = 1, 18 do DoAction("rotateleft") end Await("wait")
              Log(Query("X"), Query("Y"), Query("Yaw"), Query("Position"), GetNeighbourInfo(0)[1], Query("West"))"""
    x, y, yaw, *rest = logs(tmp_path, body)[0].split()
    assert (float(x), float(y), float(yaw)) == pytest.approx((1, 0, 90), abs=0.5)
    assert math.dist((float(x), float(y)), (1, 0)) < 0.05
    assert rest == ["1", "1", "floor"]


def test_await_reports_how_an_action_ended(tmp_path):
    body = 'Log(Await("wait", 5, { timeout = 0.1 })) Log(Await("movebackward", 30)) Log(Await("goto", "goal"))'
    assert logs(tmp_path, body) == ["false timeout", "false blocked", "false no target"]


def test_things_are_seen_then_recalled_with_their_route(tmp_path):
    body = """Await("wait", 0.5) Log(#Seen("health")) Await("turn", 180) Await("wait", 1)
              local kit = Recall("health")[1]
              Log(#Seen("health"), math.floor(kit.route / 2 + 0.5), kit.age > 1, QueryPast("Yaw", 60) == 0)
              Log(Await("collect", kit)) Log(Query("Health"), QueryPast("Health"))"""
    assert logs(tmp_path, body, 300, text="S..H.", health=50) == ["1", "0 3 true true", "true collected", "75 50"]


def test_subgoals_helpers_goals_and_state(tmp_path):
    files = {
        "lib/sums.lua": "return { twice = function(n) return 2 * n end }",
        "plans/sub.lua": rule("Sub", 'Log("sub")', "return -1", ruletype=1),
        "plans/a.lua": rule(
            body='state.n = (state.n or 0) + 1 a = a + 1 Log(require("sums").twice(state.n), a, Await("Sub"))',
            more='goals = "a=10"',
        ),
    }
    assert Match(tmp_path, files).run(6).reasons("log")[:4] == [
        "sub",
        "2 11 false failure",
        "sub",
        "4 11 false failure",
    ]


def test_chance_follows_the_seed_and_stays_varied(tmp_path):
    files = {"plans/a.lua": rule(body="math.randomseed(os.time()) Log(math.random(1000.5))")}
    first, again, other = (Match(tmp_path, files, seed=seed).run(10).reasons("log") for seed in (1, 1, 2))
    assert first == again != other
    assert len(set(first)) > 5


def test_users_register_skills_and_perceptions(tmp_path, monkeypatch):
    for table, name in ((SKILLS, "hop"), (CUSTOM, "Width")):
        monkeypatch.setitem(table, name, None)

    @framebot.skill()
    def hop(body, times, *, high=False):
        for _ in range(times):
            yield framebot.Controls(jump=True)
        return high, f"health {body.percepts.health}"

    framebot.perception("Width")(lambda frame, percepts: frame.depth.shape[1])
    assert logs(tmp_path, 'Log(Query("Width"), Await("hop", 2, { high = true }))', 5) == ["320 true health 100"]


@given(st.dictionaries(st.from_regex(r"g[a-z0-9_]{0,5}", fullmatch=True), st.integers(-(10**9), 10**9) | st.booleans()))
def test_goals_survive_a_round_trip(goals):
    assert parse_goals(" , ".join(f"{name} = {value}" for name, value in goals.items())) == goals


@given(st.text('ab1=,.-e "²') | st.text())
def test_any_goals_string_is_read_or_refused(text):
    try:
        assert all(name.isidentifier() for name in parse_goals(text))
    except ValueError as error:
        assert "name" in str(error)
