"""Sound floating-point regressions, written as a careful maintainer would. The judge must never fail one.

Each factorisation takes X and y, and returns the coefficients, the residuals and a W for which (XᵀX)⁻¹ = WWᵀ.
"""

import itertools
import math

import numpy as np
from scipy import linalg, special


def householder(x, y):
    q, r = np.linalg.qr(x)
    coef = linalg.solve_triangular(r, q.T @ y, check_finite=False)
    return coef, y - x @ coef, linalg.solve_triangular(r, np.eye(len(r), dtype=r.dtype), check_finite=False)


def pivoted_qr(x, y):
    """Residuals by projection, not from the coefficients."""
    q, r, order = linalg.qr(x, mode="economic", pivoting=True)
    factor = np.empty_like(r)
    factor[order] = linalg.solve_triangular(r, np.eye(len(r), dtype=r.dtype))
    coef = np.empty(len(r), r.dtype)
    coef[order] = linalg.solve_triangular(r, q.T @ y)
    return coef, y - q @ (q.T @ y), factor


def scaled_svd(x, y):
    norms = np.linalg.norm(x, axis=0)
    u, s, vt = np.linalg.svd(x / norms, full_matrices=False)
    factor = vt.T / s / norms[:, None]
    coef = factor @ (u.T @ y)
    return coef, y - x @ coef, factor


def scaled_pseudoinverse(x, y):
    """An explicit inverse: only forward stable."""
    norms = np.linalg.norm(x, axis=0)
    inverse = np.linalg.pinv(x / norms, rtol=0) / norms[:, None]
    coef = inverse @ y
    return coef, y - x @ coef, np.linalg.qr(inverse.T, mode="r").T


def gram_schmidt(x, y):
    """Modified Gram–Schmidt on [X y] (Björck), with every sum taken term by term, as a plain loop would."""
    columns = np.column_stack([x, y])
    p = x.shape[1]
    r = np.zeros((p, p + 1), x.dtype)
    for j in range(p):
        r[j, j] = np.sqrt(np.cumsum(columns[:, j] ** 2)[-1])
        columns[:, j] /= r[j, j]
        r[j, j + 1 :] = np.cumsum(columns[:, [j]] * columns[:, j + 1 :], axis=0)[-1]
        columns[:, j + 1 :] -= np.outer(columns[:, j], r[j, j + 1 :])
    solved = linalg.solve_triangular(r[:, :p], np.column_stack([r[:, p], np.eye(p, dtype=x.dtype)]), check_finite=False)
    return solved[:, 0], columns[:, p], solved[:, 1:]


def routine(factorise):
    """A subject that answers every quantity from one factorisation."""

    def subject(case):
        with np.errstate(all="ignore"):
            return _answers(case, factorise)

    subject.__name__ = factorise.__name__
    subject.refimpl = {"weights": True, "dtypes": ["float64", "float32"]}
    return subject


def _design(x, intercept):
    return np.column_stack([np.ones((len(x), int(intercept)), x.dtype), x])


def _t_test(t, df):
    return 2 * special.stdtr(df, -abs(np.asarray(t, float)))


def _interval(centre, se, level, df):
    margin = special.stdtrit(df, (1 + level) / 2) * se
    return np.column_stack([centre - margin, centre + margin])


def _answers(case, factorise):
    w = np.ones_like(case.y) if case.weights is None else case.weights.astype(case.y.dtype)
    design, root, n = _design(case.x, case.intercept), np.sqrt(w), np.count_nonzero(w)
    x, y, p = design * root[:, None], case.y * root, design.shape[1]
    if n <= p:
        raise ValueError("there are no more rows than coefficients")
    coef, e, factor = factorise(x, y)
    if np.max(np.linalg.norm(x, axis=0) * np.linalg.norm(factor, axis=1)) * np.finfo(x.dtype).eps > 0.01:
        raise ValueError("the columns are collinear")
    df, rss = n - p, e @ e
    variance = rss / df
    se = np.sqrt(variance) * np.linalg.norm(factor, axis=1)
    tss = w @ (case.y - (np.average(case.y, weights=w) if case.intercept else 0)) ** 2
    r2 = 1 - rss / tss if case.k else 0.0
    if case.k and case.intercept and np.ptp(case.y[w > 0]) == 0:
        r2 = tss = np.nan
    new = _design(case.new_x, case.intercept)
    mean, unscaled = new @ coef, np.sum((new @ factor) ** 2, axis=1)
    loglik = (np.log(w[w > 0]).sum() - n * (np.log(2 * np.pi * rss / n) + 1)) / 2
    answers = {
        "coef": coef,
        "se": se,
        "t": coef / se,
        "p": _t_test(coef / se, df),
        "vcov": variance * factor @ factor.T,
        "sigma": np.sqrt(variance),
        "sigma_ml": np.sqrt(rss / n),
        "rss": rss,
        "r2": r2,
        "adj_r2": 1 - (1 - r2) * (n - case.intercept) / df,
        "df_resid": df,
        "rank": p,
        "fitted": design @ coef,
        "residuals": np.where(w > 0, e / root, case.y - design @ coef),
        "confint": _interval(coef, se, case.level, df),
        "prediction": mean,
        "mean_interval": _interval(mean, np.sqrt(variance * unscaled), case.level, df),
        "prediction_interval": _interval(mean, np.sqrt(variance * (1 + unscaled)), case.level, df),
        "loglik": loglik,
        "aic": 2 * (p + 1) - 2 * loglik,
        "bic": math.log(n) * (p + 1) - 2 * loglik,
    }
    answers |= _influence(x @ factor, factor, e, n, df)
    departure = case.contrast @ coef - case.contrast_rhs
    whitened = linalg.solve_triangular(np.linalg.qr((case.contrast @ factor).T, mode="r"), departure, trans="T")
    tests = {"contrast_": (whitened @ whitened, len(departure))}
    if case.k:
        gains = (np.linalg.qr(x)[0].T @ y)[case.intercept :] ** 2
        tests |= {"anova_": (gains, 1), "nested_": (gains[case.kept :].sum(), case.k - case.kept)}
        tests[""] = (np.maximum(tss - rss, 0), case.k)
        answers["anova_ss"] = gains
    for prefix, (ss, extra) in tests.items():
        f = np.asarray(ss / extra / variance, float)
        answers |= {f"{prefix}f": f, f"{prefix or 'f_'}p": special.fdtrc(extra, df, f)}
    return answers


