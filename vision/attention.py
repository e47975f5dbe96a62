"""How much of each frame is looked at.

A close look runs the sight model and is mapped. A glance serves to find the pose. In a blink only the HUD is read.
"""

import math
from typing import NamedTuple

import numpy as np

from ..contract import Profile
from ..contract.kernels import kernel

LOOK_SECONDS, LOOK_METRES = 0.08, 0.6
"""Between two close looks pass at least so many seconds, and the time that so many metres take at top speed."""
ALERT_SECONDS, CALM_SECONDS, TURNED = 0.11, 0.16, math.radians(15)
"""The same where it takes the sight model to find things: with an enemy in view, or after such a turn; and if not."""
BLINK_SECONDS = 0.05
"""For which the last view may stand."""
CHANGED, CROWDED = 0.4, 0.04
"""Shares of the view, from which a close look is due at once: at a new depth; and filled by things."""


class Outlook(NamedTuple):
    """What is expected of a frame before it is seen."""

    yaw: float = 0.0
    foreseen: bool = False
    """Whether the controls can be trusted to tell where it was drawn from."""


UNFORESEEN = Outlook()


class Attention:
    def __init__(self, profile: Profile) -> None:
        self._profile, self._dear = profile, profile.view.outlined and profile.depth
        self.period = max(ALERT_SECONDS if self._dear else LOOK_SECONDS, LOOK_METRES / profile.motion.top_speed)
        self.crowded = self._alert = False
        self._looked = (-math.inf, 0.0, np.zeros(0, np.float32))
        """The time, the yaw and a sample of the depths."""

    def may_blink(self, elapsed: float, outlook: Outlook) -> bool:
        """Without depth a glance tells nothing, so it blinks between looks, unless only sight tells of a turn."""
        wished = not self._profile.depth or (self._dear and outlook.foreseen)
        return wished and 0 < elapsed < BLINK_SECONDS and not self._profile.motion.input_lag

    def look_due(self, time: float, depth: np.ndarray, outlook: Outlook) -> bool:
        (then, yaw, before), sample = self._looked, depth[::16, ::16].copy()
        calm = self._dear and not self._alert and abs(outlook.yaw - yaw) < TURNED
        soon = 0 < time - then < (CALM_SECONDS if calm else self.period) and not self.crowded
        if soon and sample.shape == before.shape and _changed(sample, before) < CHANGED:
            return False
        self._looked = (time, outlook.yaw, sample)
        return True

    def note(self, filled: float, danger: bool) -> None:
        """The share of the view that things have `filled`."""
        self.crowded, self._alert = self._profile.view.outlined and filled > CROWDED, danger


@kernel
def _changed(depths: np.ndarray, before: np.ndarray) -> float:
    count = 0
    for v in range(len(depths)):
        for u in range(depths.shape[1]):
            count += abs(depths[v, u] - before[v, u]) > 0.3 * before[v, u] + 0.3
    return count / depths.size
