"""How the map is kept true: what is looked at, what is believed, and what is doubted."""

import itertools
import math

import numpy as np
import pytest
from helpers import Match, arena, rule

import framebot
from framebot import Controls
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


def walled_floor(weights):
    """Four metres square, with a firm wall all round but for the cells of its east side that have other `weights`."""
    world = World(floors.Build())
    world.floors.reserve()
    columns = world.floors.columns
    for x, y in itertools.product(range(17), repeat=2):
        if {x, y} & {0, 16}:
            weight = weights.get(y, 3.0) if x == 16 else 3.0
            floors.lay_block(columns, floors.make(columns, x, y), (0.0, 2.0, floors.WALL), weight, 1)
        else:
            floors.lay_floor(columns, floors.make(columns, x, y), 0.0, 1.0, 1)
    return world


@pytest.mark.parametrize(
    ("cells", "firm", "found"),
    [(range(6, 11), 1.0, True), (range(6, 11), 0.0, False), (range(6, 8), 1.0, False), ((), 1.0, False)],
    ids=["guessed", "with depth", "a chink", "all firm"],
)
def test_a_faint_stretch_of_wall_is_a_frontier_to_a_bot_that_guesses(cells, firm, found):
    search = Search(walled_floor(dict.fromkeys(cells, 0.5)), (1.0, 1.0, 0.0), Wish(frontier=0.0, firm=firm))
    assert search.advance()
    assert bool(route := search.route()) == found
    assert not found or math.dist(route.points[-1], (3.75, 2.0, 0.0)) < 0.3


def test_a_thing_that_the_map_has_in_a_wall_is_still_reached(tmp_path):
    body = 'Await("search", "goal") Await("wait", 1) Await("goto", "goal", { timeout = 5 }) Await("wait", 9)'
    match = Match(tmp_path, {"plans/Plan.lua": rule(body=body)}, "S...G.")
    while not (goals := match.run(1).bot.perception.world.things.present("goal")) and match.frame.time < 3:
        pass
    columns, (x, y, _) = match.bot.perception.world.floors.columns, goals[0].spot
    while not match.game.finished and match.frame.time < 9:
        for dx, dy in itertools.product((-1, 0, 1), repeat=2):
            cell = floors.make(columns, floors.index_of(x) + dx, floors.index_of(y) + dy)
            floors.lay_block(columns, cell, (0.0, 2.0, floors.WALL), 6.0, match.bot.perception.world.frame + 1)
        match.run(1)
    assert match.game.truth().success
