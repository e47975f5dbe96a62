"""What a run is: a venue, its sides, and the bot's mind. Saved with the run's results."""

from pathlib import Path

from ... import games
from ...agent.learning.brain import Brain
from ...agent.strategy.chooser import prepare_chooser
from ...agent.tactics.combat import ADAPTIVE
from ...contract import InputError
from .sides import Sides


class Settings(Sides):
    rules: str | None = None
    brain: Path | None = None
    frozen: bool = False
    independent: bool = False
    plugins: tuple[Path, ...] = ()
    chooser: str = "matrix"
    fading: float = 1.0
    combat: str = "scripted"
    progress: Path | None = None
    """Where a person's level on the adaptive ladder is kept."""
    traces: Path | None = None

    @property
    def rule_set(self) -> str:
        return self.rules or games.adapter(self.game).rules_for(self.map_spec, self.mode)

    @property
    def keeps_learning(self) -> bool:
        return not (self.frozen or self.independent)

    @property
    def adaptive(self) -> bool:
        return self.combat.lower().endswith(f":{ADAPTIVE}")

    def starting_brain(self) -> Brain:
        if self.brain and not self.brain.exists() and not self.keeps_learning:
            raise InputError(f"{self.brain}: no such brain, and --frozen or --independent would never write one")
        brain = Brain.load(self.brain) if self.brain and self.brain.exists() else Brain()
        if self.chooser != "matrix":
            prepare_chooser(self.chooser, brain, self.own_profile())
        return brain
