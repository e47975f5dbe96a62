"""How the small functions that kernels call are compiled."""

from typing import Any

from numba import njit

_OPTIONS: dict[str, Any] = {"forceinline": True, "_nrt": False}
helper: Any = njit(**_OPTIONS)
"""Inlined, and without reference counting, which would cost more than such a function does. It may not allocate."""
