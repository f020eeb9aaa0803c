"""Each formula on numbers that can be followed by hand. The mutation run shows that these pin every formula down."""

from fractions import Fraction
from math import inf, nan

import numpy as np
from flint import fmpq
from mpmath import mp

from refimpl.exact.columns import Column
from refimpl.exact.number import Exact
from refimpl.exact.rounding import nearest
from refimpl.exact.sources import constant, rationals
from refimpl.exact.system import System
from refimpl.exact.table import Table
from refimpl.formulas import distributions, inference, influence, least_squares, likelihood, line, moments, variation
from tests.naive.rounding import nearest_sum


def n(top, bottom=1):
    return constant(fmpq(top, bottom))


def fmpqs(values):
    return np.frompyfunc(lambda value: fmpq(*Fraction(value).as_integer_ratio()), 1, 1)(np.array(values, dtype=object))


def vector(*values):
    return rationals(fmpqs(values))


def rounded(expression):
    return nearest_sum(lambda: [expression()])


# x = 1…5 and y = (1, 3, 2, 5, 4), for which β̂ = (0.6, 0.8) and C = [[1.1, −0.3], [−0.3, 0.1]].
ROWS = Table.of([Column.of(np.array(column)) for column in ([1] * 5, [1, 2, 3, 4, 5], [1, 3, 2, 5, 4])])
GRAM = fmpqs([[5, 15, 15], [15, 55, 53], [15, 53, 55]])
XTX = System(GRAM, [0, 1], 5)
BETA = vector("0.6", "0.8", 0)


def ranked(rank):
    return n([1, 2, 4, 8, 16, 32][rank])


