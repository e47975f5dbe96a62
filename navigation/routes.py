"""The one question asked of the map: what is the cheapest way to something wanted? A search can stop and go on."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..contract.kernels import helper, kernel, routine
from ..world import floors as f
from ..world.atlas import World
from ..world.floors import CELL, UNKNOWN, Columns
from ..world.geometry import Spot
from ..world.links import DROP, JUMP, PAD, TELEPORT, Link
from .ground import LEAST_UNSEEN, MOST_UNSEEN, NODES, is_clear, is_cramped, new_scratch, node_near, sound, unseen_beside

WORK = 5000
"""Nodes settled in one call of `advance`."""
UNKNOWN_COST, CRAMPED_COST, NEAR_COST, PAD_COST, WET_COST = 3.0, 5.0, 1.15, 60.0, 12.0
"""For each metre, where open floor costs 1."""
BLIND, MOST_ASTRAY = 2.6, 30_000
"""Metres round the start that may be unknown, since they lie under the frame; and unknown cells in one search."""
NOOK_COST = 16.0
"""Metres added for a frontier with next to nothing behind it."""
FROM_BELOW = 6.0
"""Metres added for an errand that is done from lower floor."""
RUN_OUT = 10
"""Cells in which a body stops after a leap."""
LEAVING = 2.0
"""Metres of a pad that cost no more than floor, to a body that stands on it already."""
FRUITLESS = (4.0, 14.0)
"""A frontier within so many metres of a dead end costs so many more, for each."""
PLACE, FRONTIER, STALE = -1, -2, -3
_SEARCHING, _NO_WAY = -1, -2
_SETTLED, _LINKED, _WANTED = 1, 2, 4
_SIZE, _BEST, _WHICH, _ASTRAY, _PRICE = range(5)


class Errand(NamedTuple):
    spot: Spot
    price: float = 0.0
    """Metres added to the way there."""
    within: float = 0.75
    reach: float = 0.0
    """Metres below the spot down to which floor beside it will do as well."""


class Wish(NamedTuple):
    """Whichever of these is cheapest. With none, the search floods all that can be reached."""

    place: Spot | None = None
    """The way there may cross what is unknown, at a price."""
    errands: Sequence[Errand] = ()
    frontier: float = math.inf
    """Metres added to the way to the end of the known floor."""
    stale_before: int = 0
    stale: float = 0.0
    """Floor last seen before that frame, and the metres added to the way there."""
    beyond: float = 0.0
    """Frontiers and stale floor that are nearer than about this are passed over."""
    harm: float = 15.0
    """The cost of each metre of floor that hurts."""
    drops: float = 1.0
    """The share of their cost that drops have."""
    most: float = math.inf
    """Nothing dearer is sought."""
    wary: bool = False
    """Whether a leap needs known floor to stop on."""
    firm: float = 0.0
    """The weight from which a wall ends the known floor for good. Before a fainter one lies a frontier."""


class Route(NamedTuple):
    points: np.ndarray
    """Rows of x, y and height."""
    links: dict[int, Link]
    """By the row that each starts from."""
    goal: int
    """The index of an errand, or `PLACE`, `FRONTIER` or `STALE`."""
    cost: float


class _Task(NamedTuple):
    start: Spot
    place: Spot
    """NaN without one."""
    pull: float
    """1 for A*, and 0 where a teleport may be the shortest way."""
    frontier: float
    stale_before: int
    stale: float
    beyond: float
    harm: float
    firm: float
    avoid: np.ndarray
    links: np.ndarray
    """Rows of two nodes and a cost."""
    errands: np.ndarray
    """Rows of a node and a price: two for each errand."""


class _State(NamedTuple):
    cost: np.ndarray
    length: np.ndarray
    height: np.ndarray
    came: np.ndarray
    """The node before, or -1 less the index of the link."""
    flags: np.ndarray
    progress: np.ndarray


class Search:
    """One search, on the map as it is from call to call."""

    def __init__(self, world: World, start: Spot, wish: Wish) -> None:
        world.floors.reserve()
        self._columns, self._links = world.floors.columns, list(world.links())
        nodes = min(len(self._columns.corners), self._columns.counts[0] + f.SPARE_CHUNKS) * f.AREA * NODES
        tables = (np.zeros(nodes, kind) for kind in (np.float32, np.float32, np.float32, np.int32, np.uint8))
        self._state = _State._make((*tables, np.array([1, _NO_WAY, PLACE, 0, wish.most])))
        links = [_row(link, wish) for link in self._links]
        errands = [(*errand.spot, errand.within, errand.price, errand.reach) for errand in wish.errands]
        self._keys, self._nodes = np.zeros(1, np.float32), np.zeros(1, np.int32)
        ways = _mark_links(self._columns, self._state, np.array(links)) if links else np.zeros((0, 3))
        wanted = _mark_errands(self._columns, self._state, np.reshape(errands, (-1, 6)))
        self._task = _Task(
            _floats(start),
            _floats(wish.place or (math.nan,) * 3),
            float(bool(wish.place) and not wish.errands and all(link.kind != TELEPORT for link in self._links)),
            float(wish.frontier),
            int(wish.stale_before),
            float(wish.stale),
            float(wish.beyond),
            float(wish.harm),
            float(wish.firm),
            np.array(world.dead_ends if math.isfinite(wish.frontier) or wish.stale_before else [], float).reshape(
                -1, 3
            ),
            ways,
            wanted,
        )
        self._nodes[0] = self._first = _begin(self._columns, self._state, self._task.start)
        self._end = _SEARCHING if self._first >= 0 else _NO_WAY

    def advance(self, work: int = WORK) -> bool:
        """Settle some more nodes. Returns whether the search is over."""
        if self._end == _SEARCHING:
            if (room := int(self._state.progress[_SIZE]) + 8 * work + len(self._links)) > len(self._keys):
                self._keys = np.concatenate([self._keys, np.empty(room, np.float32)])
                self._nodes = np.concatenate([self._nodes, np.empty(room, np.int32)])
            self._end = _advance(self._columns, self._task, self._state, self._keys, self._nodes, work)
        return self._end != _SEARCHING

    def route(self) -> Route | None:
        """From the start to what was sought, or None if there is no way."""
        if self._end < 0:
            return None
        progress = self._state.progress
        return self.route_to(self._end)._replace(goal=int(progress[_WHICH]), cost=float(progress[_PRICE]))

    def route_to(self, node: int) -> Route:
        """One that it has `reached`."""
        rows = _trace(self._columns, self._task, self._state, self._first, node)
        links = {int(row) - 1: self._links[int(rows[row, 3])] for row in np.flatnonzero(rows[:, 3] >= 0)}
        return Route(np.ascontiguousarray(rows[:, :3]), links, PLACE, float(self.costs[node]))

    @property
    def costs(self) -> np.ndarray:
        """For each node."""
        return self._state.cost

    @property
    def reached(self) -> np.ndarray:
        """For each node."""
        return self._state.flags & _SETTLED > 0

    def lengths_to(self, spots: np.ndarray, within: float) -> np.ndarray:
        """Metres of route to each row of x, y and height; NaN for one that the search has not reached."""
        return _lengths(self._columns, self._state, spots, within)


def _floats(spot: Sequence[float]) -> Spot:
    return float(spot[0]), float(spot[1]), float(spot[2])


def _row(link: Link, wish: Wish) -> tuple[float, ...]:
    """Its ends and cost; then whether it may be railed off, whether it carries the body, and whether it may be rash."""
    cost, untried = link.cost * (wish.drops if link.kind == DROP else 1), not link.tries.successes
    leap = wish.wary and link.kind in (DROP, JUMP)
    return (*link.start, *link.end, cost, link.kind == DROP and untried, link.kind in (TELEPORT, PAD), leap and untried)


@routine
def is_railed(columns: Columns, link: np.ndarray) -> bool:
    """Whether anything stands on the edge that a link leaps from."""
    dx, dy, length = link[3] - link[0], link[4] - link[1], math.hypot(link[3] - link[0], link[4] - link[1])
    for on in (0.0, 0.2, 0.4, 0.6):
        for aside in (-0.2, 0.0, 0.2):
            x, y = link[0] + (dx * on - dy * aside) / length, link[1] + (dy * on + dx * aside) / length
            if f.probe(columns, f.cell_at(columns, x, y), link[2]) == f.BLOCKED:
                return True
    return False


@routine
def overshoots(columns: Columns, link: np.ndarray) -> bool:
    """Whether a leap drops into water, or there is too little safe floor beyond its end to stop on."""
    dx, dy, length = link[3] - link[0], link[4] - link[1], math.hypot(link[3] - link[0], link[4] - link[1])
    past = f.cell_at(columns, link[0] + dx * 1.25 / length, link[1] + dy * 1.25 / length)
    below = f.floor_under(columns, past, link[2] - 1.0, 15.0)
    if link[5] < link[2] - 1 and below >= 0 and columns.floors[past, below, f.WET] > 0:
        return True
    for on in range(2, RUN_OUT):
        cell = f.cell_at(columns, link[3] + dx * on * CELL / length, link[4] + dy * on * CELL / length)
        slot = f.probe(columns, cell, link[5])
        if slot < 0 or columns.floors[cell, slot, f.HARM] > 0:
            return slot != f.BLOCKED or on <= RUN_OUT // 2
        if on == RUN_OUT // 2 and f.room_at(columns, cell, slot) < 0.7:
            return True
        for aside in (-4, 4):
            near = f.beside(columns, cell, round(aside * dy / length), round(-aside * dx / length))
            slot = f.floor_under(columns, near, link[5] + 0.5, 3.0)
            if slot >= 0 and columns.floors[near, slot, f.HARM] > 0:
                return True
    return False


@routine
def _landing(columns: Columns, link: np.ndarray) -> Spot:
    """The highest floor just beyond a lift's face. The lift itself is mapped at whatever height it was last seen."""
    dx, dy, length = link[3] - link[0], link[4] - link[1], math.hypot(link[3] - link[0], link[4] - link[1])
    best, top = (link[3], link[4], np.nan), link[2] + columns.build.step
    for on in range(14):
        x, y = link[3] + dx * on * CELL / length, link[4] + dy * on * CELL / length
        cell = f.cell_at(columns, x, y)
        slot = f.nearest_floor(columns, cell, np.nan, 0.0)
        if slot >= 0 and columns.floors[cell, slot, f.HEIGHT] > top:
            z = float(columns.floors[cell, slot, f.HEIGHT])
            best, top = (x + 0.5 * dx / length, y + 0.5 * dy / length, z), z + columns.build.step
    return best


