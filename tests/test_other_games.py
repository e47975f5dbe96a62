"""Games and agents that are not ours."""

import os
import subprocess
import sys

from helpers import write

PACKAGE = {
    "pit_game-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: pit-game\nVersion: 1\n",
    "pit_game-1.dist-info/entry_points.txt": "[framebot.games]\npit = pit_game:Pit\n",
    "pit_game.py": """
import framebot

class Pit(framebot.Game):
    profile_file, default_map = "arena", "pit"

    def __init__(self, map, size, seconds):
        self.inner = framebot.make_game("arena", map=map, size=size, seconds=seconds, mode="survive")
        self.profile = self.inner.profile

    @classmethod
    def lesson(cls, number): return cls("pit", (320, 240), 60)
    @property
    def finished(self): return self.inner.finished
    def reset(self, seed=0): return self.inner.reset(seed)
    def step_all(self, controls): return self.inner.step_all(controls)
    def truth(self, player=0): return self.inner.truth(player)
""",
}


def python(folder, *words):
    command, env = [sys.executable, *words], os.environ | {"PYTHONPATH": str(folder)}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_an_installed_package_registers_a_game_that_can_be_played_and_trained_on(tmp_path):
    write(tmp_path, PACKAGE)
    assert '"ticks": 30' in python(tmp_path, "-m", "framebot.main", "run", "--game", "pit", "--seconds", "1", "--json")
    python(tmp_path, "-m", "framebot.main", "train", "digits", "--game", "pit", "--lessons", "6", "--out", "d.npz")
    assert (tmp_path / "d.npz").stat().st_size > 0


def test_the_arena_is_a_gymnasium_environment(tmp_path):
    program = """
import gymnasium, warnings
from gymnasium.utils.env_checker import check_env
warnings.simplefilter("error")
check_env(gymnasium.make("framebot:framebot/Arena-v0", map="gen:1..3", size=(64, 48)).unwrapped)
env = gymnasium.make("framebot/Arena-v0", map="own.txt")
env.reset(seed=0)
total, over = 0, False
while not over:
    _, reward, over, late, info = env.step([1, 0, 0, 0, 0])
    total += reward
print(total, info["ending"])
"""
    assert python(write(tmp_path, {"own.txt": "S..G"}), "-c", program).split() == ["1.0", "goal"]
