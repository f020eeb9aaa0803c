"""Sums of squares, the estimates of σ, and R²."""

from refimpl.exact.number import Exact


def residual_sum_of_squares(yty: Exact, explained: Exact) -> Exact:
    """RSS = Σe² = yᵀy − β̂ᵀXᵀy, since the residuals are orthogonal to X."""
    return yty - explained


def explained_sum_of_squares(tss: Exact, rss: Exact) -> Exact:
    """ESS = TSS − RSS. For any smaller model's RSS in place of TSS, what the larger one adds."""
    return tss - rss


def mean_square(sum_of_squares: Exact, df: int) -> Exact:
    """SS / df."""
    return sum_of_squares / df


def error_variance(rss: Exact, n: int, rank: int) -> Exact:
    """σ̂² = RSS / (n − p), which is unbiased."""
    return mean_square(rss, n - rank)


def error_variance_ml(rss: Exact, n: int) -> Exact:
    """RSS / n: the mean squared error, and the maximum-likelihood estimate of σ², which is biased."""
    return mean_square(rss, n)


def r_squared(rss: Exact, tss: Exact) -> Exact:
    """1 − RSS / TSS. TSS is the RSS of the model with no predictors: Syy, or Σy² without an intercept."""
    return 1 - rss / tss


def adjusted_r_squared(r_squared: Exact, df_total: int, df_resid: int) -> Exact:
    """1 − (1 − R²) · df_total / df_resid: R², charged for each coefficient."""
    return 1 - (1 - r_squared) * df_total / df_resid
