import sys

import numpy as np
import psutil
import pytest
from Xlib.display import Display
from Xlib.error import DisplayError

import framebot
from framebot.games.injector.desktop import Desktop
from framebot.games.window import game as window

PROGRAM = """
import os, sys, time, pygame
open(sys.argv[1], "w").write(str(os.getpid()))
screen = pygame.display.set_mode((500, 150))
while True:
    pygame.event.pump()
    keys = pygame.key.get_pressed()
    if keys[pygame.K_SPACE]: sys.exit(0)
    if keys[pygame.K_d]: sys.exit("out of cheese")
    screen.fill((0, 200, 0) if keys[pygame.K_w] else (0, 0, 200), (150, 0, 200, 150))
    pygame.display.flip()
    time.sleep(0.01)
"""


@pytest.fixture
def game(needs, tmp_path):
    needs("Xvfb")
    (tmp_path / "p.toml").write_text(
        'extends = "window"\n[window]\nstart = [0.3]\nsize = [64, 48]\nscreen = [640, 480]'
    )
    command = [sys.executable, "-c", PROGRAM, str(tmp_path / "pid")]
    with framebot.make_game("window", command=command, profile=tmp_path / "p.toml", seconds=30) as opened:
        opened.reset()
        yield opened
    assert not psutil.pid_exists(int((tmp_path / "pid").read_text()))


def until(game, controls, done):
    while not done(frame := game.step(controls)):
        assert not game.finished
    return frame


def test_keys_reach_a_letterboxed_window_whose_closing_ends_the_episode(game):
    frame = until(game, framebot.Controls(forward=1), lambda frame: frame.color[0, 0, 1])
    assert frame.depth is None and frame.color.shape == (48, 64, 3) and (frame.color == (0, 200, 0)).all()
    until(game, framebot.Controls(), lambda frame: np.all(frame.color == (0, 0, 200)))
    until(game, framebot.Controls(use=True), lambda _: game.finished)
    assert game.truth().ending == "closed"


@pytest.mark.parametrize(("strafe", "cause"), [(-1, "status 1; its last words.*out of cheese"), (1, "one picture")])
def test_a_game_that_crashes_or_hangs_is_stopped(game, monkeypatch, strafe, cause):
    monkeypatch.setattr(window, "STALL", 0.3 if strafe > 0 else 20)
    with pytest.raises(ConnectionError, match=cause):
        until(game, framebot.Controls(strafe=strafe), lambda _: False)


def test_a_private_display_lets_in_only_those_with_its_cookie(needs, monkeypatch, tmp_path):
    needs("Xvfb")
    monkeypatch.setenv("XAUTHORITY", str(tmp_path / "none"))
    desktop = Desktop((64, 48))
    try:
        assert desktop.connect().screen().width_in_pixels == 64 and desktop.folder.stat().st_mode & 0o077 == 0
        with pytest.raises(DisplayError, match="uthoriz"):
            Display(desktop.display)
    finally:
        desktop.close()


def test_a_window_needs_a_program_and_keys(cli, tmp_path):
    (tmp_path / "p.toml").write_text('extends = "window"\nwindow.keys.fire = "Ctrl"')
    assert "needs what starts the game" in cli("run", "--game", "window", status=2).err
    assert "no such program" in cli("run", "--game", "window", "--", "no-such-game", status=2).err
    assert "no key is named 'Ctrl'" in cli("run", "--game", "window", "--profile", "p.toml", "--", "true", status=2).err


def test_a_new_adapter_runs_from_its_file(cli, tmp_path):
    cli("new", "--game", "mine.py")
    words = ("run", "--game", "mine.py", "--seconds", 6, "--episodes", 1, "--size", "160x120")
    assert cli(*words, "--json").json["episodes"][0]["score"] > 5
    assert "exists already" in cli("new", "--game", "mine.py", status=2).err
    (tmp_path / "mine.py").write_text("import framebot")
    assert "must define one subclass" in cli(*words, status=2).err
