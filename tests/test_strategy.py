import random
from dataclasses import replace

import numpy as np
import pyagrum
import pytest
from helpers import Match, rule

import framebot
from framebot.agent.beliefs.points import Points
from framebot.agent.strategy.bifxml import load_diagram, save_diagram
from framebot.agent.strategy.learning import updated, with_hidden_fitted
from framebot.agent.strategy.opponent import FEATURES, OpponentModel
from framebot.agent.strategy.rbot import PLANS, untrained
from framebot.agent.strategy.solving import expected_utilities
from framebot.agent.strategy.variables import OBSERVED, STATE
from framebot.contract.things import STRATEGIES
from framebot.lab.train.strategy.cases import read_cases, write_cases
from framebot.world.things import Things

SHIPPED = framebot.Profile.load("arena").diagram
SHORT = ("run", "--mode", "domination", "--episodes", 1, "--seconds", 12, "--json")


def cases(count, seed=0, taker="GetDomination"):
    """Made up: one plan gains points, and the weak die."""
    rng, made = random.Random(seed), []
    for _ in range(count):
        case = {name: rng.choice(states) for name, states in OBSERVED.items()}
        case |= {"Action": rng.choice(PLANS), "Action_1": rng.choice(PLANS), "Loss": "No"}
        case["Gain"] = "Yes" if case["Action"] == taker and rng.random() < 0.9 else "No"
        case["Die"] = "Yes" if case["Health"] == "Poor" else "No"
        made.append(case | {"CDom_1": str(min(int(case["CDom"]) + (case["Gain"] == "Yes"), 3))})
    return made


def best(diagram):
    utilities = expected_utilities(diagram, cases(1)[0] | {"CDom": "1", "Health": "Good"})
    return max(utilities, key=utilities.get)


@pytest.mark.parametrize("seed", range(3))
def test_decisions_agree_with_pyagrum_on_the_shipped_file(seed):
    state = {name: value for name, value in cases(1, seed)[0].items() if name in STATE}
    exact = pyagrum.ShaferShenoyLIMIDInference(pyagrum.loadID(str(SHIPPED)))
    exact.setEvidence(state)
    exact.makeInference()
    ours = expected_utilities(load_diagram(SHIPPED), state)
    assert list(ours.values()) == pytest.approx(exact.posteriorUtility("Action").tolist(), abs=1e-4)


def test_an_untrained_diagram_has_no_preference_and_learns_one():
    assert len(set(expected_utilities(untrained(), cases(1)[0]).values())) == 1
    assert best(updated(untrained(), cases(400))) == "GetDomination"


def test_a_case_is_shared_among_the_rows_of_a_hidden_parent():
    before = untrained()
    added = updated(before, cases(1)).nodes["Die"].table - before.nodes["Die"].table
    assert (added.sum(), np.count_nonzero(added > 1e-9)) == (pytest.approx(1), 3)


def test_fading_follows_a_change_sooner():
    series = cases(2000) + cases(600, 1, taker="Camp")
    assert [best(updated(untrained(), series, fading)) for fading in (1.0, 0.9)] == ["GetDomination", "Camp"]


def test_em_finds_that_stamina_is_health_alone():
    def by_armor(diagram):
        return np.ptp(diagram.nodes["Stamina"].chances[..., 0], axis=1).mean()

    assert by_armor(with_hidden_fitted(untrained(), cases(1500))) < 0.6 * by_armor(untrained())


def test_pc_finds_the_arcs_and_obeys_the_expert(cli, tmp_path):
    write_cases(tmp_path / "c.csv", cases(1500))
    words = ("train", "structure", "c.csv", "--out", "d.bifxml", "--json")
    parents = cli(*words, "--require", "Ammo:Kill", "--forbid", "health:die").json["parents"]
    assert "Action" in parents["Gain"]
    assert "Ammo" in parents["Kill"]
    assert "Health" not in parents.get("Die", ())
    assert best(load_diagram(tmp_path / "d.bifxml")) == "GetDomination"
    assert "forward in time" in cli(*words, "--require", "Gain:Health", status=2).err


def test_cases_saved_by_a_spreadsheet_are_the_same_cases(tmp_path):
    write_cases(path := tmp_path / "c.csv", cases(5))
    path.write_text("\ufeff" + path.read_text().upper().replace("\n", " \r\n\r\n"))
    assert read_cases(path) == cases(5)
    path.write_text(path.read_text().replace(",NO,", ",MAYBE,"))
    with pytest.raises(framebot.InputError, match=r"c.csv:3: .* is 'MAYBE'"):
        read_cases(path)


