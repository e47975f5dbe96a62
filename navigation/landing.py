"""Which way to push in the air, so as to come down on floor that is known and harmless."""

import math

from ..contract.kernels import helper, kernel
from ..world import floors as f
from ..world.floors import Columns
from ..world.geometry import Spot

TICK, TICKS, WAYS = 0.03, 110, 12


@helper
def _outcome(columns: Columns, spot: Spot, velocity: Spot, push: Spot, gravity: float) -> float:
    """The room where it lands: less in water, and below 0 on harm or nowhere. `push` is a direction, and a speed."""
    (x, y, z), (vx, vy, vz) = spot, velocity
    for _ in range(TICKS):
        gain = min(max(push[2] - vx * push[0] - vy * push[1], 0.0), push[2] * TICK)
        vx, vy, vz = vx + gain * push[0], vy + gain * push[1], vz - gravity * TICK
        if f.probe(columns, f.cell_at(columns, x + vx * TICK, y + vy * TICK), z) == f.BLOCKED:
            vx = vy = 0.0
        x, y, z = x + vx * TICK, y + vy * TICK, z + vz * TICK
        cell = f.cell_at(columns, x, y)
        slot = f.nearest_floor(columns, cell, z + 0.2, 0.25 - vz * TICK / 2) if vz < 0 else f.UNKNOWN
        if slot >= 0:
            floor = columns.floors[cell, slot]
            return -0.5 if 0 < floor[f.HARM] < f.PAD else 0.1 if floor[f.WET] > 0 else f.room_at(columns, cell, slot)
    return -0.4


@kernel
def steer_down(columns: Columns, spot: Spot, velocity: Spot, speed: float, gravity: float) -> tuple[float, float]:
    """Radians to push towards, or NaN if no push is better; and the room that it would land in."""
    best, most = math.nan, _outcome(columns, spot, velocity, (0.0, 0.0, 0.0), gravity) + 0.25
    for way in range(WAYS if most < 0.9 else 0):
        angle = math.atan2(velocity[1], velocity[0]) + math.tau * way / WAYS
        for share in (0.5, 0.9):
            room = _outcome(columns, spot, velocity, (math.cos(angle), math.sin(angle), share * speed), gravity)
            best, most = (angle, room) if room > most else (best, most)
    return best, most
