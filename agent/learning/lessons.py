"""What a matrix has learned, in words."""

import math
from statistics import NormalDist
from typing import NamedTuple

from .matrix import WeightMatrix
from .odds import beliefs

SURE, LIKELY, LEAST_RUNS = 0.95, 0.75, 3


class Lesson(NamedTuple):
    situation: str
    better: str
    worse: str
    sureness: float
    """The chance that `better` is so, by the runs here and in like situations."""
    text: str


def lessons(matrix: WeightMatrix) -> list[Lesson]:
    """The surest first."""
    found = [lesson for situation in sorted(matrix.cells) for lesson in lessons_of(matrix, situation)]
    return sorted(found, key=lambda lesson: -lesson.sureness)


def lessons_of(matrix: WeightMatrix, situation: str) -> list[Lesson]:
    """Each plan that leads its rivals there, against the next best, and against the best that it surely beats."""
    column, found = matrix.cells.get(situation, {}), []
    for plan, cell in column.items():
        tried = [rival for rival in cell.rivals if column[rival].runs >= LEAST_RUNS]
        if cell.runs < LEAST_RUNS or not tried:
            continue
        if hollow := matrix.passed_over(situation, [plan, *tried]):
            if plan in hollow:
                text = f"When {situation}: {plan} says that it succeeds while nothing changes, and is passed over."
                found.append(Lesson(situation, "", plan, 1.0, text))
            if plan in hollow or not (tried := [rival for rival in tried if rival not in hollow]):
                continue
        own, *others = beliefs(matrix.cells, situation, [plan, *tried])
        odds = sorted(
            (NormalDist().cdf((own.mean - other.mean) / math.hypot(own.error, other.error)), rival)
            for rival, other in zip(tried, others, strict=True)
        )
        if odds[0][0] > 0.5:
            told = dict.fromkeys([odds[0], next((odd for odd in odds if odd[0] >= SURE), odds[0])])
            found += [_lesson(matrix, situation, plan, rival, sure) for sure, rival in told if sure >= LIKELY]
    return found


def contests(matrix: WeightMatrix) -> list[list[str]]:
    """The plans, grouped by whom they are drawn against. Those without a rival make the last group."""
    groups: list[set[str]] = []
    for rivals in {
        frozenset({plan, *c.rivals}) for row in matrix.cells.values() for plan, c in row.items() if c.rivals
    }:
        joined = set(rivals).union(*(group for group in groups if group & rivals))
        groups = [*(group for group in groups if not group & rivals), joined]
    alone = [plan for plan in matrix.priorities if not any(plan in group for group in groups)]
    return [*sorted(map(sorted, groups)), *[alone] * bool(alone)]


def _lesson(matrix: WeightMatrix, situation: str, better: str, worse: str, sureness: float) -> Lesson:
    first, second = (matrix.cell(situation, plan) for plan in (better, worse))
    quicker = ", and sooner" if first.grade - second.grade < 0.1 * abs(first.grade) and first.grade > 0 else ""
    text = (
        f"When {situation}: {better} {'beats' if sureness >= SURE else 'may beat'} {worse}"
        f" (grade {first.grade:+.2f} to {second.grade:+.2f}{quicker}; {first.runs} and {second.runs} runs;"
        f" {min(sureness, 0.99):.0%} sure)."
    )
    return Lesson(situation, better, worse, sureness, text)
