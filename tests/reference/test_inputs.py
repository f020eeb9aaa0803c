"""What a caller may pass, what is refused, and the answers where the textbook has none."""

import pickle
from decimal import Decimal
from fractions import Fraction
from math import inf, nan

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import refimpl
from refimpl import ols

X, Y = [1, 2, 3, 4, 5], [1, 3, 2, 5, 4]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ols([1, 2, inf], [1, 2, 3]), "x.*infinit"),
        (lambda: ols([1, 2, 3], [1, -inf, 3]), "y.*infinit"),
        (lambda: ols([1, 2, 3], [1, Decimal("Infinity"), 3]), "y.*infinit"),
        (lambda: ols(X, Y, weights=[1, 1, inf, 1, 1]), "weights.*infinit"),
        (lambda: ols(X, Y[:4]), "lengths differ.*5.*4"),
        (lambda: ols(X, Y, weights=[1, 1]), "lengths differ"),
        (lambda: ols([], []), "empty"),
        (lambda: ols(np.empty((0, 3)), []), "empty"),
        (lambda: ols([nan, 1], [1, nan]), "missing"),
        (lambda: ols(X, Y, weights=[0] * 5), "weight is 0"),
        (lambda: ols(X, Y, weights=[1, 1, -1, 1, 1]), "negative"),
        (lambda: ols(list("abcde"), Y), "x"),
        (lambda: ols(X, np.array(Y) + 1j), "y"),
        (lambda: ols(np.ones((5, 2, 2)), Y), "shape"),
        (lambda: ols([[1, 2], [3], [4, 5]], [1, 2, 3]), "x"),
        (lambda: ols(X, np.ones((5, 2))), "one column"),
        (lambda: ols(None, Y), "x"),
        (lambda: ols(X, [1, 2, 3, 4, Decimal("1e999999999")]), "y"),
        (lambda: ols(X, Y).predict([inf]), "infinit"),
        (lambda: ols(X, Y).predict([[1, 2], [3, 4]]), "column"),
        (lambda: ols(X, Y).predict([1], "tolerance"), "interval"),
        (lambda: ols(X, Y).predict([1], "prediction", weights=[-1]), "negative"),
        (lambda: ols(X, Y).t_test([0, 0, 0]), "shape"),
        (lambda: ols(X, Y).f_test([[1, 0, 0]]), "shape"),
        (lambda: ols(X, Y).f_test([[0, 1], [0, 2]], [1, 1]), "contradict"),
        (lambda: ols(X, Y).compare(ols(X, X)), "same rows"),
        (lambda: ols(X, Y).compare(ols([1, 0, 0, 0, 1], Y, intercept=False)), "not nested"),
        (lambda: ols(np.eye(5, 2), Y).cor, "one predictor"),
        (lambda: ols(X, Y).digits("sigmas", 5), "no quantity"),
        (lambda: ols(X, Y).digits("sigma", 0), "digits"),
        (lambda: ols(X, Y).summary(digits=0), "digits"),
        (lambda: refimpl.t_quantile(1.5, 3), "probability"),
        (lambda: refimpl.t_tail(1, 0), "degrees of freedom"),
        (lambda: refimpl.f_tail(1, -1, 3), "degrees of freedom"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, cause):
    with pytest.raises(refimpl.InputError, match=cause) as error:
        call()
    assert "\n" not in str(error.value)


@pytest.mark.parametrize("level", [0, 1, 95, -0.5, nan, inf, "high", None])
def test_a_level_must_lie_between_0_and_1(level):
    with pytest.raises(refimpl.InputError, match="level"):
        ols(X, Y).confint(level)
    with pytest.raises(refimpl.InputError, match="level"):
        ols(X, Y).predict([1], "confidence", level)


def test_a_level_is_the_decimal_that_was_typed():
    fit = ols(X, Y)
    assert fit.confint(0.95, digits=30) == fit.confint(Fraction(19, 20), digits=30)
    assert fit.confint(0.95, digits=30) != fit.confint(Fraction(0.95), digits=30)


