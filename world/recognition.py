"""Recognises a place by sight: in another submap, which it then merges with, or in a level known from before.

A known level's map is lent to the live one as a guess, and taken back if sight disagrees.
"""

import itertools
import math
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..contract.copying import Restartable
from .atlas import World
from .floors import Build, Floors
from .geometry import Placement, Point, Shift, Submap, composed, inverse, placed, submap_of
from .levels import KnownLevel, box_of, erase
from .matching import Fit, fit, propose, rise_between, tints
from .walls import COLOUR_WEIGHT, WEIGHT

QUERY = 320
"""The newest patches, which stand for where the bot is now."""
MIN_AGREE, MIN_GRIP, MAX_DISAGREE = 48, 4.0, 0.1
CONFIRMED = 140
"""Agreeing patches from which a place counts as recognised. Two rooms can be alike; 35 m of wall seldom are."""
REFUTED = 0.35
"""The share of disagreement at which a recognised level is dropped."""
CHECK_FRAMES = 10
MAX_SHEETS_TRIED = 3
SAME_PAD = 3.0
"""Metres between two places at which one teleport may be entered or left."""


class Match(NamedTuple):
    level: KnownLevel
    sheet: KnownLevel
    """The submap of it."""
    fit: Fit


@dataclass
class Loan:
    level: KnownLevel
    sheet: KnownLevel
    submap: Submap
    """The live one that lies in the sheet, at `placement` and `rise`."""
    placement: Placement
    rise: float = 0.0
    confirmed: bool = False


