"""How one plan's runs have gone in one situation."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

OVERHEAD = 1.0
"""Seconds added to every run, so that taking no time at all is no way to win."""
LEAST_PRIORITY = 0.2
HOLLOW_RUNS, HOLLOW_SHARE = 3.5, 0.75
DRIFT, ALARM, OUTLIER = 0.6, 6.0, 2.2
"""Page's test for a change, in standard deviations: what each run is let off, the sum that tells, and a run's most."""
SETTLED = 6.0
"""Runs from which a cell can be surprised."""


class Run(NamedTuple):
    situation: str
    plan: str
    grade: float
    seconds: float = 0.0
    idle: bool = False
    """Whether nothing that the bot can see has changed by it."""
    rivals: tuple[str, ...] = ()


@dataclass
class Cell:
    success: int = 0
    neutral: int = 0
    failure: int = 0
    """These three count every run. The sums below fade."""
    mass: float = 0.0
    grades: float = 0.0
    squares: float = 0.0
    costs: float = 0.0
    wins: float = 0.0
    idle_wins: float = 0.0
    above: float = 0.0
    below: float = 0.0
    """How far the latest grades have strayed from the mean, each way."""
    rivals: list[str] = field(default_factory=list)
    """The plans that it has been drawn against here."""

    @property
    def runs(self) -> int:
        return self.success + self.neutral + self.failure

    @property
    def grade(self) -> float:
        return self.grades / self.mass if self.mass else 0.0

    @property
    def worth(self) -> float:
        """Grade a second."""
        return self.grades / self.costs if self.costs else 0.0

    @property
    def scatter(self) -> float:
        """The sum of squared differences from the mean grade."""
        return max(self.squares - self.grades * self.grade, 0.0)

    @property
    def hollow(self) -> bool:
        """Whether it says that it succeeds while nothing happens."""
        return self.wins >= HOLLOW_RUNS and self.idle_wins >= HOLLOW_SHARE * self.wins

    def count(self, grade: float) -> None:
        self.success, self.failure = self.success + (grade > 0), self.failure + (grade < 0)
        self.neutral += grade == 0

    def add(self, run: Run, priority: float) -> None:
        """A plan of twice the priority may take twice as long."""
        self.mass, self.grades, self.squares = self.mass + 1, self.grades + run.grade, self.squares + run.grade**2
        self.costs += OVERHEAD + run.seconds / max(priority, LEAST_PRIORITY)
        self.wins, self.idle_wins = self.wins + (run.grade > 0), self.idle_wins + (run.grade > 0 and run.idle)

    def surprised(self, grade: float) -> bool:
        """Whether, with this one, the latest grades are no longer like the earlier."""
        if self.mass < SETTLED:
            return False
        spread = math.sqrt((self.scatter + 0.25 * self.squares / self.mass) / self.mass + 0.05**2)
        stray = min(max((grade - self.grade) / spread, -OUTLIER), OUTLIER)
        self.above, self.below = max(self.above + stray - DRIFT, 0.0), max(self.below - stray - DRIFT, 0.0)
        return max(self.above, self.below) > ALARM

    def fade(self, share: float) -> None:
        self.mass, self.grades, self.squares = self.mass * share, self.grades * share, self.squares * share
        self.costs, self.wins, self.idle_wins = self.costs * share, self.wins * share, self.idle_wins * share

    def doubt(self, runs: float) -> None:
        """Let all that is known count for no more than so many runs."""
        self.fade(min(runs / self.mass, 1.0) if self.mass else 1.0)
        self.above = self.below = 0.0
