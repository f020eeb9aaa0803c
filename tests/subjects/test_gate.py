"""The whole check, through the protocol."""

import json
import os
import sys
from itertools import count
from types import SimpleNamespace

import pytest

import refimpl
from refimpl import adapters
from refimpl.cli import main
from refimpl.runner.subjects import from_command
from refimpl.runner.subjects.languages import LANGUAGES
from refimpl.suite import corpus
from tests.engines import need, need_library


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", LANGUAGES)
def test_a_starter_passes_by_the_command_that_init_prints(name, capsys):
    program = sys.executable if name == "python" else need(LANGUAGES[name].command[0])
    assert main(["init", name]) == 0
    file = capsys.readouterr().out.split()[-1]
    result = refimpl.check(from_command([program, file]), shrink=False)
    assert result.passed, result
    assert (result.name, result.version) == (f"my {LANGUAGES[name].title} routine", "0.1")


def test_init_never_overwrites(tmp_path, capsys):
    (tmp_path / "subject.R").write_text("mine")
    assert (main(["init", "R"]), (tmp_path / "subject.R").read_text()) == (2, "mine")
    assert "subject.R exists" in capsys.readouterr().err
    assert main(["init", "r", "other.R"]) == 0
    assert "refimpl check other.R:fit" in (tmp_path / "other.R").read_text()


def test_a_fault_in_a_command_is_searched_for_and_shrunk(tmp_path, monkeypatch):
    monkeypatch.setattr("refimpl.runner.search.time", SimpleNamespace(monotonic=count().__next__))  # a case a second
    (tmp_path / "faulty.py").write_text(LANGUAGES["python"].starter().replace("np.sqrt(n - p)", "np.sqrt(n)"))
    options = ["--only", "diamond", "--search", "20", "--seed", "1", "--json", "result.json"]
    assert main(["check", *options, "--", sys.executable, "faulty.py"]) == 1
    result = json.loads((tmp_path / "result.json").read_text())
    assert result["coverage"]["cases"] > 1
    assert result["findings"][0]["quantity"] == "sigma"
    assert len(result["findings"][0]["case"]["y"]) <= 6  # of 48


def test_a_crash_in_a_closure_costs_check_one_case():
    starter = {}
    exec(LANGUAGES["python"].starter(), starter)
    cases = corpus.cases()[:20]
    result = refimpl.check(lambda case: os._exit(1) if case.id == cases[3].id else starter["fit"](case), cases=cases)
    assert [str(trial.verdict) for trial in result.trials] == ["ok"] * 3 + ["crashed"] + ["ok"] * 16
    assert not result.passed


def test_r_passes_and_its_na_on_nearly_collinear_columns_is_a_refusal():
    need_library("r")
    cases = [case for number, case in enumerate(corpus.cases()) if number % 6 == 0 or case.id.endswith("/filip")]
    result = refimpl.check(adapters.subject("r"), cases=cases, shrink=False)
    assert result.passed, result
    assert [trial.verdict for trial in result.trials if trial.case.id.endswith("/filip")] == ["refused"]
    assert any(trial.case.weights is not None and trial.verdict == "ok" for trial in result.trials)
