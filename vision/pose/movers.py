"""Tells when the level itself may explain what the picture shows.

A door or a lift that moves before the eye looks just like rising or falling; and a teleport may lead to a like wall.
"""

import math

import numpy as np

from ...contract import Controls
from ...world.atlas import World
from ...world.floors import floor_near
from ...world.geometry import Point, Spot, inverse, placed
from ...world.links import DOOR, LIFT, PAD, TELEPORT
from ...world.things import Thing
from ..camera import Viewpoint

SECONDS, NEAR_PUSH, NEAR_DOOR = 3.0, 1.5, 3.5
"""For which a push may keep something moving; and metres from the push, or from a door that opens, that it matters."""
INSET, AT_THE_FOOT = 1.8, 1.2
"""Metres from a lift's face to its middle; and above the floor before it, within which it is down."""
STRIDE, DEEPEST = 0.04, 20.0
"""Metres of height: in one frame, with which it follows that floor; and to a floor that it may be falling to."""
ON_PAD = 2.2
"""Metres from a teleport's middle within which it may take the body."""
LIKELY = 0.85
"""The sureness from which a lift is believed before it has worked."""
STANDING, RIDING = 2.5, (2.5, 10.0)
"""Metres a second: over the ground, at which the eye hardly bobs; and up or down, that only a lift then explains."""
FALLING = (0.1, 1.2)
"""Seconds of sinking that are neither a stride nor a fit that has run away."""
STEPPED_OFF = (4.0, 2.0, 3.0)
"""A fall is beyond doubt if it began at so many metres a second and went down so many metres; for so many seconds."""
Height = float | None


def _is_lift(thing: Thing) -> bool:
    return thing.kind == LIFT and (thing.tries.successes > 0 or thing.sureness > LIKELY)


class Movers:
    def __init__(self, world: World) -> None:
        self._world, self._pushed_at, self._pushed_from = world, -math.inf, (0.0, 0.0, 0.0)
        self._climb = self._sunk_for = self._fallen = self._fallen_for = 0.0
        self.called = False
        """Whether the last push has set something moving."""

    def note_climb(self, climb: float, speed: float, elapsed: float) -> None:
        falling = climb < -RIDING[0] and (self._fallen > 0 or speed > STEPPED_OFF[0])
        self._fallen_for = 0.0 if falling else self._fallen_for + elapsed
        kept = self._fallen_for < (STEPPED_OFF[2] if self._fallen > STEPPED_OFF[1] else 0.2)
        self._fallen = self._fallen * kept - climb * elapsed * falling
        self._climb, self._sunk_for = climb, self._sunk_for + elapsed if climb < -RIDING[0] else 0.0

    def _undoes_a_fall(self, offset: float) -> bool:
        """Then the map is wrong: it has floor over a pit, or where a lift was."""
        return self._fallen > STEPPED_OFF[1] and abs(offset - self._fallen) < 0.35 * self._fallen

    def is_riding(self, eye: Viewpoint, time: float, climb: float, offset: float) -> bool:
        """Whether the floor may be moving: the walls show a `climb` that its `offset` would undo, or it is a lift's."""
        carried = RIDING[0] < abs(climb) < RIDING[1]
        if math.isnan(offset):
            return carried or self._on_a_lift(eye, time)
        return (carried and offset * climb < 0) or self._undoes_a_fall(offset)

    def has_pushed(self, time: float) -> bool:
        """Whether something that it has set moving may move still."""
        return self.called and time - self._pushed_at < SECONDS

    def steady_height(self, eye: Viewpoint, to: Point, controls: Controls | None, time: float, blurred: bool) -> Height:
        """The height that the map gives the body at its next place, if the picture's cannot be trusted.

        It is `blurred` while the body moves along a wall so near that coarse depth does not give its scale.
        """
        if controls and controls.use:
            self._pushed_at, self._pushed_from = time, eye.placement
        pushed = time - self._pushed_at < SECONDS and math.dist(eye[:2], self._pushed_from[:2]) < NEAR_PUSH
        columns = self._world.floors.columns
        if not (pushed or self._before_a_door(eye)):
            blurred = blurred and not FALLING[0] < self._sunk_for < FALLING[1]
            blurred = blurred and not (abs(self._climb) < RIDING[1] and self._on_a_lift(eye, time))
            floor = floor_near(columns, *to, eye.z, DEEPEST)[0] if blurred else -math.inf
            floor = eye.z if floor > eye.z + columns.build.step else floor
            return None if floor < eye.z - columns.build.step else eye.z + max(min(floor - eye.z, STRIDE), -STRIDE)
        if any(math.dist(lift.spot[:2], to) < NEAR_PUSH for lift in self._world.things.all if _is_lift(lift)):
            return eye.z  # the map has it at whatever height it was last seen
        here = floor_near(columns, eye.x, eye.y, eye.z, 0.4)[0]
        return eye.z + floor_near(columns, *to, here, columns.build.step)[0] - here

    def shafts(self, time: float) -> np.ndarray:
        """Rows of x and y: the middle of each likely lift, and of whatever has just been pushed."""
        middles = [t.before(-INSET)[:2] for t in self._world.things.all if _is_lift(t)]
        middles += [placed(self._pushed_from, INSET + NEAR_PUSH, 0.0)] * (
            time - self._pushed_at < 3 * SECONDS and self.called
        )
        return np.array(middles, float).reshape(-1, 2)

    def _on_a_lift(self, eye: Viewpoint, time: float) -> bool:
        return any(math.dist(middle, eye[:2]) < INSET + 0.3 for middle in self.shafts(time).tolist())

    def rises_instead(self, eye: Viewpoint, climb: float) -> bool:
        """Whether a lift seems to start down from its foot. Before a fine pattern, going up looks just the same."""
        if climb > -RIDING[0] or abs(self._climb) > RIDING[0]:
            return False
        lifts = (t for t in self._world.things.all if t.kind == LIFT and abs(eye.z - t.z) < AT_THE_FOOT)
        return any(math.dist(lift.before(-INSET)[:2], eye[:2]) < INSET + 0.3 for lift in lifts)

    def by_a_door(self, eye: Viewpoint, time: float) -> bool:
        """Or by anything else that has just moved."""
        worked = (t for t in self._world.things.all if t.kind in (DOOR, LIFT) and t.tries.successes)
        return self.has_pushed(time) or any(math.dist(thing.spot[:2], eye[:2]) < NEAR_DOOR for thing in worked)

    def lowest(self, eye: Viewpoint) -> float:
        """The height below which a body that stands cannot sink, whatever a wall before it does."""
        floor = floor_near(self._world.floors.columns, eye.x, eye.y, eye.z, 0.5)[0]
        return min(floor, eye.z) if floor != eye.z else -math.inf

    def pad_near(self, spot: Spot) -> Spot | None:
        world = self._world
        pads = (pad.spot for pad in world.things.present(TELEPORT) if not pad.tries.failures and pad.species != PAD)
        places = [*pads, *(link.start for link in world.teleports)]
        return next((place for place in places if math.dist(place, spot) < ON_PAD), None)

    def _before_a_door(self, eye: Viewpoint) -> bool:
        for door in self._world.things.all:
            if door.kind == DOOR and door.tries.successes and abs(door.z - eye.z) < 0.6:
                ahead, left = placed(inverse(eye.placement), door.x, door.y)
                if 0 < ahead < NEAR_DOOR and abs(left) < (door.width + ahead) / 2:
                    return True
        return False
