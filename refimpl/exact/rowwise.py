"""Vectors with an entry for each row of a table, and sums over those rows."""

import operator
from collections.abc import Callable
from functools import cache, reduce
from typing import Any

import numpy as np
from flint import arb, ctx

from refimpl.exact import closed
from refimpl.exact.balls import Balls
from refimpl.exact.closed import IRRATIONAL, ZERO, Closed, ClosedForms
from refimpl.exact.number import Exact, Objects, Rows, Source
from refimpl.exact.pairs import FEW_ROWS, Pair, Pairs, by_blocks
from refimpl.exact.parallel import blocks
from refimpl.exact.rounding import SECOND_PRECISION
from refimpl.exact.sources import closed_entries, doubles
from refimpl.exact.system import System
from refimpl.exact.table import Table
from refimpl.exact.tall import TallProduct

_CELLS = 1 << 16  # in each of the dozen arrays that one operation on pairs goes through
_BALL_ROWS = 2048


def linear(table: Table, vector: Exact) -> Exact:
    """xᵀv for each row x, where v is rational."""

    def matrix() -> Any:
        return Balls()(vector)[:, None]

    product = _tall_product(table, matrix)
    return Source(
        len(table),
        lambda rows: table.times_balls(matrix(), rows)[:, 0],
        lambda row: table.row(row).dot(closed_entries(vector)[: table.width]),
        lambda rows: product(rows)[0],
    )


def quadratic(table: Table, system: System) -> Exact:
    """xᵀCx for each row x, as the squared length of Wᵀx, in which nothing cancels."""
    if not system.kept:
        return doubles(np.zeros(len(table)))
    product = _tall_product(table, system.factor)

    def balls(rows: Rows) -> Any:
        whitened = table.times_balls(system.factor(), rows)
        return (whitened * whitened).sum(axis=1)

    @cache
    def closed_form(row: int) -> Any:
        x = np.full(system.size, ZERO, object)
        x[: table.width] = table.row(row)
        return x.dot(system.solve_exactly(x[:, None])[:, 0])

    def pairs(rows: Rows) -> Pair:
        return product(rows).square().sum()

    return Source(len(table), balls, closed_form, pairs)


def sandwich_diagonal(table: Table, system: System, filling: Exact) -> Exact:
    """The diagonal of C · Xᵀ diag(filling) X · C, for a filling that is rational."""
    product = _tall_product(table, system.inverse)
    block_rows = max(256, _CELLS // system.size)

    def pair_sums(rows: slice) -> Pair:
        return (product(rows).square() * Pairs(rows)(filling)).transposed().sum()

    def ball_sums(rows: slice) -> Any:
        weights = table.times_balls(system.inverse(), rows)
        return Balls(rows)(filling).dot(weights * weights)

    @cache
    def sums(precision: int) -> Any:
        if len(table) > FEW_ROWS and precision <= SECOND_PRECISION:
            quick = reduce(operator.add, by_blocks(pair_sums, len(table), block_rows)).balls()
            if all(quick[index].rel_accuracy_bits() > 56 for index in system.kept) or precision < SECOND_PRECISION:
                return quick
        return sum(map(ball_sums, blocks(len(table), _BALL_ROWS)))

    def closed_form(index: int) -> Closed:
        column = system.inverse_column_exactly(index)
        rows = np.flatnonzero(~table.annihilates(column[:, None])).tolist()
        terms = (closed.multiply(table.row(row).dot(column) ** 2, ClosedForms(row)(filling)) for row in rows)
        nothing: Closed = ZERO
        return reduce(closed.add, terms, nothing)

    return Source(system.size, lambda rows: sums(ctx.prec)[rows], closed_form)


def log_of_product(vector: Exact, rows: Any) -> Exact:
    """log Π vᵢ over these rows. It is only ever added to transcendental numbers, so it needs no closed form."""

    def ball(_: object) -> Any:
        products = (Balls(rows[block])(vector).prod() for block in blocks(len(rows), _BALL_ROWS))
        return reduce(operator.mul, products, arb(1)).log()

    return Source(None, ball, lambda _: IRRATIONAL)


def _tall_product(table: Table, matrix: Callable[[], Objects]) -> Callable[[Rows], Pair]:
    at_precision = cache(lambda precision: TallProduct(table, matrix()))
    return lambda rows: at_precision(ctx.prec)(rows)
