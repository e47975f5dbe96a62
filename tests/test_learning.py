import random
from collections import Counter

import pytest
from helpers import Match, arena, play, rule, write

import framebot
from framebot import Brain
from framebot.agent.learning.evidence import Run
from framebot.agent.learning.lessons import lessons
from framebot.agent.learning.matrix import WeightMatrix
from framebot.agent.rulebook.sources import SHIPPED

ONE = {"situations.lua": "situations = {}"}
SHORT = ("--map", "crates", "--seconds", 2, "--size", "80x60")


def practise(matrix, plans, draws, situation="s", seed=0):
    """`plans` give each a grade, or a function of the dice, and seconds. Returns the shares of the later half."""
    rng, chosen = random.Random(seed), Counter()
    matrix.priorities = dict.fromkeys(plans, 1.0) | matrix.priorities
    for draw in range(draws):
        chances = matrix.chances(situation, list(plans))
        [plan] = rng.choices(list(chances), list(chances.values()))
        grade, seconds, *idle = plans[plan]
        rivals = tuple(other for other in plans if other != plan)
        matrix.learn(Run(situation, plan, grade(rng) if callable(grade) else grade, seconds, bool(idle), rivals))
        chosen[plan] += 2 / draws * (draw >= draws / 2)
    return chosen


def wins(share):
    return lambda rng: 1 if rng.random() < share else -1


def test_a_quick_win_beats_a_slow_one():
    assert practise(WeightMatrix(), {"Quick": (1, 1), "Slow": (1, 4)}, 100)["Quick"] > 0.85


@pytest.mark.parametrize("seed", range(5))
def test_a_plan_that_was_unlucky_at_first_is_tried_again(seed):
    matrix = WeightMatrix({"Good": 1.0, "Fair": 1.0})
    for plan, grade in [("Good", -1), ("Fair", 1)] * 4:
        matrix.learn(Run("s", plan, grade, 1.0, rivals=("Good", "Fair")))
    assert practise(matrix, {"Good": (wins(0.85), 1), "Fair": (wins(0.55), 1)}, 600, seed=seed)["Good"] > 0.7


@pytest.mark.parametrize("after", [{"A": (-1, 1), "B": (0.2, 1)}, {"A": (0.6, 1), "B": (1, 1)}])
def test_the_choice_follows_a_change_in_either_plan(after):
    practise(matrix := WeightMatrix(), {"A": (0.6, 1), "B": (0.2, 1)}, 400)
    assert practise(matrix, after, 600)["B"] > 0.8


def test_a_new_situation_borrows_from_the_most_alike():
    matrix = WeightMatrix()
    practise(matrix, {"A": (0.8, 1), "B": (0, 1)}, 60, "near=yes, hurt=no, armed=no")
    practise(matrix, {"A": (0, 1), "B": (0.8, 1)}, 60, "near=no, hurt=no, armed=yes")
    assert matrix.chances("near=yes, hurt=yes, armed=no", ["A", "B"])["A"] > 0.7


def test_a_lesson_names_both_plans_and_equals_teach_none():
    practise(matrix := WeightMatrix(), {"Circle": (wins(0.9), 1), "Rush": (wins(0.2), 1)}, 100, "range=close")
    [lesson] = lessons(matrix)
    assert lesson.text.startswith("When range=close: Circle beats Rush")
    assert f"{matrix.cell('range=close', 'Circle').runs} and" in lesson.text
    practise(matrix := WeightMatrix(), {"A": (1, 1), "B": (1, 1)}, 50)
    assert lessons(matrix) == []


def test_a_plan_that_claims_success_for_nothing_is_named_and_passed_over(tmp_path):
    walk = rule("Walk", 'DoAction("wander", { timeout = 0.6 })', "return 0.1")
    match = Match(tmp_path, {"plans/a.lua": rule("Idle", 'DoAction("wait", 0.1)'), "plans/b.lua": walk} | ONE).run(400)
    assert [d.rule for d in match.decisions if d.event == "warning"] == ["Idle"]
    assert match.bot.brain.matrix.chances("any", ["Idle", "Walk"])["Walk"] > 0.9


