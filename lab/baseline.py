"""Random controls, to set a result beside."""

import random

from ..contract import Controls
from ..contract.game import Game
from ..contract.truth import Truth

HOLD_TICKS = 8


def play_randomly(game: Game, seed: int) -> Truth:
    """Every control is drawn afresh four times a second or so."""
    rng = random.Random(f"random {seed}")
    game.reset(seed)
    while not game.finished:
        forward, strafe, turn = (rng.choice((-1.0, 0.0, 1.0)) for _ in range(3))
        controls = Controls(forward, strafe, turn, fire=rng.random() < 0.5, use=rng.random() < 0.5)
        game.hold(controls, HOLD_TICKS)
    return game.truth()
