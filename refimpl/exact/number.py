"""Exact real numbers, and vectors of them, kept as expressions until someone asks for digits."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

if TYPE_CHECKING:
    from refimpl.exact.closed import Closed
    from refimpl.exact.pairs import Pair

Floats: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.intp]
Objects: TypeAlias = NDArray[np.object_]
Rows: TypeAlias = slice | Indices
Rational: TypeAlias = int | fmpq
Operand: TypeAlias = "Exact | Rational"
T = TypeVar("T")

ALL = slice(None)


class Exact:
    """A real number (`size` is None) or a vector of them, as an operation on its operands.

    Nothing is computed when an expression is built. `undefined` marks the entries of a vector that are NaN by decree.
    """

    __slots__ = ("memo", "op", "operands", "size", "undefined")

    def __init__(self, op: str, *operands: Operand) -> None:
        self.op = op
        self.operands = operands
        self.size: int | None = None
        self.undefined: Mask | None = None
        self.memo: dict[object, Any] = {}
        for operand in operands:
            if isinstance(operand, Exact) and operand.size is not None:
                self.size = operand.size
                if operand.undefined is not None:
                    self._exclude(operand.undefined)

    def _exclude(self, entries: Mask) -> None:
        self.undefined = entries if self.undefined is None else self.undefined | entries

    def undefined_at(self, entries: Mask | None) -> Exact:
        """The same vector, with NaN at these entries."""
        if entries is None:
            return self
        masked = Exact("add", self, 0)
        masked._exclude(entries)
        return masked

    def __add__(self, other: Operand) -> Exact:
        return Exact("add", self, other)

    def __radd__(self, other: Rational) -> Exact:
        return Exact("add", other, self)

    def __sub__(self, other: Operand) -> Exact:
        return self if other == 0 else Exact("subtract", self, other)

    def __rsub__(self, other: Rational) -> Exact:
        return Exact("subtract", other, self)

    def __mul__(self, other: Operand) -> Exact:
        return self if other == 1 else Exact("multiply", self, other)

    def __rmul__(self, other: Rational) -> Exact:
        return Exact("multiply", other, self)

    def __truediv__(self, other: Operand) -> Exact:
        return Exact("divide", self, other)

    def __rtruediv__(self, other: Rational) -> Exact:
        return Exact("divide", other, self)

    def __neg__(self) -> Exact:
        return 0 - self


class Source(Exact):
    """A leaf of an expression: a number or vector that can evaluate itself.

    `balls(rows)` encloses those entries at the working precision, and `closed(row)` gives one in closed form.
    A long vector may offer `pairs(rows)` too, which encloses at NumPy's speed. A number ignores the argument.
    """

    __slots__ = ("balls", "closed", "pairs")

    def __init__(
        self,
        size: int | None,
        balls: Callable[[Rows], Any],
        closed: Callable[[int], Closed],
        pairs: Callable[[Rows], Pair] | None = None,
    ) -> None:
        self.op, self.operands, self.undefined, self.memo = "source", (), None, {}
        self.size, self.balls, self.closed, self.pairs = size, balls, closed, pairs


def square(x: Exact) -> Exact:
    return Exact("square", x)


def sqrt(x: Exact) -> Exact:
    return Exact("sqrt", x)


def log(x: Exact) -> Exact:
    return Exact("log", x)


def beta_tail(odds: Exact, twice_a: Rational, twice_b: Rational) -> Exact:
    """The regularised incomplete beta function Iₓ(a, b) at x = 1 / (1 + odds), which keeps both x and 1 − x sharp."""
    return Exact("beta_tail", odds, twice_a, twice_b)


class Arithmetic(Generic[T]):
    """One way to evaluate expressions. A subclass has a method for each operation, named as `Exact.op` names it."""

    def __init__(self) -> None:
        self.known: dict[Exact, T] = {}

    def __call__(self, x: Exact) -> T:
        if x not in self.known:
            self.known[x] = self.evaluate(x)
        return self.known[x]

    def evaluate(self, x: Exact) -> T:
        if isinstance(x, Source):
            return self.source(x)
        if x.op == "beta_tail":
            odds, *parameters = x.operands
            operands: list[Any] = [self.operand(odds), *parameters]
        else:
            operands = [self.operand(operand) for operand in x.operands]
        result: T = getattr(self, x.op)(*operands)
        return result

    def operand(self, x: Operand) -> T:
        return self(x) if isinstance(x, Exact) else self.constant(x)

    def source(self, x: Source) -> T:
        raise NotImplementedError

    def constant(self, x: Rational) -> T:
        raise NotImplementedError
