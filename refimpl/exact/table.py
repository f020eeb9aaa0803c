"""A matrix of exact numbers with many rows, and its exact products."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from refimpl.errors import InputError
from refimpl.exact.balls import entries, matmul
from refimpl.exact.closed import ONE, ZERO, from_double
from refimpl.exact.columns import Column
from refimpl.exact.cross import as_integers, cross
from refimpl.exact.number import Floats, Mask, Objects, Rows
from refimpl.exact.parallel import blocks, share

_COPY_CELLS = 1 << 19  # a block of a row-major array stays in the cache while its columns are copied


@dataclass(frozen=True)
class Table:
    """The parts of some columns, copied into one array: `values[k]` times `scales[k]` adds to column `owners[k]`."""

    values: Floats
    owners: list[int]
    scales: list[fmpq]
    names: list[str]
    surely_finite: bool = False

    @staticmethod
    def of(columns: Sequence[Column]) -> Table:
        parts = [part for column in columns for part in column.parts]
        values = np.empty((len(parts), len(columns[0])))

        def copy(run: Sequence[slice]) -> bool:
            """Returns whether all is finite, which is cheap to see while a block is in the cache."""
            finite = True
            for block in run:
                copied = values[:, block]
                for index, (_, part) in enumerate(parts):
                    copied[index] = part[block]
                finite = finite and bool(np.isfinite(copied).all())
            return finite

        finite = all(share(copy, blocks(values.shape[1], max(2048, _COPY_CELLS // len(parts)))))
        owners = [index for index, column in enumerate(columns) for _ in column.parts]
        return Table(values, owners, [scale for scale, _ in parts], [column.name for column in columns], finite)

    def __len__(self) -> int:
        return int(self.values.shape[1])

    def __getitem__(self, rows: Rows) -> Table:
        values = self.values[:, rows] if isinstance(rows, slice) else self.values.take(rows, axis=1)
        return Table(values, self.owners, self.scales, self.names, self.surely_finite)

    @property
    def width(self) -> int:
        return len(self.names)

    def column(self, index: int) -> Column:
        parts = [(self.scales[k], self.values[k]) for k, owner in enumerate(self.owners) if owner == index]
        return Column(tuple(parts), self.names[index])

    def incomplete_rows(self, besides: Mask | None = None) -> Mask | None:
        """The rows with a missing value, and those `besides`. An infinite value in any other row is an error."""
        if self.surely_finite:
            return besides
        missing: Mask = np.logical_or(np.isnan(self.values).any(axis=0), False if besides is None else besides)
        for part, row in np.argwhere(np.isinf(self.values) & ~missing)[:1]:
            raise InputError(f"{self.names[self.owners[part]]} is infinite in row {row + 1}")
        return missing if missing.any() else None

    def cross(self, other: Table) -> fmpq_mat:
        """selfᵀ · other, exactly."""
        product = cross(self.values, other.values)
        if self._is_plain() and other._is_plain():
            return product
        return fmpq_mat(other._gather(self._gather(entries(product)).T).T.tolist())

    def row(self, index: int) -> Objects:
        parts = np.fromiter(map(from_double, self.values[:, index].tolist()), object)
        return parts if self._is_plain() else self._gather(parts[:, None])[:, 0]

    def spread(self, matrix: Objects) -> Objects:
        """The matrix to multiply the parts by, given one to multiply the columns by. Surplus rows are ignored."""
        if self._is_plain():
            return matrix[: self.width]
        spread: Objects = matrix[self.owners] * np.fromiter(self.scales, object)[:, None]
        return spread

    def times_balls(self, matrix: Objects, rows: Rows) -> Objects:
        """An enclosure of these rows of self · matrix."""
        return matmul(self.values[:, rows].T, self.spread(matrix))

    def annihilates(self, matrix: Objects) -> Mask:
        """Which rows of self · matrix are exactly 0, for a matrix of rationals."""
        spread = self.spread(matrix)
        involved = (spread != 0).any(axis=1)
        if not involved.any():
            return np.ones(len(self), bool)
        values, integers = self.values[involved], fmpq_mat(spread[involved].tolist()).numer_denom()[0]
        if not any((cross(values, values) * integers).entries()):  # the usual case, at the speed of BLAS
            return np.ones(len(self), bool)
        products = (as_integers(values[:, block].T)[0] * integers for block in blocks(len(self), 4096))
        return np.array([not any(row) for product in products for row in product.tolist()], bool)

    def _is_plain(self) -> bool:
        return len(self.owners) == self.width and self.scales.count(ONE) == self.width

    def _gather(self, by_part: Any) -> Objects:
        by_column = np.full((self.width, by_part.shape[1]), ZERO, object)
        for owner, scale, row in zip(self.owners, self.scales, by_part, strict=True):
            by_column[owner] += row * scale
        return by_column
