"""Interval arithmetic on the oracle's own expressions: from the ranges of a few primitives to that of any quantity."""

import math
from typing import Any, NamedTuple

import numpy as np
from flint import arb

from refimpl.exact import beta
from refimpl.exact.number import Arithmetic, Exact, Rational, Source
from refimpl.exact.precision import working_precision
from refimpl.exact.rounding import nearest

# Libraries compute tails from logarithms of gamma functions, which grow with the degrees of freedom.
TAIL_ERROR = 1e-12
_TAIL_ERROR_DOUBLES_AT_DF = 100


class Range(NamedTuple):
    """From low · 2^power to high · 2^power, so that nothing overflows. NaN ends mean that the value is undefined."""

    low: Any
    high: Any
    power: Any = 0

    @staticmethod
    def around(centre: Any, radius: Any, power: Any = 0) -> "Range":
        return Range(centre - radius, centre + radius, power)

    @staticmethod
    def squared_around(square: Any, radius: Any, power: Any = 0) -> "Range":
        """The range of a square whose root may move by `radius`."""
        root = np.sqrt(square)
        return Range(np.maximum(root - radius, 0) ** 2, (root + radius) ** 2, 2 * power)

    def hull(self, other: "Range") -> "Range":
        low, high = other.in_units_of(self.power)
        return Range(np.minimum(self.low, low), np.maximum(self.high, high), self.power)

    def in_units_of(self, power: Any = 0) -> tuple[Any, Any]:
        shift = self.power - power
        if isinstance(shift, int) and not shift:
            return self.low, self.high
        return np.ldexp(self.low, shift), np.ldexp(self.high, shift)


class Ranges(Arithmetic[Range]):
    """Whatever is not entered in `known` as a primitive, and is no operation, is taken to be exact."""

    def __init__(self, epsilon: float, smallest_tail: float) -> None:
        super().__init__()
        self.epsilon = epsilon
        self.smallest_tail = smallest_tail

    def evaluate(self, x: Exact) -> Range:
        # A sum with 0 only marks undefined entries, and 0 has no units to be brought to.
        match x.op, x.operands:
            case "add", (Exact() as other, 0):
                return self(other)
        return super().evaluate(x)

    def source(self, x: Source) -> Range:
        value = np.float64(nearest(x))
        return Range(value, value)

    def constant(self, x: Rational) -> Range:
        value = np.float64(float(x))
        return Range(value, value)

    def add(self, x: Range, y: Range) -> Range:
        plain = isinstance(x.power, int) and isinstance(y.power, int)
        power = max(x.power, y.power) if plain else np.maximum(x.power, y.power)
        (x_low, x_high), (y_low, y_high) = x.in_units_of(power), y.in_units_of(power)
        return Range(x_low + y_low, x_high + y_high, power)

    def subtract(self, x: Range, y: Range) -> Range:
        return self.add(x, Range(-y.high, -y.low, y.power))

    def multiply(self, x: Range, y: Range) -> Range:
        if y.low is y.high and isinstance(y.low, float) and y.low > 0:
            return Range(x.low * y.low, x.high * y.low, x.power + y.power)
        a, b, c, d = x.low * y.low, x.low * y.high, x.high * y.low, x.high * y.high
        return Range(np.fmin(np.fmin(a, b), np.fmin(c, d)), np.fmax(np.fmax(a, b), np.fmax(c, d)), x.power + y.power)

    def divide(self, x: Range, y: Range) -> Range:
        """Division by what is surely 0 is undefined. Division by what may be 0 has no bound."""
        low = 1 / y.high
        high = low if y.low is y.high else 1 / y.low
        if not (y.low > 0).all():
            either_sign = (y.low < 0) & (y.high >= 0)
            zero = np.where((y.low == 0) & (y.high == 0), np.nan, 1.0)
            low, high = np.where(either_sign, -np.inf, low) * zero, np.where(either_sign, np.inf, high) * zero
        return self.multiply(x, Range(low, high, -y.power))

    def square(self, x: Range) -> Range:
        least = np.maximum(np.maximum(x.low, -x.high), 0)
        return Range(least * least, np.maximum(x.low * x.low, x.high * x.high), 2 * x.power)

    def sqrt(self, x: Range) -> Range:
        low, high = x.in_units_of(x.power // 2 * 2)
        return Range(np.sqrt(np.maximum(low, 0)), np.sqrt(high), x.power // 2)

    def log(self, x: Range) -> Range:
        shift = x.power * math.log(2)
        low, high = np.log(np.maximum(x.low, 0)) + shift, np.log(x.high) + shift
        return Range(low - 4 * self.epsilon * abs(low), high + 4 * self.epsilon * abs(high))

    def beta_tail(self, odds: Range, twice_a: Rational, twice_b: Rational) -> Range:
        """Routines round x = 1 / (1 + odds) itself, which moves small odds by ε rather than by a share of ε."""
        tail = np.vectorize(lambda value: _tail(value, twice_a, twice_b), otypes=[float])
        low, high = odds.in_units_of()
        error = max(TAIL_ERROR, 64 * self.epsilon) * (1 + float(twice_a + twice_b) / _TAIL_ERROR_DOUBLES_AT_DF)
        with working_precision(beta.FIRST_PRECISION):
            least = tail(high + 4 * self.epsilon) * (1 - error)
            most = tail(np.minimum(low, 1e300) - 4 * self.epsilon) * (1 + error)
        return Range(least * (least >= self.smallest_tail), np.maximum(most, self.smallest_tail))


def _tail(odds: float, twice_a: Rational, twice_b: Rational) -> float:
    if odds <= 0 or odds == math.inf:
        return float(odds <= 0)
    return float(beta.tail(arb(odds), twice_a, twice_b))