FORMS = {
    "tuple": tuple,
    "series": pd.Series,
    "nullable": lambda values: pd.Series(values, dtype="Int64"),
    "masked": np.ma.array,
    "column": lambda values: np.array(values)[:, None],
    "strided": lambda values: np.repeat(np.array(values[::-1], dtype=float), 2)[::-2],
    "read-only": lambda values: np.frombuffer(np.array(values, dtype=float).tobytes()),
    "decimal": lambda values: [Decimal(value) for value in values],
    **{
        kind: lambda values, kind=kind: np.array(values, kind)
        for kind in ("u1", "i4", "u8", "f2", "f4", ">f8", "g", "O")
    },
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_the_container_does_not_matter(form):
    fit = ols(form(X), form(Y), weights=form([2] * 5))
    assert (fit.coef.tolist(), fit.residuals.tolist(), fit.rss) == ([0.6, 0.8], [-0.4, 0.8, -1, 1.2, -0.6], 7.2)


@pytest.mark.parametrize(
    "x",
    [
        np.array(X) + 2**62,
        np.array(X, "u8") + np.uint64(2**63),
        [value + 2**64 for value in X],
        [2.0**53, *(2**53 + step for step in range(1, 5))],
        pd.DataFrame({"big": np.array(X) + 2**62, "zero": 0.0}),
        [value + Fraction(1, 3) for value in X],
        [Decimal(f"1000000000000000000000000000000{value}.1") for value in X],
    ],
)
def test_nothing_is_rounded_on_the_way_in(x):
    assert ols(x, Y).coef[1] == 0.8


@pytest.mark.parametrize("gap", [[nan], [None], [Decimal("NaN")], [pd.NA], np.ma.masked_all(1)])
def test_a_row_with_a_missing_value_is_dropped_and_counted(gap):
    fit = ols([9, *X], np.ma.concatenate([gap, Y]) if np.ma.is_masked(gap) else [*gap, *Y])
    assert (fit.coef.tolist(), fit.n, fit.dropped) == ([0.6, 0.8], 5, 1)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", [float, int, object])
@pytest.mark.parametrize("rows", [8, 300])
def test_the_callers_arrays_are_neither_changed_nor_kept(rows, dtype, order):
    rng = np.random.default_rng(rows)
    arrays = [rng.integers(0, 50, shape).astype(dtype, order) for shape in ((rows, 1), rows, rows)]
    if dtype is float:
        arrays[1][3] = nan
    copies = [array.copy() for array in arrays]
    read_early, read_late = (ols(arrays[0], arrays[1], weights=arrays[2]) for _ in range(2))
    expected = {name: np.copy(getattr(read_early, name)) for name in read_early.quantities()}
    read_early.predict(arrays[0], "prediction", weights=arrays[2])
    for array, copy in zip(arrays, copies, strict=True):
        assert_array_equal(array, copy)
        assert array.flags.writeable
        array[...] = 1
    for name, value in expected.items():
        assert_array_equal(getattr(read_late, name), value, err_msg=name)


def test_a_result_cannot_be_changed_under_the_fit():
    fit = ols(X, Y)
    with pytest.raises(ValueError, match="read-only"):
        fit.coef[0] = 0
    fit.confint()[:] = fit.predict(X)[:] = fit.aliased[:] = 1
    assert fit.confint()[0, 0] < 0
    assert fit.predict(X).tolist() == fit.fitted.tolist()
    assert not fit.aliased.any()


def test_a_pickled_fit_is_the_same_fit():
    assert pickle.loads(pickle.dumps(ols(X, Y))).residuals.tolist() == [-0.4, 0.8, -1, 1.2, -0.6]


@pytest.mark.parametrize(
    ("x", "y", "expected"),
    [
        pytest.param(np.outer(X, [1, 2]), Y, {"coef": [0.6, 0.8, nan], "rank": 2, "r2": 0.64}, id="aliased"),
        pytest.param(
            [0.1] * 5, Y, {"coef": [3, nan], "r2": 0, "f": nan, "cor": nan, "pca_slope": inf}, id="constant x"
        ),
        pytest.param(X, [0.1] * 5, {"coef": [0.1, 0], "t": [inf, nan], "r2": nan, "pca_slope": 0}, id="constant y"),
        pytest.param(X, np.negative(X), {"se": [0, 0], "t": [nan, -inf], "p": [nan, 0], "aic": -inf}, id="perfect"),
        pytest.param([1, 4], [2, 8], {"coef": [0, 2], "sigma": nan, "p": [nan, nan], "r2": 1}, id="n = p"),
        pytest.param([3], [7], {"coef": [7, nan], "df_resid": 0, "sigma_ml": 0, "var_x": nan}, id="n < p"),
        pytest.param(np.empty((5, 0)), Y, {"coef": [3], "adj_r2": 0, "f_p": nan, "rss": 10}, id="intercept only"),
        pytest.param([1, 0, -1, 0], [0, 1, 0, -1], {"pca_slope": nan, "reverse_slope": inf}, id="a circle"),
        pytest.param([0, 0, 1], [1, 3, 9], {"rstandard": [-1, 1, nan], "se_hc3": [nan, nan]}, id="leverage 1"),
    ],
)
def test_degenerate_fits(x, y, expected):
    fit = ols(x, y)
    for name, value in expected.items():
        assert_array_equal(getattr(fit, name), value, err_msg=name)
