"""`python main.py` is the `framebot` command, and runs this folder's code even if it is not installed."""

import importlib.util
import sys
from pathlib import Path

if "framebot" not in sys.modules:
    _spec = importlib.util.spec_from_file_location("framebot", Path(__file__).resolve().with_name("__init__.py"))
    assert _spec and _spec.loader
    sys.modules["framebot"] = importlib.util.module_from_spec(_spec)
    _spec.loader.exec_module(sys.modules["framebot"])

if __name__ == "__main__":
    from framebot.cli import main

    main()
