"""Levels for training the arena's models. Their seeds lie apart from those used in tuning and reporting."""

import random

from ... import maps

FIRST_SEED = 1_000_000
SIZES = ((320, 240),) * 6 + ((640, 480), (427, 320), (683, 384), (160, 120))


def level(number: int) -> maps.Level:
    """A generated level with a look of its own, strewn with more of everything and with many spawns."""
    rng = random.Random(number)
    extras = "SSSEEEPPPPHAMWGC"
    rows = tuple(
        "".join(rng.choice(extras) if cell == "." and rng.random() < 0.16 else cell for cell in row)
        for row in maps.generate(FIRST_SEED + number).rows
    )
    return maps.Level(f"lesson {number}", rows)
