"""Closed control loops that Lua rules call by name."""

from . import combat, doors, evasion, exploring, holding, prowling, retracing, roaming, steps, travel  # noqa: F401 (they register skills)
from .registry import SKILLS, skill

__all__ = ["SKILLS", "skill"]
