"""What the controls that were sent should have done. It only tells odometry where to start looking."""

import math

from ..contract.frame import Controls, clamp
from ..contract.profile import Motion
from .camera import Placement, placed

Velocity = tuple[float, float]


def predict(
    motion: Motion, pose: Placement, velocity: Velocity, controls: Controls, elapsed: float
) -> tuple[Placement, Velocity]:
    (x, y, yaw), (vx, vy) = pose, velocity
    forward, strafe, turn = (
        clamp(getattr(controls, name)) * (name in motion.controls) for name in ("forward", "strafe", "turn")
    )
    pace = motion.speed / max(math.hypot(forward, strafe), 1.0)
    ticks = min(max(round(elapsed * motion.tick_rate), 1), 30)
    tick = elapsed / ticks
    grip = 1 - math.exp(-tick / motion.lag)
    for _ in range(ticks):
        yaw += math.radians(turn * motion.turn_rate) * tick
        wanted = placed((0.0, 0.0, yaw), forward * pace, strafe * pace)
        vx, vy = vx + grip * (wanted[0] - vx), vy + grip * (wanted[1] - vy)
        x, y = x + vx * tick, y + vy * tick
    return (x, y, yaw), (vx, vy)
