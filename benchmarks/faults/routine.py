"""A sound regression in small steps, any one of which a seeded fault replaces."""

from functools import cached_property as step

import numpy as np
from scipy import linalg, special


class Regression:
    """Householder QR. Each quantity is the step of its name."""

    def __init__(self, case):
        self.case = case

    # The data.
    complete = step(lambda r: r.case.take(r.case.complete))
    x = step(lambda r: r.complete.x.astype(float))
    y = step(lambda r: r.complete.y.astype(float))
    intercept = step(lambda r: int(r.case.intercept))
    w = step(lambda r: np.ones(len(r.y)) if r.case.weights is None else r.complete.weights)
    root_w = step(lambda r: np.sqrt(r.w))
    design = step(lambda r: r.with_ones(r.x))
    a = step(lambda r: r.design * r.root_w[:, None])
    b = step(lambda r: r.y * r.root_w)
    n = step(lambda r: np.count_nonzero(r.w))
    k = step(lambda r: r.x.shape[1])
    rank = step(lambda r: r.design.shape[1])
    df_resid = step(lambda r: r.n - r.rank)

    # The fit. (XᵀX)⁻¹ = factor · factorᵀ.
    qr = step(lambda r: np.linalg.qr(r.a))
    effects = step(lambda r: r.qr.Q.T @ r.b)
    factor = step(lambda r: linalg.solve_triangular(r.qr.R, np.eye(r.rank), check_finite=False))
    coef = step(lambda r: linalg.solve_triangular(r.qr.R, r.effects, check_finite=False))
    fitted = step(lambda r: r.design @ r.coef)
    residuals = step(lambda r: r.y - r.fitted)
    e = step(lambda r: r.residuals * r.root_w)
    rss = step(lambda r: r.e @ r.e)
    variance = step(lambda r: r.rss / r.df_resid)
    sigma = step(lambda r: np.sqrt(r.variance))
    sigma_ml = step(lambda r: np.sqrt(r.rss / r.n))

    # Inference.
    unscaled = step(lambda r: r.factor @ r.factor.T)
    vcov = step(lambda r: r.variance * r.unscaled)
    se = step(lambda r: np.sqrt(np.diag(r.vcov)))
    t = step(lambda r: r.coef / r.se)
    p = step(lambda r: 2 * special.stdtr(r.df_resid, -abs(r.t)))
    level = step(lambda r: r.case.level)
    critical = step(lambda r: special.stdtrit(r.df_resid, (1 + r.level) / 2))
    confint = step(lambda r: r.interval(r.coef, r.se))
    mean_y = step(lambda r: np.average(r.y, weights=r.w))
    tss = step(lambda r: r.w @ (r.y - r.mean_y * r.intercept) ** 2)
    r2 = step(lambda r: 1 - r.rss / r.tss)
    adj_r2 = step(lambda r: 1 - (1 - r.r2) * (r.n - r.intercept) / r.df_resid)
    f = step(lambda r: np.maximum(r.tss - r.rss, 0) / r.k / r.variance)
    f_p = step(lambda r: special.fdtrc(r.k, r.df_resid, r.f))
    loglik = step(lambda r: (np.log(r.w[r.w > 0]).sum() - r.n * (np.log(2 * np.pi * r.rss / r.n) + 1)) / 2)
    aic = step(lambda r: 2 * (r.rank + 1) - 2 * r.loglik)
    bic = step(lambda r: np.log(r.n) * (r.rank + 1) - 2 * r.loglik)

    # Prediction.
    new = step(lambda r: r.with_ones(r.case.new_x))
    prediction = step(lambda r: r.new @ r.coef)
    new_leverage = step(lambda r: np.sum((r.new @ r.factor) ** 2, axis=1))
    mean_interval = step(lambda r: r.interval(r.prediction, r.sigma * np.sqrt(r.new_leverage)))
    prediction_interval = step(lambda r: r.interval(r.prediction, r.sigma * np.sqrt(1 + r.new_leverage)))

    # Influence and robust errors.
    leverage = step(lambda r: np.sum(r.qr.Q**2, axis=1))
    rstandard = step(lambda r: r.e / (r.sigma * np.sqrt(1 - r.leverage)))
    deleted_rss = step(lambda r: np.maximum(r.rss - r.e**2 / (1 - r.leverage), 0))
    rstudent = step(lambda r: r.e / np.sqrt(r.deleted_rss / (r.df_resid - 1) * (1 - r.leverage)))
    cooks_distance = step(lambda r: r.rstandard**2 * r.leverage / (r.rank * (1 - r.leverage)))
    se_hc0 = step(lambda r: r.sandwich(r.e**2))
    se_hc1 = step(lambda r: r.sandwich(r.e**2 * r.n / r.df_resid))
    se_hc2 = step(lambda r: r.sandwich(r.e**2 / (1 - r.leverage)))
    se_hc3 = step(lambda r: r.sandwich(r.e**2 / (1 - r.leverage) ** 2))

    # F tests.
    anova_ss = step(lambda r: r.effects[r.intercept :] ** 2)
    anova_f = step(lambda r: r.anova_ss / r.variance)
    anova_p = step(lambda r: special.fdtrc(1, r.df_resid, r.anova_f))
    added = step(lambda r: r.k - r.case.kept)
    nested_ss = step(lambda r: np.sum(r.effects[r.intercept + r.case.kept :] ** 2))
    nested_f = step(lambda r: r.nested_ss / r.added / r.variance)
    nested_p = step(lambda r: special.fdtrc(r.added, r.df_resid, r.nested_f))
    departure = step(lambda r: r.case.contrast @ r.coef - r.case.contrast_rhs)
    contrast_root = step(lambda r: np.linalg.qr((r.case.contrast @ r.factor).T, mode="r"))
    contrast_ss = step(lambda r: np.sum(linalg.solve_triangular(r.contrast_root, r.departure, trans="T") ** 2))
    contrast_f = step(lambda r: r.contrast_ss / len(r.departure) / r.variance)
    contrast_p = step(lambda r: special.fdtrc(len(r.departure), r.df_resid, r.contrast_f))

    # One predictor.
    mean_x = step(lambda r: np.average(r.x[:, 0], weights=r.w))
    centred = step(lambda r: np.array([r.x[:, 0] - r.mean_x, r.y - r.mean_y]))
    scatter = step(lambda r: r.centred * r.w @ r.centred.T)
    cov = step(lambda r: r.scatter[0, 1] / (r.n - 1))
    cor = step(lambda r: r.scatter[0, 1] / np.sqrt(r.scatter[0, 0]) / np.sqrt(r.scatter[1, 1]))
    axis = step(lambda r: np.linalg.eigh(r.scatter)[1][:, 1])
    pca_slope = step(lambda r: r.axis[1] / r.axis[0])
    pca_intercept = step(lambda r: r.mean_y - r.pca_slope * r.mean_x)

    def with_ones(self, x):
        return np.hstack([np.ones((len(x), self.intercept)), x])

    def interval(self, centre, se):
        return np.column_stack([centre - self.critical * se, centre + self.critical * se])

    def sandwich(self, spread):
        return np.sqrt(spread @ (self.qr.Q @ self.factor.T) ** 2)
