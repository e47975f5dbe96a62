"""What the controls that were sent should have done. It only tells odometry where to start looking."""

import math

from ..contract.frame import Controls
from ..contract.profile import Motion
from .camera import Placement, placed

Velocity = tuple[float, float]


def predict(
    motion: Motion, pose: Placement, velocity: Velocity, held: int, controls: Controls, elapsed: float
) -> tuple[Placement, Velocity, int]:
    """`held` counts the ticks for which a turn has been held."""
    (x, y, yaw), (vx, vy), (forward, strafe, turn) = pose, velocity, motion.obeyed(controls)
    pace = motion.speed / (1.0 if "strafe" in motion.keys else max(math.hypot(forward, strafe), 1.0))
    ticks = min(max(round(elapsed * motion.tick_rate), 1), 30)
    tick = elapsed / ticks
    grip = 1 - math.exp(-tick / motion.lag)
    for _ in range(ticks):
        yaw, held = yaw + math.radians(turn * motion.rate_after(held)) * tick, held + 1 if turn else 0
        wanted = placed((0.0, 0.0, yaw), forward * pace, strafe * pace)
        vx, vy = vx + grip * (wanted[0] - vx), vy + grip * (wanted[1] - vy)
        x, y = x + vx * tick, y + vy * tick
    return (x, y, yaw), (vx, vy), held
