"""Evaluate expressions in closed form, to settle what no enclosure can: exact zeros, exact ties and division by 0."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from flint import ctx, fmpq

from refimpl.exact.balls import ball_at
from refimpl.exact.number import Arithmetic, Exact, Operand, Rational, Source

ZERO, ONE = fmpq(0), fmpq(1)


@dataclass(frozen=True)
class Root:
    """The irrational number x for which x·|x| is `signed_square`."""

    signed_square: fmpq


class Irrational:
    """Any other irrational number, such as 1 + √2 or log 3. It is neither 0 nor a tie, so enclosures can round it."""


IRRATIONAL = Irrational()
# A float here is always NaN or infinite.
Closed: TypeAlias = fmpq | Root | Irrational | float


def from_double(x: float) -> fmpq | float:
    return fmpq(*x.as_integer_ratio()) if math.isfinite(x) else x


def signed_square(x: fmpq | Root) -> fmpq:
    return x.signed_square if isinstance(x, Root) else x * abs(x)


def root(signed: fmpq) -> fmpq | Root:
    """The number x for which x·|x| is `signed`."""
    if not (abs(signed.p).is_square() and signed.q.is_square()):
        return Root(signed)
    size = fmpq(abs(signed.p).isqrt(), signed.q.isqrt())
    return -size if signed < 0 else size


def add(x: Closed, y: Closed) -> Closed:
    if isinstance(x, fmpq) and isinstance(y, fmpq):
        return x + y
    if isinstance(x, float) or isinstance(y, float):
        return sum(term for term in (x, y) if isinstance(term, float))
    if x == ZERO or y == ZERO:
        return y if x == ZERO else x
    if isinstance(x, Root) and isinstance(y, Root) and isinstance(ratio := divide(x, y), fmpq):
        return multiply(ratio + 1, y)
    return IRRATIONAL


def _finite_product(combine: Callable[[fmpq, fmpq], fmpq], x: Closed, y: Closed) -> Closed:
    if x == ZERO or y == ZERO:
        return ZERO
    if isinstance(x, fmpq) and isinstance(y, fmpq):
        return combine(x, y)
    if isinstance(x, fmpq | Root) and isinstance(y, fmpq | Root):
        return root(combine(signed_square(x), signed_square(y)))
    return IRRATIONAL


def multiply(x: Closed, y: Closed) -> Closed:
    """The product of finite numbers."""
    return _finite_product(operator.mul, x, y)


def divide(x: Closed, y: Closed) -> Closed:
    """The quotient of finite numbers, of which the second is not 0."""
    return _finite_product(operator.truediv, x, y)


def beta_tail(odds: fmpq, twice_a: Rational, twice_b: Rational) -> Closed:
    """Iₓ(a, b) at x = 1 / (1 + odds). It is algebraic only if a or b is whole, or at a few points of symmetry."""
    x, a, b = 1 / (1 + odds), fmpq(twice_a) / 2, fmpq(twice_b) / 2
    if x == 1 or (a == b and odds == 1):
        return x
    if a == b == fmpq(1, 2):  # an arctangent: Niven's theorem lists the rational values
        return {fmpq(3): fmpq(1, 3), fmpq(1, 3): fmpq(2, 3)}.get(odds, IRRATIONAL)
    if max(a.q, b.q) > 2:
        return IRRATIONAL
    if b.q == 1 and (a.q > 1 or b <= a):
        return _finite_series(x, a, int(b))
    if a.q == 1:
        return add(ONE, multiply(-ONE, _finite_series(1 - x, b, int(a))))
    return IRRATIONAL


def _finite_series(x: fmpq, a: fmpq, b: int) -> Closed:
    """Iₓ(a, b) = xᵃ Σⱼ (a)ⱼ (1 − x)ʲ / j! over j < b."""
    total, term = ZERO, ONE
    for j in range(b):
        total += term
        term *= (a + j) * (1 - x) / (j + 1)
    return multiply(root(x ** int(2 * a)), total)


class ClosedForms(Arithmetic[Closed]):
    """Values are closed forms of one row. NaN and infinities follow IEEE's rules, and 0 has no sign."""

    def __init__(self, row: int = 0) -> None:
        super().__init__()
        self.row = row

    def __call__(self, x: Exact) -> Closed:
        if x.size is not None:
            return math.nan if x.undefined is not None and x.undefined[self.row] else super().__call__(x)
        if "closed" not in x.memo:
            x.memo["closed"] = self.evaluate(x)
        value: Closed = x.memo["closed"]
        return value

    def evaluate(self, x: Exact) -> Closed:
        if x.op in ("multiply", "divide"):
            return self._product(x.op, *x.operands)
        return super().evaluate(x)

    def _product(self, op: str, left: Operand, right: Operand) -> Closed:
        x = self.operand(left)
        # These two spare a fit that is perfect, or has no rows to spare, the exact inverse of its cross-products.
        if isinstance(x, float) and math.isnan(x):
            return x
        if x == ZERO and (ball := ball_at(right, self.row)).is_finite() and ball != 0:
            return ZERO
        y = self.operand(right)
        if not (isinstance(x, float) or isinstance(y, float) or (op == "divide" and y == ZERO)):
            return divide(x, y) if op == "divide" else multiply(x, y)
        with np.errstate(all="ignore"):
            return from_double(float(getattr(np, op)(self.sign(left), self.sign(right))))

    def sign(self, x: Operand) -> float:
        """−1, 0 or 1 for a finite number; NaN and the infinities stand for themselves."""
        value = self.operand(x)
        if isinstance(value, float):
            return value
        if not isinstance(value, Irrational):
            return float((signed_square(value) > 0) - (signed_square(value) < 0))
        if (ball := ball_at(x, self.row)) > 0 or ball < 0:
            return 1.0 if ball > 0 else -1.0
        with ctx.workprec(2 * ctx.prec):
            return self.sign(x)

    def source(self, x: Source) -> Closed:
        return x.closed(self.row)

    def constant(self, x: Rational) -> Closed:
        return fmpq(x)

    def add(self, x: Closed, y: Closed) -> Closed:
        return add(x, y)

    def subtract(self, x: Closed, y: Closed) -> Closed:
        return add(x, -y if isinstance(y, float | fmpq) else multiply(-ONE, y))

    def square(self, x: Closed) -> Closed:
        return x * x if isinstance(x, float) else multiply(x, x)

    def sqrt(self, x: Closed) -> Closed:
        if isinstance(x, float):
            return x if x > 0 else math.nan
        if isinstance(x, fmpq):
            return root(x) if x >= 0 else math.nan
        return IRRATIONAL

    def log(self, x: Closed) -> Closed:
        if isinstance(x, float):
            return x if x > 0 else math.nan
        if isinstance(x, fmpq) and (x <= 0 or x == 1):
            return ZERO if x == 1 else -math.inf if x == 0 else math.nan
        return IRRATIONAL

    def beta_tail(self, odds: Closed, twice_a: Rational, twice_b: Rational) -> Closed:
        if isinstance(odds, float):
            return ZERO if odds > 0 else math.nan
        return beta_tail(odds, twice_a, twice_b) if isinstance(odds, fmpq) else IRRATIONAL
