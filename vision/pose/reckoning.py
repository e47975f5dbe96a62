"""The pose without depth. The controls foretell a free move better than sight measures it, and a bump not at all."""

import math
from typing import NamedTuple

import numpy as np

from ...contract.kernels import kernel
from ...contract.profile import Motion
from ...world.geometry import Point, inverse, placed
from ...world.squares import Step
from ..camera import Viewpoint
from . import scan as s
from .fitting import Guess
from .flow import match_corners
from .odometry import LOOSE_PLACE, Travel, fit_travel
from .parallax import rescale
from .picture import Before, Shot

OVERCONFIDENCE, OFF_SCALE, LEAST_NOISE = 6.0, 0.04, 0.003
"""By which a fit understates its variance; the share of a move that a guessed range puts it off by; and metres."""
JOLT, BUMPS, MORE_BUMPS = 2.0, 0.03, 0.5
"""Metres a second by which a bump changes the velocity; its chance between two looks; and that after another."""
WANDER, PARTWAY = 0.08, 1.2
"""Metres a second by which a free velocity strays; and its change for each that a bump shows, having come partway."""
WELL_SUPPORTED, FEW = 0.35, 5.0
"""The share of the corners that a fit should explain; and as many as chance may."""
CREDIBLE = 0.4
"""The share of the matches under which a fit is likely to be chance."""
TOUCHING, SLIDES, ROUGH, MEMORY = 2.0, 0.7, 0.4, 0.8
"""Metres within which a wall in view may be run into; the chance that it then stops the body; the share of what it
takes from a move that is in doubt; and the chance that what was run into at one look is still there at the next."""
LATE_KEYS, STEADY_YAW = 1.0, 0.1
"""The share of a change in velocity that late controls put in doubt; and of a turn's variance that adds up."""
OTHER_TURN = 0.03
"""Radians from which a turn needs a search of its own."""
Shots = tuple[Shot, Shot]
"""This one, and the last."""


class Turns(NamedTuple):
    """What else may have become of the turn that was sent."""

    yaws: list[float]
    """Those that late or ignored controls would leave."""
    late: float
    other: float
    """The shares of the matches that one of those, and any other turn, must explain besides."""


class Reckoner:
    """A Kalman filter on the velocity, which knows three kinds of step: free, along a known wall, and bumped."""

    def __init__(self, motion: Motion) -> None:
        self.push: Point = (0.0, 0.0)
        """Metres a second that the last step showed the foretold velocity to lack."""
        self.slack = self.yaw_variance = 0.0
        """The variances that it added to the place and to the yaw."""
        self._motion, self._velocity, self._variance, self._bumped = motion, (0.0, 0.0), 0.0, 0.0
        self._scan = np.zeros((0, s.SKEW + 1))

    def step(self, shots: Shots, scan: np.ndarray, eye: Viewpoint, guess: Guess, turns: Turns, span: float) -> Step:
        """The last shot was `span` seconds before, from `eye`. A guess with no doubt of its place is at rest."""
        foretold = (*placed(inverse(eye.placement), *guess.pose[:2]), guess.pose[2] - eye.yaw, guess.pose[3] - eye.z)
        (slide, slides), self._scan = self._hindered(foretold[:2], eye.yaw), scan
        places = [foretold[:2]] if not slides else [slide, foretold[:2]] if slides > 0.5 else [foretold[:2], slide]
        travel, matches = _sight(shots, eye, guess, [(*place, *foretold[2:]) for place in places], turns)
        if late := self._motion.input_lag / self._motion.tick_rate:  # a change of keys may not have come yet
            wanted = ((guess.pose[0] - eye.x) / span, (guess.pose[1] - eye.y) / span)
            self._variance += (LATE_KEYS * math.dist(wanted, self._velocity) * min(late / span, 1.0)) ** 2
        bumps = (BUMPS + MORE_BUMPS * self._bumped) * (guess.place > 0)
        chances = np.array([(1 - slides) * (1 - bumps), slides * (1 - bumps), bumps])
        ahead, left = self._weigh(travel, len(matches), np.array([foretold[:2], slide, places[0]]), chances, span)
        move = (ahead, left, *(travel.move if travel.support > FEW else foretold)[2:])
        self.push, self._velocity = (placed((0.0, 0.0, eye.yaw), *v) for v in (self.push, (ahead / span, left / span)))
        self.yaw_variance = STEADY_YAW / travel.system[2, 2]
        rescale(shots[0].scenery, matches, move)
        return (*placed(eye.placement, ahead, left), eye.yaw + move[2], eye.z + move[3])

    def _hindered(self, move: Point, yaw: float) -> tuple[Point, float]:
        """What is left of a move by a wall in view, or else by what was last run into; and the chance of that."""
        (x, y), chance = _rebuff(self._scan, move, self._motion.radius), SLIDES
        if not (x or y):
            (x, y), chance = placed((0.0, 0.0, -yaw), *self.push), MEMORY * self._bumped
            into = max(-(move[0] * x + move[1] * y) / (x * x + y * y + 1e-12), 0.0)
            x, y = x * into, y * into
        return (move[0] + x, move[1] + y), chance * (math.hypot(x, y) > 0.01)

    def _weigh(self, travel: Travel, matches: int, moves: np.ndarray, chances: np.ndarray, span: float) -> Point:
        """`moves` and `chances` are of each kind of step. A plain wall may show a move one way and not the other."""
        noises, axes = np.linalg.eigh(np.linalg.inv(travel.system[:, :4])[:2, :2])
        share = travel.support / max(matches, 1)
        noises = OVERCONFIDENCE * noises * (1 + (FEW / (travel.support + 1e-3)) ** 4 + (CREDIBLE / (share + 1e-3)) ** 4)
        noises += (OFF_SCALE * math.hypot(*travel.move[:2])) ** 2 + LEAST_NOISE**2
        surprises, slip = (travel.move[:2] - moves) @ axes, self._motion.move_slip * math.hypot(*moves[0])
        free = (self._variance + WANDER**2) * span**2 + slip**2
        variances = free + np.array([[0.0], [ROUGH * math.dist(moves[0], moves[1])], [JOLT * span]]) ** 2
        totals = variances + noises
        odds = chances * (1 + (surprises**2 / totals).sum(axis=1) / 6) ** -4 / np.sqrt(totals.prod(axis=1))
        odds, gains = odds / odds.sum(), variances / totals
        shifts, self._bumped = (moves - moves[0]) @ axes + gains * surprises, float(1 - odds[0])
        shift = odds @ shifts
        self.slack = float(odds @ (gains * noises + (shifts - shift) ** 2).mean(axis=1))
        self.push = tuple((axes @ (odds * (1.0, PARTWAY, PARTWAY) @ shifts) / span).tolist())
        self._variance = 0.7 * (self.slack + 0.15 * self._bumped * float(shift @ shift)) / span**2
        ahead, left = (axes @ shift + moves[0]).tolist()
        return ahead, left


