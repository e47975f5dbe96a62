"""From a wanted velocity and facing to the controls that a game has: sticks, or some of the keys."""

import itertools
import math

from ...contract.frame import clamp
from ...contract.profile import Motion
from ...world.geometry import placed

Vector = tuple[float, float]
LATE_GRIP = 0.5
ALIGNED = 50
"""A body that cannot strafe pushes on only while it faces within this many degrees of its way."""


def turn_towards(motion: Motion, error: float, most: float) -> float:
    """The turn that best closes `error` degrees, where a full one gives `most`."""
    turn = clamp(error / most) * ("turn" in motion.controls)
    return float(round(turn)) if "turn" in motion.keys else turn


def against_drift(heading: float, speed: float, velocity: Vector) -> float:
    """Where a body that cannot strafe must face, to move along a heading."""
    sideways = placed((0.0, 0.0, -math.radians(heading)), *velocity)[1]
    return heading - math.degrees(math.atan2(0.7 * sideways, max(speed, 3.0)))


def push(motion: Motion, wanted: Vector, velocity: Vector, yaw: float, elapsed: float, run: bool) -> Vector:
    """Forward and strafe, for a body that will face `yaw` degrees."""
    to_body, tops = (0.0, 0.0, -math.radians(yaw)), [motion.speed * (faster if run else 1) for faster in motion.run[:2]]
    if not {"forward", "strafe"} & set(motion.keys):
        # Push against the error in velocity, as hard as the time between frames allows.
        gain = max(0.7 * motion.lag / elapsed - 0.5, 0.0)
        forward, left = placed(to_body, *(w + gain * (w - v) for w, v in zip(wanted, velocity, strict=True)))
        scale = max(1.0, math.hypot(forward / tops[0], left / tops[1]))
        return forward / tops[0] / scale, left / tops[1] / scale
    grip, want, have = 1 - math.exp(-elapsed / motion.lag), placed(to_body, *wanted), placed(to_body, *velocity)
    forwards = (0.0, 1.0, -1.0)[: 1 if "forward" not in motion.controls else 3 if motion.reverse else 2]
    strafes = (0.0, 1.0, -1.0) if "strafe" in motion.controls else (0.0,)
    if len(strafes) == 1 and ALIGNED < abs(math.degrees(math.atan2(want[1], want[0]))) < 180 - ALIGNED:
        return 0.0, 0.0
    if motion.input_lag and motion.mouse:  # to close the gap in one frame, it would heed every error of the speed
        grip = max(grip, LATE_GRIP)

    def miss(keys: Vector) -> float:
        share = 1.0 if motion.summed else 1 / max(math.hypot(*keys), 1.0)
        return math.dist(want, [v + grip * (share * k * t - v) for k, v, t in zip(keys, have, tops, strict=True)])

    return min(itertools.product(forwards, strafes), key=miss)


def glide(motion: Motion, speed: float, key: float, seconds: float) -> float:
    """Metres covered along one axis, from `speed`, with its key held at -1, 0 or 1."""
    tick = 1 / motion.tick_rate
    decay = math.exp(-tick / motion.lag)
    fading = tick * decay * (1 - decay ** (seconds / tick)) / (1 - decay)
    return key * motion.speed * seconds + (speed - key * motion.speed) * fading
