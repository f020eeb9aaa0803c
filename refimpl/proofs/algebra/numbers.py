"""Real numbers on which equality is decided exactly: rationals, sums of square roots, and logarithms."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import reduce
from operator import mul
from typing import Any

from flint import arb, fmpq

from refimpl.exact.precision import working_precision

Real = Any  # fmpq, Surd or Logarithm; they live in NumPy object arrays, which carry no element type

ONE = fmpq(1)
ACCURATE_BITS = 150
LONGEST_WHOLE = 10
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Irrational(ABC):
    """Never equal to a rational: any operation whose result is rational returns an fmpq. So zero is recognised."""

    @abstractmethod
    def __add__(self, other: Real) -> Real: ...

    @abstractmethod
    def __mul__(self, other: Real) -> Real: ...

    @abstractmethod
    def enclosure(self) -> arb: ...

    def reciprocal(self) -> Real:
        raise NotImplementedError("this number has no exact reciprocal here: multiply it out")

    def __radd__(self, other: Real) -> Real:
        return self + other

    def __rmul__(self, other: Real) -> Real:
        return self * other

    def __neg__(self) -> Real:
        return self * fmpq(-1)

    def __sub__(self, other: Real) -> Real:
        return self + -other

    def __rsub__(self, other: Real) -> Real:
        return -self + other

    def __truediv__(self, other: Real) -> Real:
        return self * (1 / other)

    def __rtruediv__(self, other: Real) -> Real:
        return self.reciprocal() * other

    def __pow__(self, power: int) -> Real:
        if power < 0:
            return self.reciprocal() ** -power
        return reduce(mul, [self] * power, ONE)

    def __abs__(self) -> Real:
        return self * fmpq(sign(self))


class Surd(Irrational):
    """Σ cₖ√rₖ, where no rⱼ·rₖ is a square. Such roots are linearly independent, so only like terms cancel."""

    def __init__(self, terms: list[tuple[fmpq, fmpq]]) -> None:
        self.terms = terms

    def __add__(self, other: Real) -> Real:
        return _collect([*self.terms, *_terms(other)])

    def __mul__(self, other: Real) -> Real:
        if not isinstance(other, Surd):
            return Surd([(c * other, r) for c, r in self.terms]) if fmpq(other) else fmpq(0)
        return _collect((c * d * r, ONE) if r == s else (c * d, r * s) for c, r in self.terms for d, s in other.terms)

    def reciprocal(self) -> Real:
        (c, r), *rest = self.terms
        if len(rest) > 1:
            return super().reciprocal()
        conjugate = Surd([(-c, r), *rest])
        return conjugate / (self * conjugate)

    def enclosure(self) -> arb:
        return sum((arb(c) * arb(r).sqrt() for c, r in self.terms), arb(0))


class Logarithm(Irrational):
    """rational + scale · log(argument), with argument ≠ 1."""

    def __init__(self, rational: fmpq, scale: fmpq, argument: fmpq) -> None:
        self.rational, self.scale, self.argument = rational, scale, argument

    def __add__(self, other: Real) -> Real:
        if not isinstance(other, Logarithm):
            return Logarithm(self.rational + fmpq(other), self.scale, self.argument)
        ratio = self.scale / other.scale
        merged = self.argument ** int(ratio.p) * other.argument ** int(ratio.q)
        return log(merged) * (other.scale / ratio.q) + (self.rational + other.rational)

    def __mul__(self, other: Real) -> Real:
        return Logarithm(self.rational * other, self.scale * other, self.argument) if fmpq(other) else fmpq(0)

    def enclosure(self) -> arb:
        return arb(self.rational) + arb(self.scale) * arb(self.argument).log()


def _terms(value: Real) -> list[tuple[fmpq, fmpq]]:
    return value.terms if isinstance(value, Surd) else [(fmpq(value), ONE)]


def _collect(terms: Iterable[tuple[fmpq, fmpq]]) -> Real:
    radicands, coefficients = [ONE], [fmpq(0)]
    for coefficient, radicand in terms:
        if radicand in radicands:
            coefficients[radicands.index(radicand)] += coefficient
            continue
        for place, kept in enumerate(radicands):
            ratio = radicand / kept
            if ratio.p.is_square() and ratio.q.is_square():
                coefficients[place] += coefficient * fmpq(ratio.p.isqrt(), ratio.q.isqrt())
                break
        else:
            radicands.append(radicand)
            coefficients.append(coefficient)
    terms_left = [term for term in zip(coefficients, radicands, strict=True) if term[0]]
    return Surd(terms_left) if any(coefficients[1:]) else coefficients[0]


def sqrt(value: fmpq) -> Real:
    if value < 0:
        raise ArithmeticError("square root of a negative number")
    return _collect([(fmpq(1), value)])


def log(value: fmpq) -> Real:
    if value <= 0:
        raise ArithmeticError("logarithm of a number that is not positive")
    return fmpq(0) if value == 1 else Logarithm(fmpq(0), fmpq(1), value)


def rational(value: Any) -> fmpq:
    """An int, float, Fraction or Decimal, as exactly the number that it is."""
    return value if isinstance(value, fmpq) else fmpq(*value.as_integer_ratio())


def fraction(value: Real) -> Fraction:
    """A rational exactly, and an irrational to far more bits than a double has."""
    if not isinstance(value, Irrational):
        exact = rational(value)
        return Fraction(int(exact.p), int(exact.q))
    bits = 2 * ACCURATE_BITS
    while True:
        with working_precision(bits):
            ball = value.enclosure()
        if ball.rel_accuracy_bits() >= ACCURATE_BITS:
            mantissa, exponent = ball.mid().man_exp()
            return int(mantissa) * Fraction(2) ** int(exponent)
        bits *= 2


def nearest_double(value: Real) -> float:
    return int(value.p) / int(value.q) if isinstance(value, fmpq) else float(fraction(value))


def sign(value: Real) -> int:
    known = fraction(value) if isinstance(value, Irrational) else value
    return int(known > 0) - int(known < 0)


def rounded(value: Real, digits: int) -> Decimal:
    exact = fraction(value)
    with localcontext(prec=digits):
        return (Decimal(exact.numerator) / exact.denominator).normalize()


def spelled(value: Real, digits: int = 7) -> str:
    """As a book prints it: 1,234.5 or −6.75 × 10⁻⁴⁰."""
    number = rounded(value, digits)
    power = number.adjusted()
    if digits <= power < LONGEST_WHOLE:
        number = rounded(value, power + 1)  # no digit before the point is replaced by a zero
    if number and not -5 <= power < max(digits, LONGEST_WHOLE):
        mantissa = f"{number:e}".partition("e")[0]
        text = f"{mantissa}\u00a0×\u00a010{str(power).translate(SUPERSCRIPTS)}"
    else:
        text = f"{number:,f}"
    return text.replace("-", "−")