class Recogniser(Restartable):
    PASSING = ("_jobs",)

    def __init__(self, levels: Sequence[KnownLevel], parts: Sequence[KnownLevel], world: World) -> None:
        """`parts` are those of `levels` that earlier lives saw of this one. They are joined where they overlap."""
        self._levels, self._parts, self._world = list(levels), list(parts), world
        self.loan: Loan | None = None
        self.restart()

    def restart(self) -> None:
        self._jobs = (self._find_level(), self._find_submap())

    @property
    def recognised(self) -> bool:
        return bool(self.loan and self.loan.confirmed)

    def advance(self) -> None:
        """Do one frame's share of the work."""
        if self._levels:
            next(self._jobs[0])
        if len(self._world.submaps) > 1:
            next(self._jobs[1])

    def levels_after_visit(self) -> list[KnownLevel]:
        """The known levels with this visit worked in, most recent first."""
        loan, visit = self.loan, KnownLevel.of(self._world)
        if loan and loan.confirmed:
            others = [level for level in self._levels if level is not loan.level]
            return [loan.sheet.extended(visit, loan.submap, loan.placement, loan.rise), *others]
        seen = [thing for thing in self._world.things.all if thing.landmark]
        things = tuple(kept for kept, thing in zip(visit.things, seen, strict=True) if thing.seen_at is not None)
        return [*[replace(visit, things=things)] * (len(visit.patches) >= MIN_AGREE), *self._levels]

    def _queries(self, more: int) -> Iterator[np.ndarray | None]:
        """The newest walls, each time that there are so many more."""
        tried = 0
        while True:
            fresh = len(self._world.floors.patches) >= tried + more
            query = newest_walls(self._world) if fresh else ()
            tried = len(self._world.floors.patches) if fresh else tried
            yield np.asarray(query) if len(query) >= MIN_AGREE else None

    def _find_submap(self) -> Iterator[None]:
        world, left, known = self._world, None, list[KnownLevel]()
        for query in self._queries(16):
            yield
            if query is None or submap_of(*query[-1, :2]) != (own := world.submap):
                continue
            if left != (own, len(world.submaps)):
                left, known = (own, len(world.submaps)), [KnownLevel.of(world).only(own, outside=True)]
            match = yield from search(query, known, world, way_back := _way_back(world, own))
            if match and world.submap == own:
                expected = way_back and _bears_out(match.fit, way_back)
                if expected or match.fit.agree >= min(CONFIRMED, 0.6 * len(match.sheet.patches)):
                    self._merge(own, match)

    def _merge(self, own: Submap, match: Match) -> None:
        """The submap that a loan or the life began in stays where it is."""
        world, [other], placement = self._world, match.sheet.submaps, match.fit.placement
        seen = KnownLevel.of(world)
        rise = rise_between(seen.only(own).floors, match.sheet.columns, placement)
        if own == (0, 0) or (self.loan and own == self.loan.submap):
            own, other, placement, rise = other, own, inverse(placement), -rise
        if own == (0, 0) or (self.loan and own == self.loan.submap):
            return
        shift = Shift({own: (placement, rise)})
        erase(world.floors.columns, *box_of(own), False)
        seen.only(own).moved(shift).lay_under(world.floors, world.frame)
        world.submaps.discard(own)
        world.submap = other
        world.shift(shift)

    def _find_level(self) -> Iterator[None]:
        for query in self._queries(8):
            yield
            if self.loan:  # from before a restart
                self._take_back(self.loan)
            elif query is not None and (match := (yield from search(query, self._levels, self._world))):
                self.loan = Loan(match.level, match.sheet, submap_of(*query[-1, :2]), match.fit.placement)
            if self.loan:
                yield from self._hold(self.loan)
                self._take_back(self.loan)
                self.loan = None

    def _hold(self, loan: Loan) -> Iterator[None]:
        """Use a level, following the fit as it improves, for as long as what is seen bears it out."""
        laid, tried = self._lend(loan), 0
        while True:
            for _ in range(CHECK_FRAMES):
                yield
            if self._world.submap != loan.submap or len(query := newest_walls(self._world)) < MIN_AGREE:
                continue
            # The live map now holds the level's own floor, which cannot testify against it.
            check = fit(query, loan.sheet.columns, Floors(Build()).columns, loan.placement)
            if check.disagree > max(REFUTED * (check.agree + check.disagree), MIN_AGREE / 2):
                return
            if check.agree >= 2 * MIN_AGREE and check.grip >= 4 * MIN_GRIP:
                loan.placement = check.placement
            if math.dist(placed(laid, *query[-1, :2]), placed(loan.placement, *query[-1, :2])) > 0.3:
                self._take_back(loan)
                laid = self._lend(loan)
            enough = check.agree >= min(CONFIRMED, len(loan.sheet.patches) / 2)
            if enough and check.disagree <= MAX_DISAGREE * check.agree and not loan.confirmed:
                loan.confirmed = True
                self._bring_rest(loan, loan.level)
            others = [part for part in self._parts if part is not loan.level]
            if loan.confirmed and others and len(self._world.floors.patches) > tried + MIN_AGREE:
                tried = len(self._world.floors.patches)
                if (match := (yield from search(query, others, self._world))) and match.fit.agree >= 2 * MIN_AGREE:
                    self._join(loan, match)
                    laid = self._lend(loan)

    def _join(self, loan: Loan, match: Match) -> None:
        placement = composed(loan.placement, inverse(match.fit.placement))
        rise = rise_between(match.sheet.floors, loan.sheet.columns, placement)
        whole = loan.sheet.extended(match.level, match.sheet.submaps[0], placement, rise)
        self._levels = [whole, *(other for other in self._levels if other not in (loan.level, match.level))]
        self._parts = [other for other in self._parts if other in self._levels]
        loan.level, loan.sheet = whole, whole.only(loan.sheet.submaps[0])
        self._bring_rest(loan, whole)

    def _bring_rest(self, loan: Loan, level: KnownLevel) -> None:
        """The level's other submaps become the live map's own."""
        world, [own] = self._world, loan.sheet.submaps
        if len(level.submaps) > 1:
            rest = level.only(own, outside=True).set_apart({own: (inverse(loan.placement), -loan.rise)}, world.submaps)
            rest.lay_under(world.floors, 1)
            for thing in rest.things:
                world.things.adopt(thing)
            world.replace_links([*world.stored_links, *rest.links])

    def _lend(self, loan: Loan) -> Placement:
        world = self._world
        loan.rise = rise_between(KnownLevel.of(world).only(loan.submap).floors, loan.sheet.columns, loan.placement)
        lent = loan.sheet.moved(Shift({loan.sheet.submaps[0]: (inverse(loan.placement), -loan.rise)}))
        lent.lay_under(world.floors, 0)
        for thing in lent.things:
            world.things.adopt(thing)
        for link in lent.links:
            link.recalled = True
            world.add_link(link)
        return loan.placement

    def _take_back(self, loan: Loan) -> None:
        world = self._world
        erase(world.floors.columns, *box_of(loan.submap), True)
        world.things.all = [t for t in world.things.all if t.seen_at is not None or submap_of(t.x, t.y) != loan.submap]
        world.replace_links([link for link in world.stored_links if not link.recalled])


