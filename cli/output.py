"""Results go to standard output and all else to standard error. Users' text is never read as markup."""

import json
import os
import sys
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table


def console(errors: bool) -> Console:
    stream = sys.stderr if errors else sys.stdout
    width = None if stream.isatty() or "COLUMNS" in os.environ else 200
    return Console(file=stream, markup=False, highlight=False, emoji=False, width=width)


def say(text: str, style: str | None = None) -> None:
    lines = ("".join(c if c.isprintable() else " " for c in line) for line in text.split("\n"))
    console(errors=True).print("\n".join(lines), style=style, soft_wrap=True)


def complain(text: str) -> None:
    say(f"error: {text}", "red")


def progress(series: Iterable[Any], total: int | None) -> Iterable[Any]:
    from rich.progress import track

    return track(series, "", total, console=console(errors=True), transient=True, disable=not sys.stderr.isatty())


class Output:
    """With `--json`, tables move to standard error."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json

    def table(self, title: str, head: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        """Columns that do not fit go on in another table, which has the first again."""
        screen, cells = console(self._as_json), [list(map(_cell, row)) for row in (head, *rows)]
        widths = [_least_width(column, screen.width) for column in zip_longest(*cells, fillvalue="")]
        parts = [[0]]
        for column, width in enumerate(widths[1:], 1):
            if len(parts[-1]) > 1 and sum(widths[k] for k in parts[-1]) + width >= screen.width:
                parts.append([0])
            parts[-1].append(column)
        for part in parts:
            own = title if part is parts[0] else f"{title}, continued"
            table = Table(title=own, title_justify="left", title_style="bold", box=box.SIMPLE_HEAD, min_width=len(own))
            for k in part:
                table.add_column(
                    cells[0][k], justify="right" if k else "left", overflow="fold", min_width=widths[k] - 3
                )
            for row in cells[1:]:
                table.add_row(*(row[k] for k in part if k < len(row)))
            screen.print(table)

    def line(self, text: str) -> None:
        console(self._as_json).print(text, soft_wrap=True)

    def data(self, content: Any) -> None:
        if self._as_json:
            print(json.dumps(content))


def _least_width(column: Sequence[str], screen: int) -> int:
    """That which breaks no word, with the gap to the next column."""
    return min(max((cell_len(word) for cell in column for word in cell.split()), default=0), screen // 2 - 4) + 3


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = "-" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)
    return "".join(character if character.isprintable() else " " for character in text)
