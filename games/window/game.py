"""Starts a program on a private display, reads its window, and sends it keys and mouse."""

import math
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from shutil import which
from typing import Any

import numpy as np

from ...contract import Controls, Frame, InputError, Profile
from ...contract.errors import GameLost, cause
from ...contract.frame import clamp
from ...contract.game import Game
from ...contract.truth import Truth
from ..injector.desktop import Desktop
from ..injector.library import program
from ..injector.xtest import XTest, is_key
from .screen import Screen

DEFAULT_SECONDS, LOADING, STALL = 300.0, 60.0, 15.0
"""An episode's limit; and seconds to wait for the window, and for a picture to change while the bot moves or turns."""
WAITING = 3.0
GONE, LOOK_SECONDS, TAP, POLL, LEAST_SIDE = 2.0, 0.25, 0.1, 0.001, 32
_AXES = {"forward": ("forward", "back"), "strafe": ("left", "right"), "turn": ("turn_left", "turn_right")}
_BUTTONS = ("fire", "use", "jump", "run")


class Window(Game):
    realtime = True
    profile_file = default_map = "window"

    @classmethod
    def rules_for(cls, map: str, mode: str) -> str:
        return "doom/general"

    def __init__(
        self,
        map: str = "window",
        size: tuple[int, int] | None = None,
        seconds: float | None = None,
        command: Sequence[str] = (),
        profile: str | Path | None = None,
    ) -> None:
        """The command picks the level, and the profile the frames' size."""
        self._command, self._seconds = list(command), DEFAULT_SECONDS if seconds is None else seconds
        if not self._command:
            raise InputError("--game window needs what starts the game, as in: --game window -- crispy-doom -warp 1")
        if not which(self._command[0]):
            raise InputError(f"{self._command[0]}: no such program; Debian keeps games in /usr/games")
        if not 0 < self._seconds < math.inf:
            raise InputError(f"seconds must be a number above 0, not {seconds}")
        self.profile = _fitted(Profile.load(profile or self.profile_file), str(profile or self.profile_file))
        assert self.profile.window
        self._layout, self._open = self.profile.window, ExitStack()
        self._time, self._latencies = 0.0, list[float]()
        self._ending: str | None = None
        self._xtest: XTest | None = None
        program("Xvfb", "xvfb")

    def reset(self, seed: int = 0) -> Frame:
        self.close()
        with ExitStack() as stack:
            desktop = Desktop(self._layout.screen)
            stack.callback(desktop.close)
            self._xtest, self._screen = (xtest := XTest(desktop)), Screen(desktop.screen, self._layout)
            stack.callback(xtest.close)
            self._log, self._ending, self._latencies = desktop.folder / "console.txt", None, []
            try:
                self._game = desktop.start(self._command, self._log)
            except OSError as error:
                raise InputError(f"{self._command[0]}: {cause(error)}") from error
            self._await_window(xtest)
            self._open = stack.pop_all()
        self._start = self._shown_at = self._looked_at = self._found_at = time.monotonic()
        self._glimpse, self._frozen, self._owed, self._changes = b"", 0.0, np.zeros(2), 0
        return self._frame()

    def _await_window(self, xtest: XTest) -> None:
        started = alive_at = time.monotonic()
        while not self._find(xtest):
            alive_at = time.monotonic() if self._game.poll() is None else alive_at
            if time.monotonic() > min(started + LOADING, alive_at + GONE):
                raise self._lost("opened no window")
            time.sleep(0.05)
        for step in self._layout.start:
            xtest.act({step} if isinstance(step, str) else set())
            time.sleep(TAP if isinstance(step, str) else step)
            xtest.act(set())
            time.sleep(TAP)
            self._find(xtest)

    def _find(self, xtest: XTest) -> bool:
        if found := (place := xtest.largest_window()) is not None and min(place[2:]) >= LEAST_SIDE:
            self._screen.aim(*place or ())
        return found

    def step_all(self, controls: Mapping[int, Controls]) -> dict[int, Frame]:
        """Presses the keys, and waits for a new picture, or for as long as two should take."""
        if strangers := [player for player in controls if player != 0]:
            raise InputError(f"no player {strangers[0]}: a window has player 0 alone")
        if not (xtest := self._xtest):
            raise RuntimeError("no episode is running; call reset()")
        try:
            moving, before = self._press(xtest, controls.get(0, Controls())), self._shown_at
            self._latencies.append(time.monotonic() - before)
            changed = self._await_picture(before + 2 / self.profile.motion.tick_rate)
            self._frozen = 0.0 if changed else self._frozen + moving * (self._shown_at - before)
            self._changes += changed
            self._check(xtest)
        except BaseException:
            self.close()
            raise
        frame = self._frame()
        if self.finished:
            self.close()
        return dict.fromkeys(controls, frame)

    def _press(self, xtest: XTest, controls: Controls) -> bool:
        """Returns whether the picture should change by it."""
        motion, layout = self.profile.motion, self._layout
        axes = dict(zip(_AXES, motion.obeyed(controls), strict=True))
        held = {_AXES[axis][value < 0] for axis, value in axes.items() if value and axis in motion.keys}
        held |= {name for name in _BUTTONS if getattr(controls, name) and name in motion.controls}
        if self._frozen > WAITING and self._frozen % 1 < 2 * TAP:  # it may be a screen that waits for a key
            held.add(self.profile.respawn)
        keys = {key for name, key in layout.keys.items() if name in held}
        keys |= {str(controls.weapon)} if "weapon" in motion.controls and controls.weapon in range(10) else set()
        if layout.count:
            turns = (axes["turn"], clamp(controls.look) * ("look" in motion.controls))
            self._owed -= np.multiply(turns, motion.turn_rate / motion.tick_rate / layout.count)
        counts = np.rint(self._owed)
        self._owed -= counts
        xtest.act(keys, int(counts[0]), int(counts[1]))
        return any(axes.values())

    def _await_picture(self, until: float) -> bool:
        """One that is being drawn is waited out."""
        glimpse = self._screen.glimpse()
        while glimpse == self._glimpse and time.monotonic() < until:
            time.sleep(POLL)
            glimpse = self._screen.glimpse()
        for _ in range(4):
            self._color, self._shown_at = self._screen.read(), time.monotonic()
            if glimpse == (glimpse := self._screen.glimpse()):
                break
        changed, self._glimpse = glimpse != self._glimpse, glimpse
        return changed

    def _check(self, xtest: XTest) -> None:
        now = self._shown_at
        if self._frozen > STALL:
            raise self._lost(f"has shown one picture for {STALL:g} s of moving")
        if now - self._looked_at > LOOK_SECONDS:
            self._looked_at, status = now, self._game.poll()
            if self._find(xtest):
                self._found_at = now
            elif status:
                raise self._lost(f"has ended with status {status}")
            elif status == 0 or now - self._found_at > GONE:
                self._ending = "closed"

    def _lost(self, how: str) -> GameLost:
        last = " / ".join(self._log.read_text(errors="replace").strip().splitlines()[-3:])
        return GameLost(f"{self._command[0]} {how}" + f"; its last words: {last}" * bool(last))

    def _frame(self) -> Frame:
        self._time = self._shown_at - self._start
        return Frame(self._color if self._time else self._screen.read(), None, self._time)

    @property
    def finished(self) -> bool:
        return self._time >= self._seconds or self._ending is not None

    def truth(self, player: int = 0) -> Truth:
        """A window tells nothing but its pace."""
        stats = {}
        if self._time:
            p50, p99 = (1000 * np.percentile(self._latencies, (50, 99))).tolist()
            stats = {"frames_a_second": self._changes / self._time, "latency_p50_ms": p50, "latency_p99_ms": p99}
            stats["decisions_a_second"] = len(self._latencies) / self._time
        return Truth(None, None, None, None, 0, stats=stats, ending=self._ending or ("time" if self.finished else None))

    def close(self) -> None:
        self._xtest = None
        self._open.close()


def _fitted(profile: Profile, name: str) -> Profile:
    """For colour alone, and with only those controls that have keys."""
    if not (layout := profile.window):
        raise InputError(f"{name}: a profile for --game window needs a [window] table, with its keys")
    if strange := [key for key in (*layout.keys.values(), *layout.start) if isinstance(key, str) and not is_key(key)]:
        raise InputError(
            f"{name}: window: no key is named '{strange[0]}'; use X's names, such as w, space or Control_L"
        )
    keyed = [axis for axis, pair in _AXES.items() if pair[0] in layout.keys and not (axis == "turn" and layout.count)]
    usable = {*keyed, *layout.keys, "weapon", *("turn", "look") * bool(layout.count)}
    change: dict[str, Any] = {
        "controls": tuple(c for c in profile.motion.controls if c in usable),
        "keys": tuple(keyed),
    }
    change |= {"mouse": bool(layout.count), "reverse": profile.motion.reverse and "back" in layout.keys}
    return profile.model_copy(update={"motion": profile.motion.model_copy(update=change)}).without_depth()
