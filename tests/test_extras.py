"""With only the base install, the oracle and the gate work, and every other command gives a hint in one line."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

PROJECT = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = {re.split(r"[\[>]", line)[0].replace("-", "_") for line in PROJECT["optional-dependencies"]["all"]}
ABSENT = sorted(EXTRAS - {"scipy"} | {"dask", "polars", "pytest"})  # formulaic brings SciPy


def without_extras(code, folder):
    script = f"import sys; sys.modules.update(dict.fromkeys({ABSENT})); import refimpl.cli; {code}"
    return subprocess.run([sys.executable, "-c", script], cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("words", [["report"], ["proofs"], ["fit", "table.csv", "y ~ x"]], ids=lambda words: words[0])
def test_a_command_that_needs_an_extra_says_so(words, tmp_path):
    (tmp_path / "table.csv").write_text("x,y\n1,2\n2,3\n4,4\n")
    ran = without_extras(f"sys.exit(refimpl.cli.main({words}))", tmp_path)
    assert ran.returncode == 2
    assert re.fullmatch(r'refimpl: \w+ is not installed: run pip install ".\[all\]".*\n', ran.stderr)


def test_the_oracle_and_the_gate_need_none(tmp_path):
    fit = "print(refimpl.lm('price ~ carat', refimpl.dataset('diamond')).digits('sigma', 7))"
    gate = "sys.exit(refimpl.cli.main(['check', 'statistics', '--only', 'textbook/line']))"
    ran = without_extras(f"{fit}; {gate}", tmp_path)
    assert (ran.returncode, ran.stdout.split()[0], ran.stderr) == (0, "31.84052", "")
