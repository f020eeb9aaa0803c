"""The simple leaves of expressions: constants, vectors of doubles, and parts and products of other vectors."""

import math
from functools import lru_cache, reduce
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

from refimpl.exact import beta, closed
from refimpl.exact.balls import Balls, ball_at, matmul, to_balls
from refimpl.exact.closed import IRRATIONAL, Closed, ClosedForms
from refimpl.exact.number import Exact, Floats, Objects, Rational, Rows, Source
from refimpl.exact.pairs import Pair

PI = Source(None, lambda _: arb.pi(), lambda _: IRRATIONAL)
NAN = Source(None, lambda _: arb.nan(), lambda _: math.nan)
INFINITY = Source(None, lambda _: arb.nan(), lambda _: math.inf)


def constant(value: Rational) -> Exact:
    return Source(None, lambda _: arb(value), lambda _: fmpq(value))


def rationals(values: Objects) -> Exact:
    return Source(len(values), lambda rows: to_balls(values[rows]), lambda row: fmpq(values[row]))


def doubles(values: Floats) -> Exact:
    def pairs(rows: Rows) -> Pair:
        high = values[rows]
        return Pair(high, np.zeros_like(high), np.zeros_like(high))

    return Source(len(values), lambda rows: to_balls(values[rows]), lambda row: closed.from_double(values[row]), pairs)


def entry(vector: Exact, row: int) -> Exact:
    return Source(None, lambda _: ball_at(vector, row), lambda _: ClosedForms(row)(vector))


def section(vector: Exact, entries: range) -> Exact:
    """Consecutive entries of a short vector."""
    return Source(
        len(entries),
        lambda rows: Balls()(vector)[entries.start : entries.stop][rows],
        lambda row: ClosedForms(entries[row])(vector),
    )


def closed_entries(vector: Exact) -> list[Any]:
    """Every entry of a short vector in closed form."""
    if "entries" not in vector.memo:
        vector.memo["entries"] = [ClosedForms(row)(vector) for row in range(vector.size or 0)]
    forms: list[Any] = vector.memo["entries"]
    return forms


def product(matrix: Objects, vector: Exact) -> Exact:
    """A small matrix of rationals times a short vector of them."""
    return Source(
        len(matrix),
        lambda rows: matmul(to_balls(matrix[rows]), Balls()(vector)[:, None])[:, 0],
        lambda row: matrix[row].dot(closed_entries(vector)),
    )


@lru_cache(maxsize=1024)
def inverse_beta_tail(probability: fmpq, twice_a: Rational, twice_b: Rational) -> Exact:
    """The odds at which `beta_tail` equals a probability in (0, 1)."""

    def ball(_: object) -> arb:
        return beta.odds_at(probability, twice_a, twice_b)

    def closed_form(_: object) -> Closed:
        # By the rational root theorem, rational odds are not much more complicated than their probability.
        with ctx.workprec(ctx.prec + 16 * probability.height_bits()):
            enclosure = ball(None)
            odds = _simplest(enclosure.lower().fmpq(), enclosure.upper().fmpq())
            plausible = odds.height_bits() < ctx.prec // 2 - 32
        return odds if plausible and closed.beta_tail(odds, twice_a, twice_b) == probability else IRRATIONAL

    return Source(None, ball, closed_form)


def _simplest(low: fmpq, high: fmpq) -> fmpq:
    """The fraction with the least denominator between two positive ones, from their continued fractions."""
    shared = []
    while low.ceil() > high:
        shared.append(whole := low.floor())
        low, high = 1 / (high - whole), 1 / (low - whole)
    return reduce(lambda rest, whole: whole + 1 / rest, reversed(shared), fmpq(low.ceil()))
