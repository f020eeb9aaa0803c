"""Elementary functions of doubles, correctly rounded, so that a fit does not depend on the platform's maths library.

Extended precision decides nearly all values. Those that lie too near a tie for it go to Arb.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from flint import arb, ctx

from refimpl.exact.number import Floats
from refimpl.exact.rounding import double_of_rational

TRUSTED_ULPS = 8  # of the C library's long double functions, which document errors of up to 3
PRECISIONS = (96, 512, 4096)

FUNCTIONS: dict[str, tuple[Callable[..., Any], Callable[..., arb]]] = {
    "log": (np.log, arb.log),
    "log2": (np.log2, lambda x: x.log() / arb.const_log2()),
    "log10": (np.log10, lambda x: x.log() / arb.const_log10()),
    "log1p": (np.log1p, arb.log1p),
    "exp": (np.exp, arb.exp),
    "expm1": (np.expm1, arb.expm1),
    "sin": (np.sin, arb.sin),
    "cos": (np.cos, arb.cos),
    "tan": (np.tan, arb.tan),
    "atan": (np.arctan, arb.atan),
    "tanh": (np.tanh, arb.tanh),
}


def apply(name: str, x: Floats) -> Floats:
    return _rounded(*FUNCTIONS[name], x)


def log_to_base(x: Floats, base: Floats) -> Floats:
    return _rounded(lambda x, base: np.log(x) / np.log(base), lambda x, base: x.log() / base.log(), x, base)


def power(base: Floats, exponent: Floats) -> Floats:
    return _rounded(np.power, pow, base, exponent)


def _rounded(quick: Callable[..., Any], enclose: Callable[..., arb], *arguments: Floats) -> Floats:
    with np.errstate(all="ignore"):
        estimates = quick(*(argument.astype(np.longdouble) for argument in arguments))
        slack = TRUSTED_ULPS * np.finfo(np.longdouble).eps
        values: Floats = (estimates * (1 - slack)).astype(np.float64)
        doubtful = (values != (estimates * (1 + slack)).astype(np.float64)) & ~np.isnan(values)
    for argument in arguments:
        values[np.isnan(argument)] = np.nan  # C has 1 to the power of NaN be 1
        doubtful &= np.isfinite(argument)
    rows = np.flatnonzero(doubtful)
    values[rows] = [_by_arb(enclose, *point) for point in zip(*(x[rows].tolist() for x in arguments), strict=True)]
    return values


def _by_arb(enclose: Callable[..., arb], *point: float) -> float:
    for precision in PRECISIONS:
        with ctx.workprec(precision):
            ball = enclose(*map(arb, point))
            low, high = float(ball.lower()), float(ball.upper())
        if low == high:
            return low
    return double_of_rational((arb(low).fmpq() + arb(high).fmpq()) / 2)  # a power can be an exact tie
