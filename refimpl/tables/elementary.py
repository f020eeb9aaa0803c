"""Elementary functions of doubles, correctly rounded, so that a fit does not depend on the platform's maths library.

Extended precision decides nearly all values. Those that lie too near a tie for it go to Arb.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb

from refimpl.exact.number import Floats
from refimpl.exact.parallel import blocks, share
from refimpl.exact.precision import working_precision

SLACK = 6 * np.finfo(np.longdouble).eps  # the C library is trusted to 5 ulps of a long double, or 0.003 of a double
BLOCK_ROWS = 1 << 14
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
    low, high = np.empty((2, len(arguments[0])))

    def estimate(run: Sequence[slice]) -> None:
        with np.errstate(all="ignore"):
            for block in run:
                estimates = quick(*(argument[block].astype(np.longdouble) for argument in arguments))
                low[block], high[block] = estimates * (1 - SLACK), estimates * (1 + SLACK)

    share(estimate, blocks(len(low), BLOCK_ROWS))
    for argument in arguments:
        low[np.isnan(argument)] = np.nan  # C has 1 to the power of NaN be 1
    rows = np.flatnonzero((low != high) & ~np.isnan(low))
    for precision in PRECISIONS:
        if len(rows):
            with working_precision(precision):
                balls = list(map(enclose, *(map(arb, argument[rows].tolist()) for argument in arguments)))
                low[rows], high[rows] = ([float(end(ball)) for ball in balls] for end in (arb.lower, arb.upper))
            rows = rows[low[rows] < high[rows]]
    low[rows] = [float((Fraction(low[row]) + Fraction(high[row])) / 2) for row in rows]  # a power can be an exact tie
    return low.copy()
