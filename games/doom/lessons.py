"""Short games for training Doom's models. Console commands vary them; they never serve in play."""

import math
import random
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...contract import Controls, Frame
from ...contract.extras import require
from ...contract.things import wrap
from ...contract.truth import Truth
from . import scenarios, wads
from .buttons import A_PERSONS
from .campaign import read_tour
from .faces import Faces
from .game import Scenario
from .remix import Plan, remix

FIRST_SEED = 1_000_000
LEVELS = (
    *(f"freedoom2:map{number:02}" for number in range(6, 30)),
    *(f"freedoom1:e{episode}m{number}" for episode in (1, 2, 3, 4) for number in range(1 + 5 * (episode == 1), 8)),
)
"""The first five levels of each Freedoom are left out, to measure on."""
SCENARIOS = (*scenarios.OWN_RULES, "deathmatch", "cig", "defend_the_center", "defend_the_line", "deadly_corridor")
SIZES = ((320, 240),) * 9 + ((640, 480), (640, 360))
SECONDS = 24
_GIFTS = (
    *("health 64", "health 37", "ArmorBonus 23", "Clip 19", "Shell 7", "RocketAmmo 3", "Cell 41"),
    *("Shotgun", "Chaingun", "PlasmaRifle", "RocketLauncher", "BlueCard", "RedSkull", "YellowCard"),
)


class Lesson(Scenario):
    """A scenario, or a whole level, made over, through which the player is whisked."""

    arguments = "+sv_cheats 1 +cl_showsecretmessage 0"

    def __init__(self, number: int, more: Sequence[str] = ()) -> None:
        """Of five lessons, two are of Freedoom's levels and three are scenarios; `more` levels take two of those."""
        self._rng = random.Random(number)
        self._plan: Plan | None = None
        self._folder = tempfile.TemporaryDirectory(prefix="framebot-lesson-")
        names = LEVELS if number % 5 in (1, 2) else more if more and number % 5 else SCENARIOS
        name = names[number // 5 % len(names)] if names is SCENARIOS else self._rng.choice(names)
        super().__init__(name, SIZES[number % len(SIZES)], SECONDS)

    def _configure(self, map: str | Path, skill: int | None, iwad: str | Path | None) -> scenarios.Config:
        buttons = f"\navailable_buttons = {{ {' '.join(A_PERSONS)} }}"
        if map in SCENARIOS:
            config = scenarios.find(map)
            self._faces = Faces(require("omg", extra="doom").MapEditor())
            return config._replace(text=config.text + buttons)
        wad, [name, *_] = read_tour(map)
        game = wad if wad.kind == b"IWAD" else wads.Wad(wads.freedoom(2 - wads.is_episodic(name)))
        level, made, path = wad.level(name), require("omg", extra="doom").WAD(), Path(self._folder.name, "lesson.wad")
        remix(level, game, self._rng)
        made.maps[name] = level.to_lumps()
        made.to_file(str(path))
        self._plan, self._faces = Plan(level), Faces(level)
        text = f"doom_scenario_path = {path}{buttons}{scenarios.overrides(3, game.path)}"
        return scenarios.Config(path, text, name.lower(), None)

    def reset(self, seed: int = 0) -> Frame:
        frame = super().reset(FIRST_SEED + seed)
        if self._plan:
            self.engine.call("command", "buddha" if self._rng.random() < 0.3 else "god")
        return frame

    def hold(self, controls: Controls, ticks: int) -> Frame:
        rng = self._rng
        if self._plan and rng.random() < 0.2:
            self.engine.call("command", f"give {rng.choice(_GIFTS)}")
        if self._plan and self._tic > 0.8 * self._last_tic and rng.random() < 0.01:
            self.engine.call("command", "kill monsters")
        if self._plan and rng.random() < 0.4 and (turn := self._whisk(self._plan)) is not None:
            self.engine.call("act", [-turn * (button == "TURN_LEFT_RIGHT_DELTA") for button in self._buttons], 1)
            controls, ticks = Controls(fire=controls.fire), 3
        frame = super().hold(replace(controls, use=controls.use and rng.random() < 0.03), ticks)
        if self._news["over"] and self._tic < self._last_tic and not self._match:
            frame = self._take(self.engine.call("begin", FIRST_SEED + rng.randrange(FIRST_SEED)))
        return frame

    def _whisk(self, plan: Plan) -> float | None:
        """Go to a door, a switch, a pad or any wall. Gives the turn that brings it roughly into view."""
        rng, faces = self._rng, self._faces
        groups = [faces.walls[faces.walls[:, 6] == name] for name in sorted(set(faces.walls[:, 6]))]
        groups += [edges[:, [2, 3, 0, 1]] for edges, *_ in rng.sample(faces.floors, min(len(faces.floors), 1))]
        sides = rng.choice(groups) if groups and rng.random() < 0.55 else plan.sides
        side = sides[rng.randrange(len(sides))]
        if not (place := plan.before(side, rng.choice((120, 300, 600)), rng)):
            return None
        self.engine.call("command", "warp {:.0f} {:.0f}".format(*place))
        heading = math.degrees(math.atan2(side[1] + side[3] - 2 * place[1], side[0] + side[2] - 2 * place[0]))
        return wrap(heading + rng.uniform(-1, 1) * (180 if sides is plan.sides else 35) - self._news["angle"])

    def truth(self, player: int = 0) -> Truth:
        view, depth = self.profile.view, self._picture[1]
        rows = len(depth) - int((self._shown["depth"][::-1] > 0).any(axis=1).argmax())
        focal = min(len(depth) * (view.fov_shape or math.inf), depth.shape[1]) / 2
        shown = partial(self._faces.shown, self._shown, depth[:rows], (focal, focal * view.stretch))
        return replace(super().truth(player), find_shown=shown)

    def close(self) -> None:
        super().close()
        self._folder.cleanup()
