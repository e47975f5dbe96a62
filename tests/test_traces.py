import math
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import Match, rule, write

import framebot
from framebot.agent.beliefs.placed_traces import PlacedTraces, TraceLibrary
from framebot.agent.learning.brain import Brain
from framebot.agent.learning.traces import Trace, split
from framebot.agent.rulebook.sources import Folder
from framebot.agent.skills.notes import Notes
from framebot.agent.skills.retracing import unstick
from framebot.agent.skills.running import round_things
from framebot.contract import Profile
from framebot.lab.report.judging import humanness
from framebot.lab.run.episode import Result, Watcher
from framebot.lab.run.runner import run
from framebot.lab.run.scripted import Tourist
from framebot.lab.run.settings import Settings
from framebot.lab.run.tracing import Tracer

ALONE = {"mode": "deathmatch", "opponents": 0}


class Path(Watcher):
    def begin(self, number, name, game, bot):
        self.game, self.places = game, []

    def tick(self, frame, move):
        self.places.append(self.game.truth().pose[:2])


@pytest.fixture(scope="module")
def tour(tmp_path_factory):
    """A folder with a scripted trace, and where its player truly went."""
    folder, tourist = tmp_path_factory.mktemp("traces"), Tourist(0)
    watchers = [tourist, Tracer(folder, "scripted"), path := Path()]
    list(run(Settings(map="citadel", episodes=1, seconds=40, **ALONE), Folder("ut2"), Brain(), tourist, watchers))
    return folder, np.array(path.places)


def test_a_trace_is_split_at_gaps_and_short_pieces_are_dropped():
    walk = [(t / 30, t / 6, 0) for t in range(60)]
    pause, jump, short = ([(t + dt, x + 10, y + dy) for t, x, y in walk] for dt, dy in ((5, 0), (7, 9), (9, 30)))
    pieces = split(walk + pause + jump + short[:20])
    assert [round(piece[0, 0]) for piece in pieces] == [0, 5, 7]
    assert split([]) == []


def test_a_trace_is_laid_on_the_live_map_from_another_spawn_and_followed(tour, tmp_path):
    write(tmp_path, {"plans/a.lua": rule(body='Log(Await("explore"))')})
    with framebot.make_game(map="citadel", **ALONE) as game:
        bot, frame, gaps = framebot.Bot(game.profile, tmp_path, traces=tour[0]), game.reset(3), []
        assert math.dist(game.truth().pose[:2], tour[1][0]) > 5
        for _ in range(450):
            frame = game.step(bot.act(frame))
            gaps.append(np.hypot(*(tour[1] - game.truth().pose[:2]).T).min())
    assert np.isfinite(bot.body.knowledge.mental.traces.walked_at).sum() > 100
    assert np.median(gaps[225:]) < 0.2

    reasons = []
    for tries in (0, 1, 2, 4):
        bot.body.notes.stuck_at, steps = [(bot.body.here, frame.time)] * tries, unstick(bot.body)
        with pytest.raises(StopIteration) as stop:
            for _ in range(200):
                frame = game.step(bot.act(frame, next(steps)))
        reasons.append(stop.value.value[1])
    assert reasons == ["free", "free", "retraced", "free"]


@pytest.mark.parametrize("way", [1, -1])
def test_of_two_traces_the_one_that_goes_the_bots_way_is_taken_up_though_farther(way):
    along = np.arange(-5, 5, 0.25)
    pieces = [np.column_stack([along + 5, sign * along, np.full(40, y)]) for sign, y in ((-way, 0.0), (way, 0.6))]
    placed = PlacedTraces(TraceLibrary([Trace(None, pieces, "scripted")]), None)
    placed._lay(0, np.concatenate(pieces)[:, 1:], (0.0, 0.0, 0.0))
    assert placed.points[placed.near((0, 0), (way, 0), 2.5)[0], 1] == 0.6


def test_a_trace_among_pillars_is_followed_without_a_snag(tmp_path):
    game, tourist = Settings(map="gallery", episodes=1, seconds=40, seed=800, **ALONE), Tourist(800)
    list(run(game, Folder("ut2"), Brain(), tourist, [tourist, Tracer(tmp_path / "traces", "scripted")]))
    write(tmp_path / "set", {"plans/a.lua": rule(body='Log(select(2, Await("retrace", {timeout = 3})))')})
    with framebot.make_game(map="gallery", **ALONE) as game:
        bot, frame, stuck = (
            framebot.Bot(game.profile, tmp_path / "set", traces=tmp_path / "traces"),
            game.reset(800),
            [],
        )
        for _ in range(750):
            frame = game.step(bot.act(frame))
            stuck.append(bot.body.knowledge.world.now.stuck)
    assert np.isfinite(bot.body.knowledge.mental.traces.walked_at).sum() > 300
    assert max(stuck) < 0.7


