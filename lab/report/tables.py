"""Tables as plain data, for the command line to print."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Table(NamedTuple):
    title: str
    head: Sequence[str]
    rows: Sequence[Sequence[Any]]


def percent(share: float | None, decimals: int = 1) -> str:
    return "-" if share is None else f"{share:.{decimals}%}"
