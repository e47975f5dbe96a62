"""What is left to try in a level, and how likely each is to lead on, as metres of detour."""

import math
from typing import NamedTuple

import numpy as np

from ...contract.things import FIXTURES
from ...navigation.distances import stand_for
from ...navigation.ground import is_standable
from ...navigation.panels import IN_A_NOOK, Stretch, jambs_of, settings_of, uninspected, unknown_panels, walls_round
from ...navigation.routes import Errand, Route
from ...world.atlas import World, link_through
from ...world.floors import CELL, GUESS
from ...world.geometry import Point, placed, submap_of
from ...world.links import DOOR, LIFT, TELEPORT
from ...world.things import LOCKABLE, Thing
from .notes import Notes

FRONTIER, UNINSPECTED, LEDGE, HOLE, GLIMPSE = 30.0, 25.0, 55.0, 38.0, 25.0
UNSEEN, SIDE_WALL = 50.0, 75.0
"""For a wall that was never seen well; and for one with little floor before it."""
SET_IN, UNSEEN_PANEL = 1.5, 28.0
"""The jambs from which such a wall may well be a door; and its price then."""
REMOTE, FACING = 6.0, (5.0, 12.0)
"""A wall that was never looked at is as likely from so many metres off the trail, if it faces down so many of floor:
with a jamb, and without."""
STALE, CHANGED, FADING = 90.0, 35.0, 0.5
"""For floor that has not been seen lately; the same just after a switch; and added to that for each second since."""
OPENED = 500
"""New patches of wall which show that what a switch opened has been found."""
PRICES = {"switch": 5.0, DOOR: 8.0, LIFT: 25.0, TELEPORT: 36.0, "exit": 0.0, "key": 0.0}
AGAIN, PLAIN_WALL, RECESS, ALCOVE = 30.0, 120.0, 48.0, 70.0
"""Added for each earlier try; and for a bare wall: any; one between jambs; and a broad one nearly so."""
NOOK = 45.0
"""For one that was never stood in."""
DOUBT, LOCKED, LOOKALIKE = 80.0, 25.0, 8.0
"""Added for a fixture that the eye is not sure of; for a door that looks locked; and for each switch pressed before,
or each door or teleport that did nothing: a level may be full of their likes."""
DOUBTFUL, AFRESH = 70.0, 100.0
"""A lead that costs more waits with the unlikely ones; and if the best does, a closer search of the level begins."""
RUNNING = 6.0
"""Metres of running that one of price is worth, when the choice is between the likely and the unlikely."""
EVIDENT = 12.0
"""The most that a door costs which is hardly in doubt."""
STRIPES = 5.0
"""Metres from a door's middle within which its colour may be shown."""
ARRIVAL, WAY_BACK = 36.0, 0.0
"""Added for a teleport that the body came out of, which waits until nothing here is likely; and its price then."""
BEHIND_PAD = 3.0
"""Metres from a teleport within which a wall cannot be reached."""
BY_THE_SIGN = 4.0
"""Metres from an exit sign within which anything comes first."""
GAP, RISER, WAY_UP = 40.0, 60.0, 50.0
"""For floor just out of reach; added if it is higher; and for such floor that the body has come down from."""
WEARY = (10.0, 8.0, 8)
"""Within so many metres of a lead that failed, so much is added; for so many such at most."""
FRESH_WALL, FRESH_FRAMES = 20, 50
"""New patches after which panels are sought again; and frames, while there is better to do."""
LEAST_GLIMPSE = 0.4
WELL_SEEN = 1.5
"""The weight of a floor that is surely there. A range that is guessed too long lays a weaker one behind a wall."""
ON_A_LEDGE = 1.7
"""Metres above the floor at which a key can be snatched from beside it."""
_WITHIN = {"exit": 1.5, "key": 1.0, TELEPORT: 1.75}


class Lead(NamedTuple):
    thing: Thing
    price: float

    @property
    def is_likely(self) -> bool:
        """A key is worth far more doubt than the rest, since few things pass for one."""
        return self.price < (AFRESH if self.thing.kind == "key" else RECESS)

    @property
    def errand(self) -> Errand:
        kind = self.thing.kind
        return Errand(stand_for(self.thing), self.price, _WITHIN.get(kind, 0.75), ON_A_LEDGE * (kind == "key"))


