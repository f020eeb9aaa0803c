"""Weighted least squares from its definitions. Every method returns doubles, by the name that `Fit` gives them."""

import math
from fractions import Fraction

import numpy as np
from mpmath import mp

from tests.naive.distributions import critical_t, f_tail
from tests.naive.rounding import nearest, nearest_sum, ratio, real, root

NAN = math.nan


def fractions(values):
    """An object array of Fractions, with None for what is missing."""
    array = np.array(values, dtype=object)
    cells = [None if cell is None or cell != cell else Fraction(cell) for cell in array.flat]
    return np.array(cells, dtype=object).reshape(array.shape)


def product(left, right):
    """left @ right. Denominators are cleared first, which only saves time."""
    (a, a_scale), (b, b_scale) = _whole(left), _whole(right)
    return np.frompyfunc(lambda cell: Fraction(cell, a_scale * b_scale), 1, 1)(a @ b)


def _whole(array):
    scale = math.lcm(*{cell.denominator for cell in array.flat})
    return np.frompyfunc(lambda cell: cell.numerator * (scale // cell.denominator), 1, 1)(array), scale


def eliminate(matrix, count):
    """Gauss–Jordan in place of a positive semi-definite matrix, on its first `count` pivots, skipping zeros.

    [[A, b], [bᵀ, c]] becomes [[A⁻¹, A⁻¹b], [·, c − bᵀA⁻¹b]]. Also returns how far each pivot lowered the corner.
    """
    matrix, drops = matrix.copy(), {}
    for k in range(count):
        if pivot := matrix[k, k]:
            drops[k] = matrix[k, -1] ** 2 / pivot
            column = matrix[:, k].copy()
            matrix[:, k] = 0
            matrix[k, k] = Fraction(1)
            row = matrix[k] / pivot
            matrix -= np.outer(column, row)
            matrix[k] = row
    return matrix, drops


class Regression:
    def __init__(self, x, y, intercept=True, weights=None):
        x, y = fractions(x), fractions(y)
        w = fractions([1] * len(y) if weights is None else weights)
        complete = [None not in (*row, yi, wi) for row, yi, wi in zip(x, y, w, strict=True)]
        self.intercept, self.dropped = intercept, complete.count(False)
        self.predictors, self.y, self.w = x[complete], y[complete], w[complete]
        self.x = self.design(self.predictors)
        self.width = p = self.x.shape[1]

        z = np.column_stack([self.x, self.y])
        self.solved, self.drops = eliminate(product(z.T * self.w, z), p)
        self.kept = list(self.drops)
        self.inverse, self.b = self.solved[np.ix_(self.kept, self.kept)], self.solved[self.kept, p]
        self.fitted = product(self.x[:, self.kept], self.b)
        self.e = self.y - self.fitted
        self.n, self.rank = int(np.count_nonzero(self.w)), len(self.kept)
        self.df = self.n - self.rank
        self.rss = sum(self.w * self.e**2)
        self.tss = sum(self.w * (self.y - (self.mean(self.y) if intercept else 0)) ** 2)

    def design(self, predictors):
        return np.column_stack([fractions(np.ones((len(predictors), int(self.intercept)))), predictors])

    def mean(self, values):
        return sum(self.w * values) / sum(self.w)

    def by_coefficient(self, values, *shape):
        """Values of the kept columns, with NaN for the aliased."""
        result = np.full((self.width, *shape), NAN)
        result[self.kept] = np.reshape(values, (self.rank, *shape))
        return result

    def table(self):
        vcov = np.full((self.width, self.width), NAN)
        for i, row in zip(self.kept, self.inverse, strict=True):
            vcov[i, self.kept] = [nearest(ratio(self.rss * c, self.df)) for c in row]
        return {
            "aliased": [j not in self.kept for j in range(self.width)],
            "coef": self.by_coefficient([nearest(b) for b in self.b]),
            "se": self.by_coefficient([root(ratio(self.rss * c, self.df)) for c in self.inverse.diagonal()]),
            "vcov": vcov,
            **self.t_test([0] * self.width),
        }

    def t_test(self, null):
        gaps = self.b - fractions(null)[self.kept]
        squares = [ratio(gap**2 * self.df, self.rss * c) for gap, c in zip(gaps, self.inverse.diagonal(), strict=True)]
        return {
            "t": self.by_coefficient(list(map(root, squares, gaps))),
            "p": self.by_coefficient([f_tail(square, 1, self.df) for square in squares]),
        }

    def scalars(self):
        n, df, rss, tss = self.n, self.df, self.rss, self.tss
        df_model = self.rank - self.intercept
        test = self.f_of(tss - rss, df_model)
        return {
            "n": n,
            "rank": self.rank,
            "df_resid": df,
            "df_model": df_model,
            "dropped": self.dropped,
            "rss": nearest(rss),
            "tss": nearest(tss),
            "ess": nearest(tss - rss),
            "f": test["f"],
            "f_p": test["p"],
            "sigma": root(ratio(rss, df)),
            "sigma_ml": root(ratio(rss, n)),
            "r2": nearest(ratio(tss - rss, tss)) if df_model else 0.0,
            "adj_r2": nearest(ratio(tss * df - rss * (n - self.intercept), tss * df)) if df_model else 0.0,
        }

    def likelihood(self):
        if not self.rss:
            return {"loglik": math.inf, "aic": -math.inf, "bic": -math.inf}

        def deviance():
            variance_term = self.n * mp.log(2 * mp.pi * real(self.rss / self.n))
            return [mp.mpf(self.n), variance_term, -mp.log(mp.fprod(real(w) for w in self.w if w))]

        return {
            "loglik": nearest_sum(lambda: [-term / 2 for term in deviance()]),
            "aic": nearest_sum(deviance, 2 * (self.rank + 1)),
            "bic": nearest_sum(lambda: [*deviance(), (self.rank + 1) * mp.log(self.n)]),
        }

    def f_of(self, ss, df):
        f = ratio(ss * self.df, self.rss * df)
        return {"f": nearest(f), "p": f_tail(f, df, self.df), "ss": nearest(ss), "df": df, "df_resid": self.df}

    def compare(self, smaller):
        return self.f_of(smaller.rss - self.rss, self.rank - smaller.rank)

    def f_test(self, matrix, rhs):
        """Of estimable, consistent constraints, which may repeat one another."""
        rows = fractions(matrix)[:, self.kept]
        gap = product(rows, self.b) - fractions(rhs)
        bordered = np.block([[product(product(rows, self.inverse), rows.T), gap[:, None]], [gap, Fraction(0)]])
        _, drops = eliminate(bordered, len(rows))
        return self.f_of(sum(drops.values()), len(drops))

    def anova(self):
        sums = [drop for column, drop in self.drops.items() if column >= self.intercept]
        tests = [self.f_of(ss, 1) for ss in sums]
        return {
            "df": [1] * len(sums) + [self.df],
            "ss": [nearest(ss) for ss in [*sums, self.rss]],
            "ms": [nearest(ms) for ms in [*sums, ratio(self.rss, self.df)]],
            "f": [test["f"] for test in tests] + [NAN],
            "p": [test["p"] for test in tests] + [NAN],
        }

    def rows(self):
        squares = self.w * self.e**2
        return {
            "fitted": [nearest(value) for value in self.fitted],
            "residuals": [nearest(value) for value in self.e],
            "weighted_residuals": list(map(root, squares, self.e)),
            "residual_quantiles": self.quartiles(sorted(self.w * self.e * abs(self.e))),
        }

    @staticmethod
    def quartiles(signed_squares):
        def quartile(k):
            index, quarters = divmod((len(signed_squares) - 1) * k, 4)
            pairs = list(zip([4 - quarters, quarters], signed_squares[index : index + 2], strict=False))
            return nearest_sum(lambda: [mp.sign(real(s)) * mp.sqrt(abs(real(s))) * share / 4 for share, s in pairs])

        return [quartile(k) for k in range(5)]

    def influence(self):
        x = self.x[:, self.kept]
        pull = product(x, self.inverse)  # how the coefficients answer to each row
        leverage = self.w * [product(a, b) for a, b in zip(pull, x, strict=True)]
        each = zip(*map(self.diagnostics, self.w, self.e, leverage), strict=True)
        return {
            "leverage": [nearest(h) for h in leverage],
            **dict(zip(["rstandard", "rstudent", "cooks_distance"], each, strict=True)),
            "se_hc0": self.sandwich(pull, [Fraction(1)] * len(x)),
            "se_hc1": self.sandwich(pull, [ratio(self.n, self.df)] * len(x)),
            "se_hc2": self.sandwich(pull, [ratio(1, 1 - h) for h in leverage]),
            "se_hc3": self.sandwich(pull, [ratio(1, (1 - h) ** 2) for h in leverage]),
        }

    def diagnostics(self, w, e, h):
        if w == 0 or h == 1:
            return NAN, NAN, NAN
        gain = w * e * e / (1 - h)  # what leaving the row out takes from RSS
        return (
            root(ratio(gain * self.df, self.rss), e),
            root(ratio(gain * (self.df - 1), self.rss - gain), e),
            nearest(ratio(gain * self.df * h, self.rss * (1 - h) * self.rank)),
        )

    def sandwich(self, pull, inflation):
        if any(isinstance(factor, float) for factor in inflation):
            return self.by_coefficient([NAN] * self.rank)
        scores, meat = self.w * self.e, {}

        def se(column):
            if mp.prec not in meat:
                meat[mp.prec] = [real(s) ** 2 * real(factor) for s, factor in zip(scores, inflation, strict=True)]
            return [mp.sqrt(mp.fdot(meat[mp.prec], [real(cell) ** 2 for cell in column]))]

        return self.by_coefficient([nearest_sum(lambda column=column: se(column)) for column in pull.T])

    def interval(self, centre, unscaled_variance, level):
        if self.df == 0:
            return [NAN, NAN]
        variance = self.rss / self.df * unscaled_variance
        level = Fraction(str(level))

        def end(sign):
            return nearest_sum(lambda: [sign * critical_t(level, self.df) * mp.sqrt(real(variance))], centre)

        return [end(-1), end(1)]

    def confint(self, level):
        pairs = zip(self.b, self.inverse.diagonal(), strict=True)
        return self.by_coefficient([self.interval(b, c, level) for b, c in pairs], 2)

    def predict(self, new_x, level, new_weights=None):
        """Rows of fit, lower and upper: for the mean or, given their weights, for new observations."""
        result = []
        for i, row in enumerate(self.design(fractions(new_x))):
            kept = row[self.kept]
            # Estimable: the new row repeats the relation between each aliased column and the kept ones.
            if any(row[j] != sum(kept * self.solved[self.kept, j]) for j in range(self.width) if j not in self.kept):
                result.append([NAN] * 3)
                continue
            centre, variance = product(kept, self.b), product(product(kept, self.inverse), kept)
            variance += 0 if new_weights is None else 1 / fractions(new_weights)[i]
            result.append([nearest(centre), *self.interval(centre, variance, level)])
        return np.array(result)

    def line(self):
        x, y = self.predictors[:, 0], self.y
        mean_x, mean_y = self.mean(x), self.mean(y)
        dx, dy = x - mean_x, y - mean_y
        sxx, syy, sxy = sum(self.w * dx * dx), sum(self.w * dy * dy), sum(self.w * dx * dy)
        var_x, var_y, cov = (ratio(s, self.n - 1) for s in (sxx, syy, sxy))
        exact = {"mean_x": mean_x, "mean_y": mean_y, "var_x": var_x, "var_y": var_y, "cov": cov}
        exact["reverse_slope"] = ratio(syy, sxy)
        exact["reverse_intercept"] = mean_y - syy / sxy * mean_x if sxy else NAN
        return {
            **{name: nearest(value) for name, value in exact.items()},
            "sd_x": root(var_x),
            "sd_y": root(var_y),
            "cor": root(ratio(sxy**2, sxx * syy), sxy),
            **dict(zip(["pca_slope", "pca_intercept"], _principal_axis(sxx, syy, sxy, mean_x, mean_y), strict=True)),
        }


def _principal_axis(sxx, syy, sxy, mean_x, mean_y):
    if sxy == 0:
        return (0.0, nearest(mean_y)) if sxx > syy else (math.inf if syy > sxx else NAN, NAN)
    half = (syy - sxx) / (2 * sxy)  # the slope solves m² − 2·half·m − 1 = 0, and has the covariance's sign

    def radical():
        return mp.sqrt(real(half**2 + 1)) * (1 if sxy > 0 else -1)

    slope = nearest_sum(lambda: [radical()], half)
    return slope, nearest_sum(lambda: [-radical() * real(mean_x)], mean_y - half * mean_x)
