"""Doors, switches, lifts, pads, signs and harmful floor, from the sight model's answer."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from ...contract.arrays import median
from ...contract.kernels import kernel
from ...contract.things import FIXTURES, HARM, LOCK, WATER, Box
from ..camera import Camera
from .network import Reading

RANGE, LEAST_CELLS, MOST_SEEN = 22.0, 3, 12
EAGERNESS = {"door": 0.9, "switch": 1.3, "lift": 0.9, "teleport": 0.9, "exit": 1.0, LOCK: 0.9}
"""Log-odds by which the network overrates each, since in training its few cells count for more."""
SUSPICION = {"teleport": 2.5, "switch": 1.5, "exit": 2.0}
"""Log-odds added where a texture network will check the answer."""
HARM_ODDS = -1.0
"""Log-odds from which floor is shunned: a detour costs less than a burn."""
HURTS, DROWNS = 1, 2
_SOUGHT = (*FIXTURES, LOCK)


class Sighting(NamedTuple):
    """In the camera's axes."""

    kind: str
    species: str | None
    box: Box
    ahead: float
    left: float
    foot: float
    """Metres from the eye's level up to its lowest part."""
    facing: float
    width: float
    sureness: float


class Surfaces(NamedTuple):
    sightings: Sequence[Sighting] = ()
    harm: np.ndarray = np.zeros((0, 0), np.uint8)
    """`HURTS`, `DROWNS` or 0, over the whole view at any resolution. Empty if the frame was not looked at for it."""


class SurfaceReader:
    def __init__(self, classes: Sequence[str], checked: bool = False) -> None:
        self._names = [(name.partition(":")[0], name.partition(":")[2] or None) for name in classes]
        sought = (*SUSPICION, "lift") if checked else _SOUGHT  # the texture network finds the rest
        self._kinds = np.array([_SOUGHT.index(kind) + 1 if kind in sought else 0 for kind, _ in self._names], np.uint8)
        self._bonus = np.array([checked * SUSPICION.get(kind, 0.0) for kind, _ in self._names], np.float32)
        self._harm = classes.index(HARM) if HARM in classes else None
        self._water, self._harm_odds = classes.index(WATER) if WATER in classes else None, HARM_ODDS

    def grow_wary(self) -> None:
        """Floor has hurt that was not taken for harmful."""
        self._harm_odds = max(min(self._harm_odds, HARM_ODDS) - 0.7, HARM_ODDS - 3)

    def grow_bold(self) -> None:
        """Floor that was taken for harmful has not hurt."""
        self._harm_odds = min(self._harm_odds + 1.2, HARM_ODDS + 2.4)

    def read(self, reading: Reading, depth: np.ndarray, camera: Camera) -> Surfaces:
        (names, leads), sampling, sightings = _best(reading.logits, self._bonus), reading.sampling, []
        kinds, cells = self._kinds[names], (sampling.rows[::2].copy(), sampling.columns[::2].copy())
        for code in np.flatnonzero(np.bincount(kinds.ravel())[1:] >= LEAST_CELLS).tolist():
            _, parts, stats, _ = cv2.connectedComponentsWithStats((kinds == code + 1).view(np.uint8))
            for part in np.argsort(-stats[1:, cv2.CC_STAT_AREA], kind="stable")[:MOST_SEEN].tolist():
                if stats[part + 1, cv2.CC_STAT_AREA] >= LEAST_CELLS:
                    own, kind = parts == part + 1, _SOUGHT[code]
                    ahead, left, foot, facing, width = (_lying if kind == "teleport" else _standing)(
                        own, cells, depth, camera
                    )
                    box = Box(*(round(2 * sampling.step * side) for side in stats[part + 1, :4].tolist()))
                    species = self._names[np.bincount(names[own]).argmax()][1]
                    if 0 < ahead < RANGE and (lead := leads[own].mean() - EAGERNESS.get(kind, 0.0)) > 0:
                        sure = math.tanh(lead)
                        sightings.append(Sighting(kind, species, box, ahead, left, foot, facing, width, sure))
        shown = [math.ceil(side / sampling.step / 2 - 0.01) for side in depth.shape]
        logits = reading.logits[:, : shown[0], : shown[1]]
        odds = logits[self._harm] - logits[0] if self._harm else np.full(shown, -np.inf)
        harm = cv2.dilate((odds > self._harm_odds).view(np.uint8), np.ones((3, 3), np.uint8))  # its rim hurts too
        if self._water:
            harm[logits[self._water] > np.maximum(odds, 0) + logits[0]] = DROWNS
        return Surfaces(sightings, harm)


