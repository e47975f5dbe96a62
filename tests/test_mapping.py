"""How the map is kept true: what is looked at, what is believed, and what is doubted."""

import itertools
import math

import numpy as np
import pytest
from helpers import Match, arena, rule

import framebot
from framebot import Controls
from framebot.agent.skills.leads import faint_walls
from framebot.agent.skills.notes import Notes
from framebot.navigation.doubts import clear_trail
from framebot.navigation.gaps import find_gaps
from framebot.navigation.routes import Search, Wish
from framebot.world import floors
from framebot.world.atlas import World
from framebot.world.levels import KnownLevel


def test_a_thing_that_is_walked_through_stays_one_thing():
    with arena("S...D.....\n#########.\n#D.....D.S", mode="domination", opponents=0) as game:
        bot, frame, twins = framebot.Bot(game.profile, "domination"), game.reset(0), 0
        for _ in range(450):
            frame = game.step(bot.act(frame))
            points = [thing for thing in bot.perception.world.things.all if thing.kind == "point"]
            twins += sum(math.dist(a.spot[:2], b.spot[:2]) < 2 for a, b in itertools.combinations(points, 2))
    assert (len(points), twins) == (3, 0)


def test_what_blocks_the_way_that_the_body_came_is_taken_away():
    world = World(floors.Build())
    world.floors.reserve()
    for x in (2.0, 9.0):
        floors.feel(world.floors.columns, x, 0.0, 0.0, 0.0, 1)
    world.trail = [(0.5 * k, 0.0, 0.0) for k in range(9)]
    assert clear_trail(world)
    assert floors.ground_at(world.floors.columns, 2.0, 0.0, 0.0) >= 0
    assert floors.ground_at(world.floors.columns, 9.0, 0.0, 0.0) == floors.BLOCKED


def test_exploring_looks_into_a_bay_rather_than_walk_there(tmp_path):
    text = "#####...#####\n#####...#####\nS............"
    match, farthest = Match(tmp_path, {"plans/Plan.lua": rule(body='Await("explore")')}, text), 0.0
    start = match.game.truth().pose
    while match.frame.time < 5:
        farthest = max(farthest, match.run(1).game.truth().pose.y - start.y)
    x, y = np.array([12.0, 3.0]) @ [[math.cos(a := math.radians(start.yaw)), -math.sin(a)], [math.sin(a), math.cos(a)]]
    assert floors.ground_at(match.bot.perception.world.floors.columns, x, y, 0.0) >= 0
    assert farthest < 2


def test_floor_that_hurts_on_the_beat_is_marked_though_it_looks_harmless():
    with framebot.make_game("doom", map="freedoom2:map01", labels=False) as game:
        bot, frame, felt = framebot.Bot(game.profile, "doom/general"), game.reset(0), []
        for tic in range(110):
            if tic in (60, 92):
                game.engine.call("command", "take health 5")
            frame = game.step(bot.act(frame, Controls(forward=tic < 12)))
            felt.append(bot.body.knowledge.world.now.on_harm)
    assert not any(felt[:92])
    assert felt[-1]


def test_things_are_carried_through_the_frames_that_get_only_a_glance():
    with framebot.make_game("doom", map="basic") as game:
        perception, frame, looks, found = framebot.Perception(framebot.Profile.load("doom")), game.reset(0), 0, 0
        for _ in range(30):
            percepts, [monster] = perception.see(frame, Controls(strafe=1)), game.truth().objects
            looks += percepts.cascade[0] > 0
            found += any(seen.kind == "enemy" and seen.box.overlap(monster.box) > 0.5 for seen in percepts.objects)
            frame = game.step(Controls(strafe=1))
    assert looks <= 12
    assert found >= 27


def test_floor_behind_a_thin_barrier_is_a_gap_to_try():
    world = World(floors.Build())
    world.floors.reserve()
    ground = np.array([(x / 4, y / 4, 0.0, 0.0) for x in range(32) for y in range(12)])
    barrier = np.array([(4.0, y / 4, 0.0, 1.0, floors.WALL) for y in range(-4, 16)])
    KnownLevel(ground, barrier, np.zeros((0, floors.PATCH_COLUMNS)), np.zeros((0, 2))).lay_under(world.floors, 1)
    world.floors.columns.floors[..., floors.WEIGHT] *= 5
    flood = Search(world, (1.0, 1.5, 0.0), Wish())
    while not flood.advance():
        pass
    [gap] = find_gaps(world.floors.columns, flood.reached)
    assert gap.before(-gap.weight)[0] > 4 > gap.x


@pytest.mark.parametrize(
    ("weight", "floor_to", "found"),
    [(0.0, 2.0, False), (0.5, 2.0, True), (2.0, 2.0, False), (0.5, 4.0, False)],
    ids=["no wall", "a guess", "seen well", "nothing hidden"],
)
def test_a_guessed_wall_that_hides_something_is_worth_a_look(weight, floor_to, found):
    world = World(floors.Build())
    world.floors.reserve()
    columns, wall = world.floors.columns, floors.index_of(2.0)
    for x, y in itertools.product(range(floors.index_of(floor_to) + 1), range(16)):
        if x == wall and 4 <= y < 12:
            floors.lay_block(columns, floors.make(columns, x, y), (0.0, 2.0, floors.WALL), weight, 1)
        else:
            floors.lay_floor(columns, floors.make(columns, x, y), 0.0, 1.0, 1)
    looks = faint_walls(world, Notes())
    assert bool(looks) == found
    assert all(look.errand.spot[0] < 1.5 for look in looks)
    assert not faint_walls(world, Notes(faced=[(2.0, 2.0)]))
