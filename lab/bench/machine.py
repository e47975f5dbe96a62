"""What a benchmark ran on."""

import os
import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ... import __version__


def describe() -> dict[str, Any]:
    info = Path("/proc/cpuinfo")
    models = [line for line in info.read_text().splitlines() if line.startswith("model name")] if info.exists() else []
    return {
        "processor": models[0].partition(": ")[2] if models else platform.machine(),
        "cores": os.cpu_count(),
        "threads": 1,  # no kernel is parallel
        "system": platform.system(),
        "python": platform.python_version(),
        "framebot": __version__,
        **{name: version(name) for name in ("numba", "numpy")},
    }
