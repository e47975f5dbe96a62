"""Work shared among processes, with results in order whatever their number."""

import multiprocessing
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

Job = TypeVar("Job")
Answer = TypeVar("Answer")
Progress = Callable[[Iterable[Any], int], Iterable[Any]]
"""Wraps a series of the given length, to show how far it has got."""


def quietly(series: Iterable[Any], _: int) -> Iterable[Any]:
    return series


def in_parallel(work: Callable[[Job], Answer], jobs: Sequence[Job], workers: int) -> Iterator[Answer]:
    if workers <= 1:
        yield from map(work, jobs)
        return
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(workers, context, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        yield from pool.map(work, jobs)
    finally:
        pool.shutdown(cancel_futures=True)
