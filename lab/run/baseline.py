"""Random controls, to set a result beside."""

import random
from collections.abc import Iterator

from ...contract import Controls
from ...contract.game import Game
from ...contract.truth import Truth

HOLD_TICKS = 8


def wander(game: Game, seed: int) -> Iterator[Truth]:
    """Every control is drawn afresh four times a second or so."""
    rng = random.Random(f"random {seed}")
    game.reset(seed)
    yield game.truth()
    while not game.finished:
        forward, strafe, turn = (rng.choice((-1.0, 0.0, 1.0)) for _ in range(3))
        game.hold(Controls(forward, strafe, turn, fire=rng.random() < 0.5, use=rng.random() < 0.5), HOLD_TICKS)
        yield game.truth()


def play_randomly(game: Game, seed: int) -> Truth:
    *_, last = wander(game, seed)
    return last
