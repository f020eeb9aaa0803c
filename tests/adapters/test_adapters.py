"""Each adapter on its real engine. On textbook data, all that may fail is what the library itself gets wrong."""

import ast
import importlib
import sys

import pytest

import refimpl
from refimpl import adapters
from refimpl.adapters import BUNDLED, LIBRARIES
from refimpl.errors import RefimplError
from refimpl.judge.diagnosis import CAUSES
from refimpl.suite.corpus import FAMILIES
from tests.adapters.cases import LINE
from tests.engines import need_library

SAMPLE = [
    case
    for family in FAMILIES.values()
    if family.tier == "textbook" and family.name not in ("textbook/zero-weights", "textbook/units")
    for case in family.cases()[1::5][:2]
]
# See reports/wrong-answers, where these libraries show these faults without an adapter.
LIBRARYS_OWN_FAULTS = {
    "polars-ds": {"r2", "adj_r2"},
    "pyfixest": {"p"},
    "jstat": {"p", "f_p", "confint"},
    "numpy-ma": {"cor", "cov"},
}
STANDALONE = [library for library in LIBRARIES if library.path.suffix == ".py" and library.title != "PostgreSQL"]


def reach(name):
    """In this process where that is possible, to import each library once."""
    library, entry = BUNDLED[name]
    if library in STANDALONE:
        return getattr(importlib.import_module(f"refimpl.adapters.{library.path.stem}"), entry.function)
    return adapters.subject(name)


def test_there_are_fifteen_libraries_and_no_name_is_taken_twice():
    assert len(LIBRARIES) == 15
    assert len(BUNDLED) == sum(len(library.entries) for library in LIBRARIES)


@pytest.mark.parametrize("name", BUNDLED)
def test_an_adapter_adds_no_fault_of_its_own(name):
    need_library(name)
    trials = refimpl.check(reach(name), cases=SAMPLE, shrink=False, isolate=False).trials
    verdicts = [(quantity, judged.verdict) for trial in trials for quantity, judged in trial.judgements.items()]
    faulted = {quantity for quantity, verdict in verdicts if verdict.failed and verdict != "refused"}
    assert faulted <= LIBRARYS_OWN_FAULTS.get(name, set())
    assert sum(verdict == "ok" for _, verdict in verdicts) >= 10
    plain = [trial for trial in trials if trial.case.weights is None and trial.case.complete.all() and trial.case.n > 2]
    assert [trial.case.id for trial in plain if trial.verdict == "refused"] == []


@pytest.mark.parametrize("library", STANDALONE, ids=lambda library: library.title)
def test_a_python_adapter_runs_where_refimpl_is_not_installed(library):
    tree = ast.parse(library.path.read_text(encoding="utf-8"), feature_version=(3, 8))
    imports = [ast.unparse(node) for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    assert [line for line in imports if "refimpl" in line or line.startswith("from .")] == []


def test_another_interpreter_can_hold_the_library():
    with adapters.subject("statistics", python=sys.executable) as subject:
        assert subject.ask(LINE).values["coef"] == pytest.approx([0.6, 0.8])
        assert subject.version == sys.version.split()[0]


@pytest.mark.parametrize("name", ["r", "postgresql"])
def test_another_interpreter_is_refused_where_it_would_change_nothing(name):
    with pytest.raises(RefimplError, match="--python"):
        adapters.subject(name, python=sys.executable)


def test_what_is_not_installed_comes_with_its_install_line(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(RefimplError, match="jStat is not installed: npm install jstat"):
        adapters.subject("jstat")


def test_a_documented_limit_names_a_cause_that_the_judge_knows():
    limited = {limit.cause for _, entry in BUNDLED.values() for limit in entry.limits}
    assert limited
    assert limited <= {cause.id for cause in CAUSES}
