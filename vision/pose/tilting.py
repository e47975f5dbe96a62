"""Follows the pitch. An exact mouse tells it, unless the view proves it wrong: any one slope can pass for level."""

import math
from itertools import accumulate

from ...contract import Controls
from ...contract.profile import Motion
from ..camera import Tilt
from ..observation import Observation
from .corners import Move
from .motion import Backlog, looked
from .tilt import find_tilt

EXACT = 0.01
"""The slip of a mouse that is as good as exact."""
MAX_PITCH, SETTLING = 85.0, 3.0
"""Degrees; and degrees a second at which the aim's pitch follows the view's. A hit jolts the view, but not the aim."""
JOLT_SECONDS, PROOF, ALIKE = 0.6, 4, 0.1
"""For which a hit shows; the checks that prove a tilt; and degrees within which sight bears the mouse out."""


class Tilting:
    def __init__(self, motion: Motion, backlog: Backlog) -> None:
        self._motion, self._backlog = motion, backlog
        self.pitch = 0.0
        """Degrees that the aim is raised."""
        self.jolt = (0.0, 0.0)
        """Degrees by which the view is raised above the aim, and rolled so that its left side is higher."""
        self._health: int | None = None
        self._hit_at, self._begun = -math.inf, False

    def follow(self, seen: Observation, sent: Controls | None, elapsed: float, move: Move | None, unsure: bool) -> Tilt:
        """With no controls `sent`, corners may tell the `move`. An `unsure` body may have been carried off."""
        motion, begun, self._begun = self._motion, self._begun, True
        aim = self.pitch + looked(motion, sent, elapsed) if sent else 0.8 * self.pitch
        aim = max(min(math.degrees(move.pitch) if move else aim, MAX_PITCH), -MAX_PITCH)
        waiting = [looked(motion, controls, elapsed) for controls in self._backlog.waiting]
        due, exact = aim - sum(waiting), sent is not None and motion.turn_slip <= EXACT
        centre, doubt = due, 0.03 if move else 0.25 if begun else 1.0
        if sent and exact and begun and not unsure:
            span = sum(map(abs, (looked(motion, sent, elapsed), *waiting)))
            centre, doubt = due + 0.8 * self.jolt[0], 0.03 + math.radians(span)
        pitch, roll, checks = find_tilt(seen.scenery, math.radians(centre), doubt, True)
        jolted, proven = self._is_jolted(seen), checks >= PROOF or not exact
        if not (proven or (jolted and not unsure)):
            pitch, roll = math.radians(self._as_told(seen, aim, due, elapsed)), 0.0
        off = math.degrees(pitch) - due
        self.jolt = (off, math.degrees(roll))
        most = SETTLING * elapsed if begun and sent and not unsure and abs(off) < 25 else math.inf
        self.pitch = aim + max(min(off, most), -most) * proven
        return math.cos(pitch), math.sin(pitch), math.cos(roll), math.sin(roll)

    def _as_told(self, seen: Observation, aim: float, due: float, elapsed: float) -> float:
        """Sight may only say how late the mouse is."""
        looks = (looked(self._motion, sent, elapsed) for sent in self._backlog.latest)
        options = [aim - owed for owed in accumulate(looks, initial=0.0)]
        doubt = 0.01 + math.radians(max(options) - min(options))
        pitch = math.degrees(find_tilt(seen.scenery, math.radians(due), doubt, False)[0])
        return pitch if any(abs(pitch - option) < ALIKE for option in options) else due

    def _is_jolted(self, seen: Observation) -> bool:
        """Health over 100 ebbs by itself."""
        health, had = seen.hud.numbers.get("health"), self._health
        if health is not None:
            self._health = health
            self._hit_at = seen.time if had and health < had - (had > 100) else self._hit_at
        return seen.time < self._hit_at + JOLT_SECONDS
