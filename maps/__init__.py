"""Level files, their loader and seeded generators."""

from .catalog import expand, is_generated, load, shipped
from .generator import generate
from .level import CELL, Level, MapError, parse

__all__ = ["CELL", "Level", "MapError", "expand", "generate", "is_generated", "load", "parse", "shipped"]
