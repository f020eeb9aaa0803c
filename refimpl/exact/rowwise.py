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
from refimpl.exact.number import Exact, Floats, Objects, Rows, Source
from refimpl.exact.pairs import FEW_ROWS, Pair, Pairs, by_blocks
from refimpl.exact.parallel import blocks
from refimpl.exact.rounding import SECOND_PRECISION
from refimpl.exact.sources import closed_entries, doubles, entry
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


def order_statistic(vector: Exact, rounded: Floats, rank: int, identity: Callable[[Any], Floats]) -> Exact:
    """The entry that has `rank` smaller ones before it, given the entries' nearest doubles.

    Rounding keeps the order, so only entries that round alike are compared exactly. Rows whose `identity` is the same
    are known to have the same entry.
    """
    value = np.partition(rounded, rank)[rank]
    tied = np.flatnonzero(rounded == value)
    if len(tied) == 1:
        return entry(vector, int(tied[0]))
    _, first, counts = np.unique(identity(tied), axis=1, return_index=True, return_counts=True)
    rows = tied[first].tolist()
    order = sorted(range(len(rows)), key=lambda i: _sort_key(vector, rows[i])) if len(rows) > 1 else [0]
    place = np.searchsorted(counts[order].cumsum(), rank - int((rounded < value).sum()), side="right")
    return entry(vector, rows[order[place]])


def _sort_key(vector: Exact, row: int) -> Any:
    value: Any = ClosedForms(row)(vector)
    return closed.signed_square(value)


def _tall_product(table: Table, matrix: Callable[[], Objects]) -> Callable[[Rows], Pair]:
    at_precision = cache(lambda precision: TallProduct(table, matrix()))
    return lambda rows: at_precision(ctx.prec)(rows)
