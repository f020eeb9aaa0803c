"""Evaluate expressions in Arb's ball arithmetic: each result surely holds the true value."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx

from refimpl.exact import beta
from refimpl.exact.number import ALL, Exact, Objects, Operand, Rational, Rows, Source

_SMALL_PRODUCT = 64  # multiplications; below this the trip through arb_mat costs more than it saves


def each(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """A function of one number, made to take arrays of them too."""

    def apply(x: Any) -> Any:
        if not isinstance(x, np.ndarray):
            return function(x)
        values = np.fromiter(map(function, x.ravel().tolist()), object, x.size)
        return values if x.ndim == 1 else values.reshape(x.shape)

    return apply


to_balls = each(arb)


class Balls:
    """Values are balls, or arrays of balls for these rows of a vector, at the working precision."""

    __slots__ = ("_known", "_precision", "_rows")

    def __init__(self, rows: Rows = ALL) -> None:
        self._rows = rows
        self._precision = ctx.prec
        self._known: dict[object, Any] = {}

    def __call__(self, x: Operand) -> Any:
        """Arb takes rationals as they are. A whole value stays with its expression, and some of its rows only here."""
        if not isinstance(x, Exact):
            return x
        memo, key = (x.memo, self._precision) if self._rows is ALL or x.size is None else (self._known, x)
        if (ball := memo.get(key)) is None:
            ball = x.balls(self._rows) if isinstance(x, Source) else getattr(self, x.op)(*map(self, x.operands))
            memo[key] = ball
        return ball

    add = staticmethod(operator.add)
    subtract = staticmethod(operator.sub)
    multiply = staticmethod(operator.mul)
    divide = staticmethod(operator.truediv)
    # Not `arb.sqrt` itself, which takes any object for a ball and may crash the process.
    sqrt = staticmethod(each(operator.methodcaller("sqrt")))
    log = staticmethod(each(operator.methodcaller("log")))

    def square(self, x: Any) -> Any:
        return x * x

    def beta_tail(self, odds: Any, twice_a: Rational, twice_b: Rational) -> Any:
        return each(lambda ball: beta.tail(ball, twice_a, twice_b))(odds)


def ball_at(x: Operand, row: int) -> arb:
    """The enclosure of a number, or of one entry of a vector."""
    if not isinstance(x, Exact):
        return arb(x)
    ball: arb = Balls()(x) if x.size is None else Balls(np.array([row]))(x)[0]
    return ball


def entries(matrix: Any) -> Objects:
    """A FLINT matrix as an array, which can be sliced."""
    rows, columns = matrix.nrows(), matrix.ncols()
    return np.fromiter(matrix.entries(), object, rows * columns).reshape(rows, columns)


def ball_matrix(array: Any) -> arb_mat:
    return arb_mat(len(array), array.shape[1], array.ravel().tolist())


def matmul(left: Any, right: Objects) -> Objects:
    """The product of a matrix of balls or doubles and a matrix of balls."""
    if left.shape[1] and left.size * right.shape[1] <= _SMALL_PRODUCT:
        product: Objects = left.dot(right)
        return product
    return entries(ball_matrix(left) * ball_matrix(right))
