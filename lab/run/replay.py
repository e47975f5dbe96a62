"""Plays a recording again. The game gets the recorded controls; the bot thinks along, and is checked against them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ... import maps
from ...agent.beliefs.placed_traces import TraceLibrary
from ...agent.bot import Bot
from ...agent.learning.brain import Brain
from ...agent.learning.traces import load_traces
from ...agent.rulebook.sources import Folder
from ...agent.tactics.combat import Combat
from ...contract import Controls, Frame, InputError
from ...contract.errors import GameLost
from ...contract.game import Game
from .episode import LOST, MISSED, PERSON, Move, Pilot, Result, Watcher
from .inputs import Inputs
from .recording import BRAIN, Recording, Tick
from .runner import run


class Replay(Pilot, Watcher):
    """Also the bot's source of rules, so that live edits come at the ticks they came at."""

    def __init__(self, recording: Recording) -> None:
        self.recording, manifest = recording, recording.manifest
        self.settings = manifest.settings.model_copy(
            update={"brain": None, "progress": None, "detector": None, "episodes": len(manifest.episodes)}
        )
        self.files = Folder(recording.folder / "rules").files
        self.departure: str | None = None
        """Where this release's bot first chose otherwise than the recorded one."""
        self._edited = False
        try:
            self._levels = {name: maps.parse(text, name) for name, text in manifest.maps.items()}
        except maps.MapError as error:
            raise InputError(f"{recording.folder / 'run.json'}: {error}") from error

    def obstacle(self) -> str | None:
        """Why the run cannot be simulated again, if it cannot."""
        if self.settings.command or self.settings.game.lower().endswith(".py"):
            return "a recording never runs a program or a Python file that it names"
        name, recorded = self.settings.schedule()[0], self.recording.manifest.game_version
        try:
            with self.settings.open_game(self._levels.get(name, name)) as game:
                version, realtime = game.version, game.realtime
        except (InputError, GameLost) as error:
            return str(error)
        if realtime:
            return "a game in real time never plays out the same way twice"
        if version == recorded:
            return None
        return (
            f"it was recorded on version {recorded} of the game, and this is version {version},"
            " where the same controls play out differently"
        )

    def results(self, watchers: Sequence[Watcher] = ()) -> Iterator[Result]:
        brain = Brain.load(self.recording.folder / BRAIN)
        opponent, model, followed = (self.recording.folder / name for name in ("opponent", "combat.json", "followed"))
        combat = Combat.read(model) if model.exists() else Combat(limited=self.settings.combat.lower() == "limited")
        combat = combat._replace(level=min(max(self.recording.manifest.level, 1), max(len(combat.ladder), 1)))
        traces = TraceLibrary(load_traces(followed)) if followed.is_dir() else None
        inputs = Inputs(self._levels, Folder(opponent).files if opponent.is_dir() else {}, {}, combat, traces)
        return run(self.settings, self, brain, self, [self, *watchers], inputs)

    def matches(self, results: Sequence[Result]) -> bool:
        """Whether the game played out as recorded."""
        return all(
            replace(new, plans=old.plans, recognised=old.recognised, stats=old.stats) == old
            or (old.ending == LOST and new.digest == old.digest)
            for new, old in zip(results, self.recording.manifest.episodes, strict=False)
        )

    def poll(self) -> bool:
        edited, self._edited = self._edited, False
        return edited

    def begin(self, number: int, name: str, game: Game, bot: Bot) -> None:
        self._number, self._ticks = number, self.recording.ticks(number)
        self._next = next(self._ticks, Tick())

    def move(self, bot: Bot, frame: Frame) -> Move:
        tick, self._next = self._next, next(self._ticks, Tick())
        if tick.controls is None:
            self.stopping = True
            return Move(Controls())
        if self._next.controls is None and self.recording.manifest.episodes[self._number].ending in ("stopped", LOST):
            self.stopping = True
        recorded = Controls(*tick.controls)
        if tick.rules is not None:
            self.files, self._edited = tick.rules, True
        if tick.by != MISSED and bot.act(frame, recorded if tick.by == PERSON or self.departure else None) != recorded:
            self.departure = f"episode {self._number + 1}, {frame.time:.2f} s"
        return Move(recorded, tick.by, [Controls(*values) for values in tick.others])