def _sight(shots: Shots, eye: Viewpoint, guess: Guess, moves: list[Step], turns: Turns) -> tuple[Travel, np.ndarray]:
    """What was not foreseen may look too unlike what was. So it tries `moves`, other turns and a stop in turn."""
    (ahead, left, turn, up), others = moves[0], np.unique(turns.yaws) - eye.yaw
    late = [(ahead, left, other, up) for other in others.tolist() if abs(other - turn) > OTHER_TURN and turns.late < 1]
    doubts, before = (LOOSE_PLACE, LOOSE_PLACE, guess.yaw, 2 * guess.height + 1e-4), Before(shots[1].scenery, eye)
    fits = []
    for move in (moves[0], *late, *moves[1:], (0.0, 0.0, turn, 0.0)):
        pose = (*placed(eye.placement, *move[:2]), eye.yaw + move[2], eye.z + move[3])
        matches, sought = match_corners(*shots, before, pose)
        fits.append((travel := fit_travel(matches, moves[0], doubts, others, turns[1:]), matches))
        if travel.support > max(WELL_SUPPORTED * sought, 3 * FEW):
            break
    return max(fits, key=lambda fit: fit[0].support)


@kernel
def _rebuff(scan: np.ndarray, move: Point, radius: float) -> Point:
    """What the near walls of a scan would add to a move that runs into them."""
    x = y = 0.0
    near = struck = 0
    for k in range(len(scan)):
        if scan[k, s.SEGMENT] and scan[k, s.AHEAD] < TOUCHING:
            out_x, out_y, near = scan[k, s.NORMAL_X], scan[k, s.NORMAL_Y], near + 1
            room = max(-scan[k, s.AHEAD] * out_x - scan[k, s.LEFT] * out_y - radius, 0.0)
            past = -move[0] * out_x - move[1] * out_y - room
            beside = abs((scan[k, s.AHEAD] - move[0]) * out_y - (scan[k, s.LEFT] - move[1]) * out_x)
            if past > 0 and beside < 2 * radius:
                x, y, struck = x + past * out_x, y + past * out_y, struck + 1
    return (x / struck, y / struck) if struck > len(scan) // 10 else (0.0, 0.0)
