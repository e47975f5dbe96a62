"""What crosses between a game and the bot. All but the error load on first use, so that `--help` is quick.

`Game` and `Truth` are left out on purpose: the bot must never reach them.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError

if TYPE_CHECKING:
    from .frame import Controls, Frame
    from .profile import Profile

__all__ = ["Controls", "Frame", "InputError", "Profile"]
_HOMES = {"Controls": ".frame", "Frame": ".frame", "Profile": ".profile"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name], __name__), name)
