"""Whether anything in the air is going to hit."""

from ...contract.things import place_of
from ...vision.percepts import Percepts

MISSILE_RADIUS, LEAST_SPEED = 0.25, 4.0
"""Metres; and metres a second, under which it has burst or is no missile."""


def impact(percepts: Percepts, radius: float) -> float | None:
    """Seconds until the first missile in view meets a body of this radius, if both keep their courses."""
    here, own, times = complex(*percepts.pose[:2]), complex(*percepts.velocity), []
    for seen in percepts.objects:
        if seen.kind == "projectile" and abs(velocity := complex(*seen.velocity or (0, 0))) > LEAST_SPEED:
            closing = velocity - own
            ahead = (here - complex(*place_of(seen, percepts.pose))) / (closing or 1e-9)
            if ahead.real > 0 and abs(ahead.imag * closing) < 1.4 * (radius + MISSILE_RADIUS):
                times.append(ahead.real)
    return min(times, default=None)
