"""What turning on the spot tells: the field of view, the rate of turn, the status bar, and how late input shows."""

import math
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from ...contract import Controls, InputError
from .alignment import Aligner, Match
from .hands import Hands

SETTLE, PATIENCE, LEAST_EFFORT, MOST_EFFORT = 0.3, 1.2, 0.004, 2.0
"""Seconds: for a turn to show, as a rule and at most; and of full turn in one step."""
STEP, ALIKE, UNCHANGED = 22.0, 0.4, 8
"""Degrees to a step; the least likeness of two pictures of one scene; and a change of colour that is noise."""
FOVS, MOST_RATE, LASTING = np.arange(50.0, 135.0, 6.0), 35.0, 0.5


class Turning(NamedTuple):
    fov: float
    rate: float
    """Degrees for each second of full turn."""
    fixed: np.ndarray
    """Marks what stays as the view turns, above the status bar."""
    delay: float
    """Seconds from a control to the first frame that shows it."""
    frames_a_second: float


def measure_turning(hands: Hands) -> Turning:
    """The first steps round a circle give the field of view roughly. That the circle closes gives it exactly."""
    effort = _find_step(hands)
    pictures, spent = [hands.rest(SETTLE).color], 0.0

    def go_on(steps: int) -> None:
        nonlocal spent
        for _ in range(steps):
            spent += hands.turn(effort)
            pictures.append(_settled(hands, pictures[-1]))

    go_on(6)
    fixed = _fixed(pictures)
    fov = max(FOVS, key=lambda fov: sum(turn.likeness for turn in _turns(pictures[:5], fixed, fov)))
    step = np.median([turn.degrees for turn in _turns(pictures, fixed, fov)])
    go_on(min(round(360 / max(step, 1)), 60) - 6)
    fixed = _fixed(pictures)
    for _ in range(3):
        turns, aligner = _turns(pictures, fixed, fov), Aligner(fov, fixed)
        past = aligner.turn(aligner.pattern(pictures[0]), aligner.pattern(pictures[-1]), -0.55 * fov, 0.55 * fov)
        clear = [turn.degrees for turn in turns if turn.likeness > ALIKE]
        if past.likeness < ALIKE or len(clear) < len(turns) / 2:
            raise InputError(
                "a full turn did not lead back to the first view. Start where nothing attacks or moves the player,"
                " with the view level; and if the game was still loading, give --start more seconds"
            )
        usual = np.median(clear)
        seen = len(turns) * np.mean([angle for angle in clear if abs(angle - usual) < 0.4 * usual])
        fov = 2 * math.degrees(math.atan(math.tan(math.radians(fov / 2)) * ((360 + past.degrees) / seen) ** 1.15))
    return Turning(fov, (360 + past.degrees) / spent, fixed, _delay(hands, effort), _pace(hands))


def _find_step(hands: Hands) -> float:
    """The effort that turns by about `STEP`."""
    effort = LEAST_EFFORT
    while effort < MOST_EFFORT:
        before, spent = hands.rest(SETTLE).color, hands.turn(effort)
        after = _settled(hands, before)
        same = cv2.absdiff(before, after).max(axis=2) == 0
        aligner = Aligner(90, cv2.erode(same.astype(np.uint8), np.ones((5, 5))) > 0)
        turn = aligner.turn(aligner.pattern(before), aligner.pattern(after), -30, 30)
        if turn.likeness > ALIKE and turn.degrees < -5:
            raise InputError("the view turns the wrong way: a mouse that moves right must turn it to the right")
        if turn.likeness > ALIKE and turn.degrees > STEP / 3:
            return spent * STEP / turn.degrees
        effort = 2 * max(effort, spent)
    raise InputError(
        "the view does not turn. If the game is in a menu or still loading, give --start the seconds and keys that"
        " lead to play; if it takes no mouse, give --key turn_left=Left --key turn_right=Right"
    )


def _settled(hands: Hands, before: np.ndarray) -> np.ndarray:
    """The picture once it has changed and then stood, however slowly the game draws."""
    last, now, until = before, hands.rest(SETTLE).color, hands.frame.time + PATIENCE
    while hands.frame.time < until and _differs(last, now) >= 0.3 * max(_differs(before, now) - 0.03, 0):
        last, now = now, hands.rest(SETTLE / 2).color
    return now


def _fixed(pictures: list[np.ndarray]) -> np.ndarray:
    """A status bar's rows are cut off."""
    greys = np.array([cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) for picture in pictures])
    fixed = np.subtract(*np.percentile(greys, (90, 10), axis=0)) < 2
    bar = int(np.argmax(fixed.mean(axis=1)[::-1] < 0.85))
    rows = len(fixed) - bar * (len(fixed) / 30 < bar < len(fixed) / 3)
    # The light on a weapon changes as it turns, but its pattern stays.
    patterns = np.array(list(map(Aligner(90, np.zeros_like(fixed[:rows])).pattern, pictures)))
    kept, whole = (cv2.blur(power, (5, 5)) for power in (patterns.mean(axis=0) ** 2, (patterns**2).mean(axis=0)))
    lasting = cv2.resize(kept / (whole + 0.02), (fixed.shape[1], rows)) > LASTING
    lasting[: rows * 11 // 20] = False  # at the horizon, so does a wall's
    return (cv2.medianBlur(fixed[:rows].astype(np.uint8), 3) > 0) | lasting


def _turns(pictures: list[np.ndarray], fixed: np.ndarray, fov: float) -> list[Match]:
    aligner = Aligner(fov, fixed)
    patterns, usual = list(map(aligner.pattern, pictures)), STEP * fov / 90
    return [aligner.turn(*pair, 0.5 * usual, 1.8 * usual) for pair in pairwise(patterns)]


def _differs(one: np.ndarray, other: np.ndarray) -> float:
    return float((cv2.absdiff(one[::4, ::4], other[::4, ::4]).max(axis=2) > UNCHANGED).mean())


def _delay(hands: Hands, effort: float) -> float:
    delays, share = [], 1.0 if "turn" in hands.motion.keys else min(effort * hands.motion.tick_rate, 1.0)
    for _ in range(7):
        frames = [hands.rest(SETTLE), hands.step(Controls(turn=share)), *hands.hold(Controls(), SETTLE)[1:]]
        changes = [_differs(frames[0].color, frame.color) for frame in frames]
        first = int(np.argmax(np.greater(changes, changes[-1] / 2)))
        delays.append(frames[first].time - frames[0].time)
    return float(np.median(delays))


def _pace(hands: Hands) -> float:
    frames = hands.hold(Controls(turn=1), 1.5)
    fresh = sum(_differs(a.color, b.color) > 0.01 for a, b in pairwise(frames))
    return min(max(fresh, 1) / (frames[-1].time - frames[0].time), MOST_RATE)
