"""Every proof holds, and the book has what it should."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from refimpl.judge.diagnosis import CAUSES
from refimpl.proofs import contents
from refimpl.proofs.engine.worlds import Evidence

CLAIMS = {
    Evidence.RIVALS: ["mean", "slope-origin", "intercept", "slope", "normal-equations", "reverse", "pca-line"],
    Evidence.IDENTITY: ["residuals", "decomposition", "r2", "adj-r2", "implicit-intercept"],
    Evidence.ENUMERATION: ["sigma-ml", "sigma", "var-slope", "var-intercept", "gauss-markov"],
    Evidence.SIMULATION: ["t-test", "f-test", "confint", "mean-interval", "prediction-interval"],
    Evidence.OBSERVATION: ["r2-misleads", "curvature", "heteroscedasticity"],
}
MISTAKES = [
    *("pi-formula", "pi-84", "pca-intercept", "p-direction", "t-hypothesis", "f-is-t", "residual-variance"),
    *("invertible-x", "random-x", "cross-term", "missing-covariance", "pattern-suits", "fan-nonlinear"),
]
PANELS = {
    "residuals": 2,
    "decomposition": 1,
    "prediction-interval": 2,
    "curvature": 3,
    "heteroscedasticity": 2,
    "r2-misleads": 4,
    "reverse": 3,
    "pca-line": 2,
}
SECTIONS = contents.sections()


def blocks(book, id, kind):
    return [block for block in book.proofs[id].worked.blocks if block.kind == kind]


@pytest.mark.parametrize("id", SECTIONS)
def test_every_step_holds_and_every_near_miss_is_rejected(book, id):
    assert book.proofs[id].failures == []
    assert blocks(book, id, "Working")
    assert book.proofs[id].worked.blocks[0].kind == "Statement"


@pytest.mark.parametrize(("evidence", "ids"), CLAIMS.items(), ids=lambda value: getattr(value, "name", ""))
def test_each_claim_has_the_right_kind_of_evidence(book, evidence, ids):
    assert [id for id in ids if evidence not in [working.evidence for working in blocks(book, id, "Working")]] == []


def test_the_mistakes_are_refuted(book):
    assert [blocks(book, id, "Statement")[0].label for id in MISTAKES] == ["The mistake"] * 13


def test_the_figures_are_there(book):
    assert {id: sum(len(picture.plots) for picture in blocks(book, id, "Picture")) for id in PANELS} == PANELS
    for picture in (picture for id in SECTIONS for picture in blocks(book, id, "Picture")):
        assert len(picture.alt.plain) > 30
        assert picture.caption.plain not in ("", picture.alt.plain)


@pytest.mark.parametrize(
    ("id", "printed"),
    [
        ("sigma-ml", ["31.17012", "31.84052"]),
        (
            "t-test",
            ["−259.6259", "17.31886", "−14.99094", "2.523271 × 10⁻¹⁹", "81.78588", "45.49715", "6.75126 × 10⁻⁴⁰"],
        ),
        ("confint", ["−294.487", "−224.7649", "3,556.398", "3,885.651"]),
    ],
)
def test_the_numbers_are_those_that_r_prints(book, id, printed):
    text = " ".join(str(book.proofs[id]).split())
    assert [number for number in printed if number not in text] == []


def test_the_mistaken_intervals_cover_as_theory_says(book):
    assert float(blocks(book, "pi-formula", "Working")[1].near_misses[0].left[0][0]) == pytest.approx(0.29, abs=0.01)
    assert "83.4%" in str(book.proofs["pi-84"])


def test_every_cause_that_the_judge_names_has_its_section():
    assert {cause.section for cause in CAUSES} - {None} <= set(SECTIONS)


@pytest.mark.parametrize("id", [id for id, section in SECTIONS.items() if section.place > 9])
def test_the_suite_sends_its_finding_to_the_section_that_shows_it(book, id):
    assert [verdict.section for verdict in blocks(book, id, "Verdict")] == [id]


def test_every_link_leads_to_an_anchor_on_the_page(book):
    page = book.path.read_text(encoding="utf-8")
    anchors = re.findall(r' id="([^"]+)"', page)
    assert len(anchors) == len(set(anchors))
    assert set(re.findall(r'href="([^"]+)"', page)) <= {"data:,", *(f"#{anchor}" for anchor in anchors)}
    assert set(SECTIONS) <= set(anchors)
    assert not re.findall("§[a-z]+", page)


def test_a_theorem_is_a_short_file():
    files = [path for package in contents.PACKAGES for path in (Path(contents.__file__).parent / package).glob("*.py")]
    assert max(len(path.read_text(encoding="utf-8").splitlines()) for path in files) < 150


def test_the_command_writes_the_same_bytes_and_nothing_else(book, tmp_path):
    environment = {**os.environ, "PYTHONHASHSEED": "7", "PYTHONUTF8": "1"}
    done = subprocess.run(
        [sys.executable, "-m", "refimpl", "proofs"], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert [path.relative_to(tmp_path).as_posix() for path in sorted(tmp_path.rglob("*"))] == [
        "book",
        "book/index.html",
    ]
    assert (tmp_path / "book/index.html").read_bytes() == book.path.read_bytes()
