"""Labelled frames. The game's bots fight, one of them is followed in a demo, and the demo is shown twice over.

One showing is ordinary. The other draws no entities, so their depths differ just where those are. Console commands
serve here, and never in play.
"""

import math
import random
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from typing import NamedTuple

import numpy as np

from ...contract import Controls, Frame, Profile
from ...contract.game import Game
from ...contract.truth import Truth
from .content import BOTS, MAPS, TEAM_MAPS, check_size, stock_map
from .demo import snapshots
from .engine import Engine, check_tools
from .labels import truth_of
from .zones import Layout, read_layout

UNSEEN = "sleekgrinder"
HELD_OUT = ("oa_dm3", "oa_dm5", "aggressor", "oa_shine", UNSEEN)
"""The detector and the digits are not trained on these; and nothing is trained or tuned on the last."""
TRAINING = tuple(name for name in (*MAPS, *TEAM_MAPS) if name not in HELD_OUT)
TOURED = tuple(name for name in MAPS if name != UNSEEN)
"""After two lessons on each of `TRAINING`, the sight model has many more views of these."""
STEP = 50
"""Milliseconds between a demo's snapshots, and between the frames of `timedemo`."""
SETTLING = 6
"""Frames that pass before the two showings differ as they should."""
FIRST_SEED, SIZES = 1_000_000, ((320, 240),) * 11 + ((640, 480),)


class Cast(NamedTuple):
    bots: int = 5
    views: int = 0
    """Stills that follow the play. They have no HUD."""
    aimed: float = 0.7
    """The share of them that face liquids and pads, which bots seldom look at."""


MEASURED, CROWDED, QUIET, SURVEYED = Cast(), Cast(11, 120), Cast(2, 200, 0.15), Cast(11, 400)
"""A crowd leaves few pickups lying, and a detector that has seen few takes them for players."""


def _tour(layout: Layout, cast: Cast, rng: random.Random) -> Iterator[str]:
    """Commands that show each frame from another place."""
    yield from ("team spectator", "+lookdown")
    for _ in range(cast.views):
        spot, yaw = rng.choice(layout.spots), rng.uniform(0, 360)
        if layout.zones and rng.random() < cast.aimed:
            kind = rng.choice(sorted({zone.name for zone in layout.zones}))
            zone = rng.choice([zone for zone in layout.zones if zone.name == kind])
            aim = np.array([*map(rng.uniform, zone.least[:2], zone.most[:2]), zone.most[2]])
            near = layout.spots[np.linalg.norm((layout.spots - aim) * (1, 1, 2), axis=1).argsort()[rng.randrange(6)]]
            spot = near + rng.uniform(0, 0.9) * (aim - near) * (1, 1, rng.random() < 0.25)
            yaw = math.degrees(math.atan2(aim[1] - spot[1], aim[0] - spot[0])) + rng.uniform(-35, 35)
        yield f"cl_pitchspeed {rng.gauss(12, 14) * 1000 / STEP:.0f}"
        yield from ("setviewpos {:.0f} {:.0f} {:.0f} {:.0f}".format(*spot, yaw), "wait 2")


def record(name: str, seed: int, frames: int, cast: Cast) -> bytes:
    """So many frames follow a bot, and then come the stills. The clock takes one step a frame, and so runs fast."""
    rng = random.Random(f"openarena {seed}")
    bots = [f"addbot {bot} {rng.randint(1, 4) if k else 5}" for k, bot in enumerate(rng.sample(BOTS, cast.bots))]
    settings = {"com_maxfps": 0, "fixedtime": STEP, "r_picmip": 5, "r_drawworld": 0, "fraglimit": 0, "bot_nochat": 1}
    settings["sv_maxclients"] = CROWDED.bots + 1
    watch = ["team spectator", "wait 60", "follow 0", "wait 120", "record lesson"]
    commands = [f"devmap {name}", *bots, "wait 60", *watch, f"wait {2 * frames}"]
    commands += [*(_tour(read_layout(name), cast, rng) if cast.views else ()), "wait 20", "stoprecord"]
    with closing(Engine((64, 48), settings, commands, waits=True)) as engine:
        while not engine.demo.read_bytes().endswith(b"\xff" * 8):
            for _ in range(20):
                engine.picture()
        return engine.demo.read_bytes()


class Demo(Game):
    obedient = False

    def __init__(
        self,
        map: str,
        size: tuple[int, int] = (320, 240),
        seconds: float | None = None,
        first_seed: int = 0,
        cast: Cast = MEASURED,
    ) -> None:
        check_size(size)
        check_tools(None)
        self.profile, self._map, self._size = (
            Profile.load("openarena"),
            map if map in TEAM_MAPS else stock_map(map),
            size,
        )
        self._first_seed, self._cast, self._zones = first_seed, cast, read_layout(self._map).zones
        self._start, self._end = 0, math.inf
        self._frames, self._shown, self._stack = SETTLING + round(1000 * (seconds or 30) / STEP), 0, ExitStack()

    def reset(self, seed: int = 0) -> Frame:
        self.close()
        demo, self._shown = record(self._map, self._first_seed + seed, self._frames, self._cast), 0
        self._snapshots = {snapshot.time: snapshot for snapshot in snapshots(demo)}
        self._start, self._end = min(self._snapshots), max(self._snapshots)
        self._engines = [
            self._stack.enter_context(closing(Engine(self._size, settings, commands, waits=True, demo=demo)))
            for settings, commands in (
                ({"timedemo": 1}, ["demo lesson"]),
                ({"timedemo": 1, "r_picmip": 5, "cg_draw2D": 0}, ["demo lesson", "wait 6", "r_drawentities 0"]),
            )
        ]
        return [self.step(Controls()) for _ in range(SETTLING)][-1]

    def step_all(self, controls: Mapping[int, Controls]) -> dict[int, Frame]:
        """A frame is passed over if its snapshot was too long to be sent in time."""
        while True:
            self._pictures, self._shown = [engine.picture() for engine in self._engines], self._shown + 1
            if self._start + self._shown * STEP in self._snapshots:
                break
        return {0: Frame(self._pictures[0].color, self._pictures[0].depth, (self._shown - SETTLING) * STEP / 1000)}

    def hold(self, controls: Controls, ticks: int) -> Frame:
        """Frames are dear, so few are passed over."""
        return super().hold(controls, min(ticks, 2 if self._shown < self._frames else 1))

    @property
    def finished(self) -> bool:
        """A demo may be shorter than was asked for."""
        return self._shown >= self._frames + self._cast.views or self._start + (self._shown + 1) * STEP >= self._end

    def truth(self, player: int = 0) -> Truth:
        shown, bare = self._pictures
        return truth_of(self._snapshots[self._start + self._shown * STEP], shown.depth, bare.depth, self._zones)

    def close(self) -> None:
        self._stack.close()
