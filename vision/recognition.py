"""Recognises a known level by sight, lends its map to the live one, and takes it back if sight disagrees."""

import math
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

import numpy as np

from .camera import Placement, composed, inverse, placed
from .grid import COLOUR_WEIGHT, WEIGHT, Grid
from .levels import KnownLevel, forget_unseen
from .matching import Fit, fit, propose, tints
from .things import ThingMemory
from .tiles import TileMap

QUERY = 320
"""The newest patches, which stand for where the bot is now."""
MIN_AGREE, MIN_GRIP, MAX_DISAGREE = 48, 4.0, 0.1
CONFIRMED = 140
"""Agreeing patches from which a level counts as recognised. Two rooms can be alike; 35 m of wall seldom are."""
REFUTED = 0.35
"""The share of disagreement at which a recognised level is dropped."""
CHECK_FRAMES = 10
MAX_LEVELS_TRIED = 3


class Recogniser:
    def __init__(
        self, levels: Sequence[KnownLevel], parts: Sequence[KnownLevel], grid: Grid, tiles: TileMap, memory: ThingMemory
    ) -> None:
        """`parts` are those of `levels` that earlier lives saw of this one. They are joined where they overlap."""
        self._levels, self._parts = list(levels), list(parts)
        self._grid, self._tiles, self._memory = grid, tiles, memory
        self.guess: KnownLevel | None = None
        """The level whose map is on loan."""
        self.level: KnownLevel | None = None
        """The same, once enough of it has been seen."""
        self._placement: Placement = (0.0, 0.0, 0.0)
        self._job = self._run()

    def advance(self) -> None:
        """Do one frame's share of the work."""
        if self._levels:
            next(self._job)

    def levels_after_visit(self, least: int = MIN_AGREE) -> list[KnownLevel]:
        """The known levels with this visit worked in, most recent first. A new one needs `least` patches of wall."""
        others = [level for level in self._levels if level is not self.level]
        if self.level is None and len(self._grid.patches) < least:
            return others
        things = [(thing.kind, thing.x, thing.y) for thing in self._memory.things if thing.landmark]
        self._job.close()
        forget_unseen(self._grid.layers)
        visit = KnownLevel.of(self._grid, [(tile.x, tile.y) for tile in self._tiles.tiles], things)
        return [self.level.extended(visit, self._placement) if self.level else visit, *others]

    def _run(self) -> Generator[None, None, None]:
        tried = 0
        while True:
            if len(self._grid.patches) < tried + 8 or len(query := newest_walls(self._grid)) < MIN_AGREE:
                yield
                continue
            tried = len(self._grid.patches)
            if found := (yield from search(query, self._levels, self._grid)):
                yield from self._hold(found[0], found[1].placement)

    def _hold(self, level: KnownLevel, placement: Placement) -> Iterator[None]:
        """Use a level, following the fit as it improves, for as long as what is seen bears it out."""
        laid: Placement | None = None
        tried = 0
        while True:
            here = tuple(self._grid.patches[-1, :2])
            if laid is None or math.dist(placed(laid, *here), placed(placement, *here)) > 0.3:
                if laid:
                    self._take_back()
                yield from self._lend(level, laid := placement)
            self._placement = placement
            for _ in range(CHECK_FRAMES):
                yield
            if len(query := newest_walls(self._grid)) < MIN_AGREE:
                continue
            # The live grid now holds the level's own floor, which cannot testify against it.
            check = fit(query, level.grid.layers, Grid().layers, placement, tuple(query[:, :2].mean(axis=0)))
            if check.disagree > max(REFUTED * (check.agree + check.disagree), MIN_AGREE / 2):
                self._take_back()
                return
            if check.agree >= min(CONFIRMED, len(level.patches) / 2) and check.disagree <= MAX_DISAGREE * check.agree:
                self.level = level
            if check.agree >= 2 * MIN_AGREE and check.grip >= 4 * MIN_GRIP:
                placement = check.placement
            others = [part for part in self._parts if part is not level]
            if self.level and others and len(self._grid.patches) > tried + MIN_AGREE:
                tried = len(self._grid.patches)
                if (found := (yield from search(query, others, self._grid))) and found[1].agree >= 2 * MIN_AGREE:
                    level = self.level = self._join(level, found[0], composed(placement, inverse(found[1].placement)))
                    yield from self._lend(level, laid := placement)

    def _join(self, level: KnownLevel, part: KnownLevel, placement: Placement) -> KnownLevel:
        whole = level.extended(part, placement)
        whole = replace(whole, things=whole.things + level.things)
        self._levels = [whole, *(other for other in self._levels if other not in (level, part))]
        self._parts = [other for other in self._parts if other in self._levels]
        return whole

    def _lend(self, level: KnownLevel, placement: Placement) -> Iterator[None]:
        to_live = inverse(placement)
        yield from level.lay_under(self._grid, to_live)
        self.guess = level
        for kind, x, y in level.things:
            self._memory.recall(kind, *placed(to_live, x, y))

    def _take_back(self) -> None:
        self.guess = self.level = None
        forget_unseen(self._grid.layers)
        self._memory.things = [thing for thing in self._memory.things if thing.seen_at is not None]


def search(
    query: np.ndarray, levels: Sequence[KnownLevel], grid: Grid
) -> Generator[None, None, tuple[KnownLevel, Fit] | None]:
    """The largest of the levels in which these patches have just one place. Yields between frames."""
    wanted, shares = _palette(query), []
    for count, level in enumerate(levels):
        shares.append(wanted[_palette(level.patches[:: len(level.patches) // 600 + 1]) > 0].sum() / len(query))
        if count % 8 == 7:
            yield
    found = []
    for share, level in sorted(zip(shares, levels, strict=True), key=lambda pair: -pair[0])[:MAX_LEVELS_TRIED]:
        if share > 0.4 and (best := _beyond_doubt((yield from propose(query, level, grid.layers)), query)):
            found.append((level, best))
    return max(found, key=lambda pair: len(pair[0].patches), default=None)


def newest_walls(grid: Grid) -> np.ndarray:
    newest = grid.patches[-QUERY:]
    return newest[(newest[:, WEIGHT] > 0) & (newest[:, COLOUR_WEIGHT] > 0)]


def _palette(patches: np.ndarray) -> np.ndarray:
    """How many patches have each tint."""
    red, blue = np.clip(tints(patches)[:, :2] * 50, 0, 49).astype(int).T
    return np.bincount(red * 50 + blue, minlength=2500)


def _beyond_doubt(fits: list[Fit], query: np.ndarray) -> Fit | None:
    """The one placement that fits, if there is just one."""
    plausible = [f for f in fits if f.disagree <= 2 * MAX_DISAGREE * f.agree and f.agree >= MIN_AGREE / 2]
    if not plausible:
        return None
    best = max(plausible, key=lambda f: f.agree - 3 * f.disagree)
    ends = (query[0, :2], query[-1, :2])
    for other in plausible:
        elsewhere = max(math.dist(placed(other.placement, *end), placed(best.placement, *end)) for end in ends) > 1
        if elsewhere and other.agree - 3 * other.disagree > 0.75 * (best.agree - 3 * best.disagree):
            return None
    enough = best.agree >= max(MIN_AGREE, 0.4 * len(query)) and best.grip >= MIN_GRIP
    return best if enough and best.disagree <= MAX_DISAGREE * best.agree else None
