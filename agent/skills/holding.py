"""Taking and keeping ground."""

import cmath
import math
from collections.abc import Sequence
from typing import Any

from ...world.floors import ground_at
from ...world.geometry import Point
from ..beliefs.points import OURS, TOUCH
from .body import Body
from .registry import Result, Steps, skill
from .running import Shoot, threat
from .travel import spot_of, thing_at
from .trips import Trip, travel

SWEEP_SECONDS = 0.8
AMBUSH_RANGE, HIDING_RANGE = (4.0, 8.0), 7.0


@skill(timeout=20)
def capture(body: Body, target: Any, *, shoot: Shoot = False) -> Steps:
    """Runs to a point. Ends "taken" on the HUD's gain, "ours" if it turns out to be, or as `goto` fails."""
    if (place := body.locate(target)) is None:
        return False, "no target"
    point, points, held = thing_at(body, {"kind": "point"}, place), body.knowledge.mental.points, body.percepts.held

    def over() -> Result | None:
        nonlocal held
        before, held, gap = held, body.percepts.held, math.dist(body.here, place)
        if point and (point.gone or point not in body.map.things.all):
            return False, "gone"
        if gap < TOUCH / 2 or (gap < 2 * TOUCH and held is not None and before is not None and held > before):
            if point:
                points.learn(point, "ours", body.percepts.time + 0.2)  # its look takes a few frames to change
            return True, "taken"
        return (True, "ours") if point and points.ours(point) > (1 + OURS) / 2 else None

    return (yield from travel(body, Trip(spot_of(place, point), over, shoot)))


@skill(timeout=8)
def camp(body: Body, target: Any, *, within: float = 0.8, shoot: Shoot = False) -> Steps:
    """Goes to a target and watches the ways to it in turn. Ends "enemy" when one shows there, or at its timeout."""
    if (place := body.locate(target)) is None:
        return False, "no target"
    return (yield from _wait_at(body, place, within, None, shoot))


@skill(timeout=8)
def ambush(body: Body, target: Any, *, shoot: Shoot = False) -> Steps:
    """Waits in the most sheltered spot that overlooks a target. Ends "enemy" when one shows, or at its timeout."""
    if (place := body.locate(target)) is None:
        return False, "no target"
    spots = []
    for heading in range(0, 360, 20):
        metres = min(body.room(heading, AMBUSH_RANGE[1], place) - 0.5, AMBUSH_RANGE[1])
        spot = body.along(heading, metres, place)
        if metres >= AMBUSH_RANGE[0] and ground_at(body.map.floors.columns, *spot, math.nan) >= 0:
            exposure = sum(body.room(h, 10.0, spot) for h in range(0, 360, 45))
            spots.append((exposure + math.dist(body.here, spot), spot))
    return (yield from _wait_at(body, min(spots, default=(0, place))[1], 0.6, place, shoot))


@skill(timeout=8)
def hide(body: Body, *, shoot: Shoot = False) -> Steps:
    """Backs into the most sheltered spot near by and watches the way in. Ends "enemy" when one shows, or at its timeout."""  # noqa: E501
    spots = (body.along(h, body.room(h, HIDING_RANGE) - 0.2) for h in range(0, 360, 15))
    known = [spot for spot in spots if ground_at(body.map.floors.columns, *spot, math.nan) >= 0]
    place = min([body.here, *known], key=lambda spot: _exposure(body, spot) + 2 * math.dist(body.here, spot))
    arrived, reason = yield from _go_to(body, place, 0.5, shoot)
    if not arrived:
        return False, reason
    way_in = sum(cmath.rect(body.room(h, 10.0) ** 2, math.radians(h)) for h in range(0, 360, 15))
    return (yield from _watch(body, [math.degrees(cmath.phase(way_in)) + aside for aside in (-25, 25)]))


def _exposure(body: Body, spot: Point) -> float:
    return sum(body.room(heading, 20.0, spot) for heading in range(0, 360, 10))


def _wait_at(body: Body, place: Point, within: float, watch: Point | None, shoot: Shoot) -> Steps:
    arrived, reason = yield from _go_to(body, place, within, shoot)
    if not arrived:
        return False, reason
    ways = sorted(sorted(range(0, 360, 60), key=lambda h: -max(body.room(h + d, 15.0) for d in (-20, 0, 20)))[:3])
    return (yield from _watch(body, [body.heading_to(watch)] if watch else ways))


def _go_to(body: Body, place: Point, within: float, shoot: Shoot) -> Steps:
    return travel(
        body, Trip(spot_of(place), lambda: (True, "arrived") if math.dist(body.here, place) <= within else None, shoot)
    )


def _watch(body: Body, ways: Sequence[float]) -> Steps:
    while not body.knowledge.world.now.enemies:
        face = ways[int(body.percepts.time / SWEEP_SECONDS) % len(ways)]
        yield body.steer(face=face if (enemy := threat(body)) is None else enemy)
    return True, "enemy"
