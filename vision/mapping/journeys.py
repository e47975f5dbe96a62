"""Keeps the map whole when the body is carried off: by a teleport, a jump pad or a new life, or by getting lost."""

import math
from collections import deque
from collections.abc import Mapping

from ...world import floors as f
from ...world.atlas import World
from ...world.geometry import Spot
from ...world.links import PAD, TELEPORT, Link
from ...world.things import Thing
from ..camera import Viewpoint
from ..observation import Observation
from ..pose.continuity import FIRST_AID
from ..pose.estimator import PoseEstimator
from ..pose.movers import ON_PAD

FOG_SECONDS, THICKENING = 2.0, 0.6
"""For which a teleport's fog may last; and by when it shows."""
FLASH_SECONDS = 0.2
"""Without depth, the flash of its own gun may pass for fog, but for no longer than this."""
RESET = 4
"""So many of the HUD's numbers do not go back at once to what they first were, but for a new life."""
HURLED = 14.0
"""Metres a second over the ground that only a pad gives."""
THROWN, BOB, APEX = 10.0, 1.2, 0.2
"""Metres a second upwards that no jump gives, and that a stride may; and the seconds that a throw's top is as slow."""


class Journeys:
    def __init__(self, world: World, estimator: PoseEstimator) -> None:
        self._world, self._estimator, self._shifts = world, estimator, 0
        self.count = 0
        """How often the body has been carried off."""
        self.reborn = False
        """Whether it has just been, and has its health back or the HUD is as at first: the level has started again."""
        self._health: int | None = None
        self._born: Mapping[str, int | None] = {}
        self._numbers: Mapping[str, int | None] = {}
        """The HUD's first, and its last before the view broke."""
        self._thrown: Spot | None = None
        self._lately, self._airborne = deque[Spot](maxlen=6), False
        self._thrown_at = self._moving_at = self._peak = self._clear_at = 0.0
        self._arrived_at = -math.inf

    @property
    def flying(self) -> bool:
        return self._thrown is not None

    def follow(self, seen: Observation) -> None:
        estimator, health = self._estimator, seen.hud.numbers.get("health")
        restored = health is not None and health >= 100 > (self._health or 100)
        unaided = seen.scenery.guessed and health == 100 > (self._health or 100) + FIRST_AID  # a guess may fit anywhere
        self._born = self._born or (seen.hud.numbers if health else {})
        changed = sum(self._numbers.get(name) not in (None, number) for name, number in self._born.items())
        reset = seen.hud.numbers == self._born and changed >= (1 if estimator.unsure else RESET)
        self.reborn = reset or (restored and (estimator.unsure or unaided))
        self._clear_at = self._clear_at if seen.fogged or seen.stale else seen.time
        jumped = seen.time < estimator.continuity.broke_at + THICKENING  # smoke or a stained door may pass for fog
        borne_out = seen.time > self._clear_at + FLASH_SECONDS if seen.scenery.guessed else jumped
        landed = seen.fogged and borne_out and seen.time > self._arrived_at + FOG_SECONDS
        if not (estimator.unsure or landed):
            self._health, self._numbers = self._health if health is None else health, seen.hud.numbers
            self._watch_for_pads(seen.time)
            for pad in self._world.things.present(TELEPORT):
                if not pad.tries.failures and math.dist(pad.spot, estimator.eye[:3]) < 4 * ON_PAD:
                    f.mark_floor(self._world.floors.columns, *pad.spot, pad.width / 2, f.PAD)
        elif not self.reborn:
            start, world = estimator.last_sure[:3], self._world
            if (place := estimator.movers.pad_near(start)) or estimator.continuity.lost or landed:
                self._arrived_at, self._numbers = seen.time, seen.hud.numbers
                known = [link for link in world.teleports if math.dist(link.start, start) < ON_PAD]
                self._arrive(min(known, key=lambda link: math.dist(link.start, start), default=None), place or start)
                for thing in world.things.present(TELEPORT):
                    if math.dist(thing.spot, start) < ON_PAD:
                        thing.tries.note(True, world.era)

    def _arrive(self, link: Link | None, start: Spot) -> None:
        """Where a known teleport leads, or else in a new submap, on what may be a teleport back."""
        estimator, world = self._estimator, self._world
        if link is None:
            link = Link(TELEPORT, start, (*world.begin_submap(), 0.0))
            if not estimator.continuity.blinded:
                link, (x, y, z) = world.add_link(link), link.end
                world.things.adopt(Thing(0, TELEPORT, x, y, 0.0, z=z, width=ON_PAD, sureness=0.7))
        link.tries.note(True, world.era)
        world.enter(link.end)
        estimator.put(Viewpoint(*link.end, link.arrival, estimator.eye.tilt), carried=True)
        self.count, self._thrown = self.count + 1, None

    def _watch_for_pads(self, time: float) -> None:
        estimator, here = self._estimator, self._estimator.eye[:3]
        self._moving_at = time if abs(estimator.climb) > BOB else self._moving_at
        self._peak = max(self._peak, here[2])
        hurled = estimator.airborne and estimator.climb > BOB and math.hypot(*estimator.velocity) > HURLED
        self._lately.append(here)
        if ((estimator.climb > THROWN and estimator.airborne) or hurled) and not self._thrown:
            self._thrown, self._peak, self._thrown_at = self._ground(), here[2], time
        elif self._thrown and time > self._thrown_at + APEX and self._peak < self._thrown[2] + THROWN * APEX / 2:
            self._thrown = None  # a slip of the eye
        elif self._thrown and (time - self._moving_at > APEX or self._has_landed(time)):
            if self._peak > self._thrown[2] + 2 and math.dist(here, self._thrown) > 2:
                self._note_pad(self._thrown, here)
            self._thrown = None
        self._airborne = estimator.airborne

    def _ground(self) -> Spot:
        """Where the body last was before it began to rise."""
        lowest = min(spot[2] for spot in self._lately)
        return next(spot for spot in reversed(self._lately) if spot[2] < lowest + 0.2)

    def _has_landed(self, time: float) -> bool:
        return self._airborne and not self._estimator.airborne and time > self._thrown_at + APEX

    def _note_pad(self, start: Spot, end: Spot) -> None:
        world = self._world
        for pad in (pad for pad in world.things.present(TELEPORT) if math.dist(pad.spot, start) < ON_PAD):
            pad.tries.note(True, world.era)
            start, pad.species = pad.spot, PAD
        world.add_link(Link(PAD, start, end)).tries.note(True, world.era)
        f.mark_floor(world.floors.columns, *start, 0.75, f.PAD)
        self.count += 1

    def catch_up(self) -> None:
        """Go along with a submap that has been merged into another."""
        for shift in self._world.shifts[self._shifts :]:
            eye = self._estimator.eye
            self._estimator.put(Viewpoint(*shift.spot(eye[:3]), eye.yaw + shift.turn(eye[:3]), eye.tilt), carried=False)
        self._shifts = len(self._world.shifts)