# (formula, arguments, value)
EXAMPLES = [
    (moments.mean, (n(15), 4), 3.75),
    (moments.centred_sum, (n(53), n(15), n(12), 5), 17),
    (moments.variance, (n(10), 5), 2.5),
    (moments.standard_deviation, (n(49),), 7),
    (moments.covariance, (n(-9), 5), -2.25),
    (moments.correlation, (n(6), n(3), n(5)), 0.4),
    (moments.quantile, (ranked, 6, fmpq(2, 3)), 32 / 3),
    (moments.quantile, (ranked, 6, fmpq(1)), 32),
    (moments.five_numbers, (ranked, 6), [1, 2.5, 6, 14, 32]),
    (line.slope_through_origin, (n(53), n(55)), 53 / 55),
    (line.slope, (n(8), n(10)), 0.8),
    (line.slope_from_covariance, (n(2), n(5, 2)), 0.8),
    (line.slope_from_correlation, (n(4, 5), n(2), n(3)), 1.2),
    (line.intercept, (n(4), n(4, 5), n(3)), 1.6),
    (line.slope_variance, (n(6, 5), n(10)), 0.12),
    (line.intercept_variance, (n(6, 5), 5, n(3), n(10)), 1.32),
    (line.line_leverage, (n(-2), 5, n(10)), 0.6),
    (line.reverse_slope, (n(10), n(8)), 1.25),
    # [[2, 6], [6, 7]] has the eigenvector (2, 3) for its larger eigenvalue, 11.
    (line.pca_slope, (n(2), n(7), n(6)), 1.5),
    (line.pca_slope, (n(7), n(2), n(-6)), -2 / 3),
    (line.pca_slope, (n(3), n(3), n(-1)), -1),
    (line.pca_slope, (n(3), n(1), n(0)), 0),
    (line.pca_slope, (n(1), n(3), n(0)), inf),
    (line.pca_slope, (n(3), n(3), n(0)), nan),
    (least_squares.normal_equations, (XTX, GRAM[-1]), [0.6, 0.8, 0]),
    (least_squares.fitted_values, (ROWS, BETA), [1.4, 2.2, 3, 3.8, 4.6]),
    (least_squares.residuals, (ROWS, BETA), [-0.4, 0.8, -1, 1.2, -0.6]),
    (least_squares.weighted_residuals, (vector(-2, 5, 7), vector(9, 4, 0)), [-6, 10, 0]),
    (least_squares.unscaled_mean_variance, (ROWS, XTX), [0.6, 0.3, 0.2, 0.3, 0.6]),
    (least_squares.scaled_variance, (n(6, 5), n(11, 10)), 1.32),
    (least_squares.prediction_variance, (n(6, 5), n(11, 10), n(4)), 1.62),
    (variation.residual_sum_of_squares, (n(55), n(257, 5)), 3.6),
    (variation.explained_sum_of_squares, (n(10), n(18, 5)), 6.4),
    (variation.mean_square, (n(18, 5), 3), 1.2),
    (variation.error_variance, (n(18, 5), 5, 2), 1.2),
    (variation.error_variance_ml, (n(18, 5), 5), 0.72),
    (variation.r_squared, (n(18, 5), n(10)), 0.64),
    (variation.adjusted_r_squared, (n(16, 25), 4, 3), 0.52),
    (inference.t_statistic, (n(4), 7, n(2)), -1.5),
    (inference.f_statistic, (n(32), 2, n(5)), 3.2),
    # The slope is 0.8 from 0, and its unscaled variance 0.1: dropping x costs the whole ESS.
    (inference.hypothesis_sum_of_squares, (XTX, fmpqs([[0, 1, 0]]), vector("0.8")), 6.4),
    (inference.interval, (n(10), n(3), n(7, 4)), [4.75, 15.25]),
    # On 1 degree of freedom t is Cauchy, with quartiles ±1. On 2, P(|T| < t) = t / √(2 + t²).
    (inference.critical_value, (fmpq(1, 2), 1), 1),
    (inference.critical_value, (fmpq(7, 9), 2), 1.75),
    (inference.critical_value, (fmpq(1, 2), 0), nan),
    (distributions.t_two_tails, (n(-7, 4), 2), 2 / 9),
    (distributions.t_tail, (n(7, 4), 2), 1 / 9),
    (distributions.t_tail, (n(-7, 4), 2), 8 / 9),
    (distributions.t_tail, (n(0), 7), 0.5),
    (distributions.t_quantile, (fmpq(8, 9), 2), 1.75),
    (distributions.t_quantile, (fmpq(1, 4), 1), -1),
    (distributions.t_quantile, (fmpq(4, 9), 2), -rounded(lambda: 1 / mp.sqrt(40))),
    (distributions.t_quantile, (fmpq(1, 2), 7), 0),
    # With 2 degrees of freedom on top, P(F > f) = (1 + 2f/d)^(−d/2).
    (distributions.f_tail, (n(12), 2, 6), 1 / 125),
    (distributions.f_quantile, (fmpq(124, 125), 2, 6), 12),
    (distributions.f_quantile, (fmpq(0), 2, 6), 0),
    (distributions.f_quantile, (fmpq(1), 2, 6), inf),
    (likelihood.log_likelihood, (n(3), 5, 7), rounded(lambda: 1 - 2.5 * mp.log(6 * mp.pi))),
    (likelihood.aic, (n(-7), 3), 20),
    (likelihood.bic, (n(-7), 3, 5), rounded(lambda: 14 + mp.log(125))),
    (influence.standardised_residuals, (n(-3), n(9, 25), n(25)), -0.75),
    (influence.error_variance_without_row, (n(3), n(1, 4), n(40), 5), 7),
    (influence.studentised_residuals, (n(3), n(3, 4), n(100), 5), 1.5),
    (influence.cooks_distance, (n(-5), n(1, 5), 2), 3.125),
    (influence.hc0, (n(-3),), 9),
    (influence.hc1, (n(-3), 5, 4), 11.25),
    (influence.hc2, (n(-3), n(1, 4)), 12),
    (influence.hc3, (n(-3), n(1, 4)), 16),
    # Only the first row has any variance, and it moves β̂ by C·(1, 1) = (0.8, −0.2) for each unit of y.
    (influence.robust_variances, (ROWS, XTX, vector(3, 0, 0, 0, 0)), [1.92, 0.12, 0]),
]


def evaluate(formula, arguments):
    value = formula(*arguments)
    if isinstance(value, list | tuple):
        return [nearest(part) for part in value]
    return nearest(value if isinstance(value, Exact) else value.vector())


def holds(formula, arguments, value):
    return np.array_equal(evaluate(formula, arguments), value, equal_nan=True)
