"""What an opponent seems to be doing, from percepts alone."""

import math
from collections.abc import Sequence

from ...contract.things import Object, place_of, wrap
from ...vision.percepts import Percepts

STANDING = 1.0
"""Metres a second."""


def manoeuvre(percepts: Percepts, enemy: Object, items: Sequence[tuple[float, float]]) -> str:
    """Which of the combat actions fits an opponent's motion. Left and right are its own."""
    (x, y), (vx, vy) = place_of(enemy, percepts.pose), enemy.velocity or (0.0, 0.0)
    if math.hypot(vx, vy) < STANDING:
        return "stand"

    def off(place: tuple[float, float]) -> float:
        return wrap(math.degrees(math.atan2(vy, vx) - math.atan2(place[1] - y, place[0] - x)))

    angle = off(percepts.pose[:2])
    if abs(angle) < 35:
        return "approach"
    if any(math.dist(item, (x, y)) < 5 and abs(off(item)) < 15 for item in items):
        return "item"
    return "retreat" if abs(angle) > 145 else "left" if angle > 0 else "right"


def incoming(percepts: Percepts) -> set[int | None]:
    """The ids of the projectiles that are flying towards the bot."""
    ids = set()
    for seen in percepts.objects:
        if seen.kind == "projectile" and seen.velocity:
            outwards = math.radians(percepts.pose.yaw + seen.bearing)
            if seen.velocity[0] * math.cos(outwards) + seen.velocity[1] * math.sin(outwards) < -3:
                ids.add(seen.id)
    return ids