@kernel
def _mark_links(columns: Columns, state: _State, links: np.ndarray) -> np.ndarray:
    ways = np.full((len(links), 3), -1.0)
    for k in range(len(links)):
        beside = links[k, 8]  # a teleport's way runs from beside one pad to beside the other, since pads are shunned
        start = node_near(columns, links[k, 0], links[k, 1], links[k, 2], 0.75 + beside)
        x, y, z = (links[k, 3], links[k, 4], links[k, 5]) if links[k, 5] == links[k, 5] else _landing(columns, links[k])
        end = node_near(columns, x, y, z, 1.0 + 0.75 * beside) if z == z else -1
        rash = links[k, 9] and overshoots(columns, links[k])
        if start >= 0 and end >= 0 and not (rash or (links[k, 7] and is_railed(columns, links[k]))):
            ways[k, 0], ways[k, 1], ways[k, 2] = start, end, links[k, 6]
            state.flags[start] |= _LINKED
    return ways


@kernel
def _mark_errands(columns: Columns, state: _State, errands: np.ndarray) -> np.ndarray:
    wanted = np.full((2 * len(errands), 2), -1.0)
    for k in range(len(errands)):
        for below in range(1 + (errands[k, 5] > 0)):
            z, within = errands[k, 2] - below * errands[k, 5], errands[k, 3] + below * 2 * CELL
            node = node_near(columns, errands[k, 0], errands[k, 1], z, within)
            if node >= 0 and not (below and columns.floors[node // NODES, node % NODES, f.HEIGHT] < z - CELL):
                wanted[2 * k + below, 0], wanted[2 * k + below, 1] = node, errands[k, 4] + below * FROM_BELOW
                state.flags[node] |= _WANTED
    return wanted


@kernel
def _begin(columns: Columns, state: _State, start: Spot) -> int:
    cell = f.make(columns, f.index_of(start[0]), f.index_of(start[1]))
    slot = f.probe(columns, cell, start[2])
    node = cell * NODES + (slot if slot >= 0 else NODES - 1)
    state.cost[node], state.height[node] = 1e-6, columns.floors[cell, slot, f.HEIGHT] if slot >= 0 else start[2]
    return node if cell >= f.AREA else -1


@helper
def _pop(keys: np.ndarray, nodes: np.ndarray, size: int) -> None:
    """The heap is two arrays, since it must outlive the call. `size` is what it is to have after."""
    key, last, at = keys[size], nodes[size], 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += child + 1 < size and keys[child + 1] < keys[child]
        if keys[child] >= key:
            break
        keys[at], nodes[at], at = keys[child], nodes[child], child
    keys[at], nodes[at] = key, last


@helper
def _push(keys: np.ndarray, nodes: np.ndarray, at: int, key: float | np.float32, node: int) -> None:
    while at and keys[(at - 1) // 2] > key:
        keys[at], nodes[at], at = keys[(at - 1) // 2], nodes[(at - 1) // 2], (at - 1) // 2
    keys[at], nodes[at] = key, node


@helper
def _estimate(task: _Task, x: int, y: int) -> float:
    across, up = abs(x * CELL - task.place[0]), abs(y * CELL - task.place[1])
    return max(across, up) + 0.4142 * min(across, up) if task.pull else 0.0


@routine
def _offer(columns: Columns, task: _Task, state: _State, node: int, open_sides: int, scratch: np.ndarray) -> None:
    """Keep a node as the best so far, if it is wanted and cheaper."""
    cell, slot, cost, z = node // NODES, node % NODES, state.cost[node], float(state.height[node])
    (across, up), price, which = f.indices(columns, cell), np.inf, PLACE
    x, y = across * CELL, up * CELL
    if (x - task.place[0]) ** 2 + (y - task.place[1]) ** 2 <= 0.15 and not abs(z - task.place[2]) > 1.5:
        price = 0.0
    for k in range(len(task.errands) if state.flags[node] & _WANTED else 0):
        if task.errands[k, 0] == node and task.errands[k, 1] < price:
            price, which = task.errands[k, 1], k // 2
    if slot < f.FLOORS and cost >= task.beyond and price > 0 and columns.floors[cell, slot, f.HARM] < f.PAD:
        room, own, kind = f.room_at(columns, cell, slot), np.inf, STALE
        if (
            columns.floors[cell, slot, f.SEEN] < task.stale_before
            and room >= 0.7
            and state.length[node] > BLIND
            and columns.floors[cell, slot, f.HARM] <= 0
        ):
            own = task.stale
        elif open_sides and cost + task.frontier < state.progress[_PRICE] and is_clear(columns, cell, z, task.firm):
            unseen = unseen_beside(columns, cell, z, task.firm, scratch)
            own, kind = (
                task.frontier + NOOK_COST * (1 - unseen / MOST_UNSEEN) ** 2 if unseen >= LEAST_UNSEEN else np.inf,
                FRONTIER,
            )
        for k in range(len(task.avoid) if own < price else 0):
            span = (task.avoid[k, 0] - x) ** 2 + (task.avoid[k, 1] - y) ** 2
            if span < FRUITLESS[0] ** 2 and abs(task.avoid[k, 2] - z) < 1.5:
                own += np.inf if span <= 1.0 else FRUITLESS[1] * (kind == FRONTIER)
        price, which = (own, kind) if own < price else (price, which)
    if cost + price < state.progress[_PRICE]:
        state.progress[_BEST], state.progress[_WHICH], state.progress[_PRICE] = node, which, cost + price


@kernel
def _advance(columns: Columns, task: _Task, state: _State, keys: np.ndarray, nodes: np.ndarray, work: int) -> int:
    cost, length, height, came, flags, progress = state
    size, scratch, roams = int(progress[_SIZE]), new_scratch(), task.place[0] == task.place[0]
    on_pad = LEAVING if f.floor_near(columns, task.start[0], task.start[1], task.start[2], 0.5)[1] >= f.PAD else -1.0
    while size and work and keys[0] < progress[_PRICE]:
        node, size = nodes[0], size - 1
        _pop(keys, nodes, size)
        if flags[node] & _SETTLED:
            continue
        flags[node] |= _SETTLED
        (x, y), z, work = f.indices(columns, node // NODES), float(height[node]), work - 1
        astray, near_start = node % NODES == NODES - 1, length[node] < BLIND
        progress[_ASTRAY] += astray
        may_stray, shut, open_sides = (roams and progress[_ASTRAY] < MOST_ASTRAY) or (astray and near_start), 0, 0
        for step in range(8):
            dx, dy = f.STEPS[step]
            if step >= 4 and shut & ((2 if dx > 0 else 8) | (1 if dy > 0 else 4)):
                continue
            cell = f.beside(columns, node // NODES, dx, dy)
            cell = f.make(columns, x + dx, y + dy) if cell < f.AREA and may_stray else cell
            slot = f.probe(columns, cell, z)
            shut |= (slot < UNKNOWN) << step
            open_sides += step < 4 and slot < 0 and sound(columns, cell, z, task.firm) == UNKNOWN
            near = cell * NODES + (slot if slot >= 0 else NODES - 1)
            escaping = slot < UNKNOWN and astray and length[node] < 0.3  # the body is where the map has no room for it
            if not (slot >= 0 or (slot == UNKNOWN and may_stray) or escaping):
                continue
            if not (cell >= f.AREA and near < len(flags)) or flags[near] & _SETTLED:
                continue
            room = f.room_at(columns, cell, slot) if slot >= 0 else f.measure_room(columns, cell, z)
            if room == f.SQUEEZED and length[node] > 0.5:
                continue
            price = (
                CRAMPED_COST if is_cramped(columns, room) else NEAR_COST if room < columns.build.radius + 0.3 else 1.0
            )
            harm, metres = (
                columns.floors[cell, slot, f.HARM] if slot >= 0 else 0.0,
                CELL * (1.0 if step < 4 else 1.4142),
            )
            price += PAD_COST * (length[node] > on_pad) if harm >= f.PAD else task.harm if harm > 0 else 0.0
            price += WET_COST * (slot >= 0 and columns.floors[cell, slot, f.WET] > 0)
            total = np.float32(cost[node] + metres * price * (1.0 if slot >= 0 else UNKNOWN_COST))
            if cost[near] == 0 or total < cost[near]:
                cost[near], length[near], came[near] = total, length[node] + metres, node
                height[near] = columns.floors[cell, slot, f.HEIGHT] if slot >= 0 else z
                _push(keys, nodes, size, total + _estimate(task, x + dx, y + dy), near)
                size += 1
        for k in range(len(task.links) if flags[node] & _LINKED else 0):
            near = int(task.links[k, 1])
            if task.links[k, 0] == node and not flags[near] & _SETTLED:
                to_x, to_y = f.indices(columns, near // NODES)
                metres = CELL * math.hypot(to_x - x, to_y - y)
                metres, harm = metres if metres < 12 else 1.0, columns.floors[near // NODES, near % NODES, f.HARM]
                landing = task.harm * (0 < harm < f.PAD) + WET_COST * (
                    columns.floors[near // NODES, near % NODES, f.WET] > 0
                )
                total = np.float32(cost[node] + metres + task.links[k, 2] + 6 * landing)
                if cost[near] == 0 or total < cost[near]:
                    cost[near], length[near], came[near] = total, length[node] + metres, -1 - k
                    height[near] = columns.floors[near // NODES, near % NODES, f.HEIGHT]
                    _push(keys, nodes, size, total + _estimate(task, to_x, to_y), near)
                    size += 1
        if roams or task.stale_before or flags[node] & _WANTED or (open_sides and task.frontier < np.inf):
            _offer(columns, task, state, node, open_sides, scratch)
    progress[_SIZE] = size
    return _SEARCHING if size and keys[0] < progress[_PRICE] else int(progress[_BEST])


@kernel
def _trace(columns: Columns, task: _Task, state: _State, first: int, last: int) -> np.ndarray:
    """Rows of x, y, height, and the index of the link that leads there or -1."""
    count, node = 1, last
    while node != first:
        count, node = (
            count + 1,
            state.came[node] if state.came[node] >= 0 else int(task.links[-1 - state.came[node], 0]),
        )
    rows, node = np.empty((count, 4)), last
    for row in range(count - 1, -1, -1):
        (x, y), link = f.indices(columns, node // NODES), -1 - state.came[node]
        rows[row, 0], rows[row, 1], rows[row, 2], rows[row, 3] = x * CELL, y * CELL, state.height[node], max(link, -1)
        node = state.came[node] if link < 0 else int(task.links[link, 0])
    return rows


@kernel
def _lengths(columns: Columns, state: _State, spots: np.ndarray, within: float) -> np.ndarray:
    lengths = np.full(len(spots), np.nan)
    for k in range(len(spots)):
        node = node_near(columns, spots[k, 0], spots[k, 1], spots[k, 2], within)
        if 0 <= node < len(state.flags) and state.flags[node] & _SETTLED:
            lengths[k] = state.length[node]
    return lengths
