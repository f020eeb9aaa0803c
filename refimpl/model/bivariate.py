"""The exact quantities of one predictor and its response. All are about the means, with or without an intercept."""

import math
from functools import cached_property

from refimpl.exact.number import Exact
from refimpl.exact.rounding import sign
from refimpl.exact.sources import NAN, constant
from refimpl.formulas import line, moments
from refimpl.model.totals import Totals


class Bivariate:
    def __init__(self, totals: Totals) -> None:
        (weight, sum_x, sum_y), (_, sum_xx, sum_xy), (_, _, sum_yy) = (map(constant, row) for row in totals.gram)
        self.mean_x = moments.mean(sum_x, weight)
        self.mean_y = moments.mean(sum_y, weight)
        self.sxx = moments.centred_sum(sum_xx, sum_x, sum_x, weight)
        self.sxy = moments.centred_sum(sum_xy, sum_x, sum_y, weight)
        self.syy = moments.centred_sum(sum_yy, sum_y, sum_y, weight)
        self.var_x = moments.variance(self.sxx, totals.n)
        self.var_y = moments.variance(self.syy, totals.n)
        self.sd_x = moments.standard_deviation(self.var_x)
        self.sd_y = moments.standard_deviation(self.var_y)
        self.cov = moments.covariance(self.sxy, totals.n)
        self.cor = moments.correlation(self.cov, self.sd_x, self.sd_y)
        self.reverse_slope = line.reverse_slope(self.syy, self.sxy)

    @cached_property
    def pca_slope(self) -> Exact:
        return line.pca_slope(self.var_x, self.var_y, self.cov)

    @cached_property
    def pca_intercept(self) -> Exact:
        return self._intercept(self.pca_slope)

    @property
    def reverse_intercept(self) -> Exact:
        return self._intercept(self.reverse_slope)

    def _intercept(self, slope: Exact) -> Exact:
        """A vertical line has none."""
        return line.intercept(self.mean_y, slope, self.mean_x) if math.isfinite(sign(slope)) else NAN
