"""Tails of F by the incomplete beta's power series, and quantiles by Newton's method. Student's t is √F(1, df)."""

import math
from fractions import Fraction
from functools import cache

from mpmath import mp, mpf

from tests.naive.rounding import nearest_sum, rational, real

HALF = Fraction(1, 2)


def f_tail(f, d1, d2, share=1, plus=0):
    """plus + share · P(F > f), rounded."""
    if isinstance(f, float):
        return math.nan if math.isnan(f) else float(plus)
    if f <= 0:
        return float(plus + share)
    # Far below the least subnormal, only the sign matters.
    return nearest_sum(lambda: [real(share) * max(_upper(f, d1, d2), mpf(2) ** -2000)], plus)


def t_tail(t, df):
    return f_tail(t * t, 1, df, HALF) if t >= 0 else f_tail(t * t, 1, df, -HALF, plus=1)


def f_quantile(probability, d1, d2):
    return nearest_sum(lambda: [_quantile(probability, d1, d2, mp.prec)])


def t_quantile(probability, df):
    if probability == HALF:
        return 0.0
    return nearest_sum(lambda: [critical_t(abs(2 * probability - 1), df) * (1 if probability > HALF else -1)])


def critical_t(level, df):
    """The t with P(|T| < t) = level, at the working precision."""
    return mp.sqrt(_quantile(level, 1, df, mp.prec))


@cache
def _quantile(probability, d1, d2, precision):
    if probability < HALF:
        return 1 / _quantile(1 - probability, d2, d1, precision)
    # The log of the tail is concave in log f, so Newton's method converges there from any start.
    log_f = mp.zero
    if precision > 100:
        with mp.workprec(precision // 2):
            log_f = mp.log(_quantile(probability, d1, d2, precision // 2))
    with mp.workprec(precision + 32):
        while True:
            f = rational(mp.exp(log_f))
            tail = _upper(f, d1, d2)
            step = mp.log(tail / real(1 - probability)) * tail / _kernel(_beta_argument(f, d1, d2), d2, d1)
            log_f += min(step, 1 + abs(log_f))
            if abs(step) < mpf(2) ** -precision:
                return mp.exp(log_f)


def _beta_argument(f, d1, d2):
    """The x at which P(F > f) = Iₓ(d2/2, d1/2)."""
    return d2 / (d2 + d1 * Fraction(f))


def _upper(f, d1, d2):
    x = _beta_argument(f, d1, d2)
    if f < 1 and x > Fraction(1, 100):
        return 1 - _beta(1 - x, d1, d2)
    lost_bits = max(0, -int(mp.mag(_kernel(x, d2, d1) / d2)))
    if x <= HALF or lost_bits > 2000:
        return _beta(x, d2, d1)
    with mp.extraprec(lost_bits):
        return 1 - _beta(1 - x, d1, d2)


def _kernel(x, m, n):
    """xᵃ(1 − x)ᵇ / B(a, b), for a = m/2 and b = n/2."""
    a, b = mpf(m) / 2, mpf(n) / 2
    return mp.sqrt(real(x) ** m * real(1 - x) ** n) * mp.gamma(a + b) / (mp.gamma(a) * mp.gamma(b))


def _beta(x, m, n):
    """Iₓ(m/2, n/2) by DLMF 8.17.8. The series has positive terms, and is summed in fixed point."""
    bits = mp.prec + 32
    scaled_x, term, total, k = (x.numerator << bits) // x.denominator, 1 << bits, 0, 0
    while term:
        total += term
        term = (term * scaled_x >> bits) * (m + n + 2 * k) // (m + 2 + 2 * k)
        k += 1
    return _kernel(x, m, n) * 2 / m * mp.ldexp(total, -bits)
