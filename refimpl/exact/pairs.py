"""Ball arithmetic at NumPy's speed: each centre is an unevaluated sum of two doubles, good to about 100 bits.

Overflow ends in NaN and underflow is covered by `TINY`. Either leaves a row undecided, and Arb takes it over.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, ctx

from refimpl.exact.balls import Balls, to_balls
from refimpl.exact.error_free import TINY, halves, power_above, round_to, two_product, two_sum
from refimpl.exact.number import Arithmetic, Exact, Floats, Rational, Rows, Source
from refimpl.exact.parallel import blocks, share, threads_of_blas

ROUNDING = 2.0**-100  # each operation's own error is under 16 · 2⁻¹⁰⁶ of its magnitude
SLACK = 1 + 2.0**-40  # covers the roundings in computing a radius, and the low parts left out of magnitudes
FEW_ROWS = 200  # up to here Arb is quicker
_BLOCK = 8192


@dataclass(frozen=True, slots=True)
class Pair:
    """Numbers within `radius` of `high + low`, where `low` is at most half a unit in the last place of `high`."""

    high: Any
    low: Any
    radius: Any

    @staticmethod
    def of(ball: arb) -> Pair:
        high = float(ball)
        low = float(ball - high)
        return Pair.around(np.float64(high), low, float(abs(ball - high - low).upper()))

    @staticmethod
    def around(high: Any, low: Any, radius: Any) -> Pair:
        high, low = two_sum(high, low)
        return Pair(high, low, radius * SLACK + TINY)

    def __getitem__(self, index: Any) -> Pair:
        return Pair(self.high[index], self.low[index], self.radius[index])

    def __add__(self, other: Pair) -> Pair:
        high, lost = two_sum(self.high, other.high)
        radius = self.radius + other.radius + ROUNDING * (abs(self.high) + abs(other.high))
        return Pair.around(high, lost + (self.low + other.low), radius)

    def __sub__(self, other: Pair) -> Pair:
        return self + Pair(-other.high, -other.low, other.radius)

    def __mul__(self, other: Pair) -> Pair:
        high, lost = two_product(self.high, other.high)
        radius = (abs(self.high) + self.radius) * other.radius + abs(other.high) * self.radius + ROUNDING * abs(high)
        return Pair.around(high, lost + (self.high * other.low + self.low * other.high), radius)

    def __truediv__(self, other: Pair) -> Pair:
        guess = 1 / other.high
        product, lost = two_product(guess, other.high)
        shortfall = (1 - product) - lost - guess * other.low
        relative = other.radius * abs(guess)
        radius = np.where(relative < 0.4, (2 * relative + ROUNDING) * abs(guess), np.nan)
        return self * Pair.around(guess, guess * shortfall, radius)

    def square(self) -> Pair:
        """The same as self * self, in half the steps."""
        (top, bottom), high = halves(self.high), self.high * self.high
        low = ((top * top - high) + 2 * top * bottom) + bottom * bottom + 2 * self.high * self.low
        return Pair.around(high, low, (2 * abs(self.high) + self.radius) * self.radius + ROUNDING * high)

    def sqrt(self) -> Pair:
        guess = np.sqrt(self.high)
        product, lost = two_product(guess, guess)
        radius = np.where(2 * self.radius < self.high, (self.radius + TINY) / guess + ROUNDING * guess, np.nan)
        return Pair.around(guess, ((self.high - product) - lost + self.low) / (2 * guess), radius)

    def sum(self) -> Pair:
        """The sum along the first axis. The leading bits of the terms add exactly, and the rest is small."""
        count, step = len(self.high), power_above(abs(self.high).sum(axis=0)) * 2.0**-50
        leading = round_to(self.high, step)
        rest = (self.high - leading).sum(axis=0) + self.low.sum(axis=0)
        radius = self.radius.sum(axis=0) * (1 + count * 2.0**-52) + count * (count + 1) * 2.0**-53 * step
        return Pair.around(leading.sum(axis=0), rest, radius)

    def transposed(self) -> Pair:
        return Pair(self.high.T, self.low.T, self.radius.T)

    def balls(self) -> Any:
        return to_balls(self.high) + to_balls(self.low) + to_balls(self.radius) * arb(0, 1)

    def nearest(self) -> Floats:
        """The double to which the whole ball rounds, or NaN where there is none."""
        margin = self.radius * SLACK + abs(self.low) * 2.0**-50
        below, above = self.high + (self.low - margin), self.high + (self.low + margin)
        return np.where(above - below == 0, above, np.nan)


class Pairs(Arithmetic[Pair]):
    """Values are pairs for these rows of a long vector."""

    def __init__(self, rows: Rows) -> None:
        super().__init__()
        self.rows = rows

    def evaluate(self, x: Exact) -> Pair:
        if x.size is not None:
            return super().evaluate(x)
        key = ("pair", ctx.prec)
        if key not in x.memo:
            x.memo[key] = Pair.of(Balls()(x))
        pair: Pair = x.memo[key]
        return pair

    def source(self, x: Source) -> Pair:
        assert x.pairs is not None
        return x.pairs(self.rows)

    def constant(self, x: Rational) -> Pair:
        return Pair.of(arb(x))

    add = staticmethod(operator.add)
    subtract = staticmethod(operator.sub)
    multiply = staticmethod(operator.mul)
    divide = staticmethod(operator.truediv)
    sqrt = staticmethod(Pair.sqrt)
    square = staticmethod(Pair.square)


def has_pairs(x: Exact | Rational) -> bool:
    if not isinstance(x, Exact) or x.size is None:
        return True
    if isinstance(x, Source):
        return x.pairs is not None
    return hasattr(Pairs, x.op) and all(map(has_pairs, x.operands))


def by_blocks(work: Callable[[slice], Any], rows: int, size: int = _BLOCK) -> list[Any]:
    """The results of `work` on cache-sized blocks of rows, in order."""

    def run(pieces: Any) -> list[Any]:
        with np.errstate(all="ignore"):
            return [work(piece) for piece in pieces]

    first, *rest = blocks(rows, size)
    # The first block fills every memo, so that no thread needs to change Arb's precision, which is global.
    with threads_of_blas():
        done = run([first])
    return done + [result for results in share(run, rest) for result in results]
