"""All that a fit needs to know of its rows. Totals add, so rows may come in any order and in any parts."""

from __future__ import annotations

from dataclasses import dataclass

from flint import fmpq

from refimpl.exact.balls import entries
from refimpl.exact.number import Objects
from refimpl.exact.parallel import blocks
from refimpl.exact.table import Table
from refimpl.model.sample import Sample

_WEIGHTED_CELLS = 1 << 22  # the weighted copy of the rows is made this many numbers at a time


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
        first, *others = (
            Table.of([weights[block] * table.column(index)[block] for index in range(table.width)]).cross(table[block])
            for block in blocks(rows, max(1 << 15, _WEIGHTED_CELLS // table.width))
        )
        n = rows if sample.weightless is None else rows - int(sample.weightless.sum())
        weight_table = Table.of([weights])
        return Totals(entries(sum(others, first)), rows, n, dropped, weight_table.cross(weight_table)[0, 0])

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
