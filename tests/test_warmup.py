"""A kernel that the warm-up leaves out stalls a game in real time for seconds, the first time that it is needed."""

import ast
import subprocess
import sys
from pathlib import Path

import framebot

PROGRAM = """
import gc
from framebot.agent.bot import Bot
from framebot.agent.warmup import warm_up
from framebot.contract import Profile, kernels

for profile in (doom := Profile.load("doom"), doom.without_depth(), Profile.load("arena"), Profile.load("openarena")):
    warm_up(profile)
for each in gc.get_objects():
    if type(each) is kernels._Kernel and each.dispatcher.signatures:
        print(each._function.__name__)
"""


def test_the_warm_up_runs_every_kernel_that_the_bot_calls_from_python():
    kernels, called = set(), set()
    for layer in ("agent", "navigation", "vision", "world"):
        for path in (Path(framebot.__file__).parent / layer).rglob("*.py"):
            nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
            imports = (node for node in nodes if isinstance(node, ast.ImportFrom) and node.level)
            modules = {"", *(name.asname or name.name for node in imports for name in node.names)}
            for function in (node for node in nodes if isinstance(node, ast.FunctionDef)):
                marks = {ast.unparse(mark) for mark in function.decorator_list}
                if any("kernel" in mark for mark in marks):
                    kernels.add(function.name)
                elif not marks & {"helper", "routine"}:
                    calls = (ast.unparse(node.func) for node in ast.walk(function) if isinstance(node, ast.Call))
                    called |= {name for module, _, name in (c.rpartition(".") for c in calls) if module in modules}
    warm = set(subprocess.check_output([sys.executable, "-P", "-c", PROGRAM], text=True).split())
    assert len(kernels & called) > 50
    assert sorted((kernels & called) - warm) == []
