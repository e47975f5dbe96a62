"""Keeping a look out on the run: towards whichever open side has gone longest unwatched."""

from ...contract.things import wrap
from ...navigation.ground import floor_along
from ...world.floors import EDGE, UNKNOWN
from .body import Body

SIDES, RANGES, WATCHED = 16, (5.0, 10.0, 17.0), 38.0
"""Directions; metres at which each is tried for a clear view; and degrees from the middle of the view that count."""
FORGOTTEN, AHEAD, DUE = 1.2, 1.5, 0.075
"""Seconds after which anyone may have come from a side; how much more the way ahead counts; and between choices."""
KNOWN = 3.0
"""Metres of known floor that it needs before it to look away."""


def look_out(body: Body, heading: float) -> float:
    """Where to face. It is always a multiple of 45 degrees from the `heading`, so that keys can run straight."""
    notes, time = body.notes, body.percepts.time
    if time >= notes.turned_at + DUE:
        sides = [360 * side / SIDES for side in range(SIDES)]
        for side in (side for side in sides if abs(wrap(side - body.pose.yaw)) < WATCHED):
            notes.watched[side] = time
        worth = {side: _openness(body, side) * min(time - notes.watched.get(side, 0.0), FORGOTTEN) for side in sides}

        def merit(aside: int) -> float:
            shown = sum(worth[side] for side in sides if abs(wrap(side - heading - aside)) < WATCHED)
            return AHEAD * shown + 2 * FORGOTTEN if aside == 0 else shown - abs(aside) / 135

        safe = floor_along(body.map.floors.columns, body.spot, *body.along(heading, KNOWN))[1] not in (UNKNOWN, EDGE)
        safe &= not body.gait.near_deadly_floor
        turning = notes.aside and abs(wrap(heading + notes.aside - body.pose.yaw)) > WATCHED / 2
        notes.aside = (
            0 if not safe else notes.aside if turning else max((0, 45, -45, 90, -90, 135, -135, 180), key=merit)
        )
        notes.turned_at = time
    return heading + notes.aside


def _openness(body: Body, side: float) -> int:
    clear = (body.knowledge.world.in_sight(body.here, body.along(side, metres)) for metres in RANGES)
    return next((count for count, is_clear in enumerate(clear) if not is_clear), len(RANGES))
