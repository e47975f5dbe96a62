"""Whether anything has come of a stretch of play, whatever a plan says of itself."""

import math

from .knowledge import Moment

MOVED, MAPPED = 0.5, 0.5
"""Metres of way, and of new wall."""


def achieved(before: Moment, after: Moment) -> bool:
    was, now = before.percepts, after.percepts
    gauges = ((getattr(was, name), getattr(now, name)) for name in ("health", "armor", "ammo", "score", "held"))
    return (
        math.dist(was.pose[:2], now.pose[:2]) > MOVED
        or after.mapped > before.mapped + MAPPED
        or after.kills > before.kills
        or after.dealt > before.dealt
        or len(after.enemies) > len(before.enemies)
        or any(old is not None and new is not None and new > old for old, new in gauges)
    )