def test_a_diagram_survives_its_file_and_a_windows_editor(tmp_path):
    save_diagram(diagram := updated(untrained(), cases(200)), path := tmp_path / "d.bifxml")
    path.write_bytes(b"\xef\xbb\xbf\r\n" + path.read_bytes().replace(b"\n", b" \r\n"))
    state = cases(1)[0]
    assert expected_utilities(load_diagram(path), state) == pytest.approx(expected_utilities(diagram, state), abs=1e-4)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format 1", "format 2", "newer"),
        ("<GIVEN>Stamina<", "<GIVEN>Stamin<", "did you mean 'Stamina'"),
        ("</NETWORK>", "", "mismatched tag: line"),
        ("<TABLE>0", "<TABLE>5", "add up to 1"),
        (">Enough<", ">Lots<", "states"),
        ("<TABLE>", "<TABLE>0 ", "numbers"),
        ("<GIVEN>Armor<", "<GIVEN>BotState<", "loop"),
    ],
)
def test_a_faulty_diagram_is_refused_with_its_cause(cli, tmp_path, old, new, cause):
    (tmp_path / "d.bifxml").write_text(SHIPPED.read_text().replace(old, new, 1))
    assert cause in cli("check", "d.bifxml", status=2).err


def test_the_diagram_decides_every_slice_and_at_once_when_an_enemy_appears(tmp_path):
    files = {f"plans/{name}.lua": rule(name, 'DoAction("wait", 99)') for name in ("Camp", "Hunt")}
    match = Match(tmp_path, files, "S.D.D.D\n#######\nS......", mode="domination", players=2)
    match.bot = framebot.Bot(match.game.profile, tmp_path, chooser="diagram")
    match.run(160)
    me, other = match.game.world.players
    match.game.world.place(other, me.x + 3 * np.cos(me.yaw), me.y)
    match.run(10)
    times = [decision.time for decision in match.decisions if decision.event in ("start", "keep")]
    assert times == pytest.approx([0, 2.5, 5, 161 / 30])
    assert set(match.bot.chooser.utilities) == set(PLANS)


def test_a_brain_keeps_what_its_diagram_learned_and_guards_it(cli, tmp_path):
    cli(*SHORT, "--chooser", "diagram", "--brain", "b.npz", "--out", "r")
    assert cli("brain", "b.npz", "--diagram", "d.bifxml", "--json").json["cases"] == len(
        read_cases(tmp_path / "r/cases.csv")
    )
    assert cli("replay", "r", "--json").json["identical"]
    assert "would be lost" in cli(*SHORT, "--chooser", "d.bifxml", "--brain", "b.npz", status=2).err
    assert cli(*SHORT, "--chooser", "d.bifxml").json["plans"]["GetDomination"]["runs"]


def test_training_gives_the_same_diagram_on_any_number_of_workers(cli, tmp_path):
    for workers in (1, 2):
        size = ("--generations", 2, "--episodes", 2, "--seconds", 8)
        assert cli("train", "strategy", *size, "--workers", workers, "--out", f"{workers}.bifxml", "--json").json[
            "samples"
        ]
    assert (tmp_path / "1.bifxml").read_bytes() == (tmp_path / "2.bifxml").read_bytes()


def test_the_shipped_diagram_beats_skill_2(cli):
    [game] = cli(*SHORT, "--chooser", "diagram", "--seconds", 150).json["episodes"]
    assert game["score"] > game["opponent_score"] > 0


def test_a_lost_point_is_taken_to_be_the_one_unseen_longest():
    memory, now = Things(), framebot.Percepts(time=9, held=3, rival_held=0)
    things, points = [memory.recall("point", 10.0 * n, 5.0) for n in range(3)], Points(memory, 3)
    points.revise(now)
    for thing, time in zip(things, (8, 1, 9), strict=True):
        points.learn(thing, "ours", time)
    points.revise(replace(now, held=2, rival_held=1))
    assert [points.owner(thing) for thing in things] == ["ours", "theirs", "ours"]


def test_the_opponent_model_learns_and_lua_can_ask_it(tmp_path):
    still, running = (0,) * len(FEATURES), (2,) + (0,) * (len(FEATURES) - 1)
    OpponentModel.fit([([still] * 3, "Ambush")] * 20 + [([running] * 3, "Roam")] * 40).save(tmp_path / "m.json")
    assert [OpponentModel.load(tmp_path / "m.json").predict([seen] * 3) for seen in (still, running)] == [
        "Ambush",
        "Roam",
    ]
    files = {"plans/a.lua": rule(body='Log(Query("EnemyStrategy")) Await("wait", 1.6)')}
    match = Match(tmp_path, files, "S..D.D.D..S", mode="domination", players=2).run(60)
    before, after = match.reasons("log")
    assert (before, after in STRATEGIES) == ("nil", True)


def test_an_opponent_model_is_trained(cli, tmp_path):
    words = ("train", "opponent", "--episodes", 1, "--seconds", 20, "--workers", 1, "--out", "m.json", "--json")
    assert cli(*words).json["samples"] > 0
    assert OpponentModel.load(tmp_path / "m.json").weights.any()
