import json
import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import framebot
from framebot.agent.learning.brain import Brain
from framebot.agent.rulebook.sources import Folder
from framebot.agent.tactics.combat import Combat
from framebot.agent.tactics.evolved import filtered
from framebot.agent.tactics.network import ACTIONS, INPUTS, Link, Network
from framebot.agent.tactics.observer import manoeuvre
from framebot.contract.genome import TEACHER, Dancer
from framebot.lab.run.episode import Result
from framebot.lab.run.runner import run
from framebot.lab.run.scripted import STRENGTHS, Attacker
from framebot.lab.run.settings import Settings
from framebot.lab.train.evolution import ladder

PROFILE = framebot.Profile.load("arena")
RIFLE, LAUNCHER, _, SHIELD = PROFILE.weapons[:4]
COMBAT = ("train", "combat", "--population", 5, "--seconds", 3, "--trials", 1, "--workers", 1, "--json")


@given(st.integers(0, 10**6))
def test_a_network_starts_sparse_and_stays_valid_as_it_grows(seed):
    rng = random.Random(seed)
    network = Network.minimal(rng)
    assert (network.order, len(network.links)) == (ACTIONS, len(ACTIONS))
    for _ in range(20):
        network = network.mutated(rng).checked()
    network.step(values := {}, [0.5] * len(INPUTS))
    assert len(network.links) > len(ACTIONS)
    assert all(abs(values[action]) <= 1 for action in ACTIONS)


def test_a_recurrent_link_carries_the_last_step():
    network, values, seen = Network(ACTIONS, (Link("bias", "left", 2), Link("left", "left", -9))), {}, []
    for _ in range(4):
        network.step(values, [1] * len(INPUTS))
        seen.append(values["left"] > 0)
    assert seen == [True, False, True, False]


@pytest.mark.parametrize(
    ("wish", "facts", "done"),
    [
        ("retreat", {}, "retreat"),
        ("retreat", {"walls": ["retreat"]}, "approach"),
        ("item", {}, "approach"),
        ("item", {"item": True}, "item"),
        ("approach", {"distance": 1.5}, "retreat"),
        ("approach", {"gun": LAUNCHER}, "retreat"),
        ("approach", {"gun": LAUNCHER, "theirs": "retreat"}, "approach"),
        ("left", {"distance": 1}, "retreat"),
        ("stand", {"distance": 3}, "approach"),
        ("stand", {"gun": SHIELD}, "approach"),
        ("left", {"walls": ["left"]}, "right"),
        ("left", {"threatened": False}, "stand"),
    ],
)
def test_the_filters_bar_and_force_actions(wish, facts, done):
    facts = {"gun": RIFLE, "distance": 6, "theirs": "left", "threatened": True, "item": False} | facts
    walls = facts.pop("walls", [])
    assert filtered([wish, *ACTIONS], room={a: 0.2 if a in walls else 4 for a in ACTIONS}, **facts) == done


@pytest.mark.parametrize(
    ("velocity", "action"),
    [
        ((-4, 0), "approach"),
        ((4, 0), "retreat"),
        ((0, -4), "left"),
        ((0, 4), "right"),
        ((0, 0), "stand"),
        ((3, 3), "item"),
    ],
)
def test_an_opponents_action_is_told_from_its_motion(velocity, action):
    enemy = framebot.Object("enemy", framebot.Box(0, 0, 1, 1), 5, 0, velocity=velocity)
    assert manoeuvre(framebot.Percepts(), enemy, [(7, 2)]) == action


def test_training_resumes_to_the_same_result_and_another_network_can_be_picked(cli, tmp_path):
    whole = cli(*COMBAT, "--generations", 3, "--out", "a.json").json
    for late in (*tmp_path.glob("a-generations/trial*"), tmp_path / "a-generations/generation-0002.json"):
        late.unlink()
    assert cli(*COMBAT, "--generations", 3, "--out", "a.json").json == whole
    assert (tmp_path / "a-generations/front.png").exists()
    assert "the front has" in cli(*COMBAT, "--generations", 3, "--out", "a.json", "--pick", 6, status=2).err
    assert "other settings" in cli(*COMBAT, "--out", "a.json", "--seed", 1, status=2).err


