"""Registers the arena with Gymnasium, whichever of the two is imported first, without the cost of importing it."""

import sys
from functools import partial
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from typing import Any


def register_with_gymnasium() -> None:
    if gymnasium := sys.modules.get("gymnasium"):
        gymnasium.register("framebot/Arena-v0", f"{__package__}.games.arena.environment:ArenaEnv")
    else:
        sys.meta_path.insert(0, _Waiting())


class _Waiting:
    """Finds nothing itself, but has Gymnasium's own loader come back here."""

    _finding = False

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name != "gymnasium" or self._finding:
            return None
        self._finding = True
        spec: Any = find_spec(name)
        self._finding = False
        if spec:
            spec.loader.exec_module = partial(_load_and_register, spec.loader.exec_module)
        return spec


def _load_and_register(load: Any, module: Any) -> None:
    load(module)
    register_with_gymnasium()
