"""Level files, their loader and a seeded generator."""

from .catalog import expand, load, shipped
from .generator import generate
from .level import CELL, Level, MapError, parse

__all__ = ["CELL", "Level", "MapError", "expand", "generate", "load", "parse", "shipped"]
