"""Whole Doom levels, each played once from a pistol start: which are finished, how soon, and what held up the rest."""

import time
from collections import Counter
from pathlib import Path
from typing import Any

from ...agent.rulebook.sources import Folder
from ...games.doom.adapter import HELD_OUT, Doom
from ..report.surveys import draw_sheets
from ..report.tables import Table
from ..run.episode import Result
from ..run.runner import run
from ..run.settings import Settings
from ..run.survey import Survey, Surveying
from .conditions import Conditions, Findings

OWN_TERMS, COMPETITION_TERMS = (2, 1200.0), (3, 300.0)
"""Skill and seconds: for Freedoom's levels, and for any others."""
MAX_DRAWN = 12


def _attempt(settings: Settings) -> tuple[Result, Survey, float]:
    surveying, started = Surveying(), time.perf_counter()
    [result] = run(settings, Folder(settings.rule_set), settings.starting_brain(), watchers=[surveying])
    return result, surveying.survey(), result.seconds / (time.perf_counter() - started)


def exits(conditions: Conditions) -> Findings:
    skill, seconds = COMPETITION_TERMS if conditions.map else OWN_TERMS
    terms: dict[str, Any] = {"skill": conditions.skill or skill, "seconds": conditions.seconds or seconds}
    spec = conditions.map or ",".join(HELD_OUT)
    attempts = conditions.each(_attempt, conditions.repeats(spec, len(Doom.expand(spec)), game="doom", **terms))
    spent = Counter[str]()
    rows, levels = [], []
    for result, survey, speed in attempts:
        spent.update(survey.seconds)
        left = "" if result.success else "; ".join(f"{count} {what}" for what, count in survey.left.items())
        rows.append((Path(result.map).name, result.success, result.seconds, result.deaths, result.kills, speed, left))
        shown = {name: getattr(result, name) for name in ("map", "seed", "success", "seconds", "deaths", "kills")}
        levels.append(shown | {"times_real_time": speed, "spent": survey.seconds, "left": survey.left})
    finished, total = sum(bool(result.success) for result, *_ in attempts), sum(r.seconds for r, *_ in attempts)
    title = "{} of {} finished, in a mean of {:.0f} s (skill {skill}; an unfinished level counts {seconds:g} s)"
    head = ("level", "finished", "seconds", "deaths", "kills", "x real time", "left")
    tables = [
        Table(title.format(finished, len(rows), total / len(rows), **terms), head, rows),
        Table("Where the time went", ("", "%"), [(doing, 100 * part / total) for doing, part in spent.most_common(10)]),
    ]
    failed_first = sorted(attempts, key=lambda attempt: bool(attempt[0].success))
    sheets = [
        (f"{Path(result.map).name}: {result.ending} at {result.seconds:.0f} s", sheet)
        for result, survey, _ in failed_first
        for sheet in survey.sheets[:1]
    ]
    data = terms | {"finished": finished, "mean_seconds": total / len(rows), "levels": levels}
    return Findings(tables, data, draw_sheets(sheets[:MAX_DRAWN]))
