"""A case, solved exactly under a subject's conventions."""

from functools import cached_property

import numpy as np
from flint import fmpq

from refimpl.exact.number import Exact
from refimpl.exact.sources import NAN, constant
from refimpl.formulas import likelihood, moments, variation
from refimpl.model.arguments import confidence_level, exact_array
from refimpl.model.arrays import ols
from refimpl.model.estimates import ExactFTest
from refimpl.model.hypotheses import linear_hypothesis
from refimpl.model.prediction import Prediction
from refimpl.suite.case import Case
from refimpl.suite.declarations import Declarations


class Problem:
    def __init__(self, case: Case, declarations: Declarations) -> None:
        self.case = case
        self.declarations = declarations
        self.fit = ols(case.x, case.y, case.intercept, case.weights)
        self.estimates = self.fit.estimates
        self.observed = self.fit.observed
        if declarations.error_variance == "n":
            self.estimates.error_variance = variation.error_variance_ml(self.estimates.rss, self.fit.n)

    @cached_property
    def level(self) -> fmpq:
        return confidence_level(self.case.level)

    @cached_property
    def prediction(self) -> Prediction:
        return Prediction(self.estimates, self.fit.layout.encode(self.case.new_x))

    @cached_property
    def r2_tss(self) -> Exact:
        """The sum of squares that R² compares with."""
        if self.case.intercept or self.declarations.r2_without_intercept == "uncentred":
            return self.estimates.tss
        gram = self.fit.totals.gram
        return moments.centred_sum(constant(gram[-1, -1]), constant(gram[0, -1]), constant(gram[0, -1]), gram[0, 0])

    @property
    def r2(self) -> Exact:
        if self.r2_tss is self.estimates.tss:
            return self.estimates.r2
        return variation.r_squared(self.estimates.rss, self.r2_tss)

    @property
    def adj_r2(self) -> Exact:
        if self.r2_tss is self.estimates.tss:
            return self.estimates.adj_r2
        return variation.adjusted_r_squared(self.r2, self.fit.n - 1, self.fit.df_resid)

    @property
    def aic(self) -> Exact:
        return likelihood.aic(self.observed.loglik, self._parameters)

    @property
    def bic(self) -> Exact:
        return likelihood.bic(self.observed.loglik, self._parameters, self.fit.n)

    @property
    def anova(self) -> list[ExactFTest]:
        """A test for each predictor; an aliased one has none."""
        return [test if test.df else ExactFTest(NAN, 0, NAN, NAN) for test in self.estimates.sequential]

    @cached_property
    def nested(self) -> ExactFTest:
        smaller_rank = int(np.searchsorted(self.estimates.system.kept, 1 + self.case.kept))
        return self.estimates.added_by(smaller_rank, self.fit.rank)

    @cached_property
    def contrast(self) -> ExactFTest:
        matrix, rhs = self.case.contrast, self.case.contrast_rhs
        return linear_hypothesis(
            self.estimates, exact_array(matrix, matrix.shape, "contrast"), exact_array(rhs, rhs.shape, "contrast_rhs")
        )

    @property
    def _parameters(self) -> int:
        return self.fit.rank + self.declarations.aic_counts_sigma