def test_an_evolved_fighter_fights_its_own_way_and_replays(cli):
    words = ("run", "--mode", "deathmatch", "--map", "duel", "--episodes", 1, "--seconds", 10, "--json")
    games = [
        cli(*words, "--combat", name, "--out", name).json["episodes"][0] for name in ("scripted", "limited", "evolved")
    ]
    assert len({game["digest"] for game in games}) == 3
    assert games[2]["stats"]["damage_dealt"] > 0
    assert cli("replay", "evolved", "--json").json["identical"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("evolvd", None, "did you mean 'evolved'"), ("ladder:6", None, "from 1 to 5"), ("ladder", None, "from 1 to 5"),
     ("ladder:adaptive", None, "framebot play"), ("m.json:1", {"levels": ["123"]}, "nine digits"),
     ("m.json", {"network": {"order": ["left"], "links": []}}, "order"), ("m.json", {"format": 2}, "newer")],
)  # fmt: skip
def test_a_combat_that_cannot_be_used_is_refused(cli, tmp_path, name, content, cause):
    (tmp_path / "m.json").write_text(json.dumps({"kind": "combat model", "format": 1} | (content or {})))
    assert cause in cli("run", "--mode", "defend", "--combat", name, status=2).err


def test_a_genome_dances_and_reacts_with_up_along_the_given_line():
    dancer = Dancer(TEACHER, up=1.0)
    up, eighth = (math.cos(1), math.sin(1)), math.pi / 4
    assert dancer.move(0.0, None, False) == dancer.move(0.2, None, False) == 1
    assert dancer.move(0.3, None, False) == pytest.approx(1 - 3 * eighth), "its dance goes on with 4, down and right"
    assert dancer.move(0.4, (-3 * up[0], -3 * up[1]), False) == pytest.approx(1 - 3 * eighth), "5 is answered by 4"
    assert dancer.move(0.5, None, True) == pytest.approx(1 - 7 * eighth), "a throw turns 4 into 8"
    assert dancer.target((0, 0), 1) == pytest.approx((-3 * up[0], -3 * up[1]))


def test_fitness_is_the_papers():
    result = Result(*[0] * 7, 1, 1, *[0] * 7, stats={"damage_dealt": 70, "damage_taken": 40, "base_damage": 20})
    assert ladder.fitness(result) == 70 - 40 - 60 + 30 / 3 - 60 / 3


@given(st.integers(0, 10**6), st.integers(5, 12))
def test_a_generation_keeps_two_crosses_them_and_mutates_the_third(seed, size):
    first, second, third = ladder.POPULATION[:3]
    made = ladder.next_generation(ladder.POPULATION, size, random.Random(seed))
    assert (len(made), made[:2]) == (size, [first, second])
    for table in range(4):
        assert all(made[2][table][k] in (first[table][k], second[table][k]) for k in (0, 1, 2, 3, 7, 8))
        assert all(made[4][table][k] == third[table][k] for k in (2, 4, 6, 8))


def test_a_ladder_is_trained_resumed_and_played(cli, tmp_path):
    words = ("train", "ladder", "--population", 5, "--generations", 2, "--episodes", 1, "--trials", 1, "--seconds", 0.3)
    words += ("--workers", 1, "--out", "l.json", "--json")
    assert cli(*words).json == cli(*words).json
    assert len(set(Combat.read(tmp_path / "l.json").ladder)) == 5
    assert (
        cli("run", "--mode", "defend", "--combat", "l.json:5", "--episodes", 1, "--json").json["episodes"][0]["ticks"]
        > 60
    )


def test_the_top_level_holds_more_bases_than_the_bottom(cli):
    games = [
        cli("run", "--mode", "defend", "--combat", f"ladder:{n}", "--episodes", 6, "--frozen", "--json") for n in (1, 5)
    ]
    low, high = (sum(episode["success"] for episode in game.json["episodes"]) for game in games)
    assert high >= low + 3


def test_the_adaptive_ladder_steps_with_each_result_and_remembers(tmp_path):
    settings = Settings(
        mode="defend",
        opponent="defend",
        person=True,
        combat="ladder:adaptive",
        episodes=2,
        progress=tmp_path / "p.json",
    )
    results = []
    for _ in range(2):
        player = Attacker(0, STRENGTHS["strong"])
        results += run(settings, Folder("defend"), Brain(), player, [player])
    levels = [result.stats["level"] for result in results]
    assert levels == [3, *(min(max(r.stats["level"] + (1 if r.success else -1), 1), 5) for r in results[:-1])]
