import json
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import refimpl
from refimpl import InputError
from refimpl.cli import main
from refimpl.judge.tiers import tier_of
from refimpl.judge.tolerance import Reference
from refimpl.suite import corpus
from refimpl.suite.case import TIERS
from tests.runner import routines
from tests.runner.routines import cut_off, over_n, sound

SAMPLES = Path(__file__).parent / "samples"
SOME = corpus.cases()[::5]


def check(subject, **options):
    return refimpl.check(subject, **{"isolate": False, "cases": SOME} | options)


def refusing(when):
    def subject(case):
        if when(case):
            raise ValueError("not this one")
        return sound(case)

    return subject


def scaled_by(factor, when=lambda case: True):
    return lambda case: {"coef": sound(case)["coef"] * (factor if when(case) else 1)}


@pytest.fixture(scope="module")
def two_bugs():
    return check(lambda case: over_n(case) | cut_off(case), cases=None)


def test_two_bugs_are_two_findings_with_their_causes(two_bugs):
    assert not two_bugs
    assert [(finding.quantity, finding.verdict, finding.cause_id) for finding in two_bugs.findings] == [
        ("sigma", "wrong", "divides-by-n"),
        ("coef", "wrong", "unscaled-cut-off"),
    ]


def test_a_shrunk_case_is_small_stays_in_its_tier_and_still_fails(two_bugs):
    for finding, tier in zip(two_bugs.findings, ("textbook", "practical"), strict=True):
        assert finding.case.n <= 4
        assert finding.case.tier == tier_of(Reference(finding.case)) == tier
        (again,) = check(lambda case: over_n(case) | cut_off(case), cases=[finding.case]).findings[-1:]
        assert again.verdict == finding.verdict
        exact = getattr(refimpl.ols(finding.case.x, finding.case.y), finding.quantity)
        assert finding.exact == np.asarray(exact)[finding.judgement.index]


def test_the_json_is_strict_and_has_what_a_report_needs(two_bugs):
    data = json.loads(json.dumps(two_bugs.to_json(), allow_nan=False))
    assert (data["format"], data["passed"]) == (1, False)
    assert {"quantity", "verdict", "case", "cause", "reproducer"} <= data["findings"][0].keys()
    assert data["named"]["diamond"]["sigma"][0] == 1.6  # 31.17012 for 31.84052
    assert data["sweeps"]["offset"][0]["value"] == 10
    assert sum(data["coverage"]["verdicts"].values()) == data["coverage"]["cases"]


def test_the_named_declaration_makes_a_convention_pass(two_bugs):
    assert "error_variance='n'" in str(two_bugs)
    assert check(refimpl.declare(**two_bugs.findings[0].declaration)(lambda case: over_n(case))).passed


def test_a_false_declaration_fails():
    assert not check(refimpl.declare(error_variance="n")(lambda case: sound(case))).passed


def test_degenerate_cases_gate_only_a_strict_check():
    lenient, strict = check(sound), check(sound, strict=True)
    assert lenient.passed
    assert "missed-collinearity" in [note.cause_id for note in lenient.notes]
    assert "missed-collinearity" in [finding.cause_id for finding in strict.findings]


def test_a_refusal_fails_only_on_a_textbook_case():
    assert check(refusing(lambda case: case.tier != "textbook"), strict=True).passed
    (finding,) = check(refusing(lambda case: case.k == 3)).findings
    assert (finding.verdict, finding.case.k, finding.message) == ("refused", 3, "ValueError: not this one")


def test_an_error_is_fair_where_a_diagnostic_is_undefined():
    assert check(refusing(lambda case: case.n == case.p + 1 or case.id.endswith("anscombe4")), cases=None).passed


def test_an_error_is_right_for_missing_values_if_declared():
    cases = SOME + corpus.FAMILIES["textbook/missing"].cases()
    subject = refusing(lambda case: not case.complete.all())
    assert check(refimpl.declare(missing="raise")(subject), cases=cases).passed
    assert not check(refimpl.declare(missing="drop")(subject), cases=cases).passed


@pytest.mark.parametrize(
    ("subject", "verdict"),
    [
        (lambda case: None, "unsupported"),
        (lambda case: {}, "unsupported"),
        (lambda case: sound(case) if case.n <= 4 else None, "unsupported"),
        (lambda case: sound(case) | {"sigm": 1.0}, "malformed"),
        (lambda case: {"coef": np.append(sound(case)["coef"], 0)}, "malformed"),
        (lambda case: {"coef": np.full(case.p, np.nan)}, "refused"),
        (refusing(lambda case: True), "refused"),
    ],
)
def test_no_pass_without_answers(subject, verdict):
    assert [finding.verdict for finding in check(subject, shrink=False).findings] == [verdict]


def test_a_routine_for_lines_alone_passes_and_shows_its_share():
    result = check(lambda case: sound(case) if case.k == 1 and case.intercept else None)
    assert result.passed
    assert 0.4 < result.coverage["checked"] / result.coverage["cases"] < 0.7


def test_float32_arithmetic_passes_once_declared():
    def single(case):
        q, r = np.linalg.qr(routines.design(case).astype(np.float32))
        return {"coef": np.linalg.solve(r, q.T @ case.y.astype(np.float32))}

    (finding,) = check(single).findings
    assert finding.declaration == {"precision": "float32"}
    assert check(refimpl.declare(precision="float32")(single)).passed


