"""Labelled frames. The game's bots fight, one of them is followed in a demo, and the demo is shown twice over.

One showing is ordinary. The other draws no entities, so their depths differ just where those are. Console commands
serve here, and never in play.
"""

import random
from collections.abc import Mapping
from contextlib import ExitStack, closing

from ...contract import Controls, Frame, Profile
from ...contract.game import Game
from ...contract.truth import Truth
from .content import BOTS, MAPS, check_size, stock_map
from .demo import snapshots
from .engine import Engine, check_tools
from .labels import truth_of

HELD_OUT = ("oa_dm3", "oa_dm5", "aggressor", "oa_shine")
"""Never trained on."""
TRAINING = tuple(name for name in MAPS if name not in HELD_OUT)
STEP = 50
"""Milliseconds between a demo's snapshots, and between the frames of `timedemo`."""
SETTLING = 6
"""Frames that pass before the two showings differ as they should."""
PLAYERS, FIRST_SEED = 5, 1_000_000
SIZES = ((320, 240),) * 11 + ((640, 480),)


def record(name: str, seed: int, frames: int) -> bytes:
    """The clock takes one step a frame, so this runs faster than real time."""
    rng = random.Random(f"openarena {seed}")
    bots = [f"addbot {bot} {rng.randint(1, 4) if k else 5}" for k, bot in enumerate(rng.sample(BOTS, PLAYERS))]
    settings = {"com_maxfps": 0, "fixedtime": STEP, "r_picmip": 5, "r_drawworld": 0, "fraglimit": 0, "bot_nochat": 1}
    watch = ["team spectator", "wait 60", "follow 0", "wait 120", "record lesson"]
    commands = [f"devmap {name}", *bots, "wait 60", *watch, f"wait {2 * frames + 20}", "stoprecord"]
    with closing(Engine((64, 48), settings, commands, waits=True)) as engine:
        while not engine.demo.read_bytes().endswith(b"\xff" * 8):
            for _ in range(20):
                engine.picture()
        return engine.demo.read_bytes()


class Demo(Game):
    obedient = False

    def __init__(
        self, map: str, size: tuple[int, int] = (320, 240), seconds: float | None = None, first_seed: int = 0
    ) -> None:
        check_size(size)
        check_tools(None)
        self.profile, self._map, self._size = Profile.load("openarena"), stock_map(map), size
        self._first_seed = first_seed
        self._frames, self._shown, self._stack = SETTLING + round(1000 * (seconds or 30) / STEP), 0, ExitStack()

    def reset(self, seed: int = 0) -> Frame:
        self.close()
        demo, self._shown = record(self._map, self._first_seed + seed, self._frames), 0
        self._snapshots = {snapshot.time: snapshot for snapshot in snapshots(demo)}
        self._start = min(self._snapshots)
        self._engines = [
            self._stack.enter_context(closing(Engine(self._size, settings, commands, waits=True, demo=demo)))
            for settings, commands in (
                ({"timedemo": 1}, ["demo lesson"]),
                ({"timedemo": 1, "r_picmip": 5, "cg_draw2D": 0}, ["demo lesson", "wait 6", "r_drawentities 0"]),
            )
        ]
        return [self.step(Controls()) for _ in range(SETTLING)][-1]

    def step_all(self, controls: Mapping[int, Controls]) -> dict[int, Frame]:
        self._pictures, self._shown = [engine.picture() for engine in self._engines], self._shown + 1
        return {0: Frame(self._pictures[0].color, self._pictures[0].depth, (self._shown - SETTLING) * STEP / 1000)}

    def hold(self, controls: Controls, ticks: int) -> Frame:
        """Frames are dear, so few are passed over."""
        return super().hold(controls, min(ticks, 2))

    @property
    def finished(self) -> bool:
        return self._shown >= self._frames

    def truth(self, player: int = 0) -> Truth:
        return truth_of(self._snapshots[self._start + self._shown * STEP], *(shown.depth for shown in self._pictures))

    def close(self) -> None:
        self._stack.close()