class Look(NamedTuple):
    wall: Stretch
    price: float

    @property
    def errand(self) -> Errand:
        """The more of it there is, the likelier."""
        small = UNINSPECTED * max(1.6 - len(self.wall.patches) / 6, 0.0)
        return Errand((*placed(self.wall[:3], 1.2, 0.0), math.nan), self.price + small)


def stale_price(world: World, notes: Notes, time: float) -> float:
    since, patches = notes.switched
    return STALE if len(world.floors.patches) > patches + OPENED else min(CHANGED + FADING * (time - since), STALE)


def is_locked(world: World, thing: Thing) -> bool:
    return thing.kind == DOOR and thing.lock is not None and thing.lock not in world.keys


def leads_on(world: World, thing: Thing) -> bool:
    """Whether a fixture may still have something unknown behind it."""
    if thing.kind in (DOOR, LIFT):
        x, y, z = link_through(thing).end
        return not is_standable(world.floors.columns, x, y, z, 0.0) or not thing.tries.successes
    return not (thing.tries.successes if thing.kind == "switch" else thing.tries.count)


def likely(world: World) -> list[Lead]:
    """What has not been tried; and what a key or a switch may have changed since it was."""
    leads, signs = [], world.things.present("exit")
    pressed = sum(switch.tries.count > 0 for switch in world.things.present("switch"))
    solid = sum(
        door.tries.failures > 0 == door.tries.successes for door in world.things.present(DOOR) if not door.species
    )
    duds = sum(pad.tries.failures > 0 == pad.tries.successes for pad in world.things.present(TELEPORT))
    alike = {"switch": min(pressed, 3), DOOR: min(max(solid - 1, 0), 6)}
    keys = (key for key in world.things.all if key.kind == "key" and submap_of(key.x, key.y) == world.submap)
    found_here = world.keys & {key.species for key in keys}
    opens = (door for door in world.things.present(DOOR) if door.species in found_here and not door.tries.successes)
    submaps = {submap_of(door.x, door.y) for door in opens if door.tries.hopeful(world.era)}
    elsewhere = submaps and world.submap not in submaps
    for thing in world.things.present():
        tries = thing.tries
        if elsewhere and thing.kind == TELEPORT and thing.id and tries.count < 3 and _is_arrival(world, thing):
            leads.append(Lead(thing, AGAIN * tries.count))  # it may lead back to the door that a key now opens
        if thing.kind == "key" and thing.species not in world.keys and (tries.count < 2 or tries.era < world.era):
            leads.append(
                Lead(thing, AGAIN * min(tries.count, 1) + 2 * DOUBT * (1 - thing.sureness + 1 / (1 + thing.sightings)))
            )
        if thing.kind in FIXTURES and leads_on(world, thing) and not _stays_locked(world, thing):
            if not tries.count and _needs_no_opening(world, thing):
                continue
            signed = any(math.dist(sign.spot, thing.spot) < BY_THE_SIGN for sign in signs)
            if tries.hopeful(world.era) and tries.successes < 2:
                keyed = thing.kind in LOCKABLE and not tries.successes and tries.era < world.keyed and not thing.lock
                doubt = _doubt(world, thing) * (1 + (0.5 if keyed else 2) * tries.failures)
                price = PRICES[thing.kind] + doubt + min(LOOKALIKE * alike.get(thing.kind, 0), 2 * doubt)
                price += LOCKED * is_locked(world, thing) + LOOKALIKE * min(duds, 4) * (thing.kind == TELEPORT)
                price = price * (0.3 if signed else 1) + AGAIN * min(tries.count, 2) * (0.25 if keyed else 1)
                leads.append(Lead(thing, _doubt(world, thing) / 2 if _is_unlocked(world, thing) else price))
    return leads


def _is_unlocked(world: World, door: Thing) -> bool:
    return door.kind in LOCKABLE and door.lock in world.keys and (not door.tries.count or door.tries.era < world.keyed)


def pressing(world: World, leads: list[Lead]) -> list[Lead]:
    """Evident doors and switches that a new key works. However far, they come before all else."""
    return [
        lead for lead in leads if _is_unlocked(world, lead.thing) and lead.price < EVIDENT and not lead.thing.missed
    ]


def _stays_locked(world: World, door: Thing) -> bool:
    """The eye may mistake a door's colour, so an evident one is tried again with each key."""
    tried = door.tries.count > 0 and (door.tries.era >= world.keyed or _doubt(world, door) > DOUBT / 4)
    return is_locked(world, door) and tried


