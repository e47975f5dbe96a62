"""One ViZDoom scenario as a `Game`."""

import math
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ...contract import Controls, Frame, InputError, Profile
from ...contract.game import Game
from ...contract.things import Pose, wrap
from ...contract.truth import Truth
from . import buttons, scenarios
from .engine import Engine, EngineError
from .labels import UNITS, objects

TIC_RATE, DEFAULT_TICS = 35, 2100
CIG_BOTS = 7
STOCK_PROFILE = Path(__file__).parent / "profile" / "stock.toml"
ROUNDS = {"bullets": "ammo2", "shells": "ammo3", "rockets": "ammo5", "cells": "ammo6"}
_FIST = 1


def metres_by_level(height: int, width: int) -> np.ndarray:
    """Fitted to walls of known distance. The weapon and status bar read 0, and all that is too far reads the most."""
    metres = ((7.15 * np.arange(256) + 2 + 0.028 * height) / UNITS).astype(np.float32)
    metres *= min(0.75 * width / height, 1.0)  # at 5:4 the engine overstates walls
    metres[[0, min(round(0.531 * height), 255), 255]] = np.nan
    return metres


class Scenario(Game):
    profile_file = "doom"
    arguments = ""
    """For the engine's command line."""

    def __init__(
        self,
        map: str | Path = scenarios.DEFAULT,
        size: tuple[int, int] = (320, 240),
        seconds: float | None = None,
        labels: bool = True,
        skill: int | None = None,
        iwad: str | Path | None = None,
    ) -> None:
        """Without `labels`, `Truth` lists no objects and the engine runs faster."""
        self._config = self._configure(map, skill, iwad)
        scenarios.check_size(size)
        if seconds is not None and not 0 < seconds < math.inf:
            raise InputError(f"seconds must be a number above 0, not {seconds}")
        self._size, self._labels, self._metres = size, labels, metres_by_level(size[1], size[0])
        self._match = self._config.stock == "cig"
        try:
            self._buttons, limit = self._open(0)
            first = self.engine.call("look") if self._match else self.engine.call("begin", 0)
        except EngineError as error:
            raise InputError(f"{map}: {error}") from error
        if not self._buttons:
            self.close()
            raise InputError(f"{map}: it lists no available_buttons")
        self._last_tic = max(round(seconds * TIC_RATE), 1) if seconds else self._default_tics(limit)
        profile = Profile.load(STOCK_PROFILE if scenarios.is_bare(self._config) else self.profile_file)
        self.profile = profile.model_copy(update={"motion": buttons.motion_with(profile.motion, self._buttons)})
        self._tic = 0
        self._take(first)

    def _configure(self, map: str | Path, skill: int | None, iwad: str | Path | None) -> scenarios.Config:
        return scenarios.find(map, skill, iwad)

    def _default_tics(self, own_limit: int) -> float:
        return math.inf if own_limit else DEFAULT_TICS

    def _open(self, seed: int) -> tuple[list[str], int]:
        self.engine, (path, text, level, _) = Engine(), self._config
        arguments = self.arguments + " -host 1 -deathmatch" * self._match
        return self.engine.call("open", path, text, self._size, level, arguments, self._labels, seed)

    def reset(self, seed: int = 0) -> Frame:
        self._tic, seed = 0, seed % 2**32
        if not self._match:
            return self._take(self.engine.call("begin", seed))
        self.engine.close()  # only a new engine repeats a match
        self._open(seed)
        for _ in range(CIG_BOTS):
            self.engine.call("command", "addbot")
        return self._take(self.engine.call("look"))

    def step_all(self, controls: Mapping[int, Controls]) -> dict[int, Frame]:
        if strangers := [player for player in controls if player != 0]:
            raise InputError(f"no player {strangers[0]}: Doom has player 0 alone")
        return dict.fromkeys(controls, self._advance(controls.get(0, Controls()), 1))

    def hold(self, controls: Controls, ticks: int) -> Frame:
        return self._advance(controls, int(min(max(ticks, 1), self._last_tic - self._tic)))

    def _advance(self, controls: Controls, tics: int) -> Frame:
        if self.finished:
            raise RuntimeError("the episode is over; call reset()")
        news = self.engine.call("act", buttons.press(controls, self.profile.motion, self._buttons), tics)
        self._tic += news["played"]
        return self._take(news)

    def _take(self, news: dict[str, Any]) -> Frame:
        """After the last tic there is no picture, so the one before stands."""
        if "color" in news:
            self._picture, self._shown = (news["color"], cv2.LUT(news["depth"], self._metres)), news
        self._news = news
        return Frame(*self._picture, self._tic / TIC_RATE)

    @property
    def finished(self) -> bool:
        return self._news["over"] or self._tic >= self._last_tic

    def truth(self, player: int = 0) -> Truth:
        news, shown = self._news, self._shown
        pose = Pose(shown["position_x"] / UNITS, shown["position_y"] / UNITS, wrap(shown["angle"]))
        ending = "died" if news["dead"] and not self._match else "time"
        if news["over"] and not (news["dead"] or news["late"]):
            ending = "finished"
        return Truth(
            pose=pose,
            health=max(int(news["health"]), 0),
            armor=int(news["armor"]),
            ammo=int(news["selected_weapon_ammo"]) if news["selected_weapon"] > _FIST else None,
            score=news["reward"],
            find_objects=partial(objects, shown, pose),
            kills=int(news["fragcount" if self._match else "killcount"]),
            deaths=int(news["deathcount"] if self._match else news["dead"]),
            ending=ending if self.finished else None,
            board={name: int(news[variable]) for name, variable in ROUNDS.items()},
        )

    def close(self) -> None:
        self.engine.close()
