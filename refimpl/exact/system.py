"""Solve with a Gram matrix G that may be singular.

Columns that depend on earlier ones are set aside, and C is the inverse for the rest, padded with zeros. Enclosures come
from a triangular factor, C = WWᵀ, unless the columns are so few that Arb's own inverse is quicker. Closed forms come
from FLINT's exact solver, one right-hand side at a time.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import chain
from operator import mul
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq, fmpq_mat

from refimpl.exact.balls import Balls, ball_matrix, entries, matmul, to_balls
from refimpl.exact.closed import ONE, ZERO
from refimpl.exact.number import Exact, Objects, Rows, Source
from refimpl.exact.sources import closed_entries

_SPARE_BITS = 32  # of the working precision, that factoring may lose
_FEW_COLUMNS = 6
_NOUGHT = arb(0)


class System:
    """The Gram matrix of some vectors with `rows` entries each, of which those numbered `columns` may be used."""

    def __init__(self, gram: Objects, columns: Sequence[int], rows: int) -> None:
        self.gram = gram
        self.size = len(gram)
        self.columns = columns
        self.kept = _independent(gram, list(columns), rows)
        self._is_small = 0 < len(self.kept) <= _FEW_COLUMNS
        self._factors: dict[int, Objects] = {}
        self._inverses: dict[int, Objects] = {}
        self._inverse_columns: dict[int, Objects] = {}

    def factor(self) -> Objects:
        """W at the working precision: a row for each column of G, and a column for each one that is kept."""
        wanted = ctx.prec
        if wanted not in self._factors:
            factor = np.full((self.size, len(self.kept)), _NOUGHT, object)
            if self.kept:
                factor[self.kept] = _accurately(
                    partial(_inverse_factor, first_alone=True), _square(self.gram, self.kept)
                )
            self._factors[wanted] = factor
        return self._factors[wanted]

    def solve_exactly(self, right: Objects, count: int | None = None) -> Objects:
        """C · right for a matrix of rationals, with only the first `count` of the kept columns if that is given."""
        kept = self.kept[:count]
        solution = np.full(right.shape, ZERO, object)
        if kept and right.size:
            square = self._kept_matrix if kept == self.kept else _matrix(_square(self.gram, kept))
            solution[kept] = entries(square.solve(_matrix(right[kept])))
        return solution

    @cached_property
    def _kept_matrix(self) -> fmpq_mat:
        return _matrix(_square(self.gram, self.kept))

    def inverse_diagonal(self) -> Exact:
        def balls(rows: Rows) -> Any:
            if self._is_small:
                return self.inverse().diagonal()[rows]
            return np.fromiter(map(_sum_of_squares, self.factor()[rows]), object)

        return Source(self.size, balls, lambda row: self.inverse_column_exactly(row)[row])

    def inverse_columns(self) -> list[Exact]:
        def column(index: int) -> Exact:
            return Source(
                self.size, lambda rows: self.inverse()[rows, index], lambda row: self.inverse_column_exactly(index)[row]
            )

        return list(map(column, range(self.size)))

    def inverse(self) -> Objects:
        """C at the working precision."""
        if (inverse := self._inverses.get(ctx.prec)) is None:
            if self._is_small:
                inverse = np.full((self.size, self.size), _NOUGHT, object)
                inverse[np.array(self.kept)[:, None], self.kept] = _accurately(_inverse, _square(self.gram, self.kept))
            else:
                inverse = matmul(self.factor(), self.factor().T)
            self._inverses[ctx.prec] = inverse
        return inverse

    def solve(self, right: Objects) -> Objects:
        """C · right at the working precision, for a vector of rationals."""
        matrix, vector = (self.inverse(), to_balls(right)) if self._is_small else (self.factor(), self.whiten(right))
        return matmul(matrix, vector[:, None])[:, 0]

    def whiten(self, right: Objects) -> Objects:
        """Wᵀ · right, whose squares are what each kept column adds to rightᵀ · C · right."""
        return matmul(self.factor().T, to_balls(right[:, None]))[:, 0]

    def inverse_column_exactly(self, index: int) -> Objects:
        if index not in self._inverse_columns:
            self._inverse_columns[index] = self.solve_exactly(unit(index, self.size)[:, None])[:, 0]
        return self._inverse_columns[index]

    @cached_property
    def null_space(self) -> Objects:
        """A column v for each one that was set aside, such that the vectors times v vanish."""
        aside = sorted(set(self.columns) - set(self.kept))
        vectors: Objects = -self.solve_exactly(self.gram[:, aside])
        vectors[aside, range(len(aside))] = ONE
        return vectors

    def distance(self, constraints: Objects, offsets: Exact) -> Exact:
        """dᵀ(LCLᵀ)⁻¹d, for offsets d that are rational and constraints L for which LCLᵀ is invertible."""

        def ball(_: object) -> Any:
            whitened = matmul(to_balls(constraints), self.factor())
            scaled = matmul(Balls()(offsets)[None, :], _inverse_factor(matmul(whitened, whitened.T)))
            return _sum_of_squares(scaled[0])

        def closed(_: object) -> fmpq:
            d = fmpq_mat([[value] for value in closed_entries(offsets)])
            middle = _matrix(constraints) * _matrix(self.solve_exactly(constraints.T))
            return (d.transpose() * middle.solve(d))[0, 0]

        return Source(None, ball, closed)


class Solution:
    """C · right, and how rightᵀ · C · right grows as columns are let in."""

    def __init__(self, system: System, right: Objects) -> None:
        self._system = system
        self._right = right
        self._memo: dict[tuple[object, int], Objects] = {}

    def vector(self) -> Exact:
        count = len(self._system.kept)
        return Source(
            self._system.size,
            lambda rows: self._enclosed(self._system.solve)[rows],
            lambda row: self._exactly(count)[row],
        )

    def gain(self, start: int, stop: int) -> Exact:
        """What the first `stop` kept columns gain over the first `start`."""

        def ball(_: object) -> Any:
            if stop - start == len(self._system.kept):
                return self._enclosed(self._system.solve).dot(self._right)
            return _sum_of_squares(self._enclosed(self._system.whiten)[start:stop])

        return Source(None, ball, lambda _: self._right.dot(self._exactly(stop) - self._exactly(start)))

    def _enclosed(self, method: Callable[[Objects], Objects]) -> Objects:
        if (key := (method, ctx.prec)) not in self._memo:
            self._memo[key] = method(self._right)
        return self._memo[key]

    def _exactly(self, count: int) -> Objects:
        if (key := ("closed", count)) not in self._memo:
            self._memo[key] = self._system.solve_exactly(self._right[:, None], count)[:, 0]
        return self._memo[key]


def unit(index: int, size: int) -> Objects:
    vector = np.full(size, ZERO, object)
    vector[index] = ONE
    return vector


def pivots(matrix: Objects) -> list[int]:
    """The columns of a rational matrix that do not depend on earlier ones."""
    reduced, rank = _matrix(matrix).rref()
    if rank == matrix.shape[1]:
        return list(range(rank))
    return [int(np.flatnonzero(row != 0)[0]) for row in entries(reduced)[:rank]]


def _independent(gram: Objects, columns: list[int], rows: int) -> list[int]:
    # Once `rows` columns are independent no more can be, and the costly search among the rest is spared.
    if 0 < rows < len(columns) and len(pivots(_square(gram, columns[:rows]))) == rows:
        return columns[:rows]
    return [columns[pivot] for pivot in pivots(_square(gram, columns))] if columns else []


def _square(gram: Objects, indices: list[int]) -> Objects:
    return gram.take(indices, 0).take(indices, 1)


def _matrix(array: Objects) -> fmpq_mat:
    return fmpq_mat(len(array), array.shape[1], array.ravel().tolist())


def _sum_of_squares(balls: Objects) -> arb:
    total: arb = balls.dot(balls) if len(balls) else _NOUGHT
    return total


def _accurately(invert: Callable[[Objects], Objects], gram: Objects) -> Objects:
    """`invert(gram)`, with as many more bits than the working precision as it turns out to lose."""
    precision, wanted = ctx.prec, ctx.prec - _SPARE_BITS
    inverse = invert(gram)
    while min(ball.rel_accuracy_bits() for ball in inverse.diagonal().tolist()) < wanted:
        precision *= 2
        with ctx.workprec(precision):
            inverse = invert(gram)
    return inverse


def _inverse(gram: Objects) -> Objects:
    return entries(ball_matrix(gram).inv(nonstop=True))


def _inverse_factor(gram: Objects, first_alone: bool = False) -> Objects:
    """The upper triangular W for which WᵀGW = I, by halves. It is the inverse of Cholesky's factor."""
    size = len(gram)
    if size <= _FEW_COLUMNS:
        return _by_gram_schmidt(to_balls(gram).tolist())
    # An intercept that goes first centres the other columns. Left among them, it would cost bits at each halving.
    half = 1 if first_alone else size // 2
    factor = np.full((size, size), _NOUGHT, object)
    first = factor[:half, :half] = _inverse_factor(gram[:half, :half])
    first_matrix = ball_matrix(first)
    coupling = first_matrix.transpose() * ball_matrix(gram[:half, half:])
    second = factor[half:, half:] = _inverse_factor(gram[half:, half:] - entries(coupling.transpose() * coupling))
    factor[:half, half:] = entries(-(first_matrix * coupling * ball_matrix(second)))
    return factor


def _by_gram_schmidt(gram: list[list[arb]]) -> Objects:
    """The same for a few columns: each unit vector, made orthogonal to those before it and of length 1 under G."""
    size = len(gram)
    factor = [[_NOUGHT] * size for _ in gram]
    for j, products in enumerate(gram):
        along = [sum([factor[i][k] * products[i] for i in range(k + 1)], _NOUGHT) for k in range(j)]
        scale = factor[j][j] = (products[j] - sum(map(mul, along, along), _NOUGHT)).rsqrt()
        for i in range(j):
            factor[i][j] = -scale * sum(map(mul, factor[i][i:j], along[i:]), _NOUGHT)
    return np.fromiter(chain.from_iterable(factor), object, size * size).reshape(size, size)
