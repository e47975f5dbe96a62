"""What each pixel of a lesson shows, from the level's own lines and sectors. For training labels only."""

import math
import re
from collections import defaultdict
from typing import Any

import numpy as np

from ...contract.kernels import kernel
from ...contract.things import HARM, KEYS, LOCK, PLAIN
from ...contract.truth import Shown
from .labels import UNITS, identify

NAMES = (PLAIN, "door", "switch", "lift", "exit", "teleport", HARM, *(f"{LOCK}:{colour}" for colour in KEYS))
DOOR = re.compile(r"(BIG|SPC|AQ|EXIT|ICK|TNT|ZEL|M_[RYB])DOOR.*|DOOR(\d.*|HI)|ZDOOR.*|BIGDOR6A")
LOOKS = {
    "door": DOOR,
    "switch": re.compile(r"SW[12].*"),
    "exit": re.compile(r"EXITS(IGN|GN2)|PNK4EXIT"),
    **{f"{LOCK}:{colour}": re.compile(f"DOOR{colour[:3].upper()}2?") for colour in KEYS},
}
"""Textures that say what they are."""
HARMFUL = (4, 5, 7, 11, 16)
PUSHED_DOORS, LIFTS, TELEPORTS = (1, 26, 27, 28, 31, 32, 33, 34, 117, 118), (21, 62, 122, 123), (39, 97)
NO_SIDE, _PAD_SIDE, _SLACK, _FLAT = 0xFFFF, 130, 7.0, 1
_EYE, _MOST_BOB = 41, 12
"""Map units. The engine's figures are farther off after a warp, on stairs and in death, which a bot cannot know."""
Eye = tuple[float, float, float, float, float, float]
"""Place, height and yaw, in map units and radians; and the focal length across and down."""


class Faces:
    def __init__(self, level: Any) -> None:
        """`level` is an omgifol editor."""
        walls, outlines, pads = [], defaultdict(list), set[int]()
        for line in level.linedefs:
            ends = [level.vertexes[line.vx_a], level.vertexes[line.vx_b]]
            for own, other, (a, b) in ((line.front, line.back, ends), (line.back, line.front, ends[::-1])):
                if own != NO_SIDE:
                    side, beyond = level.sidedefs[own], None if other == NO_SIDE else level.sidedefs[other].sector
                    outlines[side.sector].append((a.x, a.y, b.x, b.y))
                    pads |= {side.sector} if line.action in TELEPORTS and own == line.back else set()
                    parts = _parts(line, side, level.sectors[side.sector], beyond is not None and level.sectors[beyond])
                    walls += [(a.x, a.y, b.x, b.y, low, high, NAMES.index(name)) for name, low, high in parts]
        self.walls = np.array(walls, float).reshape(-1, 7)
        """Rows of two ends, with the face on the right; its bottom and top; and the index of its name."""
        self.floors: list[tuple[np.ndarray, float, int]] = []
        for number, outline in outlines.items():
            sector, edges = level.sectors[number], np.array(outline, float)
            pad = (number in pads or sector.tx_floor.startswith("GATE")) and np.ptp(edges, axis=0).max() < _PAD_SIDE
            if pad or sector.type in HARMFUL:
                self.floors.append((edges, float(sector.z_floor), NAMES.index("teleport" if pad else HARM)))

    def shown(self, news: dict[str, Any], depth: np.ndarray, lens: tuple[float, float]) -> Shown:
        """`depth` is in metres and without the status bar; `lens` is the focal length across and down."""
        eye = (news["position_x"], news["position_y"], news["camera_position_z"], math.radians(news["angle"]), *lens)
        pixels, units = np.zeros(depth.shape, np.uint8), depth * np.float32(UNITS)
        for edges, height, index in self.floors:
            _paint_floor(pixels, units, edges, height, index, eye)
        _paint_walls(pixels, units, self.walls, eye)
        names, table = list(NAMES), np.zeros(256, np.uint8)
        for _, value, name, category, *_ in news["labels"][: 255 - len(NAMES)]:
            if category != "Self":
                table[value] = len(names)
                names.append(":".join(filter(None, identify(name, category))))
        things = table[news["label_buffer"][: len(depth)]] * (news["depth"][: len(depth)] > 0)
        level, bob = news["label_buffer"][: len(depth)] == _FLAT, eye[2] - news["position_z"] - _EYE
        return Shown(names, np.where(things, things, pixels), level, bob / UNITS * (abs(bob) <= _MOST_BOB))


def _parts(line: Any, side: Any, sector: Any, beyond: Any) -> list[tuple[str, int, int]]:
    """The name, bottom and top of each part of a side that is not plain."""
    parts: list[tuple[str, int, int, str | None]] = [(side.tx_mid, sector.z_floor, sector.z_ceil, None)]
    if beyond:
        door = line.action in PUSHED_DOORS and not line.secret and beyond.z_ceil <= beyond.z_floor
        lift = (line.action in LIFTS and beyond.tag == line.tag) or side.tx_low == "PLAT1"
        parts = [
            (side.tx_up, beyond.z_ceil, sector.z_ceil, "door" if door else None),
            (side.tx_low, sector.z_floor, beyond.z_floor, "lift" if lift else None),
        ]
    named = [
        (next((name for name, look in LOOKS.items() if look.fullmatch(texture.upper())), role), low, high)
        for texture, low, high, role in parts
    ]
    return [(name, low, high) for name, low, high in named if name and high > low]


@kernel
def _crossings(lines: np.ndarray, u: int, width: int, eye: Eye) -> np.ndarray:
    """The depth at which a column's ray meets each line: negative from behind, and 0 if it does not."""
    slope, depths = ((width - 1) / 2 - u) / eye[4] + 1e-7, np.zeros(len(lines))
    dx, dy = math.cos(eye[3]) - slope * math.sin(eye[3]), math.sin(eye[3]) + slope * math.cos(eye[3])
    for k in range(len(lines)):
        ax, ay, bx, by = lines[k, 0] - eye[0], lines[k, 1] - eye[1], lines[k, 2] - eye[0], lines[k, 3] - eye[1]
        first, second = dx * ay - dy * ax, dx * by - dy * bx
        if (first > 0) != (second > 0):
            z = (ax * by - ay * bx) / (second - first)
            depths[k] = 0.0 if z <= 0 else z if first > 0 else -z
    return depths


@kernel
def _paint_walls(pixels: np.ndarray, depth: np.ndarray, walls: np.ndarray, eye: Eye) -> None:
    height, width = depth.shape
    for u in range(width):
        for k, z in enumerate(_crossings(walls, u, width, eye)):
            for v in range(height if z > 0 else 0):
                level = eye[2] + ((height - 1) / 2 - v) * z / eye[5]
                if walls[k, 4] <= level <= walls[k, 5] and abs(depth[v, u] - z) < _SLACK + 0.02 * z:
                    pixels[v, u] = walls[k, 6]


@kernel
def _paint_floor(pixels: np.ndarray, depth: np.ndarray, edges: np.ndarray, level: float, name: int, eye: Eye) -> None:
    height, width = depth.shape
    for u in range(width if level < eye[2] else 0):
        crossings = np.abs(_crossings(edges, u, width, eye))
        crossings = crossings[crossings > 0]
        for v in range((height + 1) // 2 if len(crossings) else height, height):
            z, inside = (eye[2] - level) * eye[5] / (v - (height - 1) / 2), False
            for crossing in crossings:
                inside ^= crossing > z
            if inside and abs(depth[v, u] - z) < _SLACK + 0.04 * z:
                pixels[v, u] = name
