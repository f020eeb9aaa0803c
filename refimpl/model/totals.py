"""All that a fit needs to know of its rows. Totals add, so rows may come in any order and in any parts."""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce
from operator import add

from flint import fmpq

from refimpl.exact.balls import entries
from refimpl.exact.number import Objects
from refimpl.exact.parallel import blocks, share
from refimpl.exact.table import Table
from refimpl.model.sample import Sample

_WEIGHTED_ROWS = 1 << 16  # the weighted copy of a column is made in pieces that stay in the cache


@dataclass(frozen=True, eq=False)
class Totals:
    gram: Objects
    """ZᵀWZ in fractions, where Z is a column of ones, the predictors and the response."""
    rows: int
    n: int
    """The rows whose weight is not 0."""
    dropped: int
    squared_weights: fmpq

    @staticmethod
    def of(sample: Sample) -> Totals:
        table, weights = sample.table, sample.weights
        rows = len(table)
        dropped = 0 if sample.incomplete is None else int(sample.incomplete.sum())
        if weights is None or not rows:
            return Totals(entries(table.cross(table)), rows, rows, dropped, fmpq(rows))

        def weighted(block: slice) -> Objects:
            part = table[block]
            return entries(Table.of([weights[block] * part.column(index) for index in range(part.width)]).cross(part))

        gram = reduce(add, share(lambda run: reduce(add, map(weighted, run)), blocks(rows, _WEIGHTED_ROWS)))
        n = rows if sample.weightless is None else rows - int(sample.weightless.sum())
        weight_table = Table.of([weights])
        return Totals(gram, rows, n, dropped, weight_table.cross(weight_table)[0, 0])

    def __add__(self, other: Totals) -> Totals:
        return Totals(
            self.gram + other.gram,
            self.rows + other.rows,
            self.n + other.n,
            self.dropped + other.dropped,
            self.squared_weights + other.squared_weights,
        )

    @property
    def weights_differ(self) -> bool:
        """By the Cauchy–Schwarz inequality, (Σw)² = rows · Σw² only for equal weights."""
        return bool(self.gram[0, 0] ** 2 != self.rows * self.squared_weights)
