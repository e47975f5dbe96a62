"""Records where a player went, as the bot's own vision makes it out from that player's frames."""

import itertools
from pathlib import Path

from ...agent.bot import Bot
from ...agent.learning.traces import Trace, split
from ...contract import Frame, InputError
from ...contract.game import Game
from ...vision.perception import Perception
from ...world.levels import KnownLevel
from ...world.recognition import MIN_AGREE
from .episode import PERSON, Move, Result, Watcher


class Tracer(Watcher):
    """Makes a trace of each life, and adds it to `folder` if there is one."""

    def __init__(self, folder: Path | None, source: str) -> None:
        if folder and folder.exists() and not folder.is_dir():
            raise InputError(f"{folder}: name a folder for the traces")
        self._folder, self._source = folder, source
        self._eyes: Perception | None = None
        self._samples: list[tuple[float, float, float]] = []
        self.traces: list[Trace] = []

    def begin(self, number: int, name: str, game: Game, bot: Bot) -> None:
        self._bot = bot

    def tick(self, frame: Frame, move: Move) -> None:
        if self._bot.perception is not self._eyes:
            self._keep()
            self._eyes = self._bot.perception
        if move.by == PERSON and self._bot.percepts.health != 0:
            self._samples.append((frame.time, *self._bot.percepts.pose[:2]))

    def end(self, frame: Frame, result: Result) -> None:
        self._keep()

    def _keep(self) -> None:
        pieces, self._samples = split(self._samples), []
        if self._eyes and pieces and len(self._eyes.world.floors.patches) >= MIN_AGREE:
            self.traces.append(Trace(KnownLevel.of(self._eyes.world), pieces, self._source))
            if self._folder:
                self._folder.mkdir(parents=True, exist_ok=True)
                paths = (self._folder / f"trace-{number:04}.npz" for number in itertools.count())
                self.traces[-1].save(next(path for path in paths if not path.exists()))
