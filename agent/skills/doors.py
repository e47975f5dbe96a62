"""Pushing on walls that may be doors or switches."""

import math

from ...contract import Controls
from ...vision.camera import placed
from ...vision.doors import Panel, find_panels
from ...vision.routes import EVERYWHERE, Search
from .body import Body, Point
from .registry import Steps, skill
from .steps import face, wait
from .travel import find_route, goto

STAND_OFF = 1.1
OPENING_SECONDS = 0.9
FRAME_WORTH, RETRY_COST = 25.0, 30.0
"""In metres of detour: for each jamb, and for each time that a door has been opened before."""


@skill()
def use(body: Body) -> Steps:
    """Presses the use key for one tick."""
    yield Controls(use=True)
    return True, "done"


@skill(timeout=30)
def open_door(body: Body, *, shoot: bool = False) -> Steps:
    """Pushes the likeliest untried door or switch. Succeeds if it gives way; else "solid" or "nothing left"."""
    flood = Search(body.perception.grid, body.here, EVERYWHERE)
    yield from find_route(body, flood)
    prices = {panel: _price(body, panel, flood) for panel in find_panels(body.perception.grid)}
    panel = min(prices, key=prices.__getitem__, default=None)
    if panel is None or prices[panel] == math.inf:
        return False, "nothing left"
    arrived, reason = yield from goto(body, dict(zip("xy", _before(panel), strict=True)), within=0.5, shoot=shoot)
    body.pushed.append((panel[:2], False))
    if not arrived:
        return False, reason
    yield from face(body, {"x": panel.x, "y": panel.y})
    yield from use(body)
    yield from wait(body, OPENING_SECONDS)
    if not (body.perception.clear_ahead() > math.dist(body.here, panel[:2]) + 0.5):
        return False, "solid"
    body.pushed[-1] = (panel[:2], True)
    body.dead_ends[:] = [place for place in body.dead_ends if math.dist(place, panel[:2]) > 4]
    beyond = placed((panel.x, panel.y, panel.facing), -1.2, 0.0)
    for _ in range(round(1.5 / body.elapsed)):
        if math.dist(body.here, beyond) > 0.5:
            yield body.steer(body.heading_to(beyond), 4.0, body.heading_to(beyond))
    return True, "opened"


def _before(panel: Panel) -> Point:
    return placed((panel.x, panel.y, panel.facing), STAND_OFF, 0.0)


def _price(body: Body, panel: Panel, flood: Search) -> float:
    tries = [opened for place, opened in body.pushed if math.dist(place, panel[:2]) < 1.2]
    route = flood.length_to(_before(panel))
    if route is None or (tries and not any(tries)):
        return math.inf
    return route - FRAME_WORTH * panel.jambs + RETRY_COST * len(tries)
