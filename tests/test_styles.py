"""Ways to fight and to hide, and what they are graded by."""

import math

import pytest
from helpers import Match, rule

from framebot.agent.beliefs.dolls import Dolls
from framebot.agent.rulebook.sources import Folder
from framebot.contract.things import Box, Object
from framebot.games.arena import tuning
from framebot.vision.percepts import Percepts

HALL = "\n".join(["." * 9, "S.....E..", "." * 9])
TROOPER, SPITTER, _ = tuning.SPECIES


def shipped(*names):
    files = Folder("survive").files
    return {path: text for path, text in files.items() if path.startswith("lib/") or path in names}


def against(species, folder, files, text=HALL, seed=0):
    """One monster that does not fall, and that has seen the bot."""
    match = Match(folder, files, text, seed)
    world = match.game.world
    [player], [monster] = world.players, world.monsters
    monster.species, monster.health, monster.prey = species, 10_000, player
    player.yaw = math.atan2(monster.y - player.y, monster.x - player.x)
    match.frame = match.game.frame(0)
    return match


def test_sidestep_is_hit_by_fewer_fireballs_than_standing_is(tmp_path):
    sets = {
        "step": shipped("reflexes/Sidestep.lua") | {"plans/a.lua": rule(body='Await("search")')},
        "stand": {"plans/a.lua": rule(body='Await("fight", { move = false })')},
    }
    step, stand = (against(SPITTER, tmp_path / name, files).run(300).game.truth().stats for name, files in sets.items())
    assert stand["damage_taken"] >= 56 and step["damage_taken"] <= stand["damage_taken"] / 3
    assert step["damage_dealt"] > 0.6 * stand["damage_dealt"]


def test_a_missile_on_its_way_is_charged_before_it_hits(tmp_path):
    body = 'repeat Await("wait") until Query("Impact") Log(Query("Health"), require("ledger").grade()) Await("wait", 9)'
    match = against(SPITTER, tmp_path, shipped() | {"plans/a.lua": rule(body=body)}).run(90)
    health, grade = match.reasons("log")[0].split()
    assert health == "100" and float(grade) < 0


def test_a_fighter_that_is_told_to_stay_still_steps_out_from_behind_a_prop(tmp_path):
    files = {"plans/a.lua": rule(body='Await("fight", { move = { x = Query("X"), y = Query("Y") }, timeout = 0.1 })')}
    match = against(TROOPER, tmp_path, files, "......\nS.P.E.\n......")
    assert match.run(90).game.truth().stats["damage_dealt"] >= 42


def test_hiding_ends_in_a_corner_facing_the_room(tmp_path):
    match = Match(tmp_path, shipped("plans/Hide.lua"), ".....\n.....\n..S..\n.....\n.....")
    start = match.game.truth().pose
    x, y, yaw = match.run(240).game.truth().pose
    assert min(abs(x - start.x), abs(y - start.y)) > 3.5
    assert math.cos(math.atan2(start.y - y, start.x - x) - math.radians(yaw)) > 0.7


def figure(species, distance, number=1):
    return Object("enemy", Box(150, 100, 20, 40), distance, 0, species, number)


@pytest.mark.parametrize(("species", "speed", "spared"), [("marine", 0, True), ("marine", 3, False), ("imp", 0, False)])
def test_a_copy_of_the_player_is_spared_until_it_runs(species, speed, spared):
    dolls = Dolls("marine")
    for tick in range(10):
        left = dolls.sift([figure(species, 12 - speed * tick / 10)], Percepts(tick / 10))
    assert (left == []) == spared
    mistaken = dolls.sift([figure("gunner", 12, number=2)], Percepts(30.0))
    assert (mistaken == []) == spared, "a doll is known by its place"
    assert dolls.sift([figure("marine", 1.5, number=3)], Percepts(31.0))
