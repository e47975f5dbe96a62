"""How per-pixel and per-cell loops are compiled. Numba itself is loaded only when the first of them runs.

An option left unset is inherited from whichever kernel compiles first, so results would depend on what was cached.
No kernel may let the compiler reorder arithmetic, for the same reason.
"""

import hashlib
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, cached_property
from itertools import repeat
from pathlib import Path
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])
_STARTED = time.time()
_IMPORT = re.compile(r"\nfrom (\.+)([\w.]*) import (\([^)]*\)|.*)")
_OPTIONS: dict[str, Any] = {"nopython": True, "fastmath": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INNER: dict[str, Any] = _OPTIONS | {"_nrt": False, "no_cpython_wrapper": True}
_INTERPRETED: ContextVar[Iterator[bool]] = ContextVar("interpreted", default=repeat(True, 0))  # noqa: B039 (spent)


def helper(function: Function) -> Function:
    """Inlined, and without reference counting, which would cost more than such a function does. It may not allocate."""
    return cast(Function, _Inner(function, _INNER | {"forceinline": True}))


def routine(function: Function) -> Function:
    """As a helper, but too long to compile again for each of its callers."""
    return cast(Function, _Inner(function, _INNER))


def kernel(function: Function, **options: Any) -> Function:
    """Compiled on first use and cached, until its file or any that it imports changes.

    Numba alone watches only the kernel's own file, and would keep an old helper or constant from another.
    """
    return cast(Function, _Kernel(function, _OPTIONS | options, cached=True))


def is_cached(compiled: Any) -> bool:
    """Whether a kernel's file holds a form of it that is up to date."""
    return bool(compiled.dispatcher.is_cached())


@contextmanager
def interpreted(calls: int) -> Iterator[None]:
    """Kernels run as plain Python for about so many calls, their helpers' too. For few, that beats loading Numba."""
    token = _INTERPRETED.set(repeat(True, calls))
    try:
        yield
    finally:
        _INTERPRETED.reset(token)


class _Kernel:
    def __init__(self, function: Callable[..., Any], options: dict[str, Any], cached: bool = False) -> None:
        self._function, self._options, self._cached = function, options, cached

    @cached_property
    def dispatcher(self) -> Any:
        from .compiling import Dispatcher

        stamp = _digest(Path(self._function.__code__.co_filename)) if self._cached else None
        return Dispatcher(self._function, self._options, stamp)

    @property
    def _numba_type_(self) -> Any:
        """By this, another kernel can call it."""
        return self.dispatcher._numba_type_

    def __call__(self, *arguments: Any) -> Any:
        return (self._function if next(_INTERPRETED.get(), False) else self.dispatcher)(*arguments)


class _Inner(_Kernel):
    """Only kernels can call its compiled form, which saves building a way in from Python."""

    def __call__(self, *arguments: Any) -> Any:
        next(_INTERPRETED.get(), False)
        return self._function(*arguments)


@cache
def _digest(path: Path) -> str | None:
    """None if a file has been edited while this process ran, since it may then hold other code than was imported."""
    sources, listed = [path], {path}
    for source in sources:
        sources += (fresh := [imported for imported in _read(source)[1] if imported not in listed])
        listed.update(fresh)
    if any(_STARTED < source.stat().st_mtime <= time.time() for source in sources):
        return None
    return hashlib.sha256(b"".join(_read(source)[0] for source in sources)).hexdigest()


@cache
def _read(path: Path) -> tuple[bytes, list[Path]]:
    """A digest of a module's text, and the files that its relative imports name."""
    text, files = path.read_text(encoding="utf-8"), dict[Path, None]()
    for dots, module, names in _IMPORT.findall("\n" + text):
        stem = path.parents[len(dots) - 1].joinpath(*module.split("."))
        if stem.is_dir():
            files |= dict.fromkeys(stem / f"{name}.py" for name in re.findall(r"\w+", names) if name.islower())
        else:
            files[stem.with_suffix(".py")] = None
    return hashlib.sha256(text.encode()).digest(), [file for file in files if file.is_file()]
