"""Orthonormal polynomials, for `poly` and for the contrasts of ordered factors.

They are exactly orthogonal. Only their length, a square root, is cut short, and that far below what a double shows.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from flint import fmpq, fmpz

from refimpl.errors import InputError
from refimpl.exact.balls import entries
from refimpl.exact.columns import Column
from refimpl.exact.number import Objects
from refimpl.exact.table import Table

ROOT_BITS = 256


@dataclass(frozen=True)
class Moments:
    """Σ xⁱ·xʲ over the values that are present, for i and j up to a degree. Those of parts add up."""

    sums: Objects

    @classmethod
    def of(cls, x: Column, degree: int) -> Self:
        table = Table.of(powers(x, degree))
        if (missing := table.incomplete_rows()) is not None:
            table = table[np.flatnonzero(~missing)]
        return cls(entries(table.cross(table)))

    def __add__(self, other: Self) -> Self:
        return type(self)(self.sums + other.sums)

    def mean(self) -> fmpq:
        return fmpq(self.sums[0, 1] / self.sums[0, 0])

    def sd(self) -> fmpq:
        return root((self.sums[1, 1] - self.sums[0, 1] * self.mean()) / (self.sums[0, 0] - 1))

    def orthonormal(self, name: str) -> list[Objects]:
        """The coefficients of the polynomials of degree 1 and up, by Gram–Schmidt on the powers."""
        basis: list[tuple[Objects, fmpq]] = []
        for monomial in np.identity(len(self.sums), dtype=object):
            products = self.sums.dot(monomial)
            polynomial = monomial - sum(earlier * (earlier.dot(products) / square) for earlier, square in basis)
            basis.append((polynomial, polynomial.dot(products)))
            if not basis[-1][1]:
                raise InputError(f"the degree of {name} must be less than the number of distinct values")
        return [polynomial / root(square) for polynomial, square in basis[1:]]


def powers(x: Column, degree: int) -> list[Column]:
    columns = [x**0, x]
    while len(columns) <= degree:
        columns.append(columns[-1] * x)
    return columns


def combination(coefficients: Objects, columns: Sequence[Column]) -> Column:
    first, *others = (column * weight for column, weight in zip(columns, coefficients.tolist(), strict=True) if weight)
    total: Column = sum(others, first)
    return total


def contrasts(levels: int) -> list[Column]:
    """R's `contr.poly`: the orthonormal polynomials on equally spaced scores, by Gram's three-term recurrence."""
    scores = np.array([fmpq(2 * level + 1 - levels, 2) for level in range(levels)], dtype=object)
    previous, current, columns = scores * 0 + 1, scores, []
    for j in range(1, levels):
        columns.append(Column.of(current) / root(current.dot(current)))
        previous, current = current, scores * current - previous * fmpq(j * j * (levels**2 - j * j), 16 * j * j - 4)
    return columns


def root(square: fmpq) -> fmpq:
    """The square root to `ROOT_BITS` bits."""
    scale = fmpq(2) ** (ROOT_BITS - (square.p.bit_length() - square.q.bit_length()) // 2)
    return fmpz((square * scale * scale).floor()).isqrt() / scale
