"""CSV that spreadsheets open safely."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ...contract.storage import write_atomically


def write_csv(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    csv.writer(text := io.StringIO()).writerows([_inert(cell) for cell in row] for row in rows)
    write_atomically(path, text.getvalue().encode())


def _inert(cell: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets its mark for plain text."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
