"""What may kill the bot in Doom, or lose it its way."""

import math

import numpy as np
import pytest
from halls import hall

import framebot
from framebot import Box, Controls, Frame, Object, Percepts, Pose
from framebot.agent.beliefs.barrels import Barrels
from framebot.agent.skills.leads import likely
from framebot.agent.skills.notes import Headway
from framebot.agent.skills.trips import go_back
from framebot.navigation.doubts import start_over
from framebot.navigation.ground import is_standable
from framebot.vision.sensor import Sensor
from framebot.world.atlas import World
from framebot.world.floors import BLOCKED, Build, floor_near, ground_at, mark_floor
from framebot.world.levels import KnownLevel, box_of, erase
from framebot.world.things import Thing

BARREL, IMP, SPECTRE, BLUE_KEY = 2035, 3001, 58, 5


def doom(tmp_path, **level):
    path = hall(tmp_path / "hall.wad", **{"things": ()} | level)
    return framebot.make_game("doom", map=str(path), seconds=30)


def watch(game, perception, controls, ticks):
    return [perception.see(game.step(controls), controls) for _ in range(ticks)][-1]


def test_a_barrel_is_kept_in_mind_underfoot_and_forgotten_once_its_place_is_plainly_empty():
    barrels, barrel = Barrels(), Object("prop", Box(0, 0, 9, 9), 5.0, 0.0, "barrel")
    barrels.revise(Percepts(0.0, Pose(0, 0, 0), objects=[barrel]))
    barrels.revise(Percepts(5.0, Pose(4, 0, 0)))
    assert barrels.near((4, 0)) == [(5, 0)]
    barrels.revise(Percepts(6.0, Pose(0, 0, 0)))
    assert not barrels.near((4, 0))


def test_the_bot_does_not_fight_across_a_barrel(tmp_path):
    with doom(tmp_path, start=(200, -192, 0), things=[(300, -200, 0, BARREL), (440, -192, 180, IMP)]) as game:
        bot, frame, gaps = framebot.Bot(game.profile, "doom/general"), game.reset(0), []
        while frame.time < 8 and not game.truth().kills:
            frame = game.step(bot.act(frame))
            gaps.append(math.dist(game.truth().pose[:2], (300 / 32, -200 / 32)))
        assert gaps[20] > 4 and game.truth().kills == 1 and game.truth().health > 70


def test_a_spectre_is_at_its_true_depth(tmp_path):
    with doom(tmp_path, things=[(560, -150, 180, SPECTRE)]) as game:
        perception = framebot.Perception(game.profile)
        perception.see(game.reset(0))
        [seen] = [seen for seen in watch(game, perception, Controls(), 30).objects if seen.kind == "enemy"]
        assert seen.distance == pytest.approx(game.truth().objects[0].distance, abs=1)


def test_a_wall_that_was_shot_at_keeps_its_depth(tmp_path):
    with doom(tmp_path, start=(540, -60, 0)) as game:
        game.reset(0)
        before = game.hold(Controls(), 30).depth[:140]
        game.hold(Controls(fire=True), 70)
        np.testing.assert_array_equal(game.hold(Controls(), 50).depth[:140], before)


def test_what_passes_for_fog_is_no_teleport_while_the_picture_runs_on(tmp_path, monkeypatch):
    with doom(tmp_path) as game:
        perception = framebot.Perception(game.profile)
        perception.see(game.reset(0))
        watch(game, perception, Controls(forward=1), 30)
        monkeypatch.setattr(Sensor, "_fogged", lambda *_: True)
        watch(game, perception, Controls(forward=1), 3)
        assert perception.journeys.count == 0
        game.engine.call("command", "warp 600 -40")
        watch(game, perception, Controls(), 3)
        assert perception.journeys.count == 1


def test_a_new_life_is_seen_even_if_the_old_one_ended_before_a_wall(tmp_path):
    with doom(tmp_path) as game:
        perception = framebot.Perception(game.profile)
        perception.see(first := game.reset(0))
        game.engine.call("command", "take health 80")
        last = watch(game, perception, Controls(forward=1, strafe=-1, run=True), 50)
        perception.see(Frame(first.color, first.depth, last.time + 1 / 35), Controls())
    assert last.health == 20 and perception.journeys.reborn


@pytest.mark.parametrize(("step", "key_at", "stalls_at"), [(0.0, None, 91), (0.0, 50, 141), (1.0, None, None)])
def test_headway_is_new_ground_or_a_key(step, key_at, stalls_at):
    world, headway, stalls = World(Build()), Headway(), []
    for second in range(200):
        world.trail.append((step * second, 0.0, 0.0))
        world.hold(frozenset({"red"} if key_at and second >= key_at else ()))
        stalls += [second] * headway.has_stalled(world, second)
    assert next(iter(stalls), None) == stalls_at


