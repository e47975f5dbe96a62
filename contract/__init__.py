"""What crosses between a game and the bot.

`Game` and `Truth` are left out on purpose: the bot must never reach them.
"""

from .errors import InputError
from .frame import Controls, Frame
from .profile import Profile

__all__ = ["Controls", "Frame", "InputError", "Profile"]
