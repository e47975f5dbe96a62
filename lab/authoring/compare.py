"""Two rule sets or brains on the same maps and seeds."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...agent.bot import Bot
from ...agent.rulebook.sources import STRAY, Fixed, Folder
from ...contract import InputError
from ...games.arena.tuning import MODES
from ..parallel import Pool
from ..report.statistics import difference, estimate
from ..run.episode import Result
from ..run.runner import run_apart
from ..run.settings import Settings

DEFAULT_MAPS = "gen:100..129"


def prepare(side: str, settings: Settings, pool: Pool) -> Iterator[Result]:
    """Refuses a faulty side at once; plays when iterated.

    A file is a brain, played frozen. Anything else is a rule set, which learns within each episode.
    """
    change: dict[str, Any] = {"brain": Path(side), "frozen": True} if Path(side).is_file() else {"rules": side}
    settings = settings.model_copy(update={"independent": not settings.frozen, **change})
    files = Folder(settings.rule_set).files
    meant = {path: text for path, text in files.items() if not text.startswith(STRAY)}
    if faults := Bot(settings.own_profile(), Fixed(meant)).book.faults:
        raise InputError("\n".join(f"{settings.rule_set}/{fault}" for fault in faults.values()))
    return run_apart(settings, files, settings.starting_brain(), pool)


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
