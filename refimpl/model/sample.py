"""The rows of a fit: checked, complete, and copied out of the caller's reach."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from refimpl.errors import InputError
from refimpl.exact.columns import Column, ones
from refimpl.exact.number import Floats, Indices, Mask
from refimpl.exact.table import Table


@dataclass(frozen=True)
class Sample:
    table: Table
    """A column of ones, the predictors and the response."""
    weights: Column | None
    weightless: Mask | None
    """The rows of weight 0, if there are any."""
    incomplete: Mask | None
    """The rows of the input that were dropped for a missing value, if any were."""

    @staticmethod
    def of(predictors: Sequence[Column], response: Column, weights: Column | None = None) -> Sample:
        rows = len(response)
        for column in predictors if weights is None else [*predictors, weights]:
            if len(column) != rows:
                raise InputError(f"lengths differ: {column.name} has {len(column)} rows and {response.name} has {rows}")
        table = Table.of([ones(rows), *predictors, response])
        if weights is None:
            incomplete = table.incomplete_rows()
            return Sample(_without(table, incomplete), None, None, incomplete)
        weight_table = Table.of([weights])
        incomplete = table.incomplete_rows(besides=weight_table.incomplete_rows())
        weights = _without(weight_table, incomplete).column(0)
        return Sample(_without(table, incomplete), weights, zero_weights(weights), incomplete)

    @property
    def response(self) -> Column:
        return self.table.column(self.table.width - 1)

    def identity(self, rows: Indices) -> Floats:
        """A column for each of these rows, which decides its weighted residual."""
        values = self.table.values[:, rows]
        if self.weights is None:
            return values
        if self.weightless is not None:
            values[:, self.weightless[rows]] = 0
        return np.vstack([values, *(part for _, part in self.weights[rows].parts)])

    def row_numbers(self) -> Indices:
        """Where the rows stood in the input, counting from 1."""
        return 1 + (np.arange(len(self.table)) if self.incomplete is None else np.flatnonzero(~self.incomplete))


def zero_weights(weights: Column) -> Mask | None:
    """Which weights are 0, if any are. A negative one is an error."""
    signs = weights.signs()
    if (signs < 0).any():
        raise InputError(f"weights must not be negative, and {weights.name} holds {weights.floats()[signs < 0][0]}")
    zero: Mask = signs == 0
    return zero if zero.any() else None


def _without(table: Table, rows: Mask | None) -> Table:
    return table if rows is None else table[np.flatnonzero(~rows)]
