"""How per-pixel and per-cell loops are compiled.

An option left unset is inherited from whichever kernel compiles first, so results would depend on what was cached.
No kernel may let the compiler reorder arithmetic, for the same reason.
"""

import gc
import hashlib
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import types
from numba.core.caching import FunctionCache
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])
_IMPORT = re.compile(r"^from (\.+)([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_OPTIONS: dict[str, Any] = {"fastmath": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INNER: dict[str, Any] = _OPTIONS | {"nopython": True, "_nrt": False, "no_cpython_wrapper": True}


def helper(function: Function) -> Function:
    """Inlined, and without reference counting, which would cost more than such a function does. It may not allocate."""
    return cast(Function, _Inner(function, targetoptions=_INNER | {"forceinline": True}))


def routine(function: Function) -> Function:
    """As a helper, but too long to compile again for each of its callers."""
    return cast(Function, _Inner(function, targetoptions=dict(_INNER)))


def kernel(function: Function, **options: Any) -> Function:
    """Compiled on first use and cached, until its file or any that it imports changes.

    Numba alone watches only the kernel's own file, and would keep an old helper or constant from another.
    """
    compiled: Any = _Kernel(function, targetoptions=_OPTIONS | {"nopython": True} | options)
    with suppress(RuntimeError):  # no folder can be written
        compiled._cache = _Cache(function)
    return compiled


def is_cached(compiled: Any) -> bool:
    """Whether a kernel's file holds a form of it that is up to date."""
    with suppress(Exception):  # there may be no cache, or a damaged one
        return bool(compiled._cache._cache_file._load_index())
    return False


class _Kernel(CPUDispatcher):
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
            if collecting:
                gc.enable()


class _Inner(_Kernel):
    """Only kernels can call its compiled form, which saves building a way in from Python."""

    def __call__(self, *arguments: Any) -> Any:
        return self.py_func(*arguments)


class _Cache(FunctionCache):
    """A cache that cannot be read or written costs time, and no more."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file._source_stamp = _digest(Path(function.__code__.co_filename))

    def load_overload(self, sig: Any, target_context: Any) -> Any:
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


@cache
def _digest(path: Path) -> str:
    sources = [path]
    for source in sources:
        sources += [imported for imported in _read(source)[1] if imported not in sources]
    return hashlib.sha256("".join(_read(source)[0] for source in sources).encode()).hexdigest()


@cache
def _read(path: Path) -> tuple[str, list[Path]]:
    """A module's text, and the files that its relative imports name."""
    text, files = path.read_text(encoding="utf-8"), dict[Path, None]()
    for dots, module, names in _IMPORT.findall(text):
        stem = path.parents[len(dots) - 1].joinpath(*module.split("."))
        files |= dict.fromkeys([stem.with_name(f"{stem.name}.py")] * bool(module))
        files |= dict.fromkeys(stem / f"{name}.py" for name in re.findall(r"\w+", names) if name.islower())
    return text, [file for file in files if file.is_file()]
