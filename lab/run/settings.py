"""What a run is: a venue, its sides, and the bot's mind. Saved with the run's results."""

from pathlib import Path

from pydantic import Field

from ... import games
from ...agent.learning.brain import NONE, Brain
from ...agent.rulebook.sources import find
from ...agent.strategy.chooser import prepare_chooser
from ...agent.tactics.combat import ADAPTIVE
from ...contract import InputError
from .sides import Sides


def for_combat(rules: str, combat: str) -> str:
    """The deathmatch set has ways to fight of its own, which would leave a fighter that is asked for unused."""
    return "spar" if rules == "deathmatch" and combat != "scripted" else rules


class Settings(Sides):
    rules: str | None = None
    brain: Path | None = None
    without: str | None = None
    """The part of the starting brain that is left out."""
    frozen: bool = False
    independent: bool = False
    plugins: tuple[Path, ...] = ()
    chooser: str = "matrix"
    fading: float = 1.0
    combat: str = "scripted"
    progress: Path | None = None
    """Where a person's level on the adaptive ladder is kept."""
    traces: Path | None = None
    detector: str | None = None
    names: dict[str, str] = Field(default_factory=dict)
    """What a detector's classes are."""

    @property
    def rule_set(self) -> str:
        return self.rules or for_combat(games.adapter(self.game).rules_for(self.map_spec, self.mode), self.combat)

    @property
    def keeps_learning(self) -> bool:
        return not (self.frozen or self.independent)

    @property
    def adaptive(self) -> bool:
        return self.combat.lower().endswith(f":{ADAPTIVE}")

    @property
    def brain_file(self) -> Path | None:
        return None if str(self.brain) == NONE else self.brain

    def starting_brain(self) -> Brain:
        file = self.brain_file
        if file and not file.exists() and not self.keeps_learning:
            raise InputError(f"{file}: no such brain, and --frozen or --independent would never write one")
        if file and file.exists() and self.without and self.keeps_learning:
            raise InputError(
                f"{file}: saving it would lose its {self.without}; add --frozen or --independent,"
                f" or make a copy with `framebot brain {file} --without {self.without} --out NEW`"
            )
        brain = Brain.to_start(self.brain, find(self.rule_set))
        brain = brain.without(self.without) if self.without else brain
        if self.chooser != "matrix":
            prepare_chooser(self.chooser, brain, self.own_profile())
        return brain
