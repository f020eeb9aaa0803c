"""The exact quantities of a fit that need its rows, and not their totals alone."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from refimpl.errors import InputError
from refimpl.exact.number import Exact, Indices, Mask, Operand
from refimpl.exact.ranking import Ranking
from refimpl.exact.rounding import nearest, sign
from refimpl.exact.rowwise import log_of_product
from refimpl.exact.sources import NAN, constant, doubles
from refimpl.formulas import influence, least_squares, likelihood, moments, variation
from refimpl.model.estimates import Estimates
from refimpl.model.sample import Sample


class Observed:
    def __init__(self, estimates: Estimates, sample: Sample | None) -> None:
        self.estimates = estimates
        self._sample = sample

    @property
    def sample(self) -> Sample:
        if self._sample is None:
            raise InputError("this needs the fit's rows, and a fit that was streamed or merged keeps none")
        return self._sample

    @cached_property
    def weights(self) -> Exact | None:
        return None if self.sample.weights is None else self.sample.weights.exact()

    @cached_property
    def fitted(self) -> Exact:
        if self._is_perfect:
            return self.sample.response.exact()
        return least_squares.fitted_values(self.sample.table, self.estimates.beta)

    @cached_property
    def residuals(self) -> Exact:
        if self._is_perfect:
            return doubles(np.zeros(len(self.sample.table)))
        return least_squares.residuals(self.sample.table, self.estimates.beta)

    @cached_property
    def weighted_residuals(self) -> Exact:
        if self.weights is None or self._is_perfect:
            return self.residuals
        return least_squares.weighted_residuals(self.residuals, self.weights)

    @cached_property
    def residual_quantiles(self) -> list[Exact]:
        if sign(self.estimates.rss) == 0:
            return [constant(0)] * 5
        return moments.five_numbers(self.ranked_residual, self.estimates.totals.rows)

    def ranked_residual(self, rank: int) -> Exact:
        """The weighted residual that has `rank` smaller ones before it."""
        return self._ranking(rank)

    @cached_property
    def leverage(self) -> Exact:
        return self._weighted(least_squares.unscaled_mean_variance(self.sample.table, self.estimates.system))

    @cached_property
    def rstandard(self) -> Exact:
        r = influence.standardised_residuals(self.weighted_residuals, self.leverage, self.estimates.error_variance)
        return r.undefined_at(self._unstandardisable)

    @cached_property
    def rstudent(self) -> Exact:
        fit = self.estimates
        r = influence.studentised_residuals(self.weighted_residuals, self.leverage, fit.rss, fit.df_resid)
        return r.undefined_at(self._unstandardisable)

    @property
    def cooks_distance(self) -> Exact:
        return influence.cooks_distance(self.rstandard, self.leverage, self.estimates.rank)

    @cached_property
    def se_hc0(self) -> Exact:
        return self._robust(influence.hc0(self.weighted_residuals))

    @cached_property
    def se_hc1(self) -> Exact:
        fit = self.estimates
        return self._robust(influence.hc1(self.weighted_residuals, fit.n, fit.df_resid) if fit.df_resid else None)

    @cached_property
    def se_hc2(self) -> Exact:
        return self._robust_by_leverage(influence.hc2)

    @cached_property
    def se_hc3(self) -> Exact:
        return self._robust_by_leverage(influence.hc3)

    @cached_property
    def loglik(self) -> Exact:
        fit = self.estimates
        return likelihood.log_likelihood(variation.error_variance_ml(fit.rss, fit.n), fit.n, self.sum_log_weights())

    @property
    def aic(self) -> Exact:
        return likelihood.aic(self.loglik, self.estimates.rank + 1)

    @property
    def bic(self) -> Exact:
        return likelihood.bic(self.loglik, self.estimates.rank + 1, self.estimates.n)

    @cached_property
    def has_row_of_full_leverage(self) -> bool:
        if not self.estimates.df_resid:
            return True
        slack = 1 - self.leverage
        return any(sign(slack, row) == 0 for row in np.flatnonzero(nearest(slack) == 0).tolist())

    @cached_property
    def _is_perfect(self) -> bool:
        """Whether every residual is 0, which no enclosure could show for them one by one."""
        return self.sample.weightless is None and sign(self.estimates.rss) == 0

    @cached_property
    def _unstandardisable(self) -> Mask | None:
        return np.ones(len(self.sample.table), bool) if sign(self.estimates.rss) == 0 else self.sample.weightless

    @cached_property
    def _ranking(self) -> Ranking:
        return self.ranking()

    def ranking(self, repeats: Indices | None = None) -> Ranking:
        return Ranking(self.weighted_residuals, self.sample.identity, repeats)

    def _weighted(self, vector: Exact) -> Exact:
        return vector if self.weights is None else self.weights * vector

    def _robust_by_leverage(self, estimator: Callable[[Exact, Exact], Exact]) -> Exact:
        defined = not self.has_row_of_full_leverage
        return self._robust(estimator(self.weighted_residuals, self.leverage) if defined else None)

    def _robust(self, row_variances: Exact | None) -> Exact:
        fit = self.estimates
        if row_variances is None or sign(fit.rss) == 0:
            return (NAN if row_variances is None else constant(0)) * fit.unscaled_variances
        variances = influence.robust_variances(self.sample.table, fit.system, self._weighted(row_variances))
        return moments.standard_deviation(fit.per_coefficient(variances))

    def sum_log_weights(self) -> Operand:
        totals = self.estimates.totals
        if totals.gram[0, 0] == totals.squared_weights == totals.n or self.weights is None:  # each weight is 0 or 1
            return 0
        weightless = self.sample.weightless
        return log_of_product(
            self.weights, np.arange(totals.rows) if weightless is None else np.flatnonzero(~weightless)
        )
