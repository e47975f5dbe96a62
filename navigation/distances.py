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

WORK, CALLS, LEAST_CALLS, WITHIN = 800, 90, 8, 0.5
NEAR_CALLS, FAR_EVERY = 24, 3
"""What so many calls do not reach is far, and is measured by one flood in so many. The others rest as long again."""


def stand_for(thing: Thing) -> Spot:
    """Where a body must be to take or work a thing."""
    return thing.before(STAND_OFF) if thing.kind in FIXTURES and thing.kind != "teleport" else thing.spot


def measure_routes(world: World, here: Callable[[], Spot]) -> Iterator[None]:
    for flood in itertools.count():
        waiting = world.things.present()
        search = Search(world, here(), Wish()) if waiting else None
        most = NEAR_CALLS if flood % FAR_EVERY else CALLS
        for call in range(min(2 * most, CALLS)):
            yield
            if search and waiting and call <= most and ((over := search.advance(WORK)) or call % 4 == 0):
                lengths = search.lengths_to(np.array([stand_for(thing) for thing in waiting]), WITHIN).tolist()
                for thing, length in zip(waiting, lengths, strict=True):
                    if over or not math.isnan(length):
                        thing.route = None if math.isnan(length) else length
                waiting = [] if over else [t for t, length in zip(waiting, lengths, strict=True) if math.isnan(length)]
            if not waiting and (call >= LEAST_CALLS or not search):
                break