def test_reflexes_of_one_priority_learn_and_still_pre_empt(tmp_path):
    when = 'function When() return Query("Time") > 0.1 end'
    files = {
        f"reflexes/{n}.lua": rule(n, 'DoAction("wait")', f"return {g}", 1, more=when)
        for n, g in (("A", 0.5), ("B", -0.5))
    }
    match = Match(tmp_path, files | {"plans/p.lua": rule(body='DoAction("wait", 99)')} | ONE).run(120)
    assert match.events("Plan") == ["start", "suspend"]
    assert match.events("A").count("success") > 5 * match.events("B").count("failure") > 0
    assert any("% against B " in reason for reason in match.reasons("start"))


def test_an_edit_reopens_the_choice_and_a_comment_does_not(tmp_path):
    bad, good = rule("B", post="return -1"), rule("B", post="return 0.9")
    match = Match(tmp_path, {"plans/a.lua": rule("A", post="return 0.3"), "plans/b.lua": bad} | ONE).run(150)
    cell = match.bot.brain.matrix.cell("any", "B")
    before = cell.mass
    write(tmp_path, {"plans/b.lua": f"-- a note\n{bad}"})
    assert match.run(16).bot.book.rules["plans/b.lua"].text.startswith("--") and cell.mass > 0.9 * before > 1
    write(tmp_path, {"plans/b.lua": good})
    assert match.run(150).bot.brain.matrix.chances("any", ["A", "B"])["B"] > 0.9


def test_lolands_update_is_a_setting_and_the_thesis_set_has_it(tmp_path):
    files = {"plans/a.lua": rule(post="return 0.5"), "settings.lua": 'learning = "Loland"'} | ONE
    match = Match(tmp_path, files).run(5)
    assert match.bot.brain.matrix.weight("any", "Plan") == pytest.approx(1.15 ** (0.5 * 4))
    assert framebot.Bot(match.game.profile, "thesis").brain.matrix.loland


def test_damage_is_judged_near_the_truth(tmp_path):
    files = {"plans/a.lua": rule(body='Await("fight", { move = 90, timeout = 0.5 })')}
    match = Match(tmp_path, files, "..........\nS.....E.E.\n..........").run(150)
    now, stats = match.bot.body.knowledge.world.now, match.game.truth().stats
    assert stats["damage_dealt"] > 50 and now.dealt == pytest.approx(stats["damage_dealt"], rel=0.3)
    assert now.taken == pytest.approx(stats["damage_taken"], abs=14)


def test_lua_knows_room_sight_and_weapons_and_logs_tables(tmp_path):
    body = """Await("turn", 360) local yaw = 0
              for each = 0, 359, 3 do if Room(each, 20) > Room(yaw, 20) then yaw = each end end
              local function at(m) return { x = m * math.cos(math.rad(yaw)), y = m * math.sin(math.rad(yaw)) } end
              Log(Room(yaw, 20) > 5 and Room(yaw, 20) < 7, InSight(at(5)), InSight(at(9)), InSight(at(5), at(9)))
              Log(Query("Owned"), { 1.5, "a", deep = { on = true } }) Await("wait", 99)"""
    logged = Match(tmp_path, {"plans/a.lua": rule(body=body)}, "S...").run(90).reasons("log")
    assert logged == ["true true false false", '{true} {1.5, "a", deep = {on = true}}']


def test_a_field_that_objects_lack_is_pointed_out(cli, tmp_path):
    body = 'for _, e in ipairs(Seen()) do e.mine = e.mine or e.age or e.dist end Await("wait")'
    [warning] = Match(tmp_path / "set", {"plans/a.lua": rule(body=body)}, "S..H").run(20).reasons("warning")
    assert warning == "plans/a.lua:4: unknown field of an object 'dist'; did you mean 'distance'?"
    assert "a.lua:4: unknown field" in cli("check", "set", status=2).err


def test_decisions_give_actions_and_why_a_rule_never_ran_and_can_be_filtered(cli, tmp_path):
    never = rule("Never", more="function When() return false end")
    write(tmp_path / "set", {"plans/a.lua": rule(body='Await("goto", "key") Await("wait", 0.5)'), "plans/b.lua": never})
    assert "Never never ran" in cli("run", "--rules", "set", *SHORT, "--episodes", 2, "--out", "run").err
    made = cli("replay", "run", "--rule", "plan", "--episode", 2, "--from", 0.4, "--to", 1.2, "--json").json[
        "decisions"
    ]
    assert {(n, rule) for n, _, _, rule, *_ in made} == {(2, "Plan")} and all(0.4 <= d[1] <= 1.2 for d in made)
    assert ["action", "goto key: failed, no target"] in [decision[4:] for decision in made]
    assert "never ran: its When() was false" in cli("replay", "run", "--rule", "Never").out
    assert "did you mean 'Never'" in cli("replay", "run", "--rule", "Nevr", status=2).err


