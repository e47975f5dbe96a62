"""Whole levels. A death starts the level again while the clock runs, and an exit leads on to the next."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ...contract import Controls, Frame, InputError
from ...contract.errors import unknown
from ...contract.truth import Truth
from . import wads
from .buttons import A_PERSONS
from .game import ROUNDS, TIC_RATE, Scenario
from .scenarios import Config, overrides

DEFAULT_SKILL, DEFAULT_SECONDS = 3, 1200
_SPEC = re.compile(r"(freedoom[12]|.+\.wad)(?::(\w+)(?:\.\.(\w+))?)?", re.IGNORECASE)
_ROUNDS = {"bullets": "Clip", "shells": "Shell", "rockets": "RocketAmmo", "cells": "Cell"}
_WEAPONS = {
    1: ("Fist", "Chainsaw"),
    3: ("Shotgun", "SuperShotgun"),
    4: ("Chaingun",),
    5: ("RocketLauncher",),
    6: ("PlasmaRifle",),
    7: ("BFG9000",),
}


class Tour(NamedTuple):
    wad: wads.Wad
    levels: list[str]


def names_levels(spec: str | Path) -> bool:
    return _SPEC.fullmatch(str(spec)) is not None


def names_range(spec: str) -> bool:
    return bool((match := _SPEC.fullmatch(spec)) and match[3])


def read_tour(spec: str | Path) -> Tour:
    """`FILE.wad` or `freedoom2`, then perhaps `:MAP` or `:FIRST..LAST`. By default, the file's first level."""
    match = _SPEC.fullmatch(str(spec))
    assert match
    name, first, last = match.groups()
    wad = wads.Wad(Path(name) if name.lower().endswith(".wad") else wads.freedoom(int(name[-1])))
    if not wad.levels:
        raise InputError(f"{wad.path}: it holds no map")
    ends = [end.upper() for end in (first or wad.levels[0], last or first or wad.levels[0])]
    if strange := [end for end in ends if end not in wad.levels]:
        raise InputError(f"{name}: {unknown('map', strange[0], wad.levels)}")
    if not (levels := wad.levels[wad.levels.index(ends[0]) : wad.levels.index(ends[1]) + 1]):
        raise InputError(f"{spec}: a range of maps runs upwards")
    return Tour(wad, levels)


class Campaign(Scenario):
    """Each `reset` after some play goes on to the next level, with weapons and health if the exit was taken."""

    version = "2"
    arguments = "+sv_cheats 1"

    def _configure(self, map: str | Path, skill: int | None, iwad: str | Path | None) -> Config:
        wad, self._levels = read_tour(map)
        own = wad.path if wad.kind == b"IWAD" else wads.freedoom(2 - wads.is_episodic(self._levels[0]))
        game = wad if (base := Path(iwad or own)) == wad.path else wads.game_file(base)
        for level in self._levels:
            wads.check_level(wad, level, game)
        self._name, self._deaths, self._kills, self._seed = str(map).rpartition(":")[0], 0, 0, 0
        text = f"available_buttons = {{ {' '.join(A_PERSONS)} }}\nepisode_start_time = 1\nmap_exit_reward = 1"
        text += overrides(DEFAULT_SKILL if skill is None else skill, base)
        if game is not wad:
            text += f"\ndoom_scenario_path = {wad.path.resolve()}"
        return Config(wad.path.resolve(), text, self._levels[0].lower(), None)

    def _default_tics(self, own_limit: int) -> float:
        return DEFAULT_SECONDS * TIC_RATE

    def reset(self, seed: int = 0) -> Frame:
        won, inventory = self._news["over"] and not self._news["dead"], self._news
        at = (self._levels.index(self._config.level.upper()) + (self._tic > 0)) % len(self._levels)
        self._config = self._config._replace(level=self._levels[at].lower())
        self.place = f"{self._name}:{self._config.level}" if len(self._levels) > 1 else None
        self._tic, self._deaths, self._kills, self._seed = 0, 0, 0, seed
        frame = self._begin()
        if won and at:
            self.engine.call("command", *_restoring(inventory))
            frame = self._take(self.engine.call("act", [0.0] * len(self._buttons), 3))
        return frame

    def _begin(self) -> Frame:
        return self._take(self.engine.call("begin", (self._seed + (self._deaths << 20)) % 2**32, self._config.level))

    def _advance(self, controls: Controls, tics: int) -> Frame:
        frame = super()._advance(controls, tics)
        if not self._news["dead"]:
            return frame
        self._deaths, self._kills = self._deaths + 1, self._kills + int(self._news["killcount"])
        return self._begin()

    def truth(self, player: int = 0) -> Truth:
        truth = super().truth(player)
        return replace(truth, success=truth.ending == "finished", deaths=self._deaths, kills=truth.kills + self._kills)


def _restoring(news: dict[str, Any]) -> list[str]:
    """Console commands, since ViZDoom starts every level afresh. It does not say which armour was worn."""
    lines = [f"give {name}" for slot, names in _WEAPONS.items() for name in names[: int(news[f"weapon{slot}"])]]
    for name, item in _ROUNDS.items():
        lines += [f"take {item} 9999", *[f"give {item} {news[ROUNDS[name]]:.0f}"] * (news[ROUNDS[name]] > 0)]
    spare, armor = int(news["health"]) - 100, int(news["armor"])
    lines += [f"give HealthBonus {spare}" if spare > 0 else f"take health {-spare}"] * bool(spare)
    return lines + [f"give ArmorBonus {armor}"] * bool(armor)
