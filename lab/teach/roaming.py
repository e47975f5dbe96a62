"""Walks about a level without knowing it."""

import random
from collections.abc import Callable

from ...contract import Controls, Frame
from .hands import Hands

WALK, SIDESTEP, PAUSE, LOOKS = 1.6, 0.8, 0.25, 3
"""Seconds; and how many ways it looks before a walk."""


def roam(hands: Hands, rate: float, room: Callable[[Frame], float], seconds: float, rng: random.Random) -> None:
    """In turn: step from side to side, facing several ways; then walk where `room` guesses that there is most."""
    until = hands.frame.time + seconds
    while hands.frame.time < until:
        ways, heading = [], 0.0
        for look in range(LOOKS):
            heading += rate * hands.turn(rng.uniform(50, 130) / rate)
            ways.append((room(hands.rest(PAUSE)) * rng.uniform(0.5, 1.5), heading))
            for side in rng.sample((-1, 1), 2) if look else ():
                hands.hold(Controls(strafe=side), SIDESTEP)
        if back := (max(ways)[1] - heading + 180) % 360 - 180:
            hands.turn(back / rate)
        hands.hold(Controls(fire=True), PAUSE / 2)  # which also brings the dead back
        hands.hold(Controls(forward=1), rng.uniform(0.5, 1) * WALK)
        hands.hold(Controls(forward=1, use=True, jump=rng.random() < 0.15), PAUSE)
