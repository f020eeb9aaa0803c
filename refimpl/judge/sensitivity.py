"""The sizes that say how far a stable method may stray, in floats: norms of the data, of the solution and of (XᵀX)⁻¹.

A method is backward stable if its answer is exact for data in which each column has moved by δ = c · ε times its norm.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from flint import arb, fmpq

from refimpl.exact.balls import each
from refimpl.exact.beta import FIRST_PRECISION
from refimpl.exact.number import Exact, Floats
from refimpl.exact.precision import working_precision
from refimpl.exact.rounding import double_of_rational
from refimpl.exact.sources import rationals
from refimpl.suite.problem import Problem

_PLAIN_POWERS = 64  # data within 2^±64 keep their own units
_HOPELESS = 0.125  # δ · κ: from here on the moved columns may be nearly dependent, and first-order bounds fail


def slack(rows: int) -> float:
    """c. LAPACK's SVD stops iterating at about 50ε, and the error of a long sum of like terms grows with the rows."""
    return 128 + rows / 8


class Sensitivity:
    """Everything is in units of 2^x_power for the columns and 2^y_power for y, and is 0 for aliased columns."""

    def __init__(self, problem: Problem, rounded: Callable[[Exact], Any]) -> None:
        self._problem = problem
        self._rounded = rounded
        estimates = problem.estimates
        self.delta = slack(problem.case.n) * problem.declarations.epsilon(problem.case)
        squares = problem.fit.totals.gram.diagonal().tolist()
        powers = [_power(square) for square in squares]
        norms = np.sqrt(
            [double_of_rational(s / fmpq(4) ** e if e else s) for s, e in zip(squares, powers, strict=True)]
        )
        columns = slice(estimates.columns.start, estimates.columns.stop)
        self.y_power, self.y_norm = powers[-1], norms[-1]
        self.x_power: Any = np.array(powers[columns]) if any(powers[columns]) else 0
        self.x_norms = norms[columns]
        with working_precision(FIRST_PRECISION):
            factor = estimates.system.factor()[columns]
            if any(powers[columns]):
                factor = factor * each(lambda power: arb(2) ** power)(self.x_power)[:, None]
        self.factor = factor.astype(np.float64)
        self.inverse = self.factor @ self.factor.T
        self.root_variances = np.sqrt(self.inverse.diagonal())
        self.condition = float(self.x_norms @ self.root_variances)
        """κ = Σ dⱼ√Cⱼⱼ, which is within a factor of p of the condition number of X with its columns scaled."""
        self.hopeless = not self.delta * self.condition < _HOPELESS
        self.move = self.delta / (1 - min(_HOPELESS, self.delta * self.condition)) ** 2
        """δ, with room for the terms of second order."""

    def value(self, x: Exact, power: Any = 0) -> Any:
        """An exact quantity, in units of 2^power."""
        if isinstance(power, np.ndarray):
            x = x * rationals(each(lambda e: fmpq(2) ** -e)(power))
        elif power:
            x = x * fmpq(2) ** -power
        return np.float64(self._rounded(x))

    @cached_property
    def coef(self) -> Floats:
        coef: Floats = self.value(self._problem.estimates.coef, self.y_power - self.x_power)
        return coef

    @cached_property
    def coef_sizes(self) -> Floats:
        return np.where(np.isnan(self.coef), 0, abs(self.coef))

    @cached_property
    def rss(self) -> Any:
        return self.value(self._problem.estimates.rss, 2 * self.y_power)

    @cached_property
    def residual_norm(self) -> Any:
        return np.sqrt(self.rss)

    @cached_property
    def data_norm(self) -> Any:
        """‖y‖ + Σ dⱼ|bⱼ|: moving all the columns does as much to the residuals as moving y by δ times this."""
        return self.y_norm + self.x_norms @ self.coef_sizes

    @cached_property
    def leans(self) -> Floats:
        """Σⱼ dⱼ|Cᵢⱼ|: the sensitivity of √Cᵢᵢ."""
        leans: Floats = abs(self.inverse) @ self.x_norms
        return leans

    @cached_property
    def coef_error(self) -> Floats:
        error: Floats = self.move * (self.root_variances * self.data_norm + self.leans * self.residual_norm)
        return error

    @cached_property
    def fit_error(self) -> Any:
        """Of the whole vector of weighted residuals, in this model or in one with fewer columns."""
        return self.move * (self.data_norm + self.condition * (self.y_norm + self.residual_norm))

    def design(self, x: Any) -> Floats:
        """Rows of predictors as rows of X."""
        rows = np.column_stack([np.ones((len(x), int(self._problem.case.intercept))), x.astype(np.float64)])
        return rows if isinstance(self.x_power, int) else np.ldexp(rows, -self.x_power)

    def mean_error(self, rows: Floats) -> Floats:
        """Of x₀ᵀb for each row x₀. The last term lets b come from an explicit inverse, which is only forward stable."""
        whitened = rows @ self.factor
        moved_data = np.linalg.norm(whitened, axis=1) * self.data_norm + self._lean(whitened) * self.residual_norm
        error: Floats = self.move * (moved_data + abs(rows) @ (self.coef_sizes + self.root_variances * self.y_norm))
        return error

    def root_variance_error(self, rows: Floats) -> Floats:
        """Of √(x₀ᵀCx₀) for each row x₀."""
        error: Floats = self.move * (self._lean(rows @ self.factor) + abs(rows) @ self.root_variances)
        return error

    def _lean(self, whitened: Floats) -> Any:
        return abs(whitened @ self.factor.T) @ self.x_norms


def _power(square: fmpq) -> int:
    power = int(square.p.bit_length() - square.q.bit_length()) // 2
    return power if square and abs(power) > _PLAIN_POWERS else 0
