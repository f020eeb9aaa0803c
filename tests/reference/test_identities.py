"""What must hold to the last bit, on hostile data."""

import random
from decimal import Context, Decimal
from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import refimpl
from refimpl.exact.number import sqrt, square
from refimpl.exact.rounding import nearest
from refimpl.exact.sources import constant, entry
from refimpl.formulas import line, moments
from tests.naive.regression import Regression, fractions
from tests.reference import hostile
from tests.reference.second_opinion import bits
from tests.reference.strategies import lines, problems

PER_ROW = ["fitted", "residuals", "weighted_residuals", "leverage", "rstandard", "rstudent", "cooks_distance"]
IN_UNITS_OF_Y = ["coef", "se", "sigma", "sigma_ml", "se_hc0", "se_hc1", "se_hc2", "se_hc3"]
WITHOUT_UNITS = ["t", "p", "r2", "adj_r2", "f", "f_p", "rank", "df_resid"]
OVERALL = [*IN_UNITS_OF_Y, *WITHOUT_UNITS, "vcov", "rss", "ess", "tss", "loglik", "aic", "bic"]

hostile_problems = st.builds(
    lambda family, seed: family(random.Random(seed)),
    st.sampled_from([hostile.doubles, hostile.lattice, hostile.exact_types, hostile.few_rows]),
    st.integers(0, 2**32),
)


def fit_of(problem, rows=slice(None), **changes):
    weights = None if problem.weights is None else problem.weights[rows]
    arguments = {"x": problem.x[rows], "y": problem.y[rows], "intercept": problem.intercept, "weights": weights}
    return refimpl.ols(**arguments | changes)


def assert_same(one, other, names, rows=slice(None)):
    for name in names:
        assert bits(getattr(one, name))[rows].tolist() == bits(getattr(other, name)).tolist(), name


@given(hostile_problems, st.integers(0, 2**32))
def test_row_order(problem, seed):
    order = np.random.default_rng(seed).permutation(len(problem.y))
    fit, shuffled = fit_of(problem), fit_of(problem, order)
    assert_same(fit, shuffled, [*OVERALL, "residual_quantiles"])
    assert_same(fit, shuffled, PER_ROW, order)


@given(problems(), st.integers(-900, 900), st.integers(-60, 60))
def test_scaling_by_powers_of_two(data, exponent, more):
    fit = data.fit()
    scaled = data.fit(y=np.ldexp(data.y, exponent))
    for name in [*IN_UNITS_OF_Y, "fitted", "residuals", "residual_quantiles"]:
        assert np.array_equal(getattr(scaled, name), np.ldexp(getattr(fit, name), exponent)), name
    assert np.array_equal(scaled.confint(), np.ldexp(fit.confint(), exponent))
    both = data.fit(x=np.ldexp(data.x, exponent + more), y=np.ldexp(data.y, exponent))
    assert np.array_equal(both.coef[data.intercept :], np.ldexp(fit.coef[data.intercept :], -more))
    assert_same(fit, both, [*WITHOUT_UNITS, "leverage", "rstandard", "rstudent", "cooks_distance"])


@given(hostile_problems)
def test_units_and_the_scale_of_weights_leave_the_tests_alone(problem):
    weights = fractions([1] * len(problem.y) if problem.weights is None else problem.weights) / 7
    rescaled = fit_of(problem, x=fractions(problem.x) / 3, y=fractions(problem.y) * 10**30, weights=weights)
    assert_same(fit_of(problem), rescaled, [*WITHOUT_UNITS, "leverage", "rstudent"])


@given(hostile_problems)
def test_an_intercept_absorbs_any_offset(problem):
    shifted = fit_of(problem, x=fractions(problem.x) + 10**40, y=fractions(problem.y) - Fraction(1, 3), intercept=True)
    fit = fit_of(problem, intercept=True)
    assert_same(fit, shifted, ["residuals", "sigma", "r2", "f_p", "leverage", "aliased"])
    assert bits(fit.se[1:]).tolist() == bits(shifted.se[1:]).tolist()


@given(hostile_problems)
def test_an_intercept_is_a_column_of_ones(problem):
    ones = np.ones((len(problem.y), 1), dtype=problem.x.dtype)
    explicit = fit_of(problem, x=np.hstack([ones, problem.x]), intercept=False)
    assert_same(fit_of(problem, intercept=True), explicit, [*IN_UNITS_OF_Y, *PER_ROW, "p", "aic"])


@given(hostile_problems)
def test_a_weight_of_zero_removes_the_row(problem):
    weights = np.ones(len(problem.y)) if problem.weights is None else problem.weights.copy()
    weights[0] = 0
    assume(weights.any())
    kept = np.flatnonzero(weights)
    with_zeros, without = fit_of(problem, weights=weights), fit_of(problem, kept, weights=weights[kept])
    assert_same(with_zeros, without, OVERALL)
    assert_same(with_zeros, without, PER_ROW, kept)


@given(hostile_problems)
def test_a_whole_weight_repeats_the_row(problem):
    counts = np.arange(len(problem.y)) % 3 + 1
    repeated = fit_of(problem, np.repeat(range(len(counts)), counts), weights=None)
    assert_same(fit_of(problem, weights=counts), repeated, ["coef", "rss", "tss", "r2"])


