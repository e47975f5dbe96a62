"""Runs a user's Python file as a module."""

import sys
import types
from functools import cache
from pathlib import Path

from .errors import InputError, blame, cause


def import_file(path: Path) -> types.ModuleType:
    return run_source(path, read_source(path))


def read_source(path: Path) -> str:
    if not path.is_file():
        raise InputError(f"{path}: no such Python file")
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {cause(error)}") from error


def run_source(path: Path, text: str) -> types.ModuleType:
    """Once for each text. It can import the files beside it."""
    return _run(path.resolve(), text)


@cache
def _run(path: Path, text: str) -> types.ModuleType:
    module = sys.modules[f"framebot_plugin_{path.stem}"] = types.ModuleType(f"framebot_plugin_{path.stem}")
    module.__file__ = str(path)
    sys.path += [str(path.parent)] * (str(path.parent) not in sys.path)
    try:
        exec(compile(text, module.__file__, "exec"), vars(module))
    except Exception as error:
        raise InputError(blame(error)) from error
    return module
