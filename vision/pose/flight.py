"""Whether the body is in the air. There it keeps its speed whatever keys are held, and may see nothing but sky."""

from ...contract.profile import Motion

LEAVING, FALLING, LANDING = 4.5, -4.5, 4.0
"""Metres a second: up and down, that mean flight away from the mapped floor; and that a landing takes away."""
HELD_UP, TRUST, SMOOTHING = 1.0, 0.4, 0.2
"""Metres a second by which a borne body outdoes a fall; and the shares of a climb, and of that, believed at once."""


class Flight:
    def __init__(self, motion: Motion) -> None:
        self._gravity, self._lift = motion.gravity, 0.0
        self.airborne, self.climb = False, 0.0

    def follow(self, climb: float | None, grounded: bool, elapsed: float) -> None:
        """`climb` is None if nothing was seen. A `grounded` body is at the height of a floor on the map."""
        foretold = self.climb - self._gravity * elapsed * self.airborne
        if climb is None:
            self.climb = foretold * self.airborne
            return
        self._lift = (self._lift + SMOOTHING * (min(climb - foretold, 2 * HELD_UP) - self._lift)) * self.airborne
        landed = self._lift > HELD_UP or (foretold < 0 and (grounded or climb > foretold + LANDING))
        if self.airborne and not landed:
            self.climb = foretold + TRUST * (climb - foretold)
        else:
            self.airborne, self.climb = not (grounded or FALLING <= climb <= LEAVING), climb
