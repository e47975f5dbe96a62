"""The sheet of all sprites: shapes are fixed, and colours follow a seed."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np

from ...contract.things import OWNERS
from . import figures
from .clay import GLOW, TRIM, Limb, mould, turned
from .colour import KEY_COLOURS, any_hue, pack
from .pickups import PICKUPS, draw_pickup

CANVAS, PIXELS_PER_METRE = 96, 40.0
FACINGS = 8
WALK_FRAMES = 4
ATTACK_FRAME = WALK_FRAMES
DEATH_FRAMES = 3
PORTAL_FRAMES = 4
BLAST_FRAMES = 3
BODIES: dict[str, Callable[[float, bool], list[Limb]]] = {
    "trooper": figures.trooper,
    "spitter": figures.spitter,
    "brute": figures.brute,
    "player": figures.marine,
    "judged": partial(figures.marine, badge="halo"),
    "mate": partial(figures.marine, badge="pennant"),
}
_RED, _BLUE, _GREY = (215, 55, 40), (60, 120, 235), (170, 170, 165)
LIVERY = {"player": _RED, "judged": _RED, "theirs": _RED, "mate": _BLUE, "ours": _BLUE, "free": _GREY}
"""To every player, their own side is blue. Walls and monsters take these hues as often as any other."""
HELD = {
    "rifle": (0.1, 0.56, (96, 84, 66)),
    "launcher": (0.17, 0.5, (96, 84, 66)),
    "repeater": (0.14, 0.58, (70, 96, 70)),
    "shield": (0.22, 0.3, (70, 150, 130)),
    "judge bot": (0.08, 0.5, (190, 120, 50)),
    "judge human": (0.08, 0.5, (120, 90, 190)),
    "sling": (0.13, 0.42, (150, 110, 60)),
}
"""The girth, length and colour of each weapon in hand."""
PROPS = ("trooper statue", "spitter statue", "brute statue", "effigy", "brazier")


@dataclass(frozen=True)
class SpriteSheet:
    images: np.ndarray
    """Packed pixels indexed [image, row, column]; a sprite stands on the middle of the bottom edge."""
    bounds: np.ndarray
    """Left, top, right and bottom of each image's opaque part."""
    first: dict[str, int]
    """Where each name's images start. Those with facings run through all eight, frame by frame."""


@lru_cache(maxsize=2)
def make_sheet(seed: int) -> SpriteSheet:
    rng = np.random.default_rng([seed, 2])
    images: list[np.ndarray] = []
    first, palettes = {}, {}
    for name, (material, shade) in _shapes().items():
        palettes[name] = _palette(rng)
        if name in LIVERY:
            palettes[name][TRIM] = LIVERY[name]
            palettes[name][GLOW] = (
                np.minimum(np.multiply(LIVERY[name], 1.15), 255) if name in OWNERS else (255, 215, 110)
            )
        palettes[name][GLOW] = KEY_COLOURS.get(name, palettes[name][GLOW])
        first[name] = sum(map(len, images))
        images.append(_coloured(material, shade, palettes[name.removeprefix("dead ")]))
    return SpriteSheet(np.concatenate(images), _bounds(), first)


@cache
def held_weapon(name: str, firing: bool) -> np.ndarray:
    girth, tip, trim = HELD[name]
    material, shade = mould(np.array(figures.gun_in_hand(girth, tip, firing)), 88, 88.0)
    palette = np.array([(0, 0, 0), (196, 140, 104), (0, 0, 0), trim, (92, 96, 106), (0, 0, 0), (255, 210, 110)])
    return _coloured(material, shade, palette)[material.any(axis=1).argmax() :]


def _palette(rng: np.random.Generator) -> np.ndarray:
    """A colour for no material, then for each of `clay`'s."""
    skin, cloth, trim = (any_hue(rng, (0.2, 0.7), (0.5, 0.9)) * 0.8 + (36, 22, 10) for _ in range(3))
    metal, bone = any_hue(rng, (0, 0.2), (0.3, 0.45)), any_hue(rng, (0, 0.25), (0.8, 0.95))
    glow, blood = any_hue(rng, (0.6, 1), (0.95, 1)), any_hue(rng, (0.7, 1), (0.3, 0.5)) * 0.4 + (110, 0, 0)
    return np.array([np.zeros(3), skin, cloth, trim, metal, bone, glow, blood])


def _coloured(material: np.ndarray, shade: np.ndarray, palette: np.ndarray) -> np.ndarray:
    table = pack(palette[:, None] * np.arange(256)[:, None] / 128, np.arange(len(palette))[:, None] > 0)
    return table.take(material.astype(np.uint16) << 8 | shade)


@cache
def _shapes() -> dict[str, tuple[np.ndarray, np.ndarray]]:
    def all_round(figure: np.ndarray) -> list[np.ndarray]:
        return [turned(figure, facing * math.tau / FACINGS) for facing in range(FACINGS)]

    solids: dict[str, list[np.ndarray]] = {}
    for name, body in BODIES.items():
        poses = [body(stride, False) for stride in (0.0, 1.0, 0.0, -1.0)] + [body(0.4, True)]
        solids[name] = [view for pose in poses for view in all_round(np.array(pose))]
        solids[f"dead {name}"] = [figures.fallen(np.array(poses[1]), share) for share in (0.45, 0.75, 1.0)]
        if f"{name} statue" in PROPS:
            solids[f"{name} statue"] = [figures.statue(view) for view in all_round(np.array(poses[1]))]
    solids["effigy"] = all_round(np.array(figures.effigy()))
    solids["brazier"] = all_round(np.array(figures.brazier()))
    solids["goal"] = [np.array(figures.portal(-frame * math.tau / PORTAL_FRAMES)) for frame in range(PORTAL_FRAMES)]
    solids["projectile"] = [np.array(figures.fireball(radius)) for radius in (0.2, 0.3, 0.45, 0.6)]
    solids |= {owner: [np.array(figures.beacon(owner))] for owner in OWNERS}
    solids |= {"base": [np.array(figures.crystal())], "powerup": [np.array(figures.charm())]}
    drawn = {name: [mould(view, CANVAS, PIXELS_PER_METRE) for view in views] for name, views in solids.items()}
    drawn |= {kind: [draw_pickup(kind, CANVAS)] for kind in PICKUPS}
    drawn |= {colour: [mould(np.array(figures.key()), CANVAS, PIXELS_PER_METRE)] for colour in KEY_COLOURS}
    return {name: (np.stack([v[0] for v in views]), np.stack([v[1] for v in views])) for name, views in drawn.items()}


@cache
def _bounds() -> np.ndarray:
    opaque: Any = np.concatenate([material for material, _ in _shapes().values()]) > 0
    columns, rows = opaque.any(axis=1), opaque.any(axis=2)
    ends = [CANVAS - used[:, ::-1].argmax(axis=1) for used in (columns, rows)]
    return np.column_stack([columns.argmax(axis=1), rows.argmax(axis=1), *ends])
