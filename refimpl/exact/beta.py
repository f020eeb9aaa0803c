"""Enclosures of the incomplete beta function and of its inverse, at any distance into the tails."""

import math
from functools import lru_cache

from flint import acb, arb, arb_poly, ctx, fmpq

from refimpl.exact.number import Rational

FIRST_PRECISION = 128
_LN2 = math.log(2)
_NEGLIGIBLE_BITS = 1200  # a tail this far below 1 rounds to the double 0, so a rough enclosure may do
_FEW_DEGREES = 200  # up to here a finite sum is quicker than a series
_MOST_CANCELLED = 400  # bits; further into the tail the series is short


def tail(odds: arb, twice_a: Rational, twice_b: Rational) -> arb:
    """Iₓ(a, b) at x = 1 / (1 + odds), which falls from 1 to 0 as the odds grow."""
    if not odds.is_finite():
        return arb.nan()
    if not odds > 0:
        return tail(odds.upper(), twice_a, twice_b).union(1) if odds.upper() > 0 else arb(1)
    if twice_a + twice_b <= _FEW_DEGREES and twice_a.denominator == twice_b.denominator == 1:
        cancelled = int(twice_a) / 2 * math.log2(1 + float(odds))
        if cancelled < _MOST_CANCELLED:
            return _by_recurrence(odds, int(twice_a), int(twice_b), int(cancelled))
    a, b = arb(twice_a) / 2, arb(twice_b) / 2
    centre = odds.mid()
    steepest = _density(odds, a, b) / odds
    return _by_series(centre, a, b) + steepest * (odds - centre)


def _by_recurrence(odds: arb, twice_a: int, twice_b: int, cancelled: int) -> arb:
    """Start from a and b of ½ or 1, where I is elementary, and raise first b and then a by whole steps."""
    precision = ctx.prec
    ctx.prec = precision + cancelled
    try:
        raise_b, raise_a = _steps(twice_a, twice_b, precision + _MOST_CANCELLED)
        centre = odds.mid()  # its radius would not survive the cancelling
        x = 1 / (1 + centre)
        y = centre * x
        x_power, y_power = x.sqrt() if twice_a % 2 else x, y.sqrt() if twice_b % 2 else y
        steps = x_power * y_power * (raise_b(y) - y ** ((twice_b - 1) // 2) * raise_a(x))
        if twice_a % 2 and twice_b % 2:
            value = (2 * centre.rsqrt().atan() + steps) / arb.pi()
        else:
            value = (1 - y_power if twice_b % 2 else x_power) + steps
    finally:
        ctx.prec = precision
    # The logarithm of I falls at most a times as fast as that of the odds grows.
    return value * (odds / centre) ** (twice_a // 2 + 1)


@lru_cache(maxsize=1024)
def _steps(twice_a: int, twice_b: int, precision: int) -> tuple[arb_poly, arb_poly]:
    """Raising b by 1 adds xᵃyᵇ / (b · B(a, b)) to I, and raising a takes away xᵃyᵇ / (a · B(a, b)); y is 1 − x.

    These are the polynomials in y and in x that sum those steps, with common powers and any factor 1/π left out.
    """
    a, b = fmpq(2 - twice_a % 2, 2), fmpq(2 - twice_b % 2, 2)
    reciprocal_beta = fmpq(1) if a == b else fmpq(1, 2)
    raise_b, raise_a = [], []
    while 2 * b < twice_b:
        raise_b.append(reciprocal_beta / b)
        reciprocal_beta, b = raise_b[-1] * (a + b), b + 1
    while 2 * a < twice_a:
        raise_a.append(reciprocal_beta / a)
        reciprocal_beta, a = raise_a[-1] * (a + b), a + 1
    with ctx.workprec(precision):
        return arb_poly(raise_b), arb_poly(raise_a)


def _density(odds: arb, a: arb, b: arb) -> arb:
    """xᵃ(1 − x)ᵇ / B(a, b): how fast the tail falls with the logarithm of the odds."""
    return (b * odds.log() - (a + b) * odds.log1p() + (a + b).lgamma() - a.lgamma() - b.lgamma()).exp()


def _by_series(odds: arb, a: arb, b: arb) -> arb:
    """Sum the cheaper of two series of positive terms, for I and for 1 − I.

    Arb's own function is as rigorous, but takes up to seconds at a million degrees of freedom.
    """
    density, x = _density(odds, a, b), 1 / (1 + odds)
    cancelled = max(0, int(-float(density.log()) / _LN2)) if odds * a > b else 0  # by 1 − (1 − I)
    steepest_ratio = x * (a + b + 1) / (a + 1)
    if cancelled > _NEGLIGIBLE_BITS and ctx.prec <= FIRST_PRECISION and steepest_ratio < 1:
        return density / a * arb(1).union(1 / (1 - steepest_ratio))
    direct = (float(a), float(b), -float(odds.log1p()), ctx.prec)
    mirrored = (float(b), float(a), -float((1 / odds).log1p()), ctx.prec + cancelled)
    cost_of_cancelling = (1 + cancelled / 512) ** 1.5
    terms = 4
    while not _has_converged(terms, *direct):
        if _has_converged(fewer := int(terms / cost_of_cancelling), *mirrored):
            with ctx.workprec(ctx.prec + cancelled):
                return 1 - _density(odds, a, b) / b * _series(b, a, odds / (1 + odds), fewer)
        terms += terms // 2
    return density / a * _series(a, b, x, terms)


def _series(a: arb, b: arb, x: arb, terms: int) -> arb:
    """₂F₁(a + b, 1; a + 1; x). Arb bounds the terms left out, so a poor count costs accuracy and never rigour."""
    return acb(x).hypgeom([a + b, 1], [a + 1], n=terms).real


def _has_converged(terms: int, a: float, b: float, log_x: float, bits: int) -> bool:
    rising = math.lgamma(a + b + terms) - math.lgamma(a + b) - math.lgamma(a + 1 + terms) + math.lgamma(a + 1)
    return rising + terms * log_x < -bits * _LN2


def odds_at(probability: fmpq, twice_a: Rational, twice_b: Rational) -> arb:
    """The odds at which `tail` equals a probability in (0, 1), proven by the tail's values on either side."""
    if probability > fmpq(1, 2):
        return 1 / odds_at(1 - probability, twice_b, twice_a)
    bits = ctx.prec
    with ctx.workprec(bits + 64 + int(twice_a + twice_b).bit_length()):
        target = arb(probability)
        centre = _newton(target, twice_a, twice_b, bits)
        margin = centre * arb(2) ** -bits
        low, high = (centre - margin).mid(), (centre + margin).mid()
        if tail(low, twice_a, twice_b) > target > tail(high, twice_a, twice_b):
            return low.union(high)
    return arb.nan()


def _newton(target: arb, twice_a: Rational, twice_b: Rational, bits: int) -> arb:
    """The logarithm of the tail is concave in that of the odds, so Newton's method converges from any start."""
    a, b = arb(twice_a) / 2, arb(twice_b) / 2
    odds = (b / a).mid()
    while True:
        value = tail(odds, twice_a, twice_b)
        step = (value / target).log() * value / _density(odds, a, b)
        odds = (odds * step.mid().exp()).mid()
        if not abs(step) > arb(2) ** -(bits // 2 + 24):
            return odds
