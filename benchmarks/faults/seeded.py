"""The seeded faults. Each names the quantity that it breaks first, and the causes that would be true of it."""

import numpy as np
from scipy import linalg, special

from benchmarks.faults.fault import fault, sound


def _float32(values):
    return np.asarray(values, np.float32)


def _centred_solve(r, solve):
    if not r.intercept:
        return solve(r.a, r.b)
    means = np.average(r.x, axis=0, weights=r.w)
    slopes = solve((r.x - means) * r.root_w[:, None], (r.y - r.mean_y) * r.root_w)
    return np.concatenate([[r.mean_y - means @ slopes], slopes])


def _one_pass_line(r, x, y):
    if r.k != 1 or not r.intercept or r.case.weights is not None:
        return sound(r, "coef")
    sum_x, sum_y = float(x.sum()), float(y.sum())
    slope = (r.n * np.float64(x @ y) - sum_x * sum_y) / (r.n * np.float64(x @ x) - sum_x**2)
    return np.array([(sum_y - slope * sum_x) / r.n, slope])


def _integer_products(r):
    if r.case.dtype.startswith("int") and r.k == 1 and r.intercept:
        x = r.case.x[:, 0] - r.case.x[0, 0]
        slope = r.scatter[0, 1] / (np.float64(x @ x) - r.n * (r.mean_x - r.x[0, 0]) ** 2)
        return np.array([r.mean_y - slope * r.mean_x, slope])
    return sound(r, "coef")


def _scaled_lstsq(r, cut_off):
    norms = np.linalg.norm(r.a, axis=0)
    return np.linalg.lstsq(np.asarray_chkfinite(r.a / norms), r.b, rcond=cut_off)[0] / norms


def _ridge(r, penalty):
    extra = np.sqrt(penalty) * np.eye(r.rank)[r.intercept :]
    q, upper = np.linalg.qr(np.vstack([r.a, extra]))
    return linalg.solve_triangular(upper, q[: len(r.b)].T @ r.b)


def _classical_gram_schmidt(r):
    q, upper = np.zeros_like(r.a), np.zeros((r.rank, r.rank))
    for j, column in enumerate(r.a.T):
        upper[:, j] = q.T @ column
        rest = column - q @ upper[:, j]
        upper[j, j] = np.linalg.norm(rest)
        q[:, j] = rest / upper[j, j]
    return linalg.solve_triangular(upper, q.T @ r.b)


def _flat_if_small(r, threshold):
    if r.k == 1 and r.intercept and r.scatter[0, 0] < threshold:
        return np.array([r.mean_y, 0.0])
    return sound(r, "coef")


def _raise_if_small(r):
    if np.var(r.x, axis=0).min() < 1e-12:
        raise ValueError("a predictor is constant")
    return sound(r, "coef")


def _first_rows(r, count):
    return r.root_w * (np.arange(len(r.y)) < count)


def _pairwise_cor(r):
    x, y = (np.ma.masked_invalid(values.astype(float)) for values in (r.case.x[:, 0], r.case.y))
    return sound(r, "cor") if r.case.complete.all() else np.mean((x - x.mean()) * (y - y.mean())) / x.std() / y.std()


def _series_quantile(r):
    """Two terms of the Cornish–Fisher expansion, once there are many degrees of freedom."""
    z, df = special.ndtri((1 + r.level) / 2), r.df_resid
    return (
        z + (z**3 + z) / (4 * df) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * df**2) if df > 60 else sound(r, "critical")
    )


def _single_cut_off(r):
    if r.case.dtype != "float32":
        return sound(r, "coef")
    return np.linalg.lstsq(r.a, r.b, rcond=1.2e-7 * r.n)[0]


def _one_pass_scatter(r):
    data = np.array([r.x[:, 0], r.y])
    return data * r.w @ data.T - np.outer(data @ r.w, data @ r.w) / r.w.sum()


def _marginal_ss(r):
    return (r.coef**2 / np.diag(r.unscaled))[r.intercept :]


