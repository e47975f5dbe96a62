import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import write
from hypothesis import given
from hypothesis import strategies as st

from framebot.contract.arrays import median, put, ranking

KERNEL = """
from framebot.contract.kernels import kernel
from .middle import scaled

@kernel
def answer():
    return scaled(7)
"""
MIDDLE = """
from framebot.contract.kernels import helper
from .constants import FACTOR

@helper
def scaled(x):
    return FACTOR * x
"""


@pytest.fixture
def answer(tmp_path, monkeypatch):
    """What a kernel gives in a new process, and whether it came from the cache."""
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    write(tmp_path / "own", {"main.py": KERNEL, "middle.py": MIDDLE, "constants.py": "FACTOR = 2"})

    def ask(meanwhile="pass"):
        report = "print(answer(), sum(answer.dispatcher.stats.cache_hits.values()))"
        program = f"from own.main import answer; {meanwhile}; {report}"
        return subprocess.check_output([sys.executable, "-B", "-c", program], cwd=tmp_path, text=True).split()

    return ask


def test_processes_that_start_together_compile_a_kernel_once(answer):
    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(answer, ["pass"] * 2)) == [["14", "0"], ["14", "1"]]


def test_a_file_edited_after_its_import_leaves_no_old_code_in_the_cache(answer):
    edit = "import pathlib, time; time.sleep(0.05); pathlib.Path('own/constants.py').write_text('FACTOR = 3')"
    assert [answer(edit), answer()] == [["14", "0"], ["21", "0"]]


def test_a_kernel_is_cached_until_a_file_that_it_depends_on_changes(tmp_path, answer):
    assert [answer(), answer()] == [["14", "0"], ["14", "1"]]
    write(tmp_path / "own", {"constants.py": "FACTOR = 6"})
    assert answer() == ["42", "0"]
    for kind in ("nbi", "nbc"):
        [cached] = tmp_path.glob(f"own/__pycache__/*.{kind}")
        cached.write_bytes(b"")
        assert [answer(), answer()] == [["42", "0"], ["42", "1"]]
    cached.unlink()
    cached.mkdir()
    assert answer() == ["42", "0"]


@given(st.lists(st.integers(0, 9), min_size=1, max_size=40))
def test_ranking_and_the_median_agree_with_numpy(numbers):
    values = np.array(numbers, float)
    assert ranking(values).tolist() == np.argsort(values, kind="stable").tolist()
    assert median(values) == np.median(values)


def test_a_helper_that_is_called_from_python_runs_as_python():
    put(row := np.zeros(3), (1.0, 2.0))
    assert row.tolist() == [1, 2, 0]


def test_checking_a_rule_set_loads_no_compiler_and_no_network():
    program = "import sys; from framebot.lab.authoring.checks import check; print(check('goal', None), *sys.modules)"
    printed = subprocess.check_output([sys.executable, "-P", "-c", program], text=True)
    assert printed.startswith("('rule set', [])")
    assert not {"numba", "onnxruntime"} & set(printed.split())
