"""The exact quantities of a fit that follow from its totals alone, each built from the formulas when first asked for.

Inside, vectors are as long as the Gram matrix is wide, with 0 for the response and for unused or aliased columns.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from flint import fmpq

from refimpl.errors import InputError
from refimpl.exact.number import Exact, Mask, Operand
from refimpl.exact.rounding import sign
from refimpl.exact.sources import NAN, constant, section
from refimpl.exact.system import Solution, System
from refimpl.formulas import distributions, inference, least_squares, moments, variation
from refimpl.model.bivariate import Bivariate
from refimpl.model.layout import Layout
from refimpl.model.totals import Totals


@dataclass(frozen=True)
class ExactFTest:
    ss: Exact
    df: int
    f: Exact
    p: Exact


class Estimates:
    def __init__(self, layout: Layout, totals: Totals) -> None:
        if not totals.n:
            raise InputError(f"there are no rows to fit{_why_empty(totals)}")
        self.layout = layout
        self.totals = totals
        self.n = totals.n
        self.columns = range(0 if layout.intercept else 1, len(totals.gram) - 1)
        self.system = System(totals.gram, self.columns, totals.n)
        self.rank = len(self.system.kept)
        self.df_resid = self.n - self.rank
        self.df_model = self.rank - layout.intercept
        self._critical_values: dict[fmpq, Exact] = {}

    @cached_property
    def aliased(self) -> Mask:
        return ~np.isin(self.columns, self.system.kept)

    def per_coefficient(self, vector: Exact) -> Exact:
        return section(vector, self.columns).undefined_at(self.aliased if self.rank < len(self.columns) else None)

    @cached_property
    def solution(self) -> Solution:
        return least_squares.normal_equations(self.system, self.totals.gram[-1])

    @cached_property
    def beta(self) -> Exact:
        return self.solution.vector()

    @cached_property
    def coef(self) -> Exact:
        return self.per_coefficient(self.beta)

    @cached_property
    def rss(self) -> Exact:
        if not self.df_resid:
            return constant(0)
        rss = variation.residual_sum_of_squares(self._sum(-1, -1), self.solution.gain(0, self.rank))
        return rss if sign(rss) else constant(0)  # a ball that is exactly 0 keeps all that follows from it quick

    @cached_property
    def tss(self) -> Exact:
        if not self.layout.intercept:
            return self._sum(-1, -1)
        sum_y = self._sum(0, -1)
        return moments.centred_sum(self._sum(-1, -1), sum_y, sum_y, self.totals.gram[0, 0])

    @cached_property
    def ess(self) -> Exact:
        return variation.explained_sum_of_squares(self.tss, self.rss)

    @cached_property
    def error_variance(self) -> Exact:
        return variation.error_variance(self.rss, self.n, self.rank)

    @property
    def sigma(self) -> Exact:
        return moments.standard_deviation(self.error_variance)

    @property
    def sigma_ml(self) -> Exact:
        return moments.standard_deviation(variation.error_variance_ml(self.rss, self.n))

    @cached_property
    def r2(self) -> Exact:
        return variation.r_squared(self.rss, self.tss) if self.df_model else constant(0)

    @property
    def adj_r2(self) -> Exact:
        if not self.df_model:
            return self.r2
        return variation.adjusted_r_squared(self.r2, self.df_model + self.df_resid, self.df_resid)

    @cached_property
    def unscaled_variances(self) -> Exact:
        return self.per_coefficient(self.system.inverse_diagonal())

    @cached_property
    def unscaled_vcov(self) -> list[Exact]:
        columns = self.system.inverse_columns()
        return [
            self.per_coefficient(columns[index]).undefined_at(np.full(len(self.columns), aliased))
            for index, aliased in zip(self.columns, self.aliased, strict=True)
        ]

    @property
    def vcov(self) -> list[Exact]:
        return [least_squares.scaled_variance(self.error_variance, column) for column in self.unscaled_vcov]

    @cached_property
    def se(self) -> Exact:
        return moments.standard_deviation(least_squares.scaled_variance(self.error_variance, self.unscaled_variances))

    @cached_property
    def t(self) -> Exact:
        return self.t_against(0)

    @property
    def p(self) -> Exact:
        return distributions.t_two_tails(self.t, self.df_resid)

    def t_against(self, null: Operand) -> Exact:
        return inference.t_statistic(self.coef, null, self.se)

    def confint(self, level: fmpq) -> tuple[Exact, Exact]:
        return inference.interval(self.coef, self.se, self.critical_value(level))

    def critical_value(self, level: fmpq) -> Exact:
        return self._critical_values.setdefault(level, inference.critical_value(level, self.df_resid))

    def f_test(self, extra_ss: Exact, extra_df: int) -> ExactFTest:
        f = inference.f_statistic(extra_ss, extra_df, self.error_variance) if extra_df else NAN
        return ExactFTest(extra_ss, extra_df, f, distributions.f_tail(f, extra_df, self.df_resid))

    @cached_property
    def overall(self) -> ExactFTest:
        return self.f_test(self.ess, self.df_model)

    @cached_property
    def sequential(self) -> list[ExactFTest]:
        """For each term, the test of what it adds to those before it."""
        ends = np.cumsum([1, *(width for _, width in self.layout.terms)])
        counts = np.searchsorted(self.system.kept, ends).tolist()
        return [self.added_by(start, stop) for start, stop in pairwise(counts)]

    def added_by(self, start: int, stop: int) -> ExactFTest:
        """The test of what the first `stop` independent columns add to the first `start`."""
        return self.f_test(self.solution.gain(start, stop), stop - start)

    @cached_property
    def bivariate(self) -> Bivariate:
        if len(self.totals.gram) != 3:
            raise InputError(f"this needs a fit with one predictor, and this one has {len(self.totals.gram) - 2}")
        return Bivariate(self.totals)

    def _sum(self, row: int, column: int) -> Exact:
        return constant(self.totals.gram[row, column])


def _why_empty(totals: Totals) -> str:
    if totals.rows:
        return ": every weight is 0"
    return ": every row has a missing value" if totals.dropped else ": the data are empty"
