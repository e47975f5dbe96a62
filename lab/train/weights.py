"""Trains a rule set's weights on many workers at once."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ...agent.bot import Bot
from ...agent.learning.brain import Brain
from ...agent.learning.evidence import Run
from ...agent.learning.matrix import WeightMatrix
from ...agent.rulebook.sources import Files, Fixed
from ...contract.game import Game
from ..parallel import Pool
from ..run.episode import Result, Watcher
from ..run.inputs import Inputs
from ..run.runner import run
from ..run.settings import Settings

ROUND, FIRST_MAP = 8, 1_000_000


class Experience(NamedTuple):
    result: Result
    runs: list[Run]
    priorities: dict[str, float]
    versions: dict[str, str]
    loland: bool


def training_maps(game: str, mode: str, count: int) -> str | None:
    """Generated maps that no figure is measured on, where the game has any."""
    family = "horde" if mode == "survive" else "gen"
    return f"{family}:{FIRST_MAP}..{FIRST_MAP + count - 1}" if game == "arena" and mode != "defend" else None


def train(settings: Settings, files: Files, brain: Brain, pool: Pool, size: int = ROUND) -> Iterator[list[Result]]:
    """Teaches `brain`, and yields each round's results once it has.

    The `size` episodes of a round all start from the same weights, and their runs are then learned in the episodes'
    order. So the number of workers makes no difference. Levels are not remembered.
    """
    inputs, change = Inputs.gather(settings), {"episodes": 1, "independent": True, "brain": None}
    jobs = [
        settings.model_copy(update={**change, "map": name, "seed": settings.seed + number})
        for number, name in enumerate(settings.schedule())
    ]
    for first in range(0, len(jobs), size):
        work = partial(_play, files, brain.without("levels"), inputs)
        gained = list(pool.map(work, jobs[first : first + size]))
        for experience in gained:
            _merge(brain.matrix, experience)
        brain.episodes += len(gained)
        yield [experience.result for experience in gained]


def _merge(matrix: WeightMatrix, experience: Experience) -> None:
    matrix.priorities |= experience.priorities
    matrix.loland = experience.loland
    for plan, version in experience.versions.items():
        matrix.revise(plan, version)
    for graded in experience.runs:
        matrix.learn(graded)


class _Pupil(Watcher):
    def begin(self, number: int, name: str, game: Game, bot: Bot) -> None:
        self.bot = bot


def _play(files: Files, brain: Brain, inputs: Inputs, settings: Settings) -> Experience:
    [result] = run(settings, Fixed(files), brain, watchers=[pupil := _Pupil()], inputs=inputs)
    matrix = pupil.bot.brain.matrix
    return Experience(result, pupil.bot.runs, matrix.priorities, matrix.versions, matrix.loland)
