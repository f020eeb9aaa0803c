import subprocess
import sys
from pathlib import Path

from tests.runner import routines

TESTS = """
import refimpl
from routines import cut_off

test_cut_off = refimpl.conformance(cut_off)
test_idle = refimpl.conformance(lambda case: None)
"""


def run_pytest(folder, tests, *options):
    (folder / "routines.py").write_text(Path(routines.__file__).read_text())
    (folder / "test_it.py").write_text(tests)
    command = [sys.executable, "-m", "pytest", "-rA", "-p", "no:cacheprovider", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, encoding="utf-8").stdout


def test_each_family_is_a_test_that_k_selects_also_under_xdist(tmp_path):
    chosen = "textbook/line or (cut_off and practical/timestamps) or (idle and coverage)"
    output = run_pytest(tmp_path, TESTS, "-k", chosen, "-n", "2")
    assert "PASSED test_it.py::test_cut_off[textbook/line]" in output
    assert "FAILED test_it.py::test_cut_off[practical/timestamps]" in output
    assert "FAILED test_it.py::test_idle[coverage]" in output
    assert "2 failed, 1 passed, 1 skipped" in output
    assert "without scaling the columns" in output
    assert "refimpl: test_it.py::test_cut_off checked 82 answers on 82 of 82 cases" in output


def test_an_unrelated_run_loads_only_the_plugin(tmp_path):
    tests = """
import sys

def test_modules():
    assert {name for name in sys.modules if name.startswith("refimpl")} == {"refimpl", "refimpl.pytest_plugin"}
"""
    output = run_pytest(tmp_path, tests)
    assert "1 passed" in output
    assert "refimpl: " not in output
