"""What is left to try in a level, and how likely each is to lead on, as metres of detour."""

import math
from typing import NamedTuple

import numpy as np

from ...contract.things import FIXTURES
from ...navigation.distances import stand_for
from ...navigation.ground import is_standable
from ...navigation.panels import Stretch, find_panels
from ...navigation.routes import Errand
from ...world.atlas import World, link_through
from ...world.floors import ground_at
from ...world.geometry import placed, submap_of
from ...world.links import DOOR, LIFT, TELEPORT
from ...world.things import Thing
from .notes import Notes

FRONTIER, STALE, UNINSPECTED, LEDGE, GLIMPSE = 30.0, 50.0, 25.0, 55.0, 40.0
PRICES = {"switch": 5.0, DOOR: 8.0, LIFT: 25.0, TELEPORT: 40.0, "exit": 0.0, "key": 0.0}
AGAIN, PLAIN_WALL, JAMB = 30.0, 170.0, 30.0
"""Added for each earlier try; for a wall that looks like any other; and taken off for each jamb beside that."""
DOUBT, LOCKED, LOOKALIKE = 80.0, 25.0, 8.0
"""Added for a fixture that the eye is not sure of; for a door that looks locked; and for each switch pressed before,
or each door that was solid: a level's walls may all look like one."""
DOUBTFUL, AFRESH = 70.0, 85.0
"""When the best lead costs more, the unlikely ones compete with it; and a closer search of the whole level begins."""
BY_THE_SIGN = 4.0
"""Metres from an exit sign within which anything comes first."""
GAP, NOOK = 40.0, 25.0
"""For floor just out of reach; and for the back of a recess never stood in, where a teleport or a switch may hide."""
LEAST_GLIMPSE = 0.7
WELL_SEEN = 1.5
"""The weight of a floor that is surely there. A range that is guessed too long lays a weaker one behind a wall."""
_WITHIN = {"exit": 1.5, "key": 1.0, TELEPORT: 1.75}


class Lead(NamedTuple):
    thing: Thing
    price: float

    @property
    def errand(self) -> Errand:
        return Errand(stand_for(self.thing), self.price, _WITHIN.get(self.thing.kind, 0.75))


def look_at(wall: Stretch) -> Errand:
    """The more of it there is, the likelier."""
    return Errand((*placed(wall[:3], 1.2, 0.0), math.nan), UNINSPECTED * max(1.6 - len(wall.patches) / 6, 0.0))


def is_locked(world: World, thing: Thing) -> bool:
    return thing.kind == DOOR and thing.species is not None and thing.species not in world.keys


def leads_on(world: World, thing: Thing) -> bool:
    """Whether a fixture may still have something unknown behind it."""
    if thing.kind in (DOOR, LIFT):
        x, y, z = link_through(thing).end
        return not is_standable(world.floors.columns, x, y, z, 0.0) or not thing.tries.successes
    return not thing.tries.count


def likely(world: World) -> list[Lead]:
    """What has not been tried; and what a key or a switch may have changed since it was."""
    leads, signs = [], world.things.present("exit")
    pressed = sum(switch.tries.count > 0 for switch in world.things.present("switch"))
    solid = sum(
        door.tries.failures > 0 == door.tries.successes for door in world.things.present(DOOR) if not door.species
    )
    alike = {"switch": min(pressed, 3), DOOR: min(max(solid - 1, 0), 6)}
    keys = (key for key in world.things.all if key.kind == "key" and submap_of(key.x, key.y) == world.submap)
    found_here = world.keys & {key.species for key in keys}
    opens = (door for door in world.things.present(DOOR) if door.species in found_here and not door.tries.successes)
    elsewhere = any(submap_of(door.x, door.y) != world.submap and door.tries.hopeful(world.era) for door in opens)
    for thing in world.things.present():
        tries = thing.tries
        if elsewhere and thing.kind == TELEPORT and thing.id and tries.count < 3 and _is_arrival(world, thing):
            leads.append(Lead(thing, AGAIN * tries.count))  # it may lead back to the door that a key now opens
        if thing.kind == "key" and thing.species not in world.keys and tries.count < 2:
            leads.append(
                Lead(thing, AGAIN * tries.count + 2 * DOUBT * (1 - thing.sureness + 1 / (1 + thing.sightings)))
            )
        if thing.kind in FIXTURES and leads_on(world, thing) and not (is_locked(world, thing) and tries.count):
            if not tries.count and _needs_no_opening(world, thing):
                continue
            signed = any(math.dist(sign.spot, thing.spot) < BY_THE_SIGN for sign in signs)
            if tries.hopeful(world.era) and tries.successes < 2:
                doubt = _doubt(thing) * (1 + 3 * tries.failures)
                price = PRICES[thing.kind] + doubt + LOOKALIKE * alike.get(thing.kind, 0)
                price += LOCKED * is_locked(world, thing)
                unlocked = thing.kind == DOOR and thing.species in world.keys and tries.count < 2
                leads.append(Lead(thing, 0.0 if unlocked else price * (0.3 if signed else 1) + AGAIN * tries.count))
    return leads