def test_a_subjects_text_cannot_steer_the_terminal_or_spoil_the_xml():
    def subject(case):
        raise ValueError("\x1b[2J<b>\x00")

    result = check(subject, shrink=False)
    assert "\x1b" not in str(result)
    assert "<b>" in ElementTree.fromstring(result.to_junit()).find("*/*/failure").text


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    path = tmp_path_factory.mktemp("baseline") / "known.json"
    assert check(scaled_by(1 + 1e-9, is_small), cases=None, baseline=path, update_baseline=True, reason="old")
    return path


def is_small(case):
    return case.n < 10


def test_known_findings_are_reported_with_their_reason(known):
    result = check(scaled_by(1 + 1e-9, is_small), baseline=known)
    assert (result.passed, result.stale) == (True, [])
    assert "old" in [note.known for note in result.notes]


def test_worse_or_new_findings_fail(known):
    assert not check(scaled_by(1 + 1e-6, is_small), baseline=known)
    assert not check(scaled_by(1 + 1e-9), baseline=known)
    assert not check(over_n, baseline=known)


def test_a_mended_finding_is_stale_but_one_that_was_not_run_is_not(known):
    assert len(check(scaled_by(1), cases=corpus.cases(), baseline=known, shrink=False).stale) == 1
    assert check(scaled_by(1), baseline=known).stale == []


def test_an_update_needs_a_reason_and_every_case_and_else_changes_nothing(known):
    before = known.read_bytes()
    with pytest.raises(InputError, match="give a reason"):
        check(over_n, cases=None, baseline=known, update_baseline=True)
    with pytest.raises(InputError, match="every case"):
        check(over_n, baseline=known, update_baseline=True, reason="new")
    assert known.read_bytes() == before


def test_the_first_format_of_a_baseline_still_opens():
    result = check(cut_off, cases=corpus.FAMILIES["practical/scale"].cases(), baseline=SAMPLES / "baseline-1.json")
    assert result.passed
    assert result.notes[0].known == "documented: scale the columns first"


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"format": 2}', '{"format": 1, "known": [{"finding": 1}]}'])
def test_a_file_that_is_no_baseline_is_refused_and_kept(text, tmp_path):
    path = tmp_path / "other.json"
    path.write_text(text)
    with pytest.raises(InputError, match=r"other\.json"):
        check(sound, cases=None, baseline=path, update_baseline=True, reason="none")
    assert path.read_text() == text


def test_a_search_finds_what_the_cases_miss_and_saves_it_to_replay(tmp_path):
    subject = scaled_by(1.01, lambda case: case.family.endswith("searched"))
    easy = SOME[:20]
    assert check(subject, cases=easy).passed
    result = check(subject, cases=easy, search=1, seed=0, save=tmp_path)
    assert not result.passed
    assert set(result.saved) == set(tmp_path.iterdir()) != set()
    assert not check(subject, cases=easy, replay=tmp_path).passed
    assert check(sound, cases=easy, replay=tmp_path).passed


def test_the_first_format_of_a_saved_case_still_opens():
    (finding,) = check(cut_off, cases=[], replay=SAMPLES / "case-1.json", shrink=False).findings
    assert finding.case.x.ravel().tolist() == [50000001, 50000002, 50000003]


def test_a_saved_case_that_is_no_problem_is_named(tmp_path):
    case = replace(SOME[0], weights=-np.ones(SOME[0].n))
    (tmp_path / "bad.json").write_text(json.dumps({"format": 1, "case": case.to_json()}))
    with pytest.raises(InputError, match=r"bad\.json.*weight"):
        check(sound, replay=tmp_path)


def test_the_command_gives_its_status_and_writes_its_files(tmp_path, capsys):
    files = ["--json", str(tmp_path / "result.json"), "--junit", str(tmp_path / "result.xml")]
    assert main(["check", f"{routines.__file__}:cut_off", "--only", "practical/s", "--reproducers", *files]) == 1
    assert "def test_coef" in capsys.readouterr().out
    assert json.loads((tmp_path / "result.json").read_text())["passed"] is False
    assert ElementTree.parse(tmp_path / "result.xml").find("testsuite").get("failures") == "1"
    assert main(["check", "numpy", "--only", "textbook/line"]) == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["no-such-library"], "statsmodels"),
        (["numpy", "--only", "nothing"], "textbook/line"),
        (["numpy", "--search", "-1"], "seconds"),
        (["numpy", "--baseline", "absent.json"], "absent.json"),
        (["--python", "python3", "--", "node", "x.js"], "--python"),
    ],
)
def test_the_command_names_what_stops_it(words, message, capsys):
    assert main(["check", *words]) == 2
    assert message in capsys.readouterr().err


def test_the_exact_answers_pass_a_strict_check_on_the_edges():
    @refimpl.declare(weights=True)
    def exact(case):
        fit = refimpl.ols(case.x, case.y, case.intercept, case.weights)
        names = ("coef", "se", "p", "vcov", "sigma", "r2", "rank", "fitted", "rstudent", "se_hc3", "aic")
        return {name: getattr(fit, name) for name in names} | {"confint": fit.confint(case.level)}

    result = check(exact, strict=True, cases=[case for case in corpus.cases() if case.tier in TIERS[2:]])
    assert result.findings == result.notes == []
