"""Numba's dispatchers and cache, as our kernels need them."""

import gc
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

from numba import types
from numba.core.caching import FunctionCache
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys

PATIENCE = 60
"""Seconds to wait for another process to compile a kernel."""


class Dispatcher(CPUDispatcher):
    def __init__(self, function: Callable[..., Any], options: dict[str, Any], stamp: str | None) -> None:
        """What is compiled is kept on disk for as long as the `stamp` is the same."""
        super().__init__(function, targetoptions=dict(options))
        if stamp:
            with suppress(RuntimeError):  # no folder can be written
                self._cache = _Cache(function, stamp)

    def is_cached(self) -> bool:
        with suppress(Exception):  # there may be no cache, or a damaged one
            return bool(self._cache._cache_file._load_index())
        return False

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Numba would compile again for each constant that a caller passes."""
        return super().get_call_template(tuple(map(types.unliteral, args)), kws)

    def compile(self, sig: Any) -> Any:
        """The compiler makes millions of objects, and searching them for garbage is a tenth of its time."""
        collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile(sig)
        finally:
            if isinstance(self._cache, _Cache):
                self._cache.claim.close()
            if collecting:
                gc.enable()


class _Cache(FunctionCache):
    """A cache that cannot be read or written costs time, and no more."""

    def __init__(self, function: Callable[..., Any], stamp: str) -> None:
        super().__init__(function)
        self._cache_file._source_stamp, self.claim = stamp, ExitStack()

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Waits for a process that is compiling this kernel. If there is none, this one claims the job."""
        if found := self._load(sig, target_context):
            return found
        import filelock  # slow to import

        with suppress(OSError, NotImplementedError):  # it took too long, or the folder has no locks
            self.claim.enter_context(filelock.FileLock(f"{self._cache_file._index_path}.lock", PATIENCE))
        return self._load(sig, target_context)

    def _load(self, sig: Any, target_context: Any) -> Any:
        """Numba would first import all that it needs to compile, which is a quarter of a start."""
        try:
            rtsys.initialize(target_context)
            return self._load_overload(sig, target_context)
        except Exception:  # unpickling raises anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)
