"""`bench speed`. Contenders take turns, so that a busy machine slows them all alike."""

import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, chdir, closing, contextmanager
from time import perf_counter
from typing import Any

import numpy as np

from ...agent.bot import Bot
from ...contract import Controls, InputError
from ...games import make_game
from ...games.arena.tuning import TICK_RATE
from ...games.doom import host, scenarios
from ..parallel import Progress
from . import machine
from .scorecard import ACT, spread

FIRST_MAP, TICKS = 7000, 600
DOOM, LOOP, SERVED, DECISION = "ViZDoom step", "whole loop", "whole loop, served", "diagram's decision"
ARENAS = {"raycast": "arena step", "opengl": "arena step, OpenGL"}
_FIRST_FRAME = "import framebot as f; g = f.make_game('arena'); f.Bot(g.profile).act(g.reset(0))"
_A_RUN = "import sys; from framebot.cli import main; sys.argv[1:] = ['run', '--headless']; main()"
_A_SERVER = """
import sys, threading
from framebot.games.remote.server import Offer, Server
server = Server(Offer("arena", {}, False), port=0, tell=lambda _: None)
threading.Thread(target=server.run, daemon=True).start()
print(server.address, flush=True)
sys.stdin.read()
"""


def measure(size: tuple[int, int], rounds: int, seed: int, progress: Progress) -> dict[str, Any]:
    """Each round is up to 20 game seconds on another map. The arena alone replays the bot's controls."""
    make_game("arena", size=size).close()
    _in_new_process(_A_RUN)  # compiles, if that is still to do
    _, peak = _in_new_process(_A_RUN)
    start, _ = min(_in_new_process(_FIRST_FRAME) for _ in range(3))
    times: dict[str, list[float]] = defaultdict(list)
    skipped: dict[str, str] = {}
    with ExitStack() as stack:
        doom, address = None, stack.enter_context(_server())
        try:
            doom = stack.enter_context(_bare_doom(size))
        except InputError as error:
            skipped[DOOM] = str(error)
        for number in progress(range(-1, rounds), rounds + 1):
            if number == 0:  # the round before was warm-up
                times.clear()
            name = f"gen:{FIRST_MAP + number}"
            if doom:
                times[DOOM] += _doom_steps(doom)
            controls, acts, loops = _loop("arena", name, size, seed)
            times[ACT] += acts
            times[LOOP] += loops
            times[SERVED] += _loop(address, name, size, seed)[2]
            for renderer, title in ARENAS.items():
                try:
                    times[title] += _arena_steps(name, size, seed, renderer, controls)
                except InputError as error:
                    skipped[title] = str(error)
    times[DECISION] = _decisions(size, seed, TICKS * rounds // 4)
    step = float(np.mean(times[DOOM])) if doom else None
    titles = (DOOM, *ARENAS.values(), ACT, LOOP, SERVED, DECISION)
    contenders = {title: _figures(times[title], step) for title in titles if times[title]}
    return {
        "kind": "speed benchmark",
        "format": 1,
        "machine": machine.describe(),
        "size": f"{size[0]}x{size[1]}",
        "contenders": contenders,
        "skipped": skipped,
        "times_real_time": contenders[LOOP]["per_second"] / TICK_RATE,
        "start_seconds": start,
        "peak_mb": peak,
    }


@contextmanager
def _bare_doom(size: tuple[int, int]) -> Iterator[Any]:
    """In this process and without labels, so that none of our adapter's cost is in the yardstick."""
    scenarios.check_size(size)
    doom = host.configure(*scenarios.find("deadly_corridor")[:2], size)
    with tempfile.TemporaryDirectory(prefix="framebot-doom-") as folder, closing(doom):
        with chdir(folder):
            doom.init()
        yield doom


@contextmanager
def _server() -> Iterator[str]:
    """The address of an arena served in lockstep by another process, which ends when its input is closed."""
    with subprocess.Popen(
        [sys.executable, "-P", "-c", _A_SERVER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as child:
        assert child.stdout
        yield child.stdout.readline().strip()


def _figures(seconds: list[float], doom_step: float | None) -> dict[str, Any]:
    mean, ms = float(np.mean(seconds)), spread(seconds)
    in_steps = {f"{rank}_steps": doom_step and ms[rank] / 1000 / doom_step for rank in ("p50", "p99")}
    return {"per_second": 1 / mean, "rate_ratio": doom_step and doom_step / mean, **ms, **in_steps}


def _doom_steps(doom: Any) -> list[float]:
    seconds, rng = [], np.random.default_rng(0)
    for buttons in rng.integers(0, 2, (TICKS, doom.get_available_buttons_size())).tolist():
        if doom.is_episode_finished():
            doom.new_episode()
        started = perf_counter()
        doom.make_action(buttons, 1)
        doom.get_state()
        seconds.append(perf_counter() - started)
    return seconds


def _loop(where: str, name: str, size: tuple[int, int], seed: int) -> tuple[list[Controls], list[float], list[float]]:
    """Each tick's controls, the seconds that the bot took over them, and those of the whole tick."""
    with make_game(where, map=name, size=size, seconds=TICKS / TICK_RATE) as game:
        bot, frame, controls, acts, loops = Bot(game.profile, seed=seed), game.reset(seed), [], [], []
        while not game.finished:
            started = perf_counter()
            controls.append(bot.act(frame))
            acts.append(perf_counter() - started)
            frame = game.step(controls[-1])
            loops.append(perf_counter() - started)
    return controls, acts, loops


def _decisions(size: tuple[int, int], seed: int, ticks: int) -> list[float]:
    """From beliefs to a choice, in a game of domination."""
    with make_game("arena", mode="domination", size=size, seconds=ticks / TICK_RATE) as game:
        bot, frame, seconds = Bot(game.profile, "domination", seed=seed, chooser="diagram"), game.reset(seed), []
        choose = bot.chooser.choose

        def timed(*arguments: Any) -> Any:
            started, choice = perf_counter(), choose(*arguments)
            seconds.append(perf_counter() - started)
            return choice

        bot.chooser.choose = timed  # type: ignore[assignment]
        while not game.finished:
            frame = game.step(bot.act(frame))
    return seconds


def _arena_steps(name: str, size: tuple[int, int], seed: int, renderer: str, controls: list[Controls]) -> list[float]:
    with make_game("arena", map=name, size=size, renderer=renderer) as game:
        game.reset(seed)
        seconds = []
        for move in controls:
            started = perf_counter()
            game.step(move)
            seconds.append(perf_counter() - started)
    return seconds


def _in_new_process(program: str) -> tuple[float, float]:
    """Seconds from launch to the program's end, and its peak memory in megabytes."""
    program = f"import atexit, time; atexit.register(lambda: print(time.time())); {program}"
    started = time.time()
    with subprocess.Popen(
        [sys.executable, "-P", "-c", program], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as child:
        assert child.stdout
        ended, (_, status, usage) = float(child.stdout.read().split()[-1]), os.wait4(child.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, program)
    return ended - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
