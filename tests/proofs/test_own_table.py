"""The book on a reader's own model."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import refimpl
from refimpl.proofs import contents, own_table
from refimpl.proofs.engine import drawn
from refimpl.proofs.engine.work import work

pytestmark = pytest.mark.usefixtures("few_drawn_tables")

GENERAL = [section for section in contents.sections().values() if not section.only]
I = np.arange(1, 13)  # noqa: E741
Y = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8]
MODELS = {
    "factors": lambda: refimpl.lm("y ~ x + g", {"y": Y, "x": I, "g": list("abc") * 4}),
    "no intercept": lambda: refimpl.ols(I, Y, intercept=False),
    "intercept only": lambda: refimpl.lm("y ~ 1", {"y": Y}),
    "perfect": lambda: refimpl.ols(I, 2 * I + 1),
    "uncorrelated": lambda: refimpl.ols([-2, -1, 0, 1, 2], [4, 1, 0, 1, 4]),
    "two rows": lambda: refimpl.ols([1, 4], [2, 9]),
    "seconds": lambda: refimpl.ols(1_700_000_000 + I, Y),
    "nanoseconds": lambda: refimpl.ols(1_700_000_000 * 10**9 + I, Y),
}


def failures(table):
    return [failure for section in GENERAL for failure in work(section, table).failures()]


def text(id, model):
    return " ".join(str(refimpl.proof(id, MODELS[model]())).split())


@pytest.mark.parametrize("model", MODELS)
def test_no_model_raises_a_false_alarm(model):
    assert failures(own_table.table_of(MODELS[model]())) == []


@settings(max_examples=settings().max_examples // 10)
@given(st.sampled_from(list(drawn.SHAPES)).flatmap(lambda shape: drawn.tables(*shape)))
def test_every_proof_holds_on_any_table(table):
    assert failures(table) == []


@pytest.mark.parametrize(
    ("id", "model", "words"),
    [
        ("slope", "factors", "This claim does not apply to your model: it needs exactly one predictor."),
        ("decomposition", "no intercept", "does not apply to your model: it needs an intercept."),
        ("t-test", "perfect", "it needs some scatter round the fit. It is worked on the diamond rings instead."),
        ("pca-line", "uncorrelated", "it needs a correlation other than zero. It is worked on the couples’ heights"),
        ("var-intercept", "uncorrelated", "Your table does not expose this slip"),
        ("var-intercept", "factors", "Note: Back to your table. Claim. For any number of predictors"),
        ("confint", "nanoseconds", "too ill-conditioned to simulate"),
        ("curvature", "factors", "This is about the sine data, and does not use your table."),
    ],
)
def test_what_does_not_apply_says_so(id, model, words):
    assert words in text(id, model)


def test_the_numbers_are_the_readers():
    shown = " ".join(str(refimpl.proof("slope", refimpl.ols([1, 2, 3, 4, 5], [2, 6, 4, 10, 8]))).split())
    assert "1.6 = 1.6" in shown
    assert "on your table" in shown
    assert "diamond" not in shown


def test_aliased_columns_and_incomplete_rows_are_left_out_and_named():
    fit = refimpl.lm("y ~ a + b", {"y": [1, 3, 2, 5, 4], "a": [1, 2, 3, 4, None], "b": [2, 4, 6, 8, 10]})
    table = own_table.table_of(fit)
    assert (table.n, table.coefficients) == (4, ("(Intercept)", "a"))
    assert [note.rpartition(": ")[2] for note in own_table.left_out(fit)] == ["1.", "b."]
    assert "Note: Rows left out" in str(refimpl.proof("mean", fit))


@pytest.mark.parametrize(
    ("fit", "cause"),
    [
        (lambda: refimpl.ols(I, Y, weights=I), "unweighted"),
        (lambda: refimpl.ols(np.eye(40), np.arange(40)), "41 coefficients"),
        (lambda: refimpl.ols(np.arange(100_001), np.arange(100_001)), "100,001 rows"),
        (lambda: refimpl.ols(I * 1e200, Y), "change its unit"),
        (lambda: refimpl.ols([1], [2]), "two rows"),
    ],
)
def test_what_the_book_cannot_take_is_refused(fit, cause):
    with pytest.raises(refimpl.InputError, match=cause):
        refimpl.proof("mean", fit())
