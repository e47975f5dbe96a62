import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import arena
from scipy import ndimage

import framebot
from framebot import Controls

only_opengl = pytest.mark.parametrize("renderer", ["opengl"], indirect=True)


@pytest.mark.parametrize("size", [(320, 240), (683, 385), (17, 33)])
def test_a_frame_has_the_size_asked_for(renderer, size):
    with arena(size=size, renderer=renderer) as game:
        frame = game.reset(0)
    assert (frame.color.shape, frame.color.dtype) == ((size[1], size[0], 3), np.uint8)
    assert (frame.depth.shape, frame.depth.dtype) == ((size[1], size[0]), np.float32)


def test_depth_is_metres_along_the_view_axis_out_to_the_edges(renderer):
    with arena("S..", renderer=renderer) as game:
        depth, (x, y, yaw) = game.reset(0).depth, game.truth().pose
    heading = np.exp(1j * math.radians(yaw)) * (1 + 1j * (159.5 - np.arange(320)) / 160)
    expected = np.minimum((6 - x) / heading.real, np.where(heading.imag > 0, 2 - y, -y) / heading.imag)
    assert depth[115] == pytest.approx(expected, rel=0.002)
    assert np.isnan(depth[-1, 160])  # the weapon


def test_a_frame_is_not_overwritten_by_the_next(renderer):
    with arena(renderer=renderer) as game:
        frame = game.reset(0)
        color, depth = frame.color.copy(), frame.depth.copy()
        game.step(Controls(turn=1))
    assert np.array_equal(frame.color, color)
    assert np.array_equal(frame.depth, depth, equal_nan=True)


def test_two_games_of_different_sizes_take_turns_and_threads(renderer):
    with arena(renderer=renderer) as small, arena(size=(641, 480), renderer=renderer) as large:
        alone = small.reset(0).color
        with ThreadPoolExecutor(2) as pool:
            frames = list(pool.map(lambda game: game.reset(0), (large, small)))
    assert np.array_equal(frames[1].color, alone)


@only_opengl
def test_both_renderers_draw_the_same_scene(renderer):
    with framebot.make_game(map="gen:3") as cast, framebot.make_game(map="gen:3", renderer=renderer) as drawn:
        bot, frame, objects = framebot.Bot(cast.profile), cast.reset(0), 0
        drawn.reset(0)
        for tick in range(420):
            controls = bot.act(frame)
            frame, other = cast.step(controls), drawn.step(controls)
            if tick % 20 == 0:
                depth = np.nan_to_num(frame.depth)
                smooth = ndimage.maximum_filter(depth, 3) < 1.15 * ndimage.minimum_filter(depth, 3)
                assert np.abs(other.depth / frame.depth - 1)[smooth].max() < 0.01
                assert np.abs(frame.color.astype(int) - other.color).mean() < 2.5
                for seen in (seen for seen in cast.truth().objects if min(seen.box[2:]) > 8):
                    objects += 1
                    assert max(seen.box.overlap(twin.box) for twin in drawn.truth().objects) > 0.8
    assert objects > 5


@only_opengl
def test_many_openings_leave_no_gl_object_behind(renderer):
    first = None
    for _ in range(30):
        with arena(renderer=renderer) as game:
            frame = game.reset(0)
            owned = list(game._renderer._owned)
        first = frame if first is None else first
        assert np.array_equal(frame.color, first.color)
        assert {type(resource.mglo).__name__ for resource in owned} == {"InvalidObject"}


@only_opengl
def test_without_gl_the_error_says_what_to_install(renderer):
    command = [sys.executable, "-m", "framebot.main", "run", "--renderer", renderer]
    done = subprocess.run(
        command,
        env={"GLCONTEXT_LINUX_LIBEGL": "none.so", "__EGL_VENDOR_LIBRARY_FILENAMES": "none"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2
    assert "apt install libegl1" in done.stderr
