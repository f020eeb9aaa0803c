"""Exact predictions at new rows, with their intervals."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from flint import fmpq

from refimpl.errors import InputError
from refimpl.exact.columns import Column
from refimpl.exact.number import Exact
from refimpl.exact.sources import constant
from refimpl.exact.table import Table
from refimpl.formulas import inference, least_squares, moments
from refimpl.model.estimates import Estimates
from refimpl.model.sample import zero_weights


class Prediction:
    """A row is undefined if it has a missing value, or if it is not estimable: the aliased columns would decide it."""

    def __init__(self, estimates: Estimates, columns: Sequence[Column]) -> None:
        self.estimates = estimates
        self.table = Table.of(columns)
        self.undefined = self.table.incomplete_rows()
        if self.undefined is not None:
            self.table.values[:, self.undefined] = 0
        if estimates.rank < len(estimates.columns):
            inestimable = ~self.table.annihilates(estimates.system.null_space)
            self.undefined = inestimable if self.undefined is None else inestimable | self.undefined

    @cached_property
    def mean(self) -> Exact:
        return least_squares.fitted_values(self.table, self.estimates.beta).undefined_at(self.undefined)

    @cached_property
    def unscaled_variance(self) -> Exact:
        return least_squares.unscaled_mean_variance(self.table, self.estimates.system)

    def mean_interval(self, level: fmpq) -> tuple[Exact, Exact]:
        variance = least_squares.scaled_variance(self.estimates.error_variance, self.unscaled_variance)
        return self._interval(variance, level)

    def prediction_interval(self, level: fmpq, weights: Column | None = None) -> tuple[Exact, Exact]:
        if weights is not None:
            if len(weights) != len(self.table):
                raise InputError(f"lengths differ: there are {len(weights)} weights for {len(self.table)} new rows")
            weights = Table.of([weights]).column(0)
            if not all(np.isfinite(part).all() for _, part in weights.parts):
                raise InputError("the weights of new rows must be neither missing nor infinite")
            zero_weights(weights)
        w = constant(1) if weights is None else weights.exact()
        variance = least_squares.prediction_variance(self.estimates.error_variance, self.unscaled_variance, w)
        return self._interval(variance, level)

    def _interval(self, variance: Exact, level: fmpq) -> tuple[Exact, Exact]:
        fit = self.estimates
        centre = self.mean if fit.df_resid else self.mean.undefined_at(np.ones(len(self.table), bool))
        return inference.interval(centre, moments.standard_deviation(variance), fit.critical_value(level))