def test_a_failed_trial_shows_its_error_and_is_recorded(cli, tmp_path):
    trial = 'map = "crates"\nseconds = 1\nhealth = 40\nseeds = [3]\n[expect]\nkills = 0'
    plan = rule(body='if not state.once then state.once = true error("my own") end')
    write(tmp_path / "set", {"plans/a.lua": plan, "tests/t.toml": trial})
    assert "plans/a.lua:4: my own" in cli("test", "set", "--out", "failed", status=1).out
    again = cli("replay", "failed/t-3", "--json").json
    assert again["identical"] and again["episodes"][0]["health"] == 40


def test_any_number_of_workers_trains_the_same_brain(cli, tmp_path):
    for workers in (1, 2):
        cli("train", "weights", *SHORT, "--episodes", 3, "--round", 2, "--workers", workers, "--out", f"{workers}.npz")
    one, two = (Brain.load(tmp_path / f"{workers}.npz") for workers in (1, 2))
    assert one == two and one.episodes == 3
    assert sum(cell.runs for column in one.matrix.cells.values() for cell in column.values()) >= 3


@pytest.mark.parametrize("name", ["goal", "survive", "deathmatch", "doom/deathmatch"])
def test_a_shipped_set_starts_from_weights_that_were_trained_on_its_present_rules(name):
    profile, trained = framebot.Profile.load("arena"), Brain.load(SHIPPED / name / "trained.npz").matrix
    assert framebot.Bot(profile, name).brain.matrix.cells == trained.cells != {}
    untrained = framebot.Bot(profile, name, brain="none").brain.matrix
    assert (untrained.cells, untrained.versions) == ({}, trained.versions)


def test_weights_and_levels_are_used_or_dropped_apart(cli, tmp_path):
    game = arena("S......\n.C.....\n......G", seconds=4)
    play(game, framebot.Bot(game.profile, brain=tmp_path / "b.npz"))
    whole = Brain.load(tmp_path / "b.npz")
    for part in ("weights", "levels"):
        cli("brain", "b.npz", "--without", part, "--out", "less.npz")
        less = Brain.load(tmp_path / "less.npz")
        assert (less.matrix == whole.matrix, len(less.levels)) == ((False, 1) if part == "weights" else (True, 0))
    assert "would lose its levels" in cli("run", "--brain", "b.npz", "--without", "levels", status=2).err
    cli("run", *SHORT, "--episodes", 1, "--brain", "none")
    assert not (tmp_path / "none").exists()


def test_compare_takes_options_for_each_side(cli, tmp_path):
    write(
        tmp_path / "set",
        {"plans/a.lua": rule("Go", 'DoAction("goto", "goal")'), "plans/b.lua": rule("Rest", 'DoAction("wait", 9)')}
        | ONE,
    )
    practise(matrix := WeightMatrix(), {"Go": (1, 1), "Rest": (-1, 1)}, 50, "any")
    Brain(matrix).save(tmp_path / "set/trained.npz")
    (tmp_path / "m.txt").write_text("S..G")
    words = ("compare", "set", "set", "--map", "m.txt", "--seconds", 3, "--episodes", 6, "--size", "80x60", "--with-a")
    success = cli(*words, "brain=none", "--json").json["measures"]["success"]
    assert success["b"] > success["a"]
    assert "unknown option for one side 'skill'" in cli(*words, "skill=1", status=2).err


def test_the_learning_experiment_gives_three_bars(cli, tmp_path):
    words = ("experiment", "learning", "--only", "survive", "--episodes", 2, "--seconds", 1, "--workers", 1, "--json")
    found = cli(*words).json["settings"]["survive"]
    assert {"untrained", "trained", found["fixed"]} <= found["scores"].keys() and found["curve"] == [[1, 1]]
    assert Brain.load(tmp_path / "results/learning-survive.npz").episodes == 2
