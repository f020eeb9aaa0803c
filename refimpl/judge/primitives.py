"""The ranges within which a stable method finds the few quantities that all the others are built from."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from refimpl.exact.number import Exact, Floats
from refimpl.exact.rounding import sign
from refimpl.formulas import variation
from refimpl.judge.ranges import Range, Ranges
from refimpl.judge.sensitivity import Sensitivity
from refimpl.model.prediction import Prediction
from refimpl.suite.problem import Problem

Entries: TypeAlias = Iterator[tuple[Exact, Range]]

QUANTILE_ERROR = 1e-10  # libraries find t's quantiles by iteration, and stop short of full precision
ANYTHING = Range(np.float64(-np.inf), np.float64(np.inf))


class Primitives:
    """Each public method is a primitive, and yields the exact quantities that it covers with their ranges."""

    def __init__(self, problem: Problem, sizes: Sensitivity, ranges: Ranges) -> None:
        self._problem = problem
        self._estimates = problem.estimates
        self._observed = problem.observed
        self._sizes = sizes
        self._ranges = ranges

    def coef(self) -> Entries:
        s = self._sizes
        yield self._estimates.coef, Range.around(s.coef, s.coef_error, s.y_power - s.x_power)

    def rss(self) -> Entries:
        """An error in the fitted values that stays within the span of X adds to RSS only by its square."""
        s = self._sizes
        low, high, power = Range.squared_around(s.rss, s.move * s.data_norm, s.y_power)
        yield self._estimates.rss, Range(low, high + s.fit_error**2, power)

    def tss(self) -> Entries:
        s = self._sizes
        for tss in {self._estimates.tss, self._problem.r2_tss}:
            yield tss, self._sum_of_squares(tss, s.y_norm, s.y_power)

    def ess(self) -> Entries:
        """ESS may be TSS − RSS, or a sum of squares of its own, whose error does not cancel that of TSS in R²."""
        s, fit, ranges = self._sizes, self._estimates, self._ranges
        own = Range.squared_around(s.value(fit.ess, 2 * s.y_power), s.fit_error, s.y_power)
        yield fit.ess, own.hull(ranges(variation.explained_sum_of_squares(fit.tss, fit.rss)))
        yield fit.r2, ranges.divide(own, ranges(fit.tss)).hull(ranges(variation.r_squared(fit.rss, fit.tss)))

    def variances(self) -> Entries:
        s, variances = self._sizes, self._estimates.unscaled_variances
        yield variances, Range.squared_around(s.value(variances, -2 * s.x_power), s.move * s.leans, -s.x_power)

    def covariances(self) -> Entries:
        s = self._sizes
        for index, column in enumerate(self._estimates.unscaled_vcov):
            power = -s.x_power - (0 if isinstance(s.x_power, int) else s.x_power[index])
            yield column, Range.around(s.value(column, power), self._inverse_error[index], power)

    def critical_value(self) -> Entries:
        """Two roundings matter: of the level, which is a large share of a small α, and of df / (df + t²) near 1."""
        level, epsilon = self._problem.case.level, self._ranges.epsilon
        t = self._estimates.critical_value(self._problem.level)
        value = self._sizes.value(t)
        error = max(QUANTILE_ERROR, 64 * epsilon) + 4 * epsilon * (
            1 / (1 - level) + self._estimates.df_resid / value**2
        )
        yield t, Range(value * (1 - error), value / (1 - error)) if error < 0.5 else Range(value * 0, value * np.inf)

    def fitted(self) -> Entries:
        yield self._per_row(self._observed.fitted)

    def residuals(self) -> Entries:
        yield self._per_row(self._observed.residuals)

    def leverage(self) -> Entries:
        """The rows themselves move with the columns, so √h is good to δκ however small it is."""
        s, leverage = self._sizes, self._observed.leverage
        yield leverage, Range.squared_around(s.value(leverage), 2 * s.move * s.condition)

    def deletion(self) -> Entries:
        """Where the other rows may fit perfectly, floats may make their variance negative, or divide noise by 0."""
        studentised = self._observed.rstudent
        bounds = self._ranges(studentised)
        yield studentised, _unbounded_at(~np.isfinite(bounds.high - bounds.low), bounds)

    def predictions(self) -> Entries:
        s, new = self._sizes, self._problem.prediction
        centre, error = s.value(new.mean, s.y_power), s.mean_error(s.design(self._problem.case.new_x))
        yield new.mean, _unbounded_at(new.undefined, Range.around(centre, error, s.y_power))

    def new_variances(self) -> Entries:
        s, variances = self._sizes, self._problem.prediction.unscaled_variance
        error = s.root_variance_error(s.design(self._problem.case.new_x))
        yield variances, Range.squared_around(s.value(variances), error)

    def moments(self) -> Entries:
        s, pair, gram = self._sizes, self._estimates.bivariate, self._problem.fit.totals.gram
        x_power, x_norm = int(np.ravel(s.x_power)[-1]), s.x_norms[-1]
        sxx, syy = self._sum_of_squares(pair.sxx, x_norm, x_power), self._sum_of_squares(pair.syy, s.y_norm, s.y_power)
        yield from ((pair.sxx, sxx), (pair.syy, syy))
        power = x_power + s.y_power
        x_error, y_error = 2 * s.delta * x_norm, 2 * s.delta * s.y_norm
        error = x_error * np.sqrt(syy.high) + y_error * np.sqrt(sxx.high) + x_error * y_error
        yield pair.sxy, Range.around(s.value(pair.sxy, power), error, power)
        root_weight = np.sqrt(float(gram[0, 0]))
        yield pair.mean_x, Range.around(s.value(pair.mean_x, x_power), x_error / root_weight, x_power)
        yield pair.mean_y, Range.around(s.value(pair.mean_y, s.y_power), y_error / root_weight, s.y_power)

    def direction(self) -> Entries:
        """An eigenvector's angle is good to δ at best, so the slope of a steep or a flat line is less so."""
        pair = self._estimates.bivariate
        low, high = self._ranges(pair.pca_slope).in_units_of()
        steepest = np.maximum(abs(low), abs(high))
        if steepest * self._sizes.delta < 0.25:
            error = 2 * self._sizes.delta * (1 + steepest**2)
            yield pair.pca_slope, Range(low - error, high + error)
        else:  # the line may be vertical
            yield from ((pair.pca_slope, ANYTHING), (pair.pca_intercept, ANYTHING))

    def gains(self) -> Entries:
        left = self._sizes.rss
        for test in reversed(self._estimates.sequential):
            yield test.ss, self._gain(test.ss, left, self._sizes.fit_error)
            left = left + self._sizes.value(test.ss, 2 * self._sizes.y_power)

    def nested_gain(self) -> Entries:
        gain = self._problem.nested.ss
        yield gain, self._gain(gain, self._sizes.rss, self._sizes.fit_error)

    def contrast_gain(self) -> Entries:
        """There is room for both usual routes: Wald's form with an explicit C, and a fit under the constraints."""
        s, case, test = self._sizes, self._problem.case, self._problem.contrast
        if np.isnan(sign(test.ss)):
            return
        matrix = np.ldexp(case.contrast, s.y_power - s.x_power)
        middle = matrix @ s.inverse @ matrix.T
        scale = np.outer(*[np.sqrt(middle.diagonal())] * 2)
        middle_error = abs(matrix) @ self._inverse_error @ abs(matrix).T
        if not np.linalg.det(middle / scale) > 8 * (middle_error / scale).max():
            yield test.ss, ANYTHING
            return
        inverse = np.linalg.inv(middle / scale) / scale
        coef = np.nan_to_num(s.coef)
        pull = inverse @ (matrix @ coef - case.contrast_rhs)
        departure_error = abs(matrix) @ s.coef_error + s.move * abs(case.contrast_rhs)
        wald_error = 2 * abs(pull) @ (departure_error + middle_error @ abs(pull))
        wald_error += 2 * departure_error @ abs(inverse) @ departure_error
        constrained = coef - s.inverse @ matrix.T @ pull
        low, high, power = self._gain(test.ss, s.rss, s.fit_error + s.move * s.x_norms @ abs(constrained))
        yield test.ss, Range(low - wald_error, high + wald_error, power)

    def hc0(self) -> Entries:
        yield self._robust(self._observed.se_hc0, 1.0, 0)

    def hc1(self) -> Entries:
        fit = self._estimates
        yield self._robust(self._observed.se_hc1, np.sqrt(np.float64(fit.n) / fit.df_resid), 0)

    def hc2(self) -> Entries:
        yield self._robust(self._observed.se_hc2, 1.0, 0.5)

    def hc3(self) -> Entries:
        yield self._robust(self._observed.se_hc3, 1.0, 1)

    def _robust(self, errors: Exact, factor: float, leverage_power: float) -> tuple[Exact, Range]:
        """The error is the length of a column of XC, each entry times factor · e / (1 − h)^leverage_power."""
        s, power, drift = self._sizes, self._sizes.y_power - self._sizes.x_power, 0
        if leverage_power:
            leverage_error = 5 * s.move * s.condition
            room = 1 - s.value(self._observed.leverage).max() - leverage_error
            if not room > 0:
                return errors, ANYTHING
            factor, drift = factor / room**leverage_power, leverage_error / room
        centre = s.value(errors, power)
        error = factor * s.root_variances * (s.fit_error + 2 * s.move * s.condition * s.residual_norm)
        return errors, Range.around(centre, error + drift * centre, power)

    def _gain(self, gain: Exact, left: Any, error: Any) -> Range:
        """A difference of two models' RSS, of which the larger model leaves `left`, and each residual has `error`."""
        power = 2 * self._sizes.y_power
        centre = self._sizes.value(gain, power)
        return Range.around(centre, 2 * error * (np.sqrt(left) + np.sqrt(left + centre) + error), power)

    def _sum_of_squares(self, total: Exact, norm: Any, power: int) -> Range:
        """Of one column about its mean. Any routine can see that a column is constant, so 0 must stay 0."""
        value = self._sizes.value(total, 2 * power)
        return Range.squared_around(value, 2 * self._sizes.delta * norm * (value != 0), power)

    def _per_row(self, vector: Exact) -> tuple[Exact, Range]:
        s = self._sizes
        return vector, _unbounded_at(
            self._inestimable, Range.around(s.value(vector, s.y_power), self._row_error, s.y_power)
        )

    @cached_property
    def _row_error(self) -> Floats:
        """Of a fitted value or a residual: a prediction's, and the move of the row itself."""
        s, case = self._sizes, self._problem.case.take(self._problem.case.complete)
        weights = np.ones(case.n) if case.weights is None else np.where(case.weights > 0, case.weights, np.inf)
        own = s.data_norm / np.sqrt(weights) + abs(np.ldexp(case.y.astype(np.float64), -s.y_power))
        error: Floats = s.mean_error(s.design(case.x)) + s.move * own
        return error

    @cached_property
    def _inestimable(self) -> Any:
        """Rows of weight 0 whose fitted value depends on which columns were dropped."""
        fit, case = self._problem.fit, self._problem.case
        if self._observed.sample.weightless is None or fit.rank == case.p:
            return None
        return Prediction(self._estimates, fit.layout.encode(case.x[case.complete])).undefined

    @cached_property
    def _inverse_error(self) -> Floats:
        half = np.outer(self._sizes.root_variances, self._sizes.move * self._sizes.leans)
        return half + half.T


def _unbounded_at(rows: Any, bounds: Range) -> Range:
    if rows is None:
        return bounds
    return Range(np.where(rows, -np.inf, bounds.low), np.where(rows, np.inf, bounds.high), bounds.power)