# fmt: off
SOLVERS = [
    fault("normal equations", "coef", "normal-equations one-pass-sums",
          coef=lambda r: np.linalg.solve(r.a.T @ r.a, r.a.T @ r.b)),
    fault("Cholesky on centred columns", "coef", "normal-equations",
          coef=lambda r: _centred_solve(r, lambda a, b: linalg.cho_solve(linalg.cho_factor(a.T @ a), a.T @ b))),
    fault("classical Gram–Schmidt", "coef", "normal-equations", coef=_classical_gram_schmidt),
    fault("one-pass sums for a line", "coef", "one-pass-sums", coef=lambda r: _one_pass_line(r, r.x[:, 0], r.y)),
    fault("SVD cut-off on unscaled columns", "coef", "unscaled-cut-off depends-on-units",
          coef=lambda r: np.linalg.lstsq(r.a, r.b)[0]),
    fault("the same after centring", "coef", "unscaled-cut-off depends-on-units",
          coef=lambda r: _centred_solve(r, lambda a, b: np.linalg.lstsq(a, b, rcond=1e-6)[0])),
    fault("silent cut-off of 1e-7 on scaled columns", "coef", "coarse-cut-off", coef=lambda r: _scaled_lstsq(r, 1e-7)),
    fault("float32 cut-off that grows with the rows", "coef", "unscaled-cut-off", coef=_single_cut_off),
    fault("hidden ridge of 1e-8", "coef", "ridge", coef=lambda r: _ridge(r, 1e-8)),
    fault("solved in float32", "coef", "float32", coef=lambda r: _float32(sound(r, "coef")).astype(float)),
    fault("x stored in float32", "coef", "float32", x=lambda r: _float32(r.complete.x).astype(float)),
    fault("coefficients rounded to 10 decimals", "coef", "rounded", coef=lambda r: np.round(sound(r, "coef"), 10)),
    fault("coefficients off by 1 in 1e11", "coef", coef=lambda r: sound(r, "coef") * (1 + 1e-11)),
    fault("coefficients under 1e-10 set to 0", "coef", "depends-on-units",
          coef=lambda r: sound(r, "coef") * (abs(sound(r, "coef")) > 1e-10)),
    fault("slope 0 if Sxx < 1e-20", "coef", "depends-on-units", coef=lambda r: _flat_if_small(r, 1e-20)),
    fault("error if the variance of x < 1e-12", "coef", "depends-on-units", coef=_raise_if_small),
    fault("integer products wrap", "coef", "integer-arithmetic", coef=_integer_products),
    fault("intercept returned last", "coef", "intercept-last", coef=lambda r: np.roll(sound(r, "coef"), -1)),
    fault("last row ignored", "coef", "rows-ignored", a=lambda r: r.design * _first_rows(r, len(r.y) - 1)[:, None]),
    fault("rows past 4096 ignored", "coef", "rows-ignored", a=lambda r: r.design * _first_rows(r, 4096)[:, None]),
    fault("last partial block of 256 rows ignored", "coef", "rows-ignored",
          a=lambda r: r.design * _first_rows(r, len(r.y) // 256 * 256 or 256)[:, None]),
    fault("coefficients past the 32nd are 0", "coef", coef=lambda r: sound(r, "coef") * (np.arange(r.rank) < 32)),
    fault("missing values read as 0", "coef", "missing-as-zero missing-values",
          x=lambda r: np.nan_to_num(r.case.x.astype(float)), y=lambda r: np.nan_to_num(r.case.y.astype(float)),
          w=lambda r: np.ones(r.case.n) if r.case.weights is None else r.case.weights),
]

FIT = [
    fault("fitted values clipped to the range of y", "fitted",
          fitted=lambda r: np.clip(sound(r, "fitted"), r.y.min(), r.y.max())),
    fault("residuals as fitted − y", "residuals", "sign-flipped", residuals=lambda r: r.fitted - r.y),
    fault("RSS as TSS − ESS", "rss", "rss-by-subtraction", rss=lambda r: abs(r.tss - r.anova_ss.sum())),
    fault("RSS under 1e-14 set to 0", "rss", "depends-on-units", rss=lambda r: r.e @ r.e * (r.e @ r.e > 1e-14)),
    fault("variance over n", "sigma", "divides-by-n", variance=lambda r: r.rss / r.n),
    fault("variance over n − 1", "sigma", "wrong-df", variance=lambda r: r.rss / (r.n - 1)),
    fault("n − 2 degrees of freedom always", "df_resid", "wrong-df", df_resid=lambda r: max(r.n - 2, 1)),
    fault("1e-12 added to the variance", "sigma", "depends-on-units", variance=lambda r: sound(r, "variance") + 1e-12),
    fault("maximum-likelihood σ over n − 1", "sigma_ml", sigma_ml=lambda r: np.sqrt(r.rss / (r.n - 1))),
    fault("rank from an unscaled SVD", "rank", "depends-on-units", rank=lambda r: np.linalg.matrix_rank(r.a),
          factor=lambda r: linalg.solve_triangular(r.qr.R, np.eye(len(r.qr.R)))),
    fault("TSS in one pass", "r2", "one-pass-sums",
          tss=lambda r: r.w @ r.y**2 - r.intercept * r.w.sum() * r.mean_y**2),
    fault("R² centred without an intercept", "r2", "centred-r2", tss=lambda r: r.w @ (r.y - r.mean_y) ** 2),
    fault("R² over 0.999999 set to 1", "r2", r2=lambda r: 1.0 if sound(r, "r2") > 0.999999 else sound(r, "r2")),
    fault("adjusted R² with n − 1 through the origin", "adj_r2",
          adj_r2=lambda r: 1 - (1 - r.r2) * (r.n - 1) / r.df_resid),
    fault("adjusted R² clamped at 0", "adj_r2", adj_r2=lambda r: max(sound(r, "adj_r2"), 0)),
    fault("log-likelihood with the unbiased variance", "loglik",
          loglik=lambda r: sound(r, "loglik") - r.n / 2 * np.log(r.n / r.df_resid) + r.rank / 2),
    fault("π as 3.14159265", "loglik", loglik=lambda r: sound(r, "loglik") + r.n / 2 * np.log(np.pi / 3.14159265)),
    fault("AIC without σ, undeclared", "aic", "sigma-not-counted", aic=lambda r: sound(r, "aic") - 2),
    fault("BIC with log(n − p)", "bic", bic=lambda r: np.log(r.df_resid) * (r.rank + 1) - 2 * r.loglik),
]

INFERENCE = [
    fault("covariance from an inverted XᵀX", "vcov", "normal-equations one-pass-sums",
          unscaled=lambda r: np.linalg.inv(r.a.T @ r.a)),
    fault("covariances of 0 off the diagonal", "vcov", vcov=lambda r: np.diag(np.diag(sound(r, "vcov")))),
    fault("variances returned as standard errors", "se", "root-missing", se=lambda r: np.diag(r.vcov)),
    fault("intercept's error without x̄²/Sxx", "se",
          se=lambda r: np.where(np.arange(r.rank) < r.intercept, r.sigma / np.sqrt(r.w.sum()), sound(r, "se"))),
    fault("t without its sign", "t", "sign-lost", t=lambda r: abs(r.coef / r.se)),
    fault("1e-20 added to t's divisor", "t", "depends-on-units", t=lambda r: r.coef / (r.se + 1e-20)),
    fault("p from the normal", "p", "normal-for-t", p=lambda r: 2 * special.ndtr(-abs(r.t))),
    fault("p from the normal past 1000 df", "p", "normal-for-t",
          p=lambda r: 2 * special.ndtr(-abs(r.t)) if r.df_resid > 1000 else sound(r, "p")),
    fault("p one-sided", "p", "one-sided", p=lambda r: sound(r, "p") / 2),
    fault("p as one minus the CDF", "p", "one-minus-cdf", p=lambda r: 2 * (1 - special.stdtr(r.df_resid, abs(r.t)))),
    fault("p floored at 2.2e-16", "p", "p-floor", p=lambda r: np.maximum(sound(r, "p"), 2.2e-16)),
    fault("p under 1e-200 set to 0", "p", p=lambda r: sound(r, "p") * (sound(r, "p") > 1e-200)),
    fault("p on n − 1 df", "p", "wrong-df", p=lambda r: 2 * special.stdtr(r.n - 1, -abs(r.t))),
    fault("p wrong at 1 df only", "p", "wrong-df", p=lambda r: 2 * special.stdtr(max(r.df_resid, 2), -abs(r.t))),
    fault("F over p, not p − 1", "f", f=lambda r: sound(r, "f") * r.k / r.rank),
    fault("F from 1 − R²", "f", "rss-by-subtraction", f=lambda r: abs(r.r2) / (1 - r.r2) * r.df_resid / r.k),
    fault("F's degrees of freedom swapped", "f_p", "swapped-df", f_p=lambda r: special.fdtrc(r.df_resid, r.k, r.f)),
    fault("F's p as one minus the CDF", "f_p", "one-minus-cdf", f_p=lambda r: 1 - special.fdtr(r.k, r.df_resid, r.f)),
    fault("intervals from the normal", "confint", "normal-for-t", critical=lambda r: special.ndtri((1 + r.level) / 2)),
    fault("level ignored", "confint", "level-ignored", level=lambda r: 0.95),
    fault("level rounded to a whole percent", "confint", level=lambda r: min(round(r.case.level, 2), 0.99)),
    fault("one-sided quantile", "confint", "one-sided", critical=lambda r: special.stdtrit(r.df_resid, r.level)),
    fault("quantile from a 6-decimal table", "confint", critical=lambda r: round(sound(r, "critical"), 6)),
    fault("quantile from a series past 60 df", "confint", critical=_series_quantile),
    fault("new points clipped to the data", "prediction",
          new=lambda r: r.with_ones(np.clip(r.case.new_x, r.x.min(axis=0), r.x.max(axis=0)))),
    fault("x₀ᵀCx₀ from the covariance matrix", "mean_interval", "explicit-inverse",
          new_leverage=lambda r: abs(np.sum(r.new @ r.unscaled * r.new, axis=1))),
    fault("mean interval for prediction interval", "prediction_interval", "another-quantity",
          prediction_interval=lambda r: r.mean_interval),
    fault("prediction interval as t·√(1 + se²)", "prediction_interval", "unit-variance",
          prediction_interval=lambda r: r.interval(r.prediction, np.sqrt(1 + r.variance * r.new_leverage))),
    fault("marginal sums of squares for sequential", "anova_ss", anova_ss=_marginal_ss),
    fault("ANOVA's F over each step's own variance", "anova_f",
          anova_f=lambda r: r.anova_f_base * r.rss / (r.rss + np.cumsum(r.anova_ss[::-1])[::-1] - r.anova_ss),
          anova_f_base=lambda r: sound(r, "anova_f")),
    fault("ANOVA's p on the model's df", "anova_p", anova_p=lambda r: special.fdtrc(r.k, r.df_resid, r.anova_f)),
    fault("nested F over the smaller model's variance", "nested_f",
          nested_f=lambda r: r.nested_ss / r.added / ((r.rss + r.nested_ss) / (r.df_resid + r.added))),
    fault("nested p on one df", "nested_p", nested_p=lambda r: special.fdtrc(1, r.df_resid, r.nested_f)),
    fault("hypothesis without its right-hand side", "contrast_f", departure=lambda r: r.case.contrast @ r.coef),
    fault("hypothesis' F not divided by its rows", "contrast_f", contrast_f=lambda r: r.contrast_ss / r.variance),
    fault("hypothesis' p from χ²", "contrast_p",
          contrast_p=lambda r: special.chdtrc(len(r.departure), r.contrast_f * len(r.departure))),
]

INFLUENCE = [
    fault("leverage from an inverted XᵀX", "leverage", "explicit-inverse",
          leverage=lambda r: np.sum(r.a @ np.linalg.inv(r.a.T @ r.a) * r.a, axis=1)),
    fault("leverage capped at 0.9999", "leverage", leverage=lambda r: np.minimum(sound(r, "leverage"), 0.9999)),
    fault("standardised without the leverage", "rstandard", rstandard=lambda r: r.e / r.sigma),
    fault("studentised as standardised", "rstudent", "another-quantity", rstudent=lambda r: r.rstandard),
    fault("Cook's distance over k, not p", "cooks_distance",
          cooks_distance=lambda r: sound(r, "cooks_distance") * r.rank / r.k),
    fault("HC0 with n / (n − 1)", "se_hc0", se_hc0=lambda r: r.sandwich(r.e**2 * r.n / (r.n - 1))),
    fault("HC1 with n − 1 for n", "se_hc1", se_hc1=lambda r: r.sandwich(r.e**2 * (r.n - 1) / r.df_resid)),
    fault("HC2 with the mean leverage", "se_hc2", "another-quantity", se_hc2=lambda r: r.se_hc1),
    fault("HC3 without the square", "se_hc3", "another-quantity", se_hc3=lambda r: r.se_hc2),
]

ONE_PREDICTOR = [
    fault("covariance over n", "cov", "divides-by-n", cov=lambda r: r.scatter[0, 1] / r.n),
    fault("moments in one pass", "cov", "one-pass-sums", scatter=_one_pass_scatter),
    fault("correlation as √R²", "cor", "sign-lost", cor=lambda r: abs(sound(r, "cor"))),
    fault("correlation over different rows", "cor", "missing-values", cor=_pairwise_cor),
    fault("PCA takes the minor axis", "pca_slope", "minor-axis", axis=lambda r: np.linalg.eigh(r.scatter)[1][:, 0]),
    fault("PCA intercept as x̄ − ȳ", "pca_intercept", pca_intercept=lambda r: r.mean_x - r.mean_y),
]

WEIGHTS = [
    fault("weights ignored", "coef", "weights-ignored", w=lambda r: np.ones(len(r.y))),
    fault("rows multiplied by w, not √w", "coef", "weights-squared", root_w=lambda r: r.w),
    fault("weights rounded to float32", "coef", "weights-mishandled",
          w=lambda r: _float32(sound(r, "w")).astype(float)),
    fault("weights normalised to mean 1", "rss", "weights-mishandled",
          w=lambda r: sound(r, "w") / sound(r, "w").mean()),
    fault("weighted residuals returned", "residuals", "weights-mishandled",
          residuals=lambda r: r.e, e=lambda r: (r.y - r.fitted) * r.root_w),
    fault("zero weights counted as rows", "df_resid", "unused-rows-counted zero-weights", n=lambda r: len(r.y)),
    fault("weights taken as counts", "sigma", "weights-as-counts weights-mishandled",
          variance=lambda r: r.rss / (r.w.sum() - r.rank)),
    fault("R² about the unweighted mean", "r2", "unweighted-r2",
          tss=lambda r: r.w @ (r.y - r.y.mean() * r.intercept) ** 2),
    fault("log-likelihood without Σ log w", "loglik", "weights-mishandled",
          loglik=lambda r: sound(r, "loglik") - np.log(r.w[r.w > 0]).sum() / 2),
    fault("leverage of the unweighted design", "leverage", "weights-ignored",
          leverage=lambda r: np.sum(np.linalg.qr(r.design).Q ** 2, axis=1)),
]
# fmt: on

FAULTS = [*SOLVERS, *FIT, *INFERENCE, *INFLUENCE, *ONE_PREDICTOR, *WEIGHTS]
