"""Whether a frame follows from the last. If not, a blast hides the view, or the body is somewhere else."""

import math
from typing import NamedTuple

from ...contract.profile import View
from ..camera import Viewpoint
from .fitting import Fit
from .picture import Before, Overlap, Shot, likeness

OFF_PLANES = 0.6
"""The share of a frame's planes that the last one shows too, under which they are of two places."""
WELL_SHOWN = 120
"""Points of a view, which no turn loses to the sky or regains in one frame."""
UNSURE_SECONDS, BLIND_SECONDS = 0.3, 1.5
"""For which a view may fit nothing, since a blast may only hide it; and may show nothing, before the place is lost."""
PLAINLY, FIRST_AID = 0.8, 25
"""The share of its depths in which a frame agrees with the last, as a rule; and the most health that is common."""


class Pair(NamedTuple):
    """A frame, as it has been laid on the last that fitted."""

    shot: Shot
    last: Shot
    eye: Viewpoint
    """Of the last."""
    fit: Fit
    shared: Overlap

    @property
    def likeness(self) -> float:
        before = Before(self.last.scenery, self.eye)
        return likeness(self.shot.points[-1], self.last.pictures[-1], before, self.fit.pose)


class Continuity:
    def __init__(self, view: View) -> None:
        self._tilts, self._fog = view.tilts, view.fog
        self.unsure = self.lost = False
        """Whether this frame has nothing in common with the last that fitted; and whether that is for good."""
        self.blinded = False
        """Whether the last frame showed next to nothing."""
        self.broke_at = -math.inf
        """When a frame last failed to follow plainly from the one before."""
        self.blind_for = self._unsure_for = 0.0
        self._health: int | None = None
        self._healed = self._shown = 0

    @property
    def sparse(self) -> bool:
        """Whether the view is mostly sky, and may soon hold nothing to go by."""
        return 0 < self._shown < WELL_SHOWN

    def note_health(self, health: int | None) -> bool:
        """Returns whether it has fallen."""
        self._healed = max((health or 0) - (self._health or health or 0), self._healed * self.unsure)
        hurt, self._health = health is not None and health < (self._health or 0), health
        return hurt

    def reassure(self) -> None:
        self.unsure, self.lost, self._unsure_for = False, False, 0.0

    def judge(self, pair: Pair, time: float, elapsed: float, *, moving: bool, by_a_pad: bool, arriving: bool) -> None:
        """A body that is `arriving` has just been carried off, and the fog has yet to clear."""
        fit, shared = pair.fit, pair.shared
        strange, blind_for = fit.on_walls < 0.3, self.blind_for
        self.blind_for = blind_for + elapsed * moving if shared.shown < 12 else 0.0
        agreement = shared.agreeing / shared.compared if shared.compared >= 20 else float(not self.unsure)
        self.broke_at = self.broke_at if shared.compared >= 20 and agreement > PLAINLY else time
        self.unsure = (fit.on_walls < 0.7 and agreement < 0.4) if self.unsure else (strange and agreement < 0.2)
        if by_a_pad and not (self._fog or self._tilts):  # one corner can have the shape of another
            self.unsure |= agreement < 0.4 or (fit.on_walls < 0.9 and pair.likeness < 0.35)
        elif agreement < 0.5 and fit.on_walls < 0.5:
            self.unsure |= pair.likeness < 0.15
        emerged = self._tilts and 0 < blind_for < UNSURE_SECONDS and min(shared.shown, self._shown) > WELL_SHOWN
        self._shown = shared.shown or self._shown  # a teleporter may blank a few frames
        self.unsure |= fit.on_planes < OFF_PLANES or emerged
        if self._healed > FIRST_AID and self._health == 100:  # one corridor is much like another
            self.unsure |= shared.compared < 20 or (agreement < PLAINLY and pair.likeness < 0.35)
        if self._fog and not self._healed and pair.shot.too_near and pair.last.too_near:
            self.unsure = False  # a teleport would show fog, and a new life more health
        self.unsure &= not arriving
        self._unsure_for = self._unsure_for + elapsed if self.unsure else 0.0
        self.lost = self._unsure_for > UNSURE_SECONDS or (self.unsure and shared.intruding > 0.3 * shared.compared)
        if emerged or (strange and blind_for > BLIND_SECONDS and not self.blind_for):
            self.unsure = self.lost = True
        self.blinded = blind_for > UNSURE_SECONDS * self._tilts
