"""Short games for training Doom's models. Console commands vary them; they never serve in play."""

import random

from ...contract import Controls, Frame
from .game import Scenario
from .scenarios import OWN_RULES

FIRST_SEED = 1_000_000
LEVELS = (
    *(f"freedoom2:map{number:02}" for number in range(4, 30)),
    *(f"freedoom1:e{episode}m{number}" for episode in (1, 2, 3) for number in range(1, 8)),
)
"""Freedoom 2's first three levels are left out, to measure on."""
SCENARIOS = (*OWN_RULES, "deathmatch", "cig", "deathmatch", "defend_the_center", "defend_the_line", "deadly_corridor")
SIZES = ((320, 240),) * 9 + ((640, 480), (640, 360))
SECONDS = 24
_PLACES = ("Clip", "Shell", "Stimpack", "Medikit", "HealthBonus", "ArmorBonus", "ShellBox", "ClipBox", "Shotgun")
_GUESTS = ("Zombieman", "ShotgunGuy", "ChaingunGuy", "DoomImp", "DoomImp", "Demon", "Cacodemon", "HellKnight",
           "GreenArmor", "Medikit", "Shotgun", "Chaingun", "BlueCard", "RedCard", "YellowCard")  # fmt: skip


class Lesson(Scenario):
    """It starts again when it ends early. In a whole level, the player is whisked from place to place."""

    arguments = "+sv_cheats 1"

    def __init__(self, number: int) -> None:
        self._rng, self._touring = random.Random(number), number % 2
        names = LEVELS if self._touring else SCENARIOS
        super().__init__(names[number // 2 % len(names)], SIZES[number % len(SIZES)], SECONDS)

    def _open(self, seed: int) -> tuple[list[str], int]:
        more = "\nobjects_info_enabled = true\ndoom_skill = 3" if self._touring else ""
        more += (
            "\navailable_buttons = { MOVE_FORWARD MOVE_BACKWARD MOVE_LEFT MOVE_RIGHT TURN_LEFT_RIGHT_DELTA ATTACK USE }"
        )
        self._config = self._config._replace(text=self._config.text + more)
        return super()._open(seed)

    def reset(self, seed: int = 0) -> Frame:
        return super().reset(FIRST_SEED + seed)

    def hold(self, controls: Controls, ticks: int) -> Frame:
        rng, say = self._rng, lambda line: self.engine.call("command", line)
        places = [(x, y) for name, x, y in self._shown["objects"] if name in _PLACES]
        if places and rng.random() < 0.08:
            say("warp {:.0f} {:.0f}".format(*rng.choice(places)))
        if self._touring and rng.random() < 0.015:
            say(f"summon {rng.choice(_GUESTS)}")
        if self._touring and rng.random() < 0.1:
            say(rng.choice(("give health 37", "give health 64", "give ArmorBonus 23", "give Clip 9", "give Shotgun")))
        frame = super().hold(controls, ticks)
        if self._news["over"] and self._tic < self._last_tic and not self._match:
            frame = self._take(self.engine.call("begin", FIRST_SEED + rng.randrange(FIRST_SEED)))
        return frame
