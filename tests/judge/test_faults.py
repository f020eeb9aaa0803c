"""The seeded faults of the benchmark, each with only the quantities needed to show it."""

import statistics

import numpy as np
import pytest

import refimpl
from benchmarks.faults.fault import NO_FAULT, fault, sound
from benchmarks.faults.seeded import FAULTS
from refimpl.suite import corpus
from refimpl.suite.case import GATING_TIERS
from refimpl.suite.quantities import QUANTITIES

GATING = [case for case in corpus.cases() if case.tier in GATING_TIERS]


def findings_of(fault, shrink=False):
    """What a sixth of the gate catches, the gate catches too."""
    subject = fault.subject({"coef", fault.shows_in})
    results = (refimpl.check(subject, cases=cases, isolate=False, shrink=shrink) for cases in (GATING[::6], GATING))
    return next((result.findings for result in results if result.findings), [])


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.title)
def test_the_fault_is_one_finding_with_no_untrue_cause(fault):
    (finding,) = findings_of(fault)
    assert finding.quantity in (fault.shows_in, None)
    assert finding.cause_id in (*fault.causes, None)


@pytest.mark.parametrize("title", ["weights ignored", "zero weights counted as rows", "R² about the unweighted mean"])
def test_a_fault_that_first_shows_in_different_quantities_is_one_finding(title):
    (seeded,) = (seeded for seeded in FAULTS if seeded.title == title)
    weighted = [case for case in GATING if case.weights is not None]
    (finding,) = refimpl.check(seeded.subject(), cases=weighted, isolate=False, shrink=False).findings
    assert finding.cause_id in seeded.causes


@pytest.mark.parametrize(
    "steps",
    [
        {"t": lambda r: sound(r, "t").clip(-1e8, 1e8)},  # the clamp is a float32
        {"critical": lambda r: sound(r, "critical") * (1 + 1e-8)},  # on a few hard cases, the size of other faults
    ],
    ids=["t clamped", "quantile a little off"],
)
def test_a_coincidence_is_not_named_as_a_cause(steps):
    subject = fault("", "", **steps).subject({"coef", "t", "confint", "prediction_interval"})
    assert [found.cause for found in refimpl.check(subject, isolate=False, shrink=False).findings] == [None]


def test_an_explicit_inverse_is_not_taken_for_one_pass_sums():
    subject = fault("", "", coef=lambda r: np.linalg.inv(r.a.T @ r.a) @ r.a.T @ r.b).subject({"coef"})
    plain = [case for case in GATING if case.intercept and refimpl.Declarations().accepts(case)]
    assert refimpl.check(subject, cases=plain, isolate=False, shrink=False).findings[0].cause_id == "normal-equations"


def test_the_faults_reach_every_quantity():
    assert {fault.shows_in for fault in FAULTS} == set(QUANTITIES)


def test_without_a_fault_the_routine_passes():
    assert refimpl.check(NO_FAULT.subject(), cases=GATING[::6], isolate=False).passed


def test_causes_are_named_and_cases_shrink():
    findings = [findings_of(fault, shrink=True)[0] for fault in FAULTS[::4] if fault.causes]
    assert statistics.median(finding.case.n for finding in findings) <= 6
    assert statistics.mean(finding.cause is not None for finding in findings) >= 0.8


def test_a_slight_fault_on_easy_data_does_not_hide_a_gross_one_on_hard_data():
    def coef(r):
        return np.linalg.solve(r.a.T @ r.a, r.a.T @ r.b) * (1 + 1e-9 * (r.n == 7))

    plain = [case for case in GATING if refimpl.Declarations().accepts(case)]
    result = refimpl.check(fault("", "", coef=coef).subject({"coef"}), cases=plain, isolate=False, shrink=False)
    assert result.findings[0].verdict == "wrong"