def _is_arrival(world: World, pad: Thing) -> bool:
    return submap_of(pad.x, pad.y) == world.submap and any(math.dist(k.end, pad.spot) < 2.5 for k in world.teleports)


def _doubt(thing: Thing) -> float:
    """Trying a lift takes longest, and the eye is oftenest wrong about them."""
    return (
        DOUBT
        * (2 if thing.kind == LIFT else 1)
        * (1 - thing.sureness * (thing.sightings + 1) / (thing.sightings + thing.misses + 1))
    )


def _needs_no_opening(world: World, thing: Thing) -> bool:
    """Known floor behind a door shows that. Nothing shows it of a lift."""
    return thing.kind == DOOR and is_standable(world.floors.columns, *thing.before(-2.6), WELL_SEEN)


def _glimpsed(world: World) -> list[Thing]:
    return [t for t in world.things.glimpsed if not (t.tries.count or t.misses) and t.weight > LEAST_GLIMPSE]


def through_gaps(world: World, notes: Notes) -> list[Lead]:
    """A rail is long, so each failure makes those near it dearer."""
    leads, failed = [], [gap for gap in notes.gaps if gap.tries.failures]
    for gap in (gap for gap in notes.gaps if not gap.tries.count):
        signed = any(math.dist(sign.spot, gap.spot) < 1.5 * BY_THE_SIGN for sign in world.things.present("exit"))
        beside = sum(math.dist(other.spot, gap.spot) < 12 for other in failed)
        leads.append(Lead(gap, (0.0 if signed else GAP) + AGAIN * beside + 3 * len(failed)))
    return leads


def unlikely(world: World, notes: Notes) -> list[Lead]:
    """What was only glimpsed, has failed or is locked; a leap in the dark; and any wall of a door's width."""
    if (patches := len(world.floors.patches)) > notes.panels_from + 20:
        tried, notes.panels_from = [panel for panel in notes.panels if panel.tries.count], patches
        known = tried + world.things.present(DOOR)
        notes.panels = tried + [new for new in find_panels(world.floors) if not any(map(new.is_at, known))]
    fixtures = [thing for thing in world.things.present() if thing.kind in PRICES]
    fixtures = [
        t
        for t in fixtures
        if t.kind in ("switch", "key") or leads_on(world, t) or t.tries.failures or t.kind == TELEPORT
    ]
    leads = [
        Lead(t, PRICES[t.kind] + _doubt(t) + AGAIN * (2 + t.tries.count**2 + is_locked(world, t))) for t in fixtures
    ]
    leads += [Lead(thing, GLIMPSE + _doubt(thing)) for thing in _glimpsed(world)]
    columns, ledges = world.floors.columns, (ledge for ledge in world.ledges.values() if ledge.sightings > 3)
    ledges = (ledge for ledge in ledges if ground_at(columns, *ledge.before(1.2)[:2], math.nan) < 0)
    leads += [Lead(ledge, LEDGE * (1 + 3 * ledge.tries.count)) for ledge in ledges]
    trodden = np.array(world.trail[::3] or [(math.inf,) * 3])[:, :2]
    for panel in notes.panels:
        nook = panel.weight == 2 and not panel.tries.count and np.hypot(*(trodden - panel.spot[:2]).T).min() > 2.5
        leads.append(Lead(panel, NOOK if nook else PLAIN_WALL * (1 + 3 * panel.tries.count) - JAMB * panel.weight))
    return leads
