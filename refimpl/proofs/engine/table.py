"""The data on which a section is worked, and what a claim may ask of them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from flint import fmpq_mat

import refimpl
from refimpl.proofs.algebra.numbers import fraction
from refimpl.proofs.algebra.values import Value, each, exact

if TYPE_CHECKING:
    from refimpl.model.fit import Fit


@dataclass(frozen=True, eq=False)
class Table:
    """A regression problem of full column rank, in exact numbers."""

    title: str
    response: str
    predictors: tuple[str, ...]
    x: Value  # (n, k), without the column of ones
    y: Value  # (n,)
    intercept: bool = True
    x_unit: str = ""
    y_unit: str = ""

    @staticmethod
    def of(title: str, response: str, columns: dict[str, Any], **options: Any) -> Table:
        """From named columns of ints, floats, Fractions or Decimals, the response among them."""
        predictors = tuple(name for name in columns if name != response)
        matrix = exact([list(columns[name]) for name in (response, *predictors)])[0].T
        return Table(title, response, predictors, matrix[:, 1:], matrix[:, 0], **options)

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def p(self) -> int:
        return len(self.coefficients)

    @property
    def coefficients(self) -> tuple[str, ...]:
        return ("(Intercept)",) * self.intercept + self.predictors

    @cached_property
    def design(self) -> Value:
        return np.hstack([exact([1] * self.n)[0], self.x]) if self.intercept else self.x

    @cached_property
    def fit(self) -> Fit:
        """The answer of refimpl's reference, which shares no code with the book's algebra."""
        return refimpl.ols(each(fraction, self.x), each(fraction, self.y), intercept=self.intercept)

    @cached_property
    def new_row(self) -> int:
        """Where predictions are made: three quarters of the way up the last column, but never at the origin."""
        rows = [row for row in self._by_last_column if self.design[row].any()]
        return rows[3 * len(rows) // 4]

    @property
    def new_x(self) -> Value:
        return each(fraction, self.x[[self.new_row]])

    def spread_rows(self, count: int) -> list[int]:
        """Rows spaced evenly along the last column."""
        places = np.linspace(0, self.n - 1, min(count, self.n)).round().astype(int)
        return [self._by_last_column[place] for place in places]

    def few_rows(self, count: int) -> Table:
        """A small table of the same rank."""
        order = list(dict.fromkeys([*self.spread_rows(count), *range(self.n)]))
        needed = [order[place] for place in independent_columns(self.design[order].T)]
        rows = sorted(list(dict.fromkeys([*needed, *order]))[:count], key=lambda row: self.design[row, -1])
        return replace(self, x=self.x[rows], y=self.y[rows])

    @cached_property
    def _by_last_column(self) -> list[int]:
        return sorted(range(self.n), key=self.design[:, -1].__getitem__)


def independent_columns(matrix: Value) -> list[int]:
    """The columns that are not combinations of earlier ones."""
    echelon, rank = fmpq_mat(matrix.tolist()).rref()
    return [next(j for j in range(matrix.shape[1]) if echelon[i, j]) for i in range(rank)]


@cache
def through_origin(table: Table) -> Table:
    return replace(table, intercept=False)


def bundled(name: str, title: str, response: str, *predictors: str, **options: Any) -> Table:
    columns = refimpl.dataset(name, decimals=True)
    return Table.of(title, response, {column: columns[column] for column in (response, *predictors)}, **options)


DIAMONDS = bundled("diamond", "the diamond rings", "price", "carat", y_unit="S$")
HEIGHTS = bundled("heights", "the couples’ heights", "Husband", "Wife", x_unit="mm", y_unit="mm")
SINE = bundled("sine", "the sine data", "y", "x")
FAN = bundled("fan", "the fan data", "y", "x")
LONGLEY = bundled("longley", "Longley’s employment data", "y", *(f"x{column}" for column in range(1, 7)))


@dataclass(frozen=True)
class Need:
    """A condition on a table: a test, or a formula that must hold. `what` completes "it needs …"."""

    what: str
    condition: str | Callable[[Table], bool]


INTERCEPT = Need("an intercept", lambda table: table.intercept)
PREDICTOR = Need("a predictor", lambda table: bool(table.predictors))
ONE_PREDICTOR = Need("exactly one predictor", lambda table: len(table.predictors) == 1)
TWO_PREDICTORS = Need("two predictors or more", lambda table: len(table.predictors) >= 2)
SPARE_ROWS = Need("more rows than coefficients", lambda table: table.n > table.p)
SCATTER = Need("some scatter round the fit", "RSS > 0")
VARYING = Need("a response that varies", "S_yy > 0")
CORRELATED = Need("a correlation other than zero", "S_xy != 0")
LINE = (ONE_PREDICTOR, INTERCEPT)
