"""Knows doors, switches and the like by their textures, on walls and floors that have been laid flat."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...contract.kernels import kernel
from ...contract.things import LOCK, Box
from ..camera import LEVEL
from ..observation import Scenery
from ..pose.scan import take_scan
from .fixtures import Sighting
from .network import TextureNetwork
from .sheets import ACROSS, CELL, CELLS, DOWN, FIRST, REACH, ROWS, unroll, wall_sheets

LIKELY = 0.65
"""The chance from which a cell is believed."""
AT_EYE_LEVEL = ("door", "switch", "lift", LOCK)
"""What is sought along the walls."""
CHECKED, MOST_CHECKED, CHECKED_CELLS = ("teleport", "switch", "exit"), 4, 12
"""What may lie off the eye's level, and is checked where the sight network suspects it."""
GAP, IN_LINE = 0.6, 0.9
"""Two stretches are one fixture if no more metres part them, and the cosine between them is no less."""
_WIDTH = CELL * ACROSS


class _Stretch(NamedTuple):
    name: int
    start: complex
    end: complex
    """Ahead and left."""
    chance: float


class TextureReader:
    def __init__(self, network: TextureNetwork) -> None:
        self._network = network
        self._names = [(name.partition(":")[0], name.partition(":")[2] or None) for name in network.classes]

    def read(self, scenery: Scenery, suspected: Sequence[Sighting]) -> list[Sighting]:
        """Takes the place of what the sight network has `suspected`, but for lifts, which any texture may clothe."""
        walls = wall_sheets(take_scan(scenery, LEVEL), scenery.camera.focal)
        doubts = [one for one in suspected if one.kind in CHECKED and one.ahead < REACH and _is_off(one, scenery)]
        doubts = sorted(doubts, key=lambda one: -one.sureness)[:MOST_CHECKED]
        first = int(walls[-1, FIRST] + walls[-1, CELLS]) + 1 if len(walls) else 0
        firsts = range(first, first + len(doubts) * (CHECKED_CELLS + 1), CHECKED_CELLS + 1)
        sheets = np.vstack([walls, *(_sheet(one, scenery, at) for one, at in zip(doubts, firsts, strict=True))])
        found = [one for one in suspected if one.kind == "lift"]
        if not len(sheets):
            return found
        chances = self._network.read(unroll(scenery, sheets))
        for one, at in zip(doubts, firsts, strict=True):
            chance = chances[self._network.classes.index(one.kind), at + 3 : at + CHECKED_CELLS - 3].max()
            found += [one._replace(sureness=_sureness(chance))] * bool(chance > LIKELY)
        for stretch in _joined(_stretches(walls, chances[:, :first])):
            kind, species = self._names[stretch.name]
            found += [_sighting(kind, species, stretch, scenery)] * (kind in AT_EYE_LEVEL)
        return found


def _is_off(sighting: Sighting, scenery: Scenery) -> bool:
    box = sighting.box
    return sighting.kind != "switch" or not box.y + 2 < scenery.camera.horizon < box.y + box.height - 2


def _sureness(chance: float) -> float:
    return float(chance - LIKELY + 0.05) / (1.05 - LIKELY)


def _sheet(sighting: Sighting, scenery: Scenery, first: int) -> tuple[float, ...]:
    """With the sighting in its middle."""
    camera, box, ahead, left = scenery.camera, sighting.box, sighting.ahead, sighting.left
    across, down = CHECKED_CELLS * _WIDTH / 2, ROWS * DOWN / 2
    if sighting.kind == "teleport":
        return ahead + down, left + across, sighting.foot, 0, -1, 0, -1, 0, 0, first, CHECKED_CELLS
    on, aside = -math.sin(sighting.facing), math.cos(sighting.facing)
    top = (camera.horizon - box.y - box.height / 2) * ahead / camera.focal_down + down
    return ahead - on * across, left - aside * across, top, on, aside, 0, 0, 0, -1, first, CHECKED_CELLS


def _stretches(walls: np.ndarray, chances: np.ndarray) -> Iterator[_Stretch]:
    names = np.where(chances[1:].max(axis=0) > LIKELY, chances[1:].argmax(axis=0) + 1, 0)
    for wall in walls.tolist() if names.any() else ():
        first, corner, along = int(wall[FIRST]), complex(*wall[:2]), complex(*wall[3:5]) * _WIDTH
        own, start = [*names[first : first + int(wall[CELLS])].tolist(), 0], 0
        for cell, name in enumerate(own):
            if name != own[start] and own[start]:
                chance = float(chances[own[start], first + start : first + cell].mean())
                yield _Stretch(own[start], corner + start * along, corner + cell * along, chance)
            start = start if name == own[start] else cell


def _joined(stretches: Iterator[_Stretch]) -> list[_Stretch]:
    """A monster before a door, or a step in coarse depth, cuts it in two."""
    joined: list[_Stretch] = []
    for new in stretches:
        last, way = joined[-1] if joined else new._replace(name=0), new.end - new.start
        turn = (new.end - last.start) / way if last.name else 1j
        if last.name == new.name and abs(new.start - last.end) < GAP and turn.real > IN_LINE * abs(turn):
            joined[-1] = last._replace(end=new.end, chance=max(last.chance, new.chance))
        else:
            joined.append(new)
    return joined


def _sighting(kind: str, species: str | None, stretch: _Stretch, scenery: Scenery) -> Sighting:
    camera, middle, way = scenery.camera, (stretch.start + stretch.end) / 2, stretch.end - stretch.start
    left, centre, right = (
        min(max(round(camera.middle - camera.focal * at.imag / max(at.real, 0.1)), 0), scenery.depth.shape[1] - 1)
        for at in (stretch.start, middle, stretch.end)
    )
    top, bottom = _plumb_rows(scenery.depth[:, centre].copy(), round(camera.horizon))
    box, foot = Box(left, top, right + 1 - left, bottom - top), (camera.horizon - bottom) / camera.focal_down
    place, facing = (middle.real, middle.imag, foot * middle.real), math.atan2(-way.real, way.imag)
    return Sighting(kind, species, box, *place, facing, abs(way), _sureness(stretch.chance))


@kernel
def _plumb_rows(depths: np.ndarray, row: int) -> tuple[int, int]:
    top, bottom = row, row + 1
    while top > 0 and abs(depths[top - 1] - depths[row]) < 0.1:
        top -= 1
    while bottom < len(depths) and abs(depths[bottom] - depths[row]) < 0.1:
        bottom += 1
    return top, bottom
