"""Following recorded traces, to explore and to get unstuck (Schrum, Karpov and Miikkulainen 2011, section IV)."""

import math

import numpy as np

from .body import Body
from .registry import Result, Steps, skill
from .running import Shoot, run_at
from .trips import Trip, travel

NEAR = 2.5
"""Metres from which a trace is taken up."""
LOOK_AHEAD_SECONDS, LEAST_LOOK_AHEAD = 0.25, 1.5
PATIENCE, SNAG = 1.0, 0.8
"""Seconds without reaching a point, and of pushing in vain, after which a trace is left."""
DETOUR = 6
"""Points of a trace that are left out where something is in the way."""
SCRIPTED_TRIES, TRACE_TRIES = 2, 2
SAME_TRAP, TRAP_SECONDS = 2.0, 10.0


def trace_ahead(body: Body, stuck: bool = False) -> int | None:
    """A near point of a trace, going the bot's way if one does. It has not just been walked, unless `stuck`."""
    placed = body.knowledge.mental.traces
    if not (placed.library.unstick if stuck else placed.library.explore):
        return None
    (x, y), (vx, vy) = body.here, body.percepts.velocity
    bound_for = x + vx * LOOK_AHEAD_SECONDS, y + vy * LOOK_AHEAD_SECONDS
    near = placed.near(body.here, bound_for, NEAR, None if stuck else body.percepts.time)[:12]
    return next((index for index in near if _in_reach(body, placed.points[index])), None)


def _in_reach(body: Body, point: np.ndarray) -> bool:
    """Whether the bot can run straight to it."""
    gap = math.dist(body.here, place := tuple(point.tolist()))
    return body.room(body.heading_to(place), gap) >= gap - 0.1


@skill(timeout=15)
def retrace(body: Body, *, shoot: Shoot = False) -> Steps:
    """Follows a nearby recorded trace that it has not walked lately. Fails with "no trace" or "blocked"."""
    return (False, "no trace") if (index := trace_ahead(body)) is None else (yield from _follow(body, index, shoot))


def _follow(body: Body, index: int, shoot: Shoot, trusting_map: bool = True) -> Steps:
    """Head for a point that lies as far ahead as the bot's present speed calls for."""
    placed, waited = body.knowledge.mental.traces, 0.0
    end, began = int(placed.ends[index]), body.percepts.time
    while waited < PATIENCE and math.isfinite(placed.points[index, 0]):
        reach, before = max(LOOK_AHEAD_SECONDS * body.knowledge.world.now.speed, LEAST_LOOK_AHEAD), index
        while math.dist(body.here, placed.points[index]) < reach:
            placed.walked_at[max(index - 12, 0) : index + 1] = body.percepts.time
            if (index := index + 1) == end:
                return True, "end"
        waited = waited + body.elapsed if index == before else 0.0
        if min(body.knowledge.world.now.stuck, body.percepts.time - began) > SNAG:
            break
        if not trusting_map or _in_reach(body, placed.points[index]):
            yield run_at(body, tuple(placed.points[index].tolist()), shoot, None)
        elif (yield from _go_round(body, placed.points[index := min(index + DETOUR, end - 1)], shoot))[0]:
            waited, began = 0.0, body.percepts.time
        else:
            break
    placed.walked_at[max(index - 12, 0) : min(index + 12, end)] = body.percepts.time
    return False, "blocked"


def _go_round(body: Body, point: np.ndarray, shoot: Shoot) -> Steps:
    """By a route of the bot's own, where heading straight on would cut a corner that the trace went round."""
    x, y = point.tolist()

    def over() -> Result | None:
        return (True, "rejoined") if math.dist(body.here, (x, y)) < LEAST_LOOK_AHEAD else None

    return (yield from travel(body, Trip((x, y, body.spot[2]), over, shoot)))


@skill(timeout=1.0)
def unstick(body: Body) -> Steps:
    """Backs out in a roomy direction. Stuck there again and again, it tries a recorded trace, then any direction."""
    start, now = body.here, body.percepts.time
    body.notes.stuck_at = [
        (p, t) for p, t in body.notes.stuck_at if math.dist(p, start) < SAME_TRAP and now - t < TRAP_SECONDS
    ]
    tries = len(body.notes.stuck_at)
    body.notes.stuck_at.append((start, now))
    if SCRIPTED_TRIES <= tries < SCRIPTED_TRIES + TRACE_TRIES and (index := trace_ahead(body, stuck=True)) is not None:
        steps = _follow(body, index, False, trusting_map=False)
        while math.dist(start, body.here) < SAME_TRAP and (controls := next(steps, None)):
            yield controls
        return (True, "retraced") if math.dist(start, body.here) > 0.8 else (False, "blocked")
    care = float(tries < SCRIPTED_TRIES + TRACE_TRIES)
    heading = max(range(0, 360, 30), key=lambda h: care * body.room(h, 1.5) + body.rng.uniform(0, 1.5))
    while math.dist(start, body.here) < 0.8:
        yield body.steer(heading, math.inf, face=heading)
    return True, "free"