@settings(max_examples=settings.default.max_examples // 5)
@given(hostile_problems)
def test_many_copies_of_the_rows_give_the_same_fit(problem):
    """Enough rows for several blocks and threads, where the naive oracle cannot follow."""
    rows = np.tile(range(len(problem.y)), 2**13 if problem.x.dtype == problem.y.dtype == float else 2**7)
    fit, copied = fit_of(problem), fit_of(problem, rows)
    assert_same(fit, copied, ["coef", "sigma_ml", "r2", "rank"])
    for name in ("fitted", "residuals", "weighted_residuals"):
        assert np.array_equal(getattr(copied, name), getattr(fit, name)[rows]), name


@given(problems())
def test_a_studentised_residual_is_the_t_of_a_dummy_for_its_row(data):
    with_dummy = data.fit(x=np.column_stack([data.x, np.eye(len(data.y), 1)]))
    assert data.fit().rstudent[0] == with_dummy.t[-1]


@given(problems())
def test_every_road_to_the_last_coefficients_p_value(data):
    fit = data.fit()
    tests = [fit.f_test(np.eye(fit.rank)[-1]), fit.compare(data.fit(x=data.x[:, :-1]))]
    assert {fit.p[-1], fit.anova().p[-2], *(test.p for test in tests)} == {fit.t_test(0).p[-1]}
    assert {fit.anova().f[-2], *(test.f for test in tests)} == {nearest(square(fit.exact("t")))[-1]}


@given(problems())
def test_residuals_are_orthogonal_and_the_squares_add_up(data):
    fit, weights = data.fit(), np.ones(len(data.y)) if data.weights is None else data.weights
    residuals, fitted, leverage = (sum_of(fit.exact(name)) for name in ("residuals", "fitted", "leverage"))
    for column in fractions(data.design()).T:
        assert nearest(residuals(column * fractions(weights))) == 0
    assert nearest(leverage(fractions(np.ones(len(weights))))) == fit.rank
    assert nearest(sum_of(square(fit.exact("residuals")))(fractions(weights))) == fit.rss
    mean = fitted(fractions(weights)) / exact(sum(fractions(weights))) if data.intercept else 0
    assert nearest(sum_of(square(fit.exact("fitted") - mean))(fractions(weights))) == fit.ess


def exact(fraction):
    return constant(fmpq(fraction.numerator, fraction.denominator))


def sum_of(vector):
    return lambda factors: sum(entry(vector, row) * exact(factor) for row, factor in enumerate(factors))


@given(lines)
def test_the_formulas_for_a_line_agree_with_the_general_ones(data):
    fit, x, y, n = data.fit(), fractions(data.x[:, 0]), fractions(data.y), len(data.y)
    mean_x, mean_y, var_x, sd_x, sd_y, cov, cor = map(
        fit.exact, ["mean_x", "mean_y", "var_x", "sd_x", "sd_y", "cov", "cor"]
    )
    sxx, sxy = (moments.centred_sum(exact(sum(x * z)), exact(sum(x)), exact(sum(z)), n) for z in (x, y))
    slopes = [
        line.slope(sxy, sxx),
        line.slope_from_covariance(cov, var_x),
        line.slope_from_correlation(cor, sd_x, sd_y),
    ]
    assert {nearest(slope) for slope in slopes} == {fit.coef[1]}
    assert nearest(line.intercept(mean_y, slopes[0], mean_x)) == fit.coef[0]
    variance = square(fit.exact("sigma"))
    assert nearest(sqrt(line.slope_variance(variance, sxx))) == fit.se[1]
    assert nearest(sqrt(line.intercept_variance(variance, n, mean_x, sxx))) == fit.se[0]
    assert nearest(line.line_leverage(exact(x[0]) - mean_x, n, sxx)) == fit.leverage[0]
    assert nearest(square(cor)) == fit.r2
    assert nearest(line.slope_through_origin(exact(sum(x * y)), exact(sum(x * x)))) == data.fit(intercept=False).coef[0]
    a, b = (entry(refimpl.ols(y, x).exact("coef"), row) for row in (0, 1))
    assert [nearest(1 / b), nearest(-a / b)] == [fit.reverse_slope, fit.reverse_intercept]
    assert fit.predict([0.0], "confidence")[0, 1:].tolist() == fit.confint()[0].tolist()


@given(hostile_problems, st.integers(1, 80))
def test_digits_are_the_true_value_rounded_once(problem, count):
    fit, naive = fit_of(problem), Regression(problem.x, problem.y, problem.intercept, problem.weights)
    texts = [
        *np.array(fit.digits("coef", count))[naive.kept],
        *fit.digits("residuals", count),
        fit.digits("rss", count),
    ]
    context = Context(prec=count)
    for text, value in zip(texts, [*naive.b, *naive.e, naive.rss], strict=True):
        assert Decimal(text) == context.divide(value.numerator, value.denominator)


@pytest.mark.parametrize("name", refimpl.ols([1], [1]).quantities())
def test_the_digits_of_every_quantity_round_to_its_double(name):
    diamond = refimpl.dataset("diamond")
    fit = refimpl.ols(diamond["carat"], diamond["price"])
    assert np.array_equal(np.array(fit.digits(name, 40), dtype=float), getattr(fit, name))


def test_digits_of_irrationals_and_beyond_the_range_of_doubles():
    assert Decimal(refimpl.ols(np.empty((2, 0)), [0, 2]).digits("sigma", 500)) == Context(prec=500).sqrt(2)
    fit = refimpl.ols([1e-300, 2e-300], [1e300, 2e300], intercept=False)
    assert fit.coef[0] == np.inf
    assert Decimal(fit.digits("coef", 5)[0]) == Decimal("1e600")
