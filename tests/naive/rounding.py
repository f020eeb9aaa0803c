"""From an exact or arbitrarily precise value to the nearest double."""

import math
from fractions import Fraction

from mpmath import mp, mpf

# What still straddles a rounding boundary at this precision is taken to lie on it. The hostile problems that
# aim to miss a boundary do so by far more than that.
LAST_PRECISION = 2**13
GUARD_BITS = 64


def ratio(top, bottom):
    """A Fraction, or as in IEEE arithmetic a float NaN for 0/0 and an infinity for x/0."""
    if bottom:
        return Fraction(top) / bottom
    return math.nan if top == 0 else math.inf if top > 0 else -math.inf


def nearest(value):
    """Python divides integers with one correct rounding, subnormals included."""
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def root(square, sign=1):
    """±√square, through an integer root whose last bit records any remainder."""
    if isinstance(square, float):
        return square if sign >= 0 else -square
    top, bottom = square.numerator, square.denominator
    shift = max(0, 70 - (top.bit_length() - bottom.bit_length()) // 2)
    whole = math.isqrt((top << 2 * shift) // bottom)
    inexact = whole * whole * bottom != top << 2 * shift
    return nearest(Fraction(2 * whole + inexact, 2 << shift) * (1 if sign >= 0 else -1))


def real(fraction):
    return mpf(fraction.numerator) / fraction.denominator


def rational(number):
    sign, mantissa, exponent, _ = number._mpf_
    return (-1) ** sign * int(mantissa) * Fraction(2) ** exponent


def nearest_sum(terms, exact=0):
    """exact + Σ terms(), where each term is good to nearly mpmath's working precision."""
    precision = 64
    while True:
        precision *= 2
        with mp.workprec(precision + GUARD_BITS):
            values = [rational(term) for term in terms()]
        middle, error = exact + sum(values), Fraction(sum(map(abs, values)), 2**precision)
        low, high = nearest(middle - error), nearest(middle + error)
        if low.hex() == high.hex():
            return low
        if precision >= LAST_PRECISION:
            return 0.0 if abs(middle) <= error else nearest(_boundary(low, high))


def _boundary(low, high):
    ends = [Fraction(end) if math.isfinite(end) else 2**1024 * (1 if end > 0 else -1) for end in (low, high)]
    return sum(ends) / 2
