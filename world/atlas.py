"""One life's map. A body that is lost or carried off begins a submap, and none is ever thrown away."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .floors import Build, Floors
from .geometry import Point, Shift, Spot, Submap, free_submap, origin_of, submap_of
from .links import DOOR, LIFT, TELEPORT, Link
from .things import Thing, Things
from .tiles import TileMap

LINK_SPACING, STAND_OFF, THICKNESS = 1.5, 0.9, 1.3
"""Metres between links of a kind; and before and behind a door or a lift's face, where its link begins and ends."""


class World:
    def __init__(self, build: Build) -> None:
        self.floors, self.things = Floors(build), Things()
        self.tiles = TileMap(self.floors)
        self._links: dict[tuple[str, int, int, int], Link] = {}
        self._teleports: list[Link] = []
        self.submap: Submap = (0, 0)
        """The one that the body is in."""
        self.submaps = {self.submap}
        self.frame = 0
        self.keys: frozenset[str] = frozenset()
        self.era = 0
        """Goes up with each key and each switch."""
        self.keyed = 0
        """The era that the latest key began."""
        self.shifts: list[Shift] = []
        """Each move of a submap onto another, for whoever holds a place of their own."""
        self.dead_ends: list[Spot] = []
        """Frontiers that could not be cleared."""
        self.ledges: dict[tuple[int, int, int], Thing] = {}
        """Edges below which no floor was seen, facing outwards."""
        self.trail: list[Spot] = []
        """Where the body was at each close look."""
        self.haunts: list[Spot] = []
        """Where enemies came into view."""
        self.met_at = -math.inf
        """When one was last seen to run."""
        self._inspected = np.zeros(0, np.float32)

    @property
    def inspected(self) -> np.ndarray:
        """For each patch of wall, 1 over the least metres from which it was looked at squarely for fixtures."""
        if len(self._inspected) < (count := len(self.floors.patches)):
            self._inspected = np.pad(self._inspected, (0, 2 * count))
        return self._inspected[:count]

    def hold(self, keys: frozenset[str]) -> None:
        if keys - self.keys:
            self.era = self.keyed = self.era + 1
            for door in self.things.present(DOOR):  # one that opened in an earlier life may have needed this key
                door.tries.failures *= not door.tries.successes
            for switch in self.things.present("switch"):  # and one that needs it cannot have worked yet
                switch.tries.successes *= switch.species not in keys - self.keys
        self.keys = keys

    def begin_submap(self) -> Point:
        """Returns its origin."""
        self.submaps.add(submap := free_submap(self.submaps))
        return origin_of(submap)

    def enter(self, spot: Spot) -> None:
        self.submap = submap_of(*spot[:2])

    def add_link(self, link: Link) -> Link:
        """Or give the one that stands for it."""
        x, y, z = (round(axis / LINK_SPACING) for axis in link.start)
        kept = self._links.setdefault((link.kind, x, y, z), link)
        if kept.kind == TELEPORT and kept not in self._teleports:
            self._teleports.append(kept)
        return kept

    def add_ledge(self, ledge: Thing) -> None:
        x, y, z = (round(axis / (2 * LINK_SPACING)) for axis in ledge.spot)
        self.ledges.setdefault((x, y, z), ledge).sightings += 1

    @property
    def stored_links(self) -> list[Link]:
        return list(self._links.values())

    @property
    def teleports(self) -> list[Link]:
        return list(self._teleports)

    def replace_links(self, links: list[Link]) -> None:
        self._links.clear()
        self._teleports.clear()
        for link in links:
            self.add_link(link)

    def links(self) -> Iterator[Link]:
        """All that a route may take now. A door or a lift is a link unless it is locked, and a door leads both ways."""
        ways = [link_through(thing) for thing in self.things.all if thing.kind in (DOOR, LIFT)]
        ways += [replace(way, start=way.end, end=way.start) for way in ways if way.kind == DOOR and way.tries.successes]
        for link in (*self._links.values(), *ways):
            if link.tries.hopeful(self.era) and (link.needs is None or link.needs in self.keys):
                yield link

    def shift(self, shift: Shift) -> None:
        """Move all but floors and walls."""
        moved = [thing for thing in self.things.all if shift.spot(thing.spot)[:2] != thing.spot[:2]]
        self.things.all = [thing for thing in self.things.all if thing not in moved]
        for thing in moved:
            self.things.adopt(thing.move(shift))
        self.things.glimpsed = [thing.move(shift) for thing in self.things.glimpsed]
        for link in (links := self.stored_links):
            link.arrival, link.start, link.end = (
                link.arrival + shift.turn(link.end),
                *map(shift.spot, (link.start, link.end)),
            )
        self.replace_links(links)
        self.tiles.move(shift)
        self.ledges = {key: ledge.move(shift) for key, ledge in self.ledges.items()}
        self.dead_ends = [shift.spot(spot) for spot in self.dead_ends]
        self.haunts = [shift.spot(spot) for spot in self.haunts]
        self.trail = [shift.spot(spot) for spot in self.trail]
        self.shifts.append(shift)


def link_through(fixture: Thing) -> Link:
    """A lift ends at whatever height is known on top of it."""
    x, y, z = fixture.before(-THICKNESS)
    end = (x, y, math.nan if fixture.kind == LIFT else z)
    return Link(fixture.kind, fixture.before(STAND_OFF), end, fixture.tries, needs=fixture.lock)
