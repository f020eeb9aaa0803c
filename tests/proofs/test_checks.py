"""Each kind of check can fail."""

import numpy as np
import pytest

import refimpl
from refimpl.proofs.authoring import Agrees, Claim, Derivation, NearMiss, Rivals, Section, Trial, data
from refimpl.proofs.floats.one_pass_sums import centred, one_pass

ABSURD = NearMiss("n = 0", "")


def failures(*blocks):
    return " ".join(refimpl.proof(Section("trial", "A trial", *blocks, place=1.9, needs=data.LINE)).failures)


def step(formula):
    return Derivation((formula, "A reason."), ABSURD)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("TSS = RSS + ESS", "TSS = RSS + ESS + 10^-300"),
        ("s_x^2 = s2_x", "fl(s_x)^2 = s2_x"),
        ("y = yhat + e", "y = yhat + abs(e)"),
        ("sum((y_i - mu)^2) >= S_yy", "sum((y_i - mu)^2) >= sum((y_i - 1.00001*ybar)^2)"),
        ("E(RSS) = (n - 2)*sigma^2", "E(RSS) = (n - 1)*sigma^2"),
        ("Var(betahat_1) = sigma^2/S_xx", "Var(betahat_1) = (1 + 10^-30)*sigma^2/S_xx"),
        ("P(betahat_1 > beta_1) = 0.5", "P(betahat_1 > beta_1) = 0.52"),
    ],
)
def test_a_false_step_claim_or_rejection_is_reported(true, false):
    rivals = Rivals(mu="ybar")
    assert failures(rivals, Claim("", true), Derivation((true, ""), NearMiss(false, ""))) == ""
    assert "does not hold" in failures(rivals, step(false))
    assert "the claim" in failures(rivals, Claim("", false))
    assert "is not rejected" in failures(rivals, Derivation((true, ""), NearMiss(true, "")))


@pytest.mark.parametrize("accident", ["n = 48", "r^2*S_yy > RSS", "sum(abs(x_i)) = n*xbar"])
def test_what_is_true_only_of_the_shown_table_fails_on_a_drawn_one(accident):
    found = failures(step(accident))
    assert "fails on x = " in found
    assert "does not hold" not in found


def test_the_reference_must_agree_to_the_last_bit():
    assert failures(Agrees({"betahat_1": lambda table: table.fit.coef[1]})) == ""
    assert "disagrees" in failures(Agrees({"betahat_1": lambda table: np.nextafter(table.fit.coef[1], 0)}))
    assert "disagrees" in failures(Agrees({"2*Q_t(abs(t), n - p)": lambda table: table.fit.p * [1, 1 + 1e-8]}))


def test_a_trial_needs_one_routine_to_fail_and_the_other_to_pass():
    found = failures(Trial(centred, one_pass, ["practical/timestamps"]))
    assert "no fault in centred" in found
    assert "a fault in one_pass" in found


def test_a_derivation_must_have_a_near_miss():
    with pytest.raises(refimpl.InputError, match="near miss"):
        Derivation(("n = n", "Plainly."))


def test_a_rejected_line_shows_the_numbers_that_reject_it(book):
    quartet = book.proofs["r2-misleads"].worked.workings()[0].near_misses[0]
    outlier = refimpl.lm("y3 ~ x3", refimpl.dataset("anscombe")).residuals.max()
    assert (quartet.left, quartet.sign, quartet.right) == ([[f"{outlier:.7}"]], "≥", [["2"]])
    assert "set\u00a03" in quartet.remark.plain
