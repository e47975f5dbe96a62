"""Logged cases as CSV: a column for each variable, and one for the format."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from ....agent.strategy.rbot import PLANS
from ....agent.strategy.variables import ACTION, NEXT_ACTION, OBSERVED, Case
from ....contract.errors import InputError, cause
from ...report.spreadsheet import write_csv

FORMAT = 1
MAX_BYTES = 64 << 20
COLUMNS = (*OBSERVED, ACTION, NEXT_ACTION)


def write_cases(path: Path, cases: Sequence[Case]) -> None:
    write_csv(path, [("format", *COLUMNS), *((FORMAT, *map(case.get, COLUMNS)) for case in cases)])


def read_cases(path: Path) -> list[Case]:
    line = 1
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"a file of cases has at most {MAX_BYTES >> 20} MB")
        reader = csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig")))
        rows = ([cell.strip() for cell in row] for row in reader if "".join(row).strip())
        head, cases = [name.lower() for name in next(rows, [])], []
        if odd := [name for name in COLUMNS if head.count(name.lower()) != 1]:
            raise ValueError(f"the first line must name the column {odd[0]} once, with commas between columns")
        for row in rows:
            line = reader.line_num
            if len(row) != len(head):
                raise ValueError(f"{len(row)} values for {len(head)} columns")
            cases.append(_case(dict(zip(head, row, strict=True))))
        if not cases:
            raise ValueError("it holds no case")
    except (OSError, ValueError, csv.Error) as error:
        raise InputError(f"{path}:{line}: {cause(error)}") from error
    return cases


def _case(row: dict[str, str]) -> Case:
    if row.get("format", "1") != str(FORMAT):
        raise ValueError(f"format {row['format'][:20]} is not one that this framebot reads; upgrade framebot")
    case = {name: row[name.lower()] for name in COLUMNS}
    for name, states in OBSERVED.items():
        if (state := case[name].capitalize()) not in states:
            raise ValueError(f"{name} is '{case[name][:20]}', and not one of {', '.join(states)}")
        case[name] = state
    for name in (ACTION, NEXT_ACTION):
        if not case[name]:
            raise ValueError(f"{name} is empty")
        case[name] = next((plan for plan in PLANS if plan.lower() == case[name].lower()), case[name])
    return case
