"""How many of the turns that were sent a frame shows, in a game that takes them late. It needs depth."""

import math

import numpy as np

from ...contract.kernels import kernel
from ...world.squares import Step
from ..camera import Tilt, unproject
from ..observation import Scenery
from .picture import Before, Shot, misfit, relative, seen_then

HABIT, SHADES, SKY = 0.025, 0.25, 1000.0
"""By which another lag must fit better than the last; how much the picture's shades count; and metres to the void."""


def likeliest(poses: list[Step], shot: Shot, last: Shot, before: Before) -> Step:
    """The first of the `poses` is as late as the last frame was."""
    if len(poses) == 1:
        return poses[0]
    costs = [
        _discord(shot.scenery, shot.tilt, before, pose)
        + SHADES * misfit(shot.points[-1], last.pictures[-1], before, pose)
        for pose in poses
    ]
    return poses[0 if costs[0] < min(costs) + HABIT else int(np.argmin(costs))]


@kernel
def _discord(scenery: Scenery, tilt: Tilt, before: Before, pose: Step) -> float:
    """The share of the view that the last frame showed at another depth. The outline of the sky counts too."""
    depth, last, move, compared, odd = scenery.depth, before.scenery.depth, relative(before.eye, pose), 4.0, 1.0
    for v in range(len(depth) // 40, len(depth), len(depth) // 20):
        for u in range(v % 7, depth.shape[1], max(depth.shape[1] // 24, 1)):
            if not scenery.is_thing[scenery.owner[v, u]]:
                ahead, left, up = unproject(scenery.camera, tilt, u, v, depth[v, u] if depth[v, u] > 0 else SKY)
                column, row, z, seen = seen_then(before, move, ahead, left, up)
                if seen > 0:
                    compared, odd = compared + 1, odd + min(math.fabs(seen - z) / (0.3 + 0.06 * z), 1.0)
                elif z > 0.1 and 0 <= column < last.shape[1] - 1 and 0 <= row < len(last) - 1:
                    void = not last[int(row + 0.5), int(column + 0.5)] > 0
                    compared, odd = compared + void, odd + (void and depth[v, u] > 0)
    return odd / compared
