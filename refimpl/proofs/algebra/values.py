"""Values and the operations on them.

Every value is an array of shape (outcomes, rows, columns). What is not random has one outcome, and a number has one
row and one column, so NumPy's broadcasting does the rest. Entries are exact, but for those that depend on simulated
errors, which are doubles.
"""

import math
import operator
import statistics
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray
from scipy import special

from refimpl.errors import InputError
from refimpl.proofs.algebra import numbers

Value = NDArray[Any]

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "≠": operator.ne,
    "<": operator.lt,
    "≤": operator.le,
    ">": operator.gt,
    "≥": operator.ge,
}


def each(function: Callable[[Any], Any], value: Value) -> Value:
    return np.asarray(np.frompyfunc(function, 1, 1)(value))


def exact(entries: Any) -> Value:
    """A number, a column given as a flat sequence, a matrix given by rows, or a stack of matrices."""
    array = np.array(entries, dtype=object)
    return each(numbers.rational, array.reshape(1, -1, 1) if array.ndim < 2 else array.reshape(-1, *array.shape[-2:]))


def is_exact(value: Value) -> bool:
    return value.dtype == object


def doubles(value: Value) -> Value:
    return each(numbers.nearest_double, value).astype(float) if is_exact(value) else value


def alike(*values: Value) -> Sequence[Value]:
    """Exact values stay exact until they meet a simulated one."""
    return values if all(map(is_exact, values)) else [doubles(value) for value in values]


def integer(value: Value) -> int:
    number = value.item()
    if number.q != 1:
        raise InputError(f"expected a whole number, not {number}")
    return int(number.p)


def compare(left: Value, sign: str, right: Value) -> Value:
    difference = operator.sub(*alike(left, right))
    signs = each(numbers.sign, difference).astype(int) if is_exact(difference) else difference
    return np.asarray(COMPARISONS[sign](signs, 0))


def product(factors: list[Value]) -> Value:
    """A chain of matrix products. From the right costs least; from the left keeps the fixed part exact."""
    if all(map(is_exact, factors)) and factors[-1].shape[2] == 1:
        return reduce(lambda right, left: _multiply(left, right), reversed(factors))
    return reduce(_multiply, factors)


def _multiply(left: Value, right: Value) -> Value:
    left, right = alike(left, right)
    if is_exact(left) and len(left) == len(right) == 1 and left.size > 1000:
        return exact((fmpq_mat(left[0].tolist()) * fmpq_mat(right[0].tolist())).tolist())
    if not is_exact(left) and len(left) == 1 and right.shape[2] == 1:
        return np.asarray(right[:, :, 0] @ left[0].T)[:, :, None]  # one large product in place of many tiny ones
    return np.asarray(left @ right)


def stacked(values: Sequence[Value], axis: int) -> Value:
    outcomes = max(map(len, values))
    return np.concatenate([np.broadcast_to(v, (outcomes, *v.shape[1:])) for v in alike(*values)], axis=axis)


def diagonal(matrix: Value) -> Value:
    return np.diagonal(matrix, axis1=1, axis2=2)[:, :, None]


def _ranked(column: Value, ranks: Value) -> Value:
    ordered = sorted(column.ravel())
    return each(lambda rank: ordered[int(rank) - 1], ranks)


def _median(column: Value) -> Value:
    return exact(statistics.median(column.ravel()))


def _in_doubles(function: Callable[..., Any]) -> Callable[..., Value]:
    """A transcendental function. On exact arguments its rounded result is then carried exactly."""

    def apply(*arguments: Value) -> Value:
        result = np.asarray(function(*map(doubles, arguments)))
        return exact(result) if all(map(is_exact, arguments)) else result

    return apply


ROUNDED_FUNCTIONS = {
    "sin()": _in_doubles(np.vectorize(math.sin)),
    "Q_z()": _in_doubles(lambda u: special.ndtr(-u)),
    "Q_t()": _in_doubles(lambda u, df: special.stdtr(df, -u)),
    "Q_chi()": _in_doubles(lambda u, df: special.chdtrc(df, u)),
    "Q_F()": _in_doubles(lambda u, d1, d2: special.fdtrc(d1, d2, u)),
    "qz()": _in_doubles(special.ndtri),
    "qt()": _in_doubles(lambda probability, df: special.stdtrit(df, probability)),
}
FUNCTIONS: dict[str, Callable[..., Value]] = {
    "abs()": abs,
    "sqrt()": lambda v: each(numbers.sqrt, v) if is_exact(v) else np.sqrt(v),
    "log()": lambda v: each(numbers.log, v),
    "floor()": lambda v: each(lambda entry: fmpq(entry.floor()), v),
    "ceil()": lambda v: each(lambda entry: fmpq(entry.ceil()), v),
    "max()": lambda v: v.max(axis=1, keepdims=True),
    "median()": _median,
    "ranked()": _ranked,
    "inv()": lambda m: exact([fmpq_mat(matrix.tolist()).inv().tolist() for matrix in m]),
    "diag()": diagonal,
    "tr()": lambda m: diagonal(m).sum(axis=1, keepdims=True),
    "identity()": lambda size: exact(np.eye(integer(size), dtype=int)),
    "beside()": lambda *parts: stacked(parts, axis=2),
    "without()": lambda matrix, column: np.delete(matrix, integer(column), axis=2),
    "fl()": lambda v: exact(doubles(v)),
    **ROUNDED_FUNCTIONS,
}
