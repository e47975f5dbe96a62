"""A deathmatch against the game's own bots, by a clock that does not wait."""

import contextlib
import math
import os
import time
from collections.abc import Mapping

import numpy as np

from ...contract import Controls, Frame, InputError, Profile
from ...contract.frame import clamp
from ...contract.game import Game
from ...contract.truth import Truth
from ..injector.capture import Picture
from ..injector.xtest import XTest
from .content import BOTS, DEFAULT_MAP, check_size, stock_map
from .engine import Engine, check_tools
from .scores import read_causes, read_scores

DEFAULT_SECONDS, MAX_OPPONENTS = 300.0, 7
COUNT = 0.02
"""Degrees for one count of the mouse, as player.cfg sets it."""
SLOT_KEYS = {slot: str(slot) for slot in range(1, 10)} | {11: "F11", 12: "F12", 13: "F1"}
FRAME = 24
"""Milliseconds. A dead opponent taps the trigger in every other frame to respawn, and the server looks every 50. At 25
it can miss every tap, and the opponent lies there for 20 seconds."""
SETTLING = 12
"""Frames after loading in which the game takes hold of keyboard and mouse."""


class Match(Game):
    realtime = True

    def __init__(
        self,
        map: str = DEFAULT_MAP,
        size: tuple[int, int] = (320, 240),
        seconds: float | None = None,
        mode: str = "deathmatch",
        skill: int = 2,
        opponents: int = 1,
        display: str | None = None,
    ) -> None:
        """The seed picks the opponents among the stock bots. With no `display`, the game gets a private Xvfb."""
        self._map, self._size, self._skill, self._opponents = stock_map(map), size, skill, opponents
        self._seconds = DEFAULT_SECONDS if seconds is None else seconds
        self._display = display or os.environ.get("FRAMEBOT_DISPLAY")
        check_size(size)
        if mode != "deathmatch":
            raise InputError(f"OpenArena is played as a deathmatch, and has no mode '{mode}'")
        if not 0 < self._seconds < math.inf:
            raise InputError(f"seconds must be a number above 0, not {seconds}")
        if skill not in range(1, 6) or opponents not in range(MAX_OPPONENTS + 1):
            raise InputError(f"OpenArena takes a skill from 1 to 5, and up to {MAX_OPPONENTS} opponents")
        check_tools(self._display)
        self.profile, self._time, self._log = Profile.load("openarena"), 0.0, ""
        self._latencies: list[float] = []
        self._engine: Engine | None = None
        self._xtest: XTest | None = None

    def reset(self, seed: int = 0) -> Frame:
        self.close()
        settings = {"com_maxfps": 1000 // FRAME, "fraglimit": 0, "timelimit": 0, "bot_nochat": 1}
        bots = [f"addbot {BOTS[(seed + k) % len(BOTS)]} {self._skill}" for k in range(self._opponents)]
        self._engine = Engine(self._size, settings, [*self._opening(), *bots], self._display, not self.realtime)
        self._engine.picture()
        self._xtest = XTest(self._engine.desktop)
        self._xtest.focus("OpenArena")
        for _ in range(SETTLING):
            self._picture = self._engine.picture()
        self._first, self._latencies = self._picture, []
        return self._frame()

    def _opening(self) -> list[str]:
        return [f"map {self._map}"]

    def step_all(self, controls: Mapping[int, Controls]) -> dict[int, Frame]:
        """Presses the keys, and waits only if the game has drawn nothing new."""
        if strangers := [player for player in controls if player != 0]:
            raise InputError(f"no player {strangers[0]}: OpenArena has player 0 alone")
        if not (self._engine and self._xtest):
            raise RuntimeError("no episode is running; call reset()")
        self._picture = self._exchange(self._engine, self._xtest, controls.get(0, Controls()))
        frame = self._frame()
        if self.finished:
            self.close()
        return dict.fromkeys(controls, frame)

    def _exchange(self, engine: Engine, xtest: XTest, controls: Controls) -> Picture:
        self._press(xtest, controls)
        return engine.picture()

    def _press(self, xtest: XTest, controls: Controls, *more: str) -> None:
        motion = self.profile.motion
        forward, strafe, turn = motion.obeyed(controls)
        keys = {
            "w": forward > 0,
            "s": forward < 0,
            "a": strafe > 0,
            "d": strafe < 0,
            "f": controls.fire,
            "e": controls.use,
            "space": controls.jump,
            SLOT_KEYS.get(controls.weapon or 0, ""): controls.weapon in SLOT_KEYS,
        }
        counts = -motion.turn_rate / motion.tick_rate / COUNT
        held = {key for key, down in keys.items() if down}.union(more)
        xtest.act(held, round(turn * counts), round(clamp(controls.look) * counts))
        self._latencies.append(time.monotonic() - self._picture.swapped_at)

    def _clock(self) -> float:
        return self._picture.swapped_at - self._first.swapped_at

    def _frame(self) -> Frame:
        self._time = self._clock()
        return Frame(self._picture.color, self._picture.depth, self._time)

    @property
    def finished(self) -> bool:
        return self._time >= self._seconds

    def truth(self, player: int = 0) -> Truth:
        """The log tells of kills alone, so pose, health and objects are not known."""
        own, others = read_scores(self._read_log())
        best = max((other.frags for other in others), default=None)
        stats: dict[str, float] = {"suicides": own.suicides, "opponents": len(others)}
        if self._time:
            p50, p99 = (1000 * np.percentile(self._latencies, (50, 99))).tolist()
            stats |= {
                "frames_a_second": (self._picture.number - self._first.number) / self._time,
                "decisions_a_second": len(self._latencies) / self._time,
                "latency_p50_ms": p50,
                "latency_p99_ms": p99,
            }
        return Truth(
            None,
            None,
            None,
            None,
            own.frags,
            kills=own.kills,
            deaths=own.deaths,
            opponent_score=best,
            stats=stats,
            success=own.frags > best if self.finished and best is not None else None,
            ending="time" if self.finished else None,
        )

    def causes_of_death(self) -> dict[str, int]:
        return read_causes(self._read_log())

    def _read_log(self) -> str:
        if self._engine:
            self._log = (self._engine.home / "games.log").read_text(encoding="latin-1")
        return self._log

    def close(self) -> None:
        with contextlib.suppress(FileNotFoundError):
            self._read_log()
        for held in (self._xtest, self._engine):
            if held:
                held.close()
        self._xtest = self._engine = None
