"""Keeps every thing's route fresh, by flooding the floors a little each frame, over and over."""

import itertools
import math
from collections.abc import Callable, Iterator

import numpy as np

from ..contract.things import FIXTURES
from ..world.atlas import STAND_OFF, World
from ..world.geometry import Spot
from ..world.things import Thing
from .routes import Search, Wish

WORK, LEAST_FRAMES, WITHIN = 1600, 8, 0.5
CALLS = (45, 5, 13, 5)
"""Of the floods in turn, so that what is near is measured most often."""
FRAMES_APART, RESTING = 3, 30
"""Frames from call to call; and that a flood takes at least, if it leaves things unmeasured."""


def stand_for(thing: Thing) -> Spot:
    """Where a body must be to take or work a thing."""
    return thing.before(STAND_OFF) if thing.kind in FIXTURES and thing.kind != "teleport" else thing.spot


def measure_routes(world: World, here: Callable[[], Spot]) -> Iterator[None]:
    for calls in itertools.cycle(CALLS):
        waiting = world.things.present()
        search = Search(world, here(), Wish()) if waiting else None
        for frame in range(max(calls * FRAMES_APART, RESTING)):
            yield
            call, idle = divmod(frame, FRAMES_APART)
            if search and waiting and not idle and call < calls and ((over := search.advance(WORK)) or call % 2 == 0):
                lengths = search.lengths_to(np.array([stand_for(thing) for thing in waiting]), WITHIN).tolist()
                for thing, length in zip(waiting, lengths, strict=True):
                    if over or not math.isnan(length):
                        thing.route = None if math.isnan(length) else length
                waiting = [] if over else [t for t, length in zip(waiting, lengths, strict=True) if math.isnan(length)]
            if not waiting and (frame >= LEAST_FRAMES or not search):
                break
