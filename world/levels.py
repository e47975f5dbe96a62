"""A level as it is kept between visits, and its moves to and from the live map."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..contract.kernels import kernel
from . import floors as f
from .atlas import World
from .floors import AREA, BLOCKS, CELL, FLOORS, Build, Columns, Floors
from .geometry import SPAN, Placement, Shift, Submap, free_submap, origin_of, submap_of
from .links import DOOR, Link
from .things import SURE, Thing
from .walls import NORMAL_X, NORMAL_Y, WEIGHT, X, Y, Z, add_patches

RECALLED = 1.0
"""The weight of what is laid from another map."""
DAMP = -2.0
"""The harm that stands for floor under water."""


@dataclass(frozen=True, eq=False)
class KnownLevel:
    """In the frame of reference of the first visit. Never changed: a later visit makes a new one."""

    floors: np.ndarray
    """Rows of x, y, height and harm, which may be `DAMP`."""
    blocks: np.ndarray
    """Rows of x, y, bottom, top and kind."""
    patches: np.ndarray
    tiles: np.ndarray
    """The centres of the tiles stood on."""
    things: tuple[Thing, ...] = ()
    links: tuple[Link, ...] = ()
    visits: int = 1

    @classmethod
    def of(cls, world: World) -> "KnownLevel":
        """What has been seen of it. What was only recalled is left out."""
        patches, tiles = world.floors.patches, np.array([(tile.x, tile.y) for tile in world.tiles.tiles], float)
        things = tuple(_as_found(thing, world.keys) for thing in world.things.all if thing.landmark)
        links = tuple(link.moved(Shift({})) for link in world.stored_links if not link.recalled)
        return cls(*_rows(world.floors.columns), patches[patches[:, WEIGHT] > 0], tiles.reshape(-1, 2), things, links)

    @cached_property
    def submaps(self) -> list[Submap]:
        found = np.unique(np.rint(np.concatenate([self.floors[::8, :2], self.patches[:, :2]]) / SPAN), axis=0)
        return [(int(x), int(y)) for x, y in found]

    @cached_property
    def sheets(self) -> list["KnownLevel"]:
        """Each submap that has walls to be known by, alone."""
        sheets = [self] if len(self.submaps) == 1 else [self.only(submap) for submap in self.submaps]
        return [sheet for sheet in sheets if len(sheet.patches)]

    @cached_property
    def columns(self) -> Columns:
        return self._laid_out(Build()).columns

    def _laid_out(self, build: Build) -> Floors:
        floors = Floors(build)
        self.lay_under(floors, 1)
        return floors

    def only(self, submap: Submap, outside: bool = False) -> "KnownLevel":
        """One submap, or all `outside` it with the links that lead in and out."""

        def kept(*spots: tuple[float, ...]) -> bool:
            return all(submap_of(*spot[:2]) == submap for spot in spots) != outside

        tables = (self.floors, self.blocks, self.patches, self.tiles)
        floors, blocks, patches, tiles = (table[_within(table, submap) != outside] for table in tables)
        things = tuple(thing for thing in self.things if kept(thing.spot))
        links = tuple(link for link in self.links if kept(link.start, link.end))
        return KnownLevel(floors, blocks, patches, tiles, things, links, self.visits)

    def moved(self, shift: Shift) -> "KnownLevel":
        floors, blocks, patches, tiles = (t.copy() for t in (self.floors, self.blocks, self.patches, self.tiles))
        for submap, (placement, rise) in shift.moves.items():
            pairs = zip((floors, blocks, tiles), (self.floors, self.blocks, self.tiles), ([2], [2, 3], []), strict=True)
            for table, source, heights in pairs:
                rows = np.flatnonzero(_within(source, submap))
                table[rows, :2] = source[rows, :2] @ _rotation(placement[2]) + placement[:2]
                table[rows[:, None], np.array(heights, int)] += rise
            rows = np.flatnonzero(_within(self.patches, submap))
            patches[rows] = moved_patches(self.patches[rows], placement)
            patches[rows, Z] += rise
        things, links = (thing.copy().move(shift) for thing in self.things), (link.moved(shift) for link in self.links)
        return KnownLevel(floors, blocks, patches, tiles, tuple(things), tuple(links), self.visits)

    def set_apart(self, moves: dict[Submap, tuple[Placement, float]], taken: set[Submap]) -> "KnownLevel":
        """Moved so, with every other submap on a place that is not `taken`, and is thereafter."""
        moves = dict(moves)
        for submap in (submap for submap in self.submaps if submap not in moves):
            taken.add(free := free_submap(taken))
            dx, dy = np.subtract(origin_of(free), origin_of(submap)).tolist()
            moves[submap] = ((dx, dy, 0.0), 0.0)
        return self.moved(Shift(moves))

    def extended(self, visit: "KnownLevel", submap: Submap, placement: Placement, rise: float) -> "KnownLevel":
        """This level with what a later visit saw, one of whose submaps lies so in it."""
        visit, world = visit.set_apart({submap: (placement, rise)}, set(self.submaps)), World(Build())
        world.floors = self._laid_out(Build())
        _erase_refuted(world.floors.columns, visit.floors)
        visit.lay_under(world.floors, 1)
        for thing in (*visit.things, *self.things):
            world.things.adopt(thing.copy())
        world.replace_links([*visit.links, *self.links])
        tiles = np.unique(np.rint(np.concatenate([self.tiles, visit.tiles])), axis=0)
        return replace(KnownLevel.of(world), tiles=tiles, visits=self.visits + 1)

    def lay_under(self, floors: Floors, frame: int) -> None:
        """Fill the cells that are unknown. A `frame` of 0 makes it a loan, which has no patches."""
        chunks = np.concatenate([self.floors[:, :2], self.blocks[:, :2], self.patches[:, :2]]) // (f.SIDE * CELL)
        floors.reserve(2 * len(np.unique(chunks[:, 0] * 1e6 + chunks[:, 1])) + 8, len(self.patches) if frame else 0)
        _lay(floors.columns, self.floors, self.blocks, frame)
        if frame:
            add_patches(floors.columns, self.patches)


def _as_found(thing: Thing, keys: frozenset[str]) -> Thing:
    """As the next visit will find it: there, and with only its successes remembered.

    A switch is to be pressed anew, and a door that one of the `keys` opened is locked again.
    """
    found = Thing(0, thing.kind, thing.x, thing.y, None, thing.species, sightings=SURE, z=thing.z)
    found.facing, found.width, found.weight = thing.facing, thing.width, thing.weight
    found.sureness = thing.sureness / (1 + thing.tries.failures * (thing.species is None or thing.kind == "key"))
    found.species = None if thing.kind == "point" else thing.species
    undone = thing.kind in ("switch", "key") or (thing.kind == DOOR and thing.species in keys)
    found.tries.count = found.tries.successes = thing.tries.successes * (not undone)
    return found


def _within(table: np.ndarray, submap: Submap) -> np.ndarray:
    x, y = origin_of(submap)
    return (np.abs(table[:, 0] - x) < SPAN / 2) & (np.abs(table[:, 1] - y) < SPAN / 2)


def _rotation(angle: float) -> np.ndarray:
    return np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])


def moved_patches(patches: np.ndarray, placement: Placement) -> np.ndarray:
    moved, rotation = patches.copy(), _rotation(placement[2])
    moved[:, X : Y + 1] = patches[:, X : Y + 1] @ rotation + placement[:2]
    moved[:, NORMAL_X : NORMAL_Y + 1] = patches[:, NORMAL_X : NORMAL_Y + 1] @ rotation
    return moved


def _rows(columns: Columns) -> tuple[np.ndarray, np.ndarray]:
    used = columns.counts[0] * AREA
    floors, blocks = columns.floors[:used], columns.blocks[:used]
    if (wet := (floors[..., f.WET] > 0) & (floors[..., f.HARM] <= 0)).any():
        floors = floors.copy()
        floors[wet, f.HARM] = DAMP
    standing = (blocks[..., f.WEIGHT] >= f.STANDING) & (blocks[..., f.KIND] != f.FELT)
    tables = []
    for layer, present, parts in ((floors, floors[..., f.WEIGHT] > 0, (2, 4)), (blocks, standing, (2, 5))):
        cells, slots = np.nonzero(present & (layer[..., f.SEEN] > 0))
        places = (columns.corners[cells >> 8] + np.column_stack([cells & 15, cells >> 4 & 15])) * CELL
        tables.append(np.column_stack([places, layer[cells, slots, slice(*parts)]]))
    return tables[0], tables[1]


@kernel
def _lay(columns: Columns, floors: np.ndarray, blocks: np.ndarray, frame: int) -> None:
    """Blocks win over floor from the same map, and what is there already wins over both."""
    for k in range(len(blocks)):
        cell = f.make(columns, f.index_of(blocks[k, 0]), f.index_of(blocks[k, 1]))
        seen = False
        for slot in range(BLOCKS):
            seen |= columns.blocks[cell, slot, f.WEIGHT] > 0 and columns.blocks[cell, slot, f.SEEN] > 0
        if f.probe(columns, cell, blocks[k, 2]) < 0 and (frame or not seen):  # or it would go back with the loan
            f.lay_block(columns, cell, (blocks[k, 2], blocks[k, 3], int(blocks[k, 4])), RECALLED, frame)
    for k in range(len(floors)):
        for part in range(4):  # turned centres alone would leave holes
            x, y = floors[k, 0] + (part % 2 - 0.5) * CELL / 2, floors[k, 1] + (part // 2 - 0.5) * CELL / 2
            cell = f.make(columns, f.index_of(x), f.index_of(y))
            if f.nearest_floor(columns, cell, floors[k, 2], columns.build.height) < 0:
                slot = f.lay_floor(columns, cell, floors[k, 2], RECALLED, frame)
                if slot >= 0:
                    columns.floors[cell, slot, f.HARM] = max(floors[k, 3], -1.0)
                    columns.floors[cell, slot, f.WET] = floors[k, 3] == DAMP


@kernel
def erase(columns: Columns, west: float, south: float, east: float, north: float, recalled_only: bool) -> None:
    """Within a box, forget what is on loan, or everything."""
    for cell in range(AREA, columns.counts[0] * AREA):
        x, y = f.indices(columns, cell)
        if west <= x * CELL < east and south <= y * CELL < north:
            for slot in range(FLOORS):
                columns.floors[cell, slot, f.WEIGHT] *= recalled_only and columns.floors[cell, slot, f.SEEN] > 0
                columns.floors[cell, slot, f.ROOM] = 0
            for slot in range(BLOCKS):
                columns.blocks[cell, slot, f.WEIGHT] *= recalled_only and columns.blocks[cell, slot, f.SEEN] > 0
            columns.first_patch[cell] *= recalled_only
    for k in range(0 if recalled_only else columns.counts[1]):
        if west <= columns.patches[k, X] < east and south <= columns.patches[k, Y] < north:
            columns.patches[k, WEIGHT] = 0


def box_of(submap: Submap) -> tuple[float, float, float, float]:
    x, y = origin_of(submap)
    return x - SPAN / 2, y - SPAN / 2, x + SPAN / 2, y + SPAN / 2


@kernel
def _erase_refuted(columns: Columns, floors: np.ndarray) -> None:
    """Blocks go where a later visit saw floor all round."""
    votes = np.zeros(len(columns.first_patch), np.uint8)
    for k in range(len(floors)):
        centre = f.cell_at(columns, floors[k, 0], floors[k, 1])
        for near in range(9):
            cell = f.beside(columns, centre, near % 3 - 1, near // 3 - 1)
            for slot in range(BLOCKS):
                if abs(columns.blocks[cell, slot, f.LOW] - floors[k, 2]) < 1 and columns.blocks[cell, slot, f.WEIGHT]:
                    votes[cell] += 1
                    columns.blocks[cell, slot, f.WEIGHT] *= votes[cell] < 9