def _way_back(world: World, own: Submap) -> tuple[Point, Point] | None:
    """Where a submap was entered and where that should be, if by a teleport that another had led to."""
    for there, back in itertools.permutations(world.teleports, 2):
        if (
            submap_of(*back.end[:2]) == own != submap_of(*there.start[:2])
            and math.dist(there.end, back.start) < SAME_PAD
        ):
            return back.end[:2], there.start[:2]
    return None


def _bears_out(fit: Fit, expected: tuple[Point, Point]) -> bool:
    return math.dist(placed(fit.placement, *expected[0]), expected[1]) < SAME_PAD


def search(
    query: np.ndarray, levels: Sequence[KnownLevel], world: World, expected: tuple[Point, Point] | None = None
) -> Generator[None, None, Match | None]:
    """The largest sheet of the levels in which these patches have just one place. Yields between frames.

    A place that lays the first point that is `expected` on the second has no rivals.
    """
    wanted, sheets, shares = _palette(query), [(level, sheet) for level in levels for sheet in level.sheets], []
    for count, (_, sheet) in enumerate(sheets):
        shares.append(wanted[_palette(sheet.patches[:: len(sheet.patches) // 600 + 1]) > 0].sum() / len(query))
        if count % 8 == 7:
            yield
    found = []
    for share, (level, sheet) in sorted(zip(shares, sheets, strict=True), key=lambda pair: -pair[0])[:MAX_SHEETS_TRIED]:
        fits = (yield from propose(query, sheet, world.floors.columns)) if share > 0.4 else []
        if expected and (best := _beyond_doubt([each for each in fits if _bears_out(each, expected)], query, 2.5)):
            return Match(level, sheet, best)
        if best := _beyond_doubt(fits, query):
            found.append(Match(level, sheet, best))
    return max(found, key=lambda match: len(match.sheet.patches), default=None)


def newest_walls(world: World) -> np.ndarray:
    """Of the submap that the body is in."""
    newest, (west, south, east, north) = world.floors.patches[-QUERY:], box_of(world.submap)
    here = (west < newest[:, 0]) & (newest[:, 0] < east) & (south < newest[:, 1]) & (newest[:, 1] < north)
    return newest[here & (newest[:, WEIGHT] > 0) & (newest[:, COLOUR_WEIGHT] > 0)]


def _palette(patches: np.ndarray) -> np.ndarray:
    """How many patches have each tint."""
    red, blue = np.clip(tints(patches)[:, :2] * 50, 0, 49).astype(int).T
    return np.bincount(red * 50 + blue, minlength=2500)


def _beyond_doubt(fits: list[Fit], query: np.ndarray, lenience: float = 1.0) -> Fit | None:
    """The one placement that fits, if there is just one."""
    plausible = [f for f in fits if f.disagree <= 2 * lenience * MAX_DISAGREE * f.agree and f.agree >= MIN_AGREE / 2]
    if not plausible:
        return None
    best = max(plausible, key=lambda f: f.agree - 3 * f.disagree)
    ends = (query[0, :2], query[-1, :2])
    for other in plausible:
        elsewhere = max(math.dist(placed(other.placement, *end), placed(best.placement, *end)) for end in ends) > 1
        if elsewhere and other.agree - 3 * other.disagree > 0.75 * (best.agree - 3 * best.disagree):
            return None
    enough = best.agree >= max(MIN_AGREE, 0.4 * len(query)) and best.grip >= MIN_GRIP
    return best if enough and best.disagree <= lenience * MAX_DISAGREE * best.agree else None