def test_the_longer_way_round_a_prop_is_kept_to_though_the_room_beside_it_flickers():
    rooms, prop = {90: 0.5, -90: 0.8}, SimpleNamespace(kind="prop", distance=0.75, bearing=0.0)
    body = SimpleNamespace(
        profile=Profile.load("arena"),
        here=(0, 0),
        pose=SimpleNamespace(yaw=0.0),
        percepts=SimpleNamespace(objects=[prop], time=0.0),
        notes=Notes(),
        heading_to=lambda point: 5.0,
        along=lambda heading, metres: (metres, 0),
        room=lambda heading, most, start: rooms[heading],
    )
    headings = []
    for body.percepts.time, rooms[90] in ((0.0, 0.5), (0.1, 0.7), (0.2, 0.5), (0.3, 0.8), (1.0, 0.8)):
        headings.append(round_things(body, (3, 0.3), None))
    assert headings == [-90, -90, -90, -90, 90]


def test_a_trace_of_another_level_changes_nothing(cli, tour):
    words = ("run", "--map", "gen:8000", "--episodes", 1, "--seconds", 8, "--json")
    assert cli(*words).json == cli(*words, "--traces", tour[0]).json


def test_a_run_with_traces_replays_and_an_empty_folder_is_refused(cli, tour, tmp_path):
    words = (
        "run",
        "--mode",
        "deathmatch",
        "--opponents",
        0,
        "--rules",
        "ut2",
        "--episodes",
        1,
        "--seconds",
        15,
        "--json",
    )
    assert cli(*words, "--traces", tour[0], "--out", "r").json != cli(*words).json
    assert cli("replay", "r", "--json").json["identical"]
    assert "`framebot play` records them" in cli(*words, "--traces", tmp_path / "none", status=2).err


def test_in_strict_order_the_highest_rule_always_runs_and_pre_empts(tmp_path):
    def reflex(name, priority, when):
        return rule(
            name, 'DoAction("wait", 1)', ruletype=1, priority=priority, more=f"function When() return {when} end"
        )

    files = {
        "settings.lua": 'order = "strict"',
        "reflexes/a.lua": reflex("Low", 1, "true"),
        "reflexes/b.lua": reflex("Middle", 1.01, "true"),
        "reflexes/c.lua": reflex("High", 1.02, 'Query("Time") > 4.5'),
    }
    match = Match(tmp_path, files).run(140)
    assert (match.events("Low"), match.reasons("cut"), match.events("High")) == ([], ["High outranks it"], ["start"])


def test_a_faulty_setting_is_found(cli, tmp_path):
    write(tmp_path, {"set/settings.lua": 'order = "strikt"', "set/plans/a.lua": rule()})
    assert '"strict" or "weighted"' in cli("check", "set", status=2).err


def test_ut2_observes_and_judges_and_no_bot_gives_a_rating(cli):
    shown = cli("run", "--mode", "judge", "--map", "duel", "--opponents", 2, "--episodes", 1, "--seconds", 40, "--json")
    plans = shown.json["plans"]
    assert len(plans) == 11
    assert all(plans[name]["runs"] for name in ("Observe", "Judge", "Battle"))
    assert not any(tally["errors"] for tally in plans.values())
    assert shown.json["episodes"][0]["verdicts"]
    assert "%" not in shown.err.partition("Humanness")[2]


def test_humanness_is_the_share_of_peoples_verdicts_that_said_human():
    games = [
        Result(*[0] * 16, verdicts=verdicts)
        for verdicts in ([(0, 1, True), (2, 1, True)], [(0, 1, False), (1, 0, True)])
    ]
    assert humanness(games, 3, [0]).rows == [
        (1, "person", "-", "0 of 0", "1 of 1"),
        (2, "bot", "50%", "1 of 2", "1 of 1"),
        (3, "bot", "-", "0 of 0", "0 of 0"),
    ]
