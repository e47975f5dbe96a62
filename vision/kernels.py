"""How the small functions that kernels call are compiled.

An option left unset is inherited from whichever kernel compiles first, so results would depend on what was cached.
No kernel may let the compiler reorder arithmetic, for the same reason.
"""

from typing import Any

from numba import njit

_OPTIONS: dict[str, Any] = {"forceinline": True, "_nrt": False, "fastmath": False, "error_model": "numpy"}
helper: Any = njit(**_OPTIONS)
"""Inlined, and without reference counting, which would cost more than such a function does. It may not allocate."""
