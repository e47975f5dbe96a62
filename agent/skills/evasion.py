"""Sidestepping many missiles at once, by trying hundreds of short strafing plans against their courses."""

import itertools
import math
from functools import cache

import numpy as np

from ...contract import Controls
from ...contract.profile import Motion
from ...navigation.ground import ANY, KNOWN, room_along
from ...world.geometry import inverse, placed
from ..beliefs.missiles import MISSILE_RADIUS
from .body import Body
from .registry import Steps, skill

HORIZON = 1.8
FIRST_LEGS, SECOND_LEGS = (0.06, 0.15, 0.28, 0.45, 0.7), (0.12, 0.3, 0.55)
WATCH_SECONDS = 1.2
NEARER = (1.0, 0.85, 0.7)
"""Shares of its guessed range at which a missile may be. The guess lags, and leans to whoever threw it."""
WALL_COST, WALL_REACH, WIDEST = 0.25, 2.5, 25.0


@cache
def _plans(motion: Motion) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each plan its first key, and its offset at every tick from rest; then the offset per unit of speed."""
    times = np.arange(round(HORIZON * motion.tick_rate)) / motion.tick_rate
    keys = np.unique(
        [
            np.select([times < first, times < first + second], [a, b], c)
            for a, b, c in itertools.product((0, 1, -1), repeat=3)
            for first, second in itertools.product(FIRST_LEGS, SECOND_LEGS)
        ],
        axis=0,
    )
    decay = math.exp(-1 / motion.tick_rate / motion.lag)
    ages = np.arange(len(times)) - np.arange(len(times))[:, None]
    speeds = keys @ np.triu(motion.speed * (1 - decay) * decay ** np.abs(ages))
    coasting = np.cumsum(decay ** np.arange(1, len(times) + 1))
    return keys[:, 0], speeds.cumsum(axis=1) / motion.tick_rate, coasting / motion.tick_rate


@skill(timeout=5)
def evade(body: Body) -> Steps:
    """Strafes between the missiles in the air, and keeps off the walls, until its timeout."""
    motion = body.profile.motion
    first_keys, offsets, coasting = _plans(motion)
    while True:
        yaw = math.radians(body.pose.yaw)
        left, right = (_room_beside(body, side) for side in (90, -90))
        paths = np.clip(offsets + placed((0.0, 0.0, -yaw), *body.percepts.velocity)[1] * coasting, -right, left)
        ends = paths[:, [len(coasting) // 2, -1]]
        cost = WALL_COST * (np.exp((ends - left) / WALL_REACH) + np.exp((-right - ends) / WALL_REACH)).mean(axis=1)
        for course in body.knowledge.mental.courses("projectile", WATCH_SECONDS).values():
            ahead, aside = placed(inverse((*body.here, yaw)), course.x, course.y)
            velocity = placed((0.0, 0.0, -yaw), course.vx, course.vy)
            for share in (shares := (1.0,) if body.perception.profile.depth else NEARER):
                cost += _danger(motion, paths, (share * ahead, share * aside), velocity, course.seconds) / len(shares)
        yield Controls(strafe=float(first_keys[cost.argmin()]))


def _room_beside(body: Body, side: float) -> float:
    """The walls at the shoulders are out of view, so those further on stand in. A blast may pass for one of three.

    Where no wall is known, the end of the known floor is taken for one.
    """
    yaw, columns = body.pose.yaw, body.map.floors.columns
    ahead, across = body.room(yaw, 30.0), placed((0.0, 0.0, math.radians(yaw + side)), WIDEST, 0.0)
    starts = [body.along(yaw, share * ahead) for share in (0.2, 0.45, 0.7)]

    def room(flags: int) -> float:
        lines = (((x, y, body.spot[2]), x + across[0], y + across[1]) for x, y in starts)
        return sorted(room_along(columns, *line, flags) for line in lines)[1]

    return metres if (metres := room(ANY)) < WIDEST - 0.1 else room(KNOWN)


def _danger(
    motion: Motion, paths: np.ndarray, place: tuple[float, float], velocity: tuple[float, float], watched: float
) -> np.ndarray | float:
    """Each plan's chance of being hit, discounted by the time left to think again."""
    reach = motion.radius + MISSILE_RADIUS
    if velocity[0] > -1 or place[0] < -reach:
        return 0.0
    enters, leaves = ((place[0] + edge) / -velocity[0] * motion.tick_rate for edge in (-reach, reach))
    ticks = np.arange(max(math.floor(enters), 1), min(math.ceil(leaves), paths.shape[1]) + 1)
    if not len(ticks):
        return 0.0
    seconds = ticks[0] / motion.tick_rate
    gaps = np.abs(paths[:, ticks - 1] - place[1] - velocity[1] * ticks / motion.tick_rate).min(axis=1)
    doubt = 0.08 + 0.06 * seconds / (watched + 0.1)
    return math.exp(-seconds) * (0.5 - 0.5 * np.tanh((gaps - reach) / (2 * doubt))) / (1 + doubt)
