"""A game's textures and flats, each with what its levels use it for. For training only."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from . import wads
from .faces import LIFTS, LOOKS, NAMES, NO_SIDE, PUSHED_DOORS, TELEPORTS
from .labels import UNITS
from .lessons import LEVELS

LIGHTS, TINTS = 32, {(255, 0, 0): 0.55, (215, 186, 69): 0.3, (0, 255, 0): 0.15}
"""Rows of the colour map that dim; and the colours of pain, pickups and the suit, each with its greatest share."""
_EYE, _LEVEL_COUNTS, _NAME_COUNTS, _OFTEN = 41, 3.0, 2.0, (0.15, 0.5)
"""Map units; the uses that one level, and a texture's name, count for at most; and the shares of its uses between
which it goes from plain to a fixture."""
_AROUND_BUTTON = (9, 45)


class Swatch(NamedTuple):
    texels: np.ndarray
    """Indices of colours."""
    role: int
    """In `NAMES`."""
    shares: np.ndarray
    """For each texel, how surely it shows that role."""
    lying: bool


class Swatches(NamedTuple):
    names: tuple[str, ...]
    all: list[Swatch]
    shades: np.ndarray
    """Indexed [tint, light, colour, channel]. The first is untinted."""
    texel: float
    """Metres."""


def swatches(iwad: Path | None = None, levels: Sequence[str] = LEVELS) -> Swatches:
    """Those of a game file, as all its levels use them; or else Freedoom's, whose two games have the same."""
    if iwad:
        game = wads.game_file(iwad)
        uses = _count_uses(map(game.level, sorted(game.lumps.maps)), game)
    else:
        games = {f"freedoom{number}": wads.Wad(wads.freedoom(number)) for number in (1, 2)}
        game, names = games["freedoom2"], (level.split(":") for level in levels)
        uses = _count_uses((games[file].level(name.upper()) for file, name in names), game)
    pictures, found = _pictures(game), []
    for name, texels in pictures.items():
        named = next((role for role, look in LOOKS.items() if look.fullmatch(name)), None)
        role, shares = _role(named, uses[name])
        if named == "switch":
            shares = _round_buttons(texels, pictures.get(f"SW{3 - int(name[2])}{name[3:]}", texels))
        found.append(Swatch(texels, role, np.broadcast_to(shares, texels.shape).astype(np.float32), False))
    for name, flat in game.lumps.flats.items():
        if len(flat.data) >= 4096:
            texels = np.frombuffer(flat.data, np.uint8, 4096).reshape(64, 64).copy()
            role, shares = _role("teleport" if name.startswith("GATE") else None, uses[f"flat {name}"])
            found.append(Swatch(texels, role, np.full(texels.shape, shares, np.float32), True))
    palette = np.frombuffer(game.lumps.data["PLAYPAL"].data, np.uint8, 768).reshape(256, 3)
    dimmed = palette[np.frombuffer(game.lumps.data["COLORMAP"].data, np.uint8, 256 * LIGHTS).reshape(LIGHTS, 256)]
    tinted = [dimmed + most * k / 4 * (np.array(tint) - dimmed) for tint, most in TINTS.items() for k in range(1, 5)]
    return Swatches(NAMES, found, np.array([dimmed, *tinted]).astype(np.uint8), 1 / UNITS)


def _count_uses(levels: Iterable[Any], game: wads.Wad) -> dict[str, Any]:
    """For each picture, by role and column."""
    uses = defaultdict[str, Any](float)
    for level in levels:
        own = defaultdict[str, Any](float)
        for texture, role, columns in _uses(level, game.textures):
            own[texture] += np.outer(np.arange(len(NAMES)) == NAMES.index(role), columns)
        for texture, counts in own.items():
            uses[texture] += counts / np.maximum(counts.sum(axis=0) / _LEVEL_COUNTS, 1)
    return uses


def _role(named: str | None, uses: Any) -> tuple[int, np.ndarray]:
    """Its commonest role, and how surely each of its columns has that. A door's picture may hold its jambs too."""
    if named and named != "door":
        return NAMES.index(named), np.ones(1)
    counts = np.zeros((len(NAMES), 1)) + uses
    counts[NAMES.index(named) if named else 0] += _NAME_COUNTS
    role = NAMES.index(named) if named else 1 + int(counts[1:].sum(axis=1).argmax())
    shares = np.interp(counts[role] / counts.sum(axis=0) * (1.6 if named else 1), _OFTEN, (0.0, 1.0))
    return (role, shares) if shares.mean() > 0.35 else (0, np.zeros(1))


def _uses(level: Any, textures: dict[str, Any]) -> Iterator[tuple[str, str, np.ndarray]]:
    """Each wall at the eye's level and each floor: its picture, its role, and which columns of the picture it shows."""
    pads = set[int]()
    for line in level.linedefs:
        a, b = level.vertexes[line.vx_a], level.vertexes[line.vx_b]
        for own, other in ((line.front, line.back), (line.back, line.front)):
            if own == NO_SIDE:
                continue
            side, beyond = level.sidedefs[own], other != NO_SIDE and level.sectors[level.sidedefs[other].sector]
            pads |= {side.sector} if line.action in TELEPORTS and own == line.back else set()
            eye, name, role = level.sectors[side.sector].z_floor + _EYE, side.tx_mid, NAMES[0]
            if beyond and beyond.z_ceil < eye:
                shut = beyond.z_ceil <= beyond.z_floor and not line.secret
                name, role = side.tx_up, "door" if shut and line.action in PUSHED_DOORS else role
            elif beyond:
                name, role = side.tx_low * (beyond.z_floor > eye), "lift" if line.action in LIFTS else role
            if (texture := textures.get(name.upper())) and level.sectors[side.sector].z_ceil > eye:
                length = math.dist((a.x, a.y), (b.x, b.y))
                yield name.upper(), role, (np.arange(texture.width) - side.off_x) % texture.width < length
    for number, sector in enumerate(level.sectors):
        yield f"flat {sector.tx_floor.upper()}", "teleport" if number in pads else NAMES[0], np.ones(1)


def _pictures(game: wads.Wad) -> dict[str, np.ndarray]:
    """Gaps in a grating are black."""

    @cache
    def patch(name: str) -> np.ndarray:
        graphic = game.lumps.patches[name]
        return np.array(graphic.to_pixels(), float).reshape(graphic.height, graphic.width)

    pictures = {}
    for name, texture in game.textures.items():
        pictures[name] = texels = np.zeros((texture.height, texture.width), np.uint8)
        for part in (part for part in texture.patches if part.name in game.lumps.patches):
            rows, columns = np.nonzero(np.isfinite(colours := patch(part.name)))
            down, across = rows + part.y, columns + part.x
            inside = (down >= 0) & (down < texture.height) & (across >= 0) & (across < texture.width)
            texels[down[inside], across[inside]] = colours[rows, columns][inside]
    return pictures


def _round_buttons(off: np.ndarray, on: np.ndarray) -> np.ndarray:
    """The rest of a switch's texture is any wall's. Its button is what changes when it is pressed."""
    changed = (off != on if off.shape == on.shape else np.ones(off.shape)).astype(np.uint8)
    changed = changed if changed.any() else changed + 1
    return cv2.dilate(changed, np.ones(_AROUND_BUTTON, np.uint8))
