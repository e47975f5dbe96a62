"""Mistakes that would pass in silence, and what `check` makes of each kind of file."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace

import av
import numpy as np
import pytest
from helpers import ROOT, Match, arena, rule, write
from PIL import Image

import framebot
from framebot import Controls, InputError
from framebot.lab.bench.captures import Capture
from framebot.lab.report.statistics import difference


@pytest.mark.parametrize(
    ("name", "advice"),
    [("plans/Mine.lua.txt", "end in .lua"), ("plans/Mine.txt", "end in .lua"), ("reflexes/Mine", "end in .lua"),
     ("Mine.lua", "in plans/"), ("reflex/Mine.lua", "name the folder reflexes"), ("plans/more/Mine.lua", "move its"),
     ("situations.lua.txt", "name it situations.lua")],
)  # fmt: skip
def test_a_rule_that_is_misnamed_or_misplaced_is_pointed_out(cli, tmp_path, name, advice):
    harmless = {"plans/A.lua.bak": rule(), "plans/notes.txt": "ideas", "plans/_old/B.lua": rule(), "old/B.lua": rule()}
    cli("check", write(tmp_path / "set", {"plans/A.lua": rule("A")} | harmless))
    write(tmp_path / "set", {name: rule("Mine")})
    assert advice in cli("check", "set", status=2).err
    assert advice in cli("run", "--rules", "set", "--map", "crates", "--seconds", 0.1, "--episodes", 1).err


@pytest.mark.parametrize("copy", ["Explore - Copy", "Copy of Explore", "Explore (1)", "A"])
def test_the_original_plays_and_not_its_copy(tmp_path, copy):
    book = Match(tmp_path, {f"plans/{name}.lua": rule("Explore") for name in (copy, "Explore")}).bot.book
    assert (list(book.rules), list(book.faults)) == (["plans/Explore.lua"], [f"plans/{copy}.lua"])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("numbers.armor", "numbers.armour", "did you mean 'armor'"), ("numbers.health", "numbers.Health", "'health'"),
     ("x = 90, y = -22", "x = 300, y = -22", "armor lies outside"), ("x = 4, y = -34", "x = 4, y = -3", "blue lies"),
     ("opponent.json", "ladder.json", "not a framebot opponent"), ('"sight.onnx"', '"colour.onnx"', "without depth")],
)  # fmt: skip
def test_a_slip_in_a_profile_is_named(cli, tmp_path, old, new, cause):
    path = shutil.copytree(ROOT / "games/arena/profile", tmp_path / "own") / "profile.toml"
    path.write_text(path.read_text().replace(old, new))
    assert cause in cli("check", path, status=2).err


def test_check_passes_every_kind_of_file_that_is_shipped_or_was_released(cli, samples):
    paths = [*ROOT.glob("games/*/profile/*"), *samples.iterdir(), *ROOT.glob("rules/*/tests/*"), "openarena", "doom"]
    paths += [samples / "taught-1" / name for name in ("profile.toml", "typed.json", "digits.npz")]
    skipped = ("hud-overlaid.png", "generation-1.json", "profile-1", "taught-1")
    kinds = {cli("check", p, "--json").json["kind"] for p in paths if not str(p).endswith(skipped)}
    assert kinds >= {"brain", "profile", "opponent model", "recording", "trial", "sight model", "folder of frames"}


def test_check_says_that_a_brain_is_damaged(cli, tmp_path, samples):
    (tmp_path / "b.npz").write_bytes((samples / "brain-2.npz").read_bytes()[:500])
    assert "damaged" in cli("check", "b.npz", status=2).err


def test_run_warns_of_a_goal_that_cannot_be_reached(cli, tmp_path):
    write(tmp_path, {"m.txt": "#####\n#S#G#\n#####\n"})
    assert "no way leads to a goal" in cli("run", "--map", "m.txt", "--seconds", 0.1, "--episodes", 1).err


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [(lambda f: replace(f, depth=np.nan_to_num(f.depth * 1000).astype(np.uint16)), "metres"),
     (lambda f: replace(f, depth=f.depth * 1000), "metres"), (lambda f: replace(f, time=1000 * f.time), "in seconds"),
     (lambda f: replace(f, time=np.nan), "finite"), (lambda f: replace(f, time=None), "finite")],
)  # fmt: skip
def test_a_frame_in_other_units_is_refused(spoil, cause):
    game = arena()
    bot = framebot.Bot(game.profile)
    with pytest.raises(InputError, match=cause):
        [bot.act(spoil(game.step(Controls()))) for _ in range(8)]


@pytest.mark.parametrize(("gap", "dropped"), [(1, 0), (1800, 0), (0, 30)])
def test_a_gap_in_time_leaves_the_pose_right(gap, dropped):
    game = framebot.make_game(map="hall", mode="survive")
    eyes, frame, ahead = framebot.Perception(game.profile), game.reset(1), Controls(forward=1)
    start = game.truth().pose
    for tick in range(40):
        percepts = eyes.see(replace(frame, time=np.float32(frame.time + gap * (tick > 15))), ahead)
        end, frame = game.truth().pose, game.hold(ahead, 1 + dropped * (tick == 15))
    assert type(percepts.time) is float
    assert np.hypot(*percepts.pose[:2]) == pytest.approx(np.hypot(end.x - start.x, end.y - start.y), abs=0.3)


def test_captured_frames_may_be_of_16_bits(tmp_path):
    Image.fromarray(np.full((20, 20), 0x8080, np.uint16)).save(tmp_path / "grey.png")
    Image.fromarray(np.arange(400, dtype=np.uint16).reshape(20, 20) * 100).save(tmp_path / "depth.png")

    def first(**more):
        lines = [{"kind": "frames", "format": 1, **more}, {"color": "grey.png", "depth": "depth.png", "time": 0}]
        return next(iter(Capture(write(tmp_path, {"frames.jsonl": "\n".join(map(json.dumps, lines))})))).frame

    frame = first(depth_scale=0.001)
    assert (frame.color == 128).all()
    assert frame.depth[0, :3] == pytest.approx([np.nan, 0.1, 0.2], nan_ok=True)
    with pytest.raises(InputError, match="depth_scale"):
        first()


def test_an_enemy_is_a_target_from_its_first_tick_in_view(tmp_path):
    body = 'Log(Await("flee", { timeout = 0.03 }))'
    files = {"plans/a.lua": rule(body=body, more='function When() return Query("Enemies") > 0 end')}
    said = Match(tmp_path, files, "#######\n#S..E.#\n#######\n", seed=3)
    while not said.reasons("log"):
        said.frame = said.game.step(replace(said.bot.act(said.frame), turn=1))
        said.decisions += said.bot.decisions
    assert "no target" not in said.reasons("log")[0]


def test_intervals_of_differences_are_possible_and_never_a_point():
    assert 0 < difference([0] * 6, [1] * 5 + [0]).low < 5 / 6 < difference([0] * 6, [1] * 5 + [0]).high <= 1
    assert difference([1] * 6, [1] * 6)[1:] == pytest.approx((-0.39, 0.39), abs=0.01)
    assert difference([60.0] * 6, [60.0] * 6).high > 0


def test_a_video_says_which_colours_it_has(cli, tmp_path):
    cli("run", "--map", "crates", "--seconds", 0.2, "--episodes", 1, "--video", "v.mp4")
    with av.open(tmp_path / "v.mp4") as video:
        assert video.streams.video[0].codec_context.colorspace == 1
        corner = next(video.decode()).to_ndarray(format="rgb24", src_colorspace="ITU709")[1, 1]
    assert corner == pytest.approx((16, 18, 23), abs=3)


def test_a_narrow_or_old_terminal_shows_every_name_whole(tmp_path):
    brain, situation = framebot.Brain(), "enemy=near health=middling ammunition=plenty"
    brain.matrix.priorities.update({f"ALongPlansName{n}": 1.0 for n in range(9)} | {"探索": 1.0})
    brain.matrix.columns[situation] = {"探索": 2.0}
    brain.save(tmp_path / "b.npz")
    command = [sys.executable, "-W", "error::UserWarning", ROOT / "main.py", "brain", "b.npz", "--picture", "b.png"]
    said = subprocess.check_output(command, cwd=tmp_path, env={"COLUMNS": "80", "PYTHONIOENCODING": "cp1252"}).decode(
        "cp1252"
    )
    assert all(word in said for word in (*situation.split(), "ALongPlansName8", r"\u63a2\u7d22"))
    assert max(len(line) for line in said.splitlines() if "\\" not in line) <= 80


def test_gymnasium_finds_the_arena_whichever_is_imported_first_and_forks_before_opengl(renderer):
    program = f"""
import framebot, gymnasium
envs = gymnasium.make_vec("framebot/Arena-v0", 2, "async", mode="defend", size=(64, 48), renderer="{renderer}")
envs.reset(seed=0)
print(*envs.step([[0] * 5] * 2)[1])
"""
    assert subprocess.check_output([sys.executable, "-P", "-c", program], text=True).split() == ["0.0", "0.0"]
