"""Optional libraries are imported on use."""

import importlib
from typing import Any

from .errors import InputError


def require(module: str, extra: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(f"this needs {module}; in a clone of framebot, run: pip install '.[{extra}]'") from error
