"""The move that explains the most matches between two frames, and how sure that is."""

import math
from typing import NamedTuple

import numpy as np

from ...contract.kernels import helper, kernel, routine
from ...world.geometry import Point
from ...world.squares import Step, accumulate, solve
from .flow import AHEAD, ERROR, LEFT, RISE, SLANT, UP

NOISE, SMEAR, LEAST_ERROR = 0.005, 0.02, 0.07
"""Radians by which a match is off; the share of its parallax that adds to that; and of its range, at the least."""
MOST_PARALLAX = 0.25
"""More excuses no more, or a wild move would explain anything."""
TRIES, PLAIN = 30, 0.65
"""Moves that are tried, each through three matches; unless the one foretold explains this share of all."""
SURPRISE_PRICE, TURN_PRICE = 2.0, 30.0
"""Matches that another move must explain besides; and another turn."""
LOOSE_PLACE, LOOSE_TURN = 0.25, 0.3
"""Metres and radians of doubt that leave a fit free."""


class Travel(NamedTuple):
    move: Step
    """Ahead, left, turned and up, in the last frame's level axes."""
    system: np.ndarray
    """The weights of those four, as a normal system."""
    support: float
    """How many matches it explains."""


@helper
def off_by(matches: np.ndarray, k: int, move: Step, cos: float, sin: float) -> tuple[float, ...]:
    """A match's errors along its parallax and across it; its parallax and that one's direction; and where it lay."""
    ahead, left = matches[k, AHEAD] * cos - matches[k, LEFT] * sin, matches[k, AHEAD] * sin + matches[k, LEFT] * cos
    near, turned = 1 / max(ahead + move[0], 0.05), 1 / max(ahead, 0.05)
    slant, rise = (left + move[1]) * near, (matches[k, UP] + move[3]) * near
    dx, dy = slant - left * turned + 1e-9, rise - matches[k, UP] * turned
    parallax, ex, ey = math.sqrt(dx * dx + dy * dy), slant - matches[k, SLANT], rise - matches[k, RISE]
    dx, dy = dx / parallax, dy / parallax
    return ex * dx + ey * dy, ey * dx - ex * dy, parallax, dx, dy, near, slant, rise


@routine
def _weigh(system: np.ndarray, matches: np.ndarray, move: Step) -> float:
    """Returns the support. A guessed range leaves a match loose along its parallax, but not across it."""
    support, cos, sin = 0.0, math.cos(move[2]), math.sin(move[2])
    for k in range(len(matches)):
        along, across, parallax, dx, dy, near, slant, rise = off_by(matches, k, move, cos, sin)
        parallax = min(parallax, MOST_PARALLAX)
        tight = (NOISE + SMEAR * parallax) ** 2
        loose = tight + (max(matches[k, ERROR], LEAST_ERROR) * parallax) ** 2
        trust = 1 / (1 + (along * along / loose + across * across / tight) / 4)
        support += trust
        for off, x, y, noise in ((along, dx, dy, loose), (across, -dy, dx, tight)):
            if len(system):
                by_turn = x * (1 + slant * slant) + y * slant * rise
                slopes = (-near * (x * slant + y * rise), near * x, by_turn, near * y)
                accumulate(system, slopes, off, trust * trust / noise)
    return support


@helper
def _expect(system: np.ndarray, wanted: Step, move: Step, doubts: Step) -> None:
    for axis in range(4):
        system[axis, axis] += doubts[axis] ** -2
        system[axis, 4] += (wanted[axis] - move[axis]) * doubts[axis] ** -2


@helper
def _stepped(system: np.ndarray, move: Step) -> Step:
    step = solve(system)
    return move[0] + step[0], move[1] + step[1], move[2] + step[2], move[3] + step[3]


@routine
def _through(system: np.ndarray, matches: np.ndarray, number: int, start: Step, doubts: Step) -> Step:
    """The move that three of the matches tell. `number` picks them, and no two numbers pick alike."""
    system[:] = 0
    _expect(system, start, start, doubts)
    cos, sin = math.cos(start[2]), math.sin(start[2])
    for stride in (0.6180339887, 0.4142135624, 0.7320508076):
        k = int(number * stride % 1 * len(matches))
        ahead, left = matches[k, AHEAD] * cos - matches[k, LEFT] * sin, matches[k, AHEAD] * sin + matches[k, LEFT] * cos
        slant, rise, then = matches[k, SLANT], matches[k, RISE], ahead + start[0]
        weight = (NOISE * max(ahead, 0.3)) ** -2
        accumulate(system, (slant, -1.0, -slant * left - ahead, 0.0), slant * then - left - start[1], weight)
        accumulate(system, (rise, 0.0, -rise * left, -1.0), rise * then - matches[k, UP] - start[3], weight)
    return _stepped(system, start)


@kernel
def fit_travel(matches: np.ndarray, foretold: Step, doubts: Step, turns: np.ndarray, prices: Point) -> Travel:
    """`doubts` are of the move `foretold`. `turns` are the others that late or ignored controls would explain.

    One of those, and any other turn, must explain a share of the matches besides: these are the `prices`.
    """
    system, unused, loose = np.zeros((4, 5)), np.zeros((0, 5)), (LOOSE_PLACE, LOOSE_PLACE, doubts[2], doubts[3])
    start, move, most = foretold, foretold, _weigh(unused, matches, foretold)
    for number in range(1, TRIES + 1 if most < PLAIN * len(matches) > 2 else 0):
        other = number // 2 % (len(turns) + 1) if number % 2 == 0 else -1
        own = (foretold[0], foretold[1], turns[other], foretold[3]) if 0 <= other < len(turns) else foretold
        free = other == len(turns)
        tried = _through(system, matches, number, own, (loose[0], loose[1], LOOSE_TURN if free else loose[2], loose[3]))
        surprise = (
            math.hypot(
                tried[0] - foretold[0],
                tried[1] - foretold[1],
            )
            / LOOSE_PLACE
        )
        odd = min(abs(tried[2] - foretold[2]) / (3 * doubts[2]), 1.0) ** 2 * prices[int(free)]
        support = _weigh(unused, matches, tried) - SURPRISE_PRICE * surprise - odd * (len(matches) + TURN_PRICE)
        if support > most:
            start, move, most = (own[0], own[1], tried[2], own[3]) if free else own, tried, support
    for _ in range(4):
        system[:] = 0
        _weigh(system, matches, move)
        _expect(system, start, move, loose)
        move = _stepped(system, move)
    system[:] = 0
    support = _weigh(system, matches, move)
    _expect(system, move, move, (10.0, 10.0, loose[2], loose[3]))
    return Travel(move, system, support)