def test_a_map_that_is_started_over_is_drawn_again(tmp_path):
    with doom(tmp_path, start=(300, -192, 0)) as game:
        perception = framebot.Perception(game.profile)
        perception.see(game.reset(0))

        def known():
            world = perception.world
            return is_standable(world.floors.columns, 6.0, 0.0, 0.0, 0.0), len(world.things.present("door"))

        watch(game, perception, Controls(), 20)
        assert known() == (True, 1)
        start_over(perception.world)
        assert known() == (False, 0)
        assert math.hypot(*watch(game, perception, Controls(), 20).pose[:2]) < 0.1
        assert known() == (True, 1)


def test_walls_that_were_seen_stay_when_a_recalled_map_is_taken_back(tmp_path):
    with doom(tmp_path, start=(500, -60, 0)) as game:
        perception = framebot.Perception(game.profile)
        perception.see(game.reset(0))
        watch(game, perception, Controls(), 20)
    floors = perception.world.floors

    def walled():
        return any(ground_at(floors.columns, x, 0.0, 0.0) == BLOCKED for x in (4.25, 4.5))

    assert walled()
    KnownLevel.of(perception.world).lay_under(floors, 0)
    erase(floors.columns, *box_of((0, 0)), True)
    assert walled()


def test_a_death_from_full_health_is_no_teleport(tmp_path):
    with doom(tmp_path) as game:
        perception = framebot.Perception(game.profile)
        perception.see(first := game.reset(0))
        last = watch(game, perception, Controls(forward=1, strafe=-1, fire=True), 70)
        perception.see(Frame(first.color, first.depth, last.time + 1 / 35), Controls())
    assert (last.health, perception.journeys.reborn, perception.journeys.count) == (100, True, 0) and last.ammo < 50


@pytest.mark.parametrize(("hurt", "marked"), [(0, False), (5, True)])
def test_floor_that_looks_harmful_is_trusted_once_it_has_not_hurt(tmp_path, hurt, marked):
    with doom(tmp_path) as game:
        perception = framebot.Perception(game.profile)
        perception.see(game.reset(0))
        watch(game, perception, Controls(forward=1), 14)
        mark_floor(perception.world.floors.columns, 0.0, 0.0, 0.0, 3.0, 1.0)
        for _ in range(3):
            game.engine.call("command", *[f"take health {hurt}"] * bool(hurt))
            watch(game, perception, Controls(), 32)
    assert (floor_near(perception.world.floors.columns, 0.5, 0.0, 0.0, 0.5)[1] > 0) == marked


def test_the_next_life_knows_where_the_key_lay_and_that_its_door_is_locked_again(tmp_path):
    with doom(tmp_path, things=[(120, -192, 0, BLUE_KEY)], start=(200, -192, 0)) as game:
        perception = framebot.Perception(game.profile)
        perception.see(game.reset(0))
        assert watch(game, perception, Controls(forward=-1), 30).keys == {"blue"}
    for x, colour in ((10, "blue"), (20, "red")):
        perception.world.things.adopt(Thing(0, "door", x, 0, 0.0, colour, z=0.0)).tries.note(True, 1)
    things = KnownLevel.of(perception.world).things
    assert [t.x for t in things if t.kind == "key"] == [pytest.approx(-2, abs=1)]
    assert [t.lock for t in things if t.kind == "door" and t.x in (10, 20)] == ["blue", None]


def test_a_body_that_the_map_has_walled_in_goes_back_the_way_it_came(tmp_path):
    with doom(tmp_path) as game:
        bot, frame = framebot.Bot(game.profile, "doom/general"), game.reset(0)
        for controls in [Controls(forward=1)] * 45 + [Controls(strafe=1)] * 15 + [Controls()] * 20:
            frame = game.step(bot.act(frame, controls))
        far, steps = bot.body.here, go_back(bot.body, 7.0)
        for controls in steps:
            bot.act(frame := game.step(controls), controls)
    assert math.dist(bot.body.here, far) > 6.9 and abs(bot.body.here[1]) < 1 < abs(far[1])


def test_a_locked_switch_that_seemed_to_work_is_a_lead_again_with_its_key():
    world = World(Build())
    for x, colour in ((0, "red"), (5, "blue"), (10, None)):
        world.things.adopt(Thing(0, "switch", x, 0, 0.0, colour, z=0.0, sightings=9)).tries.note(True, world.era)
    assert not likely(world)
    world.hold(frozenset({"red"}))
    assert [lead.thing.species for lead in likely(world)] == ["red"]
