"""The one way in which work is shared out: to this process, to local ones, or to a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from typing import Any, Self, TypeVar

from ..contract import InputError
from ..contract.extras import require

Job = TypeVar("Job")
Answer = TypeVar("Answer")
Progress = Callable[[Iterable[Any], int], Iterable[Any]]
"""Wraps a series of the given length, to show how far it has got."""
RESTARTS = 3
"""How often in a row local workers may die, with no job finished between."""
CONNECT_SECONDS = 5


def quietly(series: Iterable[Any], _: int) -> Iterable[Any]:
    return series


class Pool:
    """Workers start on first use, and last until the `with` block ends."""

    def __init__(self, workers: int = 1, scheduler: str | None = None, progress: Progress = quietly) -> None:
        self._workers, self._scheduler, self.progress = workers, scheduler, progress
        self._executor: Executor | None = None
        self._open = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object = None, *_: object) -> None:
        for worker in (getattr(self._executor, "_processes", None) or {}).values() if error else ():
            worker.terminate()  # nobody is waiting for its job any more
        self._executor = None
        self._open.close()

    def each(self, work: Callable[[Job], Answer], jobs: Sequence[Job]) -> list[Answer]:
        """`map`, with progress shown."""
        return list(self.progress(self.map(work, jobs), len(jobs)))

    def map(self, work: Callable[[Job], Answer], jobs: Sequence[Job]) -> Iterator[Answer]:
        """Answers in the jobs' order. A job whose worker dies is done again."""
        if self._workers <= 1 and not self._scheduler:
            yield from map(work, jobs)
            return
        pending, restarts = deque((job, self._submit(work, job)) for job in jobs), 0
        try:
            while pending:
                if not _lost(pending[0][1]):
                    restarts = 0
                    yield pending.popleft()[1].result()
                    continue
                if (restarts := restarts + 1) > RESTARTS:
                    raise OSError(f"the workers died {restarts} times in a row; is there memory for {self._workers}?")
                self.__exit__()
                pending = deque((job, self._submit(work, job) if _lost(future) else future) for job, future in pending)
        finally:
            for _, future in pending if self._scheduler else ():  # a local pool cancels its own as it closes
                future.cancel()

    def _submit(self, work: Callable[[Job], Answer], job: Job) -> Future[Answer]:
        self._executor = self._executor or (self._connect(self._scheduler) if self._scheduler else self._spawn())
        try:
            with _deaf():
                return self._executor.submit(work, job)
        except BrokenProcessPool as error:
            future: Future[Answer] = Future()
            future.set_exception(error)
            return future

    def _spawn(self) -> Executor:
        executor = ProcessPoolExecutor(self._workers, multiprocessing.get_context("spawn"), _obey_parent)
        self._open.callback(executor.shutdown, cancel_futures=True)
        return executor

    def _connect(self, address: str) -> Executor:
        """Dask's scheduler itself hands a dead worker's jobs to another."""
        distributed = require("distributed", extra="cluster")
        try:
            client = self._open.enter_context(
                distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
            )
        except (OSError, ValueError) as error:
            raise InputError(f"--scheduler {address}: no Dask scheduler answers there") from error
        return client.get_executor(pure=False)


@contextmanager
def meanwhile(work: Callable[[Job], object], job: Job) -> Iterator[None]:
    """Has another process do what only saves this one time. It is stopped at the block's end."""
    helper = multiprocessing.get_context("spawn").Process(target=_help, args=(work, job), daemon=True)
    with _deaf():
        helper.start()
    try:
        yield
    finally:
        helper.kill()
        helper.join()


def _help(work: Callable[[Job], object], job: Job) -> None:
    _obey_parent()
    work(job)


@contextmanager
def _deaf() -> Iterator[None]:
    """Holds back Ctrl-C, and so for good from any worker that starts meanwhile."""
    mask: Any = getattr(signal, "pthread_sigmask", None)
    before = mask and mask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        if mask:
            mask(signal.SIG_SETMASK, before)


def _obey_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive it."""

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()


def _lost(future: Future[Any]) -> bool:
    """Waits for a job, and says whether a local worker's death undid it."""
    try:
        error = future.exception()
    except CancelledError as cancelled:
        error = cancelled
    if isinstance(error, CancelledError) or type(error).__module__.startswith("distributed"):
        raise OSError(f"the cluster gave up on a job: {error or 'its scheduler has gone'}") from error
    return isinstance(error, BrokenProcessPool)
