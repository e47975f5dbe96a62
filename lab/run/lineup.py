"""The bots of a run, seat by seat."""

from ...agent.beliefs.radio import Radio
from ...agent.bot import Bot
from ...agent.learning.brain import Brain
from ...agent.rulebook.sources import Fixed, Source
from ...agent.strategy.chooser import CHOOSERS
from ...agent.tactics.combat import Combat
from ...contract import Profile
from ...vision.detect.choice import Choice, is_cascade, open_finder
from .episode import Result
from .inputs import Inputs
from .settings import Settings
from .standing import next_level, save_level

SEAT_SEEDS = 1 << 32


class Lineup:
    """The first seat has the run's brain. The others start from copies of it, which are not kept."""

    def __init__(self, settings: Settings, profile: Profile, source: Source, brain: Brain, inputs: Inputs) -> None:
        self._settings, self._brain = settings, brain
        talking = (
            settings.cooperation and settings.team > 1,
            settings.opponent_cooperation and settings.united and settings.rivals > 1,
        )
        radios = [Radio(settings.loss) if on else None for on in talking]
        detector: Choice = settings.detector
        if not is_cascade(detector):
            detector = open_finder(detector, profile, settings.names, plays=True)
        self.bots = [
            Bot(
                profile,
                source if seat == 0 else _Following(source) if seat < settings.team else Fixed(inputs.opponent),
                brain if seat == 0 and settings.keeps_learning else brain.copy(),
                settings.seed + seat * SEAT_SEEDS,
                settings.frozen,
                radios[seat >= settings.team],
                settings.chooser if settings.chooser in CHOOSERS else "diagram",  # a file is in the brain by now
                settings.fading,
                inputs.combat if settings.person or seat < settings.team else Combat(limited=inputs.combat.limited),
                inputs.traces if seat < settings.team else None,
                detector if seat < settings.team else None,
            )
            for seat in range(settings.seats)
        ]

    def adapt(self, result: Result) -> None:
        """On the adaptive ladder, move the bots by how the person did, and remember where they are."""
        combat = self.bots[0].combat
        if self._settings.adaptive and result.ending != "stopped":
            result.stats["level"] = combat.level
            combat = combat._replace(level=next_level(combat.level, bool(result.success), len(combat.ladder)))
            for bot in self.bots:
                bot.combat = combat
            if self._settings.progress:
                save_level(self._settings.progress, combat.level)

    def next_episode(self, profile: Profile) -> None:
        for bot in self.bots:
            bot.profile = profile
            if not self._settings.keeps_learning:
                bot.forget(self._brain)


class _Following:
    """The rules of the first seat, edits included."""

    def __init__(self, leader: Source) -> None:
        self._leader, self.files = leader, leader.files

    def poll(self) -> bool:
        changed, self.files = self._leader.files is not self.files, self._leader.files
        return changed
