"""Two rule sets or brains on the same maps and seeds."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ...agent.bot import Bot
from ...agent.learning.brain import NONE
from ...agent.rulebook.sources import STRAY, Files, Fixed, Folder
from ...contract import InputError
from ...contract.errors import cause, unknown
from ...games.arena.tuning import MODES
from ..parallel import Pool
from ..report.statistics import difference, estimate
from ..run.episode import Result
from ..run.runner import run_apart
from ..run.settings import Settings

DEFAULT_MAPS = "gen:100..129"
OWN = (
    "rules",
    "brain",
    "without",
    "frozen",
    "chooser",
    "fading",
    "combat",
    "detector",
    "depth",
    "profile",
    "traces",
    "cooperation",
)
"""What may differ between the sides: all that is the bot's, and nothing of the game's."""


def side(name: str, options: Sequence[str], settings: Settings) -> Settings:
    """A file, or `none`, is a brain, played frozen. Anything else is a rule set, which learns within each episode."""
    is_brain = Path(name).is_file() or name == NONE
    change: dict[str, Any] = {"brain": Path(name), "frozen": True} if is_brain else {"rules": name}
    for option in options:
        key, equals, value = (part.strip() for part in option.partition("="))
        if not (equals and value):
            raise InputError(f"'{option}' is not NAME=VALUE, such as brain=none")
        if (key := key.lower().lstrip("-")) not in OWN:
            raise InputError(unknown("option for one side", key, OWN))
        change[key] = value
    try:
        chosen = Settings.model_validate(dict(settings) | change)
    except ValueError as error:
        raise InputError(cause(error)) from error
    return chosen.model_copy(update={"independent": not chosen.frozen})


def prepare(settings: Settings, pool: Pool) -> Iterator[Result]:
    """Refuses a faulty side at once; plays when iterated."""
    return run_apart(settings, sound_rules(settings), settings.starting_brain(), pool)


def sound_rules(settings: Settings) -> Files:
    """The rule set's files, which must all load."""
    files = Folder(settings.rule_set).files
    meant = {path: text for path, text in files.items() if not text.startswith(STRAY)}
    if faults := Bot(settings.own_profile(), Fixed(meant)).book.faults:
        raise InputError("\n".join(f"{settings.rule_set}/{fault}" for fault in faults.values()))
    return files


def measures(result: Result, settings: Settings) -> dict[str, float]:
    values = {"score": result.score, "kills": result.kills, "deaths": result.deaths}
    if result.opponent_score is not None:
        values["lead"] = result.score - result.opponent_score
    if result.success is not None:
        values = {"success": float(result.success), **values}
    if settings.game == "arena" and settings.mode == "goal":  # dying early must not look fast
        values["seconds"] = result.seconds if result.success else settings.seconds or MODES["goal"].seconds
    return values


def differences(a: list[dict[str, float]], b: list[dict[str, float]]) -> dict[str, dict[str, Any]]:
    """For each measure: both means, and B minus A over the pairs."""
    table = {}
    for name in a[0]:
        change = difference([row[name] for row in a], [row[name] for row in b])
        clear = change.low is not None and change.high is not None and (change.low > 0 or change.high < 0)
        better = (change.mean < 0) == (name in ("seconds", "deaths"))
        table[name] = {
            "a": estimate([row[name] for row in a]).mean,
            "b": estimate([row[name] for row in b]).mean,
            "difference": change.mean,
            "low": change.low,
            "high": change.high,
            "verdict": ("B is better" if better else "A is better") if clear else "no clear difference",
        }
    return table
