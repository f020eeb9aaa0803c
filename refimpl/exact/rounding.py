"""Round an exact number once: enclose it ever more tightly, and go to its closed form for zeros and ties."""

import decimal
import math
from collections.abc import Callable
from decimal import Decimal
from typing import Any, TypeVar

import numpy as np
from flint import arb, ctx, fmpq

from refimpl.errors import RefimplError
from refimpl.exact.balls import Balls, ball_at
from refimpl.exact.beta import FIRST_PRECISION
from refimpl.exact.closed import ClosedForms
from refimpl.exact.number import Exact, Floats, Indices
from refimpl.exact.pairs import FEW_ROWS, Pairs, by_blocks, has_pairs
from refimpl.exact.parallel import blocks
from refimpl.exact.precision import working_precision

T = TypeVar("T")

# The first serves nearly always. The second serves fits that are perfect but for the rounding of their data.
SECOND_PRECISION = 320
_DOUBLINGS = 12
_BALL_BLOCK = 2048


def nearest(x: Exact) -> Any:
    """The nearest double, ties to even; or an array of them."""
    with working_precision(FIRST_PRECISION):
        return _nearest_number(x) if x.size is None else _nearest_vector(x, x.size)


def sign(x: Exact, row: int = 0) -> float:
    """−1, 0 or 1, even where x is too small for a double; or NaN, or an infinity."""
    with working_precision(FIRST_PRECISION):
        for ctx.prec in (FIRST_PRECISION, SECOND_PRECISION):
            if (ball := ball_at(x, row)).is_finite() and ball != 0:
                return 1.0 if ball > 0 else -1.0
        return ClosedForms(row).sign(x)


def significant_digits(x: Exact, count: int) -> Any:
    """The number as text with `count` significant digits, ties to even; or a list of such texts."""
    context = decimal.Context(prec=count, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)

    def of_rational(value: fmpq) -> Decimal:
        return context.divide(Decimal(int(value.p)), Decimal(int(value.q)))

    def of_ball(ball: arb) -> Decimal | None:
        if not (ball.is_finite() and ball != 0):
            return None
        power = int(float(abs(ball).mid().log()) / math.log(10))  # a tail can be 10⁻¹⁰⁰⁰⁰⁰⁰
        scaled = ball / arb(10) ** power
        low, high = of_rational(scaled.lower().fmpq()), of_rational(scaled.upper().fmpq())
        return low.scaleb(power, context) if low == high else None

    def text(row: int) -> str:
        with working_precision(FIRST_PRECISION + count * 10 // 3):
            value = None if x.undefined is not None and x.undefined[row] else of_ball(ball_at(x, row))
            rounded = _settle(x, row, of_ball, of_rational) if value is None else value
        if isinstance(rounded, float) or rounded == 0:
            return str(rounded)
        return f"{rounded.quantize(context.scaleb(1, rounded.adjusted() + 1 - count), context=context):g}"

    return text(0) if x.size is None else [text(row) for row in range(x.size)]


def double_of_rational(x: fmpq) -> float:
    try:
        return int(x.p) / int(x.q)
    except OverflowError:
        return math.inf if x > 0 else -math.inf


def _double_of_ball(ball: arb) -> float | None:
    low = float(ball.lower())
    if low != float(ball.upper()) or not ball.is_finite():
        return None
    if low == 0 and not ball.is_zero():
        return 0.0 if ball > 0 else -0.0 if ball < 0 else None
    return low


def _nearest_number(x: Exact) -> float:
    for ctx.prec in (FIRST_PRECISION, SECOND_PRECISION):
        if (value := _double_of_ball(Balls()(x))) is not None:
            return value
    return _settle(x, 0, _double_of_ball, double_of_rational)


def _nearest_vector(x: Exact, size: int) -> Floats:
    quick = size > FEW_ROWS and has_pairs(x)
    if quick:
        values = np.empty(size)
        by_blocks(lambda rows: np.copyto(values[rows], Pairs(rows)(x).nearest()), size)
    elif size <= _BALL_BLOCK:
        doubles = list(map(_double_of_ball, Balls()(x).tolist()))
        values = np.array(doubles, float)
        if x.undefined is None and None not in doubles:
            return values
    else:
        values = np.full(size, np.nan)
        _by_balls(x, values, _undecided(x, values))
    if len(rows := _undecided(x, values)):
        _finish(x, values, rows, quick)
    if x.undefined is not None:
        values[x.undefined] = np.nan
    return values


def _finish(x: Exact, values: Floats, rows: Indices, quick: bool) -> None:
    if quick and len(rows) <= FEW_ROWS:  # balls are sharper than pairs, even before all is worked out afresh
        _by_balls(x, values, rows)
    ctx.prec = SECOND_PRECISION
    if quick and len(rows) > FEW_ROWS:
        values[rows] = np.concatenate(by_blocks(lambda block: Pairs(rows[block])(x).nearest(), len(rows)))
    _by_balls(x, values, _undecided(x, values))
    for row in _undecided(x, values).tolist():
        values[row] = _settle(x, row, _double_of_ball, double_of_rational)


def _undecided(x: Exact, values: Floats) -> Indices:
    return np.flatnonzero(np.isnan(values) if x.undefined is None else np.isnan(values) & ~x.undefined)


def _by_balls(x: Exact, values: Floats, rows: Indices) -> None:
    for block in blocks(len(rows), _BALL_BLOCK):
        balls = Balls(rows[block])(x)
        values[rows[block]] = np.array([_double_of_ball(ball) for ball in balls.tolist()], float)


def _settle(x: Exact, row: int, of_ball: Callable[[arb], T | None], of_rational: Callable[[fmpq], T]) -> T | float:
    value = ClosedForms(row)(x)
    if isinstance(value, float):
        return value
    if isinstance(value, fmpq):
        return of_rational(value)
    for doublings in range(1, _DOUBLINGS + 1):
        with ctx.workprec(ctx.prec << doublings):
            if (rounded := of_ball(ball_at(x, row))) is not None:
                return rounded
    raise RefimplError("a result lies too close to a tie to be rounded with certainty")