def _is_arrival(world: World, pad: Thing) -> bool:
    return submap_of(pad.x, pad.y) == world.submap and any(math.dist(k.end, pad.spot) < 2.5 for k in world.teleports)


def _doubt(world: World, thing: Thing) -> float:
    """The eye is oftenest wrong about lifts, and about what is not set between jambs or in a nook."""
    doubt = DOUBT * (1 - thing.sureness * (thing.sightings + 1) / (thing.sightings + thing.misses + 1))
    if thing.kind == TELEPORT and _is_arrival(world, thing):
        return ARRIVAL
    if thing.kind == TELEPORT:
        return doubt * (0.2 if walls_round(world.floors.columns, *map(float, thing.spot)) >= 5 else 1.2)
    if thing.kind not in (DOOR, LIFT, "switch"):
        return doubt
    if thing.lock and _by_an_open_door(world, thing):
        return 1.5 * DOUBT
    jambs = jambs_of(world.floors.columns, *map(float, (*thing.spot, thing.facing)))
    return doubt * (0.4 if jambs >= IN_A_NOOK else 2.0 if thing.kind == LIFT else 0.8 if jambs >= 1 else 1.2)


def _by_an_open_door(world: World, thing: Thing) -> bool:
    """The stripes beside a locked door pass for doors too."""
    return any(t.tries.successes and math.dist(t.spot, thing.spot) < STRIPES for t in world.things.present(DOOR))


def _needs_no_opening(world: World, thing: Thing) -> bool:
    """Known floor behind a door shows that. Nothing shows it of a lift."""
    return thing.kind == DOOR and is_standable(world.floors.columns, *thing.before(-2.6), WELL_SEEN)


def glimpsed(world: World) -> list[Lead]:
    """What showed too briefly to be believed. The way there will tell."""
    things = (t for t in world.things.glimpsed if not t.tries.count and t.weight > LEAST_GLIMPSE)
    things = (t for t in things if not _needs_no_opening(world, t))
    return [Lead(t, GLIMPSE + _doubt(world, t) / 2 + AGAIN * bool(t.misses)) for t in things]


def through_gaps(world: World, notes: Notes) -> list[Lead]:
    """A rail is long, so each failure makes those near it dearer. Where the body came down, a lift may go up."""
    leads, failed = [], [gap for gap in notes.gaps if gap.tries.failures]
    trodden = np.array(world.trail or [(math.inf,) * 3])
    for gap in (gap for gap in notes.gaps if not gap.tries.count):
        signed = any(math.dist(sign.spot, gap.spot) < 1.5 * BY_THE_SIGN for sign in world.things.present("exit"))
        beside = sum(math.dist(other.spot, gap.spot) < 12 for other in failed if other.kind == gap.kind)
        price = (0.0 if signed else GAP) + AGAIN * beside + 3 * len(failed)
        if gap.kind == LIFT:
            x, y, z = (trodden - gap.before(-1.0)).T
            price = WAY_UP if ((np.hypot(x, y) < 2.0) & (z > 1.0)).any() else price + RISER
        leads.append(Lead(gap, price))
    return leads


def unlikely(world: World, notes: Notes) -> list[Lead]:
    """What has failed or is locked, and any wall of a door's width."""
    fixtures = [thing for thing in world.things.present() if thing.kind in PRICES]
    fixtures = [
        t
        for t in fixtures
        if t.kind in ("switch", "key") or leads_on(world, t) or t.tries.failures or t.kind == TELEPORT
    ]
    leads = [
        Lead(t, PRICES[t.kind] + _doubt(world, t) + AGAIN * (2 + t.tries.count**2 + is_locked(world, t)))
        for t in fixtures
    ]
    leads += [Lead(t, WAY_BACK) for t in fixtures if t.kind == TELEPORT and not t.tries.count and _is_arrival(world, t)]
    return leads + bare_walls(world, notes)


def ledges(world: World) -> list[Lead]:
    """Edges with no floor seen just beyond. One with walls close round it is a hole, and is meant to be taken."""
    columns, leads = world.floors.columns, []
    for ledge in (ledge for ledge in world.ledges.values() if ledge.sightings > 3):
        x, y, z = map(float, ledge.before(1.0))
        if not is_standable(columns, x, y, math.nan, 2 * GUESS):
            price = HOLE if walls_round(columns, x, y, z) >= 4 else LEDGE
            leads.append(Lead(ledge, price * (1 + 3 * ledge.tries.count)))
    return leads


