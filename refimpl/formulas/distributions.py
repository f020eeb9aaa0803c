"""Tails and quantiles of Student's t and Fisher's F, all by way of the incomplete beta function."""

from flint import fmpq

from refimpl.exact.number import Exact, Rational, beta_tail, sqrt, square
from refimpl.exact.rounding import sign
from refimpl.exact.sources import INFINITY, constant, inverse_beta_tail


def f_tail(f: Exact, df_top: Rational, df_bottom: Rational) -> Exact:
    """P(F > f) for f ≥ 0: Iₓ(d₂/2, d₁/2) at x = d₂ / (d₂ + d₁f)."""
    return beta_tail(f * df_top / df_bottom, df_bottom, df_top)


def f_quantile(probability: fmpq, df_top: Rational, df_bottom: Rational) -> Exact:
    """The f for which P(F ≤ f) is the probability."""
    if probability in (0, 1):
        return INFINITY if probability else constant(0)
    return inverse_beta_tail(1 - probability, df_bottom, df_top) * df_bottom / df_top


def t_two_tails(t: Exact, df: Rational) -> Exact:
    """P(|T| > |t|), the two-sided p-value: T² is F on 1 and df degrees of freedom."""
    return f_tail(square(t), 1, df)


def t_tail(t: Exact, df: Rational) -> Exact:
    """P(T > t)."""
    half = t_two_tails(t, df) / 2
    return 1 - half if sign(t) < 0 else half


def t_quantile(probability: fmpq, df: Rational) -> Exact:
    """The t for which P(T ≤ t) is the probability."""
    size = sqrt(f_quantile(abs(2 * probability - 1), 1, df))
    return -size if 2 * probability < 1 else size