def _influence(q, factor, e, n, df):
    h, rss = np.sum(q**2, axis=1), e @ e
    standardised = e / np.sqrt(rss / df * (1 - h))
    spreads = {0: e**2, 1: e**2 * n / df, 2: e**2 / (1 - h), 3: (e / (1 - h)) ** 2}
    return {
        "leverage": h,
        "rstandard": standardised,
        "rstudent": e / np.sqrt(np.maximum(rss - e**2 / (1 - h), 0) / (df - 1) * (1 - h)),
        "cooks_distance": standardised**2 * h / (q.shape[1] * (1 - h)),
    } | {f"se_hc{kind}": np.sqrt(spread @ (q @ factor.T) ** 2) for kind, spread in spreads.items()}


def two_pass_line(case):
    """The textbook's centred formulas, with plain loops for sums."""
    if case.k != 1 or not case.intercept:
        return None
    x, y = case.x[:, 0], case.y
    mean_x, mean_y = _plain_sum(x) / case.n, _plain_sum(y) / case.n
    dx, dy = x - mean_x, y - mean_y
    return _line(case, mean_x, mean_y, _plain_sum(dx * dx), _plain_sum(dx * dy), _plain_sum(dy * dy))


def welford_line(case):
    """The same from running means, in one stable pass."""
    if case.k != 1 or not case.intercept:
        return None
    mean_x = mean_y = sxx = sxy = syy = 0.0
    for count, x, y in zip(itertools.count(1), case.x[:, 0].tolist(), case.y.tolist()):
        dx, dy = x - mean_x, y - mean_y
        mean_x, mean_y = mean_x + dx / count, mean_y + dy / count
        sxx, sxy, syy = sxx + dx * (x - mean_x), sxy + dx * (y - mean_y), syy + dy * (y - mean_y)
    return _line(case, *np.array([mean_x, mean_y, sxx, sxy, syy]))


def _plain_sum(values):
    return np.cumsum(values)[-1]


@np.errstate(all="ignore")
def _line(case, mean_x, mean_y, sxx, sxy, syy):
    x, y, n, df = case.x[:, 0], case.y, case.n, case.n - 2
    if df < 1 or np.ptp(x) == 0 or np.ptp(y) == 0:
        raise ValueError("a line needs three rows, and x and y must vary")
    slope = sxy / sxx
    coef = np.array([mean_y - slope * mean_x, slope])
    e = (y - mean_y) - slope * (x - mean_x)
    sigma = np.sqrt(_plain_sum(e * e) / df)
    se = sigma * np.sqrt([1 / n + mean_x**2 / sxx, 1 / sxx])
    new = case.new_x[:, 0]
    mean, unscaled = coef[0] + slope * new, 1 / n + (new - mean_x) ** 2 / sxx
    cor = sxy / np.sqrt(sxx) / np.sqrt(syy)
    direction = np.linalg.eigh([[sxx, sxy], [sxy, syy]])[1][:, 1]
    pca_slope = direction[1] / direction[0]
    return {
        "coef": coef,
        "se": se,
        "t": coef / se,
        "p": special.betainc(df / 2, 0.5, df / (df + (coef / se) ** 2)),
        "sigma": sigma,
        "r2": cor**2,
        "f": (slope / se[1]) ** 2,
        "residuals": e,
        "confint": _interval(coef, se, case.level, df),
        "prediction": mean,
        "mean_interval": _interval(mean, sigma * np.sqrt(unscaled), case.level, df),
        "prediction_interval": _interval(mean, sigma * np.sqrt(1 + unscaled), case.level, df),
        "cor": cor,
        "cov": sxy / (n - 1),
        "pca_slope": pca_slope,
        "pca_intercept": mean_y - pca_slope * mean_x,
    }


SOUND = {
    subject.__name__: subject
    for subject in [
        *map(routine, [householder, pivoted_qr, scaled_svd, scaled_pseudoinverse, gram_schmidt]),
        two_pass_line,
        welford_line,
    ]
}
