"""Wall, floor, ceiling and crate textures."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import cv2
import numpy as np

from ...contract.things import KEYS
from .colour import KEY_COLOURS, any_hue, pack

TEXELS_PER_METRE = 32
WIDTH, HEIGHT, SLOT_HEIGHT = 64, 96, 128
WALLS, FLOORS, CEILINGS = range(1, 11), range(11, 15), range(15, 18)
CRATE_SIDE, CRATE_TOP, RISER, DOOR, GATE, SWITCH, SWITCH_PRESSED, LIFT_SIDE, LIFT_TOP, PAD, POOL, *_LOCKED = range(
    18, 32
)
LOCKED = dict(zip(KEYS, _LOCKED, strict=True))

Rng = np.random.Generator
_V, _U = np.mgrid[:HEIGHT, :WIDTH]


@lru_cache(maxsize=8)
def make_textures(seed: int) -> np.ndarray:
    """Packed pixels indexed [texture, u, v], with v counting down from the top."""
    rng = np.random.default_rng([seed, 1])
    walls: list[Callable[[Rng], np.ndarray]] = [
        _bricks, _blocks, _panels, _cobbles, _planks, _consoles, _bricks, _pipes, _cobbles, _blocks,
    ]  # fmt: skip
    images = [np.zeros((HEIGHT, WIDTH, 3))]
    images += [_trimmed(rng, paint(rng)) for paint in walls]
    images += [_tiles(rng, 16), _tiles(rng, 32), 0.8 * _cobbles(rng), _grating(rng)]
    images += [0.7 * _tiles(rng, 32), _lamps(rng), _lamps(rng)]
    wood = any_hue(rng, (0.3, 0.5), (0.6, 0.8)) * 0.25 + (128, 92, 52)
    images += [_crate(rng, wood, 28), _crate(rng, wood * 1.1, 32)]
    images += [0.8 * _tiles(rng, 16), *_works(rng)]
    slots = np.pad(np.stack(images), ((0, 0), (0, SLOT_HEIGHT - HEIGHT), (0, 0), (0, 0)), mode="edge")
    return np.ascontiguousarray(pack(slots).transpose(0, 2, 1))


def _paint(rng: Rng, shade: np.ndarray) -> np.ndarray:
    """A muted colour, shaded and grimy. The grime repeats every `WIDTH` texels both ways."""
    grime = 1 + 0.045 * rng.standard_normal((WIDTH, WIDTH))
    for size in (4, 16):
        coarse = np.tile(rng.standard_normal((size, size)), (3, 3))
        grime += 0.06 * cv2.resize(coarse, (3 * WIDTH,) * 2, interpolation=cv2.INTER_CUBIC)[WIDTH:-WIDTH, WIDTH:-WIDTH]
    colour = any_hue(rng, (0.1, 0.55), (0.5, 0.85)) * 0.68 + (58, 46, 28)
    return (shade * grime[np.arange(HEIGHT) % WIDTH])[..., None] * colour


def _masonry(rng: Rng, width: int, height: int, stagger: bool, variety: float = 0.1) -> np.ndarray:
    """Shades of bevelled blocks with dark joints."""
    block, lit, shaded, joint = _bond(width, height, stagger)
    shade = 1 + variety * rng.standard_normal(HEIGHT * WIDTH)[block]
    shade[lit] *= 1.22
    shade[shaded] *= 0.75
    shade[joint] = 0.4
    return shade


@cache
def _bond(width: int, height: int, stagger: bool) -> tuple[np.ndarray, ...]:
    """Which block each texel is of; and whether it is of a lit edge, a shaded edge or a joint."""
    u = (_U + stagger * (_V // height % 2) * width // 2) % WIDTH
    x, y = u % width, _V % height
    edges = ((x == across) | (y == down) for across, down in ((1, 1), (width - 1, height - 1), (0, 0)))
    return _V // height * WIDTH + u // width, *edges


def _bricks(rng: Rng) -> np.ndarray:
    return _paint(rng, _masonry(rng, 16, 8, stagger=True))


def _blocks(rng: Rng) -> np.ndarray:
    return _paint(rng, _masonry(rng, 32, 16, stagger=True))


def _tiles(rng: Rng, size: int) -> np.ndarray:
    return _paint(rng, 0.8 * _masonry(rng, size, size, stagger=False, variety=0.07))


def _panels(rng: Rng) -> np.ndarray:
    shade = _masonry(rng, 32, 48, stagger=False)
    shade[np.isin(_U % 32, (4, 28)) & (_V % 8 == 4)] = 1.5
    shade[np.isin(_U % 32, (4, 28)) & (_V % 8 == 5)] = 0.5
    shade[(abs(_U - 16) < 8) & (abs(_V - 26) < 10) & (_V % 3 == 0)] = 0.3
    return _paint(rng, shade)


def _planks(rng: Rng) -> np.ndarray:
    shade = _masonry(rng, 8, HEIGHT, stagger=False) * (1 + 0.06 * rng.standard_normal(WIDTH))
    shade[abs(_V % 48 - 24) < 2] = 0.5
    return _paint(rng, shade)


def _cobbles(rng: Rng) -> np.ndarray:
    centres = (np.mgrid[:4, :4].reshape(2, -1).T + rng.random((16, 2))) * 16
    across, down = (
        (np.arange(texels)[:, None] - own + WIDTH / 2) % WIDTH - WIDTH / 2
        for texels, own in zip((WIDTH, HEIGHT), centres.T, strict=True)
    )
    distances = np.sqrt(across**2 + down[:, None] ** 2)
    nearest = np.sort(distances, axis=-1)
    stones = (1 + 0.12 * rng.standard_normal(16))[distances.argmin(-1)]
    return _paint(rng, stones * np.clip(0.4 + (nearest[..., 1] - nearest[..., 0]) / 4, 0, 1.05))


def _pipes(rng: Rng) -> np.ndarray:
    shade = 0.35 + 0.85 * np.sin((_U % 16 + 0.5) * np.pi / 16) ** 2
    shade[(_V + _U // 16 * 11) % 40 < 3] *= 1.3
    return _paint(rng, shade)


def _consoles(rng: Rng) -> np.ndarray:
    image = _paint(rng, 0.85 * _masonry(rng, 32, 24, stagger=False))
    screen = (abs(_U % 32 - 16) < 12) & (abs(_V - 36) < 8)
    image[screen] = 18
    image[screen & (_V % 2 == 0) & (rng.random(_U.shape) < 0.55)] = any_hue(rng, (0.6, 0.9), (0.8, 1))
    for u in range(6, 60, 7):
        image[54:57, u : u + 3] = any_hue(rng, (0.7, 1), (0.4, 1))
    return image


def _grating(rng: Rng) -> np.ndarray:
    shade = 0.8 * _masonry(rng, 32, 32, stagger=False)
    shade[(_U % 4 > 1) & (_V % 4 > 1)] *= 0.6
    return _paint(rng, shade)


def _lamps(rng: Rng) -> np.ndarray:
    image = 0.7 * _tiles(rng, 32)
    image[22:43, 22:43] = 50
    image[24:41, 24:41] = any_hue(rng, (0.05, 0.25), (0.95, 1))
    image[24:41, 32] = image[32, 24:41] = 130
    return image


def _trimmed(rng: Rng, wall: np.ndarray) -> np.ndarray:
    """Add a cornice and a skirting board."""
    trim = 0.6 * _paint(rng, _masonry(rng, 32, 6, stagger=False))
    return np.where(((_V < 6) | (_V >= HEIGHT - 6))[..., None], trim, wall)


def _crate(rng: Rng, wood: np.ndarray, height: int) -> np.ndarray:
    x, y = _U % 32, _V % height
    shade = 0.8 * _masonry(rng, 8, HEIGHT, stagger=False) + 0.04 * rng.standard_normal(_U.shape)
    edge = np.minimum(np.minimum(x, 31 - x), np.minimum(y, height - 1 - y))
    shade[(edge < 4) | (abs(x * height / 32 - y) < 2.5)] = 1.05
    shade[(edge == 0) | (edge == 4)] = 0.45
    return shade[..., None] * wood


def _works(rng: Rng) -> list[np.ndarray]:
    """From `DOOR` on. They look alike in every level, as a game's own do."""
    steel = (1 + 0.05 * rng.standard_normal(_U.shape))[..., None] * (any_hue(rng, (0, 0.15), (0.55, 0.65)))
    across, chevrons = abs(_U - 31.5), np.where(((_U + _V) // 6 % 2 == 0)[..., None], (225, 190, 40), (28, 26, 24))

    def painted(*coats: tuple[np.ndarray, Any]) -> np.ndarray:
        image = steel
        for where, colour in coats:
            image = np.where(where[..., None], colour, image)
        return image

    leaves = [(_V % 16 == 0, 0.6 * steel), ((across < 1) | (across > 28), 0.35 * steel), (_V > 85, chevrons)]
    bars = [(_U % 12 > 4, 0.12 * steel), (_V % 32 < 5, 1.1 * steel), (_V > 85, chevrons)]
    plate = [((across < 19) & (abs(_V - 48) < 23), 225), ((across < 16) & (abs(_V - 48) < 20), 20)]
    up, down = (across < 10) & (abs(_V - 39) < 8), (across < 10) & (abs(_V - 57) < 8)
    rings, rim = np.hypot(across, _V % WIDTH - 31.5), np.maximum(across, abs(_V % WIDTH - 31.5)) > 26
    bubbles = _cobbles(rng).mean(axis=2, keepdims=True)
    return [
        painted(*leaves, (abs(_V - 46) < 3, 0.4 * steel)),
        painted(*bars),
        painted(*plate, (up, (245, 40, 30))),
        painted(*plate, (down, (40, 230, 70))),
        painted((_U % 16 < 7, 0.3 * steel), (_V < 8, chevrons), ((_V + across // 2) % 24 < 3, (240, 130, 30))),
        painted(((_U + _V) % 8 < 2, 0.6 * steel), (rim, chevrons)),
        painted((~rim, (36, 10, 60)), (~rim & (rings % 9 < 4), (225, 90, 255))),
        (0.55 + 0.45 * bubbles / bubbles.mean()) * (70, 215, 20),
        *(painted(*leaves, ((abs(_V - 46) < 14) & (across < 28), KEY_COLOURS[key])) for key in KEYS),
    ]