def harm_by_colour(color: np.ndarray, hazards: Sequence[tuple[Sequence[int], ...]], found: Surfaces) -> Surfaces:
    """Adds to what was `found`. Only broad areas of a colour count, since digits and flames have it too."""
    sampled = cv2.resize(color, (160, 120), interpolation=cv2.INTER_NEAREST)
    coloured = np.bitwise_or.reduce([cv2.inRange(sampled, np.array(least), np.array(most)) for least, most in hazards])
    known = cv2.resize(found.harm, (160, 120), interpolation=cv2.INTER_NEAREST) if found.harm.size else np.uint8(0)
    return found._replace(harm=np.where(cv2.blur(coloured, (21, 3)) > 150, np.uint8(HURTS), known))


def _best(logits: np.ndarray, bonus: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's likeliest class, and by how much that passes the plain one."""
    names, most = np.zeros(logits.shape[1:], np.int32), logits[0].copy()
    _outbid(logits.reshape(len(logits), -1), bonus, names.ravel(), most.ravel())
    return names, most - logits[0]


@kernel
def _outbid(planes: np.ndarray, bonus: np.ndarray, names: np.ndarray, most: np.ndarray) -> None:
    for name in range(1, len(planes)):
        plane, added = planes[name], bonus[name]
        for k in range(len(plane)):
            own = plane[k] + added
            names[k], most[k] = np.int32(name) if own > most[k] else names[k], max(own, most[k])


Shape = tuple[float, float, float, float, float]
Cells = tuple[np.ndarray, np.ndarray]


@kernel
def _lying(own: np.ndarray, cells: Cells, depth: np.ndarray, camera: Camera) -> Shape:
    """Its middle by area, in which a far cell counts for more."""
    total = ahead = left = foot = 0.0
    for row in range(own.shape[0]):
        for column in range(own.shape[1]):
            v, u = cells[0][row], cells[1][column]
            if own[row, column] and depth[v, u] > 0:
                z = float(depth[v, u])
                below = max(v - camera.horizon, 0.4 * camera.focal_down * camera.eye / z)  # the view may tilt
                area = z * z / below * (cells[0][1] - cells[0][0]) ** 2 / camera.focal
                total, ahead, left = (
                    total + area,
                    ahead + area * z,
                    left + area * z * (camera.middle - u) / camera.focal,
                )
                foot += area * z * (camera.horizon - v) / camera.focal_down
    return ahead / total, left / total, foot / total, math.pi, min(math.sqrt(total), 2.5)


@kernel
def _standing(own: np.ndarray, cells: Cells, depth: np.ndarray, camera: Camera) -> Shape:
    """A line through its columns, along which inverse depth is linear. Its edges may lie on what is behind."""
    points, count = np.empty((own.shape[1], 3)), 0
    for column in range(own.shape[1]):
        rows = np.flatnonzero(own[:, column])
        z = depth[cells[0][rows[len(rows) // 2]], cells[1][column]] if len(rows) else np.nan
        if z > 0:
            points[count, 0], points[count, 1] = (camera.middle - cells[1][column]) / camera.focal, 1 / z
            points[count, 2], count = z * (camera.horizon - cells[0][rows[-1]]) / camera.focal_down, count + 1
    if count == 0:
        return 0.0, 0.0, 0.0, 0.0, 0.0
    slopes, nearness, apart = points[:count, 0], points[:count, 1], max(count // 2, 1)
    rate = median((nearness[apart:] - nearness[:-apart]) / (slopes[apart:] - slopes[:-apart])) if count > 3 else 0.0
    base = median(nearness - rate * slopes)
    fits = np.flatnonzero(np.abs(base + rate * slopes - nearness) <= 0.06 * nearness + 0.15 * nearness**2)
    if not len(fits):
        return 0.0, 0.0, 0.0, 0.0, 0.0
    first, last = slopes[fits[0]], slopes[fits[-1]]
    near, far = 1 / (base + rate * first), 1 / (base + rate * last)
    width = math.hypot(far - near, far * last - near * first) + near * (cells[1][1] - cells[1][0]) / camera.focal
    return (
        (near + far) / 2,
        (near * first + far * last) / 2,
        median(points[:count, 2]),
        math.atan2(-rate, -base),
        width,
    )
