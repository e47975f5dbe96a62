"""Results go to standard output and all else to standard error. Users' text is never read as markup."""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import track
from rich.table import Table


def console(errors: bool) -> Console:
    stream = sys.stderr if errors else sys.stdout
    return Console(file=stream, markup=False, highlight=False, emoji=False, width=None if stream.isatty() else 200)


def say(text: str, style: str | None = None) -> None:
    lines = ("".join(c if c.isprintable() else " " for c in line) for line in text.split("\n"))
    console(errors=True).print("\n".join(lines), style=style, soft_wrap=True)


def complain(text: str) -> None:
    say(f"error: {text}", "red")


def progress(series: Iterable[Any], total: int) -> Iterable[Any]:
    return track(series, "", total, console=console(errors=True), transient=True, disable=not sys.stderr.isatty())


class Output:
    """With `--json`, tables move to standard error."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json

    def table(self, title: str, head: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        table = Table(
            *head, title=title, title_justify="left", title_style="bold", box=box.SIMPLE_HEAD, min_width=len(title)
        )
        for column in table.columns[1:]:
            column.justify, column.overflow = "right", "fold"
        for row in rows:
            table.add_row(*map(_cell, row))
        console(self._as_json).print(table)

    def line(self, text: str) -> None:
        console(self._as_json).print(text, soft_wrap=True)

    def data(self, content: Any) -> None:
        if self._as_json:
            print(json.dumps(content))


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = "-" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)
    return "".join(character if character.isprintable() else " " for character in text)
