"""Following recorded traces, to explore and to get unstuck (Schrum, Karpov and Miikkulainen 2011, section IV)."""

import math

from .body import Body
from .registry import Steps, skill
from .running import Shoot, run_at

NEAR = 2.5
"""Metres from which a trace is taken up."""
LOOK_AHEAD_SECONDS, LEAST_LOOK_AHEAD = 0.25, 0.7
PATIENCE, SNAG = 1.0, 0.35
"""Seconds without reaching a point, and of pushing in vain, after which a trace is left."""
SCRIPTED_TRIES, TRACE_TRIES = 2, 2
SAME_TRAP, TRAP_SECONDS = 2.0, 10.0


def trace_ahead(body: Body, stuck: bool = False) -> int | None:
    """The nearest point of a trace that the bot can run straight to, and has not just walked unless it is `stuck`."""
    placed = body.knowledge.mental.traces
    if not (placed.library.unstick if stuck else placed.library.explore):
        return None
    for index in placed.near(body.here, NEAR, None if stuck else body.percepts.time)[:12]:
        gap = math.dist(body.here, place := tuple(placed.points[index]))
        if body.room(body.heading_to(place), gap) >= gap - 0.1:
            return index
    return None


@skill(timeout=15)
def retrace(body: Body, *, shoot: Shoot = False) -> Steps:
    """Follows the nearest recorded trace that it has not walked lately. Fails with "no trace" or "blocked"."""
    return (False, "no trace") if (index := trace_ahead(body)) is None else (yield from _follow(body, index, shoot))


def _follow(body: Body, index: int, shoot: Shoot) -> Steps:
    """Head for a point that lies as far ahead as the bot's present speed calls for."""
    placed, waited = body.knowledge.mental.traces, 0.0
    end = int(placed.ends[index])
    while waited < PATIENCE and math.isfinite(placed.points[index, 0]):
        reach, before = max(LOOK_AHEAD_SECONDS * body.knowledge.world.now.speed, LEAST_LOOK_AHEAD), index
        while math.dist(body.here, placed.points[index]) < reach:
            placed.walked_at[max(index - 12, 0) : index + 1] = body.percepts.time
            if (index := index + 1) == end:
                return True, "end"
        waited, point = waited + body.elapsed if index == before else 0.0, tuple(placed.points[index].tolist())
        if body.knowledge.world.now.stuck > SNAG:
            break
        yield run_at(body, point, shoot, None)
    placed.walked_at[max(index - 12, 0) : min(index + 12, end)] = body.percepts.time
    return False, "blocked"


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
        steps = _follow(body, index, False)
        while math.dist(start, body.here) < SAME_TRAP and (controls := next(steps, None)):
            yield controls
        return (True, "retraced") if math.dist(start, body.here) > 0.8 else (False, "blocked")
    care = float(tries < SCRIPTED_TRIES + TRACE_TRIES)
    heading = max(range(0, 360, 30), key=lambda h: care * body.room(h, 1.5) + body.rng.uniform(0, 1.5))
    while math.dist(start, body.here) < 0.8:
        yield body.steer(heading, math.inf, face=heading)
    return True, "free"
