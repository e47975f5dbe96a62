"""How per-pixel and per-cell loops are compiled.

An option left unset is inherited from whichever kernel compiles first, so results would depend on what was cached.
No kernel may let the compiler reorder arithmetic, for the same reason.
"""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])
_IMPORT = re.compile(r"^from (\.+)([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_OPTIONS: dict[str, Any] = {"fastmath": False, "error_model": "numpy"}
_UNCOUNTED: dict[str, Any] = _OPTIONS | {"_nrt": False}

helper: Any = njit(forceinline=True, **_UNCOUNTED)
"""Inlined, and without reference counting, which would cost more than such a function does. It may not allocate."""
routine: Any = njit(**_UNCOUNTED)
"""As a helper, but too long to compile again for each of its callers."""


def kernel(function: Function, **options: Any) -> Function:
    """Compiled on first use and cached, until its file or any that it imports changes.

    Numba alone watches only the kernel's own file, and would keep an old helper or constant from another.
    """
    compiled: Any = njit(cache=True, **_OPTIONS | options)(function)
    if hasattr(compiled, "py_func"):  # unless NUMBA_DISABLE_JIT is set
        compiled._cache._cache_file._source_stamp = _digest(Path(function.__code__.co_filename))
    return compiled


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
