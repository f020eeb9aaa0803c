import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from jsonschema import Draft202012Validator

import refimpl
from refimpl.cli import main
from refimpl.runner.subjects import from_target
from refimpl.runner.vectors import Recording
from refimpl.runner.vectors.export import schema, vectors
from refimpl.suite import corpus
from refimpl.suite.case import Case
from refimpl.suite.declarations import Declarations
from refimpl.suite.encoding import decode
from refimpl.suite.quantities import QUANTITIES
from tests.engines import need

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vectors")
    assert main(["vectors", "export", "--out", str(folder), "--quantities", "coef,sigma,fitted"]) == 0
    return folder


def some_tests(cases, quantities, **declared):
    return json.loads(vectors(cases, Declarations(**declared), quantities))["tests"]


def validate(document, name):
    Draft202012Validator.check_schema(schema(name))
    Draft202012Validator(schema(name)).validate(document)


@pytest.mark.parametrize(
    ("routine", "passes"),
    [
        ("sound", True),
        ("declines hard cases", True),
        ("one pass", False),
        ("divides by n", False),
        ("stops at a block", False),
        ("rejects falling lines", False),
        ("has no sigma", False),
        ("no intercept in coef", False),
        ("skips all", False),
    ],
)
def test_node_alone_and_verify_agree_with_check_on_every_case(exported, tmp_path, routine, passes):
    env, answers = {"ROUTINE": routine}, tmp_path / "answers.json"
    command = [need("node"), exported / "check.mjs", HERE / "routines.mjs", answers]
    node = subprocess.run(command, env=os.environ | env, capture_output=True, text=True)
    live = refimpl.check(from_target(f"{HERE / 'routines.mjs'}:fit", env=env), shrink=False)
    failing = [trial.case.id for trial in live.trials if any(trial.gates(name, False) for name in trial.failed)]
    assert (node.returncode == 0, node.stderr, live.passed) == (passes, "", passes)
    assert re.findall(r"^FAILED (\S+):", node.stdout, re.MULTILINE) == failing
    recorded = refimpl.check(Recording(answers), shrink=False)
    assert [trial.verdict for trial in recorded.trials] == [trial.verdict for trial in live.trials]


def test_the_file_is_strict_json_with_every_case_bit_for_bit(exported):
    document = json.loads((exported / "vectors.json").read_text(), parse_constant=pytest.fail)
    for test, case in zip(document["tests"], corpus.cases(Declarations()), strict=True):
        read = Case.from_json(test["case"])
        assert (read.id, read.x.tobytes(), read.y.tobytes()) == (case.id, case.x.tobytes(), case.y.tobytes())
        assert document["families"][case.family]["hunts"]


def test_every_quantity_and_kind_of_case_follows_the_schema():
    smallest = [min(family.cases(), key=lambda case: case.x.size) for family in corpus.FAMILIES.values()]
    declared = Declarations(weights=True, missing="raise", dtypes=("float64", "float32", "int64", "int32"))
    document = json.loads(vectors([case for case in smallest if case.x.size < 20], declared, list(QUANTITIES)))
    assert {test["refusal"] for test in document["tests"]} == {"fails", "allowed", "required"}
    validate(document, "vectors")


def test_the_diamond_answers_are_those_that_r_prints():
    (test,) = some_tests([case for case in corpus.cases() if case.id.endswith("/diamond")], ["coef", "residuals"])
    coef = test["expected"]["coef"]
    assert np.round(coef["exact"], 4).tolist() == [-259.6259, 3721.0249]
    assert 0 < coef["high"][1] - coef["exact"][1] < 1e-8
    assert test["expected"]["residuals"]["rows"][::15] == [0, 47]


def test_collinear_columns_bind_only_the_coefficients_that_all_solutions_share():
    x = np.array([[1.0, 2], [2, 4], [3, 6], [4, 8], [5, 10]])
    case = Case(x=x, y=np.array([1.0, 3, 2, 5, 4]), new_x=x[:1], family=next(iter(corpus.FAMILIES)))
    (test,) = some_tests([case], ["coef"])
    assert decode(test["expected"]["coef"]["low"]) == pytest.approx([0.6, -np.inf, -np.inf])


def test_export_replaces_an_edited_file_only_when_forced(tmp_path, capsys, monkeypatch):
    few = corpus.cases()[:2]
    monkeypatch.setattr(corpus, "cases", lambda declarations: few)
    command, script = ["vectors", "export", "--out", str(tmp_path)], tmp_path / "check.mjs"
    script.write_text("mine")
    assert (main(command), os.listdir(tmp_path), script.read_text()) == (2, ["check.mjs"], "mine")
    assert "--force" in capsys.readouterr().err
    assert main([*command, "--force"]) == main(command) == 0


@pytest.mark.parametrize(("option", "value"), [("--quantities", "coeff"), ("--declarations", "weights=true")])
def test_a_bad_option(tmp_path, option, value):
    assert (main(["vectors", "export", "--out", str(tmp_path), option, value]), os.listdir(tmp_path)) == (2, [])


def answers(**changes):
    skipped = {case.id: {"status": "unsupported"} for case in corpus.cases(Declarations())}
    return {"format": 1, "corpus": corpus.VERSION, "answers": skipped} | changes


def test_verify_gives_checks_exit_status_and_json(tmp_path):
    (tmp_path / "answers.json").write_text(json.dumps(answers(name="idle")), encoding="utf-16")  # as PowerShell saves
    assert main(["vectors", "verify", str(tmp_path / "answers.json"), "--json", str(tmp_path / "result.json")]) == 1
    result = json.loads((tmp_path / "result.json").read_text())
    assert (result["name"], result["passed"]) == ("idle", False)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda whole: [whole], "cannot be read"),
        (lambda whole: whole | {"format": 2}, "needs a later refimpl"),
        (lambda whole: whole | {"corpus": "0"}, "export the vectors again"),
        (lambda whole: whole | {"answers": dict(list(whole["answers"].items())[3:])}, "lacks 3 answers"),
        (lambda whole: whole | {"answers": whole["answers"] | {"mine": {"status": "refused"}}}, "'mine'"),
        (lambda whole: whole | {"answers": {"one": {"coef": [1]}}}, "case 'one': \"status\" must be"),
    ],
)
def test_a_bad_file_of_answers_names_its_cause(tmp_path, capsys, spoil, words):
    (tmp_path / "answers.json").write_text(json.dumps(spoil(answers())))
    assert main(["vectors", "verify", str(tmp_path / "answers.json")]) == 2
    assert words in capsys.readouterr().err


def test_files_of_format_1_still_open():
    for name in ("vectors", "answers"):
        validate(json.loads((HERE / "samples" / f"{name}-1.json").read_text()), name)
    replies = Recording(HERE / "samples" / "answers-1.json").replies
    assert replies["textbook/classics/anscombe1"].values["coef"].round(4).tolist() == [3.0001, 0.5001]