def bare_walls(world: World, notes: Notes, most: float = math.inf) -> list[Lead]:
    """Stretches of wall that may be doors or switches, though they do not look it, up to a price."""
    patches, (had, frame) = len(world.floors.patches), notes.panels_from
    if patches > had + FRESH_WALL and world.frame > frame + FRESH_FRAMES * (most < math.inf):
        tried, notes.panels_from = [panel for panel in notes.panels if panel.tries.count], (patches, world.frame)
        known = tried + [thing for thing in world.things.present() if thing.kind in (DOOR, LIFT, "switch")]
        known = [thing for thing in known if thing.tries.count or _doubt(world, thing) < DOUBT / 2]
        notes.panels = tried + unknown_panels(world.floors, known)
    trodden = np.array(world.trail[::3] or [(math.inf,) * 3])
    leads = [Lead(panel, _bare_price(panel, trodden) * (1 + 3 * panel.tries.count)) for panel in notes.panels]
    return [lead for lead in leads if lead.price <= most]


def unseen_walls(world: World, notes: Notes) -> list[Look]:
    """A wall is likely to hide something if it is set as a door is, or ends a stretch that the body was never down."""
    walls = [wall for wall in uninspected(world, notes.scrutiny) if not _by_a_teleport(world, wall[:2])]
    rows = np.array([(wall.x, wall.y, wall.facing, wall.patches[0]) for wall in walls]).reshape(-1, 4)
    looks, settings = [], settings_of(world.floors.columns, rows, np.array(world.trail[::3] or [(0.0,) * 3]))
    for wall, (jambs, apart, run) in zip(walls, settings.tolist(), strict=True):
        remote = apart > REMOTE and run >= FACING[jambs < 0.5] and not world.inspected[wall.patches].any()
        price = UNSEEN_PANEL if remote or jambs >= SET_IN else UNSEEN if run >= FACING[0] else SIDE_WALL
        looks.append(Look(wall, price))
    return looks


def wearied(world: World, notes: Notes, leads: list[Lead]) -> list[Lead]:
    """What misleads the eye, or bars the way, seldom comes alone. So a failure makes doubtful leads nearby dearer."""
    failures = np.array([spot for spot, keyed in notes.fruitless if keyed == world.keyed]).reshape(-1, 3)
    spots = np.array([lead.thing.spot for lead in leads]).reshape(-1, 1, 3)
    counts = (np.linalg.norm(spots - failures, axis=2) < WEARY[0]).sum(axis=1).tolist()
    return [
        lead._replace(price=lead.price + WEARY[1] * min(count, WEARY[2]) * (lead.price > 2 * EVIDENT))
        for lead, count in zip(leads, counts, strict=True)
    ]


def within_reach(world: World, leads: list[Lead]) -> list[Lead]:
    """Who goes near a teleport that has worked is carried off."""
    starts = [link.start for link in world.teleports]
    leads = [k for k in leads if k.thing.kind in (TELEPORT, "key") or not _by_a_teleport(world, k.thing.spot[:2])]
    return [k for k in leads if all(math.dist(start, k.thing.spot) > BEHIND_PAD for start in starts)]


def is_worth(route: Route) -> bool:
    """Running is cheap beside trying what is unlikely. So the likelier a lead, the farther it is worth going."""
    metres = len(route.points) * CELL
    return metres < RUNNING * (AFRESH + metres - route.cost)


def _by_a_teleport(world: World, place: Point) -> bool:
    return any(math.dist(place, end[:2]) < BEHIND_PAD for link in world.teleports for end in (link.start, link.end))


def _bare_price(panel: Thing, trodden: np.ndarray) -> float:
    """A nook that was never stood in may hold a teleport, or a lift that goes down."""
    if panel.weight == IN_A_NOOK:
        return ALCOVE + AGAIN if np.linalg.norm(trodden - panel.spot, axis=1).min() < 2.5 else NOOK
    broad = panel.width > 2.8
    return RECESS if panel.weight == 2 else ALCOVE if panel.weight > 1 and broad else PLAIN_WALL - 22 * panel.weight
